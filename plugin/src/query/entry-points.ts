/** Where a project is entered: what its users call, with the kernels that each runs. */
import {append, groupBy, memoize, memoizeWeakly, unique} from '../model/collections.js';
import {plainText, walkProse} from '../model/doc.js';
import {isInInclude, stemOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isProgram, isScript, type RefSymbol} from '../model/reference.js';
import {ruledOutByDefaults} from './default-runs.js';
import {methodsOf} from './find.js';
import type {HostCalls} from './host-calls.js';
import type {Questions} from './questions.js';
import {glance, leavesOf} from './trace.js';

export interface EntryPoint {
  symbol: RefSymbol;
  kind: 'imported' | 'op' | 'program' | 'function';
  /** The weightiest first. One that only calls a GPU library has none. */
  kernels: RefSymbol[];
  /** Those of them that only a virtual call leads to, which may go elsewhere. */
  unsure: Set<RefSymbol>;
  /** Those of them that it does not run with its default arguments. */
  optional: Set<RefSymbol>;
  /** What users call it, as in `scan = Scan.apply`. */
  name: string;
  /** The GPU libraries that it calls, by their labels. */
  libraries: string[];
  isInReadme: boolean;
  /** The README can mean nothing else by its name. */
  isTaught: boolean;
  /** How many tests and examples call it. */
  tries: number;
  /** It is C++ in a Python extension, and no op, test or README leads to it. */
  isLeftOver?: boolean;
}

/** A plain function that no test or example calls, and that the README does not name. */
export const isUnmentioned = ({kind, tries, isInReadme}: EntryPoint): boolean =>
  kind === 'function' && tries === 0 && !isInReadme;

export const areLeftOver = (entryPoints: EntryPoint[]): boolean =>
  entryPoints.length > 0 && entryPoints.every(({isLeftOver}) => isLeftOver);

/** Folders whose headers are there for the project itself. */
export const INNER = /(^|\/)(impl|details?|internal|private|utils?)\//;

/** How many tests and examples call a function, as its users would. */
export function triesOf(fn: RefSymbol, index: ReferenceIndex): number {
  return unique(
    index.callsTo(fn).flatMap(({from, isAmbiguous}) => (!isAmbiguous && index.fileOf(from).isAuxiliary ? from : [])),
  ).length;
}

/** `ExtractSift` and `extract_sift` can only mean the function, where `search` may be any word of a README. */
const isDistinct = (name: string): boolean => /[a-z\d][A-Z_]/.test(name);

/** A program's header may be the interface that its README teaches. */
function isTaught(fn: RefSymbol, index: ReferenceIndex): boolean {
  return fn.owner === undefined && !!fn.declarations && isDistinct(fn.name) && wordsOfReadme(index).has(fn.name);
}

/** Users of `class Solver { virtual void solve() = 0; }` in `include/` run `SolverImpl::solve`, which they can't name. */
function servesInterface(method: RefSymbol, calls: HostCalls, index: ReferenceIndex): boolean {
  return calls.overriddenBy(method).some((base) => {
    const {path} = index.fileOf(base);
    return isInInclude(path) && !INNER.test(path);
  });
}

/** After `scan = Scan.apply`, users call `scan`. */
function aliasOf({file, name}: RefSymbol, index: ReferenceIndex): RefSymbol | undefined {
  return aliasesIn(index)
    .get(`${file} ${name}.apply`)
    ?.find((alias) => !alias.name.startsWith('_'));
}

const aliasesIn = memoizeWeakly(({symbols}: ReferenceIndex) =>
  groupBy(
    symbols.filter(({value}) => value?.endsWith('.apply')),
    ({file, value}) => `${file} ${value}`,
  ),
);

/** The functions of an interface such as `static const Backend backend = {compute, copy};`, which are called through it. */
const callbacksIn = memoizeWeakly((index: ReferenceIndex): Set<RefSymbol> => {
  const tables = index.symbols.filter(
    (one) => one.kind === 'variable' && one.value?.startsWith('{') && !index.fileOf(one).isAuxiliary,
  );
  return new Set(index.symbolsAt(tables.flatMap(({meanings = []}) => meanings.map(([, key]) => key))));
});

