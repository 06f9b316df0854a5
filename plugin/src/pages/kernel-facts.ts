import {agreed, groupBy, prefer, unique} from '../model/collections.js';
import {LAUNCH_SETTINGS} from '../model/constants.js';
import type {Options} from '../model/options.js';
import type {Term} from '../model/plans.js';
import type {LaunchEdge} from '../model/reference-index.js';
import type {RefFile, RefSetting, RefSymbol} from '../model/reference.js';
import {AXES, type LaunchSetting, type Terms} from '../model/types.js';
import type {Way} from '../query/questions.js';
import {spell} from '../query/spelling.js';
import {commonConditionOf} from '../query/ways.js';
import {toLinkList, type PageContext} from './context.js';
import type {KernelFacts, Launcher, LaunchRow, LinkList, LinkTo, MemoryRow, Setting, Use} from './props.js';
import {shortened} from './launch-sizes.js';
import {toResources} from './resources.js';
import {toTimingTables} from './timings.js';
import {toVariants} from './variants.js';

const MAX_LAUNCH_ROWS = 12;

const LONGEST_FORMULA = 70;

/** `(n / 192) × heads` */
function spellFormula(axes: Term[] = []): string | undefined {
  const text = axes
    .map((axis) =>
      axes.length > 1 && axis.kind === 'operation' && !/^(min|max)$/.test(axis.operator)
        ? `(${spell(axis)})`
        : spell(axis),
    )
    .join(' × ');
  return text && text.length <= LONGEST_FORMULA ? text : undefined;
}

function toSetting(setting: LaunchSetting, value: RefSetting, {thread, blockUnit = thread}: Terms): Setting {
  const {extents, formula, isUndefined} = value;
  const count = extents?.reduce((a, b) => a * b);
  const unit =
    setting === 'block' ? ` ${blockUnit}${count === 1 ? '' : 's'}` : setting === 'sharedMemory' ? ' bytes' : '';
  const axes = extents?.slice(0, extents.findLastIndex((extent) => extent > 1) + 1) ?? [];
  const shape = axes.length > 1 ? `${axes.join(' × ')} = ` : '';
  const number = count && value.text !== String(count) ? `${shape}${count}${unit}` : undefined;
  // "256 threads" needs no `threads` or `dim3(256)` after it.
  return {
    text: number && /^(threads|blocks?|grid|dim3\([\d, ]+\))$/.test(value.text) ? '' : value.text,
    value: number ?? spellFormula(formula),
    isUndefined,
  };
}

/** In `void start(dim3 grid) { k<<<grid, 32>>>(); }`, the grid is found where `start` is called. */
function callsGiving({text, extents}: RefSetting, {from}: LaunchEdge, context: PageContext): LinkList | undefined {
  if (extents || !from.params?.some(({name}) => name === text)) return undefined;
  const callers = unique(context.index.callsTo(from).map((call) => call.from)).filter(({url}) => url);
  return toLinkList(
    callers.map((caller) => ({...context.linkTo(caller), note: undefined})),
    3,
  );
}

/** A Triton launch's `Causal = True`. */
function constantsOf({values}: LaunchEdge, {params = []}: RefSymbol): string[] {
  return values.filter((value) => {
    const name = /^(\w+) = (True|False|None|\d+|"\w*"|'\w*')$/.exec(value)?.[1];
    return params.some((param) => param.name === name);
  });
}

/** One row for each configuration, with all the functions and lines that launch so. */
function toLaunchRows(kernel: RefSymbol, here: RefFile | undefined, context: PageContext): LaunchRow[] {
  const {index} = context;
  const {terms} = index.dialectOf(kernel);
  const isAuxiliary = ({from}: LaunchEdge): number => Number(!!index.fileOf(from).isAuxiliary);
  const rows = index
    .launchesOf(kernel)
    .toSorted((a, b) => isAuxiliary(a) - isAuxiliary(b))
    .map((launch) => ({...launch, ...shortened(launch)}))
    .map((launch) => ({
      launch,
      where: launch.definitions.map((definition, _, all) => {
        const {name, text, line, condition} = definition;
        const place =
          definition.file === kernel.file ? `line ${line}` : context.linkToLine(index.fileOf(definition), line).text;
        const hasRivals = all.some((other) => other !== definition && other.name === name);
        return {
          text: `${name} = ${text}${hasRivals ? ` (${condition ? `#if ${condition}` : place})` : ''}`,
          href: context.lineHref(index.fileOf(definition), line),
        };
      }),
      settings: LAUNCH_SETTINGS.flatMap((setting): LaunchRow['settings'] => {
        const value = launch.settings[setting];
        const isDefault =
          setting !== 'grid' && setting !== 'range' && /^(0|nullptr|NULL|stream)$/.test(value?.text ?? '');
        return value?.text && !isDefault
          ? [
              [
                terms[setting] ?? setting,
                {
                  ...toSetting(setting, value, terms),
                  givenAt: setting === 'stream' ? undefined : callsGiving(value, launch, context),
                },
              ],
            ]
          : [];
      }),
    }));
  // A template in a source file has its conditions only in the terms of its callers.
  const waysThrough = (from: RefSymbol, launches: LaunchEdge[]): Way[] => {
    const ways = context.questions.waysTo(kernel);
    const isHere = ({at}: Way): boolean => at.file === from.file && launches.some(({line}) => line === at.line);
    const own = ways.filter((way) => way.from === from);
    return own.length > 0 ? prefer(own, isHere) : ways.filter(isHere);
  };
  const isTelling = (constant: string): boolean => rows.some(({launch}) => !launch.values.includes(constant));
  const toLauncher = (from: RefSymbol, launches: LaunchEdge[]): Launcher => {
    const ways = waysThrough(from, launches);
    return {
      from: {...context.linkTo(from, here), note: undefined},
      sites: toLinkList(
        unique(launches.map(({line}) => line)).map((line, i) => ({
          ...context.linkToLine(index.fileOf(from), line),
          ...(i > 0 ? {text: String(line)} : from.file === here?.key && {text: `line ${line}`}),
        })),
        6,
      ),
      constants:
        constantsOf(launches[0]!, kernel)
          .filter((constant) => isTelling(constant) && launches.every(({values}) => values.includes(constant)))
          .join(', ') || undefined,
      when: commonConditionOf(ways),
      isRepeated: agreed(ways.map(({isRepeated}) => isRepeated)),
    };
  };
  const keyOf = ({launch, settings, where}: (typeof rows)[number]): string =>
    JSON.stringify([launch.via, launch.isUntraced, launch.isAmbiguous, settings, where], (key, value: unknown) =>
      key === 'href' || key === 'givenAt' ? undefined : value,
    );
  return [...groupBy(rows, keyOf).values()].map((group) => {
    const {launch, settings, where} = group[0]!;
    const own = group.map((row) => row.launch);
    const via = launch.via === undefined ? undefined : index.symbol(launch.via);
    return {
      launchers: Array.from(
        groupBy(own, ({from}) => from),
        ([from, launches]) => toLauncher(from, launches),
      ),
      via: via && via.name !== launch.from.name ? {...context.linkTo(via, here), note: undefined} : undefined,
      isAmbiguous: launch.isAmbiguous,
      isUntraced: launch.isUntraced,
      lacksSizes:
        (!launch.isUntraced &&
          !kernel.kernel!.through &&
          !launch.settings.grid?.text &&
          !launch.settings.range?.text &&
          !launch.settings.block?.text) ||
        undefined,
      settings,
      where,
    };
  });
}

