/** In C++ host code, `values = 0.0f` may call an `operator=` that fills an array on the GPU. */
import type {Expr} from '../facts/expressions.js';
import type {Entity} from '../meaning/entity.js';
import type {Type} from '../meaning/type.js';
import {make, type Operand} from '../meaning/values.js';
import {callImplicitly} from './implicit-calls.js';
import type {Walk} from './walk.js';

/** Returns whether such an operator took the place of the assignment. After a copy, the target still has the source's fields. */
export function callAssignmentOperator(walk: Walk, assignment: Expr & {op: 'assign'}, given: Operand): boolean {
  const {target, value, line, isInitializer} = assignment;
  const {scope, context} = walk;
  if (walk.language.isDynamic || walk.side !== 'host' || walk.frame.calls) return false;
  if (isInitializer || !context.mayLaunchByAssignment) return false;
  const outer = scope.typeOf(target);
  const all = outer?.pointers === 0 ? scope.resolver.membersOf(outer, 'operator=') : [];
  if (!all.some((fn) => context.isRelevant(fn))) return false;
  const isOwnClass = (type: Type | undefined): boolean => !!type?.classes?.some((one) => outer!.classes!.includes(one));
  const takesOwnClass = (fn: Entity): boolean => {
    const written = fn.params?.[0]?.type;
    return !!written && isOwnClass(scope.resolver.scopeOf(fn).resolve(written));
  };
  // A class that declares no operator for a copy has the compiler's.
  const isCopy = isOwnClass(scope.typeOf(value.expr));
  const overloads = isCopy ? all.filter(takesOwnClass) : all;
  if (!overloads.some((fn) => context.isRelevant(fn))) return false;
  callImplicitly(walk, make({kind: 'function', overloads, outer, self: walk.locate(target)}), [given], line);
  return !isCopy;
}
