import type {Touch} from '../../facts/body.js';
import {rootsOf} from '../../facts/expressions.js';
import {isReference} from '../../facts/types.js';
import type {Entity} from '../../languages/program.js';
import {groupBy, memoizeWeakly} from '../../model/collections.js';

export const touchesOf = memoizeWeakly((fn: Entity) => groupBy(fn.body?.touches ?? [], ({local}) => local));

/** The touches of a local and of its aliases, as if all were of the local itself. */
export function touchesThroughAliases(
  fn: Entity,
  local: number,
  isAlias: (touch: Touch, target: number) => boolean,
  ownTouches: Touch[] | undefined = touchesOf(fn).get(local),
): Touch[] {
  const byLocal = touchesOf(fn);
  const found: Touch[] = [];
  const queue: Pick<Touch, 'local' | 'depth' | 'slices' | 'viaField' | 'ofView'>[] = [{local, depth: 0}];
  const seen = new Set([`${local} 0`]);
  for (const via of queue) {
    const isByReference = via.local !== local && isReference(fn.body!.locals[via.local]!.type);
    for (const own of (via.local === local ? ownTouches : byLocal.get(via.local)) ?? []) {
      // Assigning to an alias only points it elsewhere.
      if (via.local !== local && own.depth === 0 && !isByReference && (own.use === 'write' || own.use === 'update'))
        continue;
      const touch: Touch = {
        local: own.local,
        use: own.use,
        depth: own.depth + via.depth,
        slices: (own.slices ?? 0) + (via.slices ?? 0),
        viaField: own.viaField ?? via.viaField,
        isComputed: own.isComputed,
        ofView: own.ofView ?? (via.ofView === 'address' && own.depth > 0 ? 'element' : via.ofView),
      };
      const target = typeof own.use === 'object' && 'alias' in own.use ? own.use.alias : undefined;
      if (target === undefined || !isAlias(touch, target)) found.push(touch);
      else if (!seen.has(`${target} ${touch.depth}`) && Math.abs(touch.depth) < 8) {
        seen.add(`${target} ${touch.depth}`);
        queue.push({...touch, local: target});
        found.push({...touch, use: 'inspect'});
      }
    }
  }
  return found;
}

/** Whether a local is aimed at one array and later at another: `p = in; ... p = out;` */
export function hasSeveralSources({body, params}: Entity, local: number): boolean {
  const {init, sets = []} = body!.locals[local]!;
  const sources = [...(init ? [init] : []), ...sets.filter(({field}) => !field)]
    .flatMap(({expr}) => rootsOf(expr))
    .filter((root) => root !== local);
  return sets.some(({field}) => !field) && new Set(sources).size + Number(local < params!.length) > 1;
}

/** The position of the parameter that an argument fills. */
export function paramIndexOf(callee: Entity, arg: number | string): number {
  return typeof arg === 'number' ? arg : (callee.params?.findIndex(({name}) => name === arg) ?? -1);
}
