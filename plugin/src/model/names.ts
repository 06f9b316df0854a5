import {groupBy} from './collections.js';
import {shortNameOf} from './ids.js';
import {Speller} from './spelling.js';

/** Finds symbols by the names that people write for them, in prose and in guides. */
export class NameIndex<Symbol extends {name: string; qualified: string}> {
  private readonly byName: Map<string, Symbol[]>;
  private knownSpeller: Speller | undefined;

  constructor(
    symbols: Symbol[],
    private readonly pathOf: (symbol: Symbol) => string,
  ) {
    this.byName = groupBy(symbols, ({name}) => name);
  }

  get names(): Iterable<string> {
    return this.byName.keys();
  }

  get speller(): Speller {
    return (this.knownSpeller ??= new Speller(this.names));
  }

  has(short: string): boolean {
    return this.byName.has(short);
  }

  /** The symbols whose qualified name ends in this one. A Python name may start with its module. */
  ending(name: string): Symbol[] {
    const dotted = (text: string): string => `.${text.replace(/::|\//g, '.')}`;
    const fullNameOf = (symbol: Symbol): string =>
      dotted(this.pathOf(symbol).replace(/\.\w+$/, '')) + dotted(symbol.qualified);
    return this.byName.get(shortNameOf(name))?.filter((symbol) => fullNameOf(symbol).endsWith(dotted(name))) ?? [];
  }

  /** For `ns::Name` where `ns` is the project's own and has no such member, but has one that is spelt nearly so. */
  correctionOf(name: string): string | undefined {
    const short = shortNameOf(name);
    const qualifier = name.slice(0, -short.length).replace(/(::|\.)$/, '');
    if (!qualifier || this.byName.has(short)) return undefined;
    const [nearest] = this.speller
      .within(short, short.length > 7 ? 2 : 1)
      .filter((other) => this.ending(`${qualifier}::${other}`).length > 0);
    return nearest && name.slice(0, -short.length) + nearest;
  }
}
