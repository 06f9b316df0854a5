import {append, groupBy, reachable} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';

const MAX_ARGUMENTS_LENGTH = 40;

/** `<T, 4, 4>` for a specialization. In a long list, only the arguments that it fixes are spelt: `<…, RowMajor, …>`. */
export function argumentsOf({specializes, templateParams = []}: RefSymbol): string {
  if (!specializes) return '';
  const whole = specializes.join(', ');
  const fixed = specializes.map((arg) => (templateParams.includes(arg) ? '…' : arg));
  return `<${whole.length > MAX_ARGUMENTS_LENGTH ? fixed.filter((arg, i) => arg !== '…' || fixed[i - 1] !== '…').join(', ') : whole}>`;
}

/** How the classes stand to each other. */
export class Classes {
  readonly derived = new Map<RefSymbol, RefSymbol[]>();
  readonly related = new Map<RefSymbol, RefSymbol[]>();
  private readonly families: Map<string, RefSymbol[]>;

  constructor(private readonly index: ReferenceIndex) {
    const classes = index.symbols.filter(({kind}) => kind === 'class');
    this.families = groupBy(classes, ({qualified, owner}) => `${owner} ${qualified}`);
    for (const type of classes) for (const base of this.basesOf(type)) append(this.derived, base, type);
    for (const symbol of index.symbols)
      for (const type of index.symbolsAt(symbol.relates)) append(this.related, type, symbol);
  }

  private basesOf({bases = []}: RefSymbol): RefSymbol[] {
    return this.index.symbolsAt(bases.flatMap(({symbol}) => symbol ?? []));
  }

  /** A template and its specializations. */
  familyOf({qualified, owner}: RefSymbol): RefSymbol[] {
    return this.families.get(`${owner} ${qualified}`) ?? [];
  }

  /** For each base, nearest first, the members that nothing nearer hides. Constructors are not inherited. */
  inheritedBy(type: RefSymbol): [base: RefSymbol, members: RefSymbol[]][] {
    const seen = new Set(this.index.symbolsAt(type.members).map(({name}) => name));
    return [...reachable(this.basesOf(type), (base) => this.basesOf(base))].map((base) => [
      base,
      this.index
        .symbolsAt(base.members)
        .filter(
          ({name, visibility}) =>
            visibility !== 'private' && name.replace('~', '') !== base.name && !seen.has(name) && seen.add(name),
        )
        .map((member) => (member.url ? member : this.index.definitionOf(member))),
    ]);
  }
}
