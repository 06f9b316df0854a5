/** Python's `isinstance` and `type`, where the value's class is evident. */
import type {Term} from '../model/plans.js';
import {anyHolds, flag} from './logic.js';

/** No class of a project's is one of these without saying so, as it may be an `Iterable`. */
const CONCRETE = /^(torch\.Tensor|numpy\.ndarray|bool|int|float|str|list|tuple|dict)$/;

/** The concrete classes of a constant. The code's `1` may be a C++ number's, and a reader's word may stand for anything. */
function classesOf({value, isGiven, numbers}: Term & {kind: 'constant'}): string[] | undefined {
  if (value === null) return [];
  if (typeof value === 'boolean') return ['bool', 'int'];
  if (typeof value === 'string') return isGiven ? undefined : ['str'];
  return !Number.isInteger(value) || numbers === 'real' ? ['float'] : isGiven ? ['int'] : undefined;
}

function isOf(value: Term, type: Term): boolean | undefined {
  if (type.kind === 'record' && type.isList) return anyHolds(Object.values(type.fields).map((one) => isOf(value, one)));
  if (type.kind !== 'symbol') return undefined;
  if (value.kind === 'record' && value.className === type.name) return true;
  if (!CONCRETE.test(type.name)) return undefined;
  if (value.kind === 'constant') return classesOf(value)?.includes(type.name);
  return value.kind === 'record' && value.className && !value.hasBases ? false : undefined;
}

/** `isinstance(Sparse(rows), torch.Tensor)` is false. Undefined for any other call, and where the class is not known. */
export function askClass({of, name, args: [value, type]}: Term & {kind: 'call'}): Term | undefined {
  if (of || !value) return undefined;
  if (name === 'type' && value.kind === 'record' && value.className)
    return {kind: 'symbol', name: value.className, isClass: true};
  const truth = name === 'isinstance' && type ? isOf(value, type) : undefined;
  return truth === undefined ? undefined : flag(truth);
}

export function isClassTest({name}: Term & {kind: 'call'}): boolean {
  return name === 'type' || name === 'isinstance';
}

export function isOfKnownClass(term: Term): boolean {
  return term.kind === 'choice'
    ? term.options.every(({when, value}) => when && isOfKnownClass(value))
    : term.kind === 'record' && !!term.className;
}
