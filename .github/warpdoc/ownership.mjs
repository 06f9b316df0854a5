// Tells which files on the branch are warpdoc's. No other file may be removed or replaced.
import path from 'node:path';
import {readText} from './branch.mjs';

/** Each deploy writes this into its folder. It has the git id of each file, so one that others have replaced is theirs. */
export const LIST = '.warpdoc-deploy';
export const BUILD_MARK = '.warpdoc-build';

const {basename, dirname, join} = path.posix;
const HASH = /\b[\da-f]{8,}\b/g;

/** The files of the site that was last deployed to a folder, or undefined if that has no list. */
export function findListed(files, folder) {
  const list = files.get(join(folder, LIST));
  if (!list) return undefined;
  const ids = JSON.parse(readText(list));
  const isListed = (file) => file.startsWith(folder) && ids[file.slice(folder.length)] === files.get(file).id;
  return [join(folder, LIST), ...[...files.keys()].filter(isListed)];
}

/** The assets whose hashes these files name, directly or through scripts and styles: `assets/js/95.d1ae57bb.js`. */
function findAssets(files, folder, texts) {
  const hashOf = (file) => basename(file).match(HASH)?.at(-1);
  const others = new Set([...files.keys()].filter((file) => file.startsWith(`${folder}assets/`) && hashOf(file)));
  const found = [];
  while (texts.length > 0) {
    const named = new Set(texts.flatMap((text) => text.match(HASH) ?? []));
    const fresh = [...others].filter((file) => named.has(hashOf(file)));
    for (const file of fresh) others.delete(file);
    found.push(...fresh);
    texts = fresh.filter((file) => /\.(js|css)$/.test(file)).map((file) => readText(files.get(file)));
  }
  return found;
}

/**
 * The files of a site that has no list, as far as their content proves it: the pages that load a bundle with warpdoc in
 * it, the assets that those name, and what warpdoc writes beside its pages.
 */
export function findProven(files, folder) {
  const inside = [...files.keys()].filter((file) => file.startsWith(folder));
  const bundles = inside
    .filter((file) => /^assets\/js\/main\.\w+\.js$/.test(file.slice(folder.length)))
    .filter((file) => readText(files.get(file)).includes('docusaurus-plugin-warpdoc'))
    .map((file) => basename(file));
  const pages = new Map();
  for (const file of bundles.length > 0 ? inside.filter((name) => name.endsWith('.html')) : []) {
    const text = readText(files.get(file));
    if (bundles.some((bundle) => text.includes(`/assets/js/${bundle}`))) pages.set(file, text.match(HASH).join(' '));
  }
  const hasPage = (place) => pages.has(join(place, 'index.html')) || pages.has(`${place}.html`);
  const indexes = new Set(inside.flatMap((file) => (basename(file) === 'warpdoc.tag' ? dirname(file) : [])));
  const isBeside = (file) =>
    pages.size > 0 &&
    (file === folder + BUILD_MARK ||
      (file === `${folder}.nojekyll` && folder !== '') ||
      (file === `${folder}sitemap.xml` && hasPage(folder)) ||
      (/(^|\/)warpdoc-data\//.test(file) && hasPage(file.replace(/\/?warpdoc-data\/.*/s, ''))) ||
      (/^(llms\.txt|objects\.inv|warpdoc\.tag)$/.test(basename(file)) &&
        indexes.has(dirname(file)) &&
        hasPage(dirname(file))) ||
      (file.endsWith('.md') && hasPage(file.slice(0, -3))));
  return [...pages.keys(), ...findAssets(files, folder, [...pages.values()]), ...inside.filter(isBeside)];
}
