/** Python's properties. To read `self.is_fast` calls its getter, and to assign to it calls its setter. */
import {optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {HAS} from '../meaning/inputs.js';
import {isUnknown, make, NOT_KNOWN, type FunctionValue, type Operand, type Value} from '../meaning/values.js';
import {callMethodImplicitly} from './implicit-calls.js';
import {peek} from './places.js';
import type {Walk} from './walk.js';

const GETTER = /^([\w.]+\.)?(cached_|lazy_|abstract|class)?property$|\.getter$/;
const SETTER = /\.setter$/;

function accessorOf(method: Value, decorator: RegExp): Entity | undefined {
  const [first] = method.kind === 'function' ? method.overloads : [];
  return (
    first?.decorators &&
    first.owner?.members?.findLast(
      ({name, decorators}) => name === first.name && decorators?.some(({text}) => decorator.test(text)),
    )
  );
}

/** Whether a class's member, or one of those that it may be, is a property. */
export function hasProperty(member: Value): boolean {
  return optionsOf(member).some((one) => accessorOf(one, GETTER));
}

function callAccessor(walk: Walk, method: FunctionValue, accessor: Entity, args: Operand[]): Value {
  return callMethodImplicitly(walk, make({...method, overloads: [accessor]}), accessor.name, args);
}

/** What reading the member gives. `field` stands for a result that is not known, so that a condition can still name it. */
export function readProperty(walk: Walk, member: Value, field: () => Value): Value {
  return walk.forEachCase(member, (one) => {
    const getter = accessorOf(one, GETTER);
    if (!getter || one.kind !== 'function') return one;
    if (!one.self) return NOT_KNOWN;
    const result = callAccessor(walk, one, getter, []);
    // A subclass may replace it by a plain attribute.
    const isOpen =
      getter.decorators!.some(({text}) => text.includes('abstract')) ||
      (peek(walk, one.self).kind !== 'record' && walk.context.isOverridden(getter, walk.scope.resolver));
    return isUnknown(result) || (isOpen && !(result.has & HAS.callable)) ? field() : result;
  });
}

/** Returns whether the member has a setter, which was then called. */
export function writeProperty(walk: Walk, member: Value, given: Operand): boolean {
  const setter = accessorOf(member, SETTER);
  if (setter && member.kind === 'function') callAccessor(walk, member, setter, [given]);
  return setter !== undefined;
}
