/** What a declaration rests on: what it names, and what the language uses for it without a name. */
import {FILLS} from '../languages/python/read/expressions.js';
import {isOnGpu, type Program} from '../link/program.js';
import {entitiesOf, isGeneric, type Entity, type Unit} from '../meaning/entity.js';
import {lineageOf} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {append, groupBy, memoize, reachable} from '../model/collections.js';
import {isTestPath, shortNameOf, splitName} from '../model/ids.js';
import {isScript} from '../model/reference.js';
import type {Meanings, Meant} from './meanings.js';
import type {FilePieces, Piece} from './pieces.js';

/** Constructors, destructors, operators and Python's special methods are called with no name in sight. */
function isImplicit({name, owner}: Entity): boolean {
  return name === owner!.name || /^(~|operator\b|__\w+__$|(begin|end)$)/.test(name);
}

/** The classes and functions around an entity, the innermost first. */
function ownersOf(entity: Entity): Entity[] {
  return [...reachable([entity], ({owner}) => (owner ? [owner] : []))].slice(1);
}

function entitiesIn({classes = [], functions = [], enumeration, args = []}: Type): Entity[] {
  return [...classes, ...functions, ...(enumeration ? [enumeration] : []), ...args.flatMap(entitiesIn)];
}

/** `configs.append(config)` writes too. */
function writtenBy({body, dialect}: Entity): string[] {
  const calls = dialect.language.isDynamic ? (body?.calls ?? []) : [];
  const filled = calls.flatMap(({callee}) =>
    callee.op === 'name' && FILLS.test(shortNameOf(callee.name)) ? splitName(callee.name)[0] : [],
  );
  return [...(body?.assignedNames ?? []), ...filled];
}

export class Uses {
  private readonly callees: Map<Entity, {to: Entity}[]>;
  private readonly callers: Map<Entity, {from: Entity}[]>;
  /** The functions that assign to a field or a global variable of each name. */
  private readonly writers = new Map<string, Entity[]>();

  constructor(
    private readonly program: Program,
    private readonly meanings: Meanings,
    private readonly piecesOf: (unit: Unit) => FilePieces,
  ) {
    this.callees = groupBy(program.edges, ({from}) => from);
    this.callers = groupBy(program.edges, ({to}) => to);
    // What device code stores is data, which no launch is fed by.
    const mayFeed = ({kind, markedAs}: Entity): boolean =>
      kind === 'function' && markedAs !== 'device' && markedAs !== 'kernel';
    for (const fn of entitiesOf(program.units).filter(mayFeed))
      for (const name of new Set(writtenBy(fn))) append(this.writers, shortNameOf(name), fn);
  }

  /** The names that mean something of the function's own. A local of C++ may hide a global in only a part of it. */
  hiddenIn(entity: Entity): Set<string> {
    const {params = [], body, dialect, kind} = entity;
    const templateParams = [entity, ...ownersOf(entity)].flatMap((one) => one.templateParams ?? []);
    const locals = dialect.language.isDynamic && kind === 'function' && entity.name ? (body?.locals ?? []) : [];
    return new Set([...params, ...templateParams, ...locals].map(({name}) => name));
  }

  /** A class rests on its layout, and an enumerator may count on from the others. */
  private partsOf(entity: Entity): Entity[] {
    const {kind, members = [], owner, init, dialect} = entity;
    if (kind === 'enum') return members;
    if (kind === 'enumerator') return !init && owner ? [owner] : [];
    if (kind !== 'class') return kind === 'function' && owner?.kind === 'class' ? [owner] : [];
    const {isDynamic} = dialect.language;
    const isUsable = (fn: Entity): boolean =>
      this.program.roleOf(fn) !== 'kernel' && (isDynamic || isOnGpu(fn, this.program) || !!fn.isConstexpr);
    return members.filter((member) =>
      member.kind === 'field'
        ? !isDynamic && !(member.isConstant && member.init)
        : member.kind === 'function' && isImplicit(member) && isUsable(member),
    );
  }

  /** What a template's instances call depends on their callers, so only a kernel's count. */
  private calledBy(fn: Entity): Entity[] {
    const {program} = this;
    if (fn.kind !== 'function') return [];
    const isKernel = program.roleOf(fn) === 'kernel';
    const called = isKernel || !isGeneric(fn) ? (this.callees.get(fn) ?? []).map(({to}) => to) : [];
    const passed = isKernel
      ? program.instancesOf(fn).flatMap(({scope}) => [...scope.bindings.values()].flatMap(entitiesIn))
      : [];
    return [...called, ...called.flatMap((callee) => program.resolverOf(callee).overridersOf(callee)), ...passed];
  }

