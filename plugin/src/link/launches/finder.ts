import type {LaunchCall, Place} from '../../dialects/dialect.js';
import {DIALECTS} from '../../dialects/index.js';
import {UNKNOWN, type Call, type Expr} from '../../facts/file.js';
import {append, memoize, unique, uniqueBy} from '../../model/collections.js';
import {LAUNCH_SETTINGS} from '../../model/types.js';
import {externalOf, reachesOf, type Bound, type Entity, type Launch, type Program} from '../program.js';
import {KernelLookups} from './lookups.js';
import {Tracer, type Origin} from './tracing.js';

type Settings = Launch['settings'];

/** A place that launches whatever its `kernel` turns out to be. */
interface Site {
  from: Entity;
  call: Call;
  kernel: Bound[];
  /** The kernel's own arguments, where they are spelt out. */
  args?: Expr[];
  settings: (kernel: Entity | undefined) => Settings;
  via?: Entity;
  isAmbiguous?: boolean;
}

const MAX_WRAPPER_DEPTH = 8;
const LAUNCH_CALLS = unique(DIALECTS.flatMap(({launchCalls = []}) => launchCalls));
const launchCallNamed = memoize((external: string | undefined): LaunchCall | undefined =>
  LAUNCH_CALLS.find(({name}) => name.test(external ?? '')),
);

function argumentOf(call: Call, index: number, within: Entity): Bound | undefined {
  return call.args[index] && {expr: call.args[index], text: call.texts?.[index] ?? '', within};
}

function keywordOf({keywords}: Call, wanted: string, within: Entity): Bound | undefined {
  const value = keywords?.find(([name]) => name === wanted)?.[1];
  return value && {...value, within};
}

/** The two parts of `nd_range(global, local)`, or else the value as the global range. */
function splitRange(range: Bound | undefined): Settings {
  if (!range) return {};
  const {expr, within} = range;
  const local = expr.op === 'local' ? within.body!.locals[expr.index]! : undefined;
  const made = local && !local.sets ? local.init?.expr : expr;
  const call = made?.op === 'call' ? within.body!.calls[made.index]! : undefined;
  const isNd = call?.callee.op === 'name' && /\b(nd_range|NdRange)$/.test(call.callee.name) && call.args.length > 1;
  return isNd ? {grid: argumentOf(call, 0, within), block: argumentOf(call, 1, within)} : {grid: range};
}

class LaunchFinder {
  readonly launches: Launch[] = [];
  private readonly tracer: Tracer;
  private readonly callers = new Map<Entity, [from: Entity, index: number][]>();
  private readonly wrappers = new Set<string>();

  constructor(
    private readonly program: Pick<Program, 'resolverOf'>,
    private readonly functions: Entity[],
  ) {
    this.tracer = new Tracer(program, new KernelLookups(functions));
    for (const from of functions)
      for (const {callees, index} of reachesOf(from))
        for (const callee of callees) append(this.callers, callee, [from, index]);
  }

  find(): Launch[] {
    for (const from of this.functions) {
      from.body!.calls.forEach((call, index) => {
        if (call.isImplicit) return;
        if (call.callee.op === 'member' && from.dialect.kernelTakers?.test(call.callee.name))
          return this.recordTaken(call, from);
        const site = this.siteOf(call, from, externalOf(from, index));
        if (site) this.follow(site, 0);
      });
    }
    return uniqueBy(
      this.launches,
      ({kernel, from, call, settings}) =>
        `${kernel.unit.index} ${kernel.line} ${kernel.qualified} ${from.unit.index} ${call.line} ${call.at} ${call.inlineKernel} ${settings.grid?.text}`,
    );
  }

  /** `queue.parallel_for(range, kernel)`, where the kernel is a lambda or a function object. */
  private recordTaken(call: Call, from: Entity): void {
    const hasRange = 'name' in call.callee && call.callee.name !== 'single_task';
    const range = hasRange ? argumentOf(call, 0, from) : undefined;
    if (call.inlineKernel !== undefined)
      this.launches.push({kernel: from.unit.entities[call.inlineKernel]!, from, call, settings: splitRange(range)});
    else if (call.args.length > 0) this.recordObject(call.args.at(-1)!, range, {from, call}, 0);
  }

