import {groupBy, uniqueBy} from '../model/collections.js';
import {summaryOf} from '../model/doc.js';
import {fileNameOf, folderOf, SECTION_ANCHORS, type Section} from '../model/ids.js';
import {isGpuFunction, type RefDialect, type RefFile, type RefSymbol} from '../model/reference.js';
import {describeUnread} from '../review/coverage.js';
import type {PageContext} from './context.js';
import {toExternal, toInteractions, toInternal} from './dependencies.js';
import {isValue, keyOfEntry, labelOf, toEntries, toValueRow} from './entries.js';
import {toExamples} from './examples.js';
import {drawFile} from './graphs.js';
import type {Entry, FilePage, Frame, SourceInfo, ValueRow} from './props.js';
import {toRuns} from './runs.js';

const MOST_IN_CONTENTS = 100;

function headingsOf({shortLabel: label}: RefDialect): Record<Section, string> {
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

/** One row for each constant inside device code, however many functions repeat it. */
function localConstants(file: RefFile, context: PageContext): ValueRow[] {
  return [...groupBy(file.constants, ({name, value, condition}) => `${name} ${value} ${condition}`).values()].map(
    (group) => {
      const {name, line, type, value, condition} = group[0]!;
      return {
        name,
        line,
        labels: ['local'],
        type: type ? [type] : undefined,
        value,
        doc: context.prose(group.find(({doc}) => doc)?.doc),
        condition,
        users: context.linksTo(context.index.symbolsAt(group.map(({within}) => within)), file, file, 8),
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
    // A class's specializations are found by the filter, and by way of the class.
    const firsts = uniqueBy(
      list,
      ({name: text, scope}) => `${scope} ${list.length > MOST_IN_CONTENTS ? text.replace(/(?<=\w)<.*/, '') : text}`,
    );
    return section(
      name,
      3,
      size,
      firsts.map(({anchor, name: text}) => ({id: anchor, text, level: 4})),
    );
  };
  return [
    ...section('overview', 2, page.contents.length + (page.doc?.length ?? 0) + Number(!!page.runs)),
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

export function toFilePage(file: RefFile, source: SourceInfo, context: PageContext): FilePage {
  const {index} = context;
  const dialect = index.dialectOf(file);
  const isWithClass = (owner: RefSymbol | undefined): boolean =>
    !!owner?.url && owner.file === file.key && owner.kind !== 'function';
  // A member is shown with its class, unless that is in another file.
  const shown = index
    .symbolsAt(file.symbols)
    .filter(
      (symbol) =>
        symbol.url &&
        (symbol.role === 'kernel' || symbol.enclosing !== undefined || !isWithClass(index.ownerOf(symbol))),
    );
  const kernels = shown.filter(({role}) => role === 'kernel');
  const device = shown.filter((symbol) => isGpuFunction(index.definitionOf(symbol)) && symbol.role !== 'kernel');
  const rest = shown.filter(
    (symbol) => !isValue(symbol) && symbol.role !== 'kernel' && !isGpuFunction(index.definitionOf(symbol)),
  );
  const other = rest.sort(
    (a, b) => Number(index.launchesFrom(b).length > 0) - Number(index.launchesFrom(a).length > 0),
  );
  const listed = [...kernels, ...device, ...other];
  const values = shown.filter(isValue);
  const runs = file.script === undefined ? undefined : toRuns(index.symbol(file.script), context);
  const page = {
    path: file.path,
    dialect: dialect.label,
    source,
    diagnostics: [
      ...index.reference.diagnostics.filter(({rule}) => rule !== 'unread-dialect'),
      ...index.reference.unread.map(describeUnread),
    ]
      .filter(
        // The file's own, and those of its sidecars: `a.cu.md` and `a.md` for `a.cu`.
        ({file: path}) =>
          path === file.path ||
          path.replace(/\.md$/i, '') === file.path ||
          path.replace(/\.md$/i, '') === file.path.replace(/\.\w+$/, ''),
      )
      .map(({file: path, line, message}) =>
        path === file.path ? {line, message} : {line: 0, message: `${fileNameOf(path)}:${line}: ${message}`},
      ),
    href: context.href(file.url!),
    markdown: kernels.some(({kernel}) => kernel) ? `${context.host.baseUrl}${file.url!.slice(1)}.md` : undefined,
    doc: context.prose(file.doc?.body),
    notes: Object.fromEntries(Object.entries(file.notes).map(([section, prose]) => [section, context.prose(prose)])),
    // What a program checks is no matter for a caller.
    runs: runs && {...runs, needs: [], hasMoreNeeds: false},
    contents: [
      ...groupBy(listed, (symbol) =>
        symbol.kind === 'class' ? symbol.qualified : `${keyOfEntry(symbol)} ${symbol.role === 'kernel'}`,
      ).values(),
    ].map((group) => {
      const all = group.map((symbol) => index.definitionOf(symbol));
      return {
        ...context.linkTo(group[0]!, file),
        ...(group[0]!.kind === 'class' && group.length > 1 && {text: group[0]!.name}),
        note: group.length > 1 ? `× ${group.length}` : undefined,
        label: labelOf(all[0]!),
        // The lambdas of one function each do something else.
        summary:
          all.length > 1 && all[0]!.enclosing !== undefined ? '' : summaryOf(all.find(({doc}) => doc)?.doc?.body),
      };
    }),
    kernels: toEntries(kernels, file, context),
    device: toEntries(device, file, context),
    other: toEntries(other, file, context),
    types: values.filter(({kind}) => kind === 'alias').map((symbol) => toValueRow(symbol, file, context)),
    variables: [
      ...values
        .filter(({kind}) => kind !== 'alias')
        .sort((a, b) => a.line - b.line)
        .map((symbol) => toValueRow(symbol, file, context)),
      ...localConstants(file, context),
    ],
    examples: toExamples(file, listed, context),
    internal: toInternal(file, context),
    external: toExternal(file, context),
    interactions: toInteractions(file, context),
    graph: drawFile(file, context),
  };
  return {
    ...page,
    title: fileNameOf(file.path),
    description: summaryOf(file.doc?.body) || `${dialect.label} reference for ${file.path}`,
    crumbs: context.crumbsTo(folderOf(file.path)),
    toc: toToc(page, headingsOf(kernels[0] && dialect.isHost ? index.dialectOf(kernels[0]) : dialect)),
  };
}
