import {CONVERSION, type Call} from '../../../facts/body.js';
import {excludes, type Condition} from '../../../facts/conditions.js';
import type {Expr, NameExpr} from '../../../facts/expressions.js';
import type {Dialect} from '../../../meaning/dialect.js';
import {isMarkedForGpu, markedRoleOf, type Entity} from '../../../meaning/entity.js';
import {NO_TARGET, type Target} from '../../../meaning/scope.js';
import {isArithmetic, type Type} from '../../../meaning/type.js';
import {memoize, prefer, unique} from '../../../model/collections.js';
import {typeNamedBy} from './built-ins.js';
import {type ExpressionTypes, type Site} from './expression-types.js';
import {segmentsOf, type CppNames} from './names.js';
import {takesCount, type Overloads} from './overloads.js';
import {isTemplateParam, type CppTypes} from './types.js';

/** Past this many candidates, a choice tells a reader nothing, and the call is left out. */
const MAX_CHOICES = 12;
/** Weighing overloads takes time with the square of their number. */
const MAX_OVERLOADS = 500;

export function isFunction({kind}: Entity): boolean {
  return kind === 'function';
}

const builtInsOf = memoize(({effects}: Dialect) =>
  memoize((name: string): boolean => !!effects?.some(([pattern]) => pattern.test(name))),
);

function isBuiltIn(name: string, {dialect}: Entity): boolean {
  return builtInsOf(dialect)(name);
}

/** One function, defined once for each branch of an `#if`. */
export function areAlternatives(functions: Entity[]): boolean {
  const [first] = functions as [Entity];
  return functions.every(
    (fn) =>
      fn.unit === first.unit &&
      fn.qualified === first.qualified &&
      functions.every((other) => other === fn || excludes(fn.condition, other.condition)),
  );
}

const outsideCall = memoize((external: string | undefined): Target => ({callees: NO_TARGET.callees, external}));

/** Finds what the calls of one function reach. */
export class CppCalls {
  private readonly from: Entity;

  constructor(
    private readonly names: CppNames,
    private readonly types: CppTypes,
    private readonly overloads: Overloads,
    private readonly expressions: ExpressionTypes,
    private readonly site: Site,
  ) {
    this.from = site.fn;
  }

  settle(candidates: Entity[], under: Condition | undefined = this.from.condition): Target {
    let callees = prefer(candidates, ({condition}) => !excludes(condition, under));
    callees = prefer(callees, (fn) =>
      markedRoleOf(this.from) === 'host' || (this.from.dialect.directives && !fn.dialect.directives)
        ? markedRoleOf(fn) !== 'device'
        : isMarkedForGpu(fn),
    );
    // A `.cu` and a `.hip` file may both define what one header declares.
    if (!this.from.dialect.isHost)
      callees = prefer(callees, ({dialect}) => dialect.toolchain === this.from.dialect.toolchain);
    if (callees.length > MAX_CHOICES) return {callees: [], isAmbiguous: true, candidates: callees};
    return {callees, isAmbiguous: (callees.length > 1 && !areAlternatives(callees)) || undefined};
  }

  /** `isContested` if a function outside the project may be the one that is called: `min`, or any operator. */
  private pick(
    candidates: Entity[],
    call: Pick<Call, 'callee' | 'args' | 'condition'>,
    isContested: boolean = false,
  ): Target {
    if (candidates.length === 0) return NO_TARGET;
    if (candidates.length > MAX_OVERLOADS) return {callees: [], isAmbiguous: true};
    if (candidates.length === 1 && !isContested) {
      const only = candidates[0]!;
      if (takesCount(only, call.args.length)) return {callees: candidates};
      // Too few arguments may rest on defaults that were not seen, unless GPU code would then call a host function.
      const mayHaveDefaults =
        call.args.length < only.params!.length && (isMarkedForGpu(only) || !isMarkedForGpu(this.from));
      return mayHaveDefaults ? {callees: candidates} : NO_TARGET;
    }
    const possible = prefer(candidates, ({condition}) => !excludes(condition, call.condition));
    const args = this.expressions.argumentsOf(call);
    const {chosen, isEvident} = this.overloads.choose(possible, args);
    // A shader overloads a built-in for a struct of its own, and nothing converts to a struct: `imageStore(Handle, ...)`.
    const lacksStruct = ({params}: Entity): boolean =>
      params!.some(({type}, i) => type && this.site.resolve(type).classes && !args.types[i]?.classes);
    const isOwn = isEvident && !(isContested && this.from.dialect.isShading && chosen.every(lacksStruct));
    return isContested && !isOwn ? NO_TARGET : this.settle(chosen, call.condition);
  }

  methods(type: Type | undefined, name: string): Entity[] {
    if (name === CONVERSION)
      return type?.classes?.flatMap(({members = []}) => members.filter((fn) => fn.name.startsWith(name))) ?? [];
    return type ? this.types.membersOf(type, name).filter(isFunction) : [];
  }

  private callMethod(object: Expr, name: string, args: Expr[]): Target {
    if (!this.names.isDeclaredNear(name, this.from.unit)) return NO_TARGET;
    return this.pick(this.methods(this.expressions.typeOf(object), name), {
      callee: {op: 'member', of: object, name},
      args,
    });
  }

