/** Follows a plan through its callees, and keeps what the given values leave possible. */
import {agreed} from '../model/collections.js';
import {CAUGHT, UNKNOWN_TERM, type Case, type Place, type Plan, type Step, type Term} from '../model/plans.js';
import {AXES} from '../model/types.js';
import type {Book} from './book.js';
import {evaluate, evaluateMessage, evaluateTest, type Activation} from './evaluate.js';
import {Given} from './given.js';
import {flag, implies, isSteady, not, numberOf, truthOf} from './logic.js';
import {namingIn} from './naming.js';
import {spell} from './spelling.js';

export type Run =
  | Extract<Step, {kind: 'launch' | 'library' | 'gap'}>
  /** It launches what its caller gives it. */
  | {kind: 'open'; name: string; at: Place}
  /** `runs` is absent where the callee was not followed. */
  | {kind: 'call'; plan: number; runs?: Run[]; isBackward?: boolean; at: Place}
  /** With `isOfInstances`, each case is an instance of one template. */
  | {kind: 'branch'; cases: {when?: Term; isOtherwise?: boolean; runs: Run[]}[]; isOfInstances?: boolean}
  | {kind: 'loop'; text: string; runs: Run[]};

export interface Refusal {
  /** The conditions under which the check is reached, and then those under which it refuses. */
  context: Term[];
  causes: Term[];
  /** The check's own test, where the values at hand have settled that it fails. */
  failed?: Term;
  message?: string;
  isCertain: boolean;
  isBackward?: boolean;
  at: Place;
  /** How many calls deep it lies. */
  depth: number;
}

export interface Trace {
  runs: Run[];
  refusals: Refusal[];
  /** Some callees were not followed. */
  isCut?: boolean;
}

export interface Limits {
  steps: number;
  /** If the whole does not fit, the callees that weigh more than this are left out first. */
  heaviest?: number;
  /** Only the instances of templates are followed. */
  isLocal?: boolean;
}

/** For one question, and for each of a site's thousands of entries. */
export const WHOLE: Limits = {steps: 200_000, heaviest: 1500};
const GLANCE: Limits = {steps: 1500};

interface Frame extends Activation {
  plan: number;
  caller?: Frame;
  fills?: (Step[] | null)[];
  depth: number;
  /** Autograd records nothing here, so a call adds no backward pass. */
  isUnrecorded?: boolean;
  isBackward?: boolean;
  calledAt?: Place;
  /** The `ctx` of the forward pass that it has just called. */
  saved?: Term;
}

/** The branches around a step. */
interface Around {
  tests: Term[];
  /** Where the tests start that are one `if` with its `else if`s. */
  ladder: number;
  /** It may not be reached, even where all the tests hold. */
  isUnsure?: boolean;
  /** A test that is already settled has led here, so the open tests around it are no cause of a refusal. */
  isSettled?: boolean;
  /** A handler may catch what is thrown here. */
  isTried?: boolean;
}

/** A message's `__FILE__ << ":" << __LINE__` says no more than its link does. */
const OWN_PLACE = /\{__(FILE|LINE|func|(PRETTY_)?FUNCTION)__\}[:\s]*/g;

const UNCAUGHT: Term = {kind: 'unknown', label: 'no handler catches it', isWritten: true};

const isSure = ({tests, isUnsure, isTried}: Around): boolean => tests.length === 0 && !isUnsure && !isTried;

/** The first so many tests. */
function contextOf({tests, isTried}: Around, count: number): Term[] {
  return [...tests.slice(0, count), ...(isTried ? [UNCAUGHT] : [])];
}

/** A number, or the product of a `dim3`'s extents. */
function threadsIn(block: Term): number | undefined {
  const extentOf = (own: Term, axis: string): Term =>
    own.kind === 'record' ? (own.fields[axis] ?? extentOf(own.base ?? UNKNOWN_TERM, axis)) : UNKNOWN_TERM;
  const extents = block.kind === 'record' ? AXES.map((axis) => extentOf(block, axis)) : [block];
  const count = extents.reduce((product, extent) => product * (numberOf(extent) ?? NaN), 1);
  return count > 0 ? count : undefined;
}

/** `Fast.step` and `Exact.step` are told apart, even if they run the same kernels. */
function shapeOf(runs: Run[], {data: {plans, symbols}}: Book): string {
  const called = runs.flatMap((run) => (run.kind === 'call' && !plans[run.plan]!.isMachinery ? plans[run.plan]! : []));
  return JSON.stringify([
    called.map(({symbol}) => symbols[symbol]!.text),
    leavesOf(runs).map(({run, when, isBackward, isRepeated}) => [run, when.map(spell), isBackward, isRepeated]),
  ]);
}

