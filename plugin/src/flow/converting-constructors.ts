/** In C++ host code, `launch(buffer)` makes a `Span` of its argument if `launch` takes one, and `Span(const Buffer&)` exists. */
import type {Param} from '../facts/file.js';
import type {Entity} from '../meaning/entity.js';
import {HAS} from '../meaning/inputs.js';
import type {Resolver} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {fromType, type Operand} from '../meaning/values.js';
import {reachable} from '../model/collections.js';
import {callImplicitly} from './implicit-calls.js';
import {temporary} from './places.js';
import type {Walk} from './walk.js';

const knownClasses = new WeakMap<Param, Type | undefined>();

/** The parameter's class, if that is no template and can be made of one argument. */
function convertingClassOf(param: Param, callee: Entity, resolver: Resolver): Type | undefined {
  if (!knownClasses.has(param)) {
    const type = param.type && resolver.scopeOf(callee).resolve(param.type);
    const isPlain = type?.pointers === 0 && type.classes?.length === 1 && !type.args;
    const converts = ({params, head = ''}: Entity): boolean => params?.length === 1 && !/\bexplicit\b/.test(head);
    knownClasses.set(param, isPlain && resolver.constructorsOf(type).some(converts) ? type : undefined);
  }
  return knownClasses.get(param);
}

/** The argument as its parameter holds it. Only an object of another of the project's classes is converted. */
export function convertArgument(walk: Walk, arg: Operand, param: Param, callee: Entity): Operand {
  if (walk.side !== 'host' || walk.language.isDynamic || arg.value.has & HAS.callable) return arg;
  const {resolver} = walk.scope;
  const wanted = convertingClassOf(param, callee, resolver);
  const given = wanted && arg.type?.();
  if (!wanted || given?.pointers !== 0 || !given.classes?.length) return arg;
  if (reachable(given.classes, (own) => resolver.basesOf(own)).has(wanted.classes![0]!)) return arg;
  const value = callImplicitly(walk, fromType({...wanted, isConst: undefined}), [arg], walk.line);
  return {...arg, value, place: temporary(value), type: () => wanted};
}
