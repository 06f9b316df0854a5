import type {Dialect} from '../../dialects/dialect.js';
import {RECOGNISERS} from '../../dialects/recognisers/index.js';
import type {Callable, LaunchSite, Settings} from '../../dialects/recognisers/recogniser.js';
import type {Call} from '../../facts/body.js';
import {UNKNOWN, type Expr} from '../../facts/expressions.js';
import {append, memoize, numbering, uniqueBy} from '../../model/collections.js';
import {markedRoleOf, reachesOf, type Bound, type Entity, type Launch, type Program, type Target} from '../program.js';
import {LinkedCall} from './call-view.js';
import {KernelLambdas, lambdaBehind} from './lambdas.js';
import {KernelLookups} from './lookups.js';
import {Tracer, type Origin} from './tracing.js';

/** A launch site at a call: the one that a recogniser matched, or a call of a wrapper around that. */
interface Site extends LaunchSite<Bound> {
  at: LinkedCall;
  /** The wrapper that `at` calls. */
  via?: Entity;
}

const MAX_WRAPPER_DEPTH = 8;
const MAX_CALLABLE_DEPTH = 2;

function recognise(at: LinkedCall): Site | undefined {
  for (const recogniser of RECOGNISERS) {
    const site = recogniser.match?.(at);
    if (site) return {...site, at};
  }
  return undefined;
}

class LaunchFinder {
  private readonly launches: Launch[] = [];
  private readonly tracer: Tracer;
  private readonly lambdas: KernelLambdas;
  private readonly callers = new Map<Entity, [from: Entity, index: number][]>();
  /** The parameters of each wrapper whose callers have been looked at. */
  private readonly followed = memoize<Entity, Set<number | string>>(() => new Set());

  constructor(
    private readonly program: Pick<Program, 'resolverOf'>,
    private readonly functions: Entity[],
  ) {
    this.tracer = new Tracer(program, new KernelLookups(functions));
    this.lambdas = new KernelLambdas(program);
    for (const from of functions)
      for (const {callees, index} of reachesOf(from))
        for (const callee of callees) append(this.callers, callee, [from, index]);
  }

  find(): Launch[] {
    for (const from of this.functions) {
      from.body!.calls.forEach((call, index) => {
        const site = call.isImplicit ? undefined : recognise(new LinkedCall(from, index, this.tracer));
        if (site) this.follow(site, 0);
      });
    }
    this.lambdas.separate();
    for (const {kernel, callable} of this.launches) if (callable) kernel.dialect = callable.dialect;
    const numberOf = numbering<Entity>();
    return uniqueBy(
      this.launches,
      ({kernel, from, call, settings}) =>
        `${numberOf(kernel)} ${from.unit.index} ${call.line} ${call.at} ${settings.grid?.text}`,
    );
  }

  private record({at: {from, call}, via, args, settings, callable}: Site, {callees, isAmbiguous}: Target): void {
    for (const kernel of callees)
      this.launches.push({
        kernel,
        from,
        call,
        via,
        args: args?.map(({expr}) => expr),
        settings: settings(kernel.dialect),
        isAmbiguous,
        callable,
      });
  }

  private follow(site: Site, depth: number): void {
    for (const value of site.kernel) {
      if (site.callable) this.followCallable(site, site.callable, value, depth);
      else
        for (const origin of this.tracer.originsOf(value.expr, value.within, site.at.call)) {
          if ('functions' in origin) this.record(site, this.chooseKernel(site, origin));
          else if (depth < MAX_WRAPPER_DEPTH) this.followWrapper(this.plainPathOf(site, origin), origin, depth + 1);
        }
    }
  }

  /** Narrows an overload set by the pointer that took it, and then by the launch's arguments. */
  private chooseKernel(
    {at, args}: Site,
    {functions, within, name, taker}: Extract<Origin, {functions: unknown}>,
  ): Target {
    const kernels = functions.filter((fn) => markedRoleOf(fn) === 'kernel');
    const resolver = this.program.resolverOf(within);
    const byPointer = taker ? resolver.choose(kernels, taker, within).callees : kernels;
    const use = args && within === at.from ? {callee: name ?? UNKNOWN, args: args.map(({expr}) => expr)} : undefined;
    return resolver.choose(byPointer, use, within);
  }

  /** A lambda is the kernel, and so is a function object's `operator()`. If either is a parameter, each caller is the launcher. */
  private followCallable(site: Site, callable: Callable, value: Bound, depth: number): void {
    const {expr, within} = value;
    const {callee, line} = site.at.call;
    const lambda = lambdaBehind(value);
    if (lambda !== undefined) {
      const kernel = this.lambdas.kernelOf(within, lambda, callable, 'name' in callee ? callee.name : undefined);
      return this.record(site, {callees: kernel ? [kernel] : []});
    }
    const invocation: Call = {
      callee: {op: 'member', of: expr, name: 'operator()'},
      args: Array<Expr>(callable.argumentCount).fill(UNKNOWN),
      line,
    };
    const target = this.program.resolverOf(within).resolveCall(invocation, within);
    this.record(site, target);
    if (
      target.callees.length === 0 &&
      expr.op === 'local' &&
      expr.index < within.params!.length &&
      depth < MAX_CALLABLE_DEPTH
    )
      this.followWrapper(site, {param: expr.index, wrapper: within}, depth + 1);
  }

  /** A wrapper that launches in several ways is described by its `<<<...>>>`, and of those by the last, which follows any special cases. */
  private plainPathOf(site: Site, {param, wrapper}: Extract<Origin, {param: unknown}>): Site {
    const index = site.at.config
      ? -1
      : wrapper.body!.calls.findLastIndex(
          ({config, callee}) => config && callee.op === 'local' && callee.index === param,
        );
    return index < 0 ? site : recognise(new LinkedCall(wrapper, index, this.tracer))!;
  }

  /** A function that launches its parameter makes a launch of each call to it. */
  private followWrapper(
    {settings: inner, refine = (settings) => settings, callable}: Site,
    {param, wrapper}: Extract<Origin, {param: unknown}>,
    depth: number,
  ): void {
    if (this.followed(wrapper).has(param)) return;
    this.followed(wrapper).add(param);
    for (const [from, index] of this.callers.get(wrapper) ?? []) {
      const at = new LinkedCall(from, index, this.tracer);
      const kernel = at.argumentFor(wrapper, param);
      const settings = (dialect: Dialect): Settings<Bound> =>
        refine(
          Object.fromEntries(
            Object.entries(inner(dialect)).map(([setting, value]) => [setting, value && at.translate(value, wrapper)]),
          ),
        );
      if (kernel) this.follow({at, kernel: [kernel], settings, refine, callable, via: wrapper}, depth);
    }
  }
}

/** Every launch in these functions, whose calls are already resolved. */
export function findLaunches(program: Pick<Program, 'resolverOf'>, functions: Entity[]): Launch[] {
  return new LaunchFinder(program, functions).find();
}
