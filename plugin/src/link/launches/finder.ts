import type {Dialect} from '../../meaning/dialect.js';
import {RECOGNISERS} from '../../libraries/recognisers/index.js';
import type {LaunchSite, Settings} from '../../libraries/recognisers/recogniser.js';
import {UNKNOWN} from '../../facts/expressions.js';
import {append, memoize} from '../../model/collections.js';
import {markedRoleOf, reachesOf, type Bound, type Entity, type Launch, type Target} from '../../languages/program.js';
import {LinkedCall, type CallContext} from './call-view.js';
import type {Origin} from './tracing.js';

/** A launch site at a call: the one that a recogniser matched, or a call of a wrapper around that. */
interface Site extends LaunchSite<Bound> {
  at: LinkedCall;
  /** The wrapper that `at` calls. */
  via?: Entity;
}

const MAX_WRAPPER_DEPTH = 8;

function recognise(at: LinkedCall): Site | undefined {
  for (const recogniser of RECOGNISERS) {
    const site = recogniser.match?.(at);
    if (site) return {...site, at};
  }
  return undefined;
}

class LaunchFinder {
  private readonly launches: Launch[] = [];
  private readonly callers = new Map<Entity, [from: Entity, index: number][]>();
  /** The parameters of each wrapper whose callers have been looked at. */
  private readonly followed = memoize<Entity, Set<number | string>>(() => new Set());

  constructor(
    private readonly context: CallContext,
    private readonly functions: Entity[],
  ) {
    for (const from of functions)
      for (const {callees, index} of reachesOf(from))
        for (const callee of callees) append(this.callers, callee, [from, index]);
  }

  find(): Launch[] {
    for (const from of this.functions) {
      from.body!.calls.forEach((call, index) => {
        const site = call.isImplicit ? undefined : recognise(new LinkedCall(from, index, this.context));
        if (site) this.follow(site, 0);
      });
    }
    return this.launches;
  }

  private record(site: Site, {callees, isAmbiguous}: Target): void {
    const {at, via, args, settings} = site;
    const {from, call} = at;
    for (const kernel of callees)
      this.launches.push({
        kernel,
        // A kernel that opens its own grid is launched by the function that makes it.
        from: kernel === from && site.kernel === 'caller' && from.owner?.kind === 'function' ? from.owner : from,
        call,
        via,
        args: args?.map(({expr}) => expr),
        settings: settings(kernel.dialect),
        isAmbiguous,
      });
  }

  private follow(site: Site, depth: number): void {
    const {from} = site.at;
    if (site.kernel === 'caller')
      return markedRoleOf(from) === 'kernel' ? this.record(site, {callees: [from]}) : undefined;
    for (const value of site.kernel) {
      for (const origin of this.context.tracer.originsOf(value.expr, value.within, site.at.call)) {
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
    const resolver = this.context.resolverOf(within);
    const marked = functions.filter((fn) => markedRoleOf(fn) === 'kernel');
    // Whatever is launched with `<<<...>>>` is a kernel, though the macro that says so may be defined elsewhere.
    const isSure = marked.length === 0 && at.config && !at.from.dialect.language.hasScripts;
    const namesakes = isSure ? functions.filter((fn) => fn.kind === 'function' && markedRoleOf(fn) === 'host') : marked;
    const kernels =
      (name && namesakes.length > 1 ? resolver.narrow?.(namesakes, name, within) : undefined) ?? namesakes;
    const byPointer = taker ? resolver.choose(kernels, taker, within).callees : kernels;
    const use = args && within === at.from ? {callee: name ?? UNKNOWN, args: args.map(({expr}) => expr)} : undefined;
    return resolver.choose(byPointer, use, within);
  }

  /** A wrapper that launches in several ways is described by its `<<<...>>>`, and of those by the last, which follows any special cases. */
  private plainPathOf(site: Site, {param, wrapper}: Extract<Origin, {param: unknown}>): Site {
    const index = site.at.config
      ? -1
      : wrapper.body!.calls.findLastIndex(
          ({config, callee}) => config && callee.op === 'local' && callee.index === param,
        );
    return index < 0 ? site : recognise(new LinkedCall(wrapper, index, this.context))!;
  }

  /** A function that launches its parameter makes a launch of each call to it. */
  private followWrapper(
    {settings: inner}: Site,
    {param, wrapper}: Extract<Origin, {param: unknown}>,
    depth: number,
  ): void {
    if (this.followed(wrapper).has(param)) return;
    this.followed(wrapper).add(param);
    for (const [from, index] of this.callers.get(wrapper) ?? []) {
      const at = new LinkedCall(from, index, this.context);
      const kernel = at.argumentFor(wrapper, param);
      const settings = (dialect: Dialect): Settings<Bound> => at.translateAll(inner(dialect), wrapper);
      if (kernel) this.follow({at, kernel: [kernel], settings, via: wrapper}, depth);
    }
  }
}

/** The launches of kernels that are functions. */
export function findFunctionLaunches(context: CallContext, functions: Entity[]): Launch[] {
  return new LaunchFinder(context, functions).find();
}
