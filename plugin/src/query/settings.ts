/** The kernels that run only once a user has changed a setting from its default. */
import {append, memoize, unique} from '../model/collections.js';
import {stepsIn, type Step} from '../model/plans.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';

/** A call or a launch in a plan, with the setting that a branch around it needs. */
interface Use {
  plan: number;
  needs?: string;
}

/** `entered` are the functions that users call themselves. It gives what a kernel needs, such as `exact = true`. */
export function findSettings(
  index: ReferenceIndex,
  entered: Set<RefSymbol>,
): (kernel: RefSymbol) => string | undefined {
  const {plans} = index.reference;
  const uses = new Map<number | RefSymbol, Use[]>();
  const visit = (step: Step, use: Use): void => {
    if (step.kind === 'call') append(uses, step.plan, use);
    if (step.kind === 'launch') append(uses, index.symbol(step.kernel), use);
    const cases = step.kind === 'branch' ? step.cases : [{steps: stepsIn(step), needs: undefined}];
    for (const {steps, needs} of cases) for (const inner of steps) visit(inner, {...use, needs: use.needs ?? needs});
  };
  plans.forEach(({symbol, steps}, plan) => {
    if (!index.fileOf(index.symbol(symbol)).isAuxiliary) for (const step of steps) visit(step, {plan});
  });
  const open = new Set<number | RefSymbol>();
  const neededBy = memoize((target: number | RefSymbol): string | undefined => {
    if (typeof target === 'number' && entered.has(index.symbol(plans[target]!.symbol))) return undefined;
    open.add(target);
    const each = uses.get(target)?.map(({plan, needs}) => (open.has(plan) ? undefined : neededBy(plan)) ?? needs);
    open.delete(target);
    return each?.every((one) => one !== undefined)
      ? unique(each.flatMap((one) => one.split(' or '))).join(' or ')
      : undefined;
  });
  return neededBy;
}
