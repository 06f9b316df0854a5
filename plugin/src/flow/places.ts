/** Where values lie. A place is an address, or a choice of addresses, so a pointer's value is the place that it points to. */
import {isArray} from '../facts/types.js';
import {anyOf, drift, mapOptions, optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {rebuild, soften} from '../meaning/fold.js';
import {HAS, Input, isField, LONGEST_CHAIN, STEP, subscript, type FieldSite} from '../meaning/inputs.js';
import {isObject, partOf, stepTo, withPart} from '../meaning/parts.js';
import {shrink} from '../meaning/shrink.js';
import {chooseByKey, isClosedTable, settingFor} from '../meaning/tables.js';
import {
  addressOf,
  isUnknown,
  lostAt,
  NOT_KNOWN,
  operand,
  type Address,
  type Closure,
  type Definition,
  type Operand,
  type RecordValue,
  type Value,
} from '../meaning/values.js';
import {reachable} from '../model/collections.js';
import {BUDGET} from './budget.js';
import {holdsElements} from './fields.js';
import {gather, type State} from './state.js';
import {TOUCH} from './summary.js';
import type {Frame, Walk} from './walk.js';

export function slotAt(slot: number, path: string[] = [], isFixed?: boolean): Address {
  return {kind: 'address', slot, path, isFixed, has: HAS.local, size: 1};
}

export function temporary(value: Value): Address {
  return addressOf(value, true);
}

/** A place for an object that has no variable. It lasts as long as the frame. */
export function allocate(walk: Walk, value: Value): Address {
  walk.state.locals[walk.top] = operand(value);
  return slotAt(walk.top++);
}

/** What this walk has stored at an input or in what it is a part of. */
function storedAt(stores: State['stores'], input: Input): Value {
  const own = stores.get(input);
  if (own) return own.value;
  const outer = input.parent && storedAt(stores, input.parent);
  return outer && outer !== input.parent ? partOf(outer, input.step, input.site) : input;
}

/** What an input is known to hold: by this function's own stores, or else by those of all functions. */
export function recall(walk: Walk, value: Value): Value {
  if (value.kind !== 'input')
    return value.kind === 'choice' && value.has & HAS.input && optionsOf(value).some(({kind}) => kind === 'input')
      ? mapOptions(value, (option) => recall(walk, option))
      : value;
  const {stores} = walk.state;
  const own = stores.size > 0 ? storedAt(stores, value) : value;
  const isShared =
    value.root.kind === 'variable' ||
    ((walk.side === 'host' || walk.language.isDynamic) && (value.depth > 0 || value.root.kind === 'captured'));
  if (!isShared || !optionsOf(own).includes(value)) return own;
  const all = walk.context.stored.at(value, walk.language.isDynamic);
  const found = all.filter(({kind, has}) => kind !== 'record' && (walk.side === 'host' || has & HAS.callable));
  if (found.length > 0 || value.root.kind === 'variable') noteAwaited(walk, value);
  if (found.length === 0) return own;
  // The objects that it may hold too are found through the input itself.
  const hasObjects = walk.side === 'host' && walk.language.isDynamic && all.some(({kind}) => kind === 'record');
  return mapOptions(own, (option) => (option === value ? anyOf(hasObjects ? [...found, value] : found) : option));
}

/** `context(device)->kernel` may be whatever the project stores in that field, though the object is not known. */
export function recallField(walk: Walk, value: Value, name: string, site: FieldSite): Value {
  if (walk.side !== 'host' || walk.language.isDynamic) return value;
  return mapOptions(value, (option) => {
    const isTooDeep = option.kind === 'input' && option.step !== name && option.depth === LONGEST_CHAIN;
    if (!isUnknown(option) && !isTooDeep && !(option.kind === 'outside' && option.of)) return option;
    const field = new Input({kind: 'this'}).child(name, site);
    const found = walk.context.stored.at(field);
    noteAwaited(walk, field);
    return found.length > 0 ? anyOf(found) : option;
  });
}

export function noteAwaited({summary}: Walk, input: Input): void {
  summary.awaited.add(input);
}

/** The value at a place. This does not count as reading it. */
export function peek(walk: Walk, place: Value): Value {
  if (place.kind !== 'address')
    return place.kind === 'choice'
      ? mapOptions(place, (option) => peek(walk, option))
      : place.kind === 'unknown'
        ? place
        : NOT_KNOWN;
  const {slot, path, at} = place;
  if (slot === undefined) return recall(walk, at!);
  let value = walk.state.locals[slot]?.value ?? NOT_KNOWN;
  for (const step of path) value = recall(walk, partOf(value, step));
  return walk.lent.size > 0 && walk.lent.has(slot) ? soften(value) : value;
}

const MANY_PLACES = 100;

export function touch(walk: Walk, place: Value, bits: number): void {
  if (!(place.has & HAS.input) || walk.side === 'constant' || walk.state.isDead) return;
  if (place.kind === 'choice') return place.options.forEach(({value}) => touch(walk, value, bits));
  if (place.kind !== 'address' || !place.at) return;
  // Of host code, a caller only needs to know what becomes of its own variables.
  const counted = bits & ~(place.isFixed ? TOUCH.written | TOUCH.lent : 0) & ~(walk.side === 'host' ? TOUCH.read : 0);
  const {touches, lossLines} = walk.summary;
  for (const input of counted ? optionsOf(place.at) : []) {
    if (input.kind !== 'input') continue;
    const isDeep = walk.side === 'host' && input.depth > 2;
    if (
      isDeep &&
      !(
        counted & (TOUCH.written | TOUCH.lent) &&
        input.chain.slice(1).every(({step}) => isField(step) || step === STEP.referent)
      )
    )
      continue;
    // Nested tuples have more paths than are worth telling apart.
    const holder = isDeep
      ? input.chain[1]!
      : input.depth > 3 && touches.size > MANY_PLACES && !touches.has(input)
        ? input.chain[2]!
        : input;
    touches.set(
      holder,
      (touches.get(holder) ?? 0) | (holder === input ? counted : isDeep ? TOUCH.lent : TOUCH.lent | TOUCH.lost),
    );
    const {root} = input;
    if (counted & (TOUCH.lent | TOUCH.lost) && root.kind === 'argument' && !lossLines.has(root.position))
      lossLines.set(root.position, walk.line);
  }
}

/** After `p.rows = n; p.out = buffer;`, `p.rows` does not rest on the second. */
function withoutOtherFields(rests: Definition[], slot: number, field: string): Definition[] {
  const isGroup = ({text, sets}: Definition): boolean => !text && !sets;
  const all = [...reachable(rests, (one) => (isGroup(one) ? one.rests : []))].filter((one) => !isGroup(one));
  const kept = all.filter(({sets}) => sets?.slot !== slot || sets.field === field);
  return kept.length === all.length ? rests : (gather(kept.map((one) => [one])) ?? []);
}

/** Notes the assignments that the value at a place rests on. */
export function noteRead(walk: Walk, place: Value, field?: string): void {
  const {reads, state} = walk;
  if (reads && place.kind === 'choice') for (const {value} of place.options) noteRead(walk, value);
  if (!reads || place.kind !== 'address' || place.slot === undefined) return;
  const {slot, path} = place;
  const step = path[0] ?? field;
  const rests = state.locals[slot]?.rests ?? [];
  reads.push(...(step && isField(step) ? withoutOtherFields(rests, slot, step) : rests));
}

export function load(walk: Walk, place: Value): Value {
  noteRead(walk, place);
  const value = peek(walk, place);
  // A field of a struct that was passed by value is the caller's too.
  touch(walk, place.kind === 'address' && place.path.length > 0 ? temporary(value) : place, TOUCH.read);
  return value;
}

function partAt(place: Address, step: string, site?: FieldSite): Address {
  const {slot, path, at, isFixed} = place;
  return slot === undefined ? addressOf(partOf(at!, step, site), isFixed) : slotAt(slot, [...path, step], isFixed);
}

/** Where a pointer leads, or a subscript of it. Past its first element, it may lead to any element of its array. */
export function pointeeOf(walk: Walk, pointer: Value, step: string, site?: FieldSite): Value {
  if (pointer.kind === 'choice') return mapOptions(pointer, (option) => pointeeOf(walk, option, step, site));
  if (pointer.kind === 'term')
    return pointer.bases
      ? anyOf(pointer.bases.map((base) => pointeeOf(walk, base, isField(step) ? step : STEP.element, site)))
      : temporary(NOT_KNOWN);
  if (pointer.kind === 'input')
    return addressOf(pointer.child(walk.side === 'device' && /^\[[^:]|^\*/.test(step) ? STEP.element : step, site));
  if (pointer.kind !== 'address') return temporary(partOf(pointer, step, site));
  if (isField(step)) return partAt(pointer, step, site);
  const {slot, path, at, isFixed} = pointer;
  if (step === STEP.referent) return pointer;
  if (slot !== undefined)
    return path.at(-1)?.startsWith('[')
      ? slotAt(slot, [...path.slice(0, -1), path.at(-1) === FIRST ? step : STEP.element], isFixed)
      : pointer;
  return at!.kind === 'input' && at!.step.startsWith('[')
    ? addressOf(at!.parent!.child(STEP.element), isFixed)
    : pointer;
}

export const FIRST = subscript(0);

/** The place of a field or an element of what lies at a place. An array holds its elements, and a pointer leads to them. */
export function enter(walk: Walk, place: Value, step: string, site?: FieldSite): Value {
  if (place.kind !== 'address')
    return place.kind === 'choice' ? mapOptions(place, (option) => enter(walk, option, step, site)) : place;
  const isOwnField = isField(step) && !walk.language.sharesObjects;
  if (isOwnField && place.at) return partAt(place, step, site);
  const held = peek(walk, place);
  // A path has no room for the site, so the input learns of it here.
  if (isOwnField && held.kind === 'input') held.child(step, site);
  if (isOwnField) return partAt(place, step, site);
  if (!isField(step) && isObject(held)) {
    if (walk.side !== 'device' || step === STEP.referent || walk.language.isDynamic) return place;
    // `T* row = Shared<T>(); row[i] = x;` subscripts whatever the object converts to.
    return pointeeOf(walk, drift(Array.from((held as RecordValue).fields.values(), ({value}) => value)), step, site);
  }
  const holdsParts = optionsOf(held).every(
    ({kind}) =>
      kind === 'record' || (place.slot !== undefined && (kind === 'unknown' || (kind === 'made' && !isField(step)))),
  );
  // `Box grown = box; grown.low[0]--;` changes the array in the copy.
  const isCopiedArray =
    walk.side === 'device' &&
    (place.slot !== undefined || place.isFixed) &&
    held.kind === 'input' &&
    isField(held.step) &&
    holdsElements(held);
  // A shader has no pointers, so its local array points into nothing that it was filled from.
  const isShaderArray = place.slot !== undefined && held.kind !== 'input' && walk.scope.fn.dialect.isShading;
  if (holdsParts || isCopiedArray || isShaderArray) return partAt(place, step === STEP.referent ? FIRST : step, site);
  // Going through a pointer that is a field reads that field.
  if (held.kind === 'input' && isField(held.step) && held.step) touch(walk, temporary(held), TOUCH.read);
  return pointeeOf(walk, held, step, site);
}

/** Replaces what lies in a local or in a part of it. */
export function put(walk: Walk, {slot, path}: Address, part: Operand): void {
  const {locals} = walk.state;
  const old = locals[slot!];
  if (path.length === 0) return void (locals[slot!] = part);
  const whole = {value: shrink(withPart(old?.value, path, part)), text: '', rests: old?.rests};
  locals[slot!] = whole;
  // After Python's `b = a`, both are one list.
  if (walk.language.sharesObjects && old?.value.kind === 'record')
    locals.forEach((held, other) => held?.value === old.value && (locals[other] = whole));
}

/** A value that can outlive the walk: the addresses of its locals give way to what lies there. */
export function detach(walk: Walk, value: Value, around: number[] = [], budget = {parts: BUDGET.parts}): Value {
  if (!(value.has & HAS.local)) return value;
  // Objects that point to each other unfold into a tree, which may double with each level.
  if (budget.parts-- <= 0)
    return value.has & HAS.callable ? lostAt(walk.gapAt(walk.line, 'a value in it is too large to follow')) : NOT_KNOWN;
  const inner = (part: Value): Value => detach(walk, part, around, budget);
  if (value.kind === 'address' && value.slot !== undefined)
    return {
      ...temporary(
        around.includes(value.slot) ? NOT_KNOWN : detach(walk, peek(walk, value), [...around, value.slot], budget),
      ),
      isReference: value.isReference,
    };
  if (value.kind !== 'closure') return rebuild(value, inner);
  const captured = new Map(value.captured);
  const slots = isAtHome(walk, value) ? [...value.slots].filter(([, slot]) => !around.includes(slot)) : [];
  for (const [local, slot] of slots) captured.set(local, walk.state.locals[slot] ?? operand(NOT_KNOWN));
  return rebuild({...value, captured, slots: new Map()}, (part) =>
    detach(walk, part, [...around, ...slots.map(([, slot]) => slot)], budget),
  );
}

/** Whether the variables that a lambda captures by reference are still there. */
export function isAtHome({frame, outerFrames}: Walk, {home}: Closure): boolean {
  return home === frame || outerFrames.includes(home as Frame);
}

/** The entry of a table that a key chooses. With each entry goes the key for it, which a caller may know. */
export function locateElement(walk: Walk, place: Value, key: Value, isAssigned?: boolean): Value {
  // Python's `kernels[-1]` counts from the end.
  if (walk.language.isDynamic && key.kind === 'constant' && Number(key.value) < 0) {
    const list = peek(walk, place);
    if (list.kind === 'record' && list.form)
      return enter(walk, place, list.rest ? STEP.element : subscript(list.fields.size + Number(key.value)));
  }
  const table = key.kind === 'constant' ? undefined : peek(walk, place);
  // Keys of which nothing is known would each give all entries again.
  const isTelling = ({kind, has}: Value): boolean =>
    (kind !== 'input' && kind !== 'unknown' && kind !== 'outside') || !!(has & HAS.input && table!.has & HAS.callable);
  if (key.kind === 'choice' && table?.kind === 'record' && optionsOf(key).some(isTelling))
    return mapOptions(key, (option) => locateElement(walk, place, option));
  const isFixed = walk.side === 'host' && place.kind === 'address' && place.isFixed;
  const setting = isFixed && settingFor(table, key);
  if (setting) return temporary(setting);
  const isKeyed = isClosedTable(table) && table.has & HAS.callable && key.has & HAS.input;
  if (!isKeyed) return locateInGlobalTable(walk, place, key, isAssigned) ?? enter(walk, place, stepTo(key));
  const steps = [...table.fields.keys()].filter((step) => !isField(step));
  return chooseByKey(key, steps, (step) => enter(walk, place, step));
}

/** A null entry, a designator such as `[2] =` or an `#if` among its items leaves some index open. */
function isPlainTable({init, unit, span}: Entity, count: number): boolean {
  const items = init?.expr.op === 'list' ? init.expr.items : [];
  return items.length === count && !!span && !/#|\]\s*=(?!\s*\{)/.test(unit.text.slice(...span));
}

/** `static Launcher launchers[] = {small, large};` is no constant, but each of its entries has a known place. */
function locateInGlobalTable(walk: Walk, place: Value, key: Value, isAssigned?: boolean): Value | undefined {
  if (walk.side !== 'host' || place.kind !== 'address' || place.at?.kind !== 'input') return undefined;
  const {root, depth} = place.at;
  if (root.kind !== 'variable' || depth > 0 || !isArray(root.variable.type)) return undefined;
  if (isAssigned) return partAt(place, stepTo(key));
  const steps = key.kind === 'constant' || key.has & HAS.input ? walk.context.stored.keysAt(place.at) : [];
  if (
    steps.length === 0 ||
    !isPlainTable(root.variable, steps.length) ||
    (key.kind === 'constant' && !steps.includes(stepTo(key)))
  )
    return undefined;
  noteAwaited(walk, place.at);
  return chooseByKey(key, steps, (step) => partAt(place, step));
}
