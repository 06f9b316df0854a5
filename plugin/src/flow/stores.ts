/** What a store does to a place: a local, a part of one, or an input. `assignments.ts` finds the place and the value. */
import {anyOf, basesOf, drift, mapOptions, optionsOf} from '../meaning/choices.js';
import {isText, soften} from '../meaning/fold.js';
import {HAS, Input, isField, STEP} from '../meaning/inputs.js';
import {isObject, withPart} from '../meaning/parts.js';
import {isSurelyPointer, likenessToPointer, POINTER} from '../meaning/pointers.js';
import {
  NOT_KNOWN,
  operand,
  partsOf,
  type Address,
  type Definition,
  type Operand,
  type RecordValue,
  type Value,
} from '../meaning/values.js';
import {reachable} from '../model/collections.js';
import {escape} from './escapes.js';
import {holdsElements} from './fields.js';
import {detach, noteAwaited, peek, put, slotAt, touch} from './places.js';
import {gather, isSavedForBackward} from './state.js';
import {TOUCH, type Deposit} from './summary.js';
import type {Walk} from './walk.js';

/** All that matters of a value in device code: a constant, or what it may point into or call. */
export function essenceOf(value: Value): Value {
  switch (value.kind) {
    case 'input':
      return likenessToPointer(value) > POINTER.never ? value : NOT_KNOWN;
    case 'term':
      return drift([value]);
    case 'choice':
      return anyOf(optionsOf(value).map(essenceOf));
    case 'made':
    case 'outside':
      return NOT_KNOWN;
    default:
      return value;
  }
}

/** `out[i] = in[i]` and `out[i] = in[i].x` copy a number, where `rows[i] = in` keeps a pointer. */
function isNumber(value: Value): boolean {
  if (value.kind === 'input' && value.step && isField(value.step))
    return value.parent!.step === STEP.element && holdsElements(value) === undefined;
  const isElement = value.kind === 'input' && value.depth > 0 && !value.isArgument;
  return (isElement || value.kind === 'term') && !isSurelyPointer(value);
}

/** Such a value, put in an array, must not pass for a pointer when that is subscripted. */
export function isNumberOnDevice({side}: Walk, value: Value): boolean {
  const isPlain = (one: Value): boolean => !one.has || (basesOf(one).length > 0 && basesOf(one).every(isNumber));
  return side === 'device' && optionsOf(value).every(isPlain);
}

/** After `rows[i] = in`, anything may happen to what `in` points to, since the array is not followed. */
function hide(walk: Walk, value: Value): void {
  for (const option of optionsOf(value)) {
    if (option.kind === 'record') partsOf(option).forEach((part) => hide(walk, part));
    else if (!isNumber(option) && !walk.language.sharesObjects) escape(walk, option, {name: ''});
  }
}

/** Offers a value to the functions that read the same field or variable: `ctx->kernel = scale`. */
function deposit(walk: Walk, place: Deposit['place'], value: Value): void {
  const isOfUse =
    value.has & HAS.callable ||
    (walk.language.isDynamic && place instanceof Input && value.kind !== 'constant' && value.kind !== 'input');
  if (walk.side !== 'host' || !isOfUse || walk.state.isDead) return;
  const detached = detach(walk, value);
  walk.summary.deposits.push({place, value: detached, unit: walk.scope.fn.unit});
  if (walk.language.isDynamic && place instanceof Input) depositParts(walk, detached);
}

/** Of an object in a field, only its class is kept. So after `self.front = Front(self.video)`, any `Front` may hold that `video`. */
function depositParts(walk: Walk, value: Value): void {
  const objectsIn = (held: Value): RecordValue[] =>
    optionsOf(held)
      .flatMap((one) => (one.kind === 'input' ? (noteAwaited(walk, one), walk.context.stored.at(one, true)) : one))
      .filter((one): one is RecordValue => isObject(one));
  const partsIn = ({fields}: RecordValue): RecordValue[] =>
    [...fields.values()].flatMap((field) => objectsIn(field.value));
  for (const {type, fields} of reachable(optionsOf(value).filter(isObject) as RecordValue[], partsIn))
    for (const [step, field] of fields)
      for (const part of objectsIn(field.value))
        walk.summary.deposits.push({
          place: {owner: type, steps: [step]},
          value: part,
          unit: walk.scope.fn.unit,
          isShared: true,
        });
}

