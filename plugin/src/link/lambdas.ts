/** A lambda or a functor that travels to a kernel that calls it is a kernel, and the call that hands it over is its launch. */
import type {Call, Lambda} from '../facts/body.js';
import type {HandoverEvent, RunEvent, Summary} from '../flow/summary.js';
import type {Dialect} from '../meaning/dialect.js';
import {entitiesOf, markedRoleOf, toEntity, type Entity} from '../meaning/entity.js';
import {textOf} from '../meaning/fold.js';
import type {Closure} from '../meaning/values.js';
import {addAll, agreed, append, groupBy, uniqueBy} from '../model/collections.js';
import {warning} from '../model/diagnostics.js';
import {stemOf} from '../model/ids.js';
import type {Diagnostic} from '../model/types.js';
import {eventsIn} from './host-code.js';
import {commonSettings} from './launches.js';
import type {Launch, Sources} from './program.js';

export interface Callables {
  gpuLambdas: Map<Entity, Entity[]>;
  /** The indexes of those lambdas in their functions. */
  indexes: Map<Entity, number[]>;
  launches: Launch[];
  diagnostics: Diagnostic[];
}

export function isInside(lambdas: Lambda[], inner: number | undefined, outer: number): boolean {
  return inner !== undefined && (inner === outer || isInside(lambdas, lambdas[inner]!.parent, outer));
}

/** The position of the variable that a lambda is kept in, or -1. */
function localOf({body}: Entity, index: number): number {
  return body!.locals.findIndex(({init}) => init?.expr.op === 'lambda' && init.expr.index === index);
}

/** One launch for each call. Where its ways to the GPU end in different kernels, the wrapper is what runs it. */
function launchesOf(kernel: Entity, events: RunEvent[]): Launch[] {
  return Array.from(groupBy(events, ({site}) => site.call).values(), (same) => {
    const [{site, route, via, isAmbiguous}] = same as [RunEvent];
    const name = agreed(same.map((run) => run.route.through)) ?? via?.qualified ?? route.through;
    const runner = {name, library: agreed(same.map((run) => run.route.library))};
    return {
      kernel,
      from: site.scope.fn,
      call: site.call,
      via: agreed(same.map((run) => run.via)),
      settings: commonSettings(same.map((run) => run.route.settings)),
      runner,
      isAmbiguous,
    };
  });
}

/** A lambda with no name of its own takes that of the function around it, or in a block of bindings that of its file. */
function lift(
  host: Entity,
  index: number,
  name: string | undefined,
  dialect: Dialect,
  helpers: Map<string, Entity>,
): Entity {
  const {scope, parent, owner, template, templateParams, isInternal, isHidden, silenced} = host;
  // In `parallel_for<Name>`, a template parameter is no name.
  const isOwnName = name && !templateParams?.some((param) => param.name === name);
  const mentions = host.mentions?.filter(({lambda}) => isInside(host.body!.lambdas!, lambda, index));
  const declaration = {
    ...host.lambdaFunctions![index]!,
    name: isOwnName ? name : host.name || stemOf(host.unit.path),
    scope,
    parent,
    template,
    templateParams,
    isInternal,
    isHidden,
    silenced,
    mentions,
  };
  return Object.assign(toEntity(declaration, host.unit, dialect), {
    owner,
    enclosing: host,
    helpers: helpers.size > 0 ? new Map(helpers) : undefined,
  });
}

/** A macro's own lambda beside the author's is an operator, as the sum is in `reduce([] __device__ (int i) {...}, SUM)`. */
function isMacroOperator({lambdaFunctions}: Entity, index: number, {args}: Call): boolean {
  const isMade = (lambda: number): boolean => !!lambdaFunctions![lambda]?.isMacroMade;
  return isMade(index) && args.some((arg) => arg.op === 'lambda' && !isMade(arg.index));
}

