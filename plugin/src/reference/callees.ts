/** Which summaries a call in host code leads to, through ops and autograd too, and which of them lead to the GPU. */
import type {Call} from '../facts/body.js';
import {
  emptySummary,
  reachedFrom,
  type CallEvent,
  type FlowEvent,
  type OutsideEvent,
  type Request,
  type Summary,
} from '../flow/summary.js';
import {OFF_GPU} from '../libraries/recognisers/torch-library.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {keywordIn, type Arguments, type Value} from '../meaning/values.js';
import {append, groupBy, memoize, prefer, reachable, unique} from '../model/collections.js';

export interface Callee {
  summary: Summary;
  /** By the positions of its parameters. */
  args: (Value | undefined)[];
  self?: Value;
  isBackward?: boolean;
}

/** A binding may spread one parameter over several arguments, and then their positions say nothing. */
function bind({params = []}: Entity, given: Arguments | undefined): Callee['args'] {
  if (!given || given.args.length > params.length) return [];
  return params.map(({name}, i) => (given.args[i] ?? keywordIn(given, name))?.value);
}

function countOf(given: Arguments | undefined): number | undefined {
  return given && given.args.length + (given.keywords?.length ?? 0);
}

export class Callees {
  private readonly written: Map<Entity, Summary[]>;
  /** By their templates. */
  readonly instances: Map<Entity, Summary[]>;
  private readonly ownEvents = new Map<Entity, FlowEvent[]>();
  private readonly untraced: Map<Entity, {call: Call}[]>;
  private readonly running: Set<Summary>;
  private readonly refusing: Set<Summary>;

  constructor(private readonly program: Program) {
    const {summaries, owners} = program.host;
    this.written = groupBy(
      summaries.filter(({scope}) => scope.bindings.size === 0),
      ({scope}) => scope.fn,
    );
    this.instances = groupBy(
      summaries.filter(({scope}) => scope.bindings.size > 0),
      ({scope}) => scope.fn,
    );
    this.untraced = groupBy(
      program.launches.filter(({isUntraced}) => isUntraced),
      ({kernel}) => kernel,
    );
    for (const event of owners.size > 0 ? summaries.flatMap(({events}) => events) : []) {
      const op = 'site' in event && owners.get(event.site.call);
      if (op) append(this.ownEvents, op, {...event, isSupposed: undefined});
    }
    const callers = new Map<Summary, Summary[]>();
    const all = reachable([...summaries, ...[...this.ownEvents.keys()].map(this.ofLambda)], (summary) => {
      const callees = summary.events.flatMap((event) =>
        event.kind === 'call' || event.kind === 'outside'
          ? this.of(event, summary).flat()
          : event.kind === 'request'
            ? this.guessesFor(event.request)
            : [],
      );
      for (const callee of callees) append(callers, callee.summary, summary);
      return callees.map((callee) => callee.summary);
    });
    const leadingTo = (test: (event: FlowEvent) => boolean): Set<Summary> =>
      reachable(
        [...all].filter(({events}) => events.some(test)),
        (summary) => callers.get(summary) ?? [],
      );
    this.running = leadingTo((event) => this.isLaunch(event));
    this.refusing = leadingTo(({kind}) => kind === 'refusal');
  }

  private isLaunch(event: FlowEvent): boolean {
    const {lambdaAt} = this.program.host;
    if (event.kind === 'gap') return !!event.isRun;
    if (this.program.unsureRuns.has(event)) return true;
    if (event.kind !== 'run' && event.kind !== 'handover') return event.kind === 'launch' || event.kind === 'library';
    const {callable} = event;
    return callable.kind === 'closure' ? !!lambdaAt(callable.scope.fn, callable.lambda) : event.kind === 'run';
  }

  runs(summary: Summary): boolean {
    return this.running.has(summary);
  }

  refuses(summary: Summary): boolean {
    return this.refusing.has(summary);
  }

  /** Whether this call hands a lambda to code that is not read, which counts as its launch. */
  isUntraced(kernel: Entity, call: Call): boolean {
    return !!this.untraced.get(kernel)?.some((launch) => launch.call === call);
  }

  /** An op that is bound to a lambda has that lambda's events. */
  private readonly ofLambda = memoize((op: Entity): Summary => ({
    ...emptySummary(this.program.scopeOf(op), 'host'),
    events: this.ownEvents.get(op)!,
    isDone: true,
  }));

  /** What a function does as it is written, or each function that an op may run for a tensor on a GPU. */
  summariesOf(fn: Entity, caller?: Summary): Summary[] {
    if (this.ownEvents.has(fn)) return [this.ofLambda(fn)];
    const implementations = this.program.ops.get(fn)?.implementations ?? [];
    if (implementations.length === 0) return this.written.get(fn)?.slice(0, 1) ?? [];
    const usable = prefer(
      implementations.filter(({key = ''}) => !OFF_GPU.test(key)),
      ({key}) => !key?.includes('PrivateUse'),
    );
    const ofAutograd = usable.filter(({key}) => key?.startsWith('Autograd'));
    const wrappers = ofAutograd.flatMap((own) => this.written.get(own.fn) ?? []);
    // Autograd's implementation comes first, and calls the op again to reach the back end's.
    const isInside = caller && reachedFrom(wrappers).has(caller);
    const chosen = prefer(usable, (own) => ofAutograd.includes(own) === (!isInside && ofAutograd.length > 0));
    return unique(chosen.flatMap((own) => this.written.get(own.fn)?.slice(0, 1) ?? []));
  }

  private backwardsOf(fn: Entity): Callee[] {
    return (this.program.host.backwards.get(fn) ?? [])
      .flatMap((backward) => this.summariesOf(backward))
      .map((summary) => ({summary, args: [], isBackward: true}));
  }

  /** What `layer.forward(x)` may call, where objects are made with functions in that field. */
  readonly guessesFor = memoize((request: Request): Callee[] => {
    const {invocation} = request;
    return (this.program.host.guessedOps.get(request) ?? this.storedFor(request))
      .flatMap((fn) => this.summariesOf(fn))
      .map((summary) => ({summary, args: bind(summary.scope.fn, invocation)}));
  });

  private storedFor({callee: {value}, invocation}: Request): Entity[] {
    const {stored} = this.program.flow;
    // What is stored in an object that others see has been called already.
    if (
      value.kind !== 'input' ||
      (invocation.launch ?? invocation.config ?? invocation.route ?? invocation.method) ||
      stored.at(value).length > 0
    )
      return [];
    return unique(stored.anywhereAt(value).flatMap((one) => (one.kind === 'function' ? one.overloads : [])));
  }

  /** Each way that a call may go, as the callee and then its backward pass. */
  of(event: CallEvent | OutsideEvent, caller: Summary): Callee[][] {
    if (event.kind === 'call') {
      const {summary, given, way} = event;
      const own = {summary, args: given?.args ?? [], self: given?.self, isBackward: way === 'backward' || undefined};
      return [[own, ...this.backwardsOf(summary.scope.fn)]];
    }
    return (this.program.host.targets.get(event) ?? []).flatMap((op) =>
      prefer(this.summariesOf(op, caller), ({scope}) => scope.fn.params?.length === countOf(event.given)).map(
        (summary) => [{summary, args: bind(summary.scope.fn, event.given)}, ...this.backwardsOf(op)],
      ),
    );
  }
}