  /** The object's `operator()` becomes a kernel here. If the object is a parameter, each caller is the launcher. */
  private recordObject(
    object: Expr,
    range: Bound | undefined,
    site: Pick<Launch, 'from' | 'call' | 'via'>,
    depth: number,
  ): void {
    const {from, call} = site;
    const invocation: Call = {
      callee: {op: 'member', of: object, name: 'operator()'},
      args: range ? [UNKNOWN] : [],
      line: call.line,
    };
    const {callees, isAmbiguous} = this.program.resolverOf(from).resolveCall(invocation, from);
    for (const kernel of callees) {
      Object.assign(kernel, {role: 'kernel', dialect: DIALECTS.find(({kernelTakers}) => kernelTakers)});
      this.launches.push({...site, kernel, isAmbiguous, settings: splitRange(range)});
    }
    if (callees.length > 0 || object.op !== 'local' || object.index >= from.params!.length || depth > 1) return;
    for (const [caller, index] of this.callers.get(from) ?? []) {
      const outer = caller.body!.calls[index]!;
      const given = outer.args[object.index];
      if (given)
        this.recordObject(
          given,
          range && this.atCaller(range, from, outer, caller, 0),
          {from: caller, call: outer, via: from},
          depth + 1,
        );
    }
  }

  private siteOf(call: Call, from: Entity, external: string | undefined): Site | undefined {
    const {callee, config, args} = call;
    if (config) {
      const settings = (kernel: Entity | undefined): Settings => {
        const {configOrder = [], configKeywords = {}} = (kernel ?? from).dialect;
        return Object.fromEntries([
          ...configOrder.slice(0, config.length).map((setting, i) => [setting, {...config[i]!, within: from}]),
          ...Object.entries(configKeywords).map(([setting, keyword]) => [setting, keywordOf(call, keyword, from)]),
        ]) as Settings;
      };
      return {from, call, kernel: [{expr: callee, text: '', within: from}], args, settings};
    }
    const form = launchCallNamed(external);
    if (form) return this.librarySite(form, call, from);
    return from.dialect.language === 'python' ? this.pythonSite(call, from) : undefined;
  }

  private pythonSite(call: Call, from: Entity): Site | undefined {
    const site = (kernel: Expr, settings: Settings): Site => ({
      from,
      call,
      kernel: [{expr: kernel, text: '', within: from}],
      settings: () => settings,
    });
    // `kernel.forall(n)(...)` leaves the grid and the block to Numba.
    const sized = call.callee.op === 'call' ? from.body!.calls[call.callee.index]! : undefined;
    const method = sized?.callee;
    const grid = {grid: {expr: UNKNOWN, text: `forall(${sized?.texts?.join(', ')})`, within: from}};
    if (method?.op === 'member' && method.name === 'forall') return site(method.of, grid);
    if (method?.op === 'name' && method.name.endsWith('.forall'))
      return site({op: 'name', name: method.name.slice(0, -'.forall'.length)}, grid);
    // `run = kernel[grid, block]`, and later `run(...)`.
    const bound = call.callee.op === 'local' ? from.body!.locals[call.callee.index]!.init : undefined;
    if (bound?.expr.op === 'index') return site(bound.expr.of, {});
    // CuPy calls a CUDA kernel as `kernel(grid, block, args)`.
    const isRaw =
      call.args.length >= 3 &&
      this.tracer
        .originsOf(call.callee, from, call)
        .some((origin) => 'functions' in origin && origin.functions[0]!.dialect.language === 'cpp');
    return isRaw ? site(call.callee, {grid: argumentOf(call, 0, from), block: argumentOf(call, 1, from)}) : undefined;
  }

  private librarySite(form: LaunchCall, call: Call, from: Entity): Site {
    const valuesOf = (place: Place | number[] | undefined): Bound[] => {
      if (place === undefined) return [];
      const values = [place]
        .flat()
        .flatMap((index) => (typeof index === 'number' ? (argumentOf(call, index, from) ?? []) : []));
      if (typeof place === 'number' || values.length === 0) return values;
      if (typeof place[1] === 'string') return this.tracer.fieldValues(values[0]!, place[1], call);
      return [
        {
          expr: {op: 'list', items: values.map(({expr}) => expr)},
          text: values.map(({text}) => text).join(', '),
          within: from,
        },
      ];
    };
    const settings = (): Settings =>
      form.range !== undefined
        ? splitRange(argumentOf(call, form.range, from))
        : Object.fromEntries(
            [...LAUNCH_SETTINGS, 'rank' as const]
              .map((setting) => [setting, valuesOf(form[setting])] as const)
              .flatMap(([setting, values]) => (values.length === 1 ? [[setting, values[0]]] : [])),
          );
    return {
      from,
      call,
      kernel: valuesOf(form.kernel),
      args: form.args === undefined ? undefined : call.args.slice(form.args),
      settings,
    };
  }

