/** `docusaurus-plugin-warpdoc/client`: all that a theme component, swizzled or not, needs from the plugin. */
import type {openPlans} from '../query/browser.js';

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

export type {BookFile} from '../query/book-file.js';
export type {Need} from '../query/needs.js';
export type {OpenTerm} from '../query/open-terms.js';
export type {Outline, RunLine} from '../query/outline.js';
export {openDepthOf} from '../query/folding.js';
export {spellLeaves} from '../query/leaves.js';

/** Loads the code that follows plans, which no page needs until a reader unfolds a tree or tries values. */
export async function loadPlanReader(): Promise<typeof openPlans> {
  return (await import('../query/browser.js')).openPlans;
}
export {byCondition} from '../query/need-groups.js';
