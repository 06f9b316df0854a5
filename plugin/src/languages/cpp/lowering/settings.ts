/** What a region's clauses say of its launch: its sizes, its queue and its conditions. */
import {uniqueBy} from '../../../model/collections.js';
import {spell, type Token} from '../preprocess/tokens.js';
import {spaced, splitAt, write} from './lowering.js';
import type {Clause, Pragma} from './pragmas.js';

const clausesOf = (pragmas: Pragma[]): Clause[] => pragmas.flatMap(({clauses}) => clauses);

export function commaSeparated(parts: Token[][]): (string | Token[])[] {
  return parts.flatMap((part, i) => (i > 0 ? [',', spaced(part)] : [part]));
}

/** The sizes in `num_teams(8 : 64)`, `num_gangs(4, 8)` and `gang(num: 32, static: 1)`. */
function sizesIn({name, args = []}: Clause): Token[][] {
  // In `num_threads(8, 4)`, the 4 is for a region inside this one.
  return splitAt(',', args)
    .slice(0, name === 'num_threads' ? 1 : undefined)
    .flatMap((item) => {
      const parts = item.some(({text}) => text === '?') ? [item] : splitAt(':', item);
      const isSize = parts.at(-1)!.length > 0 && !(parts[1] && /^(static|dim)$/.test(item[0]!.text));
      return isSize ? [parts.at(-1)!] : [];
    });
}

function extentsOf(wanted: string[][], pragmas: Pragma[]): Token[][] {
  const named = (name: string): Clause[] => clausesOf(pragmas).filter((clause) => clause.name === name);
  const sizesOf = (name: string): Token[][][] =>
    named(name)
      .map(sizesIn)
      .filter(({length}) => length > 0);
  // `gang(32)` on an outer loop and `gang(16)` on an inner one multiply, and on two loops in a row they do not.
  if (wanted.flat().some((name) => sizesOf(name).length > 0 && named(name).length > 1))
    return [write(pragmas[0]!.at, 'set in several places')];
  const given = wanted.map((names) => names.flatMap(sizesOf)[0]);
  if (!given.some(Boolean)) return [];
  // `num_workers(4)` leaves the vector's length open, and `worker vector_length(32)` the number of workers.
  const isOpen = (i: number): boolean => i === 0 || wanted[i]!.flatMap(named).length > 0;
  return given.flatMap((sizes, i) => sizes ?? (isOpen(i) ? [write(pragmas[0]!.at, "compiler's choice")] : []));
}

export function gridOf(pragmas: Pragma[]): Token[][] {
  const [{rules, at, names}] = pragmas as [Pragma];
  return rules.isSerial?.test(names) ? [write(at, '1')] : extentsOf(rules.grid, pragmas);
}

/** `num_threads(64) thread_limit(32)` gives a team 32 threads. */
export function blockOf(pragmas: Pragma[]): Token[][] {
  const [{rules, at, names: directive}] = pragmas as [Pragma];
  if (rules.isSerial?.test(directive)) return [write(at, '1')];
  // Of two `parallel` regions in one team, only one may have a `num_threads`.
  const forks = pragmas.filter(({clauses}) => clauses.some(({name}) => name === 'parallel'));
  const isSized = ({name}: Clause): boolean => name !== rules.blockLimit && rules.block.flat().includes(name);
  if (forks.length > 1 && clausesOf(forks).some(isSized)) return [];
  const asked = extentsOf(
    rules.block.map((names) => names.filter((name) => name !== rules.blockLimit)),
    pragmas,
  );
  const limits = clausesOf(pragmas).flatMap((clause) => (clause.name === rules.blockLimit ? sizesIn(clause) : []));
  if (!rules.blockLimit || asked.length + limits.length === 0) return asked;
  const call = write(at, 'min', '(').map((token) => ({...token, hasSpace: false}));
  const block = uniqueBy([...asked, ...limits], (size) => spell(size).trim()).reduce((least, size) =>
    write(at, call, ...commaSeparated([least, size]), ')'),
  );
  // With `if(parallel: big)`, a team may have only its first thread.
  const test = clausesOf(forks)
    .find(({name, args}) => name === 'if' && args?.[0]?.text === 'parallel')
    ?.args!.slice(2);
  return [test ? write(at, '(', test, ')', '?', spaced(block), ':', '1') : block];
}

/** The queue in `async(2)`. */
export function queueOf({rules: {queue}, clauses, at}: Pragma): Token[][] {
  const clause = clauses.find(({name}) => name === queue?.clause);
  return clause ? [clause.args?.length ? clause.args : write(at, queue!.byDefault)] : [];
}

/** `collapse(2)` and `tile(32, 8)` each share out two nested loops. It is 0 where that is not plain, as after `omp unroll`. */
export function depthOf(pragmas: Pragma[]): number {
  if (pragmas.some(({names}) => /^(tile|stripe|unroll|interchange|reverse|split|fuse)\b/.test(names))) return 0;
  const {name, args} = clausesOf(pragmas).find((clause) => /^(collapse|tile)$/.test(clause.name)) ?? {};
  if (!args || name === 'tile') return args ? splitAt(',', args).length : 1;
  return Number(/^\(*(?:force:)?(\d+)\)*$/.exec(args.map(({text}) => text).join(''))?.[1] ?? 0);
}

/** `if(big)`, `if(target: big)` and `self(small)` decide whether it runs on the GPU, and `if(parallel: big)` does not. */
export function conditionsOf({rules, clauses, at}: Pragma): Token[][] {
  return clauses.flatMap(({name, args = []}) => {
    if (name === rules.hostClause) return [write(at, '!', '(', args, ')')];
    const hasModifier = args[1]?.text === ':';
    return name === 'if' && (!hasModifier || args[0]!.text === clauses[0]!.name)
      ? [args.slice(hasModifier ? 2 : 0)]
      : [];
  });
}