/** In `if (n < 0) fail("negative");`, the check stands at that call, and not at the `abort()` in `fail`. */
function placeOfFailure(at: Place, {plan, calledAt, caller}: Frame, book: Book): Place {
  const [only, other] = book.data.plans[plan]!.steps;
  const onlyFails = !other && (only?.kind === 'refusal' || only?.kind === 'call') && only.at === at;
  return onlyFails && calledAt ? placeOfFailure(calledAt, caller!, book) : at;
}

/** The `ctx` that a forward pass leaves. */
function savedBy(fields: Plan['saves'], forward: Frame): Term | undefined {
  return fields && evaluate({kind: 'record', fields, base: {kind: 'unknown', label: 'ctx', isWritten: true}}, forward);
}

class OutOfSteps extends Error {}

class Tracer {
  readonly trace: Trace = {runs: [], refusals: []};
  private steps = 0;

  constructor(
    private readonly book: Book,
    private readonly limits: Limits,
    private readonly deepest: number,
    private readonly heaviest: number,
  ) {}

  /** Adds to `runs`, and returns whether the call goes on after these steps. */
  follow(steps: Step[], frame: Frame, around: Around, runs: Run[]): boolean {
    // Each test is compared with all those around it.
    this.steps += steps.length * (1 + around.tests.length ** 2 / 64);
    if (this.steps > this.limits.steps && this.deepest > 0) throw new OutOfSteps();
    return steps.every((step) =>
      this.take(
        step,
        frame,
        steps.length > 1 && step.kind === 'branch' ? {...around, ladder: around.tests.length} : around,
        runs,
      ),
    );
  }

  private test(term: Term, frame: Frame, {tests}: Around): Term {
    const test = evaluateTest(term, frame);
    if (truthOf(test) !== undefined) return test;
    const known = isSteady(test) ? tests : [];
    if (known.some((one) => implies(one, test))) return flag(true);
    const opposite = known.length > 0 && not(test);
    if (opposite && known.some((one) => implies(one, opposite))) return flag(false);
    return test;
  }

  private take(step: Step, frame: Frame, around: Around, runs: Run[]): boolean {
    switch (step.kind) {
      case 'branch':
        return this.branch(step.cases, frame, around, runs);
      case 'call':
        return this.call(step, frame, around, runs);
      case 'refusal':
        return this.refuse(step, frame, around);
      case 'slot': {
        const fill = frame.fills?.[step.slot];
        const isOutermost =
          !frame.caller || (frame.depth === 1 && this.book.data.plans[frame.caller.plan]!.isChoiceOfInstances);
        if (isOutermost && step.name) runs.push({kind: 'open', name: step.name, at: step.at});
        return fill
          ? this.follow(fill, frame.caller!, around, runs)
          : this.follow(step.guesses ?? [], frame, around, runs);
      }
      case 'launch':
        runs.push(step.block ? {...step, block: undefined, threads: threadsIn(evaluate(step.block, frame))} : step);
        return true;
      case 'try':
        this.follow(step.steps, frame, {...around, isTried: true}, runs);
        return true;
      case 'loop': {
        const enters = step.enters && truthOf(this.test(step.enters, frame, around));
        const own: Run[] = [];
        const inside = {...around, ladder: around.tests.length, isUnsure: around.isUnsure || !enters};
        const goesOn = enters === false || this.follow(step.steps, frame, inside, own);
        if (own.length > 0) runs.push({kind: 'loop', text: step.text, runs: own});
        return goesOn || !enters;
      }
      default:
        runs.push(step);
        return true;
    }
  }

