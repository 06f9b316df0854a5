import type {TypeRef} from '../../../facts/expressions.js';
import {isArray, namedType, nameOfType, outlineOf, pathType, templateArgsIn} from '../../../facts/types.js';
import {isOpenType} from '../../../libraries/device-names.js';
import {isGeneric, type Entity, type Unit} from '../../../meaning/entity.js';
import {
  isConcrete,
  isSelfEvident,
  NO_BINDINGS,
  openType,
  sizeOf,
  spread,
  toFlag,
  type Bindings,
  type Type,
} from '../../../meaning/type.js';
import {memoizeWeakly, unique} from '../../../model/collections.js';
import {canonicalName} from './built-ins.js';
import {CppConstants, type Fold, type TypeSource} from './constants.js';
import {seesGlobalsOnly, type CppNames} from './names.js';
import {applyTrait} from './standard-traits.js';
import {CppTemplates} from './templates.js';

type Name = TypeRef & {kind: 'name'};

/** One question may go this deep and take this many steps. Past either, its answer is open. */
const MAX_DEPTH = 60;
const MAX_STEPS = 1500;
/** While template parameters are open, a long search seldom ends in an answer. */
const MAX_OPEN_STEPS = 30;
/** A recursive template may double its arguments at each step. */
const MAX_TYPE_SIZE = 300;

/** The resolved base with the pointers and qualifiers that the written type puts around it. */
function wrap(base: Type, written: TypeRef): Type {
  if (!('of' in written)) return base;
  const {pointers, isConst, qualifiers} = outlineOf(written);
  // After `using Pointer = float*`, a `const Pointer` is a constant pointer to data that may change.
  const isPointer = base.pointers > 0 && !base.isArray;
  return {
    ...base,
    pointers: base.pointers + pointers,
    isConst: (isConst && !isPointer) || base.isConst,
    isVolatile: qualifiers.includes('volatile'),
    isArray: pointers > 0 ? isArray(written) : base.isArray,
  };
}

/** The type that stands before a name's last part. */
function qualifierIn({path, isLocal}: Name): TypeRef {
  const outer = path.slice(0, -1);
  const text = outer.map(({name, args}) => namedType(name, args).text).join('::');
  return {...pathType(outer, text), isLocal};
}

function encloses(owner: Entity, inner: Entity | undefined): boolean {
  return !!inner && (inner === owner || encloses(owner, inner.owner));
}

function isOpenIn(from: Entity, bindings: Bindings): boolean {
  return bindings.size === 0 ? isGeneric(from) : ![...bindings.values()].every(isConcrete);
}

export function isTemplateParam(name: string, from: Entity | undefined): boolean {
  if (!from) return false;
  const isOwn = from.templateParams?.some((param) => param.name === name) || from.body?.openNames?.includes(name);
  return isOwn || isTemplateParam(name, from.owner);
}

/** `is_fast<A>::value` and `is_fast<B>::value` have one name, so their text has to tell them apart. */
function undecided({name, text, path}: Name, outer: Type | undefined): Type {
  const type = openType(name, outer?.dependsOn);
  return path.some(({args}) => args) ? {...type, text} : type;
}

/** Resolves types and template arguments as written to the classes, built-in types and values that they mean. */
export class CppTypes implements TypeSource {
  readonly templates: CppTemplates = new CppTemplates(this);
  readonly constants: CppConstants;
  /** A file's plain global functions all see the same types, so they go by the file. */
  private readonly known = memoizeWeakly<Entity | Unit, Map<string | TypeRef, Type>>(() => new Map());
  /** What a member of a class means for one set of its arguments, with the steps that it took to find. */
  private readonly members = memoizeWeakly<Bindings, Map<Entity, {type: Type | undefined; steps: number}>>(
    () => new Map(),
  );
  private readonly ownBindings = new WeakMap<Type, {owner: Entity; bindings: Bindings}>();
  /** How often a search was stopped. */
  private cuts = 0;
  private depth = 0;
  private stepsLeft = 0;

  constructor(
    private readonly names: CppNames,
    fold: Fold,
  ) {
    this.constants = new CppConstants(this, fold);
  }

  satisfies(argument: Type, declared: TypeRef, from: Entity): boolean | undefined {
    const [concept] = declared.kind === 'name' ? this.names.lookup(declared.name, from) : [];
    if (!concept?.demands) return true;
    if (concept.demands.length === 0) {
      const {value} = this.constants.ofEntity(concept, this.templates.bind(concept, [argument])) ?? {};
      return value === undefined ? undefined : value !== 0;
    }
    const [type, rival] = argument.classes ?? [];
    if (!type || rival || type.isDeclaration || argument.pointers > 0) return undefined;
    const hasAll = concept.demands.every((name) => this.names.membersOf(type, name).length > 0);
    // A base from outside the project may have the rest.
    return hasAll || (type.bases?.length ? undefined : false);
  }

