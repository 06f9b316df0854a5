/** What is known at one point of a walk, and how the knowledge of several paths is joined. */
import {anyOf, basesOf, blur, DRIFT, isSame, optionsOf, pool} from '../meaning/choices.js';
import {isText} from '../meaning/fold.js';
import {HAS, isField, STEP, type Input} from '../meaning/inputs.js';
import {partOf} from '../meaning/parts.js';
import {isSurelyPointer} from '../meaning/pointers.js';
import {shellOf} from '../meaning/shells.js';
import {shrink} from '../meaning/shrink.js';
import {
  isUnknown,
  make,
  NOT_KNOWN,
  operand,
  type Definition,
  type Operand,
  type RecordValue,
  type Value,
} from '../meaning/values.js';
import {assume, chooserFor, commonStart, decide, type Chooser, type When} from '../meaning/when.js';
import {agreed, unique} from '../model/collections.js';
import {commonPath, type Path} from './paths.js';
import {NO_STORES} from './summary.js';

export interface State {
  /** By slot. */
  locals: (Operand | undefined)[];
  stores: ReadonlyMap<Input, Operand>;
  when: When;
  path: Path;
  /** No path leads here. */
  isDead: boolean;
}

export const DEAD: State = {locals: [], stores: NO_STORES, when: undefined, path: undefined, isDead: true};

export function copyOf(state: State, when: When = state.when): State {
  return {locals: state.locals.slice(), stores: state.stores, when, path: state.path, isDead: state.isDead};
}

/** The state in which a test comes out so, which is dead if it plainly cannot. */
export function given(state: State, test: Value, holds: boolean): State {
  return state.isDead || decide(test, state.when) === !holds
    ? copyOf(DEAD)
    : copyOf(state, assume(state.when, test, holds));
}

/** A definition that stands for several. */
export function gather(all: (Definition[] | undefined)[]): Definition[] | undefined {
  const rests = unique(all.flatMap((some) => some ?? []));
  return rests[0] && (all.length === 1 ? rests : [{...rests[0], text: '', sets: undefined, rests}]);
}

/** These as records that can be joined field by field. What a record was before its fields were set is one with none. */
function asAlikeRecords(values: Value[]): RecordValue[] | undefined {
  const model = values.find((value) => value.kind === 'record');
  const records =
    model && values.map((value) => (value === model.base ? {...model, fields: new Map(), rest: undefined} : value));
  if (
    !records?.every(
      (value): value is RecordValue =>
        value.kind === 'record' && value.type?.name === model!.type?.name && value.form === model!.form,
    )
  )
    return undefined;
  // Of lists of different lengths, only the items are kept.
  return model!.form && records.some(({fields}) => fields.size !== model!.fields.size)
    ? records.map((list) => (list.fields.size > 0 ? (partOf(list, STEP.slice) as RecordValue) : list))
    : records;
}

/** Joins what several paths hold in one place. `join` makes one value of those that are no records. */
function joinOperands(held: Operand[], join: (values: Value[]) => Value): Operand {
  const [first] = held as [Operand];
  if (held.every((one) => one === first)) return first;
  const values = held.map(({value}) => value);
  const records = values.every((value) => value === first.value) ? undefined : asAlikeRecords(values);
  const rests = held.every((one) => one.rests === first.rests) ? first.rests : gather(held.map((one) => one.rests));
  return {
    value: shrink(records ? joinRecords(records, join) : join(values)),
    text: agreed(held.map(({text}) => text)) ?? '',
    rests,
  };
}

function joinRecords(records: RecordValue[], join: (values: Value[]) => Value): Value {
  const keys = unique(records.flatMap(({fields}) => [...fields.keys()]));
  const elements = records.flatMap(({rest}) => rest ?? []);
  const bases = unique(records.map(({base}) => base));
  const partIn = (record: RecordValue, key: string): Operand =>
    // A key that one path has not put in a table can't be looked up on that path.
    record.fields.get(key) ??
    (isField(key) || (record.base ?? record.rest)
      ? operand(partOf(record, key))
      : records.find(({fields}) => fields.has(key))!.fields.get(key)!);
  return make({
    ...records[0]!,
    fields: new Map(
      keys.map((key) => [
        key,
        joinOperands(
          records.map((record) => partIn(record, key)),
          join,
        ),
      ]),
    ),
    rest: elements.length > 0 ? pool(elements) : undefined,
    base: bases.length === 1 ? bases[0] : blur(anyOf(bases.map((base) => base ?? NOT_KNOWN)), outlastsLoop),
  });
}

/** `ctx.has_bias = True` decides what autograd's backward pass runs. */
export function isSavedForBackward({parent, step}: Input): boolean {
  return isField(step) && !!parent?.isArgument && parent.root.kind === 'argument' && parent.root.name === 'ctx';
}

export function isSaving({stores}: Pick<State, 'stores'>): boolean {
  return [...stores.keys()].some(isSavedForBackward);
}

const UNSET = operand(NOT_KNOWN);

