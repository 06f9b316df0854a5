/** How the facts of a function's instances add up to those of the function. */
import {agreed, groupBy, unique} from '../model/collections.js';
import type {Access} from '../model/types.js';
import type {Memory} from './memory.js';

export function mergeAccess(each: (Access | undefined)[]): Access | undefined {
  const used = unique(each).filter((access) => access !== 'unused');
  if (used.includes('read-write') || (used.includes('read') && used.includes('write'))) return 'read-write';
  // Another instance may use what all of these leave unused.
  return agreed(used);
}

/** Adds the arrays that only the instances reach. A size is kept where they agree on it. */
export function mergeMemory(written: Memory, each: Memory[]): Memory {
  if (each.length === 0) return written;
  const all = [...written.allocations, ...each.flatMap(({allocations}) => allocations)];
  const places = groupBy(all, ({within, name, line}) => `${within.unit.index} ${line} ${name}`);
  return {
    allocations: [...places.values()].map((same) => {
      const instantiated = same.filter((allocation) => !written.allocations.includes(allocation));
      return instantiated.length > 0 ? {...same[0]!, bytes: agreed(instantiated.map(({bytes}) => bytes))} : same[0]!;
    }),
    variables: unique([written, ...each].flatMap(({variables}) => variables)),
    sharedBytes: agreed(each.map(({sharedBytes}) => sharedBytes)),
  };
}
