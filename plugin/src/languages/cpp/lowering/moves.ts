/** How a region's variables are moved to the GPU and back, going by its clauses. */
import type {Declaration, Param} from '../../../facts/file.js';
import {groupBy, unique} from '../../../model/collections.js';
import {spell, type Token} from '../preprocess/tokens.js';
import {splitAt} from './lowering.js';
import type {Pragma} from './pragmas.js';

/** The variables that may come back changed, each with its access where the region changes the variable itself. */
export type Results = Map<string, Param['copiedBack']>;

/** `a` and `b` in `map(to: a[:n], b)`, each with `map(to)`. */
export function movesIn({rules, clauses}: Pragma): {name: string; clause: string; isWhole: boolean}[] {
  return clauses
    .filter(({name}) => rules.moves.test(name))
    .flatMap(({name, args = []}) => {
      // Only `linear(i: 2)` has its variables before the colon.
      const parts = splitAt(':', args).slice(0, name === 'linear' ? 1 : undefined);
      const clause = parts[1] ? `${name}(${spell(parts[0]!).trim()})` : name;
      return splitAt(',', parts.at(-1)!).flatMap((item) => {
        const word = item.find(({kind, text}) => kind === 'word' && text !== 'this');
        return word ? {name: word.text, clause, isWhole: item.length === 1} : [];
      });
    });
}

/** `pragmas` are a region's. What an inner directive does with an outer one's own copy of a variable is not seen outside. */
export function outerMovesIn(pragma: Pragma, pragmas: Pragma[]): ReturnType<typeof movesIn> {
  const copied = pragmas.flatMap((outer) =>
    outer.before < pragma.before && pragma.before < outer.end! ? movesIn(outer) : [],
  );
  return movesIn(pragma).filter(
    ({name}) => !copied.some((move) => move.name === name && /^(first)?private$/.test(move.clause)),
  );
}

/** `map(to)` and `target enter data` make `map(to) on target enter data`. */
function movesOfData(pragma: Pragma): {name: string; clause: string; pragma: Pragma}[] {
  const {data, enters, exits} = pragma.rules;
  const [directive] = [data, enters, exits].flatMap((pattern) => pattern.exec(pragma.names) ?? []);
  return movesIn(pragma).map(({name, clause}) => ({name, clause: `${clause} on ${directive}`, pragma}));
}

/** `earlier` are the data directives around a region, and the `enter data` and `exit data` on the way to it, in order. */
function heldBy(earlier: Pragma[]): Map<string, string> {
  const entered = new Map<string, string>();
  const around = new Map<string, string>();
  // Directives at one place are taken together, since rival `#if` branches may each have one.
  for (const together of groupBy(earlier, ({before}) => before).values()) {
    for (const [name, moves] of groupBy(together.flatMap(movesOfData), (move) => move.name)) {
      const {
        pragma: {rules, names, branch},
      } = moves.at(-1)!;
      const clauses = moves.filter((move) => move === moves.at(-1) || move.pragma.branch !== branch);
      const text = unique(clauses.map(({clause}) => clause)).join(' or ');
      if (rules.exits.test(names)) entered.delete(name);
      else (rules.data.test(names) ? around : entered).set(name, text);
    }
  }
  return new Map([...entered, ...around]);
}

/** All of a region's own clauses for each variable, and that of the nearest data directive which holds it. */
export function mappingsOf(own: Pragma[], earlier: Pragma[]): Declaration['mappings'] {
  const stated = groupBy(
    own.flatMap((pragma) => outerMovesIn(pragma, own)),
    ({name}) => name,
  );
  const held = heldBy(earlier);
  return unique([...stated.keys(), ...held.keys()]).map((name) => {
    const clauses = unique(stated.get(name)?.map(({clause}) => clause) ?? []).join(' ');
    return [name, [clauses, held.get(name)].filter(Boolean).join(', ')];
  });
}

/** The variables that `sum = 0` or `count++` changes, or with `isOfFields` those that `box.width = 0` does. A loop's counter is each thread's own. */
function assignedIn(code: Token[], isOfFields: boolean): Results {
  const textAt = (i: number): string => code[i]?.text ?? '';
  const endOf = (i: number): number => (isOfFields && textAt(i + 1) === '.' ? endOf(i + 2) : i + 1);
  const places = code.flatMap(({kind, text}, i) =>
    kind === 'word' && !/^(\.|->)$/.test(textAt(i - 1)) ? {text, i, next: textAt(endOf(i))} : [],
  );
  const isChanged = ({i, next}: {i: number; next: string}): boolean =>
    (textAt(i + 1) === '.') === isOfFields &&
    ((textAt(i - 1) !== '*' && /^([-+*/%&|^]?=|<<=|>>=|\+\+|--)$/.test(next)) ||
      (/^(\+\+|--)$/.test(textAt(i - 1)) && !/^([[(]|->)$/.test(next)));
  return new Map(
    [...groupBy(places, ({text}) => text)]
      .filter(([, uses]) => uses.some(isChanged) && !uses.some(({i}) => textAt(i - 2) === 'for'))
      .map(([name, uses]) => [name, uses.every(({next}) => next === '=') ? 'write' : 'read-write']),
  );
}

/** `pragmas` are a region's own directives and those inside it, `around` the data directives around it, and `code` is its statement. */
export function resultsOf(pragmas: Pragma[], around: Pragma[], code: Token[]): Results {
  const {rules, text} = pragmas[0]!;
  const structs = assignedIn(code, true);
  const assigned = new Map([...structs, ...assignedIn(code, false)]);
  const moves = pragmas.flatMap((pragma) => outerMovesIn(pragma, pragmas));
  const held = rules.sharesHeldScalars
    ? around.flatMap(movesIn).filter(({isWhole, clause}) => isWhole && !clause.startsWith('deviceptr'))
    : [];
  // A struct is copied both ways unless a clause says otherwise.
  const isShared = (own: string): boolean =>
    (structs.has(own) || rules.copiesScalars.test(text) || held.some(({name}) => name === own)) &&
    !moves.some(({name}) => name === own);
  const results: Results = new Map([...assigned].filter(([name]) => isShared(name)));
  for (const {name, clause} of moves.filter(({isWhole}) => isWhole)) {
    if (clause.includes('reduction')) results.set(name, 'read-write');
    else if (rules.movesBack.test(clause)) results.set(name, results.get(name) ?? assigned.get(name));
  }
  return results;
}
