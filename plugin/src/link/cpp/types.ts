import {memoize, memoizeLast, prefer} from '../../model/collections.js';
import type {Entity, Unit} from '../program.js';
import {partsOf, seesGlobalsOnly, type CppNames} from './names.js';
import {ARITHMETIC, isBuiltIn, parseType, type TypeText} from './type-text.js';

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
}

/** All types have the same fields in the same order, which keeps overload resolution fast. */
export function makeType(name: string, pointers: number = 0, args?: Type[], classes?: Entity[]): Type {
  return {
    name,
    pointers,
    isConst: undefined,
    isVolatile: undefined,
    args,
    classes,
    isOpen: undefined,
    isDeduced: undefined,
  };
}

/** The type with other qualifiers. */
export function qualify(
  {name, isVolatile, args, classes, isOpen, isDeduced}: Type,
  pointers: number,
  isConst: boolean | undefined,
): Type {
  return {name, pointers, isConst, isVolatile, args, classes, isOpen, isDeduced};
}

function openType(name: string, isDeduced?: boolean): Type {
  return Object.assign(makeType(name), {isOpen: true, isDeduced});
}

export type Bindings = ReadonlyMap<string, Type>;

const NO_BINDINGS: Bindings = new Map();
const MAX_DEPTH = 8;

const isSelfEvident = memoize((name: string): boolean => isBuiltIn(name) || /^(\d+|true|false)$/.test(name));

function asWritten(base: Type, {pointers, isConst, isVolatile}: TypeText): Type {
  const type = qualify(base, base.pointers + pointers, isConst || base.isConst);
  type.isVolatile = isVolatile;
  return type;
}

/** The type, if it means the same in every function. */
const builtInType = memoize((text: string): Type | undefined => {
  const written = parseType(text);
  return isSelfEvident(written.name) || written.name === 'function'
    ? asWritten(makeType(written.name), written)
    : undefined;
});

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
  private readonly known = memoizeLast<Entity | Unit, Map<string, Type>>(() => new Map());
  /** The function's template parameters, each waiting to be deduced. */
  readonly placeholders = memoize(
    (template: Entity): Bindings => new Map(template.templateParams?.map(({name}) => [name, openType(name, true)])),
  );

  constructor(private readonly names: CppNames) {
    names.classesOf = (text, from) => this.resolve(text, from).classes ?? [];
  }

  resolve(text: string, from: Entity, bindings: Bindings = NO_BINDINGS, depth: number = 0): Type {
    const builtIn = builtInType(text);
    if (builtIn && depth <= MAX_DEPTH) return builtIn;
    const known = bindings.size === 0 && depth === 0 ? this.known(seesGlobalsOnly(from) ? from.unit : from) : undefined;
    let type = known?.get(text);
    if (!type) {
      const written = parseType(text);
      const base = depth > MAX_DEPTH ? undefined : this.resolveName(text, from, bindings, depth + 1);
      type = asWritten(base ?? openType(written.name), written);
      known?.set(text, type);
    }
    return type;
  }

  private isTemplateParam(name: string, from: Entity | undefined): boolean {
    return (
      !!from && (!!from.templateParams?.some((param) => param.name === name) || this.isTemplateParam(name, from.owner))
    );
  }

  private resolveName(text: string, from: Entity, bindings: Bindings, depth: number): Type | undefined {
    const {name, scope, args: written} = parseType(text);
    if (bindings.has(name)) return bindings.get(name);
    if (!/^(?!(auto|decltype)\b)[\w:]+$/.test(name) || this.isTemplateParam(name, from)) return undefined;
    const args = written?.map((arg) => this.resolve(arg, from, bindings, depth));
    const first = partsOf(name)[0]!;
    const outerText =
      scope ??
      (bindings.has(first) || this.isTemplateParam(first, from) ? name.slice(0, name.lastIndexOf('::')) : undefined);
    const outer = outerText === undefined ? undefined : this.resolve(outerText, from, bindings, depth);
    const entities = outer
      ? (outer.classes ?? []).flatMap((type) => this.names.membersOf(type, name.slice(name.lastIndexOf('::') + 2)))
      : this.names.lookup(name, from, from.kind === 'class');
    const types = entities.filter(
      ({kind, isConstant}) =>
        kind === 'class' || kind === 'enum' || kind === 'alias' || (kind === 'macro' && isConstant),
    );
    const [found] = types;
    if (!found)
      return entities.length > 0 || (outer && (outer.isOpen || outer.classes))
        ? undefined
        : makeType(this.names.externalName(name, from), 0, args);
    if (found.kind === 'enum') return makeType(`enum ${found.qualified}`);
    if (found.kind === 'class')
      return makeType(
        found.qualified,
        0,
        args,
        this.specialize(
          types.filter(({kind}) => kind === 'class'),
          args,
          depth,
        ),
      );

    const targetOf = (alias: Entity): string | undefined => alias.type ?? alias.init?.text;
    if (!types.every((alias) => targetOf(alias) === targetOf(found))) return undefined;
    const inherited = outer ? this.bindingsOf(outer, found.owner) : found.owner ? bindings : NO_BINDINGS;
    return this.resolve(
      targetOf(found)!,
      found,
      args ? new Map([...inherited, ...this.bind(found, args)]) : inherited,
      depth,
    );
  }

  private specialize(classes: Entity[], args: Type[] | undefined, depth: number): Entity[] {
    if (classes.length < 2 || !args) return classes;
    const fits = classes.map((type) => type.specializes && this.fits(type, args, undefined, depth));
    const sure = classes.filter((_, i) => fits[i]);
    return sure.length > 0
      ? prefer(sure, ({templateParams}) => !templateParams?.length)
      : classes.filter((_, i) => fits[i] !== false);
  }

  /** Whether a specialization applies to these template arguments. */
  fits(special: Entity, args: Type[], bindings: Map<string, Type> = new Map(), depth: number = 0): boolean | undefined {
    return unifyAll(this.patternOf(special, depth), args, bindings);
  }

  private readonly patterns = new Map<Entity, Type[]>();

  private patternOf(special: Entity, depth: number): Type[] {
    if (!this.patterns.has(special)) {
      // A specialization may name its own template among its arguments.
      this.patterns.set(special, [openType('')]);
      if (depth <= MAX_DEPTH)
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
