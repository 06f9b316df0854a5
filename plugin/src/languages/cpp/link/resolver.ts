import type {Dialect} from '../../../meaning/dialect.js';
import {isArrayType} from '../../../libraries/device-names.js';
import type {Route} from '../../../libraries/recognisers/recogniser.js';
import {CONVERSION, type Call} from '../../../facts/body.js';
import {excludes, type Condition} from '../../../facts/conditions.js';
import type {Expr, NameExpr, TypeRef} from '../../../facts/expressions.js';
import {isReference, nameOfType, namesIn, outlineOf} from '../../../facts/types.js';
import {memoize, prefer, reachable, unique} from '../../../model/collections.js';
import type {IncludeGraph} from '../includes/graph.js';
import {
  entitiesOf,
  isMarkedForGpu,
  markedRoleOf,
  type DataShape,
  type Entity,
  type Layout,
  type NumberOf,
  type Resolver,
  type Target,
  type Unit,
} from '../../program.js';
import {isBuiltInType, typeNamedBy} from './built-ins.js';
import {joinDeclarations} from './declarations.js';
import {ExpressionTypes} from './expression-types.js';
import {layoutOf} from './layout.js';
import {CppNames, partsOf} from './names.js';
import {Overloads, takesCount, takesTemplateArgs, type Arguments} from './overloads.js';
import {bindingsIn, isArithmetic, type Type} from './type.js';
import {CppTypes, isTemplateParam} from './types.js';

const NOTHING: Target = {callees: []};

/** Past this many candidates, a choice tells a reader nothing, and the call is left out. */
const MAX_CHOICES = 12;
/** Weighing overloads takes time with the square of their number. */
const MAX_OVERLOADS = 500;

function isFunction({kind}: Entity): boolean {
  return kind === 'function';
}

const builtInsOf = memoize(({effects}: Dialect) =>
  memoize((name: string): boolean => !!effects?.some(([pattern]) => pattern.test(name))),
);

function isBuiltIn(name: string, {dialect}: Entity): boolean {
  return builtInsOf(dialect)(name);
}

/** One function, defined once for each branch of an `#if`. */
function areAlternatives(functions: Entity[]): boolean {
  const [first] = functions as [Entity];
  return functions.every(
    (fn) =>
      fn.unit === first.unit &&
      fn.qualified === first.qualified &&
      functions.every((other) => other === fn || excludes(fn.condition, other.condition)),
  );
}

export class CppResolver implements Resolver {
  readonly names: CppNames;
  readonly types: CppTypes;
  readonly overloads: Overloads;
  readonly expressions: ExpressionTypes;

  private readonly outside = memoize((external: string | undefined): Target => ({callees: NOTHING.callees, external}));

  /** The calls of the function that is being resolved. */
  private readonly targets = new Map<Call, Target>();

  constructor(units: Unit[], graph: IncludeGraph) {
    const entities = entitiesOf(units);
    this.names = new CppNames(units, graph, (type, from) => this.types.resolve(type, from).classes ?? []);
    this.types = new CppTypes(this.names);
    joinDeclarations(entities, this.names, this.types, graph);
    this.names.refresh();
    this.types = new CppTypes(this.names);
    // Bases, aliases and specializations may refer to each other in cycles, where the answer depends on which is asked
    // first. So all are resolved now, in the order of the files, and what was found on the way is dropped.
    for (const entity of entities) {
      this.names.classesBehind(entity);
      if (entity.specializes) this.types.templates.patternOf(entity);
    }
    this.names.forgetLookups();
    this.types.forgetTypes();
    this.overloads = new Overloads(this.types);
    this.expressions = new ExpressionTypes(this.names, this.types, this.overloads, this);
  }

  lookup(name: string, from: Entity): Entity[] {
    return this.names.lookup(name.replace(/\.[xyz]$/, ''), from);
  }

  externalName(name: string, from: Entity): string {
    return this.names.externalName(name, from);
  }

