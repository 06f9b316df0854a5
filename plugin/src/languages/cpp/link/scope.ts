import type {Call, Lambda} from '../../../facts/body.js';
import type {Expr, NameExpr, TypeRef} from '../../../facts/expressions.js';
import {
  isBasedOn,
  isReference,
  localTypeName,
  namedType,
  nameOfType,
  namesIn,
  outlineOf,
  pathType,
  templateArgsIn,
} from '../../../facts/types.js';
import {isArrayType} from '../../../libraries/device-names.js';
import {isGeneric, type Entity} from '../../../meaning/entity.js';
import {
  NO_TARGET,
  type DataShape,
  type Layout,
  type Meaning,
  type Overloaded,
  type Resolver,
  type Scope,
  type Selection,
  type Target,
} from '../../../meaning/scope.js';
import {
  isArithmetic,
  isBuiltInType,
  NO_BINDINGS,
  openType,
  spread,
  toPack,
  unify,
  type Bindings,
  type Type,
} from '../../../meaning/type.js';
import {prefer, reachable} from '../../../model/collections.js';
import {shortNameOf} from '../../../model/ids.js';
import {canonicalName, typeNamedBy} from './built-ins.js';
import {CppCalls, isFunction} from './calls.js';
import {ExpressionTypes, type Site} from './expression-types.js';
import {pointeeOf} from './standard-types.js';
import {layoutOf} from './layout.js';
import type {CppNames} from './names.js';
import {takesCount, takesTemplateArgs, type ArgumentTypes, type Overloads} from './overloads.js';
import type {ReferenceAliases} from './references.js';
import {isTemplateParam, type CppTypes} from './types.js';
import {dataFieldOf} from './views.js';

/** What a scope needs of its resolver. */
export interface CppRules extends Resolver {
  readonly names: CppNames;
  readonly types: CppTypes;
  readonly overloads: Overloads;
  /** The targets of a function's calls as it is written, with its template parameters open. */
  writtenTargetsOf(fn: Entity): Target[];
  sharedMeaningsOf(fn: Entity): Map<string, Meaning>;
  readonly references: ReferenceAliases;
}

/** One C++ function with one set of template arguments. It keeps what it has found out about its own expressions. */
export class CppScope implements Scope, Site {
  private ownExpressions: ExpressionTypes | undefined;
  private ownCalls: CppCalls | undefined;
  private targets: Target[] | undefined;
  private shared: Map<string, Meaning> | undefined;
  private resolved: Map<string | TypeRef, Type> | undefined;

  constructor(
    readonly resolver: CppRules,
    readonly fn: Entity,
    readonly bindings: Bindings,
    /** It is the one that works out the targets as written, and cannot ask for them. */
    private readonly isFirst?: boolean,
  ) {}

  get expressions(): ExpressionTypes {
    const {names, types, overloads} = this.resolver;
    return (this.ownExpressions ??= new ExpressionTypes(names, types, overloads, this));
  }

  private get calls(): CppCalls {
    const {names, types, overloads} = this.resolver;
    return (this.ownCalls ??= new CppCalls(names, types, overloads, this.expressions, this));
  }

  with(more: Iterable<readonly [string, Type]>): Scope {
    return new CppScope(this.resolver, this.fn, new Map([...this.bindings, ...more]));
  }

  resolve(written: TypeRef): Type {
    const {fn, bindings} = this;
    const {types} = this.resolver;
    if (bindings.size === 0 || !types.isIdle) return types.resolve(written, fn, bindings);
    const key = written.isLocal ? written : written.text;
    let type = (this.resolved ??= new Map()).get(key) as Type | undefined;
    // An instance may take the full number of steps, though one of its arguments is open.
    if (!type) this.resolved.set(key, (type = types.step(() => types.resolve(written, fn, bindings))!));
    return type;
  }

  typeOf(expr: Expr): Type | undefined {
    const {fn} = this;
    const type = this.expressions.typeOf(expr);
    // A library's object that is made on the spot has its template arguments in the call: `RangePolicy<Tag>(0, n)`.
    const init = expr.op === 'local' && !type?.args ? fn.body?.locals[expr.index]?.init?.expr : expr;
    const maker = init?.op === 'call' && !type?.classes ? fn.body?.calls[init.index]?.callee : undefined;
    const made = maker?.op === 'name' && maker.args ? this.resolve(typeNamedBy(maker)) : undefined;
    return made?.args && !made.functions ? made : type;
  }

