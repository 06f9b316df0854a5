import {libraryTypeOf} from '../../../libraries/device-names.js';
import {FAILURE, isArithmetic, isClosed, isConcrete, qualify, toFlag, unify, type Type} from '../../../meaning/type.js';

const VOID: Type = {name: 'void', pointers: 0};

function flagOf(holds: boolean | undefined): Type | undefined {
  return holds === undefined ? undefined : toFlag(holds);
}

function isSame(a: Type, b: Type): boolean | undefined {
  const verdict = unify(a, b);
  return verdict && (isConcrete(a) && isConcrete(b) ? !a.isConst === !b.isConst : undefined);
}

function isNumber(type: Type, kind: RegExp): Type | undefined {
  return isClosed(type) ? toFlag(isArithmetic(type) && kind.test(type.name)) : undefined;
}

const unqualified = (type: Type): Type => (type.pointers > 0 ? type : qualify(type, 0, false));

function withSign(type: Type, sign: string): Type | undefined {
  const [, plain] = /^(?:(?:un)?signed )?(char|short|int|long(?: long)?)$/.exec(type.name) ?? [];
  return plain ? {name: (plain === 'char' && !sign ? 'signed ' : sign) + plain, pointers: 0} : undefined;
}

/** What each trait's `type` or `value` is. */
const TRAITS = new Map<string, (a: Type, b?: Type, c?: Type) => Type | undefined>([
  ['conditional', ({value}, yes, no) => (value === undefined ? undefined : value ? yes : no)],
  ['enable_if', ({value}, type = VOID) => (value === undefined ? undefined : value ? type : FAILURE)],
  ['is_same', (a, b) => b && flagOf(isSame(a, b))],
  ['is_integral', (type) => isNumber(type, /bool|char|short|int|long$/)],
  ['is_floating_point', (type) => isNumber(type, /float|double/)],
  ['is_void', (type) => flagOf(isSame(type, VOID))],
  ['integral_constant', (_, value) => value],
  ['bool_constant', (value) => value],
  ['remove_reference', (type) => type],
  ['type_identity', (type) => type],
  ['remove_const', unqualified],
  ['remove_cv', unqualified],
  ['remove_cvref', unqualified],
  ['decay', unqualified],
  ['make_unsigned', (type) => withSign(type, 'unsigned ')],
  ['make_signed', (type) => withSign(type, '')],
]);

/**
 * What `conditional_t<B, X, Y>` or `is_same<A, B>::value` stands for, where the trait lies outside the project. Many
 * libraries have a copy of these, so the namespace does not count. Null if it is no known trait.
 */
export function applyTrait({name, args = []}: Type, member?: string): Type | undefined | null {
  const [, short = '', suffix] = /(\w+?)(_[tv])?$/.exec(name) ?? [];
  const [a, b, c] = args;
  if (member === 'value' && /^(true|false)_type$/.test(short)) return toFlag(short === 'true_type');
  const own = a && libraryTypeOf(name, a.name);
  if (own) return {name: own, pointers: 0};
  const trait = TRAITS.get(short);
  return a && trait && (member ? !suffix && /^(type|value)$/.test(member) : suffix) ? trait(a, b, c) : null;
}
