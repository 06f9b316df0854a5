import {append, groupBy, unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import type {DialectId} from '../model/types.js';

export interface OperationRow {
  name: string;
  kernels: RefSymbol[];
  /** The kernels of other rows that do this operation too. */
  generic: RefSymbol[];
  missing: DialectId[];
}

/** What the portability page shows, and what `missing-twin` reports. */
export function toOperationRows({symbols}: ReferenceIndex): {backEnds: DialectId[]; rows: OperationRow[]} {
  const all = symbols.filter(({kernel, url}) => kernel?.operation && url);
  const backEnds = unique(all.map(({dialect}) => dialect)).sort();
  const byOperation = groupBy(all, ({kernel}) => kernel!.operation!);
  const byListed = (list: 'covers' | 'serves'): Map<string, RefSymbol[]> => {
    const groups = new Map<string, RefSymbol[]>();
    for (const symbol of all) for (const name of symbol.kernel![list]) append(groups, name, symbol);
    return groups;
  };
  const [covering, serving] = [byListed('covers'), byListed('serves')];
  const rows = [...byOperation].map(([name, kernels]) => {
    // Where one back end's kernel is seen to be generic, its counterparts are taken to be.
    const generic = (covering.get(name) ?? []).flatMap((symbol) => {
      const {operation, covers} = symbol.kernel!;
      return [
        symbol,
        ...(covers.length > 2 ? byOperation.get(operation!)!.filter(({kernel}) => kernel!.covers.length === 0) : []),
      ];
    });
    // A generic kernel stands for what it covers, which another back end may do with a kernel each.
    const covered = new Set(kernels.flatMap(({kernel}) => [...kernel!.covers, ...kernel!.serves]));
    const parts = covered.size > 2 ? all.filter(({kernel}) => covered.has(kernel!.operation!)) : [];
    const others = [...generic, ...parts, ...(serving.get(name) ?? [])].filter(
      ({dialect}) => !kernels.some((kernel) => kernel.dialect === dialect),
    );
    const missing = backEnds.filter((backEnd) => ![...kernels, ...others].some(({dialect}) => dialect === backEnd));
    return {name, kernels, generic: unique(others), missing};
  });
  return {backEnds, rows};
}