  classesOf(expr: Expr): Entity[] | undefined {
    const type = this.typeOf(expr);
    return type && pointeeOf(type).classes;
  }

  tagOf(local: number, member: string = 'value'): Type | undefined {
    const name = localTypeName(local);
    const isTag =
      this.bindings.has(name) ||
      templateArgsIn(outlineOf(this.fn.body!.locals[local]!.type ?? namedType('')).base).length > 0;
    const held = isTag
      ? this.resolve({...pathType([{name}, {name: member}], `${name}::${member}`), isLocal: true})
      : undefined;
    return held?.value === undefined ? undefined : held;
  }

  typeIn(entity: Entity, expr: Expr): Type | undefined {
    return entity === this.fn ? undefined : this.resolver.types.step(() => this.resolver.scopeOf(entity).typeOf(expr));
  }

  resolveCall(call: Call): Target {
    return this.calls.resolveCall(call);
  }

  /** A plain name that has one function behind it, or none, means that in every instance. */
  private isSameInAll({callee, isImplicit}: Call, {callees, external}: Target): boolean {
    if (
      callee.op !== 'name' ||
      isImplicit ||
      this.bindings.has(callee.name) ||
      callee.name.includes('::') ||
      callee.type
    )
      return false;
    const [only, other] = this.resolver.names.lookup(callee.name, this.fn);
    return only
      ? !other && only === callees[0] && !only.owner && !only.scope
      : external !== undefined && !this.resolver.names.isDeclaredNear(callee.name, this.fn.unit);
  }

  /** An argument's type may need another call's target. A call that is met again on the way counts as reaching nothing. */
  targetOf(index: number): Target {
    if (this.bindings.size === 0 && !this.isFirst) return this.resolver.writtenTargetsOf(this.fn)[index]!;
    const written = this.isFirst ? undefined : this.resolver.writtenTargetsOf(this.fn)[index]!;
    if (written && this.isSameInAll(this.fn.body!.calls[index]!, written)) return written;
    const targets = (this.targets ??= []);
    if (!targets[index]) {
      targets[index] = NO_TARGET;
      targets[index] = this.resolveCall(this.fn.body!.calls[index]!);
    }
    return targets[index];
  }

  bindingsAt(index: number, callee: Entity): Bindings {
    if (!isGeneric(callee)) return NO_BINDINGS;
    const call = this.fn.body!.calls[index]!;
    const explicit =
      call.callee.op === 'name' && call.callee.args
        ? spread(call.callee.args.map((arg) => this.resolve(arg)))
        : undefined;
    return (
      this.resolver.overloads.spelledOut(callee, explicit) ?? this.expressions.bindingsAt(call, callee) ?? NO_BINDINGS
    );
  }

  meaningOf(expr: NameExpr): Meaning {
    const {name, args, scope, type} = expr;
    const bound = args ? undefined : this.bindings.get(name);
    if (bound) return {kind: 'type', type: bound};
    // Most names mean the same in all of a function's instances.
    const shared = (args ?? scope ?? type) ? undefined : (this.shared ??= this.resolver.sharedMeaningsOf(this.fn));
    return shared?.get(name) ?? this.findMeaning(expr, shared);
  }

  private findMeaning(expr: NameExpr, shared?: Map<string, Meaning>): Meaning {
    const {fn, bindings} = this;
    const {names, types} = this.resolver;
    const {name} = expr;
    const written = typeNamedBy(expr);
    const outer = name.includes('::') ? types.qualifierOf(written, fn, bindings) : undefined;
    const isType = expr.type ?? (!outer && isTemplateParam(name, fn));
    // After `using Short = Scan;` in the function, `Short::rows` is looked up as `Scan::rows`.
    const full = expr.scope && written.kind === 'name' ? written.name : name;
    const found = isType ? [] : outer ? types.membersOf(outer, shortNameOf(name)) : names.lookup(full, fn);
    const meaning = this.meaningAmong(found, expr, written, outer, !!isType);
    const isOpen = meaning.kind === 'type' && meaning.type.isOpen && !meaning.type.isByBuild;
    if (!outer && !isType && !isOpen && !isGeneric(found[0]?.owner) && !names.isSettling) shared?.set(name, meaning);
    return meaning;
  }

