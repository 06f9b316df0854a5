/** Tells kernels of one name apart by the files that were compiled. */
import {groupBy, highest, memoize, prefer, reachable, unique} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {sourceNameOf} from './logs/compilations.js';

/** How many names two paths share at their ends. A build's folders differ from the sources'. */
function sharedEnd(a: string, b: string): number {
  const [one, other] = [a, b].map((path) => path.split(/[/\\]/).reverse()) as [string[], string[]];
  const count = one.findIndex((name, i) => name !== other[i]);
  return count < 0 ? one.length : count;
}

export class Namesakes {
  private readonly byFileName: Map<string, RefFile[]>;
  private readonly includers: Map<RefFile, {from: RefFile}[]>;

  constructor(
    private readonly index: ReferenceIndex,
    private readonly folder: string,
  ) {
    const {files} = index.reference;
    this.byFileName = groupBy(files, ({path}) => fileNameOf(path));
    this.includers = groupBy(
      files.flatMap((from) => index.includedBy(from).map((to) => ({from, to}))),
      ({to}) => to,
    );
  }

  /** A file, and all that include it. */
  private readonly holdersOf = memoize((file: RefFile): Set<RefFile> =>
    reachable([file], (own) => this.includers.get(own)?.map(({from}) => from) ?? []),
  );

  private readonly filesNamed = memoize(
    (sources: string[]): Set<RefFile> =>
      new Set(
        sources.flatMap((source) =>
          highest(this.byFileName.get(sourceNameOf(source)) ?? [], ({path}) =>
            sharedEnd(`${this.folder}/${path}`, source),
          ),
        ),
      ),
  );

  private heldBy(kernels: RefSymbol[], files: Set<RefFile>): RefSymbol[] {
    return prefer(kernels, (kernel) => [...this.holdersOf(this.index.fileOf(kernel))].some((file) => files.has(file)));
  }

  /** Those in the files that were compiled. A name with internal linkage has its file in it. */
  compiledIn(kernels: RefSymbol[], mangled: string, sources: string[]): RefSymbol[] {
    if (kernels.length < 2) return kernels;
    const inName = kernels.filter((kernel) =>
      mangled.includes(`_${fileNameOf(this.index.fileOf(kernel).path).replace(/\W/g, '_')}_`),
    );
    return inName.length === 1 ? inName : this.heldBy(kernels, this.filesNamed(sources));
  }

  /**
   * Returns a test for whether a report surely comes from another file than a kernel's own, which nothing includes. `all` are
   * the files that the logs name, of which several may end alike.
   */
  elsewhere(all: string[]): (kernel: RefSymbol, sources: string[]) => boolean {
    const byName = groupBy(all, sourceNameOf);
    return (kernel, [source, other]) => {
      const {path} = this.index.fileOf(kernel);
      if (!source || other || !/\.(cu|hip)$/i.test(path) || !this.isCompiledOnce(kernel)) return false;
      // A file that is not read may include it, unless the log shows it compiled by itself.
      const own = byName.get(fileNameOf(path)) ?? [];
      return own.length > 0 && !highest(own, (one) => sharedEnd(`${this.folder}/${path}`, one)).includes(source);
    };
  }

  /** Narrows to the kernels that one file includes together with most of `known`, which one program was seen to have. */
  beside(known: RefSymbol[]): (kernels: RefSymbol[]) => RefSymbol[] {
    const {index} = this;
    const counts = groupBy(
      unique(known).flatMap((kernel) => [...this.holdersOf(index.fileOf(kernel))]),
      (file) => file,
    );
    const companyOf = (kernel: RefSymbol): number =>
      Math.max(0, ...Array.from(this.holdersOf(index.fileOf(kernel)), (file) => counts.get(file)?.length ?? 0));
    const most = unique(known).length / 2;
    return (kernels) => (kernels.some((kernel) => companyOf(kernel) > most) ? highest(kernels, companyOf) : kernels);
  }

  /** Whether a kernel calls into another source file, so that only the linker knows its figures. */
  callsOtherSource(kernel: RefSymbol): boolean {
    const {index} = this;
    const calls = (fn: RefSymbol): RefSymbol[] =>
      index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous ? [] : to));
    return [...reachable([kernel], calls)].some(
      (fn) =>
        fn.file !== kernel.file &&
        /\.(cu|hip)$/i.test(index.fileOf(fn).path) &&
        !this.holdersOf(index.fileOf(kernel)).has(index.fileOf(fn)) &&
        this.isCompiledOnce(fn),
    );
  }

  /** Whether nothing includes a kernel's file, so that a build compiles it once. */
  isCompiledOnce(kernel: RefSymbol): boolean {
    return !this.includers.has(this.index.fileOf(kernel));
  }
}
