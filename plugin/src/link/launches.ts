import {append, groupBy, highest, uniqueBy} from '../model/collections.js';
import {sharedFolders} from '../model/ids.js';
import {LAUNCH_SETTINGS} from '../model/types.js';
import type {LaunchCall, Place} from '../parse/dialects/dialect.js';
import {UNKNOWN, type Call, type Expr} from '../parse/facts.js';
import type {Bound, Entity, Launch, Program} from './program.js';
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

function argumentOf(call: Call, index: number, within: Entity): Bound | undefined {
  return call.args[index] && {expr: call.args[index], text: call.texts?.[index] ?? '', within};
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
    const kernels = groupBy(
      functions.filter(({role, dialect}) => role === 'kernel' && dialect.language === 'cpp'),
      ({name}) => name,
    );
    this.tracer = new Tracer(program, (name, from) =>
      highest(kernels.get(name.replace(/<.*/, '').replace(/.*::/, '')) ?? [], ({unit}) =>
        sharedFolders(unit.path, from.unit.path),
      ),
    );
    for (const from of functions)
      from.targets?.forEach(({callees}, index) =>
        callees.forEach((callee) => append(this.callers, callee, [from, index])),
      );
  }

  find(): Launch[] {
    for (const from of this.functions) {
      from.body!.calls.forEach((call, index) => {
        const site = call.isImplicit ? undefined : this.siteOf(call, from, from.targets![index]!.external);
        if (site) this.follow(site, 0);
      });
    }
    return uniqueBy(
      this.launches,
      ({kernel, from, call, settings}) =>
        `${kernel.unit.index} ${kernel.line} ${kernel.qualified} ${from.unit.index} ${call.line} ${call.at} ${settings.grid?.text}`,
    );
  }

  private siteOf(call: Call, from: Entity, external: string | undefined): Site | undefined {
    const {callee, config, args} = call;
    if (config) {
      const settings = (kernel: Entity | undefined): Settings =>
        Object.fromEntries(
          ((kernel ?? from).dialect.configOrder ?? [])
            .slice(0, config.length)
            .map((setting, i) => [setting, {...config[i]!, within: from}]),
        );
      return {from, call, kernel: [{expr: callee, text: '', within: from}], args, settings};
    }
    if (from.dialect.language === 'python') return this.pythonSite(call, from, external);
    const form = external === undefined ? undefined : from.dialect.launchCalls?.find(({name}) => name.test(external));
    return form && this.librarySite(form, call, from);
  }

  private pythonSite(call: Call, from: Entity, external: string | undefined): Site | undefined {
    const form =
      external === undefined ? undefined : from.unit.dialect.launchCalls?.find(({name}) => name.test(external));
    if (form) return this.librarySite(form, call, from);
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
      Object.fromEntries(
        LAUNCH_SETTINGS.map((setting) => [setting, valuesOf(form[setting])] as const).flatMap(([setting, values]) =>
          values.length === 1 ? [[setting, values[0]]] : [],
        ),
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
      else if (depth < MAX_WRAPPER_DEPTH) this.followWrapper(site, origin.param, depth + 1);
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
        settings: settings(kernel),
        isAmbiguous: isAmbiguous ?? target.isAmbiguous,
      });
  }

  /** A function that launches its parameter makes a launch of each call to it. */
  private followWrapper(site: Site, param: number | string, depth: number): void {
    const wrapper = site.from;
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
          ? argumentOf(call, param - skipped, from)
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
