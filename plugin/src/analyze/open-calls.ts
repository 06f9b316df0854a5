import type {Program} from '../link/program.js';
import {isGeneric, type Entity} from '../meaning/entity.js';
import {unique, uniqueBy} from '../model/collections.js';

/** A call that reaches nothing until a template parameter is known. */
export interface OpenCall {
  /** `Mma::operator()` */
  name: string;
  param: string;
  /** What the project passes for that parameter. */
  passed: Entity[];
}

export function findOpenCalls(fn: Entity, program: Program): OpenCall[] {
  const scope = program.scopeOf(fn);
  const open = (isGeneric(fn) ? (fn.body?.calls ?? []) : []).flatMap(({isImplicit}, index) => {
    const {callees, external} = scope.targetOf(index);
    const dependence =
      isImplicit || callees.length > 0 || external ? undefined : scope.resolver.dependenceOf(index, fn);
    return dependence ? [dependence] : [];
  });
  return uniqueBy(open, ([name]) => name).map(([name, param]) => {
    const given = program.instancesOf(fn).map((instance) => instance.scope.bindings.get(param));
    return {name, param, passed: unique(given.flatMap((type) => type?.classes ?? type?.functions ?? []))};
  });
}
