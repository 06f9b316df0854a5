/** Python's `isinstance`, where the value's class is evident. */
import type {Term} from '../model/plans.js';

/** No class of a project's is one of these without saying so, as it may be an `Iterable`. */
const CONCRETE = /^(torch\.Tensor|numpy\.ndarray|bool|int|float|str|list|tuple|dict)$/;

function isOf(value: Term, type: Term): boolean | undefined {
  if (type.kind === 'record' && type.isList) {
    const each = Object.values(type.fields).map((one) => isOf(value, one));
    return each.includes(true) || (each.includes(undefined) ? undefined : false);
  }
  if (type.kind !== 'symbol') return undefined;
  const own = value.kind === 'record' ? value.className : undefined;
  if (own === type.name) return true;
  const isNone = value.kind === 'constant' && value.value === null;
  return (own ?? isNone) && CONCRETE.test(type.name) ? false : undefined;
}

/** `isinstance(Sparse(rows), torch.Tensor)` is false. Undefined for any other call, and where the class is not known. */
export function testClass({of, name, args: [value, type]}: Term & {kind: 'call'}): boolean | undefined {
  return !of && name === 'isinstance' && type ? isOf(value!, type) : undefined;
}
