/** A resolved type or template argument, and the questions that need no look-up. */
import {memoize, memoizeWeakly} from '../model/collections.js';
import type {Entity} from './entity.js';

export interface Type {
  name: string;
  pointers: number;
  isConst?: boolean;
  isVolatile?: boolean;
  args?: Type[];
  /** The class, or the specializations of it that may apply. */
  classes?: Entity[];
  /** The enum that it is. */
  enumeration?: Entity;
  /** For a class inside a template: the arguments of that template. */
  scope?: Bindings;
  /** Could be any type: a template parameter, or an alias that differs by `#if`. */
  isOpen?: boolean;
  /** It is open only because `#if` branches disagree on it, so its name says what it is in any one build. */
  isByBuild?: boolean;
  /** The template parameter that keeps it open. */
  dependsOn?: string;
  /** How an open type was written, where its name lacks template arguments. */
  text?: string;
  /** It is a member of a template outside the project, whose arguments its name lacks. */
  isVague?: boolean;
  /** A template parameter of the function being called, to be deduced. */
  isDeduced?: boolean;
  /** Its outermost level is an array, and not a pointer. */
  isArray?: boolean;
  /** An alias on the way has attributes that change its size or alignment. */
  hasOwnLayout?: boolean;
  /** These three are for a template argument that is no type: a number, a function, or the `args` of a pack. */
  value?: number;
  functions?: Entity[];
  isPack?: boolean;
  /** A number that comes from a macro, which another build may define otherwise. */
  isMacro?: boolean;
}

export type Bindings = ReadonlyMap<string, Type>;

export const NO_BINDINGS: Bindings = new Map();
/** What `enable_if_t<false>` is. It rules out the overload or the specialization that names it. */
export const FAILURE: Type = {name: 'failure', pointers: 0, classes: []};

export const ARITHMETIC = /^(bool|float|double|long double|(unsigned |signed )?(char|short|int|long|long long))$/;
export const VECTOR = /^(u?(?:char|short|int|long|longlong)|float|double)([1-4])$/;

/** Whether the name is one that no typedef outside the project could stand behind. */
export function isBuiltInType(name: string): boolean {
  return ARITHMETIC.test(name) || VECTOR.test(name) || /^(void|dim3|nullptr|__half2?|__nv_bfloat162?)$/.test(name);
}

/** The type with other qualifiers. */
export function qualify(type: Type, pointers: number, isConst: boolean | undefined): Type {
  return {...type, pointers, isConst};
}

export function openType(name: string, dependsOn?: string): Type {
  return {name, pointers: 0, isOpen: true, dependsOn};
}

export function toNumber(value: number): Type | undefined {
  return Number.isSafeInteger(value) ? {name: String(value), pointers: 0, value} : undefined;
}

export function toFlag(holds: boolean): Type {
  return {name: String(holds), pointers: 0, value: Number(holds)};
}

export const isSelfEvident = memoize(isBuiltInType);

/** Whether a type of another name is surely another type. */
export function isClosed({name, classes, functions, value, isOpen}: Type): boolean {
  return !isOpen && ((classes ?? functions ?? value) !== undefined || isSelfEvident(name) || name.startsWith('enum '));
}

export function isArithmetic({name, pointers}: Type): boolean {
  return pointers === 0 && (ARITHMETIC.test(name) || name.startsWith('enum '));
}

/** Whether it is the same in every instance that has it. */
export const isConcrete = memoizeWeakly(
  ({isOpen, isByBuild, isVague, args = [], scope}: Type): boolean =>
    (!isOpen || !!isByBuild) && !isVague && [...args, ...(scope?.values() ?? [])].every(isConcrete),
);

/** How many names it is made of. */
export const sizeOf = memoizeWeakly(({args = [], scope}: Type): number =>
  [...args, ...(scope?.values() ?? [])].reduce((size, part) => size + sizeOf(part), 1),
);

/** Whether two types are the same: yes, no, or undefined if that can't be told. Binds deduced parameters on the way. */
export function unify(pattern: Type, type: Type, bindings?: Map<string, Type>): boolean | undefined {
  if (pattern.isDeduced) {
    if (type.pointers < pattern.pointers) return isClosed(type) ? false : undefined;
    const bound = bindings?.get(pattern.name);
    const isWhole = pattern.pointers === 0 && !pattern.isConst;
    const found = isWhole ? type : qualify(type, type.pointers - pattern.pointers, type.isConst && !pattern.isConst);
    if (bound) return unify(bound, found);
    bindings?.set(pattern.name, found);
    return true;
  }
  if (pattern.value !== undefined && type.value !== undefined) return pattern.value === type.value;
  if (pattern.name !== type.name || pattern.pointers !== type.pointers) {
    // Only the one with no more pointers than the other could turn out to be that other.
    const differs =
      (pattern.pointers > type.pointers || isClosed(pattern)) && (type.pointers > pattern.pointers || isClosed(type));
    return differs ? false : undefined;
  }
  return pattern.args && type.args ? unifyAll(pattern.args, type.args, bindings) : true;
}

export function unifyAll(patterns: Type[], types: Type[], bindings?: Map<string, Type>): boolean | undefined {
  const verdicts = patterns.map((pattern, i) => {
    // `Shape<Extents...>` takes all the rest.
    if (pattern.isPack && pattern.isDeduced) return unify(pattern, toPack(types.slice(i)), bindings);
    return i < types.length ? unify(pattern, types[i]!, bindings) : true;
  });
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

export function toPack(args: Type[]): Type {
  return {name: '...', pointers: 0, args, isPack: true};
}

/** A list of template arguments with its packs spread. */
export function spread(args: Type[]): Type[] {
  return args.flatMap((arg) => (arg.isPack && arg.args ? arg.args : arg));
}

/** Whether a template argument is all that it will be. A lambda's type has no name, and yet is not open. */
export function isSettled(type: Type): boolean {
  return type.isPack && type.args ? type.args.every(isSettled) : isConcrete(type) || type.classes?.length === 0;
}
