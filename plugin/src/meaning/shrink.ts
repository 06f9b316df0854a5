import {groupBy, reachable} from '../model/collections.js';
import {anyOf, LARGEST_TERM, mapOptions, optionsOf} from './choices.js';
import {HAS, isField} from './inputs.js';
import {isObject} from './parts.js';
import {shellOf} from './shells.js';
import {
  listOf,
  NOT_KNOWN,
  operand,
  partsOf,
  recordOf,
  withParts,
  type Operand,
  type RecordValue,
  type Value,
} from './values.js';

/** Cuts down a value that has grown too large to carry along. */

/** A value that is made of more parts than this, and is no plain table, keeps its class and what it may call. */
const LARGEST_VALUE = 2000;

function isStruct(value: Value): boolean {
  return value.kind === 'record' && [...value.fields.keys()].some(isField);
}

/** Objects that lead back to their pool nest without end. The functions in such a struct are still found by their fields. */
function toField(value: Value): Operand {
  const rest = shrink(value);
  return operand(rest.size > LARGEST_VALUE / 4 && optionsOf(rest).some(isStruct) ? NOT_KNOWN : rest);
}

export function shrink(value: Value): Value {
  const width = value.kind === 'record' ? value.fields.size : value.kind === 'choice' ? value.options.length : 0;
  if (value.size <= LARGEST_VALUE + LARGEST_TERM * width) return value;
  if (value.kind === 'closure' || value.kind === 'function')
    return withParts(value, shrink, (part) => operand(shrink(part.value)));
  const isFull = (one: Value): boolean => (shellOf(one) ?? one) !== one;
  if (value.kind === 'choice' && optionsOf(value).some(isFull))
    return shrink(mapOptions(value, (one) => shellOf(one) ?? one));
  const isLeaf = ({kind}: Value): boolean => kind === 'function' || kind === 'closure' || kind === 'handle';
  const leavesOf = (whole: Value): Value[] =>
    [
      ...reachable([whole], (part) =>
        isLeaf(part) || isStruct(part) || !(part.has & HAS.callable) ? [] : partsOf(part),
      ),
    ].filter(isLeaf);
  // Which of many structs it is goes, and which function may be in which field stays.
  const holders =
    value.kind === 'choice' ? optionsOf(value).filter((one) => one.has & HAS.callable && isStruct(one)) : [];
  if (holders.length > 0) {
    const fields = (holders as RecordValue[]).flatMap((one) =>
      [...one.fields].filter(([, field]) => field.value.has & HAS.callable),
    );
    const joined = (same: typeof fields): Operand =>
      toField(anyOf(same.flatMap(([, field]) => optionsOf(field.value))));
    return recordOf(
      Array.from(
        groupBy(fields, ([step]) => step),
        ([step, same]) => [step, joined(same)],
      ),
    );
  }
  if (value.kind !== 'record' || !(isObject(value) || isStruct(value)))
    return value.has & HAS.callable
      ? value.kind === 'record'
        ? listOf([], 'list', anyOf(leavesOf(value)))
        : anyOf(leavesOf(value))
      : NOT_KNOWN;
  return recordOf(
    [...value.fields].flatMap(([step, field]): [string, Operand][] =>
      field.value.size <= LARGEST_TERM
        ? [[step, field]]
        : field.value.has & HAS.callable
          ? [[step, toField(field.value)]]
          : [],
    ),
    {type: value.type},
  );
}
