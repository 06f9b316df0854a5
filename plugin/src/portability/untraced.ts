/** The operations of a back end whose launches can't be traced, from the `case` labels of the host code beside its kernels. */
import {groupBy, highest, unique} from '../model/collections.js';
import {folderOf, shortNameOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';
import type {Row} from './row.js';

const isBelow = (path: string, folder: string): boolean => !folder || path.startsWith(`${folder}/`);

/** The outermost folder around these kernels that has none of another back end. */
function homeOf(own: string[], others: string[]): string | undefined {
  let home: string | undefined;
  for (
    let folder = folderOf(own[0]!);
    folder && !others.some((path) => isBelow(path, folder));
    folder = folderOf(folder)
  )
    if (own.every((path) => isBelow(path, folder))) home = folder;
  return home;
}

/** Gives the rows a handler in each such back end. Returns those whose whole list of operations is then known. */
export function addUntracedHandlers(
  rows: Row[],
  kernels: RefSymbol[],
  traced: Set<DialectId>,
  index: ReferenceIndex,
): DialectId[] {
  const pathOf = (symbol: RefSymbol): string => index.fileOf(symbol).path;
  return [...groupBy(kernels, ({dialect}) => dialect)].flatMap(([backEnd, own]) => {
    const others = kernels.filter(({dialect}) => dialect !== backEnd);
    const home = traced.has(backEnd) ? undefined : homeOf(unique(own.map(pathOf)), unique(others.map(pathOf)));
    const files = home === undefined ? [] : index.reference.files.filter(({path}) => isBelow(path, home));
    const switches = files
      .flatMap(({symbols}) => index.symbolsAt(symbols))
      .filter(({caseLabels}) => caseLabels)
      .map((fn) => {
        const labels = new Set(fn.caseLabels);
        return {fn, handled: rows.filter(({selector = ''}) => labels.has(shortNameOf(selector)))};
      });
    const [widest] = highest(switches, ({handled}) => handled.length);
    // A `switch` is the back end's list of operations only if it has at least half of the rows.
    if (!widest || 2 * widest.handled.length < rows.length) return [];
    for (const row of widest.handled) row.handlers.set(backEnd, widest.fn);
    return backEnd;
  });
}
