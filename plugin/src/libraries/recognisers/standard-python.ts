import {anyOf, DRIFT, mapOptions} from '../../meaning/choices.js';
import {markedRoleOf} from '../../meaning/entity.js';
import {ATTRIBUTE, binary, format, isText, join} from '../../meaning/fold.js';
import {HAS, STEP, subscript} from '../../meaning/inputs.js';
import {PYTHON} from '../../meaning/language-traits.js';
import {isObject, partOf, stepTo, withEntriesOf} from '../../meaning/parts.js';
import {orElse, settingFor} from '../../meaning/tables.js';
import {constant, listOf, make, NOT_KNOWN, operand, recordOf, type Operand, type Value} from '../../meaning/values.js';
import {attributeNamedBy, passing} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const isTable = (object: Operand | undefined): object is Operand =>
  object?.value.kind === 'input' ||
  (object?.value.kind === 'term' && object.value.operator === DRIFT) ||
  (object?.value.kind === 'record' && !isObject(object.value));

function bindArguments({args: [fn, ...args], keywords}: LibraryCall): Outcome {
  const bind = (value: Value): Value =>
    value.kind === 'function'
      ? make({
          ...value,
          bound: {
            args: [...(value.bound?.args ?? []), ...args],
            keywords: [...(value.bound?.keywords ?? []), ...(keywords ?? [])],
          },
        })
      : value.kind === 'outside'
        ? make({kind: 'made', name: value.name, callee: value, args, keywords})
        : value;
  return {returns: fn && mapOptions(fn.value, bind)};
}

function lookUp({name, object, args: [key, otherwise]}: LibraryCall): Outcome | undefined {
  if (!isTable(object)) return undefined;
  const entry = partOf(object.value, key ? stepTo(key.value) : STEP.element);
  const setting = key && settingFor(object.value, key.value, otherwise?.value ?? constant(null));
  const isOption = key?.value.kind === 'constant' && object.value.kind === 'input' && object.value.isArgument;
  const returns =
    setting ??
    (isOption
      ? orElse(object.value, key.value, otherwise?.value ?? constant(null))
      : otherwise
        ? anyOf([entry, otherwise.value])
        : entry);
  return {
    returns,
    changes: name.endsWith('get') ? undefined : object.place,
    reorders: name.includes('pop') ? object.place : undefined,
    fills:
      otherwise && name.endsWith('setdefault')
        ? {place: object.place, step: STEP.element, value: otherwise}
        : undefined,
  };
}

function add({name, object, args}: LibraryCall): Outcome | undefined {
  const last = args.at(-1);
  const value = last && (/(extend|update)$/.test(name) ? operand(partOf(last.value, STEP.element)) : last);
  return isTable(object) && value
    ? {
        fills: {place: object.place, step: STEP.element, value},
        changes: object.place,
        reorders: name.endsWith('insert') ? object.place : undefined,
      }
    : undefined;
}

const anyItemOf = ({value}: Operand): Operand => operand(partOf(value, STEP.element));
const listOfAny = (item: Value): Outcome => ({returns: listOf([], 'list', item)});

function getAttribute({args: [object, name], memberOf}: LibraryCall): Outcome | undefined {
  if (!object || !name) return undefined;
  const isOwn = isObject(object.value) || (object.value.kind === 'input' && object.text === 'self');
  const take = (one: Value): Value =>
    isOwn && one.kind === 'constant' ? memberOf(object, `${one.value}`) : binary(ATTRIBUTE, object.value, one);
  const built = isOwn && name.value.kind === 'term' ? attributeNamedBy(name.value) : undefined;
  const found = isOwn ? mapOptions(name.value, take) : take(name.value);
  return {returns: built ? anyOf([memberOf(object, built), found]) : found};
}

function setAttribute({args: [object, name, value]}: LibraryCall): Outcome | undefined {
  const step = name && attributeNamedBy(name.value);
  return step && value ? {fills: {place: object!.place, step, value}} : undefined;
}

