import type {Touch} from '../../facts/body.js';
import type {Entity} from '../../languages/program.js';
import {memoize, reachable} from '../../model/collections.js';
import {paramIndexOf, touchesOf} from './touches.js';

/** A variable that holds a struct, or refers to one. */
interface Holder {
  fn: Entity;
  local: number;
}

/** Where the fields of a struct are used, in the function that is given it and in those that it is passed on to. */
export interface FieldUses {
  /** The touches of one field, as if it were a variable, in each function. */
  of(field: string): [fn: Entity, touches: Touch[]][];
  /** The struct as a whole goes where it is not followed, so any field may have other uses. */
  isLost: boolean;
}

export function findFieldUses(start: Entity, param: number): FieldUses {
  const holderOf = memoize((fn: Entity) => memoize((local: number): Holder => ({fn, local})));
  const touchesIn = ({fn, local}: Holder): Touch[] => touchesOf(fn).get(local) ?? [];
  let isLost = false;
  const lose = (): Holder[] => {
    isLost = true;
    return [];
  };

  const nextOf = (fn: Entity, {use, field}: Touch): Holder[] => {
    if (field ?? (use === 'inspect' || use === 'discard' || use === 'read')) return [];
    if (typeof use === 'string') return lose();
    if ('alias' in use) return [holderOf(fn)(use.alias)];
    const {callees} = fn.targets![use.call]!;
    const positions = callees.map((callee) => paramIndexOf(callee, use.arg));
    const isPlain = callees.every(({params}, i) => params?.[positions[i]!] && !params[positions[i]!]!.isVariadic);
    return callees.length > 0 && isPlain ? callees.map((callee, i) => holderOf(callee)(positions[i]!)) : lose();
  };
  const holders = reachable([holderOf(start)(param)], (holder) =>
    holder.fn.body?.touches && !holder.fn.body.hasGaps
      ? touchesIn(holder).flatMap((touch) => nextOf(holder.fn, touch))
      : lose(),
  );
  const ofField = (holder: Holder, name: string): Touch[] =>
    touchesIn(holder).flatMap(({local, field}) => (field?.name === name ? {...field, local} : []));
  return {of: (name) => [...holders].map((holder) => [holder.fn, ofField(holder, name)]), isLost};
}