  shapeOf(written: TypeRef | undefined, from: Entity): DataShape {
    if (!written) return {isReference: false, isConst: false, isNumber: false};
    const resolved = this.types.resolve(written, from);
    const {pointers, isConst} = resolved.isOpen ? outlineOf(written) : resolved;
    const isView = [resolved.name, ...namesIn(written)].some(isArrayType(from.dialect));
    // A plain `T` may be a pointer itself.
    const rank = isView || (resolved.isOpen && pointers === 0 && !isReference(written)) ? undefined : pointers;
    const isValue = rank === 0 && !resolved.isOpen;
    return {
      rank,
      isReference: isReference(written) && rank === 0,
      // The `const` of a view's elements stands in its first argument: `View<const float*>`.
      isConst: isView
        ? !!resolved.args?.[0]?.isConst
        : !!isConst && (rank === 1 || (isReference(written) && rank === 0)),
      isView,
      isOpen: resolved.isOpen && pointers === 0,
      isNumber: isValue && isBuiltInType(resolved.name),
      isInteger: isValue && isArithmetic(resolved) && /\b(int|long|short)$/.test(resolved.name),
      hasAssignment: this.lookup(`${nameOfType(outlineOf(written).base)}::operator=`, from).some(({body}) => body),
    };
  }

  layoutOf(type: TypeRef, from: Entity, numberOf: NumberOf): Layout | undefined {
    return layoutOf(type, from, this.types, numberOf);
  }

  typeOf(expr: Expr, from: Entity): Type | undefined {
    const type = this.expressions.typeOf(expr, from);
    // A library's object that is made on the spot has its template arguments in the call: `RangePolicy<Tag>(0, n)`.
    const init = expr.op === 'local' && !type?.args ? from.body!.locals[expr.index]!.init?.expr : expr;
    const maker = init?.op === 'call' && !type?.classes ? from.body!.calls[init.index]!.callee : undefined;
    const made = maker?.op === 'name' ? this.types.resolve(typeNamedBy(maker), from) : undefined;
    return made?.args && !made.functions ? made : type;
  }

  fieldsOf(type: TypeRef, from: Entity): Entity[] {
    const {classes = [], pointers} = this.types.resolve(type, from);
    const lineage = reachable(classes.length === 1 && pointers < 2 ? classes : [], (owner) =>
      this.names.classesBehind(owner),
    );
    return [...lineage]
      .reverse()
      .flatMap(({members = []}) => members.filter(({kind, isConstant}) => kind === 'field' && !isConstant));
  }

  spellType(written: TypeRef, from: Entity): string {
    const {name, pointers, isConst} = this.types.resolve(written, from);
    return `${isConst ? 'const ' : ''}${name.replace(/^enum /, '')}${'*'.repeat(pointers)}`;
  }

  resolveType(type: TypeRef, from: Entity): Type {
    return this.types.resolve(type, from);
  }

  chooseCallOperator(
    object: Expr,
    from: Entity,
    {argumentCount, tags}: Pick<Route<unknown>, 'argumentCount' | 'tags'>,
  ): Target {
    const all = this.methods(this.expressions.typeOf(object, from), 'operator()');
    const firstOf = (fn: Entity): Type | undefined => fn.params?.[0]?.type && this.types.resolve(fn.params[0].type, fn);
    // A tag is an empty class. With none in the policy, the overload that takes none is called.
    const takesTag = (fn: Entity): boolean => !!firstOf(fn)?.classes?.every(({members}) => !members);
    const tagged = all.filter((fn) => takesTag(fn) && tags?.includes(firstOf(fn)!.name));
    const named = tagged.length > 0 ? tagged : prefer(all, (fn) => !tags || !takesTag(fn));
    const callees = prefer(named, (fn) => argumentCount === undefined || takesCount(fn, argumentCount));
    return {callees, isAmbiguous: (callees.length > 1 && !areAlternatives(callees)) || undefined};
  }

  spellElement({text}: TypeRef): string {
    return text;
  }

  constantOf(expr: Expr, from: Entity): number | undefined {
    return this.types.constants.valueOf(expr, {from, bindings: bindingsIn(from)})?.value;
  }

  /** Drops what is known of the last function's expressions. The instances of one function share theirs. */
  startFunction(): void {
    this.expressions.forget();
    this.targets.clear();
  }

  resolveCalls(from: Entity): Target[] {
    this.startFunction();
    return from.body!.calls.map((_, index) => this.targetOf(index, from));
  }

  narrow(candidates: Entity[], name: Expr, from: Entity): Entity[] {
    const {explicit} = this.expressions.argumentsOf({callee: name, args: []}, from);
    return explicit ? prefer(candidates, (fn) => takesTemplateArgs(fn, explicit)) : candidates;
  }

