/** In C++ host code, `launch(buffer)` makes a `Span` of its argument if `launch` takes one, and `Span(const Buffer&)` exists. */
import type {Param} from '../facts/file.js';
import {isMutableReference} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import {HAS} from '../meaning/inputs.js';
import {isReal} from '../meaning/reals.js';
import {lineageOf, type Resolver} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {fromType, NOT_KNOWN, type Operand} from '../meaning/values.js';
import {callImplicitly} from './implicit-calls.js';
import {temporary} from './places.js';
import type {Walk} from './walk.js';

/** A parameter's class, and the other classes that its constructors make one of. */
interface Conversion {
  to: Type;
  from: Entity[];
}

const conversions = new WeakMap<Param, Conversion | undefined>();

/** A class template is left out, and a mutable reference takes no temporary. */
function findConversion({type}: Param, callee: Entity, resolver: Resolver): Conversion | undefined {
  const to = type && !isMutableReference(type) ? resolver.scopeOf(callee).resolve(type) : undefined;
  if (to?.pointers !== 0 || to.classes?.length !== 1 || to.args) return undefined;
  const from = resolver.constructorsOf(to).flatMap((fn) => {
    const [only, other] = fn.params ?? [];
    const source =
      only?.type && !other && !/\bexplicit\b/.test(fn.head ?? '') && resolver.scopeOf(fn).resolve(only.type);
    return source && source.pointers === 0 ? (source.classes ?? []).filter((one) => one !== to.classes![0]) : [];
  });
  return from.length > 0 ? {to: {...to, isConst: undefined}, from} : undefined;
}

/** The argument as its parameter holds it. A whole number loses a fraction, and an object of another of the project's classes is converted. */
export function convertArgument(walk: Walk, arg: Operand, param: Param, callee: Entity): Operand {
  if (walk.side !== 'host' || walk.language.isDynamic || arg.value.has & HAS.callable) return arg;
  const {resolver} = walk.scope;
  if (isReal(arg.value) && resolver.scopeOf(callee).shapeOf(param.type).isInteger) return {...arg, value: NOT_KNOWN};
  if (!conversions.has(param)) conversions.set(param, findConversion(param, callee, resolver));
  const conversion = conversions.get(param);
  const given = conversion && arg.type?.();
  if (!conversion || given?.pointers !== 0) return arg;
  const line = lineageOf(given.classes ?? [], resolver);
  if (line.has(conversion.to.classes![0]!) || !conversion.from.some((one) => line.has(one))) return arg;
  const value = callImplicitly(walk, fromType(conversion.to), [arg], walk.line);
  return {...arg, value, place: temporary(value), type: () => conversion.to};
}