  private follow(site: Site, depth: number): void {
    for (const origin of site.kernel.flatMap(({expr, within}) => this.tracer.originsOf(expr, within, site.call))) {
      if ('functions' in origin) this.record(site, origin);
      else if (depth < MAX_WRAPPER_DEPTH) this.followWrapper(site, origin, depth + 1);
    }
  }

  private record(
    {from, call, args, settings, via, isAmbiguous}: Site,
    {functions, within, name, taker}: Extract<Origin, {functions: unknown}>,
  ): void {
    const kernels = functions.filter(({role}) => role === 'kernel');
    const resolver = this.program.resolverOf(within);
    const byPointer = taker ? resolver.choose(kernels, taker, within).callees : kernels;
    const target = resolver.choose(byPointer, args && within === from ? {callee: name ?? UNKNOWN, args} : '', within);
    for (const kernel of target.callees)
      this.launches.push({
        kernel,
        from,
        call,
        via,
        args,
        settings: settings(kernel),
        isAmbiguous: isAmbiguous ?? target.isAmbiguous,
      });
  }

  /** A function that launches its parameter makes a launch of each call to it. */
  private followWrapper(site: Site, {param, wrapper}: Extract<Origin, {param: unknown}>, depth: number): void {
    const key = `${wrapper.unit.index} ${wrapper.line} ${wrapper.qualified} ${param}`;
    if (this.wrappers.has(key)) return;
    this.wrappers.add(key);
    // The last launch in a wrapper is usually its plain path, after any special cases.
    const main = site.call.config
      ? site
      : (wrapper
          .body!.calls.flatMap((call) =>
            call.config && call.callee.op === 'local' && call.callee.index === param
              ? (this.siteOf(call, wrapper, undefined) ?? [])
              : [],
          )
          .at(-1) ?? site);
    const skipped = wrapper.dialect.language === 'python' && wrapper.owner?.kind === 'class' ? 1 : 0;
    for (const [from, index] of this.callers.get(wrapper) ?? []) {
      const call = from.body!.calls[index]!;
      const templateArg =
        typeof param === 'string' && 'args' in call.callee
          ? call.callee.args?.[wrapper.templateParams!.findIndex(({name}) => name === param)]
          : undefined;
      const kernel =
        typeof param === 'number'
          ? (argumentOf(call, param - skipped, from) ?? keywordOf(call, wrapper.params![param]!.name, from))
          : templateArg && {
              expr: {op: 'name', name: templateArg.replace(/^&|<.*/g, '')} as const,
              text: '',
              within: from,
            };
      if (!kernel) continue;
      const settings = (launched: Entity | undefined): Settings =>
        Object.fromEntries(
          Object.entries(main.settings(launched)).map(([setting, value]) => [
            setting,
            value && this.atCaller(value, wrapper, call, from, skipped),
          ]),
        );
      this.follow({from, call, kernel: [kernel], settings, via: wrapper, isAmbiguous: site.isAmbiguous}, depth);
    }
  }

  /** A wrapper's setting in its caller's terms, where it is a parameter or a field of one. */
  private atCaller(value: Bound, wrapper: Entity, call: Call, from: Entity, skipped: number): Bound {
    const {expr} = value;
    const holder = expr.op === 'member' ? expr.of : expr;
    if (value.within !== wrapper || holder.op !== 'local' || holder.index >= wrapper.params!.length) return value;
    const {sets, isChanged} = wrapper.body!.locals[holder.index]!;
    const arg = sets || isChanged ? undefined : argumentOf(call, holder.index - skipped, from);
    if (!arg || expr.op !== 'member') return arg ?? value;
    const fields = this.tracer.fieldValues(arg, expr.name, call);
    return fields.length === 1
      ? fields[0]!
      : {expr: {...expr, of: arg.expr}, text: `${arg.text}.${expr.name}`, within: from};
  }
}

/** Every launch in these functions, whose calls are already resolved. */
export function findLaunches(program: Pick<Program, 'resolverOf'>, functions: Entity[]): Launch[] {
  return new LaunchFinder(program, functions).find();
}
