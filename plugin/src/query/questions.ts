/** What can be asked of a reference about what runs. The command, the server and the pages all ask here. */
import {append, reachable} from '../model/collections.js';
import {allSteps, type Place, type Step, type Term} from '../model/plans.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import type {Book} from './book.js';
import {Given} from './given.js';
import {PythonPaths} from './python-paths.js';
import {Timings} from './timings.js';
import {toBook, type Naming} from './to-book.js';
import {leavesOf, trace, WHOLE} from './trace.js';

/** A dispatch of more steps has tens of thousands of paths, whose conditions nobody could read. */
const HEAVIEST_LAUNCHER = 10_000;

/** A launch of a kernel or a call of a host function, in the terms of the nearest function that is no instance of a template. */
export interface Way {
  from: RefSymbol;
  arguments?: string[];
  threads?: number;
  when: Term[];
  /** It stands in a loop. */
  isRepeated?: boolean;
  /** The launch itself, which may lie in a template that `from` calls. */
  at: Place;
}

export class Questions {
  readonly book: Book;
  readonly timings: Timings;
  readonly paths: PythonPaths;
  private ways: Map<RefSymbol, Way[]> | undefined;

  constructor(
    readonly index: ReferenceIndex,
    naming: Naming = {hrefOf: () => undefined, nameOf: ({path}) => ({text: path})},
  ) {
    this.timings = new Timings(index);
    this.book = toBook(index, this.timings, naming);
    this.paths = new PythonPaths(index);
  }

  /** An op shares the plan of its function. */
  private hasOwnPlan(symbol: RefSymbol): boolean {
    return symbol.plan !== undefined && this.index.symbol(this.book.data.plans[symbol.plan]!.symbol) === symbol;
  }

  private findWays(): Map<RefSymbol, Way[]> {
    const {book, index} = this;
    const ways = new Map<RefSymbol, Way[]>();
    const isTemplate = ({plan}: RefSymbol): boolean => !!book.data.plans[plan!]!.isChoiceOfInstances;
    const isAuxiliary = (place: {file: number}): boolean => !!index.fileOf(place).isAuxiliary;
    // A template in a source file is told in its callers' terms, unless only tests and examples call it.
    const isEntered = (fn: RefSymbol): boolean =>
      !isAuxiliary(fn) && index.callsTo(fn).every(({from}) => isAuxiliary(from));
    const launchers = index.symbols.filter(
      (symbol) => symbol.role !== 'kernel' && this.hasOwnPlan(symbol) && (!isTemplate(symbol) || isEntered(symbol)),
    );
    const isHeavy = ({plan}: RefSymbol): boolean => book.weightOf(plan!) > HEAVIEST_LAUNCHER;
    for (const from of launchers.filter((symbol) => !isHeavy(symbol)))
      for (const {run, when, isRepeated} of leavesOf(
        trace(book, from.plan!, new Given({}), {...WHOLE, isLocal: true}).runs,
      ))
        if (run.kind === 'launch')
          append(ways, index.symbol(run.kernel), {
            from,
            arguments: run.arguments,
            threads: run.threads,
            when,
            isRepeated,
            at: run.at,
          });
        else if (run.kind === 'call' && !run.isBackward)
          append(ways, index.symbol(book.data.plans[run.plan]!.symbol), {from, when, at: run.at});
    for (const [fn, all] of ways) {
      const told = new Set(all.flatMap(({from, at}) => (isAuxiliary(from) ? [] : `${at.file} ${at.line}`)));
      ways.set(
        fn,
        all.filter(({from, at}) => !isAuxiliary(from) || !told.has(`${at.file} ${at.line}`)),
      );
    }
    // Some of a kernel's ways would be taken for all of them.
    const stepsOf = (plan: number): Step[] => allSteps(book.data.plans[plan]!.steps);
    const instancesIn = (plan: number): number[] =>
      stepsOf(plan).flatMap((step) =>
        step.kind === 'call' && book.data.plans[step.plan]!.isInstance ? step.plan : [],
      );
    const heavy = launchers.filter(isHeavy).map(({plan}) => plan!);
    for (const step of [...reachable(heavy, instancesIn)].flatMap(stepsOf))
      if (step.kind === 'launch') ways.delete(index.symbol(step.kernel));
    return ways;
  }

  waysTo(fn: RefSymbol): Way[] {
    return (this.ways ??= this.findWays()).get(fn) ?? [];
  }
}
