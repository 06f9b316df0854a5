/** What the names in a piece of code may mean. Where that is not settled, every candidate counts. */
import {allExpressionsOf, hasStatement} from '../facts/body.js';
import {isOnGpu, type Program} from '../link/program.js';
import {isGeneric, toEntity, withIncluded, type Entity, type Unit} from '../meaning/entity.js';
import {append, groupBy, memoize, reachable, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {isScript} from '../model/reference.js';
import type {FilePieces, Piece} from './pieces.js';

export interface Meant {
  entities: Entity[];
  /** Statements outside all declarations: an import, or `CONFIGS.append(config)`. */
  statements: Piece[];
  /** The names of members whose class is not known. */
  members: string[];
}

/** A plain field counts as a part of its class's layout, and so needs no name. */
function isFoundByName({owner, kind, isConstant, init, dialect}: Entity): boolean {
  return owner?.kind === 'class' && (kind !== 'field' || dialect.language.isDynamic || (!!isConstant && !!init));
}

/** The names in a macro's body, but for its own parameters. */
export function namesInMacro({names, entity}: Piece): string[] {
  return names.filter((name) => !entity!.params?.some((param) => param.name === name));
}

export class Meanings {
  readonly members: Map<string, Entity[]>;
  private readonly freestanding: Map<string, Entity[]>;
  private readonly includers = new Map<Unit, Unit[]>();

  constructor(
    private readonly program: Program,
    private readonly piecesOf: (unit: Unit) => FilePieces,
  ) {
    const {entities, units} = program;
    this.members = groupBy(entities.filter(isFoundByName), ({name}) => name);
    this.freestanding = groupBy(
      entities.filter(({owner, enclosing, dialect}) => !owner && !enclosing && !dialect.language.isDynamic),
      ({name}) => name,
    );
    for (const unit of units)
      for (const {unit: header} of unit.includes) if (header) append(this.includers, header, unit);
  }

  /** All that is compiled together with a file, wherever it is included. */
  private readonly companyOf = memoize((unit: Unit): Set<Unit> =>
    withIncluded(reachable([unit], (header) => this.includers.get(header) ?? [])),
  );

  private inCompany(name: string, unit: Unit): Entity[] {
    return (
      this.freestanding.get(name)?.filter((other) => other.unit === unit || this.companyOf(unit).has(other.unit)) ?? []
    );
  }

  /** The macros that these names lead to, in every `#if` branch. */
  macrosBehind(names: string[], unit: Unit): Piece[] {
    const behind = this.macrosUnder(unit);
    const macros = new Set<Piece>();
    for (const name of names) if (this.mayBeMacro(name)) for (const macro of behind(name)) macros.add(macro);
    return [...macros];
  }

  private readonly mayBeMacro = memoize((name: string): boolean =>
    name.split('::').some((word) => this.freestanding.get(word)?.some(({kind}) => kind === 'macro')),
  );

  private readonly macrosUnder = memoize((unit: Unit) => {
    const named = (name: string): Piece[] => name.split('::').flatMap((word) => this.macrosNamed(word, unit));
    return memoize((name: string): Piece[] => [
      ...reachable(named(name), (macro) => namesInMacro(macro).flatMap(named)),
    ]);
  });

  private macrosNamed(name: string, unit: Unit): Piece[] {
    return this.inCompany(name, unit).flatMap(
      (entity) => (entity.kind === 'macro' && this.piecesOf(entity.unit).declared.get(entity)) || [],
    );
  }

  /** What stands for a file's top level in a look-up. */
  readonly topOf = memoize((unit: Unit): Entity => {
    const scope = unit.entities.find(({owner, kind}) => !owner && kind !== 'macro')?.scope ?? '';
    const script = unit.dialect.language.isDynamic ? unit.entities.find(isScript) : undefined;
    return script ?? toEntity({kind: 'function', name: '', scope, line: 1, lines: [1, 1]}, unit);
  });

  private readonly settersIn = memoize((unit: Unit): Map<string, Piece[]> => {
    const setters = new Map<string, Piece[]>();
    const {loose} = this.piecesOf(unit);
    const imported = new Set(loose.map(({statement}) => statement!.binds));
    // `torch.manual_seed(0)` does not change what `torch` means.
    for (const piece of loose)
      for (const name of piece.sets ?? [])
        if (piece.statement!.binds ?? !imported.has(name)) append(setters, name, piece);
    return setters;
  });

  /** The statements that give a dotted name its value, in this module and in those that it comes from. */
  private settersOf([first, ...rest]: string[], unit: Unit, seen: Set<string> = new Set()): Piece[] {
    const key = `${unit.index} ${first}`;
    if (!first || seen.has(key)) return [];
    seen.add(key);
    const own = this.settersIn(unit).get(first) ?? [];
    const imported = unit.includes.flatMap(({name, bindings = [], unit: module}) =>
      bindings.flatMap(({local, target}) => {
        if (!module || (local !== first && (local !== '*' || own.length > 0))) return [];
        const parts =
          local === '*' ? [first, ...rest] : target.length > name.length ? [shortNameOf(target), ...rest] : rest;
        return this.settersOf(parts, module, seen);
      }),
    );
    return [...own, ...imported];
  }

  private readonly settersFor = memoize((unit: Unit) =>
    memoize((name: string) => this.settersOf(name.split('.'), unit)),
  );

  private settersOfName(name: string, first: string, {unit, dialect}: Entity): Piece[] {
    return dialect.language.isDynamic ? this.settersFor(unit)(name) : (this.settersIn(unit).get(first) ?? []);
  }

  /** For a function that is no template: the names whose every call has been settled. Its edges have those callees. */
  private readonly settledIn = memoize((fn: Entity): Set<string> => {
    const calls =
      fn.kind === 'function' && !isGeneric(fn) && !fn.dialect.language.isDynamic ? (fn.body?.calls ?? []) : [];
    const [settled, open] = [new Set<string>(), new Set<string>()];
    calls.forEach(({callee}, index) => {
      const {callees, isAmbiguous} = this.program.scopeOf(fn).targetOf(index);
      if ('name' in callee) (callees.length > 0 && !isAmbiguous ? settled : open).add(shortNameOf(callee.name));
    });
    return new Set([...settled].filter((name) => !open.has(name)));
  });

  /** Whether C++ code that was read whole neither calls nor passes on anything of this name. Then a local `length` or a `p.clear` is no function. */
  private readonly neverCallsIn = memoize(({body, dialect}: Entity): ((name: string) => boolean) => {
    if (!body || dialect.language.isDynamic || hasStatement(body, 'unread')) return () => false;
    // `apply(scale, x)` and `apply(ops.scale, x)` pass a function on.
    const passed = [...allExpressionsOf(body)].filter(({op}) => op === 'name');
    const uses = [...passed, ...body.calls.flatMap(({callee, args}) => [callee, ...args])];
    const called = new Set(uses.map((expr) => ('name' in expr ? shortNameOf(expr.name) : '')));
    return (name) => !called.has(name);
  });

  /** A template finds overloads and specializations that are declared after it, and in other namespaces. */
  private lookUp(name: string, from: Entity): Entity[] {
    const found = this.program.resolverOf(from).lookup(name, from);
    const isOpen =
      isGeneric(from) && found.every(({kind, owner}) => kind === 'function' && !owner) && !name.includes('::');
    const later = this.inCompany(shortNameOf(name), from.unit).filter(
      ({kind, qualified, specializes}) =>
        (isOpen && kind === 'function') || (specializes && found.some((one) => one.qualified === qualified)),
    );
    // `i / 32` in a kernel is no call of a host library's `operator/`.
    const isOperatorOnGpu = name.startsWith('operator') && /^(kernel|device)$/.test(this.program.roleOf(from) ?? '');
    return [...found, ...later].filter((one) => !isOperatorOnGpu || isOnGpu(one, this.program) || one.isConstexpr);
  }

  /** `hidden` are the names of parameters and the like, which mean nothing outside. */
  of(written: string[], from: Entity, hidden: ReadonlySet<string>): Meant {
    const {separator, isDynamic} = from.dialect.language;
    const macros = isDynamic ? [] : this.macrosBehind(written, from.unit);
    const settled = this.settledIn(from);
    const locals = new Set(from.body?.locals.map(({name}) => name));
    const meant: Meant = {entities: macros.map(({entity}) => entity!), statements: [], members: []};
    for (const name of unique([...written, ...macros.flatMap((macro) => namesInMacro(macro))])) {
      const parts = name.split(separator);
      const isFree = parts[0] !== '' && !hidden.has(parts[0]!);
      const setters = isFree ? this.settersOfName(name, parts[0]!, from) : [];
      meant.statements.push(...setters);
      const isImported = isDynamic && setters.some(({statement}) => statement!.binds);
      let isHeld = !isImported;
      parts.forEach((part, i) => {
        const found = isFree ? this.lookUp(parts.slice(0, i + 1).join(separator), from) : [];
        const isVariable =
          (parts[0] === '' || (parts.length === 1 && locals.has(part))) && this.neverCallsIn(from)(part);
        const isMeant = ({kind, name: own}: Entity): boolean =>
          kind !== 'function' || !(isVariable || settled.has(own));
        // `Scale.apply` stands for both passes, and the backward one runs after all else.
        meant.entities.push(
          ...found.filter((one) => isMeant(one) && (one.name !== 'backward' || part === 'backward' || !isDynamic)),
        );
        const isOpen =
          found.length === 0
            ? isHeld && (i > 0 || (isFree && !isDynamic && isGeneric(from.owner)))
            : i > 0 && isGeneric(found[0]!.owner);
        if (isOpen && !settled.has(part) && this.members.get(part)?.some(isMeant)) meant.members.push(part);
        isHeld ||= found.length > 0;
      });
    }
    return meant;
  }
}
