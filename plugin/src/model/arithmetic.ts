/** The operators on whole numbers. The evaluator folds a project's constants with them, and `query/` the values that a reader gives. */

/** The operator that makes a floating-point number of its operand. */
export const REAL = 'real';

const bits =
  (apply: (a: bigint, b: bigint) => bigint) =>
  (a: number, b: number): number =>
    Number(apply(BigInt(a), BigInt(b)));

/** `/` and `%` are C++'s, and `//` is Python's. They disagree on negative operands of `%`, so those are left open. */
const BINARY: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '**': (a, b) => a ** b,
  '/': (a, b) => Math.trunc(a / b),
  '//': (a, b) => Math.floor(a / b),
  '%': (a, b) => (a >= 0 && b > 0 ? a % b : NaN),
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '&': bits((a, b) => a & b),
  '|': bits((a, b) => a | b),
  '^': bits((a, b) => a ^ b),
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  min: Math.min,
  max: Math.max,
};

/** Undefined if the operator is not known, or the result is not exact. */
export function calculate(operator: string, left: number, right: number): number | boolean | undefined {
  const result = Object.hasOwn(BINARY, operator) ? BINARY[operator]!(left, right) : undefined;
  return typeof result === 'boolean' || Number.isSafeInteger(result) ? (result === 0 ? 0 : result) : undefined;
}

/** The same for floating-point numbers, where `1 / 2` is not 0. */
export function calculateReal(operator: string, left: number, right: number): number | undefined {
  const result = /^(true )?\/$/.test(operator)
    ? left / right
    : /^([-+*]|min|max)$/.test(operator) && BINARY[operator]!(left, right);
  return typeof result === 'number' && Number.isFinite(result) ? result : undefined;
}

/** Whether an operator makes one test of others. */
export function isConnective(operator: string): boolean {
  return operator === '&&' || operator === '||' || operator === '!';
}
