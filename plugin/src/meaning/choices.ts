/** Values that may be one of several. */
import {reachable, unique, uniqueBy} from '../model/collections.js';
import {withoutCopies} from './copies.js';
import {HAS} from './inputs.js';
import {shellOf} from './shells.js';
import type {Type} from './type.js';
import {make, NOT_KNOWN, partsOf, type Choice, type Value} from './values.js';

/** Past this size a value keeps what it may call or point into, and loses how it was worked out. */
export const LARGEST_TERM = 60;

const MANY_BASES = 8;

/** The operator of a value that is some offset from its operands, or one of them. */
export const DRIFT = '~';

/** Whether two values are surely the same. What lies behind a pointer may have changed between two readings. */
export function isSame(a: Value, b: Value): boolean {
  if (a === b) return a !== NOT_KNOWN;
  if (a.kind === 'constant' && b.kind === 'constant') return a.value === b.value && a.isSetting === b.isSetting;
  if (a.kind === 'outside' && b.kind === 'outside') return a.name === b.name && a.of === b.of;
  if (a.kind === 'address' && b.kind === 'address')
    return a.slot === b.slot && a.at === b.at && `${a.path}` === `${b.path}`;
  if (a.kind === 'closure' && b.kind === 'closure')
    return (
      a.lambda === b.lambda &&
      a.scope === b.scope &&
      [...a.captured].every(([local, value]) => value.value === b.captured.get(local)?.value)
    );
  if (a.kind === 'handle' && b.kind === 'handle') return a.dialects === b.dialects && haveSameOptions(a.name, b.name);
  if (a.kind === 'function' && b.kind === 'function')
    return (
      a.overloads[0] === b.overloads[0] &&
      a.self === b.self &&
      a.bound === b.bound &&
      a.captured === b.captured &&
      areSameTypes(a.explicit, b.explicit) &&
      areSameTypes(a.outer && [a.outer], b.outer && [b.outer])
    );
  return (
    a.kind === 'term' &&
    b.kind === 'term' &&
    a.operator === b.operator &&
    a.operator !== DRIFT &&
    a.text === b.text &&
    a.operands.length === b.operands.length &&
    a.operands.every((part, i) => isSame(part, b.operands[i]!))
  );
}

/** Whether two choices have the same options in the same order. */
function haveSameOptions(a: Value, b: Value): boolean {
  const [ours, theirs] = [optionsOf(a), optionsOf(b)];
  return ours.length === theirs.length && ours.every((one, i) => one === theirs[i] || isSame(one, theirs[i]!));
}

function areSameTypes(a: Type[] = [], b: Type[] = []): boolean {
  return (
    a.length === b.length &&
    a.every(
      (type, i) =>
        type.name === b[i]!.name &&
        type.pointers === b[i]!.pointers &&
        !type.isConst === !b[i]!.isConst &&
        areSameTypes(type.args, b[i]!.args),
    )
  );
}

/** All that a value may be, without the conditions. */
export function optionsOf(value: Value): Value[] {
  if (value.kind !== 'choice') return [value];
  const all: Value[] = [];
  const add = ({value: one}: {value: Value}): void =>
    one.kind === 'choice' ? one.options.forEach(add) : void all.push(one);
  value.options.forEach(add);
  return all;
}

function distinct(values: Value[]): Value[] {
  const kept: Value[] = [];
  // A long table has few repeats, and comparing each pair of its entries would take long.
  if (values.length > 24) return unique(values);
  for (const value of values) if (!kept.some((other) => other === value || isSame(other, value))) kept.push(value);
  return kept;
}

/** The pointers that a value is, or is an offset from. */
export function basesOf(value: Value): Value[] {
  if (value.kind === 'choice') return optionsOf(value).flatMap(basesOf);
  return value.kind === 'input' || value.kind === 'address'
    ? [value]
    : value.kind === 'term'
      ? (value.bases ?? [])
      : [];
}

/** Some number, or some pointer into what these point into. */
export function drift(values: Value[]): Value {
  const all = distinct(values.flatMap(basesOf));
  // A walk along a linked structure would gather every path through it.
  const bases =
    all.length > MANY_BASES ? all.filter((base) => (base.kind === 'input' ? base.depth < 3 : base.size < 3)) : all;
  return bases.length === 0 ? NOT_KNOWN : make({kind: 'term', operator: DRIFT, operands: bases, bases});
}

/** Whether a value means more than a number that is not known. */
function isWorthKeeping(value: Value): boolean {
  if (value.kind === 'constant') return typeof value.value === 'string' || value.value === null;
  if (value.kind === 'term') return value.operator === 'join';
  if (value.kind === 'unknown') return value.gap !== undefined;
  return (
    value.kind === 'record' ||
    value.kind === 'type' ||
    (value.kind === 'outside' && !value.of) ||
    (value.kind !== 'input' && value.kind !== 'address' && !!(value.has & HAS.callable))
  );
}

/** `node = node.parent` in a loop gathers every path through a tree whose class is not known. */
const MANY_MEMBERS = 24;

/** A member of an object that was not followed, or what such a member returns. */
export function isMember(value: Value): boolean {
  return value.kind === 'made' ? isMember(value.callee) : value.kind === 'outside' && value.of !== undefined;
}

function isTangled(options: Value[]): boolean {
  return options.length > MANY_MEMBERS && options.filter(isMember).length > MANY_MEMBERS;
}

