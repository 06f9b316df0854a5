/** Where a project is entered, and which of its kernels matter most. */
import {append, compareText, groupBy, memoize, reachable, unique} from '../model/collections.js';
import {plainText} from '../model/doc.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {featuresOf, isGpuFunction, isScript, type RefSymbol} from '../model/reference.js';
import {isCarrier} from './carriers.js';
import type {Questions} from './questions.js';
import {shareOf} from './timings.js';
import {glance, leavesOf} from './trace.js';

export interface EntryPoint {
  symbol: RefSymbol;
  kind: 'python' | 'op' | 'program' | 'function';
  /** The weightiest first. */
  kernels: RefSymbol[];
  /** Those of them that only a virtual call leads to, which may go elsewhere. */
  unsure: Set<RefSymbol>;
  isInReadme: boolean;
  /** How many tests and examples call it. */
  tries: number;
}

/** Why a kernel ranks where it does. */
export interface Evidence {
  entryPoints: EntryPoint[];
  /** Its own, and those of the device functions that it calls. */
  lines: number;
  isAuxiliary: boolean;
  weight: number;
  /** Its largest share of a profile's GPU time, which counts before all else. */
  share: number;
}

/** A rank is a sum of points. Each doubling of a count gives one, so 4 points weigh as much as sixteen times the kernels. */
const POINTS = {inReadme: 4, exported: 4, inner: -8, isRun: 2, tensorCores: 2};

/** Folders whose headers are there for the project itself. */
const INNER = /(^|\/)(impl|details?|internal|private|utils?)\//;

const isDeprecated = ({doc, signature = ''}: RefSymbol): boolean =>
  /\bdeprecated\b/i.test(`${signature} ${plainText(doc?.body ?? [])}`) ||
  !!doc?.body.some((node) => node.type === 'aside' && node.label === 'Deprecated');
const linesOf = ({lines: [first, last]}: RefSymbol): number => last - first + 1;

export class Landmarks {
  readonly entryPoints: EntryPoint[];
  /** The product's own first, and among those the weightiest. */
  readonly kernels: RefSymbol[];
  private readonly evidence = new Map<RefSymbol, Evidence>();

  private readonly index: ReferenceIndex;

  constructor(private readonly questions: Questions) {
    const index = (this.index = questions.index);
    const all = index.symbols.filter(({role, url}) => role === 'kernel' && url);
    const runs = new Map<RefSymbol, RefSymbol[]>();
    for (const kernel of all.filter(({kernel: facts}) => !facts!.isTrampoline))
      for (const caller of this.callersAbove(kernel)) append(runs, caller, kernel);
    const entryPoints = this.findEntryPoints(runs);
    const runBy = new Map<RefSymbol, EntryPoint[]>();
    for (const entry of entryPoints) for (const kernel of entry.kernels) append(runBy, kernel, entry);
    for (const kernel of all) this.evidence.set(kernel, this.weigh(kernel, runBy.get(kernel) ?? []));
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
    for (const {kernels} of entryPoints) kernels.sort(byWeight);
    const standingOf = ({symbol, kernels, isInReadme, tries}: EntryPoint): number =>
      POINTS.inReadme * Number(isInReadme) +
      POINTS.exported * Number(symbol.audience === 'exported') +
      POINTS.inner * Number(INNER.test(index.fileOf(symbol).path) || isDeprecated(symbol)) +
      Math.log2(1 + tries) +
      Math.log2(kernels.length) +
      this.evidenceOf(kernels[0]!).weight / 2;
    this.entryPoints = entryPoints.sort(
      (a, b) => standingOf(b) - standingOf(a) || compareText(a.symbol.id, b.symbol.id),
    );
  }

  evidenceOf(kernel: RefSymbol): Evidence {
    return this.evidence.get(kernel)!;
  }

  /** The product's host functions that call or launch a function. */
  private readonly sureCallersOf = memoize((fn: RefSymbol): RefSymbol[] => {
    const {index} = this;
    const uses = [...index.launchesOf(fn), ...index.callsTo(fn), ...index.callsThrough(fn)];
    return unique(uses.map(({from}) => from)).filter(
      (from) => from !== fn && !isGpuFunction(from) && !index.fileOf(from).isAuxiliary,
    );
  });

  private readonly callersOf = memoize((fn: RefSymbol): RefSymbol[] =>
    unique([fn, ...this.overriddenBy(fn)].flatMap(this.sureCallersOf)).filter((from) => from !== fn),
  );

  private readonly sureCallersAbove = memoize((kernel: RefSymbol): Set<RefSymbol> =>
    reachable([kernel], this.sureCallersOf),
  );

  /** `Index::search` for `FlatIndex::search`. A call of the first may run the second. */
  private overriddenBy(method: RefSymbol): RefSymbol[] {
    const {index} = this;
    const basesOf = ({bases = []}: RefSymbol): RefSymbol[] =>
      index.symbolsAt(bases.flatMap(({symbol}) => symbol ?? []));
    const owner = index.ownerOf(method);
    return [...reachable(owner ? basesOf(owner) : [], basesOf)]
      .flatMap(({members}) => index.symbolsAt(members))
      .filter(({name}) => name === method.name)
      .map((own) => index.definitionOf(own));
  }

