import {memoize, memoizeWeakly, prefer} from '../../model/collections.js';
import type {Entity} from '../program.js';
import {parseType} from './type-text.js';
import {isArithmetic, isClosed, unify, type Bindings, type CppTypes, type Type} from './types.js';

/** How well an argument fits a parameter. Undefined is "can't be told". */
const Fit = {none: 0, conversion: 1, promotion: 2, qualification: 3, exact: 4} as const;

export interface Arguments {
  types: (Type | undefined)[];
  /** Explicit template arguments. */
  explicit?: Type[];
  /** The object that a method is called on. */
  receiver?: Type;
}

interface Match {
  fn: Entity;
  fits: (number | undefined)[];
  params: (Type | undefined)[];
  bindings: Map<string, Type>;
  /** For a specialization: whether it is the one that the template arguments name. */
  isNamed?: boolean;
}

const HALF = /^__(half|nv_bfloat16)$/;

function convertsImplicitly(type: Type): boolean {
  return !!type.classes?.some(
    ({bases, members}) => bases?.length || members?.some(({name}) => name.startsWith('operator ')),
  );
}

function isConverter({name, owner, head, params}: Entity): boolean {
  return name === owner!.name && !head?.includes('explicit') && params?.filter((param) => !param.default).length === 1;
}

function takesImplicitly({name, classes}: Type): boolean {
  return name === 'dim3' || !!classes?.some(({members}) => members?.some(isConverter));
}

function isNumber(type: Type): boolean {
  return isArithmetic(type) || (type.pointers === 0 && HALF.test(type.name));
}

function fitOf(param: Type, arg: Type | undefined, bindings: Map<string, Type>): number | undefined {
  if (!arg) return param.isDeduced && param.pointers === 0 ? Fit.exact : undefined;
  if (arg.name === 'nullptr') return param.pointers > 0 ? Fit.conversion : isClosed(param) ? Fit.none : undefined;
  const isPointer = param.pointers > 0 && arg.pointers > 0;
  if (param.pointers === 1 && arg.pointers === 1 && arg.isConst && !param.isConst && !param.isOpen) return Fit.none;
  const isSame = unify(param, arg, bindings);
  if (isSame)
    return isPointer && (!!param.isConst !== !!arg.isConst || !!param.isVolatile !== !!arg.isVolatile)
      ? Fit.qualification
      : Fit.exact;
  if (isPointer && param.name === 'void') return Fit.conversion;
  if (isSame === undefined) return undefined;
  if (isArithmetic(param) && isArithmetic(arg)) {
    const promoted = arg.name === 'float' ? 'double' : /bool|char|short|^enum/.test(arg.name) ? 'int' : undefined;
    return param.name.startsWith('enum ') ? Fit.none : param.name === promoted ? Fit.promotion : Fit.conversion;
  }
  // `0` is a null pointer, and a pointer is a truth value.
  const converts =
    (isNumber(param) && isNumber(arg)) ||
    (param.pointers > 0 && arg.name === 'int' && arg.isConst && !arg.pointers) ||
    (param.name === 'bool' && !param.pointers && arg.pointers > 0);
  return converts || convertsImplicitly(arg) || (param.pointers === 0 && takesImplicitly(param))
    ? Fit.conversion
    : Fit.none;
}

export function takesCount({params = []}: Entity, count: number): boolean {
  if (count === params.length) return true;
  const required = params.filter((param) => param.default === undefined && !param.isVariadic).length;
  return count >= required && (count <= params.length || params.some(({isVariadic}) => isVariadic));
}

/** The parameter types, blind to names, qualifiers and layout. */
export const signatureOf = memoizeWeakly((fn: Entity): string => {
  const own = fn.templateParams?.map(({name}) => name) ?? [];
  const types = (fn.params ?? []).map(({type = ''}) => {
    const {name, pointers, isConst, isReference, args} = parseType(type);
    const text = `${name}<${args ?? ''}>`
      .replace(/\w*::|\s/g, '')
      .replace(/\w+/g, (word) => (own.includes(word) ? `$${own.length - own.indexOf(word)}` : word));
    return `${isConst && (pointers > 0 || isReference) ? 'const ' : ''}${text}${'*'.repeat(pointers)}`;
  });
  return `${fn.specializes ?? ''}(${types.join()})${/^const\b/.test(fn.tail ?? '') ? 'const' : ''}`;
});

/** Overload resolution on the types that are evident. It rules a candidate out only when it is sure. */
export class Overloads {
  private readonly patterns = memoize((fn: Entity): Type[] =>
    (fn.params ?? []).map(({type = ''}) => this.types.resolve(type, fn, this.types.placeholders(fn))),
  );

  /** How many template arguments a call must spell out. */
  private readonly undeducible = memoize((fn: Entity): number => {
    const words = new Set(fn.params?.flatMap(({type}) => type?.match(/\w+/g) ?? []));
    const own = fn.qualifier?.includes('<') ? [] : (fn.templateParams ?? []);
    return own.findLastIndex((param) => param.default === undefined && !param.isVariadic && !words.has(param.name)) + 1;
  });

