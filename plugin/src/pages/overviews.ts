import {compareText, groupBy, reachable, unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {featuresOf, isDeviceFunction, type RefSymbol, type RefTopic} from '../model/reference.js';
import type {Filter} from '../search/query.js';
import type {PageContext} from './context.js';
import {labelOf} from './entries.js';
import type {IndexPage, PortabilityPage, SearchPage, TopicPage} from './props.js';
import {worstFiguresOf} from './resources.js';

function kernelsOf(context: PageContext): RefSymbol[] {
  return context.index.symbols.filter(({role, url}) => role === 'kernel' && url);
}

export function toIndexPage(context: PageContext): IndexPage {
  const {index} = context;
  const kernels = kernelsOf(context);
  const files = unique(kernels.map((kernel) => index.fileOf(kernel)));
  const fileIndex = new Map(files.map((file, i) => [file, i]));
  const figure = (count: number, one: string, many?: string): [number, string] => [
    count,
    plural(count, one, many).replace(/^\S+ /, ''),
  ];
  return {
    title: context.host.title,
    description: `An index of ${plural(kernels.length, 'GPU kernel')}`,
    crumbs: [],
    figures: [
      figure(kernels.length, 'kernel'),
      figure(index.symbols.filter(isDeviceFunction).length, 'device function'),
      figure(index.launches.length, 'launch', 'launches'),
      figure(index.pagedFiles.length, 'file'),
    ],
    kernels: kernels.map((kernel) => ({
      name: kernel.title,
      href: context.hrefOf(kernel),
      scope: kernel.scope,
      summary: summaryOf(kernel.doc?.body),
      dialect: kernel.dialect,
      library: kernel.kernel!.library,
      isTrampoline: kernel.kernel!.isTrampoline,
      file: fileIndex.get(index.fileOf(kernel))!,
      launches: index.launchesOf(kernel).length,
      uses: featuresOf(kernel),
      calls: kernel.calledNames ?? [],
      ...worstFiguresOf(kernel),
      mark: context.marks.get(kernel.id),
    })),
    files: files.map((file) => context.linkToFile(file)),
    dialects: Object.fromEntries(kernels.map((kernel) => [kernel.dialect, index.dialectOf(kernel).label])),
    skipped: index.reference.diagnostics.filter(({rule}) => rule === 'skipped-file' || rule === 'unread-dialect'),
  };
}

export function toSearchPage(context: PageContext): SearchPage {
  const kernels = kernelsOf(context);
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

/** Only kernels that are written in the same words, as CUDA and HIP ones are, can be compared. */
function haveDifferentSignatures(a: RefSymbol, b: RefSymbol, index: ReferenceIndex): boolean {
  const {family} = index.dialectOf(a);
  return (
    family !== undefined && family === index.dialectOf(b).family && a.kernel!.signatureKey !== b.kernel!.signatureKey
  );
}

/** Undefined for a project with one back end. */
export function toPortabilityPage(context: PageContext): PortabilityPage | undefined {
  const {index} = context;
  const kernels = kernelsOf(context).filter(({kernel}) => kernel!.isOperation);
  const byDialect = [...groupBy(kernels, (kernel) => index.dialectOf(kernel))].sort(([a], [b]) =>
    compareText(a.id, b.id),
  );
  if (byDialect.length < 2) return undefined;
  const placed = new Set<RefSymbol>();
  const rows = kernels.flatMap((kernel) => {
    if (placed.has(kernel)) return [];
    const family = [...reachable([kernel], (member) => index.symbolsAt(member.kernel!.twins))].filter(
      (member) => !placed.has(member),
    );
    const cells = byDialect.map(([dialect]) => family.find((member) => member.dialect === dialect.id));
    const present = cells.filter((member) => member !== undefined);
    for (const member of present) placed.add(member);
    const differ = present.some((a) => present.some((b) => haveDifferentSignatures(a, b, index)));
    return {
      name: present.map(({title}) => title).reduce((a, b) => (b.length < a.length ? b : a)),
      cells: cells.map((member) => (member ? context.linkTo(member) : null)),
      signatures: differ
        ? cells.map((member) => member?.params!.map(({type, name}) => `${type ?? ''} ${name}`.trim()).join(', ') ?? '')
        : undefined,
    };
  });
  return {
    title: 'Portability',
    description: 'Each kernel across the back ends. Twins are paired by name, signature and body.',
    crumbs: context.crumbsTo(''),
    backEnds: byDialect.map(([{label}, list]) => ({label, count: list.length})),
    rows: rows.sort((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase())),
  };
}

export function toTopicPage({title, body, members, subtopics}: RefTopic, context: PageContext): TopicPage {
  return {
    title,
    description: summaryOf(body) || title,
    crumbs: context.crumbsTo(''),
    body: context.prose(body) ?? [],
    subtopics: subtopics
      .map((i) => context.index.reference.topics[i]!)
      .map((topic) => ({text: topic.title, href: context.href(topic.url)})),
    members: context.index
      .symbolsAt(members)
      .map((symbol) => ({...context.linkTo(symbol), label: labelOf(symbol), summary: summaryOf(symbol.doc?.body)})),
  };
}
