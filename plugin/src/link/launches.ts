/** One row for each launch in the sources, however many instances and paths lead through it. */
import {patternsOf} from '../flow/kernel-names.js';
import type {LaunchEvent, Summary} from '../flow/summary.js';
import type {Settings} from '../libraries/recognisers/recogniser.js';
import {entitiesOf, markedRoleOf, type Entity} from '../meaning/entity.js';
import type {Input} from '../meaning/inputs.js';
import type {Scope} from '../meaning/scope.js';
import {make, type Value} from '../meaning/values.js';
import {groupBy, numbering, prefer, unique} from '../model/collections.js';
import type {Launch, Sources} from './program.js';

export function toLaunch({kernel, site, invocation, settings, isAmbiguous}: LaunchEvent): Launch {
  const {via, launch, args, keywords} = invocation;
  const {fn} = site.scope;
  return {
    kernel,
    // A kernel that opens its own grid is launched by the function that makes it.
    from: kernel === fn && launch && fn.owner?.kind === 'function' ? fn.owner : fn,
    call: site.call,
    via,
    given: {args, keywords},
    settings,
    isAmbiguous,
    isUntraced: launch?.untracedIn !== undefined || undefined,
  };
}

/** The settings that several launches spell alike, each with any of their values. */
export function commonSettings(all: Settings[]): Settings {
  const [first = {}] = all;
  if (all.length < 2) return first;
  return Object.fromEntries(
    Object.entries(first).flatMap(([name, setting]) => {
      const each = all.map((settings) => settings[name as keyof Settings]);
      return each.every((other) => other?.text === setting.text)
        ? [
            [
              name,
              {
                ...setting,
                rests: unique(each.flatMap((other) => other!.rests ?? [])),
                value: make({kind: 'choice', options: each.map((other) => ({value: other!.value}))}),
              },
            ],
          ]
        : [];
    }),
  );
}

/** A wrapper that launches in several ways is described by its `<<<...>>>`. */
export function plainWaysOf(events: LaunchEvent[]): LaunchEvent[] {
  return [...groupBy(events, ({site}) => site.call).values()].flatMap((atCall) =>
    [...groupBy(atCall, ({kernel}) => kernel).values()].flatMap((same) =>
      prefer(same, ({invocation}) => invocation.config),
    ),
  );
}

/** Joins the launches of one kernel at one place that have the same grid and block. A macro may write several in one place. */
export function joinLaunches(launches: Launch[]): Launch[] {
  const numberOf = numbering<Entity>();
  const keyOf = ({kernel, from, call, settings}: Launch): string =>
    [numberOf(kernel), numberOf(from), call.line, call.at, settings.grid?.text, settings.block?.text].join(' ');
  return Array.from(groupBy(launches, keyOf).values(), (same) => {
    const sure = prefer(same, ({isAmbiguous}) => !isAmbiguous);
    return {...sure[0]!, settings: commonSettings(sure.map(({settings}) => settings))};
  }).sort((a, b) => a.from.unit.index - b.from.unit.index || a.call.line - b.call.line);
}

/**
 * Where no path was seen to give a launch its kernel, it may be a parameter's default, as in `def run(x, kernel=scale)`,
 * or any that is stored in that field and has no other launch.
 */
export function launchesOfInputs(summaries: Summary[], known: Launch[], {flow}: Sources): Launch[] {
  const launched = groupBy(known, ({kernel}) => kernel);
  const kernelsIn = (held: Value): Entity[] =>
    held.kind === 'function'
      ? held.overloads
      : held.kind === 'handle'
        ? patternsOf(held.name).flatMap((name) => flow.kernelsNamed(held, name))
        : [];
  const kernelsAt = (input: Input, {fn, resolver}: Scope, via: Entity | undefined): Entity[] => {
    const byDefault = input.root.kind === 'argument' && !input.parent && fn.params?.[input.root.position]?.defaultValue;
    if (!byDefault)
      return (via ? [] : flow.stored.anywhereAt(input)).flatMap(kernelsIn).filter((one) => !launched.has(one));
    // All callers of a private function are in sight.
    if (fn.name.startsWith('_')) return [];
    return kernelsIn(flow.evaluate(byDefault, resolver.scopeOf(fn), []).value).filter(
      (one) => !launched.get(one)?.some((launch) => launch.from === fn || launch.via === fn),
    );
  };
  return summaries.flatMap(({requests, scope}) =>
    requests.flatMap(({callee: {value}, invocation: {site, via, launch, config}}) =>
      unique(value.kind === 'input' && (launch ?? config) ? kernelsAt(value, scope, via) : [])
        .filter((kernel) => markedRoleOf(kernel) === 'kernel')
        .map((kernel) => ({kernel, from: site.scope.fn, call: site.call, via, settings: {}})),
    ),
  );
}

/**
 * A template that nothing launches may be compiled at run time, from a string that gives it its arguments:
 * `format("scale<{}>", width)`.
 */
export function launchesByText(known: Launch[], {units}: Sources): Launch[] {
  const launched = new Set(known.map(({kernel}) => kernel));
  const functions = entitiesOf(units).filter(({kind, body}) => kind === 'function' && body);
  const templates = groupBy(
    functions.filter((fn) => markedRoleOf(fn) === 'kernel' && fn.templateParams && !launched.has(fn)),
    ({name}) => name,
  );
  const hosts = templates.size > 0 ? functions.filter((fn) => markedRoleOf(fn) === 'host') : [];
  return hosts.flatMap((from) =>
    from.body!.calls.flatMap((call) => {
      const [first] = call.args;
      const text = first?.op === 'literal' && typeof first.value === 'string' ? first.value : '';
      return [...text.matchAll(/(?:^|&|::)(\w+)<\s*(?=[^<>]*[{%])/g)].flatMap(([, name]) => {
        const kernels = templates.get(name!) ?? [];
        return kernels.map((kernel) => ({
          kernel,
          from,
          call,
          settings: {},
          isUntraced: true,
          isAmbiguous: kernels.length > 1 || undefined,
        }));
      });
    }),
  );
}