  constructor(private readonly types: CppTypes) {}

  private takesTemplateArgs(fn: Entity, explicit: Type[] | undefined): boolean {
    const {templateParams: params} = fn;
    if (fn.template === 'template <>' || (fn.qualifier?.includes('<') ?? false)) return true;
    if (!explicit) return this.undeducible(fn) === 0;
    if (!params || explicit.length < this.undeducible(fn)) return false;
    if (params.some(({isVariadic}) => isVariadic)) return true;
    const isValue = (arg: Type): boolean => /^(\d+|true|false)$/.test(arg.name);
    return (
      explicit.length <= params.length &&
      explicit.every((arg, i) => !isClosed(arg) || isValue(arg) !== !!params[i]!.isType)
    );
  }

  private match(fn: Entity, {types, explicit, receiver}: Arguments): Match | undefined {
    const bindings = explicit && !fn.specializes ? this.types.bind(fn, explicit) : new Map<string, Type>();
    this.types.bindingsOf(receiver, fn.owner).forEach((type, name) => bindings.has(name) || bindings.set(name, type));
    const isNamed = explicit && fn.specializes ? this.types.fits(fn, explicit) : undefined;
    const bound = bindings.size > 0 && new Map([...this.types.placeholders(fn), ...bindings]);
    const patterns = bound
      ? (fn.params ?? []).map(({type = ''}) => this.types.resolve(type, fn, bound))
      : this.patterns(fn);
    const params: Match['params'] = [];
    const fits: Match['fits'] = [];
    for (let i = 0; i < types.length; i++) {
      const param = fn.params?.[i]?.isVariadic === undefined ? patterns[i] : undefined;
      const fit = param ? fitOf(param, types[i], bindings) : Fit.qualification;
      if (fit === Fit.none) return undefined;
      params.push(param);
      fits.push(fit);
    }
    return isNamed === false ? undefined : {fn, fits, params, bindings, isNamed};
  }

  /** Whether `a` is surely chosen over `b`. */
  private beats(a: Match, b: Match, {types, explicit, receiver}: Arguments): boolean {
    let isBetter = false;
    for (let i = 0; i < a.fits.length; i++) {
      const fit = a.fits[i];
      const other = b.fits[i];
      const mine = a.params[i];
      const theirs = b.params[i];
      if (fit !== undefined && other !== undefined) {
        if (fit < other) return false;
        isBetter ||= fit > other;
      } else if (fit === Fit.exact && !mine?.isDeduced) isBetter = true;
      else if (!mine || !theirs || mine.name !== theirs.name || mine.pointers !== theirs.pointers) return false;
    }
    if (isBetter || a.isNamed) return isBetter || !b.isNamed;
    if (explicit && (a.fn.specializes || b.fn.specializes)) return false;
    // Of two equal fits, the less generic wins, and then the one whose `const` suits the object.
    const generality = ({fn, params}: Match): number =>
      (fn.templateParams?.length ? 1 : 0) +
      params.filter((param) => !param || (param.isDeduced && param.pointers === 0)).length;
    if (generality(a) !== generality(b)) return generality(a) < generality(b);
    const constReferences = ({fn}: Match): number =>
      fn.params!.filter(
        ({type = ''}, i) => parseType(type).isReference && parseType(type).isConst !== !!types[i]?.isConst,
      ).length;
    if (
      types.every((type) => type) &&
      constReferences(a) !== constReferences(b) &&
      a.params.every((param, i) => param?.name === b.params[i]?.name)
    )
      return constReferences(a) < constReferences(b);
    const suits = ({fn}: Match): boolean => /^const\b/.test(fn.tail ?? '') === !!receiver?.isConst;
    return receiver !== undefined && a.fn.owner === b.fn.owner && suits(a) && !suits(b);
  }

  /** The candidates that may be chosen. `isEvident` if each argument's type is known to fit one. */
  choose(candidates: Entity[], args: Arguments): {chosen: Entity[]; isEvident: boolean} {
    const counted = prefer(
      candidates.filter((fn) => takesCount(fn, args.types.length)),
      (fn) => this.takesTemplateArgs(fn, args.explicit),
    );
    const matches = counted.map((fn) => this.match(fn, args)).filter((match) => match !== undefined);
    const best = matches.filter((match) => !matches.some((other) => other !== match && this.beats(other, match, args)));
    const isEvident = best.every(
      ({fits, params}) =>
        fits.some(
          (fit, i) =>
            fit !== undefined &&
            fit > Fit.promotion &&
            args.types[i] &&
            !params[i]?.isDeduced &&
            !isArithmetic(args.types[i]),
        ) || fits.every((fit, i) => fit === Fit.exact && args.types[i] && !params[i]?.isDeduced),
    );
    return {chosen: best.map(({fn}) => fn), isEvident};
  }

  /** The template arguments of a call, as given or deduced. */
  bindingsOf(fn: Entity, args: Arguments): Bindings | undefined {
    return this.match(fn, args)?.bindings;
  }
}
