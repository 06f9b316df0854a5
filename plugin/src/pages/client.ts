/** `docusaurus-plugin-warpdoc/client`: all that a theme component, swizzled or not, needs from the plugin. */
export type * from './props.js';
export {summaryOf, type Prose} from '../model/doc.js';
export type {Hit, Results} from '../search/engine.js';
export {PROSE_ANCHOR, SECTION_ANCHORS, type Section} from '../model/ids.js';
export {hasFilter, isIn, parseQuery, passes, toggleFilter, type Filter} from '../search/query.js';
import type {SearchEngine} from '../search/engine.js';
import {unpack} from './packing.js';

export {unpack};

/** Loads the search code, which no page needs until search is used. */
export async function openSearch(
  load: (address: string) => Promise<unknown>,
  base: string,
): Promise<Pick<SearchEngine, 'search'>> {
  return (await import('../search/engine.js')).SearchEngine.open((address) => load(address).then(unpack), base);
}
