import {plural} from '../model/diagnostics.js';
import {fileNameOf} from '../model/ids.js';
import {isDeviceFunction} from '../model/reference.js';
import {countedIn, coverageOf, findUncounted} from '../review/coverage.js';
import type {PageContext} from './context.js';
import type {Folder} from './folders.js';
import type {CoveragePage} from './props.js';

export function toCoveragePage(root: Folder, context: PageContext): CoveragePage {
  const toRows = ({path, all, folders}: Folder, depth: number): CoveragePage['rows'] => {
    const counted = countedIn(all, context.index);
    const cells = [counted.filter(({role}) => role === 'kernel'), counted.filter(isDeviceFunction), counted].map(
      coverageOf,
    );
    const missing = cells[0]!.total - cells[0]!.documented;
    const query = encodeURIComponent(`-has:docs${path && ` in:"/${path}"`}`);
    const row = {
      text: path ? `${fileNameOf(path)}/` : 'All files',
      href: context.href(context.folderUrl(path)),
      depth,
      cells,
      undocumented:
        missing > 0
          ? {text: plural(missing, 'kernel'), href: context.href(`${context.base || '/'}?q=${query}&all=1`)}
          : undefined,
    };
    const inner = folders.flatMap((folder) => toRows(folder, depth + 1));
    // A folder that holds nothing but one other shares its row.
    if (inner[0]?.cells[2]!.total === counted.length)
      return inner.map((own, i) => ({
        ...own,
        depth: own.depth - 1,
        text: i === 0 && path ? row.text + own.text : own.text,
      }));
    return counted.length > 0 ? [row, ...inner] : [];
  };
  const rows = toRows(root, 0);
  const columns = ['Kernels', 'Device functions', 'Together'].slice(0, rows[0]?.cells[1]!.total ? undefined : 1);
  return {
    title: 'Coverage',
    description: 'How many of the kernels and device functions have a description.',
    crumbs: context.crumbsTo(''),
    columns,
    skipped: findUncounted(context.index.reference),
    rows: rows.map((row) => ({...row, cells: row.cells.slice(0, columns.length)})),
  };
}
