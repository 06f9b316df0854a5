import {unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import {shortNameOf} from '../model/ids.js';
import {arraysOf, featuresOf, hasDeviceGaps, isDeviceFunction, type RefSymbol} from '../model/reference.js';
import type {Access} from '../model/types.js';
import {shareOf} from '../query/timings.js';
import {findUncounted, isDocumented} from '../review/coverage.js';
import type {Filter} from '../search/query.js';
import type {PageContext} from './context.js';
import type {IndexPage, KernelRow, SearchPage} from './props.js';
import {worstFiguresOf} from './resources.js';
import {toTimeCharts} from './timings.js';

/** How many of the arrays that a kernel reads, or writes, a row of the index names, and in how many characters. */
const MOST_NAMES = 4;
const LONGEST_NAMES = 32;

export function countFigures(context: PageContext): IndexPage['figures'] {
  const {index} = context;
  const figure = (count: number, one: string, many?: string): [number, string] => [
    count,
    plural(count, one, many).replace(/^\S+ /, ''),
  ];
  return [
    figure(context.landmarks.kernels.length, 'kernel'),
    figure(index.symbols.filter(isDeviceFunction).length, 'device function'),
    figure(index.launches.length, 'launch', 'launches'),
    figure(index.pagedFiles.length, 'file'),
  ];
}

/** `Reads a, b. Writes sum. 256 threads per block.` */
function factsOf(kernel: RefSymbol, {index}: PageContext): string {
  const sentence = (verb: string, wanted: Access): string[] => {
    const names = arraysOf(kernel).flatMap(({name, access}) => (access === wanted ? name : []));
    const fitting = names
      .slice(0, MOST_NAMES)
      .filter((_, i) => i === 0 || `${names.slice(0, i + 1)}`.length <= LONGEST_NAMES);
    const more = names.length - fitting.length;
    return names.length > 0 ? [`${verb} ${fitting.join(', ')}${more > 0 ? ` and ${more} more` : ''}.`] : [];
  };
  const [threads, ...others] = unique(index.launchesOf(kernel).map(({threadsPerBlock}) => threadsPerBlock));
  // The few arrays that could be followed would be a poor summary, so its launcher stands in for them.
  const isPartial = kernel.gaps?.some(({fact}) => fact === 'params');
  const facts = isPartial
    ? []
    : [...sentence('Reads', 'read'), ...sentence('Writes', 'write'), ...sentence('Updates', 'read-write')];
  const [launcher, rival] = unique(index.launchesOf(kernel).map(({from}) => from.name));
  const how = [
    isPartial && launcher && !rival && launcher !== shortNameOf(kernel.title) && `by ${launcher}`,
    threads && others.length === 0 && `with ${plural(threads, 'thread')}`,
  ].filter(Boolean);
  if (how.length > 0) facts.push(`Launched ${how.join(' ')}.`);
  return [...(kernel.kernel!.through ? [`Run by ${kernel.kernel!.through}.`] : []), ...facts].join(' ');
}

function timeOf(kernel: RefSymbol, {questions, index}: PageContext): Pick<KernelRow, 'time' | 'chart'> {
  const peak = questions.timings.peakOf(kernel);
  return peak
    ? {time: Number((100 * shareOf(peak)).toPrecision(4)), chart: index.reference.profiles.indexOf(peak.profile)}
    : {};
}

export function toIndexPage(context: PageContext, records: Map<string, number>): IndexPage {
  const {index} = context;
  const {kernels} = context.landmarks;
  const files = unique(kernels.map((kernel) => index.fileOf(kernel)));
  const fileIndex = new Map(files.map((file, i) => [file, i]));
  return {
    title: context.host.title,
    description: `An index of ${plural(kernels.length, 'GPU kernel')}`,
    crumbs: [],
    figures: countFigures(context),
    kernels: kernels.map((kernel) => ({
      name: kernel.title,
      href: context.hrefOf(kernel),
      scope:
        kernel.title.includes(`${kernel.scope}.`) || kernel.title.split(/::| /)[0] === kernel.scope ? '' : kernel.scope,
      summary: summaryOf(kernel.doc?.body),
      facts: summaryOf(kernel.doc?.body) ? undefined : factsOf(kernel, context),
      dialect: kernel.dialect,
      library: kernel.kernel!.library,
      isTrampoline: kernel.kernel!.isTrampoline,
      isAuxiliary: context.landmarks.evidenceOf(kernel).isAuxiliary || undefined,
      file: fileIndex.get(index.fileOf(kernel))!,
      launches: index.launchesOf(kernel).length,
      uses: featuresOf(kernel),
      hasGaps: hasDeviceGaps(kernel) || undefined,
      calls: kernel.calledNames ?? [],
      aliases: [...(kernel.aliases ?? []), ...kernel.kernel!.nicknames],
      isDocumented: isDocumented(kernel) || undefined,
      record: records.get(context.hrefOf(kernel)!)!,
      ...worstFiguresOf(kernel),
      ...timeOf(kernel, context),
      mark: context.marks.get(kernel.id),
    })),
    charts: toTimeCharts(context),
    files: files.map((file) => context.linkToFile(file)),
    dialects: Object.fromEntries(kernels.map((kernel) => [kernel.dialect, index.dialectOf(kernel).label])),
    skipped: findUncounted(index.reference),
  };
}

export function toSearchPage(context: PageContext): SearchPage {
  const {kernels} = context.landmarks;
  const dialects = unique(kernels.map((kernel) => context.index.dialectOf(kernel)));
  const libraries = unique(kernels.flatMap(({kernel}) => kernel!.library ?? [])).sort();
  const features = unique(kernels.flatMap(featuresOf)).sort();
  return {
    title: 'Search',
    description: `Search ${context.host.title}`,
    crumbs: context.crumbsTo(''),
    filters: [
      ...['kernel', 'device', 'host', 'class', 'file'].map((kind): [Filter, string] => [['kind', kind], kind]),
      ...(dialects.length > 1 ? dialects : []).map(({id, label}): [Filter, string] => [['dialect', id], label]),
      ...libraries.map((library): [Filter, string] => [['library', library.toLowerCase()], library]),
      ...features.map((feature): [Filter, string] => [['uses', feature], feature]),
    ],
  };
}
