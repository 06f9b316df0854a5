/** The libraries' functions by which host code works sizes out, for the numbers that a reader gives. */
import type {Term} from '../model/plans.js';
import {numberOf} from './logic.js';

const divideUp = (a: number, b: number): number => Math.ceil(a / b);

const FUNCTIONS: [name: RegExp, count: number, apply: (...args: number[]) => number][] = [
  [/^((math|np|numpy)\.|std::)?ceilf?$/, 1, Math.ceil],
  [/^((math|np|numpy)\.|std::)?floorf?$/, 1, Math.floor],
  [/^int$/, 1, Math.trunc],
  [/^(std::)?abs$/, 1, Math.abs],
  [/^((math|np|numpy)\.|std::)?log2f?$/, 1, Math.log2],
  [/^(std::)?min$/, 2, Math.min],
  [/^(std::)?max$/, 2, Math.max],
  [/^(triton\.cdiv|(at|cuda|cute|cutlass)::ceil_div|at::cuda::ATenCeilDiv)$/, 2, divideUp],
  [/^triton\.next_power_of_2$/, 1, (n) => (n < 1 ? 0 : 2 ** Math.ceil(Math.log2(n)))],
];

/** Only a whole result counts, since C++ may go on to drop a fraction. */
export function callMath({of, name, args}: Term & {kind: 'call'}): Term | undefined {
  const numbers = args.map((arg) => numberOf(arg) ?? NaN);
  const [, , apply] = FUNCTIONS.find(([pattern, count]) => !of && count === args.length && pattern.test(name)) ?? [];
  const value = apply?.(...numbers);
  const isReal = args.some((arg) => arg.kind === 'constant' && /real|any/.test(arg.numbers ?? ''));
  // `int n = ceil(x);` leaves no trace of its conversion, so it is not known how `n / 2` divides.
  return Number.isSafeInteger(value)
    ? {kind: 'constant', value: value!, numbers: isReal && name !== 'int' ? 'any' : undefined}
    : undefined;
}
