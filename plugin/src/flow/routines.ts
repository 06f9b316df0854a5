/**
 * A host template may have a thousand instances, and most of its statements do the same in each: they check arguments and
 * work out sizes at run time. Such a routine statement is walked in the first instances, and passed over in the others,
 * which saves a fifth of the linking of ggml's CUDA back end.
 */
import type {Statement} from '../facts/body.js';
import type {Entity} from '../meaning/entity.js';
import {isText} from '../meaning/fold.js';
import {HAS, type Input} from '../meaning/inputs.js';
import {addressOf, NOT_KNOWN, partsOf, type Operand, type Value} from '../meaning/values.js';
import {memoize} from '../model/collections.js';
import {commonPath, turn, type Path} from './paths.js';
import {touch} from './places.js';
import {labelled} from './stores.js';
import type {CallEvent, RefusalEvent, Summary} from './summary.js';
import type {Walk} from './walk.js';

type Plain = CallEvent | RefusalEvent;

interface Routine {
  /** What it leaves in the variables that it sets. */
  sets: [slot: number, held: Operand][];
  /** What it calls and checks, where it stands at the end of this path. */
  callsUnder: (path: Path) => Plain[];
  touches: [Input, number][];
  awaited: Input[];
}

/** Whether a value could decide a branch, a callee or a block's size. */
function isTelling(value: Value): boolean {
  if (value.has & (HAS.callable | HAS.local) || value.kind === 'constant' || value.kind === 'type' || isText(value))
    return true;
  return value.kind === 'input'
    ? value.depth < 2
    : (value.kind === 'record' || value.kind === 'choice' || value.kind === 'address') &&
        partsOf(value).some(isTelling);
}

/** The same input of another instance. */
function translate({inputs}: Summary, self: Value | undefined, {root, chain}: Input): Input | undefined {
  const start =
    root.kind === 'argument'
      ? inputs[root.position]
      : root.kind === 'this' && self?.kind === 'address'
        ? (self.at as Input)
        : undefined;
  return start && chain.reduce((input, {step, site}) => input.child(step, site), start);
}

/** The same calls under another path. The first instance's values may not be another's, so the tests go by their words. */
function moveCalls(calls: Plain[], from: Path, to: Path): Plain[] {
  // Calls that shared a turn must still share one, or they would read as each other's alternatives.
  const move = memoize((path: Path): Path => {
    if (!path || commonPath(path, from) === path) return to;
    const outer = move(path.outer);
    if (path.kind === 'any') return turn(outer, {...path, paths: path.paths.map(move)});
    return turn(outer, path.kind === 'case' ? {...path, test: NOT_KNOWN, start: path.when} : path);
  });
  return calls.map((event) =>
    event.kind === 'call'
      ? {...event, path: move(event.path), given: event.given && {args: []}}
      : {...event, path: move(event.path), test: event.test && NOT_KNOWN},
  );
}

/** The first so many instances of a template are walked whole, so that their conditions keep their values. */
const WALKED_WHOLE = 64;

export class Routines {
  private readonly counts = new Map<Entity, number>();
  /** Null for a statement that has turned out to be no routine. */
  private readonly known = new WeakMap<Statement, Routine | null>();

  /** Counts one more instance, and says whether it may pass over statements. */
  admits(fn: Entity): boolean {
    return this.counts.set(fn, (this.counts.get(fn) ?? 0) + 1).get(fn)! > WALKED_WHOLE;
  }

  perform(walk: Walk, statement: Statement, act: (walk: Walk, statement: Statement) => void): void {
    const routine = this.known.get(statement);
    if (routine === undefined) return void this.known.set(statement, this.observe(walk, statement, act));
    if (!routine) return act(walk, statement);
    for (const [slot, held] of routine.sets) walk.state.locals[slot] = held;
    walk.summary.events.push(...routine.callsUnder(walk.state.path));
    for (const input of routine.awaited) walk.summary.awaited.add(input);
    for (const [input, bits] of routine.touches) {
      const own = translate(walk.summary, walk.frame.self, input);
      if (own) touch(walk, addressOf(own), bits);
    }
  }

  private observe(walk: Walk, statement: Statement, act: (walk: Walk, statement: Statement) => void): Routine | null {
    const {
      summary,
      state: {stores, when, path},
      instanceChoices,
      closures,
    } = walk;
    const {events, requests, touches, awaited} = summary;
    const [before, earlier] = [walk.state.locals.slice(), new Map(touches)];
    const counts = (): string => `${requests.length} ${closures.length} ${walk.top} ${walk.lent.size}`;
    const [start, countsBefore, awaitedBefore] = [events.length, counts(), awaited.size];
    const {isObserved} = walk;
    touches.clear();
    walk.isObserved = true;
    act(walk, statement);
    walk.isObserved = isObserved;
    const touched = [...touches];
    for (const [input, bits] of earlier) touches.set(input, (touches.get(input) ?? 0) | bits);

    const {state} = walk;
    const calls = events.slice(start);
    // What an inner block declares is gone after it.
    if (statement.op === 'if' || statement.op === 'loop' || statement.op === 'switch')
      state.locals = state.locals.map((held, slot) =>
        !before[slot] && walk.body.locals[slot]?.init ? undefined : held,
      );
    const changed = state.locals.flatMap((held, slot): Routine['sets'] =>
      held && held !== before[slot] ? [[slot, held]] : [],
    );
    // `convert = converterFor(type); convert(x);` calls the same in each instance, unless the instance has chosen a callee before.
    const hasCallees = before.some((held) => held && held.value.has & HAS.callable);
    const isPlain = calls.every(
      (event): event is Plain =>
        event.kind === 'refusal' ||
        (event.kind === 'call' &&
          (event.way === 'value' ? !hasCallees : !walk.context.leadsToKernel(event.summary.scope.fn))),
    );
    const isStraight =
      walk.instanceChoices === instanceChoices &&
      counts() === countsBefore &&
      !state.isDead &&
      state.when === when &&
      state.stores === stores;
    if (!isPlain || !isStraight || changed.some(([, {value}]) => isTelling(value))) return null;
    return {
      sets: changed.map(([slot, held]) => [
        slot,
        {...held, value: labelled(walk, NOT_KNOWN, walk.body.locals[slot]?.name ?? '')},
      ]),
      callsUnder: memoize((outer: Path) => moveCalls(calls, path, outer)),
      touches: touched,
      awaited: [...awaited].slice(awaitedBefore),
    };
  }
}
