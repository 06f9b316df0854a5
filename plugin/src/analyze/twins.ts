import {signatureOf} from '../languages/cpp/link/signatures.js';
import {titleOf, type Launch} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {agreed, append, groupBy, highest, memoizeWeakly} from '../model/collections.js';
import {ELEMENT_TYPE, wordsOf} from '../model/words.js';

/** Ways to tell that two kernels may be one, the surest first. */
const KEYS: ((kernel: Entity) => string)[] = [
  (kernel) => wordsOf(titleOf(kernel)).join('') || kernel.name,
  (kernel) =>
    wordsOf(titleOf(kernel))
      .filter((word) => !ELEMENT_TYPE.test(word))
      .join(''),
  // The same words in another order, unless the order is the point: `f16_to_f32`, `col2im`, `mul_add`.
  (kernel) => {
    const words = wordsOf(titleOf(kernel));
    const pieces = words.join(' ').match(/[a-z]+|\d+/g) ?? [];
    return pieces.length > 4 && !words.some((word) => word === 'to' || ELEMENT_TYPE.test(word))
      ? pieces.sort().join(' ')
      : '';
  },
  // Renamed, but with the same code in the matching file.
  (kernel) =>
    kernel.lines[1] - kernel.lines[0] > 4
      ? `${wordsOf(kernel.unit.path)} ${signatureOf(kernel)} ${kernel.bodyHash}`
      : '',
];

/** Renamed, but each is all that a host function of one name launches: `setConst() { set_const<<<…>>>(…); }` */
function launcherKeys(launches: Launch[]): (kernel: Entity) => string {
  const byLauncher = groupBy(launches, ({from}) => from);
  const byKernel = groupBy(launches, ({kernel}) => kernel);
  return (kernel) => {
    const launcher = agreed(byKernel.get(kernel)?.map(({from}) => from) ?? []);
    const isAlone =
      launcher && launcher.name !== 'main' && byLauncher.get(launcher)!.every((own) => own.kernel === kernel);
    const words = isAlone ? wordsOf(launcher.name) : [];
    // One word, such as `run` or `forward`, says too little.
    return words.length > 1 ? `${words.join('')} ${signatureOf(launcher!)}` : '';
  };
}

/** Whether two kernels are written in the same words, as CUDA and HIP ones are. */
function areAkin(a: Entity, b: Entity): boolean {
  return a.dialect.family !== undefined && a.dialect.family === b.dialect.family;
}

/** The kernels of each operation, by the first of them. The lambdas of one function are variants of one. */
function variantsAmong(kernels: Entity[]): Map<Entity, Entity[]> {
  const groups = groupBy(kernels, (kernel) => (kernel.enclosing ? `${kernel.unit.index} ${kernel.qualified}` : kernel));
  return new Map([...groups.values()].map((variants) => [variants[0]!, variants]));
}

function haveSameSignature(a: Entity, b: Entity): boolean {
  return areAkin(a, b)
    ? signatureOf(a) === signatureOf(b)
    : `${a.params!.map(({name}) => name)}` === `${b.params!.map(({name}) => name)}`;
}

/** Each kernel is compared with all its namesakes, of which a project may have hundreds. */
const placeWordsOf = memoizeWeakly(({unit, scope}: Entity): Set<string> => new Set(wordsOf(`${unit.path} ${scope}`)));

/** From 0 to 6: two for bodies of one shape, one for the signature, and up to three for the words of their paths. */
function likeness(a: Entity, b: Entity): number {
  const [ours, theirs] = [placeWordsOf(a), placeWordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return (
    2 * Number(a.shapeHash === b.shapeHash) +
    Number(haveSameSignature(a, b)) +
    (3 * shared) / (ours.size + theirs.size - shared || 1)
  );
}

/** In one language family a namesake must also look alike: by its signature, its body or its file. */
function isPlausible(a: Entity, b: Entity): boolean {
  return !areAkin(a, b) || a.params!.length === b.params!.length || likeness(a, b) >= 2;
}

/** Pairs the kernels of different back ends that are each other's one best match. */
export function findTwins(all: Entity[], launches: Launch[]): Map<Entity, Entity[]> {
  const variants = variantsAmong(all);
  const kernels = [...variants.keys()];
  const twins = new Map<Entity, Entity[]>();
  const isFree = (kernel: Entity, other: Entity): boolean =>
    !twins.get(kernel)?.some(({dialect}) => dialect === other.dialect);
  for (const keyOf of new Set(kernels.map(({dialect}) => dialect)).size > 1 ? [...KEYS, launcherKeys(launches)] : []) {
    for (const [key, group] of groupBy(kernels, keyOf)) {
      const sides = key ? [...groupBy(group, ({dialect}) => dialect).values()] : [];
      const bestIn = (side: Entity[], kernel: Entity): Entity | undefined => {
        const best = highest(
          side.filter((other) => isFree(other, kernel) && isPlausible(kernel, other)),
          (other) => likeness(kernel, other),
        );
        return best.length === 1 ? best[0] : undefined;
      };
      const pairs = sides.flatMap((side, i) =>
        sides.slice(i + 1).flatMap((other) =>
          side.flatMap((kernel) => {
            const match = bestIn(other, kernel);
            return match && bestIn(side, match) === kernel ? [[kernel, match] as const] : [];
          }),
        ),
      );
      for (const [ours, theirs] of pairs.map(([a, b]) => [variants.get(a)!, variants.get(b)!] as const)) {
        // Where two functions have equally many lambdas, those are paired in order.
        ours.slice(0, ours.length === theirs.length ? undefined : 1).forEach((a, i) => {
          append(twins, a, theirs[i]!);
          append(twins, theirs[i]!, a);
        });
      }
    }
  }
  return twins;
}
