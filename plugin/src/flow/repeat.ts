import type {Loop} from '../facts/body.js';
import {HAS} from '../meaning/inputs.js';
import {copyOf, merge, widen, type State} from './state.js';
import type {Walk} from './walk.js';

/** A loop's variables are unknown numbers after one round, and its pointers and kernels have settled after a few more. */
const MOST_ROUNDS = 6;

/**
 * Walks code that may run any number of times, until what holds before it holds after it too. `round` walks it once, leaves
 * the state that leads back to its start, and returns the states that lead out.
 */
export function repeat(walk: Walk, round: () => State[], loop?: Loop): void {
  const {events, requests} = walk.summary;
  const {exits} = walk.frame;
  const lengths = [events, requests, exits].map(({length}) => length);
  const {scope, heads} = walk.frame;
  const start = walk.state;
  // An inner loop goes on from what it found in the outer one's last round, or nested loops would take ever more rounds.
  const earlier = loop && heads.get(loop);
  let head =
    (earlier?.scope === scope &&
      widen(start, {
        ...start,
        locals: start.locals.map((held, slot) => earlier.widened[slot] ?? held),
        stores: earlier.stores ?? start.stores,
      })) ||
    start;
  for (let count = 1; ; count++) {
    walk.state = copyOf(head);
    const ends = round();
    const wider = widen(head, walk.state);
    if (!wider || count === MOST_ROUNDS || !walk.mayRepeat()) {
      if (loop && head !== start)
        heads.set(loop, {
          scope,
          widened: head.locals.map((held, slot) => (held === start.locals[slot] ? undefined : held)),
          stores: head.stores === start.stores ? undefined : head.stores,
        });
      walk.state = wider ? merge([...ends, wider]) : merge(ends);
      const isMoving = wider?.locals.some(
        (held, slot) =>
          held &&
          held.value.has & HAS.callable &&
          held.value.kind !== 'record' &&
          held.value !== head.locals[slot]!.value,
      );
      for (const request of requests.slice(lengths[1])) request.isRepeated = true;
      if (isMoving) walk.cut(walk.gapAt(walk.scope.fn.line, 'a loop in it keeps changing what it calls'));
      return;
    }
    // The next round finds all that this one has found.
    [events, requests, exits].forEach((found, i) => (found.length = lengths[i]!));
    head = wider;
  }
}
