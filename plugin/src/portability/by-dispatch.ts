/** Makes a row of each enumerator or op that leads to the kernels of several back ends. */
import {groupBy, highest, reachable, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isGpuFunction, type RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';
import {findHandlings} from './dispatchers.js';
import {newRow, type Row} from './row.js';
import {likeness, ownWordsOf, type Named} from './words.js';

/** What may run for one row in one back end. */
interface Cell {
  row: Row;
  backEnd: DialectId;
  kernels: RefSymbol[];
  handler?: RefSymbol;
}

/** `add` for `OP_ADD` beside `OP_MUL`. */
function withoutSharedStart(name: string, siblings: string[]): string {
  const wordsIn = (own: string): string[] =>
    shortNameOf(own)
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .split('_');
  const words = wordsIn(name);
  const others = siblings.map(wordsIn);
  // The first word that at most half of the siblings have in that place.
  const start = words.findIndex((word, i) => 2 * others.filter((other) => other[i] === word).length <= others.length);
  return words.slice(start).join('_');
}

function cellsOfEnumerators(index: ReferenceIndex, kernels: RefSymbol[]): Cell[] {
  const handlings = [...groupBy(findHandlings(index, kernels), ({enumerator}) => enumerator)];
  // Enumerators such as `Base_CUDA` and `Base_HIP` choose a back end, and are no operations.
  const shared = handlings.filter(([, own]) => own.filter((handling) => handling.kernels.length > 0).length > 1);
  if (4 * shared.length < handlings.length) return [];
  return handlings.flatMap(([enumerator, own]) => {
    const row = newRow(withoutSharedStart(enumerator, own[0]!.siblings), enumerator);
    return own.map(({backEnd, kernels: reached, handler}) => ({row, backEnd, kernels: reached, handler}));
  });
}

/** `m.impl("add", add_cuda)` for one dispatch key, and `m.impl("add", add_mps)` for another. */
function cellsOfOps(index: ReferenceIndex, kernels: RefSymbol[]): Cell[] {
  const calleesOf = (fn: RefSymbol): RefSymbol[] =>
    isGpuFunction(fn)
      ? []
      : [
          ...index.launchesFrom(fn).map(({kernel}) => kernel),
          ...index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous ? [] : to)),
        ];
  return index.symbols.flatMap(({op}) => {
    if (!op || op.implementations.length < 2) return [];
    const reached = reachable(index.symbolsAt(op.implementations.map(({symbol}) => symbol)), calleesOf);
    const sides = groupBy(
      kernels.filter((kernel) => reached.has(kernel)),
      ({dialect}) => dialect,
    );
    const row = newRow(shortNameOf(op.name), op.name);
    return sides.size > 1 ? Array.from(sides, ([backEnd, own]) => ({row, backEnd, kernels: own})) : [];
  });
}

/** Those of these kernels that the fewest calls lead to. */
function nearestTo(starts: RefSymbol[], kernels: RefSymbol[], index: ReferenceIndex): RefSymbol[] {
  const seen = new Set(starts);
  for (let level = starts; level.length > 0;) {
    const launched = new Set(level.flatMap((fn) => index.launchesFrom(fn).map(({kernel}) => kernel)));
    if (kernels.some((kernel) => launched.has(kernel))) return kernels.filter((kernel) => launched.has(kernel));
    level = unique(level.flatMap((fn) => index.callsFrom(fn).map(({to}) => to))).filter((fn) => !seen.has(fn));
    for (const fn of level) seen.add(fn);
  }
  return kernels;
}

/** `dispatching` are the back ends whose whole list of operations is known. */
export function rowsByDispatch(names: Named[], index: ReferenceIndex): {rows: Row[]; dispatching: Set<DialectId>} {
  const wordsOf = new Map(names.map(({kernel, words}) => [kernel, words]));
  const kernels = [...wordsOf.keys()];
  const switched = cellsOfEnumerators(index, kernels);
  const cells = switched.length > 0 ? switched : cellsOfOps(index, kernels);
  const fitOf = (kernel: RefSymbol, {row}: Cell): number => likeness(wordsOf.get(kernel)!, ownWordsOf(row.name));
  const sharers = groupBy(
    cells.flatMap((cell) => cell.kernels),
    (kernel) => kernel,
  );
  // The handler of `OP_DIV` may call a helper that serves several operations, and whose kernel runs only for another.
  for (const cell of cells) {
    const isBorrowed = (kernel: RefSymbol): boolean => fitOf(kernel, cell) === 0 && sharers.get(kernel)!.length > 1;
    if (cell.handler && cell.kernels.every(isBorrowed)) cell.kernels = nearestTo([cell.handler], cell.kernels, index);
  }
  const uses = cells.flatMap((cell) => cell.kernels.map((kernel) => ({kernel, cell})));
  // A kernel belongs where its name fits best, and else where the fewest others run beside it.
  const homes = new Map(
    Array.from(
      groupBy(uses, ({kernel}) => kernel),
      ([kernel, own]) => {
        const fitting = highest(own, ({cell}) => fitOf(kernel, cell));
        return [kernel, highest(fitting, ({cell}) => -cell.kernels.length)[0]!.cell];
      },
    ),
  );
  for (const cell of cells) {
    const {row, backEnd, handler} = cell;
    const ranked = cell.kernels.toSorted((a, b) => fitOf(b, cell) - fitOf(a, cell));
    const own = ranked.filter((kernel) => homes.get(kernel) === cell);
    const likest = highest(ranked, (kernel) => fitOf(kernel, cell));
    row.kernels.push(...own);
    if (!likest.some((kernel) => own.includes(kernel) && fitOf(kernel, cell) > 0))
      row.borrowed.push(...likest.filter((kernel) => !own.includes(kernel)));
    if (handler) row.handlers.set(backEnd, handler);
  }
  const rows = unique(cells.map(({row}) => row)).filter((row) => row.kernels.length + row.borrowed.length > 0);
  return {rows, dispatching: new Set(switched.map(({backEnd}) => backEnd))};
}
