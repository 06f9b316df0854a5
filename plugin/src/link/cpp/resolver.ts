import type {Dialect} from '../../dialects/dialect.js';
import type {Call, Expr, NameExpr} from '../../facts/file.js';
import {memoize, memoizeLast, prefer, unique} from '../../model/collections.js';
import type {IncludeGraph} from '../includes/graph.js';
import {entitiesOf, isGpuFunction, type Entity, type Resolver, type Target, type Unit} from '../program.js';
import {excludes} from './conditions.js';
import {joinDeclarations} from './declarations.js';
import {ExpressionTypes} from './expression-types.js';
import {CppNames, partsOf} from './names.js';
import {Overloads, takesCount} from './overloads.js';
import {splitList, typeNamedBy} from './type-text.js';
import {CppTypes, isArithmetic, type Type} from './types.js';

const NOTHING: Target = {callees: []};

/** Past this many candidates, a choice tells a reader nothing, and the call is left out. */
const MAX_CHOICES = 12;
/** Weighing overloads takes time with the square of their number. */
const MAX_OVERLOADS = 500;

function isFunction({kind}: Entity): boolean {
  return kind === 'function';
}

const builtInsOf = memoizeLast(({effects}: Dialect) =>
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
  private readonly names: CppNames;
  private readonly types: CppTypes;
  private readonly overloads: Overloads;
  private readonly expressions: ExpressionTypes;

  private readonly outside = memoize((external: string | undefined): Target => ({callees: NOTHING.callees, external}));

  /** The calls of the function that is being resolved. */
  private readonly targets = new Map<Call, Target>();

  constructor(units: Unit[], graph: IncludeGraph) {
    this.names = new CppNames(units, graph);
    joinDeclarations(entitiesOf(units), this.names, new CppTypes(this.names), graph);
    this.names.refresh();
    this.types = new CppTypes(this.names);
    this.overloads = new Overloads(this.types);
    this.expressions = new ExpressionTypes(this.names, this.types, this.overloads, this);
  }

  lookup(name: string, from: Entity): Entity[] {
    return this.names.lookup(name.replace(/\.[xyz]$/, ''), from);
  }

  externalName(name: string, from: Entity): string {
    return this.names.externalName(name, from);
  }

  plainType(text: string, from: Entity): Type | undefined {
    const type = this.types.resolve(text, from);
    return type.isOpen ? undefined : type;
  }

  resolveCalls(from: Entity): Target[] {
    this.expressions.forget();
    this.targets.clear();
    return from.body!.calls.map((_, index) => this.targetOf(index, from));
  }

  /** An argument's type may need another call's target. A call that is met again on the way counts as reaching nothing. */
  targetOf(index: number, from: Entity): Target {
    const call = from.body!.calls[index]!;
    if (!from.targets && !this.targets.has(call))
      this.targets.set(call, NOTHING).set(call, this.resolveCall(call, from));
    return from.targets?.[index] ?? this.targets.get(call)!;
  }

  private settle(candidates: Entity[], from: Entity, under: string | undefined = from.condition): Target {
    let callees = prefer(candidates, ({condition}) => !excludes(condition, under));
    callees = prefer(callees, (fn) => (from.role === 'host' ? fn.role !== 'device' : isGpuFunction(fn)));
    // A `.cu` and a `.hip` file may both define what one header declares.
    if (from.dialect.id !== 'cpp')
      callees = prefer(callees, ({dialect}) => (dialect.id === 'hip') === (from.dialect.id === 'hip'));
    if (callees.length > MAX_CHOICES) return {callees: [], isAmbiguous: true};
    return {callees, isAmbiguous: (callees.length > 1 && !areAlternatives(callees)) || undefined};
  }

  choose(candidates: Entity[], use: Pick<Call, 'callee' | 'args'> | string, from: Entity): Target {
    if (candidates.length < 2) return {callees: candidates};
    const pointerParams =
      typeof use === 'string' ? /\)\s*\((.*)\)/.exec(this.names.lookup(use, from)[0]?.type ?? use)?.[1] : undefined;
    const args =
      typeof use !== 'string'
        ? this.expressions.argumentsOf(use, from)
        : pointerParams === undefined
          ? undefined
          : {
              types: splitList(pointerParams).map((type) =>
                this.types.resolve(type.replace(/(?<=[*&>]) ?\w+$/, ''), from),
              ),
            };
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
    const classes = type?.classes ?? [];
    const members =
      classes.length === 1
        ? this.names.membersOf(classes[0]!, name)
        : unique(classes.flatMap((owner) => this.names.membersOf(owner, name)));
    return members.filter(isFunction);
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
    if (callee.op === 'name')
      return call.isImplicit && callee.name.startsWith('operator')
        ? this.callOperator(callee.name, call, from)
        : this.callByName(callee, call, from);
    if (callee.op !== 'member') return this.callMethod(callee, 'operator()', args, from);
    const written = this.expressions.typeOf(callee.of, from);
    const object =
      callee.arrow && /^std::(unique|shared)_ptr$/.test(written?.name ?? '') ? written?.args?.[0] : written;
    if (object && !object.classes && !object.isOpen) return this.outside(`${object.name}::${callee.name}`);
    const methods = this.methods(object, callee.name);
    return methods.length > 0 ? this.pick(methods, call, from) : this.callMethod(callee, 'operator()', args, from);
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
    const first = parts[0]!;
    if (
      from.templateParams?.some((param) => param.name === first) ||
      from.owner?.templateParams?.some((param) => param.name === first)
    )
      return NOTHING;
    const outer = callee.scope === undefined ? undefined : this.types.resolve(callee.scope, from);
    const found = outer
      ? (outer.classes ?? []).flatMap((owner) => this.names.membersOf(owner, short))
      : callee.type
        ? []
        : this.names.lookup(name, from);

    let functions = found.filter(isFunction);
    if (functions.length === 0 && (callee.type || found.length > 0)) {
      if (found[0]?.kind === 'variable' || found[0]?.kind === 'field')
        return this.callMethod(callee, 'operator()', call.args, from);
      const made = this.types.resolve(typeNamedBy(callee), from);
      const constructors =
        made.classes
          ?.flatMap((owner) => this.names.membersOf(owner, owner.name))
          .filter((fn) => isFunction(fn) && takesCount(fn, call.args.length)) ?? [];
      return made.classes || made.isOpen
        ? this.pick(constructors, {callee: {op: 'name', name}, args: call.args}, from)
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
      isContested && from.role !== 'host' ? functions.filter(isGpuFunction) : functions,
      call,
      from,
      isContested,
    );
    return target.callees.length > 0 || target.isAmbiguous ? target : this.outside(external);
  }
}
