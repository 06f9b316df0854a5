import {fileNameOf} from '../model/ids.js';
import {isDeviceFunction} from '../model/reference.js';
import {countedIn, coverageOf, isDocumented} from '../review/coverage.js';
import {subjectOf, type Change, type Place} from '../review/diff.js';
import {countChanges, KIND_LABELS, toSections} from '../review/summary.js';
import {toLinkList, type PageContext} from './context.js';
import type {Folder} from './folders.js';
import type {ChangeRow, ChangesPage, CoveragePage, LinkTo} from './props.js';

const MAX_UNDOCUMENTED = 200;

export function toChangesPage(changes: Change[], context: PageContext): ChangesPage {
  const linkTo = ({name, url}: Place): LinkTo => ({text: name, href: url && context.href(url)});
  const toRow = (change: Change): ChangeRow => {
    const subject = subjectOf(change);
    return {
      ...(change.after ? linkTo(subject) : {text: subject.name}),
      note: subject.file,
      label: subject.role ?? subject.kind,
      what: change.what.map((kind) => KIND_LABELS[kind]),
      details: (change.details ?? []).map((detail) => ({...detail, what: KIND_LABELS[detail.what]})),
      affects: change.affects?.length ? toLinkList(change.affects.map(linkTo)) : undefined,
    };
  };
  return {
    title: 'What changed',
    description: `Since ${context.host.options.since!.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1')}: ${countChanges(changes).replace(/^N/, 'n')}`,
    crumbs: context.crumbsTo(''),
    sections: toSections(changes).map((section) => ({title: section.title, rows: section.changes.map(toRow)})),
  };
}

export function toCoveragePage(root: Folder, context: PageContext): CoveragePage {
  const toRows = ({path, all, folders}: Folder, depth: number): CoveragePage['rows'] => {
    const counted = countedIn(all, context.index);
    const cells = [counted.filter(({role}) => role === 'kernel'), counted.filter(isDeviceFunction), counted].map(
      coverageOf,
    );
    const row = {
      text: path ? `${fileNameOf(path)}/` : 'All files',
      href: context.href(context.folderUrl(path)),
      depth,
      cells,
    };
    return counted.length > 0 ? [row, ...folders.flatMap((folder) => toRows(folder, depth + 1))] : [];
  };
  const undocumented = countedIn(root.all, context.index).filter(
    (symbol) => symbol.role === 'kernel' && !isDocumented(symbol),
  );
  return {
    title: 'Coverage',
    description: 'How many of the kernels and device functions have a description.',
    crumbs: context.crumbsTo(''),
    columns: ['Kernels', 'Device functions', 'Both'],
    rows: toRows(root, 0),
    undocumented: toLinkList(
      undocumented.map((kernel) => context.linkTo(kernel)),
      MAX_UNDOCUMENTED,
    ),
  };
}
