/** Objects that `new` makes. Each pointer to one holds a copy of it here, so a store through one pointer does not reach the others. */
import {HAS} from '../meaning/inputs.js';
import {make, operand, type Operand, type Value} from '../meaning/values.js';
import {spoil} from './escapes.js';
import type {Walk} from './walk.js';

/** After `input = new Input();`, `input->steps` is not the 0 of its constructor if any other function may set it. */
export function withoutChangeable({side, context}: Walk, object: Value): Value {
  if (side !== 'host' || object.kind !== 'record' || object.form) return object;
  const fields = Array.from(object.fields, ([name, field]): [string, Operand] => [
    name,
    !(field.value.has & HAS.callable) && context.isSetLater(name) ? operand(spoil(field.value)) : field,
  ]);
  return make({...object, fields: new Map(fields)});
}
