import {basesOf} from './choices.js';
import {HAS, isField, STEP} from './inputs.js';
import type {Value} from './values.js';

/** Tells pointers from numbers, and finds the pointers that arithmetic starts from. */

/** With no types to go by, the pointer in `offsets + x` is the one that is not named like a number. */
const NUMBER_NAME = /^(?!.*ptr)(\w+_)?(offs?|offsets?|start|stride|idx|index|pid)(_\w+)?$/i;

/** How much a value looks like a pointer. Of the two sides of a sum, the likelier is taken for the pointer. */
export const POINTER = {never: 0, unlikely: 1, likely: 2, surely: 3} as const;

export function isSurelyPointer(value: Value): boolean {
  return likenessToPointer(value) === POINTER.surely;
}

/** One of the grades of `POINTER`. */
export function likenessToPointer(value: Value): number {
  if (value.kind === 'address') return POINTER.surely;
  if (value.kind !== 'input') return Math.max(POINTER.never, ...basesOf(value).map(likenessToPointer));
  const {root, step} = value;
  if (isField(step) && step) return NUMBER_NAME.test(step) ? POINTER.unlikely : POINTER.likely;
  if (root.kind !== 'argument') return POINTER.unlikely;
  const {rank, isNumber} = root.shape();
  const depth = value.chain.filter((link) => link.step !== STEP.referent && link.step !== STEP.slice).length;
  if (isNumber || rank !== undefined) return !isNumber && rank! > depth ? POINTER.surely : POINTER.never;
  return depth > 0 || NUMBER_NAME.test(root.name) ? POINTER.unlikely : POINTER.likely;
}

/** `a(i, j) + 1` is a number. */
function isElementOfView(value: Value): boolean {
  return (
    value.kind === 'input' &&
    value.step === STEP.element &&
    value.root.kind === 'argument' &&
    !!value.root.shape().isView
  );
}

/** The pointers that `p + i` is an offset from. Only a sure one outlasts other arithmetic, as in `(size_t) p & ~15`. */
export function basesIn(operator: string, [left, right]: Value[]): Value[] | undefined {
  if (
    !left ||
    !right ||
    !((left.has | right.has) & (HAS.input | HAS.local)) ||
    operator.length > 1 ||
    !'-+&|^'.includes(operator)
  )
    return undefined;
  // `(size_t) p & 3` is a number.
  if (operator === '&' && right.kind === 'constant' && Number(right.value) >= 0 && Number(right.value) < 2 ** 16)
    return undefined;
  const [ofLeft, ofRight] = [likenessToPointer(left), likenessToPointer(right)];
  const best = operator === '-' ? (ofRight === POINTER.surely ? POINTER.never : ofLeft) : Math.max(ofLeft, ofRight);
  if (best === POINTER.never || (best < POINTER.surely && operator !== '+' && operator !== '-')) return undefined;
  const bases = basesOf(best === ofLeft ? left : right).filter((base) => !isElementOfView(base));
  return bases.length > 0 ? bases : undefined;
}