  step<T>(answer: () => T | undefined, allowed: number = MAX_STEPS): T | undefined {
    if (this.depth === 0) this.stepsLeft = allowed;
    if (this.depth > MAX_DEPTH || this.stepsLeft-- <= 0) {
      this.cuts++;
      return undefined;
    }
    this.depth++;
    const found = answer();
    this.depth--;
    return found;
  }

  resolve(written: TypeRef, from: Entity, bindings: Bindings = NO_BINDINGS): Type {
    // Only whole questions are remembered, since the answer to a part depends on the steps that were left.
    const isWhole = this.depth === 0 && bindings.size === 0 && !this.names.isSettling;
    const isShared = !written.isLocal && seesGlobalsOnly(from);
    const known = isWhole ? this.known(isShared ? from.unit : from) : undefined;
    const key = written.isLocal ? written : written.text;
    let type = known?.get(key);
    if (!type) {
      const {base, pointers} = outlineOf(written);
      const name = base.kind === 'function' && pointers > 0 ? 'function' : canonicalName(base);
      const isPlain = isSelfEvident(name) || name === 'function';
      const allowed = this.depth === 0 && !isPlain && isOpenIn(from, bindings) ? MAX_OPEN_STEPS : MAX_STEPS;
      const resolve = (): Type | undefined => this.resolveBase(base, from, bindings);
      // Passing a template's own parameters on is no search, though there may be twenty of them.
      const isFree =
        this.depth > 0 &&
        base.kind === 'name' &&
        !base.constant &&
        !base.path[0]!.args &&
        (bindings.has(base.name) || isTemplateParam(base.name, from));
      const resolved = isPlain ? {name, pointers: 0} : isFree ? resolve() : this.step(resolve, allowed);
      type = wrap(resolved ?? openType(name), written);
      known?.set(key, type);
    }
    return type;
  }

  bind(template: Entity, args: Type[], outer?: Bindings): Map<string, Type> {
    return this.templates.bind(template, args, outer);
  }

  fits(special: Entity, args: Type[]): boolean | undefined {
    return this.templates.fits(special, args);
  }

  convert(value: Type | undefined, to: Type): Type | undefined {
    return this.constants.convert(value, to);
  }

  /** Whether no question is under way, so that an answer does not depend on the steps that were left. */
  get isIdle(): boolean {
    return this.depth === 0;
  }

  /** The alias that a name means, if it has one definition and no template has a say in it. */
  plainAliasOf(type: TypeRef, from: Entity): Entity | undefined {
    const [alias, ...rivals] = templateArgsIn(type).length > 0 ? [] : this.names.lookup(nameOfType(type), from);
    const isPlain = alias?.kind === 'alias' && !alias.templateParams && !alias.owner?.templateParams;
    return isPlain && rivals.every((rival) => rival.type?.text === alias.type!.text) ? alias : undefined;
  }

  /** In `Tile<T>::Row` and `T::Row`, the qualifier is a type to resolve, where in `ns::Row` it is only a part of the name. */
  qualifierOf(written: TypeRef, from: Entity, bindings: Bindings): Type | undefined {
    if (written.kind !== 'name' || written.path.length < 2) return undefined;
    const outer = written.path.slice(0, -1);
    const first = outer[0]!.name;
    const isAlias = (count: number): boolean =>
      this.names.lookup(
        outer
          .slice(0, count)
          .map(({name}) => name)
          .join('::'),
        from,
      )[0]?.kind === 'alias';
    const isType =
      outer.some(({args}) => args) ||
      first.startsWith('#') ||
      bindings.has(first) ||
      isTemplateParam(first, from) ||
      outer.some((_, i) => isAlias(i + 1));
    return isType ? this.resolve(qualifierIn(written), from, bindings) : undefined;
  }

  /** The class that a member is being read in, with the arguments that it has there. */
  selfOf(owner: Entity, bindings: Bindings): Type {
    const written = owner.specializes ?? owner.templateParams?.map(({name}) => namedType(name));
    const args = bindings.size > 0 ? written?.map((arg) => this.resolve(arg, owner, bindings)) : undefined;
    const scope = isGeneric(owner.owner) ? this.inheritedBy(owner, bindings) : undefined;
    return {name: owner.qualified, pointers: 0, classes: [owner], args: args && spread(args), scope};
  }

  /** Those of the bindings that belong to the classes around an entity. */
  private inheritedBy({owner}: Entity, bindings: Bindings): Bindings {
    return new Map([...bindings].filter(([name]) => isTemplateParam(name, owner)));
  }