function kindOf(fn: RefSymbol, calls: HostCalls, index: ReferenceIndex): EntryPoint['kind'] | undefined {
  const isPython = index.dialectOf(fn).isImported;
  const {script} = index.fileOf(fn);
  if (isScript(fn)) return script === undefined ? undefined : 'program';
  // A script stands for its own functions.
  if (!fn.url || (script !== undefined && fn.owner === undefined)) return undefined;
  if (fn.name === 'main') return 'program';
  const {audience} = (isPython && index.ownerOf(fn)) || fn;
  const isOutermost = (): boolean =>
    !calls.callersAbove(fn).some((caller) => caller.audience && caller.url && caller.name !== 'main');
  if (fn.op) return isOutermost() ? 'op' : undefined;
  const isTried = triesOf(fn, index) > 0 && !INNER.test(index.fileOf(fn).path);
  const isOffered = audience ?? servesInterface(fn, calls, index);
  const isAliased = !index.fileOf(fn).isAuxiliary && !!aliasOf(index.ownerOf(fn) ?? fn, index);
  const isCallback = callbacksIn(index).has(fn) && calls.callersAbove(fn).length === 0;
  const isEntered =
    audience === 'exported' ||
    isAliased ||
    isCallback ||
    isTaught(fn, index) ||
    (isOffered && (isTried || isOutermost()));
  return isEntered ? (isPython ? 'imported' : 'function') : undefined;
}

/** `matmul(a, b, sparse=True)` does not run the dense kernel, though its callee may. */
function withoutRuledOut(fn: RefSymbol, kernels: RefSymbol[], {book, index}: Questions): RefSymbol[] {
  const {plan} = fn;
  if (plan === undefined) return kernels;
  const {runs, refusals, isCut} = glance(book, plan);
  // A function that always ends in `raise NotImplementedError` is no way in.
  if (!isProgram(fn) && refusals.some(({isCertain}) => isCertain)) return [];
  const leaves = leavesOf(runs).map(({run}) => run);
  if (isCut || leaves.some(({kind}) => kind !== 'launch' && kind !== 'library')) return kernels;
  const launched = new Set(leaves.flatMap((run) => (run.kind === 'launch' ? index.symbol(run.kernel) : [])));
  return kernels.filter((kernel) => launched.has(kernel) || !book.leavesOf(plan).includes(kernel.title));
}

/** What runs under `torch.no_grad()` has no backward pass. */
function withoutUnrecorded(
  fn: RefSymbol,
  kernels: RefSymbol[],
  calls: HostCalls,
  {book, index}: Questions,
): RefSymbol[] {
  const isBackward = (kernel: RefSymbol): boolean => calls.callersAbove(kernel).some(({name}) => name === 'backward');
  const leaves = fn.plan !== undefined && index.dialectOf(fn).isImported && book.recordedLeavesOf(fn.plan);
  return leaves ? kernels.filter((kernel) => leaves.includes(kernel.title) || !isBackward(kernel)) : kernels;
}

/** Its code, and those of its other words that can only be names. */
const wordsOfReadme = memoizeWeakly(({reference: {folders, topics}}: ReferenceIndex): Set<string> => {
  const prose = [...(folders[0]?.intro ?? []), ...(topics.find(({isMain}) => isMain)?.body ?? [])];
  const words: string[] = plainText(prose).match(/\w+/g)?.filter(isDistinct) ?? [];
  walkProse(prose, (node) => {
    if (node.type === 'inlineCode' || node.type === 'code') words.push(...(node.value.match(/\w+/g) ?? []));
  });
  return new Set(words);
});

/** A method stands by itself where its class has no page. */
function nameWithClass(symbol: RefSymbol, index: ReferenceIndex): string {
  const owner = index.ownerOf(symbol);
  return owner?.kind === 'class' ? owner.name + symbol.qualified.slice(owner.qualified.length) : symbol.name;
}

/** MATLAB calls the `mexFunction` of `blur.cpp` as `blur`. */
function mexNameOf(fn: RefSymbol, index: ReferenceIndex): string | undefined {
  return fn.name === 'mexFunction' ? stemOf(index.fileOf(fn).path) : undefined;
}

