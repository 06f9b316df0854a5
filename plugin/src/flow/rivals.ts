import {hasPointer, isMutableReference, outlineOf} from '../facts/types.js';
import {optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {buildTest} from '../meaning/fold.js';
import type {Input, Root} from '../meaning/inputs.js';
import {NOT_KNOWN, type Value} from '../meaning/values.js';
import {assume} from '../meaning/when.js';
import {agreed, uniqueBy} from '../model/collections.js';
import {escape} from './escapes.js';
import {callUnread} from './outside-calls.js';
import {copyOf} from './state.js';
import {TOUCH, type Invocation} from './summary.js';
import {Walk} from './walk.js';

/** Calls that may reach any of several overloads, the rivals, where the types do not say which. */

/** Past so many rivals, they would hardly agree on what they do with an argument. */
const MOST_RIVALS = 4;

/** In device code, rival overloads say something of an array only where they agree. */
export function callRivals(
  walk: Walk,
  callees: Entity[],
  invocation: Invocation,
  call: (callee: Entity) => Value,
): Value {
  if (callees.length > MOST_RIVALS) {
    for (const callee of callees) {
      const summary = walk.context.summaryAt(walk.scope.resolver.scopeOf(callee), 'device');
      if (!('reason' in summary))
        walk.emit({kind: 'call', ...walk.occurrenceAt(invocation.site), summary, way: 'name', isAmbiguous: true});
    }
    return callRivalsBlindly(walk, callees, invocation);
  }
  const {touches} = walk.summary;
  const before = [...touches];
  const each: [Input, number][][] = [];
  const value = walk.forkAny(callees, (callee) => {
    touches.clear();
    const result = call(callee);
    each.push([...touches]);
    return result;
  });
  const effects = each.map((own) =>
    own.reduce((byRoot, [{root}, bits]) => byRoot.set(root, (byRoot.get(root) ?? 0) | bits), new Map<Root, number>()),
  );
  touches.clear();
  for (const [input, bits] of before) touches.set(input, bits);
  for (const [input, bits] of each.flat()) {
    const isAgreed = agreed(effects.map((byRoot) => byRoot.get(input.root))) !== undefined;
    touches.set(
      input,
      (touches.get(input) ?? 0) | (isAgreed || !(bits & TOUCH.written) ? bits : (bits & ~TOUCH.written) | TOUCH.lent),
    );
  }
  if (optionsOf(value).length <= MOST_RIVALS) return value;
  escape(walk, value, {name: ''});
  return NOT_KNOWN;
}

/** Only what all of them declare counts: that an argument is copied, or points to constant data. */
export function callRivalsBlindly(walk: Walk, callees: Entity[], invocation: Invocation): Value {
  for (const callee of uniqueBy(
    callees,
    ({params = [], isConstMethod}) =>
      `${isConstMethod} ${params.map(({type}) => `${isMutableReference(type)}${type && outlineOf(type).isConst}${hasPointer(type)}`)}`,
  ))
    callUnread(walk, callee, invocation);
  return NOT_KNOWN;
}

/** Takes each of the forms that one function has under rival `#if`s. */
export function forkOnBuild(walk: Walk, forms: Entity[], take: (form: Entity) => Value): Value {
  return walk.fork(
    forms,
    ({condition}, start) => copyOf(start, assume(start.when, condition ? buildTest(condition.test) : NOT_KNOWN)),
    take,
  );
}
