import type {Loop} from '../facts/body.js';
import {optionsOf} from '../meaning/choices.js';
import {isText} from '../meaning/fold.js';
import {HAS} from '../meaning/inputs.js';
import {likenessToPointer, POINTER} from '../meaning/pointers.js';
import type {Value} from '../meaning/values.js';
import {copyOf, merge, widen, type State} from './state.js';
import type {Walk} from './walk.js';

/** A loop's variables are unknown numbers after one round, and its pointers and kernels have settled after a few more. */
const MOST_ROUNDS = 6;

/** `Kernel k; for (...) k = next;` has its first value from a round. Undefined if no such variable has one that matters. */
function withFirstValues(head: State, end: State, declared: number[] | undefined): State | undefined {
  const isPointer = (value: Value): boolean =>
    value.kind === 'record' ? value.has > 0 : likenessToPointer(value) >= POINTER.likely;
  // Python declares nothing, so any variable may outlast the loop.
  const slots = (declared ?? [...end.locals.keys()]).filter((slot) => {
    const value = head.locals[slot] ? undefined : end.locals[slot]?.value;
    return value && (value.has & HAS.callable || isText(value) || (declared && isPointer(value)));
  });
  if (slots.length === 0) return undefined;
  const filled = copyOf(head);
  for (const slot of slots) filled.locals[slot] = end.locals[slot];
  return filled;
}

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
  const empty = walk.language.isDynamic ? undefined : [...walk.declaredEmpty];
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
    const filled = withFirstValues(head, walk.state, empty);
    const wider = widen(filled ?? head, walk.state) ?? filled;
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
          optionsOf(held.value).some(({kind}) => kind === 'function' || kind === 'handle') &&
          held.value !== head.locals[slot]?.value,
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
