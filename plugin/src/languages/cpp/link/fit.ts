import type {Entity} from '../../../meaning/entity.js';
import {isArithmetic, isClosed, qualify, unify, type Type} from '../../../meaning/type.js';

/** How well an argument fits a parameter, the worst first. These are C++'s ranks of implicit conversions, where one that a class declares is surer than one that it may have. */
export const Fit = {none: 0, conversion: 1, declaredConversion: 2, promotion: 3, qualification: 4, exact: 5} as const;

const HALF = /^__(half|nv_bfloat16)$/;

/** `struct Half { operator float(); }` converts, and so does a class to its base. */
function convertsImplicitly({classes = []}: Type): boolean {
  return classes.some(({bases, members}) => bases?.length || members?.some(({name}) => name.startsWith('operator ')));
}

/** `struct Shape { Shape(int n); }` takes an `int`. */
function isConvertingConstructor({name, owner, isExplicit, params}: Entity): boolean {
  return name === owner!.name && !isExplicit && params?.filter((param) => !param.default).length === 1;
}

function takesImplicitly({name, classes = [], pointers}: Type): boolean {
  return pointers === 0 && (name === 'dim3' || classes.some(({members}) => members?.some(isConvertingConstructor)));
}

function isNumber(type: Type): boolean {
  return isArithmetic(type) || (type.pointers === 0 && HALF.test(type.name));
}

function fitOfNumbers(param: Type, arg: Type): number {
  if (param.name.startsWith('enum ')) return Fit.none;
  const promoted = arg.name === 'float' ? 'double' : /bool|char|short|^enum/.test(arg.name) ? 'int' : undefined;
  return param.name === promoted ? Fit.promotion : Fit.conversion;
}

/** For two types that are surely different. */
function converts(param: Type, arg: Type): boolean {
  // The literal `0` is the one `int` that is marked constant here.
  const isNull = param.pointers > 0 && arg.name === 'int' && !!arg.isConst && arg.pointers === 0;
  const isTruthValue = param.name === 'bool' && param.pointers === 0 && arg.pointers > 0;
  return (
    (isNumber(param) && isNumber(arg)) || isNull || isTruthValue || convertsImplicitly(arg) || takesImplicitly(param)
  );
}

/** Undefined if it can't be told. Binds the template parameters that the argument deduces. */
export function fitOf(param: Type, arg: Type | undefined, bindings: Map<string, Type>): number | undefined {
  // A plain `T` takes anything.
  if (!arg) return param.isDeduced && param.pointers === 0 ? Fit.exact : undefined;
  if (/^(std::)?nullptr_t$/.test(param.name) && param.pointers === 0)
    return arg.name === 'nullptr' || arg.name === param.name ? Fit.exact : arg.pointers > 0 ? Fit.none : undefined;
  if (arg.name === 'nullptr') return param.pointers > 0 ? Fit.conversion : isClosed(param) ? Fit.none : undefined;
  const dropsConst = param.pointers === 1 && arg.pointers === 1 && arg.isConst && !param.isConst && !param.isOpen;
  if (dropsConst) return Fit.none;
  const arePointers = param.pointers > 0 && arg.pointers > 0;
  // `f(T x)` takes a copy, so `T` is neither constant nor an array.
  const copy = param.isDeduced ? {...qualify(arg, arg.pointers, arg.pointers > 0 && arg.isConst), isArray: false} : arg;
  const isSame = unify(param, copy, bindings);
  const addsQualifier = !!param.isConst !== !!arg.isConst || !!param.isVolatile !== !!arg.isVolatile;
  if (isSame) return arePointers && addsQualifier ? Fit.qualification : Fit.exact;
  if (arePointers && param.name === 'void') return Fit.conversion;
  if (isSame === undefined) return undefined;
  if (isArithmetic(param) && isArithmetic(arg)) return fitOfNumbers(param, arg);
  return converts(param, arg) ? Fit.conversion : Fit.none;
}
