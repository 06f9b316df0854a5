import type {Cause} from '../analyze/traits.js';
import type {Bound, Entity, Launch, Unit} from '../link/program.js';
import {groupBy, uniqueBy} from '../model/collections.js';
import {LAUNCH_SETTINGS, type LaunchSetting} from '../model/types.js';
import {AXES} from '../dialects/dialect.js';
import {toLinkList, type PageContext} from './context.js';
import type {KernelFacts, LaunchRow, LinkTo, MemoryRow, Setting, Use} from './props.js';

const MAX_LAUNCH_ROWS = 8;
const MAX_DEFINITIONS = 3;

function toSetting(setting: LaunchSetting, value: Bound, launch: Launch, context: PageContext): Setting {
  const extents = setting === 'stream' ? undefined : context.content.analysis.extentsOf(launch, setting);
  const count = extents?.reduce((a, b) => a * b);
  const {thread, blockUnit = thread} = launch.kernel.dialect.terms;
  const unit =
    setting === 'block' ? ` ${blockUnit}${count === 1 ? '' : 's'}` : setting === 'sharedMemory' ? ' bytes' : '';
  const shape = extents && extents.length > 1 ? `${extents.join(' × ')} = ` : '';
  return {text: value.text, value: count && value.text !== String(count) ? `${shape}${count}${unit}` : undefined};
}

function toDefinitions({settings: {grid, block, sharedMemory}}: Launch, context: PageContext): LinkTo[] {
  const {evaluator} = context.content.analysis;
  const definitions = [grid, block, sharedMemory].flatMap((value) => {
    const behind = value ? evaluator.definitionsBehind(value) : [];
    // `threads = 256` adds nothing to "threads, 256 threads".
    return behind.filter(({name, expr}) => name !== value!.text || expr.op !== 'literal').slice(0, MAX_DEFINITIONS);
  });
  return uniqueBy(definitions, ({name}) => name).map(({name, text, within, line}) => ({
    text: `${name} = ${text}`,
    href: context.lineHref(within.unit, line),
  }));
}

/** One row for each launcher and configuration, with all the lines that launch so. */
function toLaunchRows(kernel: Entity, here: Unit | undefined, context: PageContext): LaunchRow[] {
  const rows = (context.launchesOf.get(kernel) ?? []).map((launch) => ({
    launch,
    where: toDefinitions(launch, context),
    settings: LAUNCH_SETTINGS.flatMap((setting): LaunchRow['settings'] => {
      const value = launch.settings[setting];
      const isDefault = setting !== 'grid' && /^(0|nullptr|NULL)$/.test(value?.text ?? '');
      return value?.text && !isDefault
        ? [[kernel.dialect.terms[setting] ?? setting, toSetting(setting, value, launch, context)]]
        : [];
    }),
  }));
  const keyOf = ({launch, settings, where}: (typeof rows)[number]): string =>
    JSON.stringify([launch.from.id, launch.isAmbiguous, settings, where], (key, value: unknown) =>
      key === 'href' ? undefined : value,
    );
  return [...groupBy(rows, keyOf).values()].map((group) => {
    const {launch, settings, where} = group[0]!;
    const sites = group.map(({launch: {from, call}}, i) => ({
      ...context.linkToLine(from.unit, call.line),
      ...(i > 0 && {text: String(call.line)}),
    }));
    return {
      from: {...context.linkTo(launch.from, here), note: undefined},
      sites: toLinkList(sites, 6),
      via: launch.via && {...context.linkTo(launch.via, here), note: undefined},
      isAmbiguous: launch.isAmbiguous,
      settings,
      where,
    };
  });
}

function toMemoryRows(kernel: Entity, here: Unit | undefined, context: PageContext): MemoryRow[] {
  const {allocations, variables} = context.content.analysis.memoryOf(kernel);
  const {shared, local} = kernel.dialect.terms;
  const labels = {shared, 'dynamic-shared': `dynamic ${shared}`, local};
  return [
    ...allocations.map(({space, name, type, bytes, within, line}) => ({
      space: labels[space],
      isStatic: space === 'shared' || undefined,
      text: name,
      href: context.lineHref(within.unit, line),
      note: within === kernel ? undefined : `in ${within.name}`,
      type,
      bytes,
    })),
    ...variables.map((variable) => ({
      ...context.linkTo(variable, here),
      space: variable.space!,
      type: variable.type ?? '',
    })),
  ];
}

function guideFor(topic: keyof PageContext['content']['options']['guides'], context: PageContext): string | undefined {
  const url = context.content.options.guides[topic];
  return url?.startsWith('/') ? context.href(url) : url;
}

export function toUses(fn: Entity, here: Unit | undefined, context: PageContext): Use[] {
  const {analysis} = context.content;
  return analysis.usesOf(fn).map((feature) => {
    const chain: LinkTo[] = [];
    let [holder, cause]: [Entity, Cause] = [fn, analysis.traitsOf(fn).get(feature)!];
    for (; cause.callee; cause = analysis.traitsOf(holder).get(feature)!)
      chain.push({...context.linkTo((holder = cause.callee), here), note: undefined});
    return {
      feature,
      chain: [...chain, {text: cause.name ?? feature, href: context.lineHref(holder.unit, cause.line)}],
      guide: guideFor(feature, context),
    };
  });
}

function describeIndexing(kernel: Entity, {content: {analysis}}: PageContext): string {
  const {thread, axis} = kernel.dialect.terms;
  const axes = analysis.axesOf(kernel);
  if (!axes) return `The ${axis === 'dimension' ? 'dimensions' : 'axes'} that it indexes are not known.`;
  if (axes.length === 0) return `Uses no ${thread} index, so every ${thread} does the same work.`;
  const list = new Intl.ListFormat('en-GB').format(axes.map((name) => (axis ? String(AXES.indexOf(name)) : name)));
  const noun = axes.length > 1 ? `${axis ?? 'axis'}s`.replace('axiss', 'axes') : (axis ?? 'axis');
  return `Indexes ${axis ? `${noun} ${list}` : `the ${list} ${noun}`}${analysis.traitsOf(kernel).has('grid-stride') ? ', in a grid-stride loop' : ''}.`;
}

export function toKernelFacts(kernel: Entity, here: Unit | undefined, context: PageContext): KernelFacts {
  const {analysis} = context.content;
  const launches = toLaunchRows(kernel, here, context);
  return {
    heading: kernel.dialect.terms.dimensions,
    note: context.prose(kernel.launchNote),
    launches: launches.slice(0, MAX_LAUNCH_ROWS),
    moreLaunches: Math.max(0, launches.length - MAX_LAUNCH_ROWS) || undefined,
    indexing: describeIndexing(kernel, context),
    launchBounds: kernel.launchBounds,
    launchGuide: guideFor('launch', context),
    tuning: kernel.tuning,
    memory: toMemoryRows(kernel, here, context),
    sharedBytes: analysis.memoryOf(kernel).sharedBytes || undefined,
    memoryGuide: guideFor('shared-memory', context),
  };
}
