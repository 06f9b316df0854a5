import type {HtmlTags} from '@docusaurus/types';
import {PULL_REQUEST} from '../model/options.js';

const escape = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** What every page of a preview has: a banner that names its pull request, and a word to search engines. */
export function toPreviewTags(
  pullRequest: string,
  changesHref: string | undefined,
): {headTags: HtmlTags; preBodyTags: HtmlTags} {
  const [, address, number] = PULL_REQUEST.exec(pullRequest)!;
  const name = address?.endsWith('/merge_requests/') ? `merge request !${number}` : `pull request #${number}`;
  const subject = address ? `<a href="${escape(address + number)}">${name}</a>` : name;
  const changes = changesHref ? ` <a href="${escape(changesHref)}">See what changed</a>.` : '';
  return {
    headTags: {tagName: 'meta', attributes: {name: 'robots', content: 'noindex'}},
    preBodyTags: `<aside class="wd-preview" aria-label="Preview">This is a preview of ${subject}.${changes}</aside>`,
  };
}