  resolveCall(call: Call): Target {
    const {callee, args} = call;
    const held = this.expressions.functionIn(callee);
    if (held) return this.pick(held.functions!, call);
    if (callee.op === 'name')
      return call.isImplicit && callee.name.startsWith('operator')
        ? this.callOperator(callee.name, call)
        : this.callByName(callee, call);
    if (callee.op !== 'member') return this.callMethod(callee, 'operator()', args);
    const written = this.expressions.typeOf(callee.of);
    const object = written && callee.arrow ? this.expressions.behindArrow(written) : written;
    if (object && !object.classes && !object.isOpen && !call.isImplicit)
      return outsideCall(`${object.name}::${callee.name}`);
    const methods = this.methods(object, callee.name);
    if (methods.length === 0 && !call.isImplicit) return this.callMethod(callee, 'operator()', args);
    const target = this.pick(methods, call);
    // The code compiles, so if no overload seems to fit, some argument's type was misread.
    const isMisread = target.callees.length === 0 && !target.isAmbiguous && !call.isImplicit;
    return isMisread
      ? this.settle(
          methods.filter((fn) => takesCount(fn, args.length)),
          call.condition,
        )
      : target;
  }

  /** The functions in the namespaces of the arguments' classes. */
  private byArguments(name: string, args: Expr[]): Entity[] {
    const scopes: string[] = [];
    for (const arg of args) {
      const type = this.expressions.typeOf(arg)?.classes?.[0];
      if (type && !type.owner && !scopes.includes(type.scope)) scopes.push(type.scope);
    }
    return scopes.flatMap((scope) =>
      this.names.fromNamespace(`::${scope ? `${scope}::` : ''}${name}`, '', this.from.unit),
    );
  }

  private callOperator(name: string, call: Call): Target {
    if (!this.names.isDeclaredNear(name, this.from.unit)) return NO_TARGET;
    const types = call.args.map((arg) => this.expressions.typeOf(arg));
    if (!types.some((type) => type && !type.isOpen && type.pointers === 0 && !isArithmetic(type))) return NO_TARGET;
    const method = types[0]?.pointers ? NO_TARGET : this.callMethod(call.args[0]!, name, call.args.slice(1));
    if (method.callees.length > 0 || name === 'operator[]') return method;
    const scope = (this.from.owner ?? this.from).scope;
    return this.pick(
      unique([...this.names.fromNamespace(name, scope, this.from.unit), ...this.byArguments(name, call.args)]),
      call,
      true,
    );
  }

  private callByName(callee: NameExpr, call: Call): Target {
    const {name} = callee;
    const parts = segmentsOf(name);
    const short = parts[parts.length - 1]!;
    const isType = callee.type !== undefined || isTemplateParam(name, this.from);
    const written = parts.length > 1 ? typeNamedBy(callee) : undefined;
    if (written && written.kind !== 'name') return NO_TARGET;
    const outer = written && this.types.qualifierOf(written, this.from, this.site.bindings);
    // After `using Op = Blur;`, `Op::run()` is `Blur::run()`.
    const spelt = written && callee.scope ? written.name : name;
    const found = outer ? this.types.membersOf(outer, short) : isType ? [] : this.names.lookup(spelt, this.from);

    let functions = found.filter(isFunction);
    if (functions.length === 0 && (isType || found.length > 0)) {
      if (found[0]?.kind === 'variable' || found[0]?.kind === 'field')
        return this.callMethod(callee, 'operator()', call.args);
      const made = this.site.resolve(typeNamedBy(callee));
      const constructors =
        made.classes
          ?.flatMap((owner) => this.names.membersOf(owner, owner.name))
          .filter((fn) => isFunction(fn) && takesCount(fn, call.args.length)) ?? [];
      return made.classes || made.isOpen
        ? this.pick(constructors, {callee: {op: 'name', name: short}, args: call.args})
        : outsideCall(made.name);
    }

    if (
      short === name &&
      !functions[0]?.owner &&
      (this.from.scope !== '' || this.names.isInNamespace(name)) &&
      this.names.isDeclaredNear(name, this.from.unit)
    )
      functions = unique([...functions, ...this.byArguments(name, call.args).filter(isFunction)]);
    const external = outer
      ? outer.isOpen || outer.classes
        ? undefined
        : `${outer.name}::${short}`
      : this.names.externalName(name, this.from);
    // `cg::sync(tile)` is `tile.sync()`, and what it does depends on the group.
    const group =
      external?.startsWith('cooperative_groups::') && call.args[0]
        ? this.expressions.typeOf(call.args[0])?.name
        : undefined;
    if (group?.startsWith('cooperative_groups::') && /^(sync|reduce|\w+_scan)$/.test(short))
      return outsideCall(`${group}::${short}`);
    const isContested = functions.some(({scope: home}) => home === '') && isBuiltIn(name, this.from);
    const target = this.pick(
      isContested && markedRoleOf(this.from) !== 'host' ? functions.filter(isMarkedForGpu) : functions,
      call,
      isContested,
    );
    return target.callees.length > 0 || target.isAmbiguous ? target : outsideCall(external);
  }
}
