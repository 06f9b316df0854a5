/** Floating-point numbers in host code. The evaluator only carries them, and a reader's question works them out. */
import {REAL} from '../model/arithmetic.js';
import type {Value} from './values.js';

/** A number as a `float` holds it. Being a term, it takes no part in arithmetic on whole numbers. */
export function toReal(value: Value): Value {
  return isReal(value)
    ? value
    : {kind: 'term', operator: REAL, operands: [value], has: value.has, size: value.size + 1};
}

/** Whether it is a floating-point number, or arithmetic on one. */
export function isReal(value: Value): boolean {
  if (value.kind === 'choice') return value.options.some((option) => isReal(option.value));
  if (value.kind !== 'term') return false;
  return value.operator === REAL || (/^([-+*/]|min|max)$/.test(value.operator) && value.operands.some(isReal));
}