function storeInInput(walk: Walk, input: Input, part: Operand): void {
  const isElement = input.chain.some(({step}) => !isField(step) && step !== STEP.referent);
  deposit(walk, input, part.value);
  if (part.value.kind === 'input' && walk.side === 'host') noteAwaited(walk, part.value);
  // `*cursor += 32` leaves a pointer in the array that it was in.
  if (walk.side === 'device' && isElement && basesOf(part.value).length === 1 && basesOf(part.value)[0] === input)
    return;
  // Other threads write to the same arrays, so device code cannot count on reading back what it wrote.
  if (walk.side === 'device' && (isElement || input.root.kind === 'variable')) return hide(walk, part.value);
  const {stores} = walk.state;
  // `def register(name, kernel): KERNELS[name] = kernel` fills the table with what its callers give.
  const isRegistered =
    walk.language.isDynamic && input.root.kind === 'variable' && part.value.kind === 'input' && part.value.isArgument;
  // Host code cannot count on reading back either, where other functions may write too.
  if (
    (isElement || input.root.kind === 'variable' || input.depth > 3) &&
    !(part.value.has & HAS.callable || isRegistered) &&
    !stores.has(input)
  )
    return;
  if (part.value === NOT_KNOWN && stores.size === 0 && walk.side === 'device') return;
  const holder = [input.start, ...input.chain].find(
    (link) => link !== input && stores.get(link)?.value.kind === 'record',
  );
  const kept = new Map([...stores].filter(([other]) => !other.chain.includes(input)));
  if (holder)
    kept.set(
      holder,
      operand(
        withPart(
          stores.get(holder)!.value,
          input.chain.slice(holder.depth).map(({step}) => step),
          part,
        ),
      ),
    );
  else kept.set(input, input.step === STEP.element ? operand(anyOf([part.value, input])) : part);
  walk.state.stores = kept;
}

const isWorthListing = (value: Value): boolean =>
  !!(value.has & HAS.callable) || isText(value) || value.kind === 'made' || basesOf(value).length > 0;

function storeInLocal(walk: Walk, place: Address, given: Operand): void {
  const {slot, path} = place;
  // An array of numbers is not worth keeping track of in device code.
  const part =
    path.length > 0 && !isField(path.at(-1)!) && isNumberOnDevice(walk, given.value) ? operand(NOT_KNOWN) : given;
  if (walk.side === 'device' && path.length > 0 && !part.value.has && peek(walk, place).kind !== 'constant') return;
  if (
    path.includes(STEP.element) &&
    !isWorthListing(part.value) &&
    !optionsOf(walk.state.locals[slot!]?.value ?? NOT_KNOWN).some(({kind}) => kind === 'record')
  )
    return;
  if (part.value.has & HAS.callable && path.some(isField)) {
    const holder = peek(walk, slotAt(slot!, path.slice(0, path.findLastIndex(isField))));
    deposit(walk, {owner: holder.kind === 'record' ? holder.type : undefined, steps: path}, part.value);
  }
  put(walk, place, part);
}

/** Past so many places that a pointer may lead to, it is not kept which of them is written when. */
const MANY_PLACES = 8;

/** A place that may be one of several keeps what it held, as one more choice. */
export function store(walk: Walk, place: Value, assigned: Operand): void {
  touch(walk, place, TOUCH.written);
  const options = optionsOf(place);
  for (const option of options) {
    if (option.kind !== 'address' || option.isFixed) {
      if (walk.side === 'device') hide(walk, assigned.value);
      continue;
    }
    const isVariable = option.slot !== undefined && option.path.length === 0;
    // A field or an element may also be changed through a pointer that is not followed.
    const isKept = isVariable || (option.at?.kind === 'input' && isSavedForBackward(option.at));
    const own = isKept
      ? assigned.value
      : walk.side === 'device'
        ? essenceOf(assigned.value.kind === 'constant' ? NOT_KNOWN : assigned.value)
        : soften(assigned.value);
    const old = options.length > 1 ? peek(walk, option) : own;
    const value =
      options.length > MANY_PLACES ? anyOf([own, old]) : mapOptions(place, (taken) => (taken === option ? own : old));
    const part = {value, text: options.length > 1 || isVariable ? '' : assigned.text, rests: assigned.rests};
    if (option.slot !== undefined) storeInLocal(walk, option, part);
    else for (const input of optionsOf(option.at!)) if (input.kind === 'input') storeInInput(walk, input, part);
  }
}

function spellStep(step: string): string {
  if (isField(step)) return `.${step}`;
  return step === STEP.element ? '[…]' : step.startsWith('[') ? step : '';
}

/** Stores a value, and remembers the assignment for the launches that rest on it. */
export function define(
  walk: Walk,
  place: Value,
  name: string,
  {value, text, rests = []}: Operand,
  line: number,
  more?: Partial<Definition>,
): void {
  if (!walk.reads || place.kind !== 'address' || place.slot === undefined)
    return store(walk, place, {value, text, rests});
  const {slot, path} = place;
  const definition: Definition = {
    name: name + path.map(spellStep).join(''),
    text,
    line,
    within: walk.scope.fn,
    rests,
    sets: path[0] && isField(path[0]) ? {slot, field: path[0]} : undefined,
    ...more,
  };
  store(
    walk,
    place,
    path.length === 0 ? {value: labelled(walk, value, name), text, rests: [definition]} : {value, text, rests},
  );
  const whole = walk.state.locals[slot];
  if (whole && path.length > 0) walk.state.locals[slot] = {...whole, rests: gather([whole.rests, [definition]])};
}

/** After `arch = detect()`, a condition on that value speaks of `arch`. */
export function labelled({side, scope}: Walk, value: Value, name: string): Value {
  const isOpaque =
    value.kind === 'unknown' ||
    value.kind === 'made' ||
    (value.kind === 'outside' && !!value.of) ||
    ((value.kind === 'term' || value.kind === 'choice') && !(value.has & HAS.callable));
  return side === 'host' && isOpaque && name && value.label?.within !== scope.fn
    ? {...value, label: {name, within: scope.fn}}
    : value;
}
