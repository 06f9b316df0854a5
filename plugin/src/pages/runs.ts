/** What an entry says of what it runs and needs, before a reader unfolds anything. */
import {isGpuFunction, type RefSymbol} from '../model/reference.js';
import {openDepthOf, withoutFolded} from '../query/folding.js';
import {withMains} from '../query/leaves.js';
import {FIRST_NEEDS, tellingFirst} from '../query/need-groups.js';
import {toOutline} from '../query/outline.js';
import {glance} from '../query/trace.js';
import type {PageContext} from './context.js';
import type {Runs} from './props.js';

export const PLANS_FILE = 'plans.json';

export function toRuns(fn: RefSymbol, context: PageContext): Runs | undefined {
  if (fn.plan === undefined) return undefined;
  const {book} = context.questions;
  const {lines, needs, terms, isCut} = toOutline(glance(book, fn.plan), book);
  const depth = openDepthOf(lines);
  if (lines.length === 0 && !isGpuFunction(fn)) return undefined;
  return {
    plans: context.dataHref(PLANS_FILE),
    plan: fn.plan,
    lines: withoutFolded(withMains(lines, book), depth),
    depth,
    needs: tellingFirst(needs).slice(0, FIRST_NEEDS),
    hasMoreNeeds: needs.length > FIRST_NEEDS || isCut,
    hasConditions: lines.length > 0 && (terms.length > 0 || isCut),
  };
}
