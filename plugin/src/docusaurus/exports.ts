import path from 'node:path';
import type {DocusaurusConfig} from '@docusaurus/types';
import type {ExportContext} from '../exports/export.js';
import type {ReferenceIndex} from '../model/reference-index.js';

/** Where this site puts its pages, for the files that other tools read. */
export function toExportContext(
  index: ReferenceIndex,
  title: string,
  folder: string,
  {url: origin, baseUrl, trailingSlash}: Pick<DocusaurusConfig, 'url' | 'baseUrl' | 'trailingSlash'>,
): ExportContext {
  return {
    index,
    title,
    folderName: path.basename(folder),
    // A site that was not told its origin may be served anywhere.
    addressOf: (url) => (origin === 'http://localhost' ? '' : origin) + baseUrl + url.slice(1),
    fileOf: (url) =>
      url.slice(index.reference.base.length + 1).replace(/(?=#)|$/, trailingSlash === false ? '.html' : '/index.html'),
  };
}
