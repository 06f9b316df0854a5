/** Which words of a kernel's name say what it does. */
import {groupBy, unique} from '../model/collections.js';
import {wordsOf} from '../model/words.js';

/** An element type, a quantisation format or a vector's width: `f16`, `q4_0`, `iq2_xxs`, `4x1`. */
const TYPE =
  /(?<![a-z\d])(?:[it]?q\d(?:_(?:\d|k|nl|[xsm]{1,3}))?|(?:b?f|fp|[mn][xv]fp|b?float|u?int|[iu])\d+|float|double|half|\d+x?\d*|[tqf])(?![a-z\d])/gi;
/** These say how a kernel is written or run, or how its data is laid out. */
const FILLER =
  /^(op|launch|run|do|kernels|details?|internal|dpcpp|device|global|fused?|bcast|ext|non|cont|contiguous|nc|strided|flat|nchw|nhwc|naive|fast|simple|generic|tiled?|vectorized|unrolled|scalar|vec\d|v\d+)$/;
/** These make another operation, however few back ends have them. */
export const MEANINGFUL = /^(back|forward|grad|inv|inverse|transpose|ids?|\dd)$/;
const SYNONYMS: [RegExp, string][] = [
  [/\b(gemm|matmul|mul mm|mat mul)\b/, 'mul mat'],
  [/\b(gemv|matvec|mul mv)\b/, 'mul mat vec'],
  [/\b(bwd|backward)\b/, 'back'],
  [/\bfwd\b/, 'forward'],
  [/\bfattn\b/, 'flash attn'],
  [/\bquant\b/, 'quantize'],
  [/\bdequant\b/, 'dequantize'],
  [/\battention\b/, 'attn'],
  [/\bcopy\b/, 'cpy'],
  // What is left of `f32_to_f16` and of `cast_to_half`.
  [/^((convert|cast) )?to$/, 'convert'],
];
/** A word is learnt only from this many names. */
const MIN_EVIDENCE = 3;

export interface Named {
  words: string[];
  backEnd: string;
}

/** `soft_max` and `softmax` are one, and so are `conv2d_transpose` and `conv_transpose_2d`. */
export const keyOf = (words: string[]): string => words.join('').replace(/(\dd)(.+)/, '$2$1');

/** `kernel_rms_norm_f32_4` gives `rms` and `norm`. */
export function ownWordsOf(name: string): string[] {
  // The `k` of `top_k` is not the one that stands for "kernel".
  return wordsOf(name.replace(/top_?k/i, 'topk').replace(TYPE, ' ')).filter((word) => !FILLER.test(word));
}

/** The same, with one spelling for each synonym. */
export function plainWordsOf(name: string): string[] {
  return SYNONYMS.reduce((text, [word, usual]) => text.replace(word, usual), ownWordsOf(name).join(' '))
    .split(' ')
    .filter(Boolean);
}

/** Takes a project's own filler words out of its names, and returns the prefixes among them. */
export function dropLearntWords(names: Named[]): Set<string> {
  const backEndsBy = (keysOf: (name: Named) => string[]): ((key: string) => string[]) => {
    const groups = groupBy(
      names.flatMap((name) => keysOf(name).map((key) => ({key, name}))),
      ({key}) => key,
    );
    const backEnds = new Map([...groups].map(([key, own]) => [key, unique(own.map(({name}) => name.backEnd))]));
    return (key) => backEnds.get(key) ?? [];
  };
  const withKey = backEndsBy(({words}) => [keyOf(words)]);
  const countPaired = (group: Named[], from: number): number =>
    unique(
      group.flatMap(({words, backEnd}) =>
        words.length > from && withKey(keyOf(words.slice(from))).some((other) => other !== backEnd)
          ? keyOf(words.slice(from))
          : [],
      ),
    ).length;
  // A prefix hides twins: without `mylib`, `mylib_clamp` is another back end's `clamp`.
  const prefixes = new Set<string>();
  for (const [first = '', group] of groupBy(names, ({words}) => words[0])) {
    if (MEANINGFUL.test(first) || countPaired(group, 1) < Math.max(MIN_EVIDENCE, 2 * countPaired(group, 0))) continue;
    prefixes.add(first);
    for (const name of group) if (name.words.length > 1) name.words = name.words.slice(1);
  }
  // A word that one back end alone adds to many names marks its variants: `spmv_reorder`, `copy_reorder`.
  const withWord = backEndsBy(({words}) => words);
  const uses = groupBy(
    names.flatMap(({words}) => words.slice(1)),
    (word) => word,
  );
  const isOperation = backEndsBy(({words}) => [keyOf(words)]);
  const isVariant = (word: string): boolean =>
    withWord(word).length === 1 &&
    (uses.get(word)?.length ?? 0) >= MIN_EVIDENCE &&
    !MEANINGFUL.test(word) &&
    isOperation(word).length === 0;
  for (const name of names) {
    const kept = name.words.filter((word, i) => i === 0 || !isVariant(word));
    if (isOperation(keyOf(kept)).some((other) => other !== name.backEnd)) name.words = kept;
  }
  return prefixes;
}
