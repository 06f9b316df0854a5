import type {Call} from '../../../facts/body.js';
import type {Expr, TypeRef} from '../../../facts/expressions.js';
import {groupBy, memoize, reachable, unique} from '../../../model/collections.js';
import {joinDotted} from '../../../model/ids.js';
import {isScript} from '../../../model/reference.js';
import type {Bound, DataShape, Entity, Layout, Resolver, Target, Unit} from '../../program.js';
import {compiledBy} from './decorators.js';
import {PythonModules} from './modules.js';

/** What a dotted name means: symbols of the project, or else a full name outside it. */
interface Meaning {
  entities: Entity[];
  external?: string;
}

const MAX_DEPTH = 16;
/** Imports can lead one name round in cycles that make it longer at each turn. */
const MAX_STEPS = 1000;
const NO_MEANING: Meaning = {entities: []};

function arePasses(functions: Entity[]): boolean {
  return `${functions.map(({name}) => name)}` === 'forward,backward';
}

export class PythonResolver implements Resolver {
  private readonly modules: PythonModules;
  private readonly globals = memoize((unit: Unit) =>
    groupBy(
      unit.entities.filter((entity) => !entity.owner && !isScript(entity) && !entity.isEmbedded),
      ({name}) => name,
    ),
  );
  private readonly imports = memoize((unit: Unit) =>
    groupBy(
      unit.includes.flatMap(({bindings}) => bindings ?? []),
      ({local}) => local,
    ),
  );
  /** The steps of the look-up under way, so that none is taken twice. One that is not finished means nothing. */
  private readonly steps = new Map<string, Meaning>();
  private depth = 0;

  constructor(units: Unit[], root: string) {
    this.modules = new PythonModules(units, root);
    for (const unit of units) {
      // `from . import a, b` depends on each module that it names.
      unit.includes = unit.includes.flatMap((include) => {
        const submodules = (include.bindings ?? []).flatMap((binding) => {
          const found =
            binding.target.length > include.name.length ? this.modules.find(binding.target, unit) : undefined;
          return found ? [{...include, name: binding.target, bindings: [binding], unit: found}] : [];
        });
        const bindings = include.bindings?.filter((binding) => !submodules.some((sub) => sub.bindings[0] === binding));
        return bindings?.length
          ? [{...include, bindings, unit: this.modules.find(include.name, unit)}, ...submodules]
          : submodules;
      });
    }
  }

  /** The class's members of that name, or else those of its bases. */
  private membersOf(type: Entity, name: string): Entity[] {
    const own = ({members = []}: Entity): Entity[] => members.filter((member) => member.name === name);
    const basesOf = ({bases = [], unit}: Entity): Entity[] =>
      bases.flatMap((base) => this.inModule(base.text, unit).entities);
    return [...reachable([type], (other) => (own(other).length > 0 ? [] : basesOf(other)))].flatMap(own);
  }

  private within(entities: Entity[], parts: string[]): Entity[] {
    return parts.reduce(
      (owners, part) => owners.flatMap((owner) => (owner.kind === 'class' ? this.attributesOf(owner, part) : [])),
      entities,
    );
  }

  /** The `apply` of an `autograd.Function` runs its `forward`, and later its `backward`. */
  private attributesOf(type: Entity, name: string): Entity[] {
    const own = this.membersOf(type, name);
    const isAutograd = own.length === 0 && name === 'apply';
    return isAutograd ? ['forward', 'backward'].flatMap((pass) => this.membersOf(type, pass).slice(-1)) : own;
  }

  attributeOf({of, name}: Expr & {op: 'member'}, from: Entity): {methods: Entity[]; values: Bound[]} {
    const classes = this.classesOf(of, from);
    const members = this.within(classes, [name]);
    const assigned = classes
      .flatMap((type) => unique([...(type.members ?? []), ...this.membersOf(type, '__init__')]))
      .filter(({params}) => params?.[0]?.name === 'self')
      .flatMap((within) =>
        (within.body!.locals[0]!.sets ?? []).filter(({field}) => field === name).map((value) => ({...value, within})),
      );
    const initial = members.flatMap((within) =>
      within.kind === 'field' && within.init ? {...within.init, within} : [],
    );
    return {methods: members.filter(({kind}) => kind === 'function'), values: [...assigned, ...initial]};
  }

