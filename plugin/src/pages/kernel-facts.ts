import type {Cause} from '../analyze/traits.js';
import type {Bound, Entity, Launch, Unit} from '../link/program.js';
import {groupBy, uniqueBy} from '../model/collections.js';
import {LAUNCH_SETTINGS, type LaunchSetting} from '../model/types.js';
import {toLinkList, type PageContext} from './context.js';
import type {KernelFacts, LaunchRow, LinkTo, MemoryRow, Setting, Use} from './props.js';

const MAX_LAUNCH_ROWS = 8;
const MAX_DEFINITIONS = 3;
const SPACES = {shared: 'shared', 'dynamic-shared': 'dynamic shared', local: 'local'};

function toSetting(setting: LaunchSetting, value: Bound, {kernel}: Launch, context: PageContext): Setting {
  const {evaluator} = context.content.analysis;
  const extents = setting === 'stream' ? undefined : evaluator.extentsOf(value, value.within);
  const count = extents && evaluator.countOf(value, value.within);
  const unit = setting === 'block' ? ` ${kernel.dialect.terms.threads}` : setting === 'sharedMemory' ? ' bytes' : '';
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
      const isDefault = setting !== 'grid' && setting !== 'block' && /^(0|nullptr|NULL)$/.test(value?.text ?? '');
      return value?.text && !isDefault
        ? [[kernel.dialect.terms[setting], toSetting(setting, value, launch, context)]]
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
  return [
    ...allocations.map(({space, name, type, bytes, within, line}) => ({
      space: SPACES[space],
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

export function toKernelFacts(kernel: Entity, here: Unit | undefined, context: PageContext): KernelFacts {
  const {analysis} = context.content;
  const launches = toLaunchRows(kernel, here, context);
  return {
    heading: kernel.dialect.terms.dimensions,
    note: context.prose(kernel.launchNote),
    launches: launches.slice(0, MAX_LAUNCH_ROWS),
    moreLaunches: Math.max(0, launches.length - MAX_LAUNCH_ROWS) || undefined,
    axes: analysis.axesOf(kernel),
    hasGridStrideLoop: analysis.traitsOf(kernel).has('grid-stride') || undefined,
    launchBounds: kernel.launchBounds,
    launchGuide: guideFor('launch', context),
    tuning: kernel.tuning,
    memory: toMemoryRows(kernel, here, context),
    sharedBytes: analysis.memoryOf(kernel).sharedBytes || undefined,
    memoryGuide: guideFor('shared-memory', context),
  };
}
