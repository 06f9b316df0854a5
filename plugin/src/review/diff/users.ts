/** The host functions that use a macro, an alias or a constant, where that feeds no launch: `CHECK_INPUT(x)`. */
import {append, memoize, memoizeWeakly, reachable} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import type {ModelSymbol} from '../../model/types.js';
import type {Place} from './change.js';
import type {Side} from './side.js';

const isNamedValue = ({kind}: Place): boolean => kind === 'macro' || kind === 'alias' || kind === 'variable';

/** It goes by words, since the fingerprints cover only what kernels and launches rest on. */
const usersByWord = memoizeWeakly((side: Side): Map<string, ModelSymbol[]> => {
  const users = new Map<string, ModelSymbol[]>();
  for (const symbol of side.model.symbols.filter((one) => one.role === 'host' || isNamedValue(one))) {
    const piece = side.graph.pieceOf(symbol);
    for (const word of new Set(piece && side.linesOf(piece)?.join(' ').match(/\w+/g))) append(users, word, symbol);
  }
  return users;
});

/** A file sees its own names, and those of the files that it includes. */
export const filesSeenFrom = memoizeWeakly(({model}: Side) => {
  const included = new Map(model.files.map(({path, includes}) => [path, includes.flatMap(({file}) => file ?? [])]));
  return memoize((user: string): Set<string> => reachable([user], (path) => included.get(path) ?? []));
});

export function hostUsersOf(place: Place, side: Side): Place[] {
  const usersOf = (used: Place): Place[] =>
    (isNamedValue(used) ? (usersByWord(side).get(shortNameOf(used.name)) ?? []) : []).filter(({file}) =>
      filesSeenFrom(side)(file).has(used.file),
    );
  return [...reachable(usersOf(place), usersOf)].filter(({role}) => role === 'host');
}