  /** Follows an import's target to the longest module that the project has. A star import's names lie in or below its `star` module. */
  private imported(dotted: string, unit: Unit, star: string = ''): Meaning {
    const [, dots = '', name = ''] = /^(\.*)(.*)/.exec(dotted)!;
    const parts = name.split('.');
    const shortest = Math.max(dots ? 0 : 1, star.split('.').filter(Boolean).length);
    for (let length = parts.length; length >= shortest; length--) {
      const module = this.modules.find(dots + parts.slice(0, length).join('.'), unit);
      const meaning =
        module && length < parts.length ? this.inModule(parts.slice(length).join('.'), module) : undefined;
      if (meaning?.entities.length || meaning?.external)
        return {entities: meaning.entities, external: meaning.entities.length > 0 ? dotted : meaning.external};
    }
    return {entities: [], external: dotted};
  }

  private inModule(name: string, unit: Unit): Meaning {
    const key = `${unit.index} ${name}`;
    if (this.depth === 0) this.steps.clear();
    if (this.steps.has(key) || this.depth > MAX_DEPTH || this.steps.size > MAX_STEPS)
      return this.steps.get(key) ?? NO_MEANING;
    this.steps.set(key, NO_MEANING);
    this.depth++;
    const meaning = this.search(name, unit);
    this.depth--;
    this.steps.set(key, meaning);
    return meaning;
  }

  private search(name: string, unit: Unit): Meaning {
    const [first, ...rest] = name.split('.') as [string, ...string[]];
    const declared = this.globals(unit).get(first) ?? [];
    const alias = declared.length === 1 && declared[0]!.isConstant ? declared[0]!.init?.expr : undefined;
    const targetsOf = (local: string): string[] =>
      unique(
        this.imports(unit)
          .get(local)
          ?.map(({target}) => target) ?? [],
      );
    // `try: from numba import cuda` with `except: cuda = None` means the import.
    let meanings = declared.every(({kind}) => kind === 'variable')
      ? targetsOf(first).map((target) => this.imported(joinDotted(target, rest), unit))
      : [];
    if (meanings.length === 0 && declared.length > 0) {
      meanings = [{entities: this.within(declared, rest)}];
      // `run = Scan.apply` is another name, and the attributes of `lib = ctypes.CDLL(path)` are the library's.
      const target = alias?.op === 'name' ? this.inModule([alias.name, ...rest].join('.'), unit) : undefined;
      const maker = alias?.op === 'call' && rest.length > 0 ? this.externalOf(alias, declared[0]!) : undefined;
      meanings[0]!.external = maker ? [maker, ...rest].join('.') : target?.external;
      if (target?.entities.length && target.entities.every(({kind}) => kind === 'function')) meanings = [target];
    } else if (meanings.length === 0)
      meanings = targetsOf('*')
        .map((target) => this.imported(joinDotted(target, [name]), unit, target))
        .filter(({entities}) => entities.length > 0);
    return {entities: unique(meanings.flatMap(({entities}) => entities)), external: meanings[0]?.external};
  }

  private meaningOf(name: string, from: Entity): Meaning {
    const [first, ...rest] = name.split('.') as [string, ...string[]];
    for (let scope: Entity | undefined = from; scope; scope = scope.owner) {
      if (scope.kind === 'class' && scope !== from) continue;
      const nested = scope.members?.filter((member) => member.name === first) ?? [];
      if (nested.length > 0 || (scope !== from && scope.body?.locals.some((local) => local.name === first)))
        return {entities: this.within(nested, rest)};
    }
    return this.inModule(name, from.unit);
  }

  lookup(name: string, from: Entity): Entity[] {
    return this.meaningOf(name, from).entities;
  }

  externalName(name: string, from: Entity): string {
    return this.meaningOf(name, from).external ?? name;
  }

