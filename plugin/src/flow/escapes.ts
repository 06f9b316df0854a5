/** What becomes of values that go to code that is not followed. */
import type {Lambda} from '../facts/body.js';
import {UNKNOWN} from '../facts/expressions.js';
import {isHarmlessCall} from '../libraries/host-names.js';
import {anyOf, blur, drift, mapOptions, optionsOf} from '../meaning/choices.js';
import {markedRoleOf, type Entity} from '../meaning/entity.js';
import {HAS, isField} from '../meaning/inputs.js';
import {
  addressOf,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  partsOf,
  valuesIn,
  type Address,
  type Closure,
  type Gap,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {peek, put, touch} from './places.js';
import {repeat} from './repeat.js';
import {copyOf, gather} from './state.js';
import {TOUCH, type Site} from './summary.js';
import type {Walk} from './walk.js';

/** Where a value goes out of sight. */
export interface Loss {
  site?: Site;
  name: string;
  /** The code is known to launch nothing that it is given. */
  isHarmless?: boolean;
  gap?: Gap;
}

const spoilt = new WeakMap<Value, Value>();

/**
 * What is left of a value that may have been changed: what it may call or point into. An object that goes to one call
 * after another stays the very same value, so that paths which meet have nothing to join.
 */
export function spoil(value: Value): Value {
  if (value.kind !== 'record' && value.kind !== 'choice') return spoilAfresh(value);
  let rest = spoilt.get(value);
  if (!rest) spoilt.set(value, (rest = spoilAfresh(value))).set(rest, rest);
  return rest;
}

function spoilAfresh(value: Value): Value {
  if (value.kind === 'record') {
    const fields = [...value.fields].map(([step, field]): [string, Operand] => [step, operand(spoil(field.value))]);
    const items = value.form && value.form !== 'pack' ? fields.map(([, item]) => item.value) : undefined;
    // A list may have grown or shrunk too.
    return items
      ? listOf([], 'list', blur(anyOf([...items, value.rest ?? NOT_KNOWN])))
      : make({...value, fields: new Map(fields), base: value.base?.kind === 'record' ? undefined : value.base});
  }
  if (value.kind === 'choice') return anyOf(optionsOf(value).map(spoil));
  if (value.kind === 'constant')
    return typeof value.value === 'string' ? {...value, isSetting: true, isStale: true} : NOT_KNOWN;
  if (isPlainDatum(value)) return NOT_KNOWN;
  return value.kind === 'term' && value.operator !== 'join' ? drift([value]) : value;
}

/** `NULL`, a library's enumerator, a number that a caller gives, or a tensor's size. None leads to code or to data. */
function isPlainDatum(value: Value): boolean {
  if (value.kind === 'outside') return !value.of && !value.name.includes('.');
  if (value.kind === 'made') return /[.:](size|stride|dim|numel)$/.test(value.name);
  return value.kind === 'input' && value.isArgument && value.root.kind === 'argument' && value.root.shape().isNumber;
}

/** After `int n = 1; scanf("%d", &n);`, a launch must not say only that `n = 1`. */
export function noteSetByCall({state: {locals}, line}: Walk, slot: number): void {
  const whole = locals[slot];
  const [earlier] = whole?.rests ?? [];
  if (!earlier) return;
  const later = {...earlier, text: '<set by a call>', line, isLiteral: false, rests: []};
  locals[slot] = {...whole!, rests: gather([whole!.rests, [later]])};
}

/** Code that is not followed may have changed what lies at a place. */
export function forget(walk: Walk, place: Value, bits: number = TOUCH.lent): void {
  touch(walk, place, bits);
  for (const option of optionsOf(place)) {
    if (option.kind !== 'address' || option.isFixed) continue;
    const {stores} = walk.state;
    if (option.slot !== undefined) {
      const [old, whole] = [peek(walk, option), walk.state.locals[option.slot]];
      const value = spoil(old);
      if (value === old) continue;
      put(walk, option, {value, text: '', rests: whole?.rests});
      if (old.kind === 'constant' || old.kind === 'record') noteSetByCall(walk, option.slot);
    } else if (option.at!.kind === 'input' && stores.has(option.at!))
      walk.state.stores = new Map(stores).set(option.at!, operand(spoil(stores.get(option.at!)!.value)));
  }
}

/** After `parse(&size)` or `cudaMalloc(&data, n)`, a variable or a field no longer holds `NULL`, or what the caller gave. */
function forgetHeld(walk: Walk, place: Address): void {
  if (walk.side !== 'host' || walk.language.isDynamic || place.isFixed) return;
  const {slot, at} = place;
  const held = peek(walk, place);
  if (held.has & HAS.callable) return;
  const shape =
    held.kind === 'input' && held.isArgument && held.root.kind === 'argument' ? held.root.shape() : undefined;
  // A pointer may still point where it did.
  const rest = (one: Value): Value =>
    one.kind === 'outside' || (shape?.rank === 0 && !shape.isReference)
      ? NOT_KNOWN
      : one.kind === 'input'
        ? drift([one])
        : one;
  const value = mapOptions(held, rest);
  if (!optionsOf(held).some((one) => rest(one) !== one)) return;
  if (slot !== undefined) put(walk, place, {value, text: '', rests: walk.state.locals[slot]?.rests});
  else if (at?.kind === 'input' && at.step && isField(at.step))
    walk.state.stores = new Map(walk.state.stores).set(at, operand(value));
}

export function lambdaOf({scope, lambda}: Closure): Lambda {
  return scope.fn.body!.lambdas![lambda]!;
}

/** Calls a lambda as unknown code would: any number of times, with any arguments. */
export function callBlindly(walk: Walk, closure: Closure): void {
  const site = {scope: closure.scope, call: {callee: UNKNOWN, args: [], line: closure.scope.fn.line}};
  const args = lambdaOf(closure).params.map(() => operand(NOT_KNOWN));
  // What it returns may hold the lambda itself.
  if (walk.blind.has(lambdaOf(closure))) return;
  walk.blind.add(lambdaOf(closure));
  repeat(walk, () => {
    const before = copyOf(walk.state);
    escape(walk, walk.apply(operand(closure), {site, origin: site, args}), {name: '', isHarmless: true});
    return [before];
  });
  walk.blind.delete(lambdaOf(closure));
}

/** Notes that a kernel, or a lambda that is marked as device code, is an argument of a call. */
export function noteHandover(walk: Walk, value: Value, {site, name, gap}: Loss, isLost: boolean): void {
  const callable =
    value.kind === 'closure'
      ? lambdaOf(value).markedAs
        ? value
        : undefined
      : value.kind === 'function'
        ? value.overloads.find((fn) => markedRoleOf(fn) === 'kernel')
        : undefined;
  if (callable && site && walk.side === 'host')
    walk.emit({kind: 'handover', ...walk.occurrenceAt(site), callable, name, isLost, gap});
}

/** `pool.submit(step)` may run a host function that launches. */
function noteCallback(walk: Walk, overloads: readonly Entity[], {site, name}: Loss): void {
  const functions = overloads.filter((fn) => markedRoleOf(fn) === 'host' && walk.context.isRelevant(fn));
  if (site && name && functions.length > 0 && walk.side === 'host')
    walk.emit({kind: 'possible', ...walk.occurrenceAt(site), functions, passedTo: name});
}

/** Anything may be done with the value, and with what it leads to. */
export function escape(walk: Walk, value: Value, loss: Loss, seen: Set<Value | number> = new Set()): void {
  if (!value.has || walk.side === 'constant' || seen.has(value)) return;
  seen.add(value);
  const next = (part: Value): void => escape(walk, part, loss, seen);
  switch (value.kind) {
    case 'input':
      return loss.isHarmless && walk.side === 'host' ? undefined : touch(walk, addressOf(value), TOUCH.lost);
    case 'address': {
      if (value.slot !== undefined && seen.has(value.slot)) return;
      if (value.slot !== undefined) seen.add(value.slot);
      const held = peek(walk, value);
      if (value.slot !== undefined && !value.isFixed) walk.lent.add(value.slot);
      forget(walk, value);
      forgetHeld(walk, value);
      return next(held);
    }
    case 'term':
      return value.bases?.forEach(next);
    case 'closure':
      noteHandover(walk, value, loss, !loss.isHarmless);
      return walk.side === 'host' && lambdaOf(value).markedAs ? undefined : callBlindly(walk, value);
    case 'function':
      if (!loss.isHarmless) noteCallback(walk, value.overloads, loss);
      return loss.isHarmless ? undefined : noteHandover(walk, value, loss, true);
    case 'made':
      // What it was made of has escaped already, unless a library has kept it to call it.
      return value.has & HAS.callable && !isHarmlessCall(walk.scope.fn.dialect, value.name)
        ? valuesIn(value).forEach(next)
        : undefined;
    case 'outside':
    case 'handle':
      return;
    default:
      return partsOf(value).forEach(next);
  }
}
