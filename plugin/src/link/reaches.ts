/** What each call reaches: by its text, in the instances of its function, and through the values of its callee. */
import {callsThrough, type Call} from '../facts/body.js';
import {eventsOf, type CallEvent, type Summary} from '../flow/summary.js';
import {isMarkedForGpu, type Entity} from '../meaning/entity.js';
import type {Target} from '../meaning/scope.js';
import {groupBy, unique} from '../model/collections.js';
import {eventsIn} from './host-code.js';
import type {Edge, Reach, Sources} from './program.js';

/** Where every instance settles a call, what they reach replaces what the template alone suggests. */
function settle(call: Call, written: Target, events: CallEvent[]): Reach[] {
  const isOfInstance = ({site}: CallEvent): boolean => site.scope.bindings.size > 0;
  const sure = unique(events.flatMap(({summary, isAmbiguous}) => (isAmbiguous ? [] : summary.scope.fn)));
  const isSettled = events.some(isOfInstance) && !events.some((event) => isOfInstance(event) && event.isAmbiguous);
  const guessed =
    written.callees.length > 0
      ? []
      : unique(
          events.flatMap(({summary, isAmbiguous, way}) => (isAmbiguous && way === 'value' ? summary.scope.fn : [])),
        );
  const kept = isSettled ? [] : written.callees;
  const reaches: Reach[] = [
    {call, callees: kept, isAmbiguous: written.isAmbiguous},
    {call, callees: sure.filter((fn) => written.isAmbiguous || !kept.includes(fn))},
    {call, callees: guessed, isAmbiguous: true},
  ];
  return reaches.filter(({callees}) => callees.length > 0);
}

export function findReaches(
  {scopeOf}: Sources,
  functions: Entity[],
  isOwn: (fn: Entity, call: number) => boolean,
  summaries: Summary[],
  more: Reach[],
): Map<Entity, Reach[]> {
  const events = groupBy(
    eventsIn(summaries, 'call').filter(({way}) => way !== 'virtual' && way !== 'passed'),
    ({site}) => site.call,
  );
  const added = groupBy(more, ({call}) => call);
  return new Map(
    functions.map((fn) => {
      const scope = scopeOf(fn);
      const reaches = fn.body!.calls.flatMap((call, index) =>
        isOwn(fn, index)
          ? [...settle(call, scope.targetOf(index), events.get(call) ?? []), ...(added.get(call) ?? [])]
          : [],
      );
      return [fn, reaches];
    }),
  );
}

/** After `runner = lambda x: launch(x)` outside any function, `runner(x)` reaches `launch`. */
export function findReachesThroughVariables(summaries: Summary[]): Reach[] {
  return summaries.flatMap((summary) => {
    const inVariables = eventsOf(summary, 'call').filter(({site}) => site.scope.fn.kind !== 'function');
    return Array.from(
      groupBy(inVariables, ({site}) => site.scope.fn),
      ([variable, events]) => {
        const callees = unique(events.map((event) => event.summary.scope.fn));
        const calls = variable === summary.scope.fn ? [] : callsThrough(variable.name, summary.scope.fn.body);
        return calls.map((call) => ({call, callees}));
      },
    ).flat();
  });
}

/** A function that a kernel is given, and calls, is called by that kernel. */
export function findPassedFunctions(summaries: Summary[]): Edge[] {
  return eventsIn(summaries, 'run').flatMap(({callable: to, route: {kernel: from}}) =>
    from && to.kind !== 'closure' && to.name !== 'operator()' && isMarkedForGpu(to) ? {from, to, line: from.line} : [],
  );
}