  private branch(cases: readonly Case[], frame: Frame, around: Around, runs: Run[]): boolean {
    const possible = cases
      .map((own) => ({...own, when: own.when && this.test(own.when, frame, around)}))
      .filter(({when}) => !when || truthOf(when) !== false);
    const [sure, rival] = possible.filter(({when}) => when && truthOf(when));
    if (sure && !rival) {
      const isSettled = sure.steps.every(({kind}) => kind === 'refusal');
      return this.follow(sure.steps, frame, {...around, isSettled}, runs);
    }
    const ends: Refusal[] = [];
    const taken = possible.map(({when: test, isOtherwise, steps}) => {
      const when = test && truthOf(test) === undefined ? test : undefined;
      const own: Run[] = [];
      const tests = [...around.tests, when ?? UNKNOWN_TERM];
      const continues = isOtherwise || steps.every(({kind}) => kind === 'refusal');
      const goesOn = this.follow(
        steps,
        frame,
        {...around, tests, ladder: continues ? around.ladder : tests.length},
        own,
      );
      if (!goesOn) ends.push(this.trace.refusals.at(-1)!);
      return {when, isOtherwise, runs: own};
    });
    const isRefused = cases.length === 2 && !!cases[1]!.isOtherwise && ends.length === 2 && this.joinEnds(ends, around);
    // Two overloads that can't be told apart may well run the same, and so may two ways to make one launch.
    const isMoot =
      taken.length > 1 &&
      taken.length === cases.length &&
      taken.at(-1)!.isOtherwise &&
      agreed(taken.map((own) => shapeOf(own.runs, this.book))) !== undefined;
    if (isMoot) runs.push(...taken[0]!.runs);
    else if (taken.some((own) => own.runs.length > 0))
      runs.push({kind: 'branch', cases: taken, isOfInstances: this.book.data.plans[frame.plan]!.isChoiceOfInstances});
    return !isRefused;
  }

  /** One check that ends both ways of an `if` ends the call, whichever is taken. */
  private joinEnds([first, second]: Refusal[], around: Around): boolean {
    if (first!.at.file !== second!.at.file || first!.at.line !== second!.at.line) return false;
    const {refusals} = this.trace;
    refusals.splice(refusals.indexOf(first!), 1);
    Object.assign(second!, {context: contextOf(around, around.tests.length), causes: [], isCertain: isSure(around)});
    return true;
  }

  private refuse({test, message, at}: Step & {kind: 'refusal'}, frame: Frame, around: Around): boolean {
    const holds = test ? this.test(test, frame, around) : flag(false);
    if (truthOf(holds)) return true;
    const isEnd = truthOf(holds) === false;
    const isOwnFault = around.isSettled || (test && test.kind !== 'constant');
    // In `if (fast) { if (n == 32) ... else if (n == 64) ... else throw ...; }`, the ladder is the cause and `fast` the context.
    // That a handler is reached is nothing that a caller could avoid.
    const handler = around.tests.findLastIndex(({label}) => label === CAUGHT);
    const start = isEnd && !isOwnFault ? Math.min(around.ladder, around.tests.length - 1) : around.tests.length;
    const split = Math.max(start, handler + 1);
    this.trace.refusals.push({
      context: contextOf(around, split),
      causes: isEnd ? around.tests.slice(split) : [not(holds)],
      failed: isEnd && test && (test.kind !== 'constant' || test.label) ? test : undefined,
      message:
        (message &&
          evaluateMessage(message, frame)
            .replace(OWN_PLACE, '')
            .replace(/(\s|\\[nt])+/g, ' ')
            .trim()) ||
        undefined,
      isCertain: isEnd && isSure(around),
      at: test ? at : placeOfFailure(at, frame, this.book),
      isBackward: frame.isBackward,
      depth: frame.depth,
    });
    return !isEnd;
  }

  private call(
    {plan, args, self, fills, isBackward, isUnrecorded, at}: Step & {kind: 'call'},
    frame: Frame,
    around: Around,
    runs: Run[],
  ): boolean {
    if (isBackward && frame.isUnrecorded) return true;
    const {saved} = frame;
    frame.saved = undefined;
    const {isInstance, isMachinery, isPython, saves, steps, runs: leadsToGpu} = this.book.data.plans[plan]!;
    const callers: Frame[] = [];
    for (let outer: Frame | undefined = frame; outer; outer = outer.caller) callers.push(outer);
    const isRecursive = callers.some((caller) => caller.plan === plan) && (!fills || callers.length > MOST_CALLERS);
    const isTooHeavy = !isMachinery && this.heaviest < Infinity && this.book.weightOf(plan) > this.heaviest;
    const isTooDeep = isTooHeavy || frame.depth >= this.deepest || (this.limits.isLocal && !isInstance);
    if (isRecursive || (isTooDeep && !fills)) {
      this.trace.isCut ||= !isRecursive;
      if (leadsToGpu) runs.push({kind: 'call', plan, isBackward, at});
      return true;
    }
    const callee: Frame = {
      given: frame.given,
      args: isBackward && saved ? [saved] : args.map((arg) => arg && evaluate(arg, frame)),
      self: self && evaluate(self, frame),
      ...namingIn(this.book, plan, callers, args),
      isPython,
      plan,
      caller: frame,
      calledAt: at,
      fills,
      depth: frame.depth + 1,
      isUnrecorded: frame.isUnrecorded || isUnrecorded || !!saves || isBackward,
      isBackward: frame.isBackward ?? isBackward,
    };
    frame.saved = savedBy(saves, callee);
    const own: Run[] = [];
    const inside = {...around, ladder: around.tests.length, isUnsure: around.isUnsure || isBackward};
    const goesOn = this.follow(steps, callee, inside, own);
    // The gaps of a template's many instances would bury the tree, unless given values have chosen among those.
    if (own.some(({kind}) => kind !== 'gap') || (own.length > 0 && !(isInstance && frame.given.isEmpty)))
      runs.push({kind: 'call', plan, runs: own, isBackward, at});
    return goesOn || !!isBackward;
  }
}

