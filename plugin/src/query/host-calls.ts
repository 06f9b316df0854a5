/** Which host functions lead to which kernels, by the calls that the project's own code makes. */
import {append, memoize, prefer, reachable, unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isGpuFunction, type RefSymbol} from '../model/reference.js';
import {lineageOf, methodsOf} from './find.js';

/** A function, with the class of the object that it runs on, where that is known. */
interface Visit {
  fn: RefSymbol;
  self: RefSymbol | undefined;
}

export class HostCalls {
  private readonly overriders = new Map<RefSymbol, RefSymbol[]>();

  /** The product's host functions. What they call is a part of it, even in a folder called `prototype`. */
  private readonly product: Set<RefSymbol>;

  constructor(private readonly index: ReferenceIndex) {
    this.product = reachable(
      [...index.symbols, ...index.symbolsAt(index.reference.files.flatMap(({script}) => script ?? []))].filter(
        (fn) => !isGpuFunction(fn) && !index.fileOf(fn).isAuxiliary,
      ),
      (fn) => index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous || isGpuFunction(to) ? [] : to)),
    );
    for (const method of index.symbols.filter(({kind, hasBody}) => kind === 'function' && hasBody))
      for (const overridden of this.overriddenBy(method)) append(this.overriders, overridden, method);
  }

  /** `Index::search` for `FlatIndex::search`. A call of the first may run the second. */
  readonly overriddenBy = memoize((method: RefSymbol): RefSymbol[] => {
    const {index} = this;
    const owner = index.ownerOf(method);
    return (owner?.bases ? lineageOf(owner, index).slice(1) : [])
      .flatMap(({members}) => index.symbolsAt(members))
      .filter(({name}) => name === method.name)
      .map((own) => index.definitionOf(own));
  });

  /** The product's host functions that call or launch a function. */
  readonly sureCallersOf = memoize((fn: RefSymbol): RefSymbol[] => {
    const {index} = this;
    // `cudaFuncSetAttribute(scale, ...)` names a kernel, and does not run it.
    const isLaunched = index.launchesOf(fn).length > 0;
    const calls = index.callsTo(fn).filter(({isReference}) => !(isReference && isLaunched));
    const uses = [...index.launchesOf(fn), ...calls, ...index.callsThrough(fn)];
    return unique(uses.map(({from}) => from)).filter((from) => from !== fn && this.product.has(from));
  });

  private readonly callersOf = memoize((fn: RefSymbol): RefSymbol[] =>
    unique([
      ...this.sureCallersOf(fn),
      ...this.overriddenBy(fn).flatMap((base) =>
        this.sureCallersOf(base).filter((from) => !this.isSuperCall(from, base)),
      ),
    ]).filter((from) => from !== fn),
  );

  /** All that lead to a kernel with no virtual call on the way. */
  readonly sureCallersAbove = memoize((kernel: RefSymbol): Set<RefSymbol> => reachable([kernel], this.sureCallersOf));

  callersAbove(fn: RefSymbol): RefSymbol[] {
    return [...reachable(this.callersOf(fn), this.callersOf)];
  }

  overridersOf(method: RefSymbol): RefSymbol[] {
    return this.overriders.get(method) ?? [];
  }

  /** The classes of which a class's own methods make objects, and itself. */
  private readonly madeBy = memoize((type: RefSymbol): RefSymbol[] => {
    const constructors = methodsOf(type, this.index)
      .flatMap(this.calledBy)
      .filter((fn) => this.isConstructor(fn) && !this.inherits(type, fn));
    return unique([type, ...constructors.flatMap((fn) => this.index.ownerOf(fn) ?? [])]);
  });

  private readonly calledBy = (fn: RefSymbol): RefSymbol[] =>
    this.index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous ? [] : to));

  private isConstructor(fn: RefSymbol): boolean {
    return [this.index.ownerOf(fn)?.name, '__init__'].includes(fn.name);
  }

  private inherits(heir: RefSymbol | undefined, method: RefSymbol): boolean {
    return !!heir && lineageOf(heir, this.index).includes(this.index.ownerOf(method)!);
  }

  /** `super().forward(x)` names the very method. */
  private isSuperCall(caller: RefSymbol, callee: RefSymbol): boolean {
    const owner = this.index.ownerOf(caller);
    return caller.name === callee.name && this.inherits(owner, callee);
  }

  /** What these functions run on an object of a class. A virtual call goes only to that class, and to those that it makes.
   * With `isOpen`, one that none of those answers may go to any override, since the object has come from outside,
   * and a call with several candidates to any of them. */
  kernelsBehind(starts: RefSymbol[], type: RefSymbol | undefined, isOpen?: boolean): Set<RefSymbol> {
    const {index} = this;
    const made = type ? this.madeBy(type) : [];
    const visitOf = memoize((self: RefSymbol | undefined) => memoize((fn: RefSymbol): Visit => ({fn, self})));
    const targetsOf = (callee: RefSymbol, {fn: caller, self}: Visit): Visit[] => {
      const isOwn = this.inherits(self, caller) && this.inherits(self, callee);
      const isSuper = this.isSuperCall(caller, callee);
      // A helper's `quantizer->search(x)` is for another object of the same base, if the class makes one.
      const receivers = isOwn
        ? [self!]
        : prefer(
            made.filter((one) => this.inherits(one, callee)),
            (one) => one !== type,
          );
      if (receivers.length === 0)
        return [callee, ...(isOpen && !isSuper ? this.overridersOf(callee) : [])].map(visitOf(undefined));
      const isVirtual = !isSuper && !this.isConstructor(callee) && this.overriders.has(callee);
      return receivers.flatMap((one) =>
        (isVirtual ? methodsOf(one, index).filter(({name}) => name === callee.name) : [callee]).map(visitOf(one)),
      );
    };
    const calleesOf = (fn: RefSymbol): RefSymbol[] =>
      index
        .callsFrom(fn)
        .flatMap(({to, isAmbiguous, isReference}) =>
          (isAmbiguous && !isOpen) || (isReference && to.kernel) ? [] : to,
        );
    const visits = reachable(starts.map(visitOf(type)), (visit) =>
      isGpuFunction(visit.fn) ? [] : calleesOf(visit.fn).flatMap((callee) => targetsOf(callee, visit)),
    );
    const run = [...visits].flatMap(({fn}) =>
      isGpuFunction(fn) ? fn : index.launchesFrom(fn).map(({kernel}) => kernel),
    );
    return new Set(run.filter(({kernel}) => kernel));
  }
}
