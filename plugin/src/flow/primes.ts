import type {Walk} from './walk.js';

/** After `if (mode < 0) mode = pick();`, a test of `mode` is not one of what the caller gave. */
export function withPrimes({body, state, summary, outerFrames}: Walk, text: string): string {
  const changed = (outerFrames.length > 0 ? [] : summary.inputs).flatMap((_, slot) =>
    /^(choice|unknown|term)$/.test(state.locals[slot]?.value.kind ?? '') && body.locals[slot]?.isAssigned
      ? body.locals[slot].name
      : [],
  );
  return changed.length > 0
    ? text.replace(/(?<![\w."'>])\w+/g, (word) => (changed.includes(word) ? `${word}′` : word))
    : text;
}
