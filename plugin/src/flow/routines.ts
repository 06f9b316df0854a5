/**
 * A host template may have a thousand instances, and most of its statements do the same in each: they check arguments and
 * work out sizes at run time. Such a routine statement is walked in the first instance, and passed over in the others,
 * which saves a fifth of the linking of ggml's CUDA back end.
 */
import type {Statement} from '../facts/body.js';
import {isText} from '../meaning/fold.js';
import {HAS, type Input} from '../meaning/inputs.js';
import {addressOf, NOT_KNOWN, partsOf, type Operand, type Value} from '../meaning/values.js';
import {turn, turnsSince, type Path} from './paths.js';
import {touch} from './places.js';
import {labelled} from './stores.js';
import type {CallEvent, RefusalEvent, Summary} from './summary.js';
import type {Walk} from './walk.js';

interface Routine {
  /** What it leaves in the variables that it sets. */
  sets: [slot: number, held: Operand][];
  /** With their paths, which start at `path`. */
  calls: (CallEvent | RefusalEvent)[];
  path: Path;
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

export class Routines {
  /** Null for a statement that has turned out to be no routine. */
  private readonly known = new WeakMap<Statement, Routine | null>();

  perform(walk: Walk, statement: Statement, act: (walk: Walk, statement: Statement) => void): void {
    const routine = this.known.get(statement);
    if (routine === undefined) return void this.known.set(statement, this.observe(walk, statement, act));
    if (!routine) return act(walk, statement);
    for (const [slot, held] of routine.sets) walk.state.locals[slot] = held;
    const {path, when} = walk.state;
    for (const event of routine.calls) {
      // The first instance's values may not be this one's, so its tests go by their words.
      const turns = turnsSince(event.path, routine.path).map((own) =>
        own.kind === 'case' ? {...own, test: NOT_KNOWN, when, start: when} : own,
      );
      const own = {...event, path: turns.reduce(turn, path)};
      walk.summary.events.push(
        own.kind === 'call' ? {...own, given: own.given && {args: []}} : {...own, test: own.test && NOT_KNOWN},
      );
    }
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
      (event): event is CallEvent | RefusalEvent =>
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
      calls,
      path,
      touches: touched,
      awaited: [...awaited].slice(awaitedBefore),
    };
  }
}
