import type {TypeRef} from '../../facts/expressions.js';
import {isArray, namedType, nameOfType, outlineOf, pathType, templateArgsIn} from '../../facts/types.js';
import {memoize, prefer} from '../../model/collections.js';
import type {Entity, Unit} from '../program.js';
import {ARITHMETIC, canonicalName, isBuiltInType} from './built-ins.js';
import {seesGlobalsOnly, type CppNames} from './names.js';

export interface Type {
  name: string;
  pointers: number;
  isConst?: boolean;
  isVolatile?: boolean;
  args?: Type[];
  /** The class, or the specializations of it that may apply. */
  classes?: Entity[];
  /** Could be any type: a template parameter, or an alias that differs by `#if`. */
  isOpen?: boolean;
  /** A template parameter of the function being called, to be deduced. */
  isDeduced?: boolean;
  /** Its outermost level is an array, and not a pointer. */
  isArray?: boolean;
  /** An alias on the way has attributes that change its size or alignment. */
  hasOwnLayout?: boolean;
}

/** The type with other qualifiers. */
export function qualify(type: Type, pointers: number, isConst: boolean | undefined): Type {
  return {...type, pointers, isConst};
}

function openType(name: string, isDeduced?: boolean): Type {
  return {name, pointers: 0, isOpen: true, isDeduced};
}

export type Bindings = ReadonlyMap<string, Type>;

const NO_BINDINGS: Bindings = new Map();
const MAX_DEPTH = 8;

const isSelfEvident = memoize((name: string): boolean => isBuiltInType(name) || /^(\d+|true|false)$/.test(name));

