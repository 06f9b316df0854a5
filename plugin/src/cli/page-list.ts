/**
 * The list of a site's pages and entries, by which the version switcher finds a reader's place in it. Sites that were
 * published long ago read this file of newer ones, so its name and its fields must not change.
 */
import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {globbySync} from 'globby';
import {folderOf} from '../model/ids.js';
import type {Reference} from '../model/reference.js';

const FILE = 'warpdoc-pages.json';

export interface Entries {
  /** The path of the kernel index, such as `/kernels`. */
  base: string;
  /** Each entry's address below the site's root, such as `/kernels/a-cu#scale`. */
  urls: string[];
}

export function listEntries({base, symbols}: Reference): Entries {
  return {base, urls: symbols.flatMap(({url}) => url ?? [])};
}

/** Writes the anchors of each page's entries, by the page's path. The path of the site's root is empty. */
export function writePageList(built: string, {base, urls}: Entries): void {
  const files = globbySync('**/index.html', {cwd: built}).sort();
  const pages = new Map<string, string[]>(files.map((file) => [folderOf(`/${file}`), []]));
  for (const url of new Set(urls)) {
    const [page = '', anchor] = url.split('#');
    if (anchor) pages.get(page)?.push(anchor);
  }
  writeFileSync(path.join(built, FILE), JSON.stringify({base, pages: Object.fromEntries(pages)}));
}
