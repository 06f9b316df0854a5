import {groupBy, reachable} from '../model/collections.js';
import type {Role} from '../model/types.js';
import {entitiesOf, isMarkedForGpu, markedRoleOf, type Entity, type Program} from './program.js';

/** Where one decorator marks kernels and their helpers alike, a helper is one that only device code uses. */
function findHelpers({edges, launches, functions}: Program): Set<Entity> {
  const launched = new Set(launches.map(({kernel}) => kernel));
  const uses = edges.filter(
    ({from, to}) => to.mayBeDevice && from !== to && isMarkedForGpu(from) && !launched.has(to) && !to.tuning,
  );
  // The methods of a class that kernels use are called on objects whose class is seldom evident.
  const methods = functions.filter(
    (fn) => fn.mayBeDevice && fn.owner?.kind === 'class' && !launched.has(fn) && !fn.tuning,
  );
  return new Set([...uses.map(({to}) => to), ...methods]);
}

/** Where one decorator marks launchers and device code alike, host code is what leads to a launch, and what only that calls. */
function findLaunchers({edges, launches, functions}: Program): Set<Entity> {
  if (!functions.some(({mayBeHost}) => mayBeHost)) return new Set();
  const [incoming, outgoing] = [groupBy(edges, ({to}) => to), groupBy(edges, ({from}) => from)];
  const calleesOf = (fn: Entity): Entity[] =>
    outgoing.get(fn)?.flatMap(({to}) => (markedRoleOf(to) === 'kernel' ? [] : to)) ?? [];
  const launchers = reachable(
    launches.map(({from}) => from),
    (fn) => incoming.get(fn)?.map(({from}) => from) ?? [],
  );
  const onDevice = reachable(
    functions.filter((fn) => markedRoleOf(fn) === 'kernel'),
    calleesOf,
  );
  return new Set([...reachable(launchers, calleesOf)].filter((fn) => fn.mayBeHost && !onDevice.has(fn)));
}

/** Where nothing marks device code, it is what the kernels reach, and what takes a work-item. */
function inferDeviceCode({functions, edges}: Program, knownRoleOf: (fn: Entity) => Role): Map<Entity, Role> {
  const starts = new Set(
    functions.filter(
      (fn) => fn.dialect.infersDeviceCode && (knownRoleOf(fn) === 'kernel' || fn.params?.some(({isIndex}) => isIndex)),
    ),
  );
  if (starts.size === 0) return new Map();
  const outgoing = groupBy(
    edges.filter(({isAmbiguous}) => !isAmbiguous),
    ({from}) => from,
  );
  const onDevice = reachable(starts, (fn) => outgoing.get(fn)?.map(({to}) => to) ?? []);
  const onHost = reachable(
    functions.filter((fn) => knownRoleOf(fn) === 'host' && !onDevice.has(fn)),
    (fn) => outgoing.get(fn)?.flatMap(({to, isReference}) => (isReference ? [] : to)) ?? [],
  );
  const called = new Set(edges.map(({to}) => to));
  const roleOf = (fn: Entity): Role => {
    // A function object that takes a work-item is a kernel, even if its launch is out of sight.
    if (starts.has(fn) && fn.name === 'operator()' && !called.has(fn)) return 'kernel';
    if (knownRoleOf(fn) !== 'host') return knownRoleOf(fn);
    return onHost.has(fn) && !starts.has(fn) ? 'host-device' : 'device';
  };
  return new Map([...onDevice].map((fn) => [fn, roleOf(fn)]));
}

/** Gives each function its role: what the source marks it as, unless its launches and its callers show otherwise. */
export function decideRoles(program: Program): void {
  const callables = new Set(program.launches.filter(({runner}) => runner).map(({kernel}) => kernel));
  const helpers = findHelpers(program);
  const launchers = findLaunchers(program);
  const knownRoleOf = (fn: Entity): Role =>
    callables.has(fn) || fn.runBy
      ? 'kernel'
      : helpers.has(fn)
        ? 'device'
        : launchers.has(fn)
          ? 'host'
          : markedRoleOf(fn)!;
  const inferred = inferDeviceCode(program, knownRoleOf);
  for (const entity of entitiesOf(program.units))
    if (entity.kind === 'function') entity.role = inferred.get(entity) ?? knownRoleOf(entity);
}