  private meaningAmong(
    found: Entity[],
    expr: NameExpr,
    written: TypeRef,
    outer: Type | undefined,
    isType: boolean,
  ): Meaning {
    const {fn, bindings} = this;
    const {names, types} = this.resolver;
    const {name} = expr;
    const [first] = found;
    if (first?.kind === 'function') {
      const explicit = expr.args && spread(expr.args.map((arg) => this.resolve(arg)));
      return {kind: 'functions', overloads: found.filter(isFunction), explicit, outer};
    }
    const isVariable = first?.kind === 'variable' || first?.kind === 'field';
    // In a method, `Base<T>::data` is a field of its own object.
    const basesOf = (owner: Entity): Entity[] => this.resolver.basesOf(owner);
    const isOwn = (): boolean => !!fn.owner && [...reachable(basesOf(fn.owner), basesOf)].includes(first!.owner!);
    if (isVariable && !first.isConstant)
      return first.kind === 'field' && (!name.includes('::') || isOwn())
        ? {kind: 'field', field: first}
        : {kind: 'variable', variable: first};
    if (!first && isBuiltInType(canonicalName(written))) return {kind: 'type', type: this.resolve(written)};
    if (!first && !isType && !outer && !expr.args) return {kind: 'outside', name: names.externalName(name, fn)};
    const type = this.resolve(written);
    // A table, a string or a `dim3` is constant, and no template argument.
    if (
      (isVariable || first?.kind === 'macro') &&
      type.isOpen &&
      !type.isByBuild &&
      found.length === 1 &&
      first.isConstant
    )
      return {
        kind: 'variable',
        variable: first,
        bindings: outer ? types.bindingsOf(outer, first.owner) : types.bindingsAround(first, fn, bindings),
      };
    // What a library's trait says depends on its arguments: `lib::is_fast<T>::value`, `lib::is_fast_v<T>`.
    if (
      !first &&
      type.value === undefined &&
      (type.isVague ? /::value$/ : /_v$/).test(name) &&
      written.text.includes('<')
    )
      return {kind: 'type', type: {...openType(name), text: written.text}};
    if (!first && !isType && !type.isOpen && type.value === undefined && !type.classes && !type.args)
      return {kind: 'outside', name: type.name};
    // Of `#define N 32` and `#define N 1024` under rival `#if`s, neither is the value.
    const isOneMacro =
      first?.kind === 'macro' && (type.value !== undefined || found.every(({init}) => init?.text === first.init?.text));
    // A variable template's own definition may not be the one that its arguments choose.
    const isOneVariable = isVariable && !found.some(({specializes}) => specializes);
    return {
      kind: 'type',
      type,
      constant: isOneVariable || isOneMacro || first?.kind === 'enumerator' ? first : undefined,
    };
  }

  isReference(type: TypeRef | undefined): boolean {
    return isReference(type) || this.resolver.references.has(type, this.fn);
  }

  shapeOf(written: TypeRef | undefined): DataShape {
    if (!written) return {isReference: false, isConst: false, isNumber: false};
    const {names} = this.resolver;
    const resolved = this.resolve(written);
    const {pointers, isConst} = resolved.isOpen ? outlineOf(written) : resolved;
    const dataField = dataFieldOf(resolved, this.resolver.types);
    const isView = !!dataField || [resolved.name, ...namesIn(written)].some(isArrayType(this.fn.dialect));
    // A plain `T` may be a pointer itself.
    const rank = isView || (resolved.isOpen && pointers === 0 && !this.isReference(written)) ? undefined : pointers;
    const isValue = rank === 0 && !resolved.isOpen;
    return {
      rank,
      isReference: this.isReference(written) && rank === 0,
      // The `const` of a view's elements stands in its first argument: `View<const float*>`.
      isConst: isView
        ? !!resolved.args?.[0]?.isConst
        : !!isConst && (rank === 1 || (this.isReference(written) && rank === 0)),
      isView,
      dataField,
      isOpen: resolved.isOpen && pointers === 0,
      isNumber: isValue && isBuiltInType(resolved.name),
      isInteger: isValue && isArithmetic(resolved) && /\b(int|long|short)$/.test(resolved.name),
      isUnsigned: (isValue && /^(unsigned (int|long)|(std::)?(size_t|uint(32|64)_t))/.test(resolved.name)) || undefined,
      hasAssignment: !!resolved.classes?.some((owner) => names.membersOf(owner, 'operator=').some(({body}) => body)),
    };
  }