  shapeOf(type: TypeRef | undefined, {dialect}: Entity): DataShape {
    const text = type?.text ?? '';
    const isNumber = !text.includes('[:') && /^(u?int|float|complex|bool)|constexpr/.test(text);
    return {
      rank: text.includes('[:') ? text.split(',').length : isNumber ? 0 : dialect.rankOf?.(text),
      isReference: false,
      isConst: false,
      isNumber,
      isInteger: text === 'int',
    };
  }

  layoutOf(type: TypeRef, from: Entity): Layout | undefined {
    const name = this.spellElement(type, from);
    const bytes = /^bool(ean|_)$/.test(name) ? 1 : Number(/^(?:u?int|float|complex)(\d+)$/.exec(name)?.[1]) / 8;
    return bytes ? {bytes, alignment: bytes} : undefined;
  }

  spellElement({text}: TypeRef, from: Entity): string {
    return this.externalName(text, from).replace(
      /^(numba(\.core)?(\.types)?|numpy|dpnp|cupy|taichi|cutlass|(\w+\.)+language)\./,
      '',
    );
  }

  choose(callees: Entity[]): Target {
    return {callees, isAmbiguous: (callees.length > 1 && !arePasses(callees)) || undefined};
  }

  /** The classes that an object is evidently of: `self`, or what a constructor returned. */
  private classesOf(expr: Expr, from: Entity): Entity[] {
    const local = expr.op === 'local' ? from.body!.locals[expr.index]! : undefined;
    if (expr.op === 'local' && expr.index === 0 && /^(self|cls)$/.test(local!.name) && from.owner?.kind === 'class')
      return [from.owner];
    const [held, rival] = expr.op === 'member' && expr.of.op === 'local' ? this.attributeOf(expr, from).values : [];
    const [made, within] =
      held && !rival ? [held.expr, held.within] : [local && !local.sets ? local.init?.expr : expr, from];
    const callee = made?.op === 'call' ? within.body!.calls[made.index]!.callee : undefined;
    const name = callee?.op === 'name' ? callee.name : local?.type?.text;
    return name ? this.lookup(name, within).filter(({kind}) => kind === 'class') : [];
  }

  /** The full name of an attribute of what a library call returned: `cuda.cg.this_grid().sync`. */
  externalOf(expr: Expr, from: Entity, depth: number = 0): string | undefined {
    if (expr.op === 'name') return this.meaningOf(expr.name, from).external;
    const local = expr.op === 'local' ? from.body!.locals[expr.index]! : undefined;
    if (local?.type && !local.init) return this.meaningOf(local.type.text, from).external;
    const inner =
      expr.op === 'member' ? expr.of : expr.op === 'call' ? from.body!.calls[expr.index]!.callee : local?.init?.expr;
    const name = inner && depth < MAX_DEPTH ? this.externalOf(inner, from, depth + 1) : undefined;
    return name && expr.op === 'member' ? `${name}.${expr.name}` : name;
  }

  resolveCalls(from: Entity): Target[] {
    return from.body!.calls.map((call) => this.resolveCall(call, from));
  }

  resolveCall({callee}: Call, from: Entity): Target {
    const {entities, external}: Meaning =
      callee.op === 'name'
        ? this.meaningOf(callee.name, from)
        : {
            entities: callee.op === 'member' ? this.within(this.classesOf(callee.of, from), [callee.name]) : [],
            external: this.externalOf(callee, from),
          };
    const functions = entities.flatMap((entity) =>
      entity.kind === 'class'
        ? this.membersOf(entity, '__init__')
        : entity.kind === 'function'
          ? entity
          : compiledBy(entity.init?.expr, entity, this),
    );
    if (callee.op === 'local') functions.push(...compiledBy(from.body!.locals[callee.index]!.init?.expr, from, this));
    // Calling an object runs its `__call__`, which for a PyTorch module is its `forward`.
    const objects = functions.length === 0 && callee.op !== 'name' ? this.classesOf(callee, from) : [];
    const [method] = ['__call__', 'forward'].flatMap((name) => this.within(objects, [name]));
    if (method?.kind === 'function') functions.push(method);
    return {
      ...this.choose(functions),
      external: external ?? (callee.op === 'name' && entities.length === 0 ? callee.name : undefined),
    };
  }
}
