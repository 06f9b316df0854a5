/** Which instances of its templates a project has. */
import {BUDGET} from '../flow/budget.js';
import type {Flow} from '../flow/index.js';
import {eventsOf, type Summary} from '../flow/summary.js';
import {ownParamsOf} from '../languages/cpp/link/templates.js';
import {isGeneric, markedRoleOf, type Entity} from '../meaning/entity.js';
import type {Resolver, Scope} from '../meaning/scope.js';
import {isClosed, isConcrete, type Type} from '../meaning/type.js';
import {groupBy, unique} from '../model/collections.js';
import {eventsIn} from './host-code.js';
import {plainWaysOf, toLaunch} from './launches.js';
import type {Argument, Instance, Sources} from './program.js';

function toArgument(resolver: Resolver, param: string, type: Type | undefined, isTop: boolean = true): Argument {
  if (!type) return {text: param, isOpen: true};
  const [entity, rival] = type.classes ?? type.functions ?? [];
  const {args} = type;
  // A default that is itself a template only repeats the others: `class Base = Traits<T, N>`.
  const parts =
    isTop && args && entity?.kind === 'class' && !entity.specializes
      ? resolver.argumentsOf(entity, type).filter(([name, arg], i) => name && (i < args.length || !arg?.args))
      : undefined;
  return {
    // Of a library's `make_iterator(p)`, only the function is known.
    text:
      (type.isVague && !type.classes && /\bmake_\w+$/.test(type.name)
        ? `decltype(${type.name}(…))`
        : resolver.spell(type)) || (type.isPack ? '' : param),
    isOpen: !isConcrete(type),
    isExact: isClosed(type) && !args,
    value: type.value,
    entity: rival ? undefined : entity,
    parts: parts?.map(([name, arg]) => [name, toArgument(resolver, name, arg, false)]),
  };
}

export function templateArgumentsOf({fn, bindings, resolver}: Scope): Argument[] {
  const {ownNames} = fn.dialect;
  const respell = (argument: Argument): Argument =>
    ownNames ? {...argument, text: argument.text.replace(/\b__\w+/g, (name) => ownNames[name] ?? name)} : argument;
  return resolver.argumentsOf(fn, bindings).map(([name, type]) => respell(toArgument(resolver, name, type)));
}

/** An instance of which no argument is known tells nothing. */
export function isTelling({args}: Instance): boolean {
  return args.some(({isOpen, entity}) => !isOpen || entity !== undefined);
}

/**
 * A kernel's instances are outlined for as long as its budget lasts, and the others are listed without their features.
 * Those that give an argument a new value go first, since they are the likeliest to do something new.
 */
function withOutlines(instances: Instance[], flow: Flow): Instance[] {
  const end = flow.eventCount + BUDGET.outlines;
  const seen = new Set<string>();
  const isNovel = ({args}: Instance): boolean => {
    const {size} = seen;
    args.forEach(({text, parts}, i) =>
      (parts ?? [['', {text}] as const]).forEach(([name, part]) => seen.add(`${i} ${name} ${part.text}`)),
    );
    return seen.size > size;
  };
  const summaries = new Map<Instance, Summary>();
  for (const instance of unique([...instances.filter(isNovel), ...instances]))
    if (flow.eventCount < end) summaries.set(instance, flow.summaryOf(instance.scope, 'outline'));
  return instances.map((instance) => ({...instance, summary: summaries.get(instance)}));
}

/** The instances of kernels that host code launches or names, each with what its device code does. */
export function findKernelInstances({flow, resolverOf}: Sources, summaries: Summary[]): Map<Entity, Instance[]> {
  const launches = plainWaysOf(eventsIn(summaries, 'launch')).filter(
    ({isAmbiguous, invocation}) => !isAmbiguous && invocation.launch?.untracedIn === undefined,
  );
  const named = summaries.flatMap((summary) => eventsOf(summary, 'instance'));
  const table = new Map<Entity, Instance[]>();
  for (const [kernel, events] of groupBy(
    [...launches, ...named].filter(({doubt}) => !doubt),
    (event) => event.kernel,
  )) {
    if (!isGeneric(kernel) && !kernel.specializes) continue;
    const resolver = resolverOf(kernel);
    const keyOf = ({bindings}: Pick<Scope, 'bindings'>): string =>
      `${Array.from(bindings, ([name, type]) => `${name}=${resolver.spell(type)}`).sort()}`;
    const all = Array.from(groupBy(events, keyOf).values(), (same): Instance => {
      const scope = resolver.scopeOf(kernel, same[0]!.bindings);
      return {
        scope,
        args: templateArgumentsOf(scope),
        launches: same.flatMap((event) => (event.kind === 'launch' ? toLaunch(event) : [])),
      };
    });
    // `auto k = scale<4>;` leaves to its launch the arguments that are deduced.
    const isSettled = (instance: Instance): boolean =>
      instance.launches.length > 0 || instance.args.every(({isOpen}) => !isOpen);
    const instances = all.some(({launches: own}) => own.length > 0) ? all.filter(isSettled) : all;
    table.set(kernel, kernel.body ? withOutlines(instances, flow) : instances);
  }
  return table;
}

/** The instances of device functions that these summaries have. */
export function findDeviceInstances(summaries: Summary[]): Map<Entity, Instance[]> {
  const instantiated = summaries.filter(({scope}) => scope.bindings.size > 0 && markedRoleOf(scope.fn) !== 'kernel');
  const toInstance = (summary: Summary): Instance => {
    let args: Argument[] | undefined;
    return {
      scope: summary.scope,
      summary,
      launches: [],
      get args() {
        return (args ??= templateArgumentsOf(summary.scope));
      },
    };
  };
  return new Map(
    Array.from(
      groupBy(instantiated, ({scope}) => scope.fn),
      ([fn, own]) => [fn, own.map(toInstance)],
    ),
  );
}

/** The instances of class templates that are run as function objects, by their `operator()`. Their code is not walked again. */
export function findFunctorInstances({resolverOf}: Sources, summaries: Summary[]): Map<Entity, Instance[]> {
  const runs = eventsIn(summaries, 'run').filter(({type, isAmbiguous}) => type && !isAmbiguous);
  const table = new Map<Entity, Instance[]>();
  for (const [operator, events] of groupBy(runs, ({callable}) => callable as Entity)) {
    const {owner} = operator;
    if (!owner?.templateParams?.length || owner.specializes || ownParamsOf(operator).length > 0) continue;
    const resolver = resolverOf(operator);
    const instances = events
      .filter(({type}) => type!.classes!.includes(owner))
      .map(({type}): Instance => ({
        scope: resolver.scopeOf(operator),
        args: resolver.argumentsOf(owner, type!).map(([name, arg]) => toArgument(resolver, name, arg)),
        launches: [],
      }));
    // One whose arguments are all open stays beside the others, so that the list does not pass for the whole.
    if (instances.some(isTelling)) table.set(operator, instances);
  }
  return table;
}
