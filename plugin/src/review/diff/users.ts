/** The host functions that use a macro, an alias or a constant, where that feeds no launch: `CHECK_INPUT(x)`. */
import {append, memoizeWeakly, reachable} from '../../model/collections.js';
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

/** A name is seen in its own file, and in those that include that. */
function isSeenFrom(file: string, user: string, {model}: Side): boolean {
  const includedBy = (path: string): string[] =>
    model.files.find((own) => own.path === path)?.includes.flatMap((include) => include.file ?? []) ?? [];
  return reachable([user], includedBy).has(file);
}

export function hostUsersOf(place: Place, side: Side): Place[] {
  const usersOf = (used: Place): Place[] =>
    (isNamedValue(used) ? (usersByWord(side).get(shortNameOf(used.name)) ?? []) : []).filter(({file}) =>
      isSeenFrom(used.file, file, side),
    );
  return [...reachable(usersOf(place), usersOf)].filter(({role}) => role === 'host');
}