  /** An argument's type may need another call's target. A call that is met again on the way counts as reaching nothing. */
  targetOf(index: number, from: Entity): Target {
    const call = from.body!.calls[index]!;
    if (!from.targets && !this.targets.has(call))
      this.targets.set(call, NOTHING).set(call, this.resolveCall(call, from));
    return from.targets?.[index] ?? this.targets.get(call)!;
  }

  private settle(candidates: Entity[], from: Entity, under: Condition | undefined = from.condition): Target {
    let callees = prefer(candidates, ({condition}) => !excludes(condition, under));
    callees = prefer(callees, (fn) =>
      markedRoleOf(from) === 'host' ? markedRoleOf(fn) !== 'device' : isMarkedForGpu(fn),
    );
    // A `.cu` and a `.hip` file may both define what one header declares.
    if (!from.dialect.isHost) callees = prefer(callees, ({dialect}) => dialect.toolchain === from.dialect.toolchain);
    if (callees.length > MAX_CHOICES) return {callees: [], isAmbiguous: true, candidates: callees};
    return {callees, isAmbiguous: (callees.length > 1 && !areAlternatives(callees)) || undefined};
  }

  /** The parameters of the function that a pointer of this type takes, also through an alias: `void (*)(float*, int)`. */
  private argumentsTakenBy(pointer: TypeRef, from: Entity): Arguments | undefined {
    const named = outlineOf(pointer).base;
    const {base} = outlineOf((named.kind === 'name' && this.names.lookup(nameOfType(named), from)[0]?.type) || pointer);
    return base.kind === 'function' ? {types: base.params.map((type) => this.types.resolve(type, from))} : undefined;
  }

  choose(candidates: Entity[], use: Pick<Call, 'callee' | 'args'> | TypeRef | undefined, from: Entity): Target {
    if (candidates.length < 2) return {callees: candidates};
    const args = use && ('callee' in use ? this.expressions.argumentsOf(use, from) : this.argumentsTakenBy(use, from));
    const chosen = args ? this.overloads.choose(candidates, args).chosen : [];
    return this.settle(chosen.length > 0 ? chosen : candidates, from);
  }

  /** `isContested` if a function outside the project may be the one that is called: `min`, or any operator. */
  private pick(
    candidates: Entity[],
    call: Pick<Call, 'callee' | 'args' | 'condition'>,
    from: Entity,
    isContested: boolean = false,
  ): Target {
    if (candidates.length === 0) return NOTHING;
    if (candidates.length > MAX_OVERLOADS) return {callees: [], isAmbiguous: true};
    if (candidates.length === 1 && !isContested)
      return takesCount(candidates[0]!, call.args.length) || call.args.length < candidates[0]!.params!.length
        ? {callees: candidates}
        : NOTHING;
    const possible = prefer(candidates, ({condition}) => !excludes(condition, call.condition));
    const {chosen, isEvident} = this.overloads.choose(possible, this.expressions.argumentsOf(call, from));
    return isContested && !isEvident ? NOTHING : this.settle(chosen, from, call.condition);
  }

  private methods(type: Type | undefined, name: string): Entity[] {
    if (name === CONVERSION)
      return type?.classes?.flatMap(({members = []}) => members.filter((fn) => fn.name.startsWith(name))) ?? [];
    return type ? this.types.membersOf(type, name).filter(isFunction) : [];
  }

  private callMethod(object: Expr, name: string, args: Expr[], from: Entity): Target {
    if (!this.names.isDeclaredNear(name, from.unit)) return NOTHING;
    return this.pick(
      this.methods(this.expressions.typeOf(object, from), name),
      {callee: {op: 'member', of: object, name}, args},
      from,
    );
  }

