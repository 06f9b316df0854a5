/** What a model with no fingerprints has otherwise only because its release read the same code otherwise. */
import {groupBy, memoize} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {isOfNewKind} from '../../model/migrations.js';
import type {Model, ModelSymbol} from '../../model/types.js';
import {Doubts} from './doubts.js';
import type {Sides} from './side.js';

/** A symbol that both models have in one file, with its line in each. */
interface Anchor {
  old: ModelSymbol;
  current: ModelSymbol;
}
type SideName = keyof Anchor;

const LAMBDA_ID = /-(kernel|lambda)(-\d+)?$/;

/** A lambda has the name of the function around it, and is not what that function has become since a release that had no lambdas. */
export function withoutNewLambdas(current: Model, old: Model): Model {
  const isLambda = ({id}: ModelSymbol): boolean => LAMBDA_ID.test(id);
  return old.symbols.some(isLambda) ? current : {...current, symbols: current.symbols.filter((one) => !isLambda(one))};
}

export class EarlierReading {
  private readonly anchors: Map<string, Anchor[]>;
  private readonly currentByName: Map<string, ModelSymbol[]>;
  private readonly partedNames: Set<string>;
  readonly doubts: Doubts;

  constructor(private readonly sides: Sides) {
    const pairs = [...sides.lasting].map(([id, old]) => ({old, current: sides.current.symbols.get(id)!}));
    this.anchors = groupBy(
      pairs.filter(({old, current}) => old.file === current.file).sort((a, b) => a.old.line - b.old.line),
      ({old}) => old.file,
    );
    this.doubts = new Doubts(sides, pairs, (symbol) => this.isStill(symbol, 'current'));
    this.currentByName = groupBy(sides.current.model.symbols, ({name}) => shortNameOf(name));
    const parts = sides.old.model.symbols.filter((one) => !sides.successors.has(one.id) && this.mayHaveInvented(one));
    this.partedNames = new Set(parts.map(({name}) => shortNameOf(name)));
  }

  /** Overloads may have been matched crosswise, so only a name that stands once marks a place. */
  private readonly landmarksIn = memoize((file: string): Anchor[] => {
    const namesakes = groupBy(
      this.sides.current.model.symbols.filter((one) => one.file === file),
      ({name}) => name,
    );
    return this.anchors.get(file)?.filter(({current}) => namesakes.get(current.name)!.length === 1) ?? [];
  });

  /** Whether no line has come or gone from this one to the next symbol that both models have. At a file's end, none is known to have. */
  private isStill({file, line}: ModelSymbol, side: SideName): boolean {
    const anchors = this.landmarksIn(file);
    const shiftOf = (anchor: Anchor | undefined): number => (anchor ? anchor.current.line - anchor.old.line : 0);
    const next = anchors.find((anchor) => anchor[side].line > line);
    return !next || shiftOf(next) === shiftOf(anchors.findLast((anchor) => anchor[side].line <= line));
  }

  /** Code that comes or goes on lines of its own moves the symbols below it. */
  private takesNoRoom(symbol: ModelSymbol, side: SideName): boolean {
    return (
      !this.anchors.get(symbol.file)?.some((anchor) => anchor[side].line === symbol.line) &&
      this.landmarksIn(symbol.file).some((anchor) => anchor[side].line > symbol.line) &&
      this.isStill(symbol, side)
    );
  }

  private isNewKind(symbol: ModelSymbol): boolean {
    const {old, current} = this.sides;
    const oldDialect = old.dialects.get(symbol.file);
    return (
      (symbol.through ?? symbol.op) !== undefined ||
      LAMBDA_ID.test(symbol.id) ||
      symbol.file.endsWith('.opencl') ||
      (oldDialect === undefined ? isOfNewKind(symbol.file) : oldDialect !== current.dialects.get(symbol.file))
    );
  }

  /** Whether a symbol that the old model lacks may have been there all the same. */
  mayHaveMissed(symbol: ModelSymbol): boolean {
    // `width, height = 64, 64` declared nothing, and nor did a field with a `?` in its type.
    if (this.isNewKind(symbol) || symbol.kind === 'variable' || symbol.kind === 'field') return true;
    const {old, successors} = this.sides;
    // Overloads that differ only in `&` or `&&` were one.
    const wasMerged = this.anchors
      .get(symbol.file)
      ?.some(({old: one}) => one.name === symbol.name && one.bodyHash === symbol.bodyHash);
    const mayReplace = ({id, file, kind, url}: ModelSymbol): boolean =>
      file === symbol.file && kind === symbol.kind && !!url && !successors.has(id);
    return (
      wasMerged ||
      (symbol.role !== 'kernel' && this.takesNoRoom(symbol, 'current') && !old.model.symbols.some(mayReplace))
    );
  }

  /** Whether a symbol that only the old model has may be a part of one that both have. */
  mayHaveInvented(symbol: ModelSymbol): boolean {
    const namesakes = this.currentByName.get(shortNameOf(symbol.name)) ?? [];
    // `bool Grid<T>::dense = false;` was a variable beside its field.
    if (symbol.kind === 'variable' && namesakes.some(({kind, name}) => kind === 'field' && name.endsWith(symbol.name)))
      return true;
    if (symbol.declarationOnly) return namesakes.length > 0;
    // Release 0.1 took each of Python's `@overload`s for a function.
    const isOverload = namesakes.some(({name, file}) => name === symbol.name && file === symbol.file);
    return isOverload && this.sides.old.dialectOf(symbol).language.isDynamic && this.takesNoRoom(symbol, 'old');
  }

  /** A definition that was not joined to its declaration lacked that one's default arguments, and a field its value. */
  completed(old: ModelSymbol, current: ModelSymbol): ModelSymbol {
    if (!this.partedNames.has(shortNameOf(old.name))) return old;
    const params = old.params?.map((param, i) => ({...param, default: param.default ?? current.params?.[i]?.default}));
    return {...old, params, value: old.value ?? current.value};
  }

  /** Whether all that differs between the two comes from how they were read. */
  isSame(old: ModelSymbol, current: ModelSymbol): boolean {
    // The members of `union { ... } value;`, and those in a file that is included inside a namespace, lacked those scopes.
    const scopes = current.name.split('::');
    const lacksScope =
      old.line === current.line &&
      (current.name.endsWith(`::${old.name}`) || scopes.some((_, i) => scopes.toSpliced(i, 1).join('::') === old.name));
    return old.bodyHash === current.bodyHash && (this.isNewKind(current) || old.role !== current.role || lacksScope);
  }
}
