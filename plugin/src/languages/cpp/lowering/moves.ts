/** How a region's variables are moved to the GPU and back, going by its clauses. */
import type {Declaration, Param} from '../../../facts/file.js';
import {groupBy, unique, uniqueBy} from '../../../model/collections.js';
import {spell, type Token} from '../preprocess/tokens.js';
import {splitAt} from './lowering.js';
import type {Pragma} from './pragmas.js';

/** The variables that may come back changed, each with its access where the region changes the variable itself. */
export type Results = Map<string, Param['copiedBack']>;

/** `a` and `b` in `map(to: a[:n], b)`, each with `map(to)`. */
function movesIn({rules, clauses}: Pragma): {name: string; clause: string; isWhole: boolean}[] {
  return clauses
    .filter(({name}) => rules.moves.test(name))
    .flatMap(({name, args = []}) => {
      const parts = splitAt(':', args);
      const clause = parts[1] ? `${name}(${spell(parts[0]!).trim()})` : name;
      return splitAt(',', parts.at(-1)!).flatMap((item) => {
        const word = item.find(({kind, text}) => kind === 'word' && text !== 'this');
        return word ? {name: word.text, clause, isWhole: item.length === 1} : [];
      });
    });
}

/** All of its own clauses for each variable, or else that of the innermost data directive around it. */
export function mappingsOf(own: Pragma[], around: Pragma[]): Declaration['mappings'] {
  const stated = Array.from(
    groupBy(own.flatMap(movesIn), ({name}) => name),
    ([name, same]) => ({name, clause: unique(same.map(({clause}) => clause)).join(' ')}),
  );
  return uniqueBy([...stated, ...around.flatMap(movesIn)], ({name}) => name).map(({name, clause}) => [name, clause]);
}

/** The variables that `sum = 0` or `count++` changes. A loop's counter is each thread's own. */
function assignedIn(code: Token[]): Results {
  const textAt = (i: number): string => code[i]?.text ?? '';
  const places = code.flatMap(({kind, text}, i) =>
    kind === 'word' && !/^(\.|->)$/.test(textAt(i - 1)) ? {text, i} : [],
  );
  const isChanged = ({i}: {i: number}): boolean =>
    (textAt(i - 1) !== '*' && /^([-+*/%&|^]?=|<<=|>>=|\+\+|--)$/.test(textAt(i + 1))) ||
    (/^(\+\+|--)$/.test(textAt(i - 1)) && !/^(\[|\.|->)$/.test(textAt(i + 1)));
  return new Map(
    [...groupBy(places, ({text}) => text)]
      .filter(([, uses]) => uses.some(isChanged) && !uses.some(({i}) => textAt(i - 2) === 'for'))
      .map(([name, uses]) => [name, uses.every(({i}) => textAt(i + 1) === '=') ? 'write' : 'read-write']),
  );
}

/** `pragmas` are a region's own directives and those inside it, and `code` is its statement. */
export function resultsOf(pragmas: Pragma[], code: Token[]): Results {
  const {rules, names} = pragmas[0]!;
  const assigned = assignedIn(code);
  const moves = pragmas.flatMap(movesIn);
  const results: Results = new Map(
    rules.copiesScalars?.test(names) ? [...assigned].filter(([own]) => !moves.some(({name}) => name === own)) : [],
  );
  for (const {name, clause} of moves.filter(({isWhole}) => isWhole)) {
    if (clause.includes('reduction')) results.set(name, 'read-write');
    else if (/from|^copy(out)?$|^map$/.test(clause)) results.set(name, results.get(name) ?? assigned.get(name));
  }
  return results;
}
