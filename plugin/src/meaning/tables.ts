/** Looks a key up that only a caller knows. Each entry goes with the test for its key. */
import {choose} from './choices.js';
import {binary, negate} from './fold.js';
import {HAS, isField} from './inputs.js';
import {isObject, partOf, stepTo} from './parts.js';
import {constant, listOf, operand, type RecordValue, type Value} from './values.js';

/** A larger table of constants holds data, and no settings. */
const MOST_SETTINGS = 24;

const keyIn = (step: string): Value => constant(JSON.parse(step)[0]);

/** Whether it is a list or a dictionary whose keys are all known. */
export function isClosedTable(value: Value | undefined): value is RecordValue {
  return value?.kind === 'record' && !value.rest && !value.base && !isObject(value);
}

export function hasKey(key: Value, steps: string[]): Value {
  return binary('in', key, listOf(steps.map((step) => operand(keyIn(step)))));
}

export function chooseByKey(key: Value, steps: string[], entryAt: (step: string) => Value, otherwise?: Value): Value {
  return choose([
    ...steps.map((step) => ({when: binary('==', key, keyIn(step)), value: entryAt(step)})),
    ...(otherwise ? [{when: negate(hasKey(key, steps)), value: otherwise}] : []),
  ]);
}

/** `{"sum": SUM, "max": MAX}[name]`. Undefined for any table but a small one of constants. */
export function settingFor(table: Value | undefined, key: Value, otherwise?: Value): Value | undefined {
  if (!isClosedTable(table) || !(key.has & HAS.input) || table.fields.size > MOST_SETTINGS) return undefined;
  const steps = [...table.fields.keys()];
  const entryAt = (step: string): Value => table.fields.get(step)!.value;
  const isSetting = (step: string): boolean => !isField(step) && /^(constant|outside)$/.test(entryAt(step).kind);
  return steps.length > 1 && steps.every(isSetting) ? chooseByKey(key, steps, entryAt, otherwise) : undefined;
}

/** `options.get("fast", False)`, where a caller gives the dictionary. */
export function orElse(table: Value, key: Value, otherwise: Value): Value {
  const isThere = binary('in', key, table);
  return choose([
    {when: isThere, value: partOf(table, stepTo(key))},
    {when: negate(isThere), value: otherwise},
  ]);
}
