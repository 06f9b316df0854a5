/** Calls that the language makes, and that the code does not spell out. */
import {UNKNOWN, type Expr} from '../facts/expressions.js';
import {operand, type Operand, type Value} from '../meaning/values.js';
import type {Walk} from './walk.js';

/** `written` is how the call would read, if it were spelt out. */
export function callImplicitly(
  walk: Walk,
  callee: Value,
  args: Operand[],
  line: number,
  written: Expr = UNKNOWN,
): Value {
  const site = {scope: walk.scope, call: {callee: written, args: [], line, isImplicit: true}};
  return walk.apply(operand(callee), {site, origin: site, args});
}

export function callMethodImplicitly(walk: Walk, method: Value, name: string, args: Operand[]): Value {
  return callImplicitly(walk, method, args, walk.line, {op: 'member', of: UNKNOWN, name});
}
