/** A callee's test of `model->weights` may come after it has loaded them, so what its caller had in that field does not settle it. */
import {TOUCH, type Summary} from '../flow/summary.js';
import {isField} from '../meaning/inputs.js';
import {append, memoizeWeakly} from '../model/collections.js';
import type {Term} from '../model/plans.js';

/** By each parameter's position, with -1 for the object: the fields that may change. Undefined stands for any. */
const changedIn = memoizeWeakly(({touches, stores, scope}: Summary): Map<number, (string | undefined)[]> => {
  const changed = new Map<number, (string | undefined)[]>();
  // Python hands its objects to code that is not read all the time, and that seldom sets their fields.
  const mayChange = TOUCH.written | TOUCH.lent | (scope.fn.dialect.language.isDynamic ? 0 : TOUCH.lost);
  // A store behind a pointer in a field is no touch.
  const stored = Array.from(stores.keys(), (input) => [input, TOUCH.written] as const);
  for (const [{root, chain}, bits] of [...touches, ...stored])
    if (
      bits & (chain.length > 0 ? TOUCH.written | TOUCH.lent : mayChange) &&
      (root.kind === 'argument' || root.kind === 'this')
    )
      append(changed, root.kind === 'this' ? -1 : root.position, chain.find(({step}) => isField(step))?.step);
  return changed;
});

/** An argument without the fields that its callee may change. Where that may be any, only the constants go. */
export function withoutChanged(argument: Term, position: number, callee: Summary): Term {
  const changed = changedIn(callee).get(position);
  if (!changed || argument.kind !== 'record' || argument.isList) return argument;
  const stays = ([name, {kind}]: [string, Term]): boolean =>
    !changed.includes(name) && !(kind === 'constant' && changed.includes(undefined));
  return {...argument, fields: Object.fromEntries(Object.entries(argument.fields).filter(stays))};
}
