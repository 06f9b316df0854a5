import {groupBy, unique} from './collections.js';
import {NameIndex} from './names.js';
import {
  isSymbol,
  type FileKey,
  type RefCall,
  type RefDialect,
  type Reference,
  type RefFile,
  type RefLaunch,
  type RefSymbol,
  type SymbolKey,
} from './reference.js';
import type {DialectId} from './types.js';

export type CallEdge = Omit<RefCall, 'from' | 'to'> & {from: RefSymbol; to: RefSymbol};
export type LaunchEdge = Omit<RefLaunch, 'kernel' | 'from'> & {kernel: RefSymbol; from: RefSymbol};

/** Groups a list when it is first asked for. */
function lazyGroups<K, V>(list: () => V[], keyOf: (value: V) => K): (key: K) => V[] {
  let groups: Map<K, V[]> | undefined;
  return (key) => (groups ??= groupBy(list(), keyOf)).get(key) ?? [];
}

/** A reference with its keys followed, in both directions. It adds no fact of its own. */
export class ReferenceIndex {
  /** The symbols of the public model. */
  readonly symbols: RefSymbol[];
  readonly calls: CallEdge[];
  readonly launches: LaunchEdge[];
  readonly callsFrom = lazyGroups(
    () => this.calls,
    ({from}) => from,
  );
  readonly callsTo = lazyGroups(
    () => this.calls,
    ({to}) => to,
  );
  /** The Python calls that go through an op. */
  readonly callsThrough = lazyGroups(
    () => this.calls.filter(({op}) => op !== undefined),
    ({op}) => this.symbol(op!),
  );
  readonly launchesOf = lazyGroups(
    () => this.launches,
    ({kernel}) => kernel,
  );
  readonly launchesFrom = lazyGroups(
    () => this.launches,
    ({from}) => from,
  );
  private knownNames: NameIndex<RefSymbol> | undefined;

  constructor(readonly reference: Reference) {
    const {symbols, calls, launches} = reference;
    this.symbols = symbols.filter(isSymbol);
    this.calls = calls.map((call) => ({...call, from: symbols[call.from]!, to: symbols[call.to]!}));
    this.launches = launches.map((launch) => ({
      ...launch,
      kernel: symbols[launch.kernel]!,
      from: symbols[launch.from]!,
    }));
  }

  get names(): NameIndex<RefSymbol> {
    return (this.knownNames ??= new NameIndex(
      this.symbols.filter(({borrowsName}) => !borrowsName),
      (symbol) => this.fileOf(symbol).path,
    ));
  }

  /** The files that have a page. */
  get pagedFiles(): RefFile[] {
    return this.reference.files.filter(({url}) => url);
  }

  symbol(key: SymbolKey): RefSymbol {
    return this.reference.symbols[key]!;
  }

  symbolsAt(keys: SymbolKey[] | undefined): RefSymbol[] {
    return keys?.map((key) => this.symbol(key)) ?? [];
  }

  fileOf({file}: {file: FileKey}): RefFile {
    return this.reference.files[file]!;
  }

  dialectOf({dialect}: {dialect: DialectId}): RefDialect {
    return this.reference.dialects.find(({id}) => id === dialect)!;
  }

  ownerOf({owner}: RefSymbol): RefSymbol | undefined {
    return owner === undefined ? undefined : this.symbol(owner);
  }

  /** A declaration's first definition, or else the symbol itself. */
  definitionOf(symbol: RefSymbol): RefSymbol {
    return symbol.definitions ? this.symbol(symbol.definitions[0]!) : symbol;
  }

  /** The files of the project that this one includes or imports. */
  includedBy({includes}: RefFile): RefFile[] {
    return unique(includes.flatMap(({file}) => (file === undefined ? [] : this.fileOf({file}))));
  }
}
