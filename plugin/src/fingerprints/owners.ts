/** Which declarations each token of a file belongs to. */
import type {CodeStatement, CodeToken} from '../facts/code.js';
import {languageOf} from '../languages/index.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {addAll, countUpTo, firstIndex, groupBy} from '../model/collections.js';

export const NOBODY: Entity[] = [];

export interface OwnedCode {
  statements: CodeStatement[];
  /** The innermost declaration around an offset. Those that one macro call or one `int a, b;` makes share their tokens. */
  ownersAt(offset: number): Entity[];
}

/** A source in a string counts by its own tokens. */
function openStrings(statements: CodeStatement[], {entities, text}: Unit): void {
  const embedded = entities.filter(({isEmbedded, span}) => isEmbedded && span);
  const open = (token: CodeToken): CodeToken[] => {
    const inner = token.kind === 'string' && embedded.find(({span}) => span![0] < token.end && token.at <= span![1]);
    if (!inner) return [token];
    const start = token.at + /^\w*["']*/.exec(token.text)![0].length;
    return languageOf(inner.dialect)
      .split(text.slice(start, token.end).replace(/["']+$/, ''))
      .flatMap(({tokens}) => tokens.map((own) => ({...own, at: own.at + start, end: own.end + start})));
  };
  if (embedded.length > 0) for (const statement of statements) statement.tokens = statement.tokens.flatMap(open);
}

/** Where the call of a macro ends whose name stands at this offset. */
function endOfCall(tokens: CodeToken[], offset: number): number {
  const name = firstIndex(tokens, ({at}) => at >= offset);
  if (tokens[name]?.kind !== 'word' || tokens[name + 1]?.text !== '(') return offset;
  for (let [i, depth] = [name + 1, 0]; i < tokens.length; i++) {
    depth += Number(tokens[i]!.text === '(') - Number(tokens[i]!.text === ')');
    if (depth === 0) return tokens[i]!.at;
  }
  return offset;
}

export function readOwnedCode(unit: Unit): OwnedCode {
  const statements = languageOf(unit.dialect).split(unit.text);
  openStrings(statements, unit);
  const tokens: CodeToken[] = [];
  if (!unit.dialect.language.isDynamic || unit.facts.embedded)
    for (const statement of statements) addAll(tokens, statement.tokens);
  tokens.sort((a, b) => a.at - b.at);
  const ranges = unit.entities.flatMap((entity) => {
    const [from, last] = entity.span ?? [];
    if (from === undefined) return [];
    const mayEndInCall = entity.kind !== 'macro' && !entity.dialect.language.isDynamic;
    return {
      entity,
      from,
      to: 1 + Math.max(last!, ...(mayEndInCall ? [from, last!].map((at) => endOfCall(tokens, at)) : [])),
    };
  });
  const groups = Array.from(groupBy(ranges, ({from, to}) => `${from} ${to}`).values(), (same) => ({
    ...same[0]!,
    owners: same.map(({entity}) => entity),
  })).sort((a, b) => a.from - b.from || b.to - a.to);

  const [starts, owners] = [[0], [NOBODY]];
  const open: typeof groups = [];
  const mark = (at: number): void => {
    starts.push(Math.max(at, starts.at(-1)!));
    owners.push(open.at(-1)?.owners ?? NOBODY);
  };
  const closeUpTo = (offset: number): void => {
    while (open.length > 0 && open.at(-1)!.to <= offset) mark(open.pop()!.to);
  };
  for (const group of groups) {
    closeUpTo(group.from);
    open.push(group);
    mark(group.from);
  }
  closeUpTo(Infinity);
  return {statements, ownersAt: (offset) => owners[countUpTo(starts, offset) - 1]!};
}
