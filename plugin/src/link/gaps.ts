/** Which facts of host code the evaluator's gaps spoil. */
import {isSurelyLaunch} from '../flow/launches.js';
import {eventsOf, reachedFrom, type FlowEvent, type Summary} from '../flow/summary.js';
import {isGeneric, type Entity} from '../meaning/entity.js';
import type {Gap} from '../meaning/values.js';
import {groupBy, memoize} from '../model/collections.js';
import {eventsIn, type HostCode} from './host-code.js';
import {isTelling} from './instances.js';
import type {Instance, Launch, Program, Sources} from './program.js';

/** A launch whose kernel comes from a field or a global variable in which none was found. */
function openLaunchesIn(summaries: Summary[]): Gap[] {
  const settled = new Set(
    summaries.flatMap((summary) => eventsOf(summary, 'launch').map(({invocation}) => invocation.origin.call)),
  );
  return summaries.flatMap(({requests}) =>
    requests.flatMap(({callee: {value}, invocation}) => {
      const {origin, via, launch, config} = invocation;
      const isLaunch = launch ? launch.untracedIn === undefined : config && isSurelyLaunch(invocation);
      const isStored = value.kind === 'input' && (value.root.kind !== 'argument' || value.passesField);
      return isLaunch && isStored && !via && !settled.has(origin.call)
        ? {
            reason: 'no kernel was found in the variable that it launches',
            within: origin.scope.fn,
            line: origin.call.line,
          }
        : [];
    }),
  );
}

/** A kernel that goes to code that is not read may be launched there. */
function lostKernelsIn(summaries: Summary[], launches: Launch[]): [FlowEvent, Gap][] {
  const launchesAt = groupBy(launches, ({call}) => call);
  return eventsIn(summaries, 'handover').flatMap((event): [FlowEvent, Gap][] => {
    const {
      callable,
      site: {scope, call},
      name,
      isLost,
      gap,
    } = event;
    if (
      callable.kind === 'closure' ||
      !isLost ||
      launchesAt.get(call)?.some(({kernel}) => kernel.qualified === callable.qualified)
    )
      return [];
    const reason = `\`${callable.name}\` is passed to ${name ? `\`${name}\`` : 'a call'}, ${gap ? `and ${gap.reason}` : 'where it could not be followed'}`;
    return [[event, {reason, within: scope.fn, line: call.line}]];
  });
}

function whyPossible({name, qualified}: Entity, hasRival: boolean, passedTo: string | undefined): string {
  if (passedTo) return `\`${name}\` is passed to \`${passedTo}\`, which may call it`;
  if (name.startsWith('~')) return `\`${name}\` runs where its object's scope ends`;
  const candidate = hasRival ? "one of the project's methods" : `\`${qualified}\``;
  return `\`${name}\` is called on an object whose class is not known, and may be ${candidate}`;
}

/** The functions behind the ops that a Python function calls. */
type OpsCalledIn = (summary: Summary) => Entity[];

/** `layer->run()` on an object of unknown class, and `pool.submit(run)`, may launch if some `run` of the project's does. */
function possibleCallsIn(summaries: Summary[], opsCalledIn: OpsCalledIn): [FlowEvent, Gap][] {
  const byFunction = groupBy(summaries, ({scope}) => scope.fn);
  const summariesOf = (fn: Entity): Summary[] => byFunction.get(fn) ?? [];
  const withOps = (own: Summary[]): Summary[] => [
    ...own,
    ...reachedFrom(own.flatMap(opsCalledIn).flatMap(summariesOf)),
  ];
  const launches = memoize((fn: Entity): boolean =>
    withOps([...reachedFrom(summariesOf(fn))]).some(({events}) =>
      events.some(({kind}) => kind === 'launch' || kind === 'run' || kind === 'library'),
    ),
  );
  return summaries.flatMap((summary) =>
    eventsOf(summary, 'possible').flatMap((event): [FlowEvent, Gap][] => {
      const {functions, passedTo, site} = event;
      const [fn, rival] = functions.filter(launches);
      if (!fn) return [];
      const reason = whyPossible(fn, !!rival, passedTo);
      return [[event, {reason, within: site.scope.fn, line: site.call.line}]];
    }),
  );
}

export function findUnsureRuns(
  summaries: Summary[],
  launches: Launch[],
  opsCalledIn: OpsCalledIn,
): Program['unsureRuns'] {
  return new Map([...lostKernelsIn(summaries, launches), ...possibleCallsIn(summaries, opsCalledIn)]);
}

function firstOfEach(gaps: [Entity, Gap][]): Map<Entity, Gap> {
  return new Map(gaps.toReversed());
}

export function findGaps(
  {flow, resolverOf}: Sources,
  host: HostCode,
  unsureRuns: Program['unsureRuns'],
  instances: Map<Entity, Instance[]>,
): Program['gaps'] {
  const events = host.all.flatMap((summary) => eventsOf(summary, 'gap'));
  const all = [...events.map(({gap}) => gap), ...openLaunchesIn(host.all), ...unsureRuns.values()];
  const cuts = host.instantiated.flatMap((summary) =>
    eventsOf(summary, 'gap').flatMap(({gap, isCut}) => (isCut ? gap : [])),
  );
  const doubts = host.instantiated.flatMap(({events: own}) =>
    own.flatMap((event): [Entity, Gap][] => {
      const target =
        event.kind === 'call'
          ? event.summary.scope.fn
          : event.kind === 'launch' || event.kind === 'instance'
            ? event.kernel
            : undefined;
      return target && 'doubt' in event && event.doubt && isGeneric(target) ? [[target, event.doubt]] : [];
    }),
  );
  const launchedAs = (isOpen: (instance: Instance) => boolean, reason: string): [Entity, Gap][] =>
    [...instances].flatMap(([kernel, own]): [Entity, Gap][] => {
      const [launch] = own.filter(isOpen).flatMap((instance) => instance.launches);
      return launch ? [[kernel, {reason, within: launch.from, line: launch.call.line}]] : [];
    });
  return {
    runs: firstOfEach(all.map((gap) => [gap.within, gap])),
    instances: firstOfEach([
      ...[...firstOfEach([...cuts.map((gap): [Entity, Gap] => [gap.within, gap]), ...doubts])].flatMap(([fn, gap]) =>
        // Other programs may have kernels of the same name.
        flow.graph
          .kernelsBehind(fn)
          .filter((kernel) => resolverOf(fn).isCompiledWith(kernel, fn))
          .map((kernel): [Entity, Gap] => [kernel, gap]),
      ),
      ...launchedAs((instance) => !isTelling(instance), 'the template arguments of a launch are not known'),
    ]),
    arguments: new Map(
      launchedAs(({args}) => args.some(({isOpen}) => isOpen), 'a template argument of a launch is not known'),
    ),
  };
}
