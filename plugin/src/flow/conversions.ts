/** What a value becomes in a variable of some type. */
import type {TypeRef} from '../facts/expressions.js';
import {hasPointer, isArray, isBasedOn} from '../facts/types.js';
import {buildObject} from '../libraries/host-names.js';
import {mapOptions} from '../meaning/choices.js';
import {fieldsOf} from '../meaning/entity.js';
import {negate, soften} from '../meaning/fold.js';
import {HAS, isField} from '../meaning/inputs.js';
import {isSurelyPointer} from '../meaning/pointers.js';
import {isReal, toReal} from '../meaning/reals.js';
import type {Scope} from '../meaning/scope.js';
import {isArithmetic, isBuiltInType, type Type} from '../meaning/type.js';
import {
  constant,
  fromType,
  listOf,
  make,
  NOT_KNOWN,
  recordOf,
  toType,
  type Arguments,
  type Operand,
  type RecordValue,
  type Value,
} from '../meaning/values.js';
import {escape} from './escapes.js';
import {callImplicitly} from './implicit-calls.js';
import type {Walk} from './walk.js';

const FLOATING = /float|double|half/;

/** A struct from its fields in order, or by name. */
export function toAggregate(walk: Walk, type: Type, {args, keywords = []}: Arguments): Value {
  const [owner, rival] = type.classes ?? [];
  // The items for a base come first, and fields under `#if` shift the later ones.
  const isPlain =
    owner &&
    !rival &&
    (!owner.bases?.length || walk.language.isDynamic) &&
    fieldsOf(owner).every(({condition}) => condition?.text === owner.condition?.text);
  const fields = owner ? fieldsOf(owner) : [];
  const listed = args.map((arg, i): [string, Operand] => [(isPlain ? fields[i]?.name : undefined) ?? `#${i}`, arg]);
  const converted = [...listed, ...keywords].map(([name, {value, text, rests}]): [string, Operand] => {
    const field = fields.find((own) => own.name === name);
    const held = field ? convert(walk, {value, text}, field.type, walk.scope.resolver.scopeOf(field)) : value;
    if (!field && walk.side === 'device') escape(walk, value, {name: ''});
    return [name, {value: held, text, rests}];
  });
  return recordOf(converted, {type});
}

/** An object of a library's class from its items, if the library says how. */
export function build(walk: Walk, type: Type, items: Arguments, isBraced: boolean): Value | undefined {
  return buildObject(type, items, isBraced, (item, to) => ({
    ...item,
    place: undefined,
    value: to ? convertTo(walk, item, to) : item.value,
  }));
}

function fromList(walk: Walk, list: RecordValue, type: Type, narrow?: (value: Value) => Value): Value {
  const entries = [...list.fields];
  const args = entries.flatMap(([step, item]) => (isField(step) ? [] : item));
  const keywords = entries.filter(([step]) => isField(step));
  if (type.pointers > 0) {
    const element = {...type, pointers: type.pointers - 1};
    return type.isArray ? listOf(args.map((item) => ({...item, value: convertTo(walk, item, element, narrow)}))) : list;
  }
  if (!type.classes)
    return build(walk, type, {args, keywords}, true) ?? (isArithmetic(type) ? (args[0]?.value ?? constant(0)) : list);
  if (keywords.length > 0 || walk.scope.resolver.constructorsOf(type).length === 0)
    return toAggregate(walk, type, {args, keywords});
  return callImplicitly(walk, fromType(type), args, walk.scope.fn.line);
}

/** A map that has been built, or an array that was filled item by item, is no braced list any more. */
function isTable({form, fields, rest}: RecordValue): boolean {
  return !form && (fields.size > 0 || !!rest) && ![...fields.keys()].some(isField);
}

export function convertTo(
  walk: Walk,
  {value, text, rests}: Operand,
  type: Type,
  narrow?: (value: Value) => Value,
): Value {
  return mapOptions(value, (option) => {
    if (option.kind === 'record')
      return (option.type ?? isTable(option)) ? option : fromList(walk, option, type, narrow);
    if (option.kind === 'function') return narrow?.(option) ?? option;
    if (type.pointers > 0 || option.has & HAS.callable) return option;
    if (FLOATING.test(type.name) && isBuiltInType(type.name))
      return walk.side === 'host' && /^(constant|term|input)$/.test(option.kind) && !type.name.includes('half')
        ? toReal(option)
        : NOT_KNOWN;
    // After `int n = rate;`, the fraction is gone.
    if (isReal(option) && type.name !== 'bool' && (isArithmetic(type) || type.isOpen)) return NOT_KNOWN;
    if (option.kind === 'constant' && typeof option.value !== 'string' && option.value !== null) {
      // `dim3 block = 256;`
      const built =
        isArithmetic(type) || type.classes
          ? undefined
          : build(walk, type, {args: [{value: option, text, rests}]}, true);
      const number =
        built ?? (type.isOpen || type.classes ? undefined : walk.scope.resolver.convert(toType(option)!, type));
      // `index_type` may be an alias from outside the project.
      if (!number && (!type.isOpen || type.isByBuild) && !type.classes && !isArithmetic(type)) return soften(option);
      return !number ? NOT_KNOWN : 'kind' in number ? number : fromType(number);
    }
    if (!isArithmetic(type)) return option;
    if (walk.side === 'device' && option.kind === 'input') return isSurelyPointer(option) ? option : NOT_KNOWN;
    return type.name === 'bool' && option.kind !== 'input' ? negate(negate(option)) : option;
  });
}

export function convert(walk: Walk, given: Operand, written: TypeRef | undefined, scope: Scope = walk.scope): Value {
  const {value} = given;
  if (
    !written ||
    walk.language.isDynamic ||
    value.kind === 'unknown' ||
    value.kind === 'made' ||
    isBasedOn(written, 'auto')
  )
    return value;
  if (hasPointer(written) && !isArray(written) && !(value.has & HAS.callable)) return value;
  const narrow = (named: Value): Value =>
    named.kind === 'function' && named.overloads.length > 1
      ? make({...named, overloads: scope.narrow(named.overloads, written)})
      : named;
  return convertTo(walk, given, scope.resolve(written), narrow);
}
