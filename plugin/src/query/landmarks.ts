/** Ranks a project's entry points and kernels by how much they matter. */
import {append, compareText, groupBy, memoize, reachable, unique} from '../model/collections.js';
import {plainText} from '../model/doc.js';
import {namesBackward} from '../model/ids.js';
import type {Term} from '../model/plans.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {featuresOf, isScript, type RefSymbol} from '../model/reference.js';
import {wordsOf} from '../model/words.js';
import {isCarrier} from './carriers.js';
import {areLeftOver, findEntryPoints, INNER, type EntryPoint} from './entry-points.js';
import {HostCalls} from './host-calls.js';
import {partsOf} from './logic.js';
import type {Questions, Way} from './questions.js';
import {findSettings} from './settings.js';
import {shareOf} from './timings.js';

/** Why a kernel ranks where it does. */
export interface Evidence {
  entryPoints: EntryPoint[];
  /** Its own, and those of the device functions that it calls. */
  lines: number;
  isAuxiliary: boolean;
  /** The macro that a build must define to get it in place of another kernel, or the setting that a user must change. */
  needs?: string;
  weight: number;
  /** Its largest share of a profile's GPU time, which counts before all else. */
  share: number;
}

/** A rank is a sum of points. Each doubling of a count gives one, so 4 points weigh as much as sixteen times the kernels. */
const POINTS = {
  inReadme: 4,
  exported: 4,
  inner: -8,
  isRun: 2,
  fromPython: 3,
  tensorCores: 2,
  isTaught: 4,
  otherSetting: -5,
  experimental: -6,
  leftOver: -6,
  fallback: -3,
  backward: -1,
  settings: -6,
  prints: -6,
  moves: -3,
};

const isDeprecated = ({doc, signature = ''}: RefSymbol): boolean =>
  /\bdeprecated\b/i.test(`${signature} ${plainText(doc?.body ?? [])}`) ||
  !!doc?.body.some((node) => node.type === 'aside' && node.label === 'Deprecated');
/** A kernel that ranks this many points below another is a helper beside it, with about an eighth of the code. */
const NOTABLE_WITHIN = 6;
/** `SolverConfig.create()` may run kernels, and users come for the solver. */
const SETTINGS = /(Cfg|Config|Options|Settings)$/;
const EXPERIMENTAL = /(^|\/)(experimental|contrib|legacy)\/|deprecated/;
/** How many calls above a launch a ladder is looked for. */
const NEAREST_CALLERS = 2;

const excludesEnumerator = (test: Term): boolean =>
  test.kind === 'operation' && test.operator === '!=' && test.operands[1]!.kind === 'symbol';
const linesIn = (code: RefSymbol[]): number => code.reduce((sum, {lines: [first, last]}) => sum + last - first + 1, 0);
/** `print_filter<<<1, 1>>>()` is there for debugging. */
const isPrinter = ({name, calledNames}: RefSymbol): boolean =>
  /print|dump|debug/i.test(name) && !!calledNames?.includes('printf');
/** `pack_halo` and `initWeights` prepare the work of other kernels. */
const CHORE = /^(copy|mem(cpy|set)|(un)?pack|init(iali[sz]e)?|zero|clear|reset|exchange|halo)$/;
const isBackward = ({name}: RefSymbol): boolean => namesBackward(name);
export const withoutPass = ({name}: RefSymbol): string => name.replace(/_?(fwd|bwd|forward|backward)/gi, '');

