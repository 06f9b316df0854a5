/** What the plans of one version say that a function runs. */
import {memoizeWeakly} from '../../model/collections.js';
import {allSteps, type Step} from '../../model/plans.js';
import {ReferenceIndex} from '../../model/reference-index.js';
import type {Reference, RefSymbol} from '../../model/reference.js';
import {Questions} from '../../query/questions.js';
import type {Place} from './change.js';

export const askerOf = memoizeWeakly((reference: Reference) => ({
  questions: new Questions(new ReferenceIndex(reference)),
  symbols: new Map<string, RefSymbol>(reference.symbols.map((symbol) => [symbol.id, symbol])),
  /** A function that only checks has a plan too, for its callers. */
  plans: new Map(reference.plans.map(({symbol}, plan) => [reference.symbols[symbol]!.id, plan] as const).reverse()),
}));

/** Whether a caller runs kernels only before it calls this, or in other branches: `if (x.is_cuda()) onGpu(x); else onCpu(x);` */
export function isFallback(reference: Reference | undefined, fn: Place, caller: Place): boolean {
  const plan = reference && askerOf(reference).plans.get(caller.id);
  if (plan === undefined) return false;
  const {plans, symbols} = reference!;
  const calls = (step: Step): boolean =>
    allSteps([step]).some((own) => own.kind === 'call' && symbols[plans[own.plan]!.symbol]!.id === fn.id);
  const runs = (step: Step): boolean =>
    allSteps([step]).some((own) =>
      own.kind === 'call' ? plans[own.plan]!.runs : /^(launch|slot|gap)$/.test(own.kind),
    );
  const mayDoBoth = (steps: Step[]): boolean =>
    steps.some(
      (step, i) =>
        calls(step) &&
        (steps.slice(i + 1).some(runs) ||
          (step.kind === 'branch' ? step.cases.some((own) => mayDoBoth(own.steps)) : runs(step))),
    );
  const {steps} = plans[plan]!;
  return steps.some(calls) && steps.some(runs) && !mayDoBoth(steps);
}

/** For a function that leads to no kernel of the project: the calls of GPU libraries that it leads to. */
export function libraryCallsOf(reference: Reference | undefined, {id}: Place): string[] {
  const plan = reference && askerOf(reference).plans.get(id);
  return plan === undefined
    ? []
    : askerOf(reference!)
        .questions.book.libraryCallsOf(plan)
        .map(({name}) => name);
}