  /** How many tests and examples call a function, as its users would. */
  private triesOf(fn: RefSymbol): number {
    const {index} = this;
    return unique(
      index.callsTo(fn).flatMap(({from, isAmbiguous}) => (!isAmbiguous && index.fileOf(from).isAuxiliary ? from : [])),
    ).length;
  }

  private callersAbove(fn: RefSymbol): RefSymbol[] {
    return [...reachable(this.callersOf(fn), this.callersOf)];
  }

  private kindOf(fn: RefSymbol): EntryPoint['kind'] | undefined {
    const isPython = this.index.dialectOf(fn).isImported;
    if (!fn.url || isScript(fn)) return undefined;
    if (fn.name === 'main') return 'program';
    const {audience} = (isPython && this.index.ownerOf(fn)) || fn;
    const isOutermost = (): boolean =>
      !this.callersAbove(fn).some((caller) => caller.audience && caller.url && caller.name !== 'main');
    if (fn.op) return isOutermost() ? 'op' : undefined;
    const isTried = this.triesOf(fn) > 0 && !INNER.test(this.index.fileOf(fn).path);
    return audience === 'exported' || (audience && (isTried || isOutermost()))
      ? isPython
        ? 'python'
        : 'function'
      : undefined;
  }

  /** `matmul(a, b, sparse=True)` does not run the dense kernel, though its callee may. */
  private withoutRuledOut({plan}: RefSymbol, kernels: RefSymbol[]): RefSymbol[] {
    const {book} = this.questions;
    if (plan === undefined) return kernels;
    const {runs, isCut} = glance(book, plan);
    const leaves = leavesOf(runs).map(({run}) => run);
    if (isCut || leaves.some(({kind}) => kind !== 'launch' && kind !== 'library')) return kernels;
    const launched = new Set(leaves.flatMap((run) => (run.kind === 'launch' ? this.index.symbol(run.kernel) : [])));
    return kernels.filter((kernel) => launched.has(kernel) || !book.leavesOf(plan).includes(kernel.title));
  }

  /** A class stands for its methods, and a function for its overloads. */
  private findEntryPoints(runs: Map<RefSymbol, RefSymbol[]>): EntryPoint[] {
    const {index} = this;
    const {folders, topics} = index.reference;
    const readme = new Set(
      plainText([...(folders[0]?.intro ?? []), ...(topics.find(({isMain}) => isMain)?.body ?? [])]).match(/\w+/g),
    );
    const subjectOf = (fn: RefSymbol): RefSymbol =>
      index.ownerOf(fn)?.kind === 'class' && index.ownerOf(fn)!.url && !fn.op ? index.ownerOf(fn)! : fn;
    const kernelsOf = memoize((fn: RefSymbol) => this.withoutRuledOut(fn, runs.get(fn)!));
    const entered = [...runs.keys()].filter((fn) => this.kindOf(fn) && kernelsOf(fn).length > 0);
    return Array.from(
      groupBy(entered, (fn) => `${subjectOf(fn).file} ${subjectOf(fn).qualified}`).values(),
      (same): EntryPoint => {
        const [symbol, kind] = [subjectOf(same[0]!), this.kindOf(same[0]!)!];
        const name = kind === 'program' ? /(\w+)\.\w+$/.exec(index.fileOf(symbol).path)?.[1] : symbol.name;
        const kernels = unique(same.flatMap(kernelsOf));
        return {
          symbol,
          kind,
          kernels,
          unsure: new Set(kernels.filter((kernel) => !same.some((fn) => this.sureCallersAbove(kernel).has(fn)))),
          isInReadme: readme.has(name ?? ''),
          tries: same.reduce((sum, fn) => sum + this.triesOf(fn), 0),
        };
      },
    );
  }

  /** A small kernel that everything uses, such as a copy, should not come before the large ones that do the work. */
  private weigh(kernel: RefSymbol, entryPoints: EntryPoint[]): Evidence {
    const {index} = this;
    const code = reachable([kernel], (fn) =>
      index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous || to.role === 'kernel' ? [] : to)),
    );
    const lines = [...code].reduce((sum, fn) => sum + linesOf(fn), 0);
    const isRun = entryPoints.length > 0 || index.launchesOf(kernel).length > 0;
    const weight =
      kernel.kernel!.isTrampoline || isCarrier(kernel, index)
        ? 0
        : Math.log2(1 + entryPoints.length) +
          (Math.log2(lines) + Math.log2(linesOf(kernel))) +
          POINTS.isRun * Number(isRun) +
          POINTS.tensorCores * Number(featuresOf(kernel).includes('tensor-core'));
    const peak = this.questions.timings.peakOf(kernel);
    return {
      entryPoints,
      lines,
      weight,
      share: peak ? shareOf(peak) : 0,
      // What the product launches is a part of it, even in a folder called `prototype`.
      isAuxiliary: !!index.fileOf(kernel).isAuxiliary && this.sureCallersOf(kernel).length === 0,
    };
  }
}
