import {areAkin, haveSameSignature, operationsAmong} from '../analyze/twins.js';
import {calledNames, isDeviceFunction, titleOf, type Entity} from '../link/program.js';
import type {Topic} from '../link/topics.js';
import {compareText, groupBy, reachable, unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import type {Filter} from '../search/query.js';
import type {PageContext} from './context.js';
import {labelOf} from './entries.js';
import type {IndexPage, PortabilityPage, SearchPage, TopicPage} from './props.js';

function kernelsOf(context: PageContext): Entity[] {
  return context.content.program.entities.filter(({role, url}) => role === 'kernel' && url);
}

export function toIndexPage(context: PageContext): IndexPage {
  const {program, analysis} = context.content;
  const kernels = kernelsOf(context);
  const files = unique(kernels.map(({unit}) => unit));
  const fileIndex = new Map(files.map((unit, i) => [unit, i]));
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
      figure(program.entities.filter(isDeviceFunction).length, 'device function'),
      figure(program.launches.length, 'launch', 'launches'),
      figure(program.units.filter(({url}) => url).length, 'file'),
    ],
    kernels: kernels.map((kernel) => ({
      name: titleOf(kernel),
      href: context.hrefOf(kernel),
      scope: kernel.scope,
      summary: summaryOf(kernel.doc?.body),
      dialect: kernel.dialect.id,
      file: fileIndex.get(kernel.unit)!,
      launches: context.launchesOf.get(kernel)?.length ?? 0,
      uses: analysis.usesOf(kernel),
      calls: calledNames(kernel),
      mark: context.marks.get(kernel.id),
    })),
    files: files.map((unit) => context.linkToFile(unit)),
    dialects: Object.fromEntries(kernels.map(({dialect}) => [dialect.id, dialect.label])),
    skipped: program.diagnostics.filter(({rule}) => rule === 'skipped-file' || rule === 'unread-dialect'),
  };
}

export function toSearchPage(context: PageContext): SearchPage {
  const kernels = kernelsOf(context);
  const dialects = unique(kernels.map(({dialect}) => dialect));
  const features = unique(kernels.flatMap((kernel) => context.content.analysis.usesOf(kernel))).sort();
  return {
    title: 'Search',
    description: `Search ${context.host.title}`,
    crumbs: context.crumbsTo(''),
    filters: [
      ...['kernel', 'device', 'host', 'class', 'file'].map((kind): [Filter, string] => [['kind', kind], kind]),
      ...(dialects.length > 1 ? dialects : []).map(({id, label}): [Filter, string] => [['dialect', id], label]),
      ...features.map((feature): [Filter, string] => [['uses', feature], feature]),
    ],
  };
}

/** Undefined for a project with one back end. */
export function toPortabilityPage(context: PageContext): PortabilityPage | undefined {
  const kernels = operationsAmong(kernelsOf(context).filter(({isDeclaration}) => !isDeclaration));
  const byDialect = [...groupBy(kernels, ({dialect}) => dialect)].sort(([a], [b]) => compareText(a.id, b.id));
  if (byDialect.length < 2) return undefined;
  const placed = new Set<Entity>();
  const rows = kernels.flatMap((kernel) => {
    if (placed.has(kernel)) return [];
    const family = [...reachable([kernel], (member) => context.content.analysis.twinsOf(member))].filter(
      (member) => !placed.has(member),
    );
    const cells = byDialect.map(([dialect]) => family.find((member) => member.dialect === dialect));
    const present = cells.filter((member) => member !== undefined);
    for (const member of present) placed.add(member);
    const differ = present.some((a) => present.some((b) => areAkin(a, b) && !haveSameSignature(a, b)));
    return {
      name: present.map(titleOf).reduce((a, b) => (b.length < a.length ? b : a)),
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

export function toTopicPage({title, body, members, subtopics}: Topic, context: PageContext): TopicPage {
  return {
    title,
    description: summaryOf(body) || title,
    crumbs: context.crumbsTo(''),
    body: context.prose(body) ?? [],
    subtopics: subtopics.map((topic) => ({text: topic.title, href: context.href(topic.url)})),
    members: members.map((entity) => ({
      ...context.linkTo(entity),
      label: labelOf(entity),
      summary: summaryOf(entity.doc?.body),
    })),
  };
}