/** The resolved base with the pointers and qualifiers that the written type puts around it. */
function wrap(base: Type, written: TypeRef): Type {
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
function qualifierIn({path}: TypeRef & {kind: 'name'}): TypeRef {
  const outer = path.slice(0, -1);
  const text = outer.map(({name, args}) => namedType(name, args).text).join('::');
  return pathType(outer, text);
}

/** Whether a type of another name is surely another type. */
export function isClosed({name, classes, isOpen}: Type): boolean {
  return !isOpen && (classes !== undefined || isSelfEvident(name) || name.startsWith('enum '));
}

export function isArithmetic({name, pointers}: Type): boolean {
  return pointers === 0 && (ARITHMETIC.test(name) || name.startsWith('enum '));
}

/** Whether two types are the same: yes, no, or undefined if that can't be told. Binds deduced parameters on the way. */
export function unify(pattern: Type, type: Type, bindings?: Map<string, Type>): boolean | undefined {
  if (pattern.isDeduced) {
    if (type.pointers < pattern.pointers) return isClosed(type) ? false : undefined;
    const bound = bindings?.get(pattern.name);
    const found = pattern.pointers === 0 ? type : qualify(type, type.pointers - pattern.pointers, type.isConst);
    if (bound) return unify(bound, found) !== false;
    bindings?.set(pattern.name, found);
    return true;
  }
  if (pattern.name !== type.name || pattern.pointers !== type.pointers) {
    // Only the one with no more pointers than the other could turn out to be that other.
    const differs =
      (pattern.pointers > type.pointers || isClosed(pattern)) && (type.pointers > pattern.pointers || isClosed(type));
    return differs ? false : undefined;
  }
  return pattern.args && type.args ? unifyAll(pattern.args, type.args, bindings) : true;
}

function unifyAll(patterns: Type[], types: Type[], bindings?: Map<string, Type>): boolean | undefined {
  const verdicts = patterns.map((pattern, i) => (i < types.length ? unify(pattern, types[i]!, bindings) : true));
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

/** Resolves types as written to the classes and built-in types that they mean. */
export class CppTypes {
  /** A file's plain global functions all see the same types, so they go by the file. */
  private known = memoize<Entity | Unit, Map<string, Type>>(() => new Map());
  /** The function's template parameters, each waiting to be deduced. */
  readonly placeholders = memoize(
    (template: Entity): Bindings => new Map(template.templateParams?.map(({name}) => [name, openType(name, true)])),
  );

  constructor(private readonly names: CppNames) {}

  resolve(written: TypeRef, from: Entity, bindings: Bindings = NO_BINDINGS, depth: number = 0): Type {
    const known = bindings.size === 0 && depth === 0 ? this.known(seesGlobalsOnly(from) ? from.unit : from) : undefined;
    let type = known?.get(written.text);
    if (!type) {
      const {base, pointers} = outlineOf(written);
      const name = base.kind === 'function' && pointers > 0 ? 'function' : canonicalName(base);
      const resolved =
        isSelfEvident(name) || name === 'function'
          ? {name, pointers: 0}
          : base.kind === 'name' && depth <= MAX_DEPTH
            ? this.resolveName(base, from, bindings, depth + 1)
            : undefined;
      type = wrap(resolved ?? openType(name), written);
      known?.set(written.text, type);
    }
    return type;
  }

  /** Drops the types that were resolved while some bases and aliases were still being resolved. */
  forgetTypes(): void {
    this.known = memoize(() => new Map());
  }

  /** The alias that a name means, if it has one definition and no template has a say in it. */
  plainAliasOf(type: TypeRef, from: Entity): Entity | undefined {
    const [alias, ...rivals] = templateArgsIn(type).length > 0 ? [] : this.names.lookup(nameOfType(type), from);
    const isPlain = alias?.kind === 'alias' && !alias.templateParams && !alias.owner?.templateParams;
    return isPlain && rivals.every((rival) => rival.type?.text === alias.type!.text) ? alias : undefined;
  }

  private isTemplateParam(name: string, from: Entity | undefined): boolean {
    return (
      !!from && (!!from.templateParams?.some((param) => param.name === name) || this.isTemplateParam(name, from.owner))
    );
  }

  private resolveName(
    written: TypeRef & {kind: 'name'},
    from: Entity,
    bindings: Bindings,
    depth: number,
  ): Type | undefined {
    const name = nameOfType(written);
    if (bindings.has(name)) return bindings.get(name);
    if (name === 'auto' || this.isTemplateParam(name, from)) return undefined;
    const first = written.path[0]!.name;
    const last = written.path.at(-1)!;
    const args = last.args?.map((arg) => this.resolve(arg, from, bindings, depth));
    // In `Tile<T>::Row` and `T::Row`, the qualifier is a type to resolve, where in `ns::Row` it is only a part of the name.
    const isMember =
      written.path.some((segment) => segment !== last && segment.args) ||
      (first !== name && (bindings.has(first) || this.isTemplateParam(first, from)));
    const outer = isMember ? this.resolve(qualifierIn(written), from, bindings, depth) : undefined;
    const entities = outer
      ? (outer.classes ?? []).flatMap((type) => this.names.membersOf(type, last.name))
      : this.names.lookup(name, from, from.kind === 'class');
    const types = entities.filter(
      ({kind, isConstant}) =>
        kind === 'class' || kind === 'enum' || kind === 'alias' || (kind === 'macro' && isConstant),
    );
    const [found] = types;
    if (!found)
      return entities.length > 0 || (outer && (outer.isOpen || outer.classes))
        ? undefined
        : {name: this.names.externalName(name, from), pointers: 0, args};
    if (found.kind === 'enum') return {name: `enum ${found.qualified}`, pointers: 0};
    const classes = types.filter(({kind}) => kind === 'class');
    if (found.kind === 'class')
      return {name: found.qualified, pointers: 0, args, classes: this.specialize(classes, args)};

    const targetOf = (alias: Entity): TypeRef | undefined => alias.type ?? alias.standsFor;
    const target = targetOf(found);
    if (!target || !types.every((alias) => targetOf(alias)?.text === target.text)) return undefined;
    const inherited = outer ? this.bindingsOf(outer, found.owner) : found.owner ? bindings : NO_BINDINGS;
    const type = this.resolve(
      target,
      found,
      args ? new Map([...inherited, ...this.bind(found, args)]) : inherited,
      depth,
    );
    return found.hasOwnLayout ? {...type, hasOwnLayout: true} : type;
  }

  private specialize(classes: Entity[], args: Type[] | undefined): Entity[] {
    if (classes.length < 2 || !args) return classes;
    const fits = classes.map((type) => type.specializes && this.fits(type, args));
    const sure = classes.filter((_, i) => fits[i]);
    return sure.length > 0
      ? prefer(sure, ({templateParams}) => !templateParams?.length)
      : classes.filter((_, i) => fits[i] !== false);
  }

  /** Whether a specialization applies to these template arguments. */
  fits(special: Entity, args: Type[], bindings: Map<string, Type> = new Map()): boolean | undefined {
    return unifyAll(this.patternOf(special), args, bindings);
  }

  private readonly patterns = new Map<Entity, Type[]>();

  /** A specialization's arguments, with its own template parameters to be deduced. */
  patternOf(special: Entity): Type[] {
    if (!this.patterns.has(special)) {
      // A specialization may name its own template among its arguments.
      this.patterns.set(special, [openType('')]);
      this.patterns.set(
        special,
        special.specializes!.map((arg) => this.resolve(arg, special, this.placeholders(special))),
      );
    }
    return this.patterns.get(special)!;
  }

  bind(template: Entity, args: Type[]): Map<string, Type> {
    const bindings = new Map<string, Type>();
    if (template.specializes) this.fits(template, args, bindings);
    else
      template.templateParams?.forEach(
        ({name, isVariadic}, i) => args[i] && !isVariadic && bindings.set(name, args[i]),
      );
    return bindings;
  }

  /** What the template parameters of `owner` are in an object of this type. */
  bindingsOf(type: Type | undefined, owner: Entity | undefined): Bindings {
    return type?.args && owner && type.classes?.includes(owner) ? this.bind(owner, type.args) : NO_BINDINGS;
  }
}
