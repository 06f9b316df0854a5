/** Statements and loops among tokens that have not been parsed yet. */
import type {Token} from '../preprocess/tokens.js';
import {after, inside, splitAt, write} from './lowering.js';
import {endOfOperators} from './pragmas.js';

/** The index after the statement that starts here. */
export function endOfStatement(tokens: Token[], start: number): number {
  const from = endOfOperators(tokens, start);
  const first = tokens[from]?.text ?? '';
  if (first === '{') return after(tokens, from);
  if (first === 'do') return endOfStatement(tokens, endOfStatement(tokens, from + 1));
  if (/^(for|while|switch|if)$/.test(first)) {
    const end = endOfStatement(tokens, after(tokens, from + (tokens[from + 1]?.text === '(' ? 1 : 2)));
    return first === 'if' && tokens[end]?.text === 'else' ? endOfStatement(tokens, end + 1) : end;
  }
  // `FOR_EACH(i, n) {...}` is a loop from outside the project.
  const body = after(tokens, from + 1);
  if (tokens[from + 1]?.text === '(' && tokens[body]?.text === '{') return after(tokens, body);
  let i = from;
  while (i < tokens.length && !/^[;}]$/.test(tokens[i]!.text)) i = after(tokens, i);
  return tokens[i]?.text === ';' ? i + 1 : i;
}

const inParens = (tokens: Token[]): Token[] => {
  const [open, close] = write(tokens[0]!.at, '(', ')') as [Token, Token];
  return tokens.length > 1 ? [open, ...tokens, close] : tokens;
};

/** `n - 1` for `for (int i = 1; i < n; ++i)`. Undefined for a loop of any other form. */
function roundsOf(head: Token[]): Token[] | undefined {
  const [start = [], [counter, sign, ...end] = [], step = []] = splitAt(';', head);
  const [declared, first, other] = splitAt('=', start);
  const name = declared?.at(-1)?.text;
  const spelt = step.map(({text}) => text).join('');
  const isUnit = [`++${name}`, `${name}++`, `${name}+=1`, `${name}=${name}+1`].includes(spelt);
  const isPlain = !end.some(({text}) => /^(&&|\|\|)$/.test(text)) && !first?.some(({text}) => text === ',');
  if (!first?.length || other || !isUnit || !isPlain || counter?.text !== name || !/^<=?$/.test(sign?.text ?? ''))
    return undefined;
  const isFrom = (number: string): boolean => first.length === 1 && first[0]!.text === number;
  const isInclusive = sign!.text === '<=';
  const bound = end.some(({text}) => /^(<<|>|[&|^?])$/.test(text)) ? inParens(end) : end;
  const {at} = counter!;
  if (isFrom(isInclusive ? '1' : '0')) return end;
  const [taken, ...rest] = inParens(first);
  const span = isFrom('0') ? bound : write(at, bound, '-', [{...taken!, hasSpace: true}, ...rest]);
  return isInclusive ? write(at, span, '+', '1') : span;
}

/** How many rounds each of these nested loops has. Empty unless that is plain for all of them. */
export function roundsOfLoops(tokens: Token[], from: number, depth: number): Token[][] {
  const all: (Token[] | undefined)[] = [];
  for (let i = from; all.length < depth; i = after(tokens, i + 1)) {
    while (all.length > 0 && tokens[i]?.text === '{') i++;
    if (tokens[i]?.text !== 'for') return [];
    all.push(roundsOf(inside(tokens, i + 1)));
  }
  return all.every((rounds) => rounds !== undefined) ? all : [];
}