  fieldsOf(type: TypeRef): Entity[] {
    const {classes = [], pointers} = this.resolve(type);
    const lineage = reachable(classes.length === 1 && pointers < 2 ? classes : [], (owner) =>
      this.resolver.basesOf(owner),
    );
    return [...lineage]
      .reverse()
      .flatMap(({members = []}) => members.filter(({kind, isConstant}) => kind === 'field' && !isConstant));
  }

  layoutOf(type: TypeRef, numberOf: Parameters<Scope['layoutOf']>[1]): Layout | undefined {
    return layoutOf(type, this, this.resolver.types, numberOf);
  }

  select({overloads: all, explicit, outer: receiver}: Overloaded, typesOf?: () => (Type | undefined)[]): Selection {
    const {overloads, types} = this.resolver;
    const fitting = explicit ? prefer(all, (fn) => takesTemplateArgs(fn, explicit)) : all;
    const args = (): ArgumentTypes => ({types: typesOf?.() ?? [], explicit, receiver});
    const special = explicit ? fitting.filter((fn) => fn.specializes && types.fits(fn, explicit)) : [];
    const byName = special.length > 0 ? special : prefer(fitting, ({specializes}) => !specializes);
    const chosen = typesOf && fitting.length > 1 ? overloads.choose(fitting, args()).chosen : [];
    const callees = chosen.length > 0 ? chosen : byName;
    return {
      target: callees.length > 1 ? this.calls.settle(callees) : {callees},
      bindingsOf: (fn) =>
        (isGeneric(fn)
          ? (overloads.spelledOut(fn, explicit) ??
            overloads.bindingsOf(fn, args()) ??
            overloads.bindingsOf(fn, {types: [], explicit, receiver}))
          : undefined) ?? NO_BINDINGS,
    };
  }

  /** The pointer's type may be an alias: `using Step = void (*)(float*, int)`. */
  narrow(overloads: Entity[], pointer: TypeRef): Entity[] {
    const named = outlineOf(pointer).base;
    const {base} = outlineOf(
      (named.kind === 'name' && this.resolver.names.lookup(nameOfType(named), this.fn)[0]?.type) || pointer,
    );
    if (base.kind !== 'function') return overloads;
    const types = base.params.map((type) => this.resolve(type));
    // Template arguments may tell them apart later, so only the parameters count here.
    const counted = prefer(overloads, (fn) => takesCount(fn, types.length));
    const {chosen} = counted.some(isGeneric) ? {chosen: []} : this.resolver.overloads.choose(counted, {types});
    return chosen.length > 0 ? chosen : counted;
  }

  bindLambda(
    {params, templateParams = []}: Lambda,
    explicit: Type[],
    typesOf: () => (Type | undefined)[],
  ): [string, Type][] {
    const {locals} = this.fn.body!;
    const bound = new Map<string, Type>();
    templateParams.forEach(({name, isVariadic, type}, i) => {
      const given = isVariadic ? explicit[i] && toPack(explicit.slice(i)) : explicit[i];
      if (given) bound.set(name, (type && this.resolver.convert(given, this.resolve(type))) || given);
    });
    const open = templateParams.filter(({name}) => !bound.has(name));
    const isAuto = (local: number): boolean => isBasedOn(locals[local]!.type, 'auto');
    const types = open.length > 0 || params.some(isAuto) ? typesOf() : [];
    const patterns = this.with(open.map(({name}) => [name, {...openType(name), isDeduced: true}]));
    params.forEach((local, i) => {
      const [written, given] = [locals[local]!.type, types[i]];
      if (given && isAuto(local)) bound.set(localTypeName(local), given);
      else if (given && written && open.length > 0) unify(patterns.resolve(written), given, bound);
    });
    return [...bound];
  }
}
