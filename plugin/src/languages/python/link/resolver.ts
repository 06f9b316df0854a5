import type {Call} from '../../../facts/body.js';
import type {Expr, NameExpr, TypeRef} from '../../../facts/expressions.js';
import {entitiesOf, toEntity, type Entity, type Unit} from '../../../meaning/entity.js';
import type {
  DataShape,
  Layout,
  Meaning,
  Overloaded,
  Resolver,
  Scope,
  Selection,
  Target,
} from '../../../meaning/scope.js';
import {NO_BINDINGS, type Bindings, type Type} from '../../../meaning/type.js';
import {append, memoize, memoizeWeakly, reachable, unique} from '../../../model/collections.js';
import {isScript} from '../../../model/reference.js';
import type {PythonNames} from './names.js';

/** The `Layer` of `"Layer"`, `Optional[Layer]` and `Layer | None`. */
function classNameIn(annotation: string): string {
  return annotation.replace(/["']/g, '').replace(/ *\| *None$|^None *\| *|^(?:\w+\.)?Optional\[(.*)\]$/, '$1');
}

const typeOfClass = (type: Entity): Type => ({name: type.qualified, pointers: 0, classes: [type]});
const isFunction = ({kind}: Entity): boolean => kind === 'function';

function toTarget(callees: Entity[]): Target {
  // The `apply` of an `autograd.Function` leads to both of its passes, and that is no ambiguity.
  const arePasses = `${callees.map(({name}) => name)}` === 'forward,backward';
  return {callees, isAmbiguous: (callees.length > 1 && !arePasses) || undefined, hasBackward: arePasses || undefined};
}

/** After `gemm.cache = {}` at the top of its module, `gemm.cache` is a variable. */
const attributesOf = memoizeWeakly(({name, unit, owner, scope, line}: Entity): Map<string, Entity> => {
  const assigned = (!owner && unit.entities.find(isScript)?.body?.assignedNames) || [];
  return new Map(
    assigned
      .filter((own) => own.startsWith(`${name}.`))
      .map((own) => [
        own.slice(name.length + 1),
        toEntity({kind: 'variable', name: own, scope, line, lines: [line, line]}, unit),
      ]),
  );
});

/** What the text of one function says about its names. What its variables hold is the evaluator's to find. */
class PythonScope implements Scope {
  readonly bindings = NO_BINDINGS;
  private readonly targets: Target[] = [];

  constructor(
    readonly resolver: PythonResolver,
    private readonly names: PythonNames,
    readonly fn: Entity,
  ) {}

  with(): Scope {
    return this;
  }

  meaningOf({name}: NameExpr): Meaning {
    const {entities, external, holder, isCut} = this.names.find(name, this.fn);
    const {entity, local, members = []} = holder ?? {};
    const [first] = entity && !local ? [entity] : entities;
    if (local) return {kind: 'captured', owner: entity!, name: local, members};
    const attribute = entity?.kind === 'function' ? attributesOf(entity).get(members[0]!) : undefined;
    if (attribute) return {kind: 'variable', variable: attribute, members: members.slice(1)};
    if (first?.kind === 'function')
      return {kind: 'functions', overloads: entity ? [entity] : entities.filter(isFunction), members};
    if (first?.kind === 'class') return {kind: 'type', type: typeOfClass(first), members};
    if (first) return {kind: 'variable', variable: first, members};
    return isCut
      ? {kind: 'unknown', reason: `the imports that lead to \`${name}\` are too many to follow`}
      : {kind: 'outside', name: external ?? name};
  }

  /** The full name of a method of a parameter, by its annotation: `triton.language.tensor.to`. */
  private annotatedNameOf(expr: Expr): string | undefined {
    const local = expr.op === 'local' ? this.fn.body!.locals[expr.index]! : undefined;
    const outer = expr.op === 'member' ? this.annotatedNameOf(expr.of) : undefined;
    return outer && expr.op === 'member'
      ? `${outer}.${expr.name}`
      : local?.type && !local.init
        ? this.names.find(local.type.text, this.fn).external
        : undefined;
  }

  /** Calling a class runs its `__init__`. */
  private targetAmong(entities: Entity[], external: string | undefined): Target {
    const functions = entities.flatMap((entity) =>
      entity.kind === 'class' ? this.resolver.constructorsOf(typeOfClass(entity)) : isFunction(entity) ? entity : [],
    );
    return {...toTarget(functions), external};
  }

  private resolveCall({callee}: Call): Target {
    if (callee.op === 'name') {
      const {entities, external, holder} = this.names.find(callee.name, this.fn);
      // A name that nothing defines or imports, such as `range`, goes by itself.
      return this.targetAmong(entities, external ?? (entities.length === 0 && !holder ? callee.name : undefined));
    }
    const methods =
      callee.op === 'member'
        ? (this.classesOf(callee.of) ?? []).flatMap((type) => this.names.membersOf(type, callee.name))
        : [];
    return this.targetAmong(methods, methods.length === 0 ? this.annotatedNameOf(callee) : undefined);
  }

  targetOf(call: number): Target {
    return (this.targets[call] ??= this.resolveCall(this.fn.body!.calls[call]!));
  }

  bindingsAt(): Bindings {
    return NO_BINDINGS;
  }

  /** Only `self`, `super()` and an annotated parameter have classes that the text tells. */
  classesOf(expr: Expr): Entity[] | undefined {
    const {body, owner} = this.fn;
    const local = expr.op === 'local' ? body!.locals[expr.index]! : undefined;
    const maker = expr.op === 'call' ? body!.calls[expr.index]!.callee : undefined;
    if (owner?.kind === 'class' && expr.op === 'local' && expr.index === 0 && /^(self|cls)$/.test(local!.name))
      return [owner];
    if (owner?.kind === 'class' && maker?.op === 'name' && maker.name === 'super') return this.names.basesOf(owner);
    const classes = local?.type
      ? this.names.find(classNameIn(local.type.text), this.fn).entities.filter(({kind}) => kind === 'class')
      : [];
    return classes.length > 0 ? classes : undefined;
  }

  typeOf(expr: Expr): Type | undefined {
    const classes = this.classesOf(expr);
    return classes?.[0] && {...typeOfClass(classes[0]), classes};
  }

  tagOf(): undefined {}

  fieldsOf(): Entity[] {
    return [];
  }

  resolve({text}: TypeRef): Type {
    return {name: text, pointers: 0};
  }

  isReference(): boolean {
    return false;
  }

  shapeOf(type: TypeRef | undefined): DataShape {
    const text = type?.text ?? '';
    const isNumber = !text.includes('[:') && /^(u?int|float|complex|bool)|constexpr/.test(text);
    return {
      rank: text.includes('[:') ? text.split(',').length : isNumber ? 0 : this.fn.dialect.rankOf?.(text),
      isReference: false,
      isConst: false,
      isNumber,
      isInteger: text === 'int',
    };
  }

  layoutOf(type: TypeRef): Layout | undefined {
    const name = this.resolver.spellElement(type, this.fn);
    const bytes = /^bool(ean|_)$/.test(name) ? 1 : Number(/^(?:u?int|float|complex)(\d+)$/.exec(name)?.[1]) / 8;
    return bytes ? {bytes, alignment: bytes} : undefined;
  }

  select({overloads}: Overloaded): Selection {
    return {target: toTarget(overloads), bindingsOf: () => NO_BINDINGS};
  }

  narrow(overloads: Entity[]): Entity[] {
    return overloads;
  }

  bindLambda(): [] {
    return [];
  }
}

export class PythonResolver implements Resolver {
  readonly scopeOf: Resolver['scopeOf'] = memoizeWeakly((fn: Entity): Scope => new PythonScope(this, this.names, fn));

  private derived: Map<Entity, Entity[]> | undefined;

  constructor(
    private readonly names: PythonNames,
    private readonly units: readonly Unit[],
  ) {}

  lookup(name: string, from: Entity): Entity[] {
    return this.names.find(name, from).entities;
  }

  externalName(name: string, from: Entity): string {
    return this.names.find(name, from).external ?? name;
  }

  isCompiledWith(): boolean {
    return true;
  }

  mayHideCode(): boolean {
    return false;
  }

  membersOf({classes = []}: Type, name: string): Entity[] {
    return unique(classes.flatMap((type) => this.names.membersOf(type, name)));
  }

  basesOf(type: Entity): Entity[] {
    return this.names.basesOf(type);
  }

  heirsOf(type: Entity): Entity[] {
    if (!this.derived) {
      this.derived = new Map();
      for (const heir of entitiesOf(this.units).filter(({kind}) => kind === 'class'))
        for (const base of this.basesOf(heir)) append(this.derived, base, heir);
    }
    return [...reachable([type], (own) => this.derived!.get(own) ?? [])].slice(1);
  }

  /** Any method may be overridden. A class is made by its own name, so another's `__init__` never stands in. */
  readonly overridersOf = memoize((method: Entity): Entity[] => {
    const {owner, name} = method;
    const heirs = owner?.kind === 'class' && name !== '__init__' ? this.heirsOf(owner) : [];
    return unique(heirs.flatMap((heir) => this.names.membersOf(heir, name))).filter(
      (fn) => isFunction(fn) && fn.owner !== owner,
    );
  });

  constructorsOf(type: Type): Entity[] {
    return this.membersOf(type, '__init__').filter(isFunction);
  }

  /** Calling an object runs its `__call__`, which for a PyTorch module is its `forward`. */
  callOperatorsOf(type: Type): Target {
    return {
      callees: ['__call__', 'forward']
        .flatMap((name) => this.membersOf(type, name))
        .filter(isFunction)
        .slice(0, 1),
    };
  }

  convert(constant: Type): Type {
    return constant;
  }

  spell({name}: Type): string {
    return name;
  }

  argumentsOf(): [] {
    return [];
  }

  spellElement({text}: TypeRef, from: Entity): string {
    return this.externalName(text, from).replace(
      /^(numba(\.core)?(\.types)?|numpy|dpnp|cupy|taichi|cutlass|(\w+\.)+language)\./,
      '',
    );
  }

  dependenceOf(): undefined {}
}