/** A call that is refused has no result to take a gradient of. */
function withoutBackward(runs: Run[]): Run[] {
  return runs.flatMap((run): Run | Run[] => {
    if (run.kind === 'branch')
      return {...run, cases: run.cases.map((own) => ({...own, runs: withoutBackward(own.runs)}))};
    if (run.kind === 'loop') return {...run, runs: withoutBackward(run.runs)};
    if (run.kind !== 'call') return run;
    return run.isBackward ? [] : {...run, runs: run.runs && withoutBackward(run.runs)};
  });
}

/** A wrapper may be given a lambda that uses the same wrapper. Only so many of them are no recursion. */
const MOST_CALLERS = 50;
/** How many calls deep each try goes, until one fits in the steps that it has. */
const DEPTHS = [Infinity, 8, 4, 2, 1, 0];

/** `backward` is the call by which autograd follows this forward pass. */
export function trace(book: Book, plan: number, given: Given, limits: Limits, backward?: Step): Trace {
  const {heaviest = Infinity} = limits;
  const depths = heaviest < Infinity && !limits.isLocal ? [Infinity, ...DEPTHS] : DEPTHS;
  for (const [i, deepest] of depths.entries()) {
    const tracer = new Tracer(book, limits, deepest, i === 0 ? Infinity : heaviest);
    const {isPython, saves, steps} = book.data.plans[plan]!;
    const frame: Frame = {given, ...namingIn(book, plan), isPython, isUnrecorded: !!saves, plan, depth: 0};
    try {
      const follow = (own: Step[], at: Frame): boolean =>
        tracer.follow(own, at, {tests: [], ladder: 0}, tracer.trace.runs);
      const goesOn = follow(steps, frame);
      if (goesOn && backward) follow([backward], {...frame, isUnrecorded: false, saved: savedBy(saves, frame)});
      return goesOn ? tracer.trace : {...tracer.trace, runs: withoutBackward(tracer.trace.runs)};
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
    }
  }
  throw new Error('A trace that follows no call has no limit.');
}

const glances = new WeakMap<Plan, Trace>();

/** What an entry shows before a reader picks values. A page, the front page and `llms.txt` all ask for it. */
export function glance(book: Book, key: number): Trace {
  const plan = book.data.plans[key]!;
  return glances.get(plan) ?? glances.set(plan, trace(book, key, new Given({}), GLANCE)).get(plan)!;
}

/** One thing that runs, with the conditions around it. */
export interface Leaf {
  run: Exclude<Run, {kind: 'branch' | 'loop'}>;
  when: Term[];
  isBackward?: boolean;
  isRepeated?: boolean;
}

/** In the order in which they run: the backward passes last, and those in the opposite order to their calls. */
export function leavesOf(runs: Run[]): Leaf[] {
  const forward: Leaf[] = [];
  const passes: Leaf[][] = [];
  const visit = (run: Run, around: Omit<Leaf, 'run'>, into: Leaf[]): void => {
    if (run.kind === 'branch')
      for (const {when = UNKNOWN_TERM, runs: inner} of run.cases)
        for (const one of inner) visit(one, {...around, when: [...around.when, when]}, into);
    else if (run.kind === 'loop') for (const one of run.runs) visit(one, {...around, isRepeated: true}, into);
    else if (run.kind === 'call' && run.isBackward && !around.isBackward) {
      passes.unshift([]);
      visit(run, {...around, isBackward: true}, passes[0]!);
    } else if (run.kind === 'call' && run.runs) for (const one of run.runs) visit(one, around, into);
    else into.push({...around, run});
  };
  for (const run of runs) visit(run, {when: []}, forward);
  return [...forward, ...passes.flat()];
}