/** What is left of a value once its conditions and its arithmetic are dropped. `keeps` says which of its options stay as they are. */
export function blur(value: Value, keeps: (option: Value) => boolean = isWorthKeeping): Value {
  const options = withoutCopies(distinct(optionsOf(value)));
  // Records and strings that differ on each path would double in number at each branch.
  const isBuilt = (option: Value): boolean =>
    (option.kind === 'record' || option.kind === 'term') && !(option.has & HAS.callable);
  const isCrowded =
    options.reduce((size, option) => size + (isBuilt(option) && keeps(option) ? option.size : 0), 0) >
      4 * LARGEST_TERM && options.length > 1;
  const hasTangle = isTangled(options);
  const stays = (option: Value): boolean =>
    keeps(option) && !(isCrowded && isBuilt(option)) && !(hasTangle && isMember(option));
  const kept = unique(options.flatMap((option) => (stays(option) ? option : (shellOf(option) ?? []))));
  const rest = options.filter((option) => !stays(option) && !shellOf(option));
  // What a record that is dropped points into is still pointed into.
  const inside = rest.flatMap((option) =>
    option.kind === 'record'
      ? [
          ...reachable([option as Value], (part) =>
            part.kind === 'record' || part.kind === 'choice' ? partsOf(part) : [],
          ),
        ]
      : option,
  );
  const all = rest.length > 0 ? [...kept, drift(inside)] : kept;
  return all.length === 1 ? all[0]! : make({kind: 'choice', options: all.map((option) => ({value: option}))});
}

/** The elements of a list that grows. What one call makes in each round of a loop counts once. */
export function pool(values: Value[]): Value {
  const options = values.flatMap(optionsOf);
  const made = uniqueBy(
    options.filter((option) => option.kind === 'made'),
    ({call}) => call,
  );
  const others = options.filter(({kind}) => kind !== 'made');
  return anyOf([...made, ...(others.length > 0 ? optionsOf(blur(anyOf(others))) : [])]);
}

/** A verdict of up to this size keeps its conditions. */
export const LARGEST_VERDICT = 400;

/** Whether it is surely true or false, as `n > 0` is and `n` is not. */
export function isTest(value: Value): boolean {
  if (value.kind === 'constant') return typeof value.value === 'boolean';
  return value.kind === 'term' && /^([!<>]|[=<>]=|&&|\|\||#if)$/.test(value.operator);
}

/**
 * Whether a value is what a ladder of tests has settled on: a size, an enumerator or a yes, as after
 * `if (n <= 32) return 1; if (n <= 64) return 2; ...`, or a tuple or a struct of such settings. One of its options may be
 * worked out, such as a last `return n / 32`.
 */
export function isVerdict(value: Value): boolean {
  if (value.kind !== 'choice' || value.size > LARGEST_VERDICT || !value.options.every(({when}) => when)) return false;
  const isSettled = (one: Value): boolean =>
    one.kind === 'record' ? partsOf(one).some(isSettled) : /^(constant|type|outside)$/.test(one.kind) || isTest(one);
  const [worked, second] = optionsOf(value).filter((one) => !isSettled(one));
  return !second && !(value.has & (HAS.callable | HAS.local)) && !/^(record|address)$/.test(worked?.kind ?? '');
}

/** How many parts a reader is shown of a value, where each verdict goes by its name. */
export function shownSizeOf(value: Value | undefined): number {
  if (!value || value.size > 2 * LARGEST_VERDICT) return value?.size ?? 0;
  if (value.kind === 'term') return value.operands.reduce((size, part) => size + shownSizeOf(part), 1);
  if (value.kind !== 'choice') return value.size;
  return value.label && isVerdict(value)
    ? 1
    : value.options.reduce((size, {when, value: option}) => size + shownSizeOf(when) + shownSizeOf(option), 1);
}

/** `Fast(config) if is_fast else Exact(config)` can't double at later branches, however large its objects are. */
function isOneOfClasses(choice: Choice): boolean {
  const shells = choice.options.map(({value}) => shellOf(value));
  return (
    shells.every(Boolean) &&
    new Set(shells).size === shells.length &&
    choice.options.every(({when}) => when && when.size <= LARGEST_TERM)
  );
}

/** Counts the options of all the choices that have been made, as a measure of work. */
export const work = {options: 0};

export function choose(given: Choice['options']): Value {
  work.options += given.length;
  const options = given.filter(({when}) => !(when?.kind === 'constant' && !when.value && !when.isSetting));
  const [first] = options;
  if (!first) return NOT_KNOWN;
  if (options.every(({value}) => value === first.value || isSame(value, first.value))) return first.value;
  const choice = make({kind: 'choice', options});
  // A long ladder or table of kernels or of classes keeps its conditions.
  const isLadder = (rungs: Value[]): boolean =>
    (choice.has & HAS.callable ? !isTangled(rungs) : rungs.every((one) => one.kind === 'type' && one.type.classes)) &&
    choice.size <= LARGEST_TERM * new Set(rungs).size;
  if (
    choice.size <= LARGEST_TERM ||
    isVerdict(choice) ||
    shownSizeOf(choice) <= LARGEST_TERM ||
    isLadder(optionsOf(choice)) ||
    isOneOfClasses(choice)
  )
    return choice;
  // Its conditions go first. Places must stay places, since something is about to be read or written there.
  const all = distinct(optionsOf(choice));
  const plain = all.length === 1 ? all[0]! : make({kind: 'choice', options: all.map((value) => ({value}))});
  return plain.size <= LARGEST_TERM / 2 || all.every(({kind}) => kind === 'address') ? plain : blur(plain);
}

export function anyOf(values: Value[]): Value {
  return choose(distinct(values).map((value) => ({value})));
}

/** The same choice, with each option changed. */
export function mapOptions(value: Value, change: (option: Value) => Value): Value {
  return value.kind === 'choice'
    ? choose(value.options.map(({when, value: option}) => ({when, value: mapOptions(option, change)})))
    : change(value);
}
