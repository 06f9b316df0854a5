/** Joins the files' facts. Each pass reads the tables before it, and returns one of its own. */
import type {Lambda} from '../facts/body.js';
import type {Mention} from '../facts/file.js';
import {eventsOf, reachedFrom, type Summary} from '../flow/summary.js';
import type {IncludeSearch} from '../languages/cpp/includes/graph.js';
import {languageOf} from '../languages/index.js';
import {entitiesOf, isMarkedForGpu, markedRoleOf, type Entity} from '../meaning/entity.js';
import {warning} from '../model/diagnostics.js';
import {isSymbol} from '../model/reference.js';
import type {Tuning} from '../model/types.js';
import {findEdges} from './edges.js';
import {findGaps, findUnsureRuns} from './gaps.js';
import {eventsIn, followHostCode} from './host-code.js';
import {findDeviceInstances, findFunctorInstances, findKernelInstances} from './instances.js';
import {findKernelClasses} from './kernel-classes.js';
import {findCallables, isInside, type Callables} from './lambdas.js';
import {joinLaunches, launchesByText, launchesOfInputs, plainWaysOf, toLaunch} from './launches.js';
import {findOpCalls} from './op-calls.js';
import {findOps} from './ops.js';
import type {Instance, Program, Reach, Sources} from './program.js';
import {findPassedFunctions, findReaches, findReachesThroughVariables} from './reaches.js';
import {decideRoles, reportUnmarked} from './roles.js';
import {addEntities, linkLanguages, type ParsedSource} from './units.js';

function findTunings({units, flow, resolverOf}: Sources): Map<Entity, Tuning> {
  const kernels = entitiesOf(units).filter((fn) => markedRoleOf(fn) === 'kernel');
  return new Map(
    kernels.flatMap((kernel) => {
      const tuning = languageOf(kernel.dialect).tuningOf?.(kernel, resolverOf(kernel), flow.evaluate);
      return tuning ? [[kernel, tuning] as const] : [];
    }),
  );
}

/** All device code: each function as it is written, and each instance that a kernel leads to. */
function followDeviceCode({units, flow, scopeOf}: Sources, instances: Map<Entity, Instance[]>): Summary[] {
  const written = entitiesOf(units).filter((fn) => fn.kind === 'function' && fn.body && isMarkedForGpu(fn));
  const ofKernels = [...instances.values()].flat().flatMap(({summary}) => summary ?? []);
  return [...reachedFrom([...written.map((fn) => flow.summaryOf(scopeOf(fn), 'device')), ...ofKernels])];
}

/** A function no longer makes the calls of its lambdas that run on the GPU, or uses their names. */
function ownCodeOf({indexes}: Callables): {
  isOwn(fn: Entity, call: number): boolean;
  mentionsOf(fn: Entity): Mention[];
} {
  const liftedIn = (fn: Entity, test: (index: number, lambdas: Lambda[]) => boolean): boolean =>
    !!indexes.get(fn)?.some((index) => test(index, fn.body!.lambdas!));
  return {
    isOwn: (fn, call) =>
      !liftedIn(fn, (index, lambdas) => lambdas[index]!.calls[0] <= call && call < lambdas[index]!.calls[1]),
    mentionsOf: (fn) =>
      fn.mentions?.filter(({lambda}) => !liftedIn(fn, (index, lambdas) => isInside(lambdas, lambda, index))) ?? [],
  };
}

/** The files' facts are used up. The order of `sources` has no bearing on the result. */
export function link(sources: ParsedSource[], search: IncludeSearch): Program {
  const project = linkLanguages(sources, search);
  const {units} = project;
  const host = followHostCode(project);
  const callables = findCallables(project, host.all);
  const {gpuLambdas} = callables;
  const {ops, owners} = findOps(project, host.all);
  const registered = [...ops].filter(([, {isRegistration}]) => isRegistration);
  addEntities(
    units,
    gpuLambdas,
    registered.map(([entity]) => entity),
  );

  const ofKernels = findKernelInstances(project, host.instantiated);
  const device = followDeviceCode(project, ofKernels);
  const instances = new Map([...findDeviceInstances(device), ...ofKernels]);
  const {classRunners, genericKernels, launches: ofClasses} = findKernelClasses(project, ofKernels);
  const summaries = [...host.all, ...device];
  const written = eventsIn(summaries, 'launch').filter(
    ({kernel, site}) => !kernel.dialect.opensOwnGrid || site.scope.fn === kernel,
  );
  const traced = [...plainWaysOf(written).map(toLaunch), ...callables.launches, ...ofClasses];
  const launches = joinLaunches(
    [...traced, ...launchesOfInputs(host.all, traced, project), ...launchesByText(traced, project)].map((launch) => ({
      ...launch,
      from: owners.get(launch.call) ?? launch.from,
    })),
  );

  const entities = entitiesOf(units).filter(isSymbol);
  const functions = entities.filter(({kind}) => kind === 'function');
  const callers = entitiesOf(units).filter(({kind, body}) => kind === 'function' && body);
  const {isOwn, mentionsOf} = ownCodeOf(callables);
  const opCalls = findOpCalls(project, ops, host.all);
  const reaches = findReaches(
    project,
    entitiesOf(units).filter(({body}) => body),
    isOwn,
    summaries,
    [...opCalls.reaches, ...findReachesThroughVariables(host.all)],
  );
  const reachesOf = (fn: Entity): Reach[] => reaches.get(fn) ?? [];
  const ofOps = registered.flatMap(([from, {implementations, isAmbiguous}]) =>
    implementations.map(({fn: to}) => ({from, to, line: from.line, isAmbiguous})),
  );
  const edges = findEdges({...project, functions, launches, reachesOf, mentionsOf}, callers, [
    ...ofOps,
    ...findPassedFunctions(host.all),
  ]);

  const uses = {units, functions, edges, launches, classRunners, tunings: findTunings(project)};
  const roles = decideRoles(uses);
  const ownReadings = new Map(sources.map(({path, program}) => [path, program]));
  const problems = units.flatMap(({path, facts}) =>
    facts.problems.map(({rule, line, message}) => warning(rule, path, line, message)),
  );
  const unsureRuns = findUnsureRuns(host.all, launches, (summary) =>
    eventsOf(summary, 'outside')
      .flatMap((event) => opCalls.targets.get(event) ?? [])
      .flatMap((op) => ops.get(op)?.implementations.map(({fn}) => fn) ?? op),
  );
  return {
    ...project,
    ...uses,
    entities,
    programOf: ({path}) => {
      const files = ownReadings.get(path)?.();
      return files && link(files, search);
    },
    roleOf: (entity) => roles.get(entity),
    callsOf: (fn) => fn.body?.calls.filter((_, index) => isOwn(fn, index)) ?? [],
    reachesOf,
    instancesOf: (fn) => instances.get(fn) ?? [],
    functorInstances: findFunctorInstances(project, host.all),
    gpuLambdas,
    genericKernels,
    ops,
    host: {
      ...opCalls,
      summaries: host.all,
      owners,
      lambdaAt: (fn, index) => gpuLambdas.get(fn)?.[callables.indexes.get(fn)!.indexOf(index)],
    },
    gaps: findGaps(project, host, unsureRuns, ofKernels),
    unsureRuns,
    diagnostics: [...problems, ...callables.diagnostics, ...reportUnmarked(uses, roles)],
  };
}
