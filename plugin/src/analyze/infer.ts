import type {Entity} from '../languages/program.js';
import {agreed, memoize, memoizeWeakly} from '../model/collections.js';
import {paramIndexOf, touchesThroughAliases} from './access/touches.js';

interface ArrayType {
  element?: string;
  rank?: number;
  /** It has this many axes or more. */
  least: number;
}

const MAX_DEPTH = 8;

/** By function, parameter and depth of calls, since many paths lead to the same helper. */
const inferred = memoizeWeakly((fn: Entity) =>
  memoize((index: number) => memoize((depth: number) => inferArray(fn, index, depth))),
);

function inferArray(fn: Entity, index: number, depth: number): ArrayType {
  const declared = /^([\w.]+)(?:\[([:\d, ]+)\])?$/.exec(fn.params?.[index]?.type?.text ?? '');
  if (declared) return {element: declared[1], rank: declared[2]?.split(',').length ?? 0, least: 0};
  const exact: ArrayType[] = [];
  const ranks: number[] = [];
  let least = 0;
  for (const {use, depth: subscripts, slices = 0, viaField, isComputed} of depth > MAX_DEPTH
    ? []
    : touchesThroughAliases(fn, index, () => true)) {
    const taken = subscripts - slices;
    least = Math.max(least, taken);
    // Device code has no array arithmetic, so what is computed with or assigned to is one element.
    if (
      subscripts > 0 &&
      slices === 0 &&
      (use === 'read' || use === 'write' || use === 'update' || use === 'store' || isComputed)
    )
      ranks.push(taken);
    if (typeof use !== 'object' || !('call' in use) || viaField || isComputed) continue;
    const {callees} = fn.targets![use.call]!;
    const inner =
      callees.length === 1 ? inferred(callees[0]!)(paramIndexOf(callees[0]!, use.arg))(depth + 1) : undefined;
    if (inner?.rank !== undefined) ranks.push(taken + inner.rank);
    // Numba converts a number to the callee's type, but never an array.
    if (inner?.element && inner.rank) exact.push(inner);
  }
  const rank = ranks.length > 0 ? Math.max(...ranks) : undefined;
  return {
    element: agreed(exact.map(({element}) => element)),
    rank: rank !== undefined && rank >= least ? rank : undefined,
    least,
  };
}

/** The type of an untyped array parameter, from its subscripts and from typed callees: `float32[:, :]` or `array[:]`. */
export function inferType(fn: Entity, index: number): string | undefined {
  if (!fn.dialect.language.isUntyped || fn.dialect.pointerCalls || fn.params![index]!.type) return undefined;
  const {element = 'array', rank} = inferArray(fn, index, 0);
  return rank ? `${element}[${Array<string>(rank).fill(':').join(', ')}]` : undefined;
}
