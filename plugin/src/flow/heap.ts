/** Objects that `new` makes. Each pointer to one holds a copy of it here, so a store through one pointer does not reach the others. */
import {isConstructor, type Entity} from '../meaning/entity.js';
import {HAS} from '../meaning/inputs.js';
import {lineageOf} from '../meaning/scope.js';
import {make, operand, type Operand, type Value} from '../meaning/values.js';
import {spoil} from './escapes.js';
import type {Walk} from './walk.js';

/** After `input = new Input();`, `input->steps` is not the 0 of its constructor if any other function may set it. */
export function withoutChangeable({side, context, scope}: Walk, object: Value): Value {
  if (side !== 'host' || object.kind !== 'record' || object.form) return object;
  const lineage = lineageOf(object.type?.classes ?? [], scope.resolver);
  // A method of another class with a field of that name sets its own.
  const isOthers = ({owner}: Entity, name: string): boolean =>
    !!owner && !lineage.has(owner) && !!owner.members?.some((member) => member.name === name);
  const isSetLater = (name: string): boolean =>
    context.settersOf(name).some((fn) => !isConstructor(fn) && !isOthers(fn, name));
  const fields = Array.from(object.fields, ([name, field]): [string, Operand] => [
    name,
    !(field.value.has & HAS.callable) && isSetLater(name) ? operand(spoil(field.value)) : field,
  ]);
  return make({...object, fields: new Map(fields)});
}
