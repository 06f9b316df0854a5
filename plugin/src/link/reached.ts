import {groupBy, reachable} from '../model/collections.js';
import {isGpuFunction, type Entity, type Program} from './program.js';

/** Where one decorator marks kernels and their helpers alike, a helper is one that only device code uses. */
function findHelpers({edges, launches}: Program): void {
  const launched = new Set(launches.map(({kernel}) => kernel));
  for (const {from, to} of edges)
    if (to.mayBeDevice && from !== to && isGpuFunction(from) && !launched.has(to) && !to.tuning) to.role = 'device';
}

/** Where nothing marks device code, it is what the kernels reach, and what takes a work-item. */
function findDeviceCode({functions, edges}: Program): void {
  const starts = functions.filter(
    ({dialect, role, params}) =>
      dialect.kernelTakers && (role === 'kernel' || params?.some(({type = ''}) => dialect.indexParam?.test(type))),
  );
  if (starts.length === 0) return;
  // A function object that takes a work-item is a kernel, even if its launch is out of sight.
  const called = new Set(edges.map(({to}) => to));
  for (const fn of starts) if (fn.name === 'operator()' && !called.has(fn)) fn.role = 'kernel';
  const outgoing = groupBy(
    edges.filter(({isAmbiguous}) => !isAmbiguous),
    ({from}) => from,
  );
  const device = reachable(starts, (fn) => outgoing.get(fn)?.map(({to}) => to) ?? []);
  const onHost = reachable<Entity>(
    functions.filter((fn) => fn.role === 'host' && !device.has(fn)),
    (fn) => outgoing.get(fn)?.flatMap(({to, isReference}) => (isReference ? [] : to)) ?? [],
  );
  for (const fn of device)
    if (fn.role === 'host' && fn.kind === 'function')
      fn.role = onHost.has(fn) && !starts.includes(fn) ? 'host-device' : 'device';
}

/** A lambda that has no comment of its own is described by the function around it. */
function lendDocs({launches}: Program): void {
  for (const {kernel, from} of launches.filter(
    (launch) => launch.kernel.isInline && !launch.kernel.doc?.body.length && !launch.kernel.doc?.blanks,
  )) {
    const params = from.doc?.params?.filter(({name}) => kernel.params!.some((param) => param.name === name));
    kernel.doc = from.doc && {body: from.doc.body, params: params?.map((param) => ({...param, isBeside: true}))};
  }
}

/** Settles what only calls and launches can tell about functions. */
export function settleRoles(program: Program): void {
  findHelpers(program);
  findDeviceCode(program);
  lendDocs(program);
}