  private inBases<T>(type: Type, ask: (base: Type) => T): T[] | undefined {
    const [owner, rival] = type.classes ?? [];
    if (!owner?.bases?.length || rival) return undefined;
    const askEach = (): T[] => {
      const bindings = this.bindingsOf(type, owner);
      return owner.bases!.map((base) => ask(this.resolve(base, owner, bindings)));
    };
    return this.step(askEach, isConcrete(type) ? MAX_STEPS : MAX_OPEN_STEPS);
  }

  /** The members of that name, also in a base that the template's arguments choose. */
  membersOf(type: Type, name: string): Entity[] {
    const {classes = []} = type;
    const found = unique(classes.flatMap((owner) => this.names.membersOf(owner, name)));
    if (!(type.args ?? type.scope) || found[0]?.owner === classes[0]) return found;
    const inherited = this.inBases(type, (base) => this.membersOf(base, name))?.flat();
    return inherited?.length && inherited[0]!.name !== inherited[0]!.owner?.name ? inherited : found;
  }

  /** What the template parameters of `owner` are in an object of this type, which may be derived from it. */
  bindingsOf(type: Type | undefined, owner: Entity | undefined): Bindings {
    if (!type?.classes || !isGeneric(owner)) return NO_BINDINGS;
    if (type.classes.includes(owner!)) return type.args ? this.bindOnce(type, owner!) : (type.scope ?? NO_BINDINGS);
    if (encloses(owner!, type.classes[0])) return type.scope ?? NO_BINDINGS;
    const ofBases = this.inBases(type, (base) => this.bindingsOf(base, owner));
    return ofBases?.find(({size}) => size > 0) ?? NO_BINDINGS;
  }

  /** One type gives the very same bindings each time, so that what its members mean can be remembered by them. */
  private bindOnce(type: Type, owner: Entity): Bindings {
    const known = this.ownBindings.get(type);
    if (known?.owner === owner) return known.bindings;
    const {cuts} = this;
    const bindings = this.templates.bind(owner, type.args!, type.scope);
    if (this.cuts === cuts && !this.names.isSettling) this.ownBindings.set(type, {owner, bindings});
    return bindings;
  }

  /** A remembered answer costs the steps that it once took, so that it does not matter which question came first. */
  private meaningOfMember(entities: Entity[], scope: Bindings): Type | undefined {
    const known = this.members(scope);
    const found = known.get(entities[0]!);
    if (found && found.steps <= this.stepsLeft) {
      this.stepsLeft -= found.steps;
      return found.type;
    }
    const {cuts, stepsLeft} = this;
    const type = this.meaningOf(entities, undefined, scope);
    if (this.cuts === cuts) known.set(entities[0]!, {type, steps: stepsLeft - this.stepsLeft});
    return type;
  }

  /** What the template parameters of a member's class are, where `from` names the member with no object and no qualifier. */
  bindingsAround({owner}: Entity, from: Entity, bindings: Bindings): Bindings {
    const home = owner?.kind === 'enum' ? owner.owner : owner;
    if (!home || !isGeneric(home)) return NO_BINDINGS;
    if (encloses(home, from)) return bindings;
    return from.owner ? this.bindingsOf(this.selfOf(from.owner, bindings), home) : NO_BINDINGS;
  }

  private resolveBase(base: TypeRef, from: Entity, bindings: Bindings): Type | undefined {
    if (base.constant) return this.constants.ofArgument(base.constant, from, bindings);
    // A lambda that is read apart has other variables than the function whose aliases it sees.
    if (base.kind === 'local' && from.body?.locals[base.index]?.name === base.text)
      return this.constants.valueOf({op: 'local', index: base.index}, from, bindings);
    return base.kind === 'name' ? this.resolveName(base, from, bindings) : undefined;
  }

