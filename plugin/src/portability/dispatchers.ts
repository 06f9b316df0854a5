/** Operations that the code names itself: `case OP_ADD: add_cuda(node);` in one back end, and `case OP_ADD:` in another. */
import {groupBy, highest, memoize, reachable, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {allSteps, type Plan, type Step, type Term} from '../model/plans.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';
import {enumeratorOf, enumeratorsIn, truthUnder, type Parents} from './enumerators.js';

/** What one back end does for one enumerator. */
interface Handling {
  enumerator: string;
  /** The other enumerators of its `switch`. */
  siblings: string[];
  backEnd: DialectId;
  /** The function that its case calls. */
  handler?: RefSymbol;
  /** All that may run for it. */
  kernels: RefSymbol[];
}

/** With fewer cases that two back ends share, a `switch` is no list of a project's operations. */
const LEAST_SHARED = 3;

interface Dispatcher {
  plan: Plan;
  parents: Parents;
}

/** For each back end, the function that tells most enumerators apart, among those that lead to most of its kernels. */
function findDispatchers(index: ReferenceIndex, kernels: RefSymbol[]): Map<DialectId, Dispatcher> {
  const {plans} = index.reference;
  const stepsOf = memoize((plan: Plan): Step[] => allSteps(plan.steps));
  const calleesOf = (plan: Plan): Plan[] =>
    stepsOf(plan).flatMap((step) => (step.kind === 'call' ? plans[step.plan]! : []));
  const kernelsOf = memoize(
    (plan: Plan): Set<RefSymbol> =>
      new Set(
        [...reachable([plan], calleesOf)].flatMap((own) =>
          stepsOf(own).flatMap((step) => (step.kind === 'launch' ? index.symbol(step.kernel) : [])),
        ),
      ),
  );
  const candidates = plans
    .filter(({runs}) => runs)
    .map((plan) => ({plan, parents: enumeratorsIn(plan.steps)}))
    .filter(({parents}) => parents.size >= LEAST_SHARED)
    .sort((a, b) => b.parents.size - a.parents.size);
  const launched = kernels.filter((kernel) => index.launchesOf(kernel).length > 0);
  return new Map(
    [...groupBy(launched, ({dialect}) => dialect)].flatMap(([backEnd, own]) => {
      const found = candidates.find(
        ({plan}) => 2 * own.filter((kernel) => kernelsOf(plan).has(kernel)).length >= own.length,
      );
      return found ? [[backEnd, found] as const] : [];
    }),
  );
}

/** Follows a dispatcher for one enumerator. `chain` has those of the cases around it too. */
function follow(
  start: Plan,
  chain: string[],
  parents: Parents,
  index: ReferenceIndex,
): {handler?: RefSymbol; kernels: Set<RefSymbol>; plans: Set<Plan>} {
  const kernels = new Set<RefSymbol>();
  const seen = new Set([start]);
  const handlers: {symbol: RefSymbol; depth: number}[] = [];
  const truthOf = (test: Term | undefined): boolean | undefined =>
    test &&
    truthUnder(test, (comparison) => {
      const name = enumeratorOf(comparison);
      if (!name || !parents.has(name)) return undefined;
      // For `OP_ADD`, `op == OP_ADD` holds, `op == OP_MUL` fails, and a test of an inner `switch` stays open.
      return chain.includes(name) || (chain.some((own) => parents.get(own) === parents.get(name)) ? false : undefined);
    });
  /** `depth` counts the cases in the dispatcher that are taken for this enumerator. It is undefined inside a callee. */
  const visit = (steps: Step[], depth?: number): void => {
    for (const step of steps) {
      if (step.kind === 'launch') kernels.add(index.symbol(step.kernel));
      else if (step.kind === 'branch') {
        for (const {when, steps: inner} of step.cases.filter((own) => truthOf(own.when) !== false)) {
          const isOwn = enumeratorsIn([{kind: 'branch', cases: [{when, steps: []}]}]).has(chain[0]!);
          visit(inner, depth === undefined ? undefined : depth + Number(isOwn));
        }
      } else if (step.kind === 'call') {
        const plan = index.reference.plans[step.plan]!;
        if (depth && plan.runs) handlers.push({symbol: index.symbol(plan.symbol), depth});
        for (const fill of step.fills ?? []) visit(fill ?? []);
        if (!seen.has(plan)) {
          seen.add(plan);
          visit(plan.steps);
        }
      } else if ('steps' in step) visit(step.steps, depth);
    }
  };
  visit(start.steps, 0);
  const [handler, rival] = unique(highest(handlers, ({depth}) => depth).map(({symbol}) => symbol));
  return {handler: rival ? undefined : handler, kernels, plans: seen};
}

/** Empty unless two back ends choose among their kernels by the same enumerators. */
export function findHandlings(index: ReferenceIndex, kernels: RefSymbol[]): Handling[] {
  const found = [...findDispatchers(index, kernels)];
  const dispatchers = found.filter(([backEnd, {parents}]) =>
    found.some(
      ([other, theirs]) =>
        other !== backEnd && [...parents.keys()].filter((name) => theirs.parents.has(name)).length >= LEAST_SHARED,
    ),
  );
  const parents: Parents = new Map(dispatchers.flatMap(([, own]) => [...own.parents]));
  const families = groupBy(parents.keys(), (name) => parents.get(name));
  // `case OP_UNARY:` only holds the `switch` that has `case UNARY_GELU:`.
  const operations = [...parents.keys()].filter((name) => (families.get(name)?.length ?? 0) < LEAST_SHARED);
  const linesIn = memoize(({text}: RefFile): string[] => text.split('\n'));
  const wordsIn = memoize(({symbol}: Plan): Set<string> => {
    const fn = index.symbol(symbol);
    return new Set(
      linesIn(index.fileOf(fn))
        .slice(fn.lines[0] - 1, fn.lines[1])
        .join('\n')
        .match(/\w+/g),
    );
  });
  const handlings = dispatchers.flatMap(([backEnd, {plan, parents: own}]) =>
    operations.flatMap((enumerator): Handling[] => {
      const chain = [...reachable([enumerator], (name) => (parents.get(name) ? [parents.get(name)!] : []))];
      const siblings = families.get(parents.get(enumerator))!;
      if (!own.has(chain.at(-1)!) || siblings.length < LEAST_SHARED) return [];
      const {handler, kernels: reached, plans} = follow(plan, chain, parents, index);
      // The inner `switch` may lie in a callee, and only pick a number there: `case UNARY_GELU: mode = 3;`
      const isLeftOut = own.has(enumerator)
        ? false
        : siblings.some((name) => own.has(name)) ||
          ![...plans].some((one) => wordsIn(one).has(shortNameOf(enumerator)));
      if (isLeftOut) return [];
      const ours = kernels.filter((kernel) => kernel.dialect === backEnd && reached.has(kernel));
      return [{enumerator, siblings, backEnd, handler, kernels: ours}];
    }),
  );
  // Every case of a `switch` over element types leads to the same kernels.
  const uses = groupBy(
    handlings.flatMap((handling) => handling.kernels),
    (kernel) => kernel,
  );
  const common = [...uses.values()].filter(({length}) => 2 * length > operations.length);
  return 2 * common.length < uses.size ? handlings : [];
}
