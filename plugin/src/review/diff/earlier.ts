/** What a model with no fingerprints has otherwise only because its release read the same code otherwise. */
import {groupBy, memoize} from '../../model/collections.js';
import {isOfNewKind} from '../../model/migrations.js';
import type {ModelSymbol} from '../../model/types.js';
import type {Sides} from './side.js';

/** A symbol that both models have in one file, with its line in each. */
interface Anchor {
  old: ModelSymbol;
  current: ModelSymbol;
}
type SideName = keyof Anchor;

export class EarlierReading {
  private readonly anchors: Map<string, Anchor[]>;
  private readonly portedTypes: Set<string>;

  constructor(private readonly sides: Sides) {
    const macros = sides.current.model.symbols.filter(({kind}) => kind === 'macro').map(({name}) => name);
    this.portedTypes = new Set(macros.filter((name) => /^CU[a-z]/.test(name)));
    const pairs = [...sides.lasting].map(([id, old]) => ({old, current: sides.current.symbols.get(id)!}));
    this.anchors = groupBy(
      pairs.filter(({old, current}) => old.file === current.file).sort((a, b) => a.old.line - b.old.line),
      ({old}) => old.file,
    );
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
      /-(kernel|lambda)(-\d+)?$/.test(symbol.id) ||
      symbol.file.endsWith('.opencl') ||
      (oldDialect === undefined ? isOfNewKind(symbol.file) : oldDialect !== current.dialects.get(symbol.file))
    );
  }

  private readonly unreadLinesIn = memoize((path: string): number[] =>
    this.sides.old.model.diagnostics.flatMap(
      ({rule, file, line}) => (rule === 'syntax' && file === path && line) || [],
    ),
  );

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

  /** Release 0.1 took each of Python's `@overload`s for a function. */
  mayHaveInvented(symbol: ModelSymbol): boolean {
    const hasNamesake = !!this.anchors.get(symbol.file)?.some(({old}) => old.name === symbol.name);
    return hasNamesake && this.sides.old.dialectOf(symbol).language.isDynamic && this.takesNoRoom(symbol, 'old');
  }

  /** Whether all that differs between the two comes from how they were read. */
  isSame(old: ModelSymbol, current: ModelSymbol): boolean {
    if (this.usesPortedType(current) && this.isStill(current, 'current')) return true;
    // A member of `union { ... } value;` was taken for one of the class around it.
    const scopes = current.name.split('::');
    const lacksScope =
      old.line === current.line && scopes.some((_, i) => scopes.toSpliced(i, 1).join('::') === old.name);
    return old.bodyHash === current.bodyHash && (this.isNewKind(current) || old.role !== current.role || lacksScope);
  }

  /** Both releases expanded `#define CUdeviceptr hipDeviceptr_t`. */
  private usesPortedType({params = [], type}: ModelSymbol): boolean {
    const words = `${type} ${params.map((param) => param.type)}`.split(/\W+/);
    return words.some((word) => this.portedTypes.has(word));
  }

  /** Whether its hash or value may differ though its text does not. One that has grown or shrunk has changed. */
  isUnsure(old: ModelSymbol, current: ModelSymbol): boolean {
    const piece = this.sides.current.graph.pieceOf(current);
    const holds = (line: number): boolean =>
      old.line <= line && line - old.line <= (piece?.lines[1] ?? 0) - current.line;
    const isRehashed = !!piece?.rehashed || this.unreadLinesIn(old.file).some(holds);
    return isRehashed && (current.kind !== 'function' || this.isStill(current, 'current'));
  }
}