  private resolveName(written: Name, from: Entity, bindings: Bindings): Type | undefined {
    const {name} = written;
    const last = written.path.at(-1)!;
    if (name === 'true' || name === 'false') return toFlag(name === 'true');
    const bound = bindings.get(name);
    if (bound && !last.args) return bound;
    // `decltype(x)` is read as the name `#3`, after the variable's index.
    const declared =
      name.startsWith('#') && written.path.length === 1 ? from.body?.locals[Number(name.slice(1))]?.type : undefined;
    if (declared) return this.resolve(declared, from, bindings);
    if (name === 'auto' || (!bound && isTemplateParam(name, from)))
      return openType(name, name === 'auto' ? undefined : name);
    const args = last.args && spread(last.args.map((arg) => this.resolve(arg, from, bindings)));
    if (args && args.reduce((size, arg) => size + sizeOf(arg), 0) > MAX_TYPE_SIZE) return undefined;
    // A template that is itself an argument gets its own here: `Op<float>`.
    if (bound) return {...bound, args, classes: bound.classes && this.templates.specialize(bound.classes, args)};

    const outer = this.qualifierOf(written, from, bindings);
    const entities = outer ? this.membersOf(outer, last.name) : this.lookup(name, from, args);
    const [first] = entities;
    if (!first) return this.outside(written, from, args, outer);
    const scope = outer
      ? this.bindingsOf(outer, first.owner?.kind === 'enum' ? first.owner.owner : first.owner)
      : this.bindingsAround(first, from, bindings);
    if (first.kind === 'class' && !args && !outer && encloses(first, from)) return this.selfOf(first, bindings);
    const isMember = scope.size > 0 && !args && entities.length === 1 && !this.names.isSettling;
    const found = isMember ? this.meaningOfMember(entities, scope) : this.meaningOf(entities, args, scope);
    return found ?? undecided(written, outer);
  }

  /** Inside a class, its bare name is that class, and its name with arguments is the template: `Matrix<T, 3, 3>`. */
  private lookup(name: string, from: Entity, args: Type[] | undefined): Entity[] {
    const entities = this.names.lookup(name, from, from.kind === 'class');
    const [own] = entities;
    if (!args || own?.kind !== 'class' || !encloses(own, from)) return entities;
    return own.owner
      ? this.names.membersOf(own.owner, own.name)
      : this.names.fromNamespace(own.name, own.scope, from.unit);
  }

  private outside(written: Name, from: Entity, args: Type[] | undefined, outer: Type | undefined): Type | undefined {
    if (written.name.startsWith('#') && !outer) return undefined;
    if (isOpenType(written.name)) return openType(written.name);
    if (outer?.isOpen ?? outer?.classes)
      return this.inheritedTrait(outer!, written.path.at(-1)!.name) ?? undecided(written, outer);
    const type = {
      name: this.names.externalName(canonicalName(written), from),
      pointers: 0,
      args,
      isVague: !!outer || undefined,
    };
    const applied = outer ? applyTrait(outer, written.path.at(-1)!.name) : args && applyTrait(type);
    return applied === null || !(outer ?? args) ? type : applied;
  }

  /** The `value` of `struct IsWide<double> : std::true_type {}`. */
  private inheritedTrait(type: Type, member: string): Type | undefined {
    const ask = (base: Type): Type | undefined =>
      base.classes ? this.inheritedTrait(base, member) : (applyTrait(base, member) ?? undefined);
    return /^(value|type)$/.test(member) && !type.isOpen ? this.inBases(type, ask)?.find(Boolean) : undefined;
  }

  /** What the entities of one name stand for, given the arguments of the class around them. */
  private meaningOf(entities: Entity[], args: Type[] | undefined, scope: Bindings): Type | undefined {
    const ofKind = (wanted: Entity['kind']): Entity[] => entities.filter(({kind}) => kind === wanted);
    const found = entities.find(({kind}) => kind === 'class' || kind === 'enum' || kind === 'alias') ?? entities[0]!;
    const inner = scope.size > 0 ? this.inheritedBy(found, scope) : undefined;
    const named = {name: found.qualified, pointers: 0, args, scope: inner?.size ? inner : undefined};
    if (found.kind === 'enum') return {name: `enum ${found.qualified}`, pointers: 0, enumeration: found};
    if (found.kind === 'class') return {...named, classes: this.templates.specialize(ofKind('class'), args)};
    if (found.kind === 'function') return {...named, functions: ofKind('function')};

    const rivals = this.templates.specialize(ofKind(found.kind), args);
    const definitionOf = ({kind, type, init}: Entity): string | undefined => (kind === 'alias' ? type : init)?.text;
    const [chosen = found] = rivals;
    if (!rivals.every((rival) => definitionOf(rival) === definitionOf(chosen)))
      return (chosen.owner ?? chosen.templateParams) ? undefined : {...openType(found.name), isByBuild: true};
    const bindings = args ? this.templates.bind(chosen, args, scope) : scope;
    const target = chosen.kind === 'alias' ? chosen.type : chosen.isConstant ? chosen.standsFor : undefined;
    if (!target || target.kind === 'value') return this.constants.ofEntity(chosen, bindings);
    const type = this.resolve(target, chosen, bindings);
    if (chosen.kind === 'macro' && type.value !== undefined) return {...type, isMacro: true};
    return chosen.hasOwnLayout ? {...type, hasOwnLayout: true} : type;
  }
}