  resolveCall(call: Call, from: Entity): Target {
    const {callee, args} = call;
    const held = this.expressions.functionIn(callee, from);
    if (held) return this.pick(held.functions!, call, from);
    if (callee.op === 'name')
      return call.isImplicit && callee.name.startsWith('operator')
        ? this.callOperator(callee.name, call, from)
        : this.callByName(callee, call, from);
    if (callee.op !== 'member') return this.callMethod(callee, 'operator()', args, from);
    const written = this.expressions.typeOf(callee.of, from);
    const object =
      callee.arrow && /^std::(unique|shared)_ptr$/.test(written?.name ?? '') ? written?.args?.[0] : written;
    if (object && !object.classes && !object.isOpen && !call.isImplicit)
      return this.outside(`${object.name}::${callee.name}`);
    const methods = this.methods(object, callee.name);
    return methods.length > 0 || call.isImplicit
      ? this.pick(methods, call, from)
      : this.callMethod(callee, 'operator()', args, from);
  }

  /** The functions in the namespaces of the arguments' classes. */
  private byArguments(name: string, args: Expr[], from: Entity): Entity[] {
    const scopes: string[] = [];
    for (const arg of args) {
      const type = this.expressions.typeOf(arg, from)?.classes?.[0];
      if (type && !type.owner && !scopes.includes(type.scope)) scopes.push(type.scope);
    }
    return scopes.flatMap((scope) => this.names.fromNamespace(`::${scope ? `${scope}::` : ''}${name}`, '', from.unit));
  }

  private callOperator(name: string, call: Call, from: Entity): Target {
    if (!this.names.isDeclaredNear(name, from.unit)) return NOTHING;
    const types = call.args.map((arg) => this.expressions.typeOf(arg, from));
    if (!types.some((type) => type && !type.isOpen && type.pointers === 0 && !isArithmetic(type))) return NOTHING;
    const method = types[0]?.pointers ? NOTHING : this.callMethod(call.args[0]!, name, call.args.slice(1), from);
    if (method.callees.length > 0 || name === 'operator[]') return method;
    const scope = (from.owner ?? from).scope;
    return this.pick(
      unique([...this.names.fromNamespace(name, scope, from.unit), ...this.byArguments(name, call.args, from)]),
      call,
      from,
      true,
    );
  }

  private callByName(callee: NameExpr, call: Call, from: Entity): Target {
    const {name} = callee;
    const parts = partsOf(name);
    const short = parts[parts.length - 1]!;
    const isType = callee.type !== undefined || isTemplateParam(name, from);
    const written = parts.length > 1 ? typeNamedBy(callee) : undefined;
    if (written && written.kind !== 'name') return NOTHING;
    const outer = written && this.types.qualifierOf(written, from);
    const found = outer ? this.types.membersOf(outer, short) : isType ? [] : this.names.lookup(name, from);

    let functions = found.filter(isFunction);
    if (functions.length === 0 && (isType || found.length > 0)) {
      if (found[0]?.kind === 'variable' || found[0]?.kind === 'field')
        return this.callMethod(callee, 'operator()', call.args, from);
      const made = this.types.resolve(typeNamedBy(callee), from);
      const constructors =
        made.classes
          ?.flatMap((owner) => this.names.membersOf(owner, owner.name))
          .filter((fn) => isFunction(fn) && takesCount(fn, call.args.length)) ?? [];
      return made.classes || made.isOpen
        ? this.pick(constructors, {callee: {op: 'name', name: short}, args: call.args}, from)
        : this.outside(made.name);
    }

    if (
      short === name &&
      !functions[0]?.owner &&
      (from.scope !== '' || this.names.isInNamespace(name)) &&
      this.names.isDeclaredNear(name, from.unit)
    )
      functions = unique([...functions, ...this.byArguments(name, call.args, from).filter(isFunction)]);
    const external = outer
      ? outer.isOpen || outer.classes
        ? undefined
        : `${outer.name}::${short}`
      : this.names.externalName(name, from);
    // `cg::sync(tile)` is `tile.sync()`, and what it does depends on the group.
    const group =
      external?.startsWith('cooperative_groups::') && call.args[0]
        ? this.expressions.typeOf(call.args[0], from)?.name
        : undefined;
    if (group?.startsWith('cooperative_groups::') && /^(sync|reduce|\w+_scan)$/.test(short))
      return this.outside(`${group}::${short}`);
    const isContested = functions.some(({scope: home}) => home === '') && isBuiltIn(name, from);
    const target = this.pick(
      isContested && markedRoleOf(from) !== 'host' ? functions.filter(isMarkedForGpu) : functions,
      call,
      from,
      isContested,
    );
    return target.callees.length > 0 || target.isAmbiguous ? target : this.outside(external);
  }
}
