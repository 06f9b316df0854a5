/** A lambda or a functor that travels to a kernel that calls it is a kernel, and the call that hands it over is its launch. */
import {groupBy, uniqueBy} from '../../model/collections.js';
import type {Diagnostic} from '../../model/types.js';
import type {CallContext, LinkedCall} from '../launches/call-view.js';
import {isMarkedForGpu, markedRoleOf, type Entity, type Launch} from '../../languages/program.js';
import {callsThatInvoke, carriersIn, isInDeviceLambda, lambdasAround, type Carrier} from './carriers.js';
import {LiftedLambdas, variableOf} from './lifting.js';
import {canTake, Routes} from './routes.js';
import {Steps, type LinkedRoute} from './steps.js';
import {findUntraced} from './untraced.js';

function toLaunch(kernel: Entity, {from, call}: LinkedCall, {through, library, via, settings}: LinkedRoute): Launch {
  return {kernel, from, call, via, settings, runner: {name: through, library}};
}

function labelOf({settings: {label}}: LinkedRoute, at: LinkedCall): string | undefined {
  const expr = label && (at.initialValueOf(label) ?? label).expr;
  return expr?.op === 'literal' && typeof expr.value === 'string' ? expr.value.trim() : undefined;
}

/** The calls that are the whole of a statement, and run what the function was given: `body(i);` */
function delegationsIn(fn: Entity): number[] {
  return carriersIn(fn)
    .params.flatMap((param) => (param ? callsThatInvoke(param) : []))
    .filter((call) => fn.body!.calls[call]!.isDiscarded);
}

/** A macro's own lambda beside the author's is an operator, as the sum is in `reduce([] __device__ (int i) {...}, SUM)`. */
function isMacroOperator({fn, lambda}: Carrier, {call}: LinkedCall): boolean {
  const isMade = (index: number): boolean => !!fn.lambdaFunctions![index]!.isMacroMade;
  return isMade(lambda!) && call.args.some((arg) => arg.op === 'lambda' && !isMade(arg.index));
}

class CallableFinder {
  readonly launches: Launch[] = [];
  readonly diagnostics: Diagnostic[] = [];
  private readonly steps: Steps;
  private readonly routes: Routes;

  constructor(
    private readonly context: CallContext,
    hosts: Entity[],
    ofFunctions: Launch[],
  ) {
    this.steps = new Steps(context, ofFunctions);
    const carriers = hosts.map(carriersIn).flatMap(({params, lambdas}) => [...params, ...lambdas]);
    this.routes = new Routes(
      carriers.filter((carrier) => carrier !== undefined),
      this.steps,
    );
  }

  /** A function object's kernel is its `operator()`. */
  findFunctors(fn: Entity): void {
    const resolver = this.context.resolverOf(fn);
    for (const at of resolver.chooseCallOperator ? this.steps.callsOf(fn) : []) {
      if (at.call.isImplicit || isInDeviceLambda(fn, at.index)) continue;
      at.call.args.forEach((arg, position) => {
        const route = this.routes.along(this.steps.at(at, position));
        if (!route || carriersIn(fn).behind(arg).length > 0) return;
        const {callees, isAmbiguous} = resolver.chooseCallOperator!(arg, fn, route);
        for (const kernel of callees.filter((callee) => isMarkedForGpu(callee) || route.dialect?.infersDeviceCode)) {
          this.launches.push({...toLaunch(kernel, at, route), isAmbiguous});
          kernel.dialect = route.dialect ?? kernel.dialect;
        }
      });
    }
  }

  /** Each call that sends the lambda on its way to the GPU. */
  private tracedLaunchesOf(carrier: Carrier): [LinkedCall, LinkedRoute][] {
    const byCall = groupBy(this.steps.of(carrier), (step) => ('at' in step ? step.at : undefined));
    return [...byCall].flatMap(([at, steps]): [LinkedCall, LinkedRoute][] => {
      const route = this.routes.along(steps);
      return at && route && canTake(carrier, route) ? [[at, route]] : [];
    });
  }

  private liftLambda(carrier: Carrier, lifted: LiftedLambdas): Entity | undefined {
    const {fn, lambda: index = 0, handovers, invocations} = carrier;
    const traced = this.tracedLaunchesOf(carrier);
    const untraced = traced.length === 0 ? findUntraced(carrier, this.steps) : undefined;
    const [at = untraced?.at, route] = traced[0] ?? [];
    if (!at) {
      const {markedAs} = fn.body!.lambdas![index]!;
      const isUsedOnGpu = [...invocations, ...handovers.map(({call}) => call)].some((call) =>
        isInDeviceLambda(fn, call),
      );
      return markedAs === 'device' || (markedAs && isUsedOnGpu) ? lifted.lift(index, variableOf(fn, index)) : undefined;
    }
    if (isMacroOperator(carrier, at)) return undefined;

    const kernel = lifted.lift(index, route && labelOf(route, at), route?.dialect);
    for (const launch of traced) this.launches.push(toLaunch(kernel, ...launch));
    if (untraced) {
      const {callee} = at.call;
      const name = at.fullName.replace(/^\./, '') || ('name' in callee ? callee.name : 'a function object');
      this.launches.push({kernel, from: fn, call: at.call, settings: {}, runner: {name, isUntraced: true}});
      if (untraced.diagnostic) this.diagnostics.push(untraced.diagnostic);
    }
    return kernel;
  }

  /** A lambda inside one that runs on the GPU is a part of it. */
  findLambdas(fn: Entity): LiftedLambdas {
    const lifted = new LiftedLambdas(fn, this.context);
    const delegating = delegationsIn(fn).flatMap((call) => lambdasAround(fn, call));
    carriersIn(fn).lambdas.forEach((carrier, index) => {
      const entity = lifted.covers(index) ? undefined : this.liftLambda(carrier, lifted);
      if (entity) entity.delegates = delegating.includes(index);
    });
    return lifted;
  }
}

/** The launches of lambdas and functors, given those of functions. Adds the lambdas that run on the GPU to their files. */
export function findCallableLaunches(
  context: CallContext,
  functions: Entity[],
  ofFunctions: Launch[],
): {launches: Launch[]; diagnostics: Diagnostic[]} {
  const hosts = functions.filter((fn) => markedRoleOf(fn) === 'host');
  const finder = new CallableFinder(context, hosts, ofFunctions);
  for (const fn of hosts) finder.findFunctors(fn);
  const lifted = hosts.filter(({lambdaFunctions}) => lambdaFunctions).map((fn) => finder.findLambdas(fn));
  for (const fn of functions) if (markedRoleOf(fn) === 'kernel') fn.delegates = delegationsIn(fn).length > 0;
  for (const lambdas of lifted) lambdas.separate();
  const launches = finder.launches.sort((a, b) => a.from.unit.index - b.from.unit.index || a.call.line - b.call.line);
  return {launches, diagnostics: uniqueBy(finder.diagnostics, ({file, line}) => `${file}:${line}`)};
}
