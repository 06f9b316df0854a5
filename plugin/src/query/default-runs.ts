/** Which of a function's kernels run if it is called with its default arguments. */
import type {RefSymbol} from '../model/reference.js';
import {Given} from './given.js';
import type {Questions} from './questions.js';
import {leavesOf, trace, type Limits} from './trace.js';

const LITERAL = /^(true|false|none|nullptr|-?\d+|"\w*"|'\w*')$/i;
/** Every entry point is traced so, and one that does not fit has no kernel ruled out. */
const LIMITS: Limits = {steps: 30_000};

/** Those of `kernels` that `def render(x, exact=False)` does not run unless it is told to. */
export function ruledOutByDefaults(fn: RefSymbol, kernels: RefSymbol[], {book, index}: Questions): RefSymbol[] {
  const defaults = (fn.params ?? []).flatMap(({name, default: value}) =>
    value && LITERAL.test(value) ? [[name, value] as const] : [],
  );
  if (fn.plan === undefined || defaults.length === 0 || kernels.length < 2) return [];
  const leaves = leavesOf(trace(book, fn.plan, new Given(Object.fromEntries(defaults)), LIMITS).runs).map(
    ({run}) => run,
  );
  const possible = new Set(
    leaves.flatMap((run) =>
      run.kind === 'launch' ? index.symbol(run.kernel).title : run.kind === 'call' ? book.leavesOf(run.plan) : [],
    ),
  );
  const planned = new Set(book.leavesOf(fn.plan));
  const ruledOut = kernels.filter(({title}) => planned.has(title) && !possible.has(title));
  // `blur(x, radius=0)` may do nothing at all, and is not meant to be called so.
  return ruledOut.length < kernels.length ? ruledOut : [];
}