/** A class stands for its methods, and a function for its overloads. */
export function findEntryPoints(all: RefSymbol[], calls: HostCalls, questions: Questions): EntryPoint[] {
  const {index} = questions;
  const runs = new Map<RefSymbol, RefSymbol[]>();
  for (const kernel of all.filter(({kernel: facts}) => !facts!.isTrampoline))
    for (const caller of calls.callersAbove(kernel)) append(runs, caller, kernel);
  const kernelsOf = memoize((fn: RefSymbol) =>
    withoutRuledOut(fn, withoutUnrecorded(fn, runs.get(fn) ?? [], calls, questions), questions),
  );
  const subjectOf = (fn: RefSymbol): RefSymbol =>
    index.ownerOf(fn)?.kind === 'class' && index.ownerOf(fn)!.url && !fn.op ? index.ownerOf(fn)! : fn;
  const readme = wordsOfReadme(index);
  const toEntryPoint = (symbol: RefSymbol, kind: EntryPoint['kind'], same: RefSymbol[]): EntryPoint => {
    const name = kind === 'program' ? /(\w+)\.\w+$/.exec(index.fileOf(symbol).path)?.[1] : symbol.name;
    // An heir in Python runs what it inherits, and not what it has overridden.
    const isHeir = !!symbol.bases?.some((base) => base.symbol !== undefined) && !!index.dialectOf(symbol).isImported;
    const kernels = unique([...same, ...(isHeir ? methodsOf(symbol, index) : [])].flatMap(kernelsOf));
    const unsure = kernels.filter((kernel) => isHeir || !same.some((fn) => calls.sureCallersAbove(kernel).has(fn)));
    const own =
      symbol.kind === 'class' && unsure.length > 0 ? calls.kernelsBehind(methodsOf(symbol, index), symbol) : undefined;
    const alias = aliasOf(symbol, index);
    const isInReadme = readme.has(name ?? '');
    return {
      symbol,
      kind,
      kernels,
      unsure: new Set(unsure.filter((kernel) => !own?.has(kernel))),
      optional: new Set(same.length === 1 && symbol === same[0] ? ruledOutByDefaults(symbol, kernels, questions) : []),
      name:
        kind === 'program'
          ? index.fileOf(symbol).path
          : (alias?.name ??
            mexNameOf(symbol, index) ??
            symbol.op?.fullName ??
            symbol.exportedAs?.find(([, own]) => own !== symbol.name)?.[1] ??
            nameWithClass(symbol, index)),
      libraries: unique(
        same
          .flatMap(({plan}) => (plan === undefined ? [] : questions.book.libraryCallsOf(plan)))
          .map(({library}) => library),
      ),
      isInReadme,
      isTaught: kind === 'program' ? isScript(symbol) && isInReadme : isDistinct(name!) && isInReadme,
      tries: same.reduce((sum, fn) => sum + triesOf(fn, index), 0),
    };
  };
  // `matmul(a, b)` may be what a package is for, and leave all its work to CUTLASS, or to kernels that could not be told.
  const isLibraryFront = (fn: RefSymbol): boolean =>
    !runs.has(fn) &&
    fn.plan !== undefined &&
    (questions.book.libraryCallsOf(fn.plan).length > 0
      ? fn.owner === undefined && (fn.audience === 'exported' || isTaught(fn, index))
      : subjectOf(fn).audience === 'exported' && questions.book.hasGaps(fn.plan));
  const entered = [
    ...[...runs.keys()].filter((fn) => kindOf(fn, calls, index) && kernelsOf(fn).length > 0),
    ...index.symbols.filter((fn) => isLibraryFront(fn) && kindOf(fn, calls, index)),
  ];
  const found = Array.from(
    groupBy(entered, (fn) => `${subjectOf(fn).file} ${subjectOf(fn).qualified}`).values(),
    (same) => toEntryPoint(subjectOf(same[0]!), kindOf(same[0]!, calls, index)!, same),
  );
  // `class Sparse(Layer)` may be exported, and have all its methods from `Layer`.
  const subjects = new Set(found.map(({symbol}) => symbol));
  const heirs = index.symbols
    .filter((type) => type.bases && type.audience === 'exported' && type.url && index.dialectOf(type).isImported)
    .flatMap((type) => (subjects.has(type) ? [] : toEntryPoint(type, 'imported', methodsOf(type, index))));
  const isExtension = index.symbols.some((fn) => fn.op && runs.has(fn) && !index.dialectOf(fn).isImported);
  const withStanding = (entry: EntryPoint): EntryPoint =>
    isExtension && isUnmentioned(entry) ? {...entry, isLeftOver: true} : entry;
  return [...found.map(withStanding), ...heirs.filter(({kernels}) => kernels.length > 0)];
}
