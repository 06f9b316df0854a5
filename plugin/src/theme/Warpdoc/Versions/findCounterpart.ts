/** A version's `warpdoc-pages.json`. Paths start at that version's root, and have no slash at their end. */
export interface PageList {
  /** The path of the kernel index. */
  base: string;
  /** The anchors of each page's entries. */
  pages: Record<string, string[]>;
}

export interface Spot {
  page: string;
  /** It is empty at the top of the page. */
  anchor: string;
}

/** The place in another version that is nearest to the reader's place in this one. */
export default function findCounterpart({page, anchor}: Spot, here: PageList, there: PageList): Spot {
  // The option `routeBasePath` may have changed between the two.
  const translate = (path: string): string =>
    path !== '' && `${path}/`.startsWith(`${here.base}/`) ? there.base + path.slice(here.base.length) : path;
  const hasEntry = ({pages}: PageList, path: string): boolean => pages[path]?.includes(anchor) ?? false;
  let wanted = translate(page);
  if (hasEntry(here, page) && !hasEntry(there, wanted)) {
    // The entry may have moved to another file. A namesake that both versions have in one file is another entry.
    const namesakes = Object.keys(here.pages)
      .filter((path) => hasEntry(here, path))
      .map(translate);
    const moved = Object.keys(there.pages).filter((path) => hasEntry(there, path) && !namesakes.includes(path));
    if (moved.length === 1) return {page: moved[0]!, anchor};
  }
  // The page itself finds an overload whose anchor has changed, and the anchors of its sections and lines.
  if (there.pages[wanted]) return {page: wanted, anchor};
  while (wanted !== '' && !there.pages[wanted]) wanted = wanted.slice(0, wanted.lastIndexOf('/'));
  return {page: wanted, anchor: ''};
}
