import {RECOGNISERS} from '../../libraries/recognisers/index.js';
import type {Route, Run} from '../../libraries/recognisers/recogniser.js';
import {groupBy, memoize, unique} from '../../model/collections.js';
import {LinkedCall, type CallContext} from '../launches/call-view.js';
import type {Bound, Entity, Launch} from '../../languages/program.js';
import {
  callsThatInvoke,
  carriersIn,
  isInDeviceLambda,
  isInvoked,
  lambdasAround,
  receiversOf,
  type Carrier,
} from './carriers.js';

export interface LinkedRoute extends Route<Bound> {
  library?: string;
  /** The wrapper that the lambda is handed to first. */
  via?: Entity;
}

/** Where a lambda or a functor goes next, in host code. */
export type Step =
  /** To a kernel that calls it, or to a library that runs it on the GPU. */
  | {kind: 'run'; at: LinkedCall; route: LinkedRoute}
  /** To a parameter of a wrapper. */
  | {kind: 'pass'; at: LinkedCall; to: Carrier}
  /** Into another lambda, which calls it. */
  | {kind: 'wrap'; to: Carrier}
  /** Out of sight. */
  | {kind: 'lose'; at: LinkedCall};

type LibraryRun = Run<Bound> & {library?: string};

function recognise(at: LinkedCall): LibraryRun[] | undefined {
  for (const {runs, label} of RECOGNISERS) {
    const found = runs?.(at);
    if (found) return found.map((run) => ({...run, library: label}));
  }
  return undefined;
}

/** Whether the kernel calls what its launch has at this position. Behind a wrapper, that may be any of its parameters. */
function callsArgument({kernel, call, args}: Launch, position: number, isPack: boolean | undefined): boolean {
  const own = args ? position - (call.args.length - args.length) : 0;
  return own >= 0 && receiversOf(kernel, own, isPack || !args).some(isInvoked);
}

export class Steps {
  private readonly launchesAt: Map<Launch['call'], Launch[]>;
  private readonly runsAt = memoize(recognise);
  readonly callsOf = memoize((fn: Entity) => fn.body!.calls.map((_, index) => new LinkedCall(fn, index, this.context)));

  constructor(
    private readonly context: CallContext,
    launches: Launch[],
  ) {
    this.launchesAt = groupBy(launches, ({call}) => call);
  }

  /** Where one argument of a call goes. */
  at(at: LinkedCall, position: number, isPack?: boolean): Step[] {
    const runs = this.runsAt(at);
    if (runs)
      return runs
        .filter(({callable}) => callable.expr === at.call.args[position])
        .map((route) => ({kind: 'run', at, route}));
    const launches = this.launchesAt.get(at.call) ?? [];
    const launched = launches
      .filter((launch) => callsArgument(launch, position, isPack))
      .map(({kernel, settings, via}): Step => ({kind: 'run', at, route: {through: kernel.qualified, settings, via}}));
    if (launched.length > 0) return launched;
    // The standard library runs what it is given on the host.
    if (launches.length > 0 || at.candidates.length === 0)
      return at.name.startsWith('std::') ? [] : [{kind: 'lose', at}];
    return at.candidates
      .flatMap((callee) => receiversOf(callee, position, isPack))
      .map((to) => ({kind: 'pass', at, to}));
  }

  readonly of = memoize((carrier: Carrier): Step[] => {
    const {fn, lambda, handovers, isPack} = carrier;
    const onHost = handovers.filter(({call}) => !isInDeviceLambda(fn, call));
    // A function's own lambda that another of its lambdas calls is a helper, and takes no step.
    const wrappers = lambda === undefined ? callsThatInvoke(carrier).flatMap((call) => lambdasAround(fn, call)) : [];
    return [
      ...onHost.flatMap(({call, position}) => this.at(this.callsOf(fn)[call]!, position, isPack)),
      ...unique(wrappers).map((wrapper): Step => ({kind: 'wrap', to: carriersIn(fn).lambdas[wrapper]!})),
    ];
  });
}
