/** What an entry says of what it runs and needs, before a reader unfolds anything. */
import {isGpuFunction, type RefSymbol} from '../model/reference.js';
import {openDepthOf, withoutFolded} from '../query/folding.js';
import type {Need} from '../query/needs.js';
import {toOutline} from '../query/outline.js';
import {glance} from '../query/trace.js';
import type {PageContext} from './context.js';
import type {Runs} from './props.js';

export const PLANS_FILE = 'plans.json';
const MOST_NEEDS = 3;

/** Nearly every extension asks for tensors on the GPU, and for sizes that agree. An element type or a limit says more. */
function routineOf({test = ''}: Need): number {
  if (/^[\w.′]+\.(is_cuda|is_contiguous\(\))$|^isinstance\([\w.]+, torch\.Tensor\)$/.test(test)) return 2;
  return Number(/^[\w.′]+\.shape\[-?\d+\] == [A-Za-z_]/.test(test));
}

export function toRuns(fn: RefSymbol, context: PageContext): Runs | undefined {
  if (fn.plan === undefined) return undefined;
  const {book} = context.questions;
  const {lines, needs, terms, isCut} = toOutline(glance(book, fn.plan), book);
  const depth = openDepthOf(lines);
  if (lines.length === 0 && !isGpuFunction(fn)) return undefined;
  return {
    plans: context.dataHref(PLANS_FILE),
    plan: fn.plan,
    lines: withoutFolded(lines, depth),
    depth,
    needs: needs.toSorted((a, b) => routineOf(a) - routineOf(b)).slice(0, MOST_NEEDS),
    hasMoreNeeds: needs.length > MOST_NEEDS || isCut,
    hasConditions: lines.length > 0 && (terms.length > 0 || isCut),
  };
}
