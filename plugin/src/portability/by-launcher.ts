/** What the names of host functions say about the kernels that they launch. */
import {highest, memoize, reachable, unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';
import type {Row} from './row.js';
import {areOtherPasses, keyOf, ownWordsOf} from './words.js';

const backEndsOf = ({kernels}: Row): DialectId[] => unique(kernels.map(({dialect}) => dialect));

/**
 * A helper is no row: an `init_indices` that only `run_argsort` leads to joins `argsort`, if another back end has that.
 * And where `run_top_k` launches `argsort`, that kernel stands in for the `top_k` that its back end lacks.
 */
export function followLaunchers(rows: Row[], index: ReferenceIndex): Row[] {
  const byKey = new Map(rows.map((row) => [keyOf(ownWordsOf(row.name)), row]));
  // A launcher has the operation's name, with at most one word before it.
  const namedBy = memoize(({name}: RefSymbol): Row | undefined => {
    const words = ownWordsOf(name);
    return byKey.get(keyOf(words)) ?? byKey.get(keyOf(words.slice(1)));
  });
  const callersOf = (fn: RefSymbol): RefSymbol[] =>
    [...index.launchesOf(fn), ...index.callsTo(fn)].flatMap(({from, isAmbiguous}) => (isAmbiguous ? [] : from));
  const homes = new Map<Row, Row>();
  for (const row of rows) {
    const own = backEndsOf(row);
    const otherOf = (fn: RefSymbol): Row | undefined =>
      fn.role === 'kernel' || namedBy(fn) === row ? undefined : namedBy(fn);
    const next = (fn: RefSymbol): RefSymbol[] => (otherOf(fn) ? [] : callersOf(fn));
    const ends = [...reachable(row.kernels, next)].filter((fn) => fn.role !== 'kernel' && next(fn).length === 0);
    // A helper that both passes share would lead from each to the other's kernels.
    const served = unique(ends.flatMap((fn) => otherOf(fn) ?? [])).filter(({name}) => !areOtherPasses(name, row.name));
    const wider = served.filter((other) => backEndsOf(other).some((backEnd) => !own.includes(backEnd)));
    const [home] = own.length === 1 && ends.every(otherOf) ? highest(wider, (other) => backEndsOf(other).length) : [];
    if (home && !homes.has(home)) homes.set(row, home);
    for (const other of served) {
      const lacking = row.kernels.filter(({dialect}) => !backEndsOf(other).includes(dialect));
      if (other !== homes.get(row)) other.borrowed.push(...lacking);
    }
  }
  for (const [row, home] of homes) home.kernels.push(...row.kernels);
  return rows.filter((row) => !homes.has(row));
}
