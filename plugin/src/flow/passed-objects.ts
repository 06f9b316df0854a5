/** In `def step(cache): cache.update()`, only a caller knows the class of `cache`, so the call is left to the callers too. */
import {UNKNOWN} from '../facts/expressions.js';
import type {Entity} from '../meaning/entity.js';
import {make, NOT_KNOWN, operand, type Operand, type Value} from '../meaning/values.js';
import {append, reachable} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {classMemberOf} from './names.js';
import {temporary} from './places.js';
import {defer} from './requests.js';
import type {Invocation} from './summary.js';
import type {Walk} from './walk.js';

/** The names of the Python methods that may lead to a launch, going by names alone. `isForeign` knows compiled code. */
export function findLaunchingMethods(entities: Entity[], isForeign: (name: string) => boolean): Set<string> {
  const callers = new Map<string, Entity[]>();
  const starts: Entity[] = [];
  for (const fn of entities.filter(({dialect}) => dialect.language.isDynamic)) {
    for (const {callee, config} of fn.body?.calls ?? []) {
      const name = 'name' in callee ? shortNameOf(callee.name) : '';
      if (config ?? (name === 'apply' || isForeign(name))) starts.push(fn);
      else if (name) append(callers, name, fn);
    }
  }
  const launching = [...reachable(starts, ({name}) => callers.get(name) ?? [])];
  // `apply` runs the passes of an `autograd.Function`.
  return new Set(['apply', ...launching.flatMap(({name, owner}) => (owner?.kind === 'class' ? name : []))]);
}

/** An argument, or a part of one. What lies in `self` is found through the project's stores. */
const isArgument = (value: Value): boolean =>
  value.kind === 'input' && value.root.kind === 'argument' && (value.isArgument || value.root.name !== 'self');

/** For a call of a method that was not found. */
export function leaveToCallers(walk: Walk, object: Operand, method: string, invocation: Invocation): void {
  if (walk.side === 'host' && isArgument(object.value) && walk.context.mayLaunch(method))
    defer(walk, object, {...invocation, method});
}

/** Settles such a call, with the object that a caller has given. */
export function callPassed(walk: Walk, object: Operand, {method, ...invocation}: Invocation): Value {
  const {scope} = walk;
  const self = object.place ?? temporary(object.value);
  const declared = object.type?.();
  const overloads = (declared ? scope.resolver.membersOf(declared, method!) : []).filter(
    ({kind}) => kind === 'function',
  );
  const member =
    classMemberOf(walk, object.value, self, method!, {scope, object: UNKNOWN}) ??
    (overloads.length > 0 ? make({kind: 'function', overloads, self}) : undefined);
  // The caller does not name the method, so this counts as its own call.
  if (member) walk.apply(operand(member), {...invocation, object, name: undefined, via: undefined});
  else leaveToCallers(walk, object, method!, invocation);
  return NOT_KNOWN;
}