/** A `__device__` lambda can run nowhere but on the GPU, so any call that takes it launches it. One that is `__host__` too must be seen to leave the project. */
function untracedOf({markedAs}: Lambda, handovers: HandoverEvent[]): HandoverEvent | undefined {
  const taken = handovers.filter(({name}) => !name.startsWith('std::'));
  return taken.find(({isLost}) => isLost) ?? (markedAs === 'device' ? taken[0] : undefined);
}

/** Whether another lambda that is marked for the GPU names the variable that this one is kept in. */
function isHelper(host: Entity, index: number): boolean {
  const local = localOf(host, index);
  return host.body!.lambdas!.some(
    ({markedAs, captures}) => markedAs && captures.some((capture) => capture.local === local),
  );
}

function liftLambdasOf(host: Entity, runs: RunEvent[], handovers: HandoverEvent[], found: Callables): void {
  const lambdas = host.body!.lambdas!;
  const helpers = new Map<string, Entity>();
  lambdas.forEach((lambda, index) => {
    // A lambda inside one that runs on the GPU is a part of it.
    if (found.indexes.get(host)?.some((outer) => isInside(lambdas, index, outer))) return;
    const isOwn = ({callable}: RunEvent | HandoverEvent): boolean => (callable as Closure).lambda === index;
    const own = runs.filter(isOwn);
    const untraced = own.length === 0 ? untracedOf(lambda, handovers.filter(isOwn)) : undefined;
    const {site} = own[0] ?? untraced ?? {};
    const isLifted = site
      ? site.scope.fn !== host || !isMacroOperator(host, index, site.call)
      : lambda.markedAs === 'device' || (lambda.markedAs && isHelper(host, index));
    if (!isLifted) return;

    const variable = host.body!.locals[localOf(host, index)]?.name;
    const name = site
      ? agreed(own.map(({route}) => textOf(route.settings.label?.value)?.trim()).filter(Boolean))
      : variable;
    const fn = lift(host, index, name, agreed(own.map(({route}) => route.dialect)) ?? host.dialect, helpers);
    append(found.gpuLambdas, host, fn);
    append(found.indexes, host, index);
    if (variable) helpers.set(variable, fn);
    addAll(found.launches, launchesOf(fn, own));
    if (!untraced) return;
    found.launches.push({
      kernel: fn,
      from: untraced.site.scope.fn,
      call: untraced.site.call,
      settings: {},
      runner: {name: untraced.name || 'a function object'},
      isUntraced: true,
    });
    const {within, reason} = untraced.gap ?? {};
    if (within)
      found.diagnostics.push(
        warning(
          'untraced-launch',
          within.unit.path,
          within.line,
          `A lambda that "${within.name}" is given can't be followed to a kernel: ${reason}.`,
        ),
      );
  });
}

/** Makes entities of the lambdas that run on the GPU, and finds their launches and those of function objects. */
export function findCallables({units}: Sources, summaries: Summary[]): Callables {
  const found: Callables = {gpuLambdas: new Map(), indexes: new Map(), launches: [], diagnostics: []};
  const homeOf = ({callable}: RunEvent | HandoverEvent): Entity | undefined =>
    callable.kind === 'closure' ? callable.scope.fn : undefined;
  const [runs, handovers] = [
    groupBy(eventsIn(summaries, 'run'), homeOf),
    groupBy(eventsIn(summaries, 'handover'), homeOf),
  ];
  for (const host of entitiesOf(units))
    if (host.lambdaFunctions && markedRoleOf(host) === 'host')
      liftLambdasOf(host, runs.get(host) ?? [], handovers.get(host) ?? [], found);
  for (const [operator, events] of groupBy(runs.get(undefined) ?? [], ({callable}) => callable as Entity)) {
    if (operator.name !== 'operator()') continue;
    addAll(found.launches, launchesOf(operator, events));
    // A function object in a plain header is written in the dialect of what runs it.
    Object.assign(operator, {dialect: agreed(events.map(({route}) => route.dialect)) ?? operator.dialect});
  }
  return {...found, diagnostics: uniqueBy(found.diagnostics, ({file, line}) => `${file}:${line}`)};
}
