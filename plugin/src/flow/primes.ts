import {optionsOf} from '../meaning/choices.js';
import {STEP} from '../meaning/inputs.js';
import type {Value} from '../meaning/values.js';
import {DEVICE_TESTS} from '../model/plans.js';
import type {Walk} from './walk.js';

/** After `x = x.reshape(...)`, `x` has other sizes, and the element type and the device that it had. */
const RESHAPES = /\b(reshape|pad|view|contiguous|transpose|permute|flatten|(un)?squeeze)$/;
const KEPT = new RegExp(`^\\.(scalar_type|dtype|device|${DEVICE_TESTS.join('|')})\\b`);

const isConverted = (value: Value): boolean =>
  optionsOf(value).some((one) => one.kind === 'made' && !RESHAPES.test(one.name));

/** After `if (mode < 0) mode = pick();`, a test of `mode` is not one of what the caller gave. */
export function withPrimes({body, state, summary, outerFrames}: Walk, text: string): string {
  const changed = new Map(
    (outerFrames.length > 0 ? [] : summary.inputs).flatMap((input, slot): [string, Value][] => {
      // A reference's new value lies where it refers to.
      const isReference = input.root.kind === 'argument' && input.root.isReference;
      const held = (isReference ? state.stores.get(input.child(STEP.referent)) : state.locals[slot])?.value;
      const local = body.locals[slot];
      return held && /^(choice|unknown|term|made)$/.test(held.kind) && local?.isAssigned ? [[local.name, held]] : [];
    }),
  );
  if (changed.size === 0) return text;
  return text.replace(/(?<![\w."'>])\w+/g, (word, at: number) => {
    const held = changed.get(word);
    return held && (isConverted(held) || !KEPT.test(text.slice(at + word.length))) ? `${word}′` : word;
  });
}
