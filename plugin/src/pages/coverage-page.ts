import {fileNameOf} from '../model/ids.js';
import {isDeviceFunction} from '../model/reference.js';
import {countedIn, coverageOf, isDocumented} from '../review/coverage.js';
import {toLinkList, type PageContext} from './context.js';
import type {Folder} from './folders.js';
import type {CoveragePage} from './props.js';

const MAX_UNDOCUMENTED = 200;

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
