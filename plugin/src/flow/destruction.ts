/** Host code does not run destructors, since a body's statements keep no blocks. One that may launch leaves a gap. */
import type {Local} from '../facts/body.js';
import {UNKNOWN} from '../facts/expressions.js';
import {lineageOf} from '../meaning/scope.js';
import type {Walk} from './walk.js';

/** `Batch batch;` flushes its work when it goes out of scope. */
export function noteDestructor(walk: Walk, {type, line, init}: Local): void {
  const {scope, context} = walk;
  if (walk.side !== 'host' || !context.mayLaunchWhenDestroyed || !type || !init || scope.isReference(type)) return;
  const {classes = [], pointers} = scope.resolve(type);
  const functions = [...lineageOf(pointers === 0 ? classes : [], scope.resolver)]
    .flatMap(({members = []}) => members)
    .filter((fn) => fn.name.startsWith('~') && fn.body && context.isRelevant(fn));
  const site = {scope, call: {callee: UNKNOWN, args: [], line, isImplicit: true}};
  if (functions.length > 0) walk.emit({kind: 'possible', ...walk.occurrenceAt(site), functions});
}