function joinStates(states: State[], when: When, join: (values: Value[]) => Value): State {
  const [first] = states as [State];
  const locals = first.locals.slice();
  const differing = new Set<number>();
  for (const {locals: other} of states.slice(1))
    for (let slot = Math.max(other.length, locals.length) - 1; slot >= 0; slot--)
      if (other[slot] !== locals[slot]) differing.add(slot);
  for (const slot of differing) {
    // A variable that a path has not set cannot be used on that path.
    const some = states.find((state) => state.locals[slot])!.locals[slot]!;
    locals[slot] = joinOperands(
      states.map((state) => state.locals[slot] ?? some),
      join,
    );
  }
  const path = states.reduce((common, state) => commonPath(common, state.path), first.path);
  if (states.every(({stores}) => stores === first.stores))
    return {locals, stores: first.stores, when, path, isDead: false};
  const inputs = unique(states.flatMap(({stores}) => [...stores.keys()]));
  // Which number a field holds on which path is not worth carrying up to all callers.
  const joinStored = (values: Value[]): Value => {
    if (
      values.some((one) => one.has & HAS.callable || isText(one) || isSurelyPointer(one)) ||
      values.every((one) => one === values[0] || isSame(one, values[0]!))
    )
      return join(values);
    const joined = join(values.map((one, i) => (i === 0 ? one : NOT_KNOWN)));
    return joined.kind === 'choice' ? NOT_KNOWN : joined;
  };
  const stores = new Map(
    inputs.map((input) => [
      input,
      joinOperands(
        states.map((state) => state.stores.get(input) ?? {...UNSET, value: input}),
        isSavedForBackward(input) ? join : joinStored,
      ),
    ]),
  );
  return {locals, stores, when, path, isDead: false};
}

/** One path's end, and what an expression or a function gives there. */
export interface Exit {
  state: State;
  value: Value;
}

/** Where paths meet, each place holds a choice of what it held on each. */
export function meet(exits: Exit[]): Exit {
  const live = exits.filter(({state}) => !state.isDead);
  if (live.length < 2) return live[0] ?? {state: copyOf(DEAD), value: NOT_KNOWN};
  const states = live.map(({state}) => state);
  const start = states.map(({when}) => when).reduce(commonStart);
  let choose: Chooser | undefined;
  const join = (values: Value[]): Value =>
    values.every((value) => value === values[0])
      ? values[0]!
      : (choose ??= chooserFor(
          states.map(({when}) => when),
          start,
        ))(values);
  return {state: joinStates(states, start, join), value: join(live.map(({value}) => value))};
}

export function merge(states: State[]): State {
  return meet(states.map((state) => ({state, value: NOT_KNOWN}))).state;
}

/** A string or an object that a loop changes would be another in each round. */
function outlastsLoop(value: Value): boolean {
  if (shellOf(value)) return false;
  if (value.kind === 'constant')
    return value.value === null || (typeof value.value === 'string' && /^\w+$/.test(value.value));
  return value.kind === 'unknown'
    ? !!value.gap
    : value.kind !== 'input' && value.kind !== 'address' && value.kind !== 'term' && !!(value.has & HAS.callable);
}

/** Whether a value that has lost its conditions says all that another one does. */
function covers(wide: Value, value: Value): boolean {
  const [options, bases] = [optionsOf(wide), basesOf(wide)];
  const hasRoom = options.some((option) => isUnknown(option) || (option.kind === 'term' && option.operator === DRIFT));
  const identical = new Set([...options, ...bases]);
  const isAmong = (all: Value[], one: Value): boolean => identical.has(one) || all.some((other) => isSame(other, one));
  return optionsOf(blur(value, outlastsLoop)).every((option) =>
    isUnknown(option) || (option.kind === 'term' && option.operator === DRIFT)
      ? hasRoom && basesOf(option).every((base) => isAmong(bases, base))
      : isAmong(options, option),
  );
}

/** What holds at the head of a loop, given that `end` leads back to it. Undefined if `head` says all of that already. */
export function widen(head: State, end: State): State | undefined {
  let hasGrown = false;
  const join = ([before, after]: Value[]): Value => {
    if (before === after || isSame(before!, after!) || (isBlurred(before!) && covers(before!, after!))) return before!;
    hasGrown = true;
    return blur(make({kind: 'choice', options: [{value: before!}, {value: after!}]}), outlastsLoop);
  };
  // What the loop declares is new in each round.
  const kept = {...end, locals: head.locals.map((held, slot) => held && end.locals[slot])};
  const wide = end.isDead ? head : joinStates([head, kept], head.when, join);
  const hasMoreElements = wide.locals.some(
    (held, slot) => held?.value.kind === 'record' && hasGrownRest(head.locals[slot]!.value, held.value),
  );
  return hasGrown || hasMoreElements ? wide : undefined;
}

function isBlurred(value: Value): boolean {
  return value.kind !== 'choice' || value.options.every(({when}) => !when);
}

function hasGrownRest(before: Value, {rest}: RecordValue): boolean {
  return (
    rest !== undefined &&
    before.kind === 'record' &&
    optionsOf(rest).length > (before.rest ? optionsOf(pool([before.rest])).length : 0)
  );
}
