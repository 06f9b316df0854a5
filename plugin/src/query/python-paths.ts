/** The ways from Python functions and ops to the kernels that they can launch. */
import {append, compareText} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isGpuFunction, isScript, type RefSymbol} from '../model/reference.js';

/** A function on the way to a kernel, and the step after it. */
export interface Step {
  fn: RefSymbol;
  next?: Step;
  length: number;
}

export function symbolsOn(step: Step | undefined): RefSymbol[] {
  const symbols: RefSymbol[] = [];
  for (let at = step; at; at = at.next) symbols.push(at.fn);
  return symbols;
}

/** Each host function that surely leads to a kernel, with its shortest way there. The nearest come first.
 * `overriddenBy` lets a way pass through a virtual call, and `isLoose` through a call with several candidates. */
export function stepsTo(
  kernel: RefSymbol,
  index: ReferenceIndex,
  overriddenBy: (method: RefSymbol) => RefSymbol[] = () => [],
  isLoose?: boolean,
): Step[] {
  const steps = new Map<RefSymbol, Step>([[kernel, {fn: kernel, length: 0}]]);
  for (const next of steps.values()) {
    const calls = [next.fn, ...overriddenBy(next.fn)]
      .flatMap((fn) => index.callsTo(fn))
      .filter(({isAmbiguous, from}) => (isLoose || !isAmbiguous) && !isGpuFunction(from));
    const launches = index.launchesOf(next.fn).filter(({isAmbiguous}) => isLoose || !isAmbiguous);
    for (const {from} of [...launches, ...calls])
      if (!steps.has(from)) steps.set(from, {fn: from, next, length: next.length + 1});
  }
  return [...steps.values()].slice(1);
}

export class PythonPaths {
  /** Each by the shortest way. */
  readonly toKernels = new Map<RefSymbol, Step[]>();
  readonly fromPython = new Map<RefSymbol, Step[]>();

  constructor(private readonly index: ReferenceIndex) {
    if (!index.symbols.some((symbol) => this.isEntryPoint(symbol))) return;
    for (const kernel of index.symbols.filter(({role}) => role === 'kernel')) {
      const starts = stepsTo(kernel, index).filter(({fn}) => this.isEntryPoint(fn));
      for (const start of starts) append(this.toKernels, start.fn, start);
      this.fromPython.set(
        kernel,
        starts.sort((a, b) => this.rankOf(a) - this.rankOf(b) || a.length - b.length || compareText(a.fn.id, b.fn.id)),
      );
    }
  }

  private isEntryPoint(symbol: RefSymbol): boolean {
    const isCallable = symbol.op !== undefined || this.index.dialectOf(symbol).isImported;
    return isCallable && symbol.role === 'host' && !isScript(symbol) && symbol.url !== undefined;
  }

  /** A module's public functions come first, then methods, ops and private functions, and last the tests and examples. */
  private rankOf({fn}: Step): number {
    if (this.index.fileOf(fn).isAuxiliary) return 3;
    return /(^|\.)_[^_]/.test(fn.qualified) ? 2 : fn.owner !== undefined || fn.op?.isRegistration ? 1 : 0;
  }
}