/** `map(run, rows)` and `pool.submit(run, x)` call `run`. A lambda is followed wherever it is given. */
function callGiven({args: [fn]}: LibraryCall): Outcome | undefined {
  if (fn && isObject(fn.value)) return {callsInTurn: [{callee: fn, args: [operand(NOT_KNOWN)]}], returns: NOT_KNOWN};
  const named = fn?.value.kind === 'function' ? fn.value.overloads[0]! : undefined;
  const args = named?.params?.map(() => operand(NOT_KNOWN)) ?? [];
  return fn && named && markedRoleOf(named) === 'host'
    ? {callsInTurn: [{callee: fn, args}], returns: NOT_KNOWN}
    : undefined;
}

/** The parts of Python's standard library that kernels and their names pass through. */
export const standardPython: Recogniser = {
  id: 'standard-python',
  language: PYTHON,
  isGeneral: true,
  calls: [
    [/^getattr$/, getAttribute],
    [/^setattr$/, setAttribute],
    [/^(map|functools\.reduce|[\w.]*\.(map|submit|tree_map|map_structure|do_bench\w*))$/, callGiven],
    [/^functools\.partial$/, bindArguments],
    [/^typing\.cast$/, passing(1)],
    [
      /^functools\.(lru_)?cache$|^torch\.compile$|^staticmethod$/,
      ({args: [fn]}) => (fn && fn.value.has & HAS.callable ? {returns: fn.value} : undefined),
    ],
    [
      /^dict$/,
      ({args, keywords = []}) => ({
        returns: args.reduce(
          (all: Value, {value}) => withEntriesOf(all, value),
          recordOf(keywords.map(([key, entry]) => [subscript(key), entry])),
        ),
      }),
    ],
    [
      /^next$/,
      ({args: [items, otherwise]}) => (isTable(items) && !otherwise ? {returns: anyItemOf(items).value} : undefined),
    ],
    [/^(list|tuple|iter)$/, ({args: [items]}) => ({returns: items?.value ?? listOf([])})],
    [
      /^(sorted|reversed|set|filter)$/,
      ({args}) =>
        /^(record|input)$/.test(args.at(-1)?.value.kind ?? '') ? listOfAny(anyItemOf(args.at(-1)!).value) : undefined,
    ],
    [/^enumerate$/, ({args: [items]}) => items && listOfAny(listOf([operand(NOT_KNOWN), anyItemOf(items)]))],
    [/^zip$/, ({args}) => listOfAny(listOf(args.map(anyItemOf)))],
    [/^str$/, ({args: [only]}) => only && {returns: join([only.value])}],
    [
      /^(min|max)$/,
      ({name, args: [a, b, more], keywords}) =>
        b && !more && !keywords ? {returns: binary(name, a!.value, b.value)} : undefined,
    ],
    [
      /^\.format$/,
      ({object, args}) =>
        object && isText(object.value)
          ? {
              returns: format(
                object.value,
                args.map(({value}) => value),
              ),
            }
          : undefined,
    ],
    [/^\.(get|pop|popleft|setdefault)$/, lookUp],
    [
      /^\.(clear|remove|discard|popitem)$/,
      ({object}) => (isTable(object) ? {changes: object.place, reorders: object.place} : undefined),
    ],
    [
      /^\.(sort|reverse)$/,
      ({object}) => (object?.value.kind === 'record' && isTable(object) ? {reorders: object.place} : undefined),
    ],
    [/^\.(append|add|insert|extend|update)$/, add],
    [/^\.values$/, ({object}) => (isTable(object) ? listOfAny(anyItemOf(object).value) : undefined)],
    [
      /^\.items$/,
      ({object}) => (isTable(object) ? listOfAny(listOf([operand(NOT_KNOWN), anyItemOf(object)])) : undefined),
    ],
    [/^\.copy$/, ({object}) => (object?.value.kind === 'record' ? {returns: object.value} : undefined)],
  ],
  harmless: /^(print|isinstance|hasattr|id|len|type|repr|callable|inspect\.\w+|types\.MethodType)$/,
};
