import {isGpuFunction, type Entity, type Unit} from '../link/program.js';
import {groupBy} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import {fileNameOf, folderOf, SECTION_ANCHORS, type Section} from '../model/ids.js';
import type {Local} from '../facts/file.js';
import type {PageContext} from './context.js';
import {toExternal, toInteractions, toInternal} from './dependencies.js';
import {isValue, labelOf, toEntries, toValueRow} from './entries.js';
import {toExamples} from './examples.js';
import {drawFile} from './graphs.js';
import type {Entry, FilePage, Frame, SourceInfo, ValueRow} from './props.js';

/** In a longer section, the table of contents would be no shorter than the overview. */
const MAX_TOC_ENTRIES = 60;
const MAX_CONTENTS = 200;

function headingsOf({dialect}: Unit): Record<Section, string> {
  const label = dialect.id === 'numba' ? 'CUDA' : dialect.label;
  return {
    overview: 'Overview',
    components: 'Key Components',
    kernels: `${label} Kernels`,
    device: `${label} Device Functions`,
    other: 'Other Key Functions and Classes',
    variables: 'Important Variables and Constants',
    examples: 'Usage Examples',
    dependencies: 'Dependencies and Interactions',
    internal: 'Internal Dependencies',
    external: 'External Libraries',
    interactions: 'Interactions',
  };
}

/** Whether a local is a named constant, and not merely a value that is computed once. */
function isNamedConstant({name, isConstant, init, type = ''}: Local, fn: Entity, context: PageContext): boolean {
  if (!isConstant || !init?.text) return false;
  return (
    init.expr.op === 'literal' ||
    (!type.includes('*') &&
      /^([A-Z][A-Z_\d]{2,}|k[A-Z]\w*)$/.test(name) &&
      context.content.analysis.evaluator.numberOf(init, fn) !== undefined)
  );
}

function localConstants(unit: Unit, context: PageContext): ValueRow[] {
  const found = unit.entities
    .filter((fn) => fn.url && isGpuFunction(fn))
    .flatMap((fn) =>
      (fn.body?.locals ?? []).filter((local) => isNamedConstant(local, fn, context)).map((local) => ({local, fn})),
    );
  return [...groupBy(found, ({local}) => `${local.name} ${local.init!.text} ${local.condition}`).values()].map(
    (group) => {
      const {name, line, type, init, condition} = group[0]!.local;
      const doc = context.prose(group.find(({local}) => local.doc)?.local.doc?.body);
      return {
        name,
        line,
        labels: ['local'],
        type: type ? [type] : undefined,
        value: init!.text,
        doc,
        condition,
        users: context.linksTo(
          group.map(({fn}) => fn),
          unit,
          unit,
          8,
        ),
      };
    },
  );
}

function toToc(page: Omit<FilePage, keyof Frame>, headings: Record<Section, string>): Frame['toc'] {
  const section = (
    name: Section,
    level: number,
    size: number,
    below: NonNullable<Frame['toc']> = [],
  ): NonNullable<Frame['toc']> =>
    size > 0 || below.length > 0 || page.notes[name]
      ? [{id: SECTION_ANCHORS[name], text: headings[name], level}, ...below]
      : [];
  const entries = (name: Section, list: Entry[], size: number = list.length): NonNullable<Frame['toc']> => {
    const firsts = list.filter(({overload}) => !overload || overload.startsWith('[1/'));
    return section(
      name,
      3,
      size,
      firsts.length > MAX_TOC_ENTRIES ? [] : firsts.map(({anchor, name: text}) => ({id: anchor, text, level: 4})),
    );
  };
  return [
    ...section('overview', 2, page.contents.length + (page.doc?.length ?? 0)),
    ...section('components', 2, 0, [
      ...entries('kernels', page.kernels),
      ...entries('device', page.device),
      ...entries('other', page.other, page.other.length + page.types.length),
    ]),
    ...section('variables', 2, page.variables.length),
    ...section('examples', 2, page.examples.length),
    ...section('dependencies', 2, 0, [
      ...section('internal', 3, page.internal.length),
      ...section('external', 3, page.external.length),
      ...section('interactions', 3, page.interactions.length),
    ]),
  ];
}

export function toFilePage(unit: Unit, source: SourceInfo, context: PageContext): FilePage {
  // A member is shown with its class, unless that is in another file.
  const shown = unit.entities.filter(
    ({url, owner, role}) =>
      url && (role === 'kernel' || !owner?.url || owner.unit !== unit || owner.kind === 'function'),
  );
  const kernels = shown.filter(({role}) => role === 'kernel');
  const device = shown.filter((entity) => isGpuFunction(entity.definitions?.[0] ?? entity) && entity.role !== 'kernel');
  const rest = shown.filter(
    (entity) => !isValue(entity) && entity.role !== 'kernel' && !isGpuFunction(entity.definitions?.[0] ?? entity),
  );
  const other = rest.sort((a, b) => Number(context.launchesFrom.has(b)) - Number(context.launchesFrom.has(a)));
  const listed = [...kernels, ...device, ...other];
  const values = shown.filter(isValue);
  const page = {
    path: unit.path,
    dialect: unit.dialect.label,
    source,
    diagnostics: context.content.program.diagnostics
      .filter(
        ({file}) =>
          file === unit.path ||
          file.replace(/\.md$/i, '') === unit.path ||
          file.replace(/\.md$/i, '') === unit.path.replace(/\.\w+$/, ''),
      )
      .map(({file, line, message}) =>
        file === unit.path ? {line, message} : {line: 0, message: `${fileNameOf(file)}:${line}: ${message}`},
      ),
    href: context.href(unit.url!),
    doc: context.prose(unit.doc?.body),
    notes: Object.fromEntries(
      Object.entries(unit.notes ?? {}).map(([section, prose]) => [section, context.prose(prose)]),
    ),
    contents: [...groupBy(listed, ({qualified}) => qualified).values()].slice(0, MAX_CONTENTS).map((group) => {
      const all = group.map((entity) => entity.definitions?.[0] ?? entity);
      return {
        ...context.linkTo(group[0]!, unit),
        note: group.length > 1 ? `× ${group.length}` : undefined,
        label: labelOf(all[0]!),
        summary: summaryOf(all.find(({doc}) => doc)?.doc?.body),
      };
    }),
    kernels: toEntries(kernels, unit, context),
    device: toEntries(device, unit, context),
    other: toEntries(other, unit, context),
    types: values.filter(({kind}) => kind === 'alias').map((entity) => toValueRow(entity, unit, context)),
    variables: [
      ...values
        .filter(({kind}) => kind !== 'alias')
        .sort((a, b) => a.line - b.line)
        .map((entity) => toValueRow(entity, unit, context)),
      ...localConstants(unit, context),
    ],
    examples: toExamples(unit, listed, context),
    internal: toInternal(unit, context),
    external: toExternal(unit, context),
    interactions: toInteractions(unit, context),
    graph: drawFile(unit, context),
  };
  return {
    ...page,
    title: fileNameOf(unit.path),
    description: summaryOf(unit.doc?.body) || `${unit.dialect.label} reference for ${unit.path}`,
    crumbs: context.crumbsTo(folderOf(unit.path)),
    toc: toToc(page, headingsOf(unit)),
  };
}
