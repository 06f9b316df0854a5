/** What code asks of a string that is known, as in `name.startswith("fp8")` and `strcmp(mode, "fast")`. */
import type {Scalar, Term} from '../model/plans.js';

const FUNCTIONS: [name: RegExp, count: number, apply: (text: string, other: string) => Scalar][] = [
  [/^lower$/, 1, (text) => text.toLowerCase()],
  [/^upper$/, 1, (text) => text.toUpperCase()],
  [/^starts_?with$/, 2, (text, start) => text.startsWith(start)],
  [/^ends_?with$/, 2, (text, end) => text.endsWith(end)],
  [/^((std::)?strcmp|compare)$/, 2, (text, other) => Number(text > other) - Number(text < other)],
];

export function callOnText({of, name, args}: Term & {kind: 'call'}): Term | undefined {
  const all = of ? [of, ...args] : args;
  const texts = all.flatMap((term) => (term.kind === 'constant' && typeof term.value === 'string' ? term.value : []));
  const [, , apply] = FUNCTIONS.find(([pattern, count]) => count === all.length && pattern.test(name)) ?? [];
  return apply && texts.length === all.length ? {kind: 'constant', value: apply(texts[0]!, texts[1]!)} : undefined;
}
