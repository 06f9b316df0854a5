/** Python's special methods. On an object of the project, `a @ b` calls `a.__matmul__(b)`, and `a[i]` calls `a.__getitem__(i)`. */
import {UNKNOWN, type Expr} from '../facts/expressions.js';
import {operand, type Operand, type Value} from '../meaning/values.js';
import {callMethodImplicitly} from './implicit-calls.js';
import {sharedMemberOf} from './names.js';
import {temporary} from './places.js';
import type {Walk} from './walk.js';

const BINARY: Record<string, string | undefined> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '@': 'matmul',
  'true /': 'truediv',
  '//': 'floordiv',
  '%': 'mod',
  '**': 'pow',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'lshift',
  '>>': 'rshift',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
};

const UNARY: Record<string, string | undefined> = {'-': 'neg', '~': 'invert'};

/** An object, where it lies, and how it is written. */
export interface Subject {
  value: Value;
  place?: Value;
  expr?: Expr;
}

/** What `__name__` returns. Undefined if the object is not known to have that method. */
export function callSpecial(
  walk: Walk,
  {value, place, expr}: Subject,
  name: string,
  args: Operand[] = [],
): Value | undefined {
  if (!walk.language.isDynamic || walk.side !== 'host' || !walk.context.hasFunction(`__${name}__`)) return undefined;
  const site = {scope: walk.scope, object: (!walk.frame.calls && expr) || UNKNOWN};
  const method = sharedMemberOf(walk, place ?? temporary(value), `__${name}__`, site);
  return method && callMethodImplicitly(walk, method, `__${name}__`, args);
}

/** The left operand's method is tried first, and then the right one's reflection of it. `a += b` prefers `__iadd__`. */
export function callOperator(
  walk: Walk,
  operator: string,
  left: Subject,
  right: Subject,
  isInPlace?: boolean,
): Value | undefined {
  const name = walk.language.isDynamic && BINARY[operator];
  if (!name) return undefined;
  return (
    (isInPlace ? callSpecial(walk, left, `i${name}`, [operand(right.value)]) : undefined) ??
    callSpecial(walk, left, name, [operand(right.value)]) ??
    callSpecial(walk, right, `r${name}`, [operand(left.value)])
  );
}

export function callUnaryOperator(walk: Walk, operator: string, subject: Subject): Value | undefined {
  const name = UNARY[operator];
  return name ? callSpecial(walk, subject, name) : undefined;
}
