/** Which words of a kernel's name say what it does. */
import {agreed, groupBy, unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import {ELEMENT_TYPE, wordsOf} from '../model/words.js';

/** A prefix is learnt only from this many names. */
const LEAST_EVIDENCE = 3;

export interface Named {
  kernel: RefSymbol;
  words: string[];
}

const inFull = (word: string): string => (word === 'fwd' ? 'forward' : word === 'bwd' ? 'backward' : word);

/** `soft_max` and `softmax` are one, and so are `norm_fwd` and `norm_forward`. */
export const keyOf = (words: string[]): string => words.map(inFull).join('');

/** `forward` or `backward`, if a name has just one of them. */
export function passOf(name: string): string | undefined {
  return agreed(
    wordsOf(name)
      .map(inFull)
      .filter((word) => /^(for|back)ward$/.test(word)),
  );
}

export const areOtherPasses = (one: string, other: string): boolean =>
  !!passOf(one) && !!passOf(other) && passOf(one) !== passOf(other);

/** `kernel_rms_norm_f32_4` gives `rms` and `norm`. */
export function ownWordsOf(name: string): string[] {
  // The `k` of `top_k` is not the one that stands for "kernel".
  return wordsOf(
    name.replace(/(?<=top)_?k/i, 'k').replace(/(?<=\d)[A-Z](?![a-z])/g, (letter) => letter.toLowerCase()),
  ).filter((word) => !ELEMENT_TYPE.test(word) && !/^\d+$/.test(word));
}

/** A functor goes by its class, and a name that says nothing, such as `kernel`, gives way to the file's. */
export function toNamed(kernel: RefSymbol, index: ReferenceIndex): Named {
  const name = kernel.name === 'operator()' ? (index.ownerOf(kernel)?.name ?? '') : kernel.name;
  const file = index.fileOf(kernel).path.replace(/.*\//, '');
  return {kernel, words: [name, file].map(ownWordsOf).find(({length}) => length > 0) ?? [kernel.name]};
}

/** Above 1 if a name spells the operation out, and the more so the less else it has. Otherwise the share of its words. */
export function likeness(name: string[], operation: string[]): number {
  const [ours, theirs] = [keyOf(name), keyOf(operation)];
  if (ours.includes(theirs)) return 1 + theirs.length / ours.length;
  return operation.filter((word) => ours.includes(inFull(word))).length / (operation.length + 1);
}

/** A prefix hides twins: without `mylib`, `mylib_clamp` is another back end's `clamp`. Returns those that it took away. */
export function dropPrefixes(names: Named[]): Set<string> {
  const byKey = groupBy(names, ({words}) => keyOf(words));
  const countPaired = (group: Named[], from: number): number =>
    unique(
      group.flatMap(({words, kernel}) => {
        const key = keyOf(words.slice(from));
        return byKey.get(key)?.some((other) => other.kernel.dialect !== kernel.dialect) ? key : [];
      }),
    ).length;
  const prefixes = new Set<string>();
  for (const length of [1, 2]) {
    for (const group of groupBy(names, ({words}) => words.slice(0, length).join()).values()) {
      if (countPaired(group, length) < Math.max(LEAST_EVIDENCE, 2 * countPaired(group, 0))) continue;
      for (const word of group[0]!.words.slice(0, length)) prefixes.add(word);
      for (const name of group) if (name.words.length > length) name.words = name.words.slice(length);
    }
  }
  return prefixes;
}
