/** Which instances of its templates a project has, and what each of them calls. */
import {uniqueBy, numbering} from '../../model/collections.js';
import type {CppResolver} from '../../languages/cpp/link/resolver.js';
import {
  entitiesOf,
  toEntity,
  type Entity,
  type Instance,
  type Instances,
  type Launch,
  type Unit,
} from '../../languages/program.js';
import {followDeviceCode} from './device.js';
import {findKernelInstances} from './host.js';
import {Instantiator} from './instantiator.js';
import {findKernelClasses} from './kernel-classes.js';
import {findOpenCalls} from './open-calls.js';

/** `units` are the C++ files, with their calls resolved. Also returns the launches of kernel classes. */
export function findInstances(units: Unit[], launches: Launch[], resolver: CppResolver): [Instances, Launch[]] {
  const entities = entitiesOf(units);
  const explicit = units.flatMap((unit) => unit.facts.instantiations?.map((written) => toEntity(written, unit)) ?? []);
  for (const instantiation of explicit) instantiation.targets = resolver.resolveCalls(instantiation);
  const withCode = entities.filter(({body}) => body);

  const instantiator = new Instantiator(resolver);
  const of = (fn: Entity): Instance[] => instantiator.table.byFunction.get(fn) ?? [];
  const partial = findKernelInstances(instantiator, [...withCode, ...explicit], launches);
  followDeviceCode(
    instantiator,
    withCode.filter(({kind}) => kind === 'function'),
  );
  const numberOf = numbering<object>();
  return [
    {of, isPartial: (kernel) => partial.has(kernel), openCallsOf: (fn) => findOpenCalls(fn, of(fn), resolver)},
    uniqueBy(
      findKernelClasses(entities, of, resolver.names),
      ({kernel, call}) => `${numberOf(kernel)} ${numberOf(call)}`,
    ),
  ];
}