  /** The operators outside classes that its code may use, where the types of their operands do not say which. */
  private operatorsIn(fn: Entity): string[] {
    return (fn.body?.calls ?? []).flatMap(({callee, isImplicit: hasNoName}) =>
      hasNoName && callee.op === 'name' && isGeneric(fn) && callee.name.startsWith('operator') ? callee.name : [],
    );
  }

  /** Whether a function assigns to this variable, from its own file or class, or as in `config.BLOCK = 256`. */
  private assignsTo(fn: Entity, variable: Entity): boolean {
    const means = (name: string): boolean =>
      this.program
        .resolverOf(fn)
        .lookup(name, fn)
        .some((one) => (one.definitions?.[0] ?? one) === variable);
    return (variable.owner ? fn.owner === variable.owner : fn.unit === variable.unit) || writtenBy(fn).some(means);
  }

  /** Whether a function may set a field of this class's objects: as a method of its line, or as in `def tune(layer): layer.block = 128`. */
  private mayHandle(fn: Entity, type: Entity): boolean {
    const lineOf = (own: Entity): Set<Entity> => lineageOf([own], this.program.resolverOf(own));
    if (fn.owner?.kind === 'class') return lineOf(type).has(fn.owner) || lineOf(fn.owner).has(type);
    return fn.dialect.language.isDynamic && fn.unit === type.unit && !isScript(fn);
  }

  /** Host code sees what other functions have put in a variable or a field, and so what their callers have given them. */
  writersOf({entities}: Meant, names: string[], from: Entity): Pick<Meant, 'entities' | 'statements'> {
    // `int rows, cols;` names both fields, and reads neither.
    const readsNothing = isOnGpu(from, this.program) || (from.kind === 'field' && !from.init);
    if (readsNothing && !from.dialect.language.isDynamic) return {entities: [], statements: []};
    const variables = entities.filter(({kind}) => kind === 'variable' || kind === 'field');
    const direct = variables.flatMap((variable) =>
      (this.writers.get(variable.name) ?? []).flatMap((fn) =>
        this.assignsTo(fn, variable) ? {fn, name: variable.name, variable} : [],
      ),
    );
    const indirect = direct.flatMap(({fn, variable}) =>
      (variable.kind === 'variable' || fn.owner !== variable.owner) && fn.params?.length
        ? (this.callers.get(fn) ?? []).map((edge) => ({fn: edge.from, name: fn.name}))
        : [],
    );
    const all = [...direct, ...indirect].filter(({fn}) => fn !== from && !isTestPath(fn.unit.path));
    const ownFields =
      from.owner?.kind === 'class' ? names.flatMap((name) => /^(?:self\.|::)(\w+)/.exec(name)?.[1] ?? []) : [];
    const ofFields = ownFields.flatMap(
      (name) => this.writers.get(name)?.filter((fn) => fn !== from && this.mayHandle(fn, from.owner!)) ?? [],
    );
    // At a module's top level, each statement is a piece. Those that set the variable by its own name are known already.
    const statementsIn = ({fn, name}: (typeof all)[number]): Piece[] =>
      this.piecesOf(fn.unit).loose.filter((piece) =>
        piece.names.some(
          (own) => shortNameOf(own) === name && (own !== name || !variables.some((one) => one.name === name)),
        ),
      );
    return {
      entities: [...all.map(({fn}) => fn), ...ofFields],
      statements: all.filter(({fn}) => isScript(fn)).flatMap(statementsIn),
    };
  }

  /** A nested function has the variables of the one around it. */
  private readonly localsOf = memoize((fn: Entity) => new Set(fn.body?.locals.map(({name}) => name)));

  of(entity: Entity, written: string[]): Meant {
    // What a macro's names mean is settled where it is used.
    if (entity.kind === 'macro') return {entities: [], statements: [], members: []};
    // A macro may paste a name together.
    const pasted = entity.dialect.language.isDynamic
      ? []
      : (entity.mentions ?? []).map(({name}) => name.replace(/\.[xyz]$/, ''));
    const names = [...written, ...pasted, ...this.operatorsIn(entity)];
    const hidden = this.hiddenIn(entity);
    const meant = this.meanings.of(names, entity, hidden);
    const around = ownersOf(entity);
    const captures = (outer: Entity): boolean =>
      outer.kind === 'function' &&
      names.some((name) => !hidden.has(name.split('.')[0]!) && this.localsOf(outer).has(name.split('.')[0]!));
    const writers = this.writersOf(meant, names, entity);
    meant.statements.push(...writers.statements);
    meant.entities.push(
      ...writers.entities,
      ...this.partsOf(entity),
      ...this.calledBy(entity),
      ...around.filter(captures),
      ...(entity.helpers?.values() ?? []),
    );
    return meant;
  }
}