function toMemoryRows(kernel: RefSymbol, here: RefFile | undefined, context: PageContext): MemoryRow[] {
  const {index} = context;
  const {allocations, variables} = kernel.kernel!;
  const {shared, local} = index.dialectOf(kernel).terms;
  const labels = {shared, 'dynamic-shared': `dynamic ${shared}`, local};
  return [
    ...allocations.map(({space, name, type, bytes, within, line}) => ({
      space: labels[space],
      isStatic: space === 'shared' || undefined,
      text: name,
      href: context.lineHref(index.fileOf(index.symbol(within)), line),
      note: index.symbol(within) === kernel ? undefined : `in ${index.symbol(within).name}`,
      type,
      bytes,
    })),
    ...index
      .symbolsAt(variables)
      .map((variable) => ({...context.linkTo(variable, here), space: variable.space!, type: variable.type ?? ''})),
  ];
}

function guideFor(topic: keyof Options['guides'], context: PageContext): string | undefined {
  const url = context.host.options.guides[topic];
  return url?.startsWith('/') ? context.href(url) : url;
}

export function toUses(fn: RefSymbol, here: RefFile | undefined, context: PageContext): Use[] {
  const {index} = context;
  return (fn.uses ?? []).map(({feature, through, name = feature, line, condition, architectures}) => {
    const callees = index.symbolsAt(through);
    const chain: LinkTo[] = callees.map((callee) => ({...context.linkTo(callee, here), note: undefined}));
    return {
      feature,
      chain: [...chain, {text: name, href: context.lineHref(index.fileOf(callees.at(-1) ?? fn), line)}],
      guide: guideFor(feature, context),
      condition,
      architectures,
    };
  });
}

function describeIndexing({axes, kernel}: RefSymbol, {thread, axis, indexing}: Terms): string {
  if (indexing !== undefined) return indexing;
  if (!axes && kernel!.through) return '';
  if (!axes) return `The ${axis === 'dimension' ? 'dimensions' : 'axes'} that it indexes are not known.`;
  if (axes.length === 0) return `Uses no ${thread} index, so every ${thread} does the same work.`;
  const list = new Intl.ListFormat('en-GB').format(axes.map((name) => (axis ? String(AXES.indexOf(name)) : name)));
  const one = axis ?? 'axis';
  const many = one.endsWith('axis') ? one.replace(/is$/, 'es') : `${one}s`;
  const noun = axes.length > 1 ? many : one;
  return `Indexes ${axis ? `${noun} ${list}` : `the ${list} ${noun}`}${kernel!.hasGridStride ? ', in a grid-stride loop' : ''}.`;
}

export function toKernelFacts(kernel: RefSymbol, here: RefFile | undefined, context: PageContext): KernelFacts {
  const {terms} = context.index.dialectOf(kernel);
  const launches = toLaunchRows(kernel, here, context);
  return {
    timings: toTimingTables(kernel, context),
    variants: toVariants(kernel, here, context),
    resources: toResources(kernel, context),
    heading: terms.dimensions,
    note: context.prose(kernel.launchNote),
    launches: launches.slice(0, MAX_LAUNCH_ROWS),
    moreLaunches:
      launches.length > MAX_LAUNCH_ROWS
        ? toLinkList(
            launches.slice(MAX_LAUNCH_ROWS).flatMap(({launchers}) => launchers[0]!.sites.links.slice(0, 1)),
            3,
          )
        : undefined,
    through: kernel.kernel!.through,
    indexing: describeIndexing(kernel, terms),
    launchBounds: kernel.launchBounds,
    boundsLabel: terms.bounds,
    isShader: kernel.kernel!.buildMacros && true,
    buildMacros: kernel.kernel!.buildMacros,
    launchGuide: guideFor('launch', context),
    tuning: kernel.tuning,
    memory: toMemoryRows(kernel, here, context),
    sharedBytes: kernel.kernel!.sharedBytes || undefined,
    memoryGuide: guideFor('shared-memory', context),
  };
}
