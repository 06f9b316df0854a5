/** All the plans, with the names of what they refer to. A page fetches this as one file, so it needs no reference. */
import {highest, memoize, prefer, reachable, unique, uniqueBy} from '../model/collections.js';
import {namesBackward} from '../model/ids.js';
import {allSteps, allTerms, termsOf, type Place, type Plan, type Step} from '../model/plans.js';
import type {Column} from './columns.js';

export interface Named {
  text: string;
  href?: string;
}

/** A kernel's share of the GPU's time in one profile. */
export interface Seen {
  share: string;
  profile: string;
}

export interface BookSymbol extends Named {
  /** A function's own, or a kernel's template parameters. A kernel that has some has `columns` too. */
  params: string[];
  columns?: Column[];
  /** How many lines a kernel has. */
  size?: number;
  seen?: Seen;
  seenVariants?: Record<string, Seen | null>;
}

export interface BookData {
  plans: Plan[];
  /** By their positions in the reference. */
  symbols: Record<number, BookSymbol>;
  /** With a line's number after it, `href` leads to that line. */
  files: Record<number, Named>;
}

export class Book {
  constructor(readonly data: BookData) {}

  paramsOf(key: number): string[] {
    return this.data.symbols[this.data.plans[key]!.symbol]!.params;
  }

  /** A function's parameters, and the variables that its conditions speak of. */
  readonly namesIn = memoize((key: number): Set<string> => {
    const {steps} = this.data.plans[key]!;
    const labels = allTerms(allSteps(steps).flatMap(termsOf)).flatMap(
      ({label, isWritten}) => (!isWritten && label) || [],
    );
    return new Set([...this.paramsOf(key), ...labels]);
  });

  private readonly stepsOf = memoize((key: number) => {
    const steps = allSteps(this.data.plans[key]!.steps);
    return {
      callees: unique(steps.flatMap((step) => (step.kind === 'call' ? step.plan : []))),
      launches: steps.filter((step) => step.kind === 'launch'),
      hasGap: steps.some(({kind}) => kind === 'gap'),
      libraryCalls: steps.filter((step) => step.kind === 'library'),
      leaves: unique(
        steps.flatMap((step) =>
          step.kind === 'launch' ? this.data.symbols[step.kernel]!.text : step.kind === 'library' ? step.name : [],
        ),
      ),
    };
  });

  private sizes: Map<string, number> | undefined;

  /** The longest of these kernels, which is most likely the one that does the work. */
  mainAmong(leaves: string[]): string | undefined {
    const sizes = (this.sizes ??= new Map(
      Object.values(this.data.symbols).flatMap(({text, size}) => (size ? [[text, size]] : [])),
    ));
    // A tree has the backward pass too, whose kernels tend to be longer.
    const forward = prefer(leaves, (name) => sizes.has(name) && !namesBackward(name));
    return highest(forward, (name) => sizes.get(name) ?? 0)[0];
  }

  private readonly weights = new Map<number, number>();

  /** How many steps a plan has, with those of the templates that it calls, which a tree shows as its own. */
  weightOf(key: number): number {
    if (!this.weights.has(key)) {
      this.weights.set(key, 0);
      const each = allSteps(this.data.plans[key]!.steps).map((step) =>
        step.kind === 'call' && this.data.plans[step.plan]!.isMachinery ? 1 + this.weightOf(step.plan) : 1,
      );
      this.weights.set(
        key,
        each.reduce((a, b) => a + b, 0),
      );
    }
    return this.weights.get(key)!;
  }

  /** One launch of each kernel that a plan may lead to. */
  launchesOf(key: number): (Step & {kind: 'launch'})[] {
    return uniqueBy(
      this.reachedFrom(key).flatMap((own) => this.stepsOf(own).launches),
      ({kernel}) => kernel,
    );
  }

  private reachedFrom(key: number): number[] {
    return [...reachable([key], (own) => this.stepsOf(own).callees)];
  }

  /** Whether the tree of a plan says somewhere that it may run more. */
  hasGaps(key: number): boolean {
    return this.reachedFrom(key).some((own) => this.stepsOf(own).hasGap);
  }

  /** Each call of a GPU library that a plan may lead to, once. */
  libraryCallsOf(key: number): (Step & {kind: 'library'})[] {
    return uniqueBy(
      this.reachedFrom(key).flatMap((own) => this.stepsOf(own).libraryCalls),
      ({name}) => name,
    );
  }

  /** Undefined unless a plan runs something under `no_grad`. Else the names of all that it may run, without the backward passes of that. */
  recordedLeavesOf(key: number): string[] | undefined {
    const callsIn = (plan: number): (Step & {kind: 'call'})[] =>
      allSteps(this.data.plans[plan]!.steps).filter((step) => step.kind === 'call');
    const recorded = [
      ...reachable([key], (plan) => callsIn(plan).flatMap((call) => (call.isUnrecorded ? [] : call.plan))),
    ];
    const starts = recorded.flatMap(callsIn).flatMap((call) => (call.isUnrecorded ? call.plan : []));
    const unrecorded = reachable(starts, (plan) => callsIn(plan).flatMap((call) => (call.isBackward ? [] : call.plan)));
    return starts.length > 0 ? [...recorded, ...unrecorded].flatMap((plan) => this.stepsOf(plan).leaves) : undefined;
  }

  /** The names of all that a plan may run, whatever it is given. */
  readonly leavesOf = memoize((key: number): string[] =>
    unique(this.reachedFrom(key).flatMap((own) => this.stepsOf(own).leaves)),
  );
}

/** A variant that is known not to have run is not seen, though its kernel is. */
export function seenOf({data}: Book, kernel: number, args?: string[]): Seen | undefined {
  const {seen, seenVariants} = data.symbols[kernel]!;
  const own = args && seenVariants?.[`<${args}>`];
  return own === undefined ? seen : (own ?? undefined);
}

export function nameOfPlace({data}: Book, {file, line}: Place): Named {
  const {text, href} = data.files[file]!;
  return {text: `${text}:${line}`, href: href && `${href}${line}`};
}