export class Landmarks {
  readonly entryPoints: EntryPoint[];
  /** The product's own first, and among those the weightiest. */
  readonly kernels: RefSymbol[];
  private readonly ranks: Map<RefSymbol, number>;
  private readonly evidence = new Map<RefSymbol, Evidence>();
  private readonly index: ReferenceIndex;
  readonly calls: HostCalls;
  private readonly settingNeededBy: (kernel: RefSymbol) => string | undefined;
  /** How many kernels reach each device function. */
  private readonly users = new Map<RefSymbol, number>();
  private readonly codeOf = memoize((kernel: RefSymbol): Set<RefSymbol> =>
    reachable([kernel], (fn) =>
      this.index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous || to.role === 'kernel' ? [] : to)),
    ),
  );

  constructor(private readonly questions: Questions) {
    const index = (this.index = questions.index);
    const all = index.symbols.filter(({role, url}) => role === 'kernel' && url);
    this.calls = new HostCalls(index);
    const entryPoints = all.length > 0 ? findEntryPoints(all, this.calls, questions) : [];
    this.settingNeededBy = findSettings(index, new Set(entryPoints.map(({symbol}) => symbol)));
    const runBy = new Map<RefSymbol, EntryPoint[]>();
    for (const entry of entryPoints) for (const kernel of entry.kernels) append(runBy, kernel, entry);
    for (const kernel of all) for (const fn of this.codeOf(kernel)) this.users.set(fn, (this.users.get(fn) ?? 0) + 1);
    for (const kernel of all) this.evidence.set(kernel, this.weigh(kernel, runBy.get(kernel) ?? []));
    this.raiseForwardPasses(all);
    const byWeight = (a: RefSymbol, b: RefSymbol): number => {
      const [ours, theirs] = [this.evidenceOf(a), this.evidenceOf(b)];
      return (
        Number(ours.isAuxiliary) - Number(theirs.isAuxiliary) ||
        theirs.share - ours.share ||
        theirs.weight - ours.weight ||
        compareText(a.id, b.id)
      );
    };
    this.kernels = all.sort(byWeight);
    this.ranks = new Map(this.kernels.map((kernel, rank) => [kernel, rank]));
    for (const {kernels, optional} of entryPoints)
      kernels.sort((a, b) => Number(optional.has(a)) - Number(optional.has(b)) || byWeight(a, b));
    const standingOf = ({symbol, kernels, isInReadme, tries}: EntryPoint): number =>
      POINTS.inReadme * Number(isInReadme) +
      POINTS.exported * Number(symbol.audience === 'exported') +
      POINTS.inner * Number(INNER.test(index.fileOf(symbol).path) || isDeprecated(symbol)) +
      POINTS.experimental * Number(EXPERIMENTAL.test(index.fileOf(symbol).path)) +
      POINTS.backward * Number(isBackward(symbol)) +
      POINTS.settings * Number(symbol.kind === 'class' && SETTINGS.test(symbol.name)) +
      Math.log2(1 + tries) +
      Math.log2(kernels.length || 1) +
      // A library's kernel weighs as much as the project's middle one.
      this.evidenceOf(kernels[0] ?? all[all.length >> 1]!).weight / 2;
    this.entryPoints = entryPoints.sort(
      (a, b) => standingOf(b) - standingOf(a) || compareText(a.symbol.id, b.symbol.id),
    );
  }

  /** Those of these kernels that have an entry, the weightiest first. */
  ranked(kernels: Iterable<RefSymbol>): RefSymbol[] {
    return [...kernels]
      .filter((kernel) => this.ranks.has(kernel) && !kernel.kernel!.isTrampoline)
      .sort((a, b) => this.ranks.get(a)! - this.ranks.get(b)!);
  }

  isNotable(kernel: RefSymbol, beside: RefSymbol): boolean {
    return this.evidenceOf(kernel).weight > this.evidenceOf(beside).weight - NOTABLE_WITHIN;
  }

  evidenceOf(kernel: RefSymbol): Evidence {
    return this.evidence.get(kernel)!;
  }

  /** After `if (metric == L2) … else if (metric == DOT) … else general();`, the cases with code of their own matter more. */
  private isFallback(fn: RefSymbol, depth: number = 0): boolean {
    const {questions, index} = this;
    // A template's conditions are among those of its callers.
    const ways = questions
      .waysTo(fn)
      .filter(({from}) => !index.fileOf(from).isAuxiliary && !questions.book.data.plans[from.plan!]!.isMachinery);
    const isLastElse = ({when}: Way): boolean =>
      when.flatMap((test) => partsOf(test, '&&')).filter(excludesEnumerator).length > 1;
    const callers = unique(ways.filter((way) => !isLastElse(way)).map(({from}) => from));
    return ways.length > 0 && callers.every((from) => depth < NEAREST_CALLERS && this.isFallback(from, depth + 1));
  }

  /** `scan_bwd` has more code than `scan_fwd`, and a newcomer looks for the forward pass first. */
  private raiseForwardPasses(kernels: RefSymbol[]): void {
    for (const pair of groupBy(kernels, withoutPass).values()) {
      const [forward, rival] = pair.filter((kernel) => !isBackward(kernel)).map((kernel) => this.evidenceOf(kernel));
      const backward = pair.filter(isBackward).map((kernel) => this.evidenceOf(kernel).weight);
      if (forward?.weight && !rival)
        forward.weight = Math.max(forward.weight, ...backward.map((weight) => weight - POINTS.backward));
    }
  }

  /** A small kernel that everything uses, such as a copy, should not come before the large ones that do the work. */
  private weigh(kernel: RefSymbol, entryPoints: EntryPoint[]): Evidence {
    const {index} = this;
    const code = [...this.codeOf(kernel)];
    const lines = linesIn(code);
    // A kernel of three lines may have all its work in a functor of its own.
    const ownLines = linesIn(code.filter((fn) => this.users.get(fn) === 1));
    const launchers = index.launchesOf(kernel).map(({from}) => from);
    const isRun = entryPoints.length + launchers.length > 0;
    const needsSetting = this.settingNeededBy(kernel);
    const byDefault = entryPoints.filter(({optional}) => !optional.has(kernel));
    const tries = Math.max(0, ...byDefault.map((entry) => entry.tries));
    const weight =
      kernel.kernel!.isTrampoline || isCarrier(kernel, index)
        ? 0
        : Math.log2(1 + byDefault.length) +
          Math.log2(1 + tries) +
          POINTS.experimental * Number(EXPERIMENTAL.test(index.fileOf(kernel).path)) +
          (Math.log2(lines) + Math.log2(ownLines)) +
          POINTS.isRun * Number(isRun) +
          POINTS.leftOver * Number(areLeftOver(entryPoints)) +
          POINTS.fromPython * Number(entryPoints.some(({kind, symbol}) => kind === 'imported' || isScript(symbol))) +
          POINTS.isTaught * Number(byDefault.some(({isTaught}) => isTaught)) +
          POINTS.fallback * Number(this.isFallback(kernel)) +
          POINTS.backward * Number(isBackward(kernel) || (launchers.length > 0 && launchers.every(isBackward))) +
          POINTS.moves * Number(wordsOf(kernel.title).some((word) => CHORE.test(word))) +
          POINTS.prints * Number(isPrinter(kernel)) +
          POINTS.otherSetting * Number(!!needsSetting || (entryPoints.length > 0 && byDefault.length === 0)) +
          POINTS.tensorCores * Number(featuresOf(kernel).includes('tensor-core'));
    const peak = this.questions.timings.peakOf(kernel);
    return {
      entryPoints,
      lines,
      needs: needsSetting,
      weight,
      share: peak ? shareOf(peak) : 0,
      // What the product launches is a part of it, even in a folder called `prototype`.
      isAuxiliary: !!index.fileOf(kernel).isAuxiliary && this.calls.sureCallersOf(kernel).length === 0,
    };
  }
}
