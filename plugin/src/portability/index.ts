/** Gathers the kernels that do one thing, in all their variants and in all back ends. */
import {compareText, unique} from '../model/collections.js';
import {ReferenceIndex} from '../model/reference-index.js';
import type {Reference, RefOperation, RefSymbol} from '../model/reference.js';
import {rowsByDispatch} from './by-dispatch.js';
import {followLaunchers} from './by-launcher.js';
import {rowsByName, stemOf} from './by-name.js';
import {newRow, type Row} from './row.js';
import {addUntracedHandlers} from './untraced.js';
import {dropPrefixes, keyOf, ownWordsOf, toNamed, type Named} from './words.js';

function findRows(names: Named[], chosen: Row[], index: ReferenceIndex): Row[] {
  const prefixes = dropPrefixes(names);
  if (unique(names.map(({kernel}) => kernel.dialect)).length < 2 && chosen.length === 0)
    return rowsByName(names, prefixes, index);
  const {rows: dispatched, dispatching} = rowsByDispatch(names, index);
  const untraced =
    dispatching.size > 0
      ? addUntracedHandlers(
          dispatched,
          names.map(({kernel}) => kernel),
          dispatching,
          index,
        )
      : [];
  for (const backEnd of untraced) dispatching.add(backEnd);
  const exact = new Set(names.map(({kernel, words}) => `${kernel.dialect} ${keyOf(words)}`));
  const known = [...dispatched, ...chosen];
  const placed = new Set(known.flatMap(({kernels}) => kernels));
  const byKey = new Map(known.map((row) => [keyOf(ownWordsOf(row.name)), row]));
  const traced = new Map(
    dispatched.map((row) => [row, new Set([...row.kernels, ...row.borrowed].map(({dialect}) => dialect))]),
  );
  const rest: Named[] = [];
  for (const name of names.filter(({kernel}) => !placed.has(kernel))) {
    const {dialect} = name.kernel;
    const stem = keyOf(stemOf(name.words, (key) => byKey.has(key)) ?? []);
    // With only names to go by, `mul_mm` is no variant of `mul` where there is a `mul` itself.
    const isApart = untraced.includes(dialect) && stem !== keyOf(name.words) && exact.has(`${dialect} ${stem}`);
    const row = isApart ? undefined : byKey.get(stem);
    // `top_k_moe` is launched somewhere, and not for `top_k`, whose own kernels are known.
    // Nor is a `mul_mv` with no launch a variant of `mul`.
    const isTraced =
      !!row &&
      traced.get(row)?.has(dialect) &&
      (index.launchesOf(name.kernel).length > 0 || stem !== keyOf(name.words));
    // Where a back end has a list of its operations, a name adds none to it.
    if (isTraced && dispatching.has(dialect)) continue;
    if (row && (!dispatching.has(dialect) || !row.selector || row.handlers.has(dialect))) row.kernels.push(name.kernel);
    else if (dispatching.size === 0) rest.push(name);
  }
  return [...dispatched, ...followLaunchers(rowsByName(rest, prefixes, index), index)];
}

/** `options` is the `operations` option: the kernels of each row, by their names. */
export function findOperations(reference: Reference, options: Record<string, string[]>): RefOperation[] {
  const index = new ReferenceIndex(reference);
  // A kernel in plain C++ is a portability layer's, and so belongs to no one back end.
  const kernels = index.symbols.filter(
    (symbol) => symbol.kernel && !symbol.isDeclaration && !index.dialectOf(symbol).isHost,
  );
  const isListed = (kernel: RefSymbol, names: string[]): boolean =>
    [kernel.qualified, kernel.name, kernel.title, ...kernel.kernel!.nicknames].some((name) => names.includes(name));
  const chosen = Object.entries(options).map(([name, names]) => ({
    ...newRow(name),
    kernels: kernels.filter((kernel) => isListed(kernel, names)),
  }));
  const placed = new Set(chosen.flatMap((row) => row.kernels));
  const names = kernels.filter((kernel) => !placed.has(kernel)).map((kernel) => toNamed(kernel, index));
  const rows = findRows(names, chosen, index);
  for (const row of chosen) {
    const namesake = rows.find(({name}) => name === row.name);
    if (namesake) namesake.kernels.unshift(...row.kernels);
    else if (row.kernels.length > 0) rows.push(row);
  }
  const keys = new Map(reference.symbols.map((symbol, key) => [symbol, key]));
  const keyOfSymbol = (symbol: RefSymbol): number => keys.get(symbol)!;
  return rows
    .sort((a, b) => compareText(a.name, b.name))
    .map(({name, selector, kernels: own, borrowed, handlers}) => ({
      name,
      selector,
      kernels: own.map(keyOfSymbol),
      borrowed: unique(borrowed).map(keyOfSymbol),
      handlers: Array.from(handlers, ([backEnd, handler]) => ({backEnd, symbol: keyOfSymbol(handler)})),
    }));
}
