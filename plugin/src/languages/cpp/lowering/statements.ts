/** Statements and loops among tokens that have not been parsed yet. */
import type {Token} from '../preprocess/tokens.js';
import {after, inside, spaced, splitAt, write} from './lowering.js';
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

/** The index of the brace that closes the block around this token. */
export function endOfBlock(tokens: Token[], from: number): number {
  let i = from;
  while (i < tokens.length && tokens[i]!.text !== '}') i = after(tokens, i);
  return i;
}

const wholeNumberIn = (tokens: Token[]): number | undefined =>
  tokens.length === 1 && /^(0|[1-9]\d{0,8})$/.test(tokens[0]!.text) ? Number(tokens[0]!.text) : undefined;

/** Adds a number to a sum, and to its last term if that is one too: `n - 1` and -1 make `n - 2`. */
function plus(sum: Token[], offset: number): Token[] {
  const [before, sign] = [sum.at(-3), sum.at(-2)?.text ?? ''];
  const isBinary = before && /^[-+]$/.test(sign) && (before.kind !== 'punctuation' || /^[)\]]$/.test(before.text));
  const last = isBinary ? wholeNumberIn(sum.slice(-1)) : undefined;
  const rest = last === undefined ? sum : sum.slice(0, -2);
  const total = offset + (sign === '-' ? -1 : 1) * (last ?? 0);
  return total === 0 ? rest : write(sum[0]!.at, rest, total < 0 ? '-' : '+', `${Math.abs(total)}`);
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
  if (
    !first?.length ||
    !end.length ||
    other ||
    !isUnit ||
    !isPlain ||
    counter?.text !== name ||
    !/^<=?$/.test(sign?.text ?? '')
  )
    return undefined;
  const extra = Number(sign!.text === '<=');
  const firstNumber = wholeNumberIn(first);
  if (firstNumber === extra) return end;
  const bound = end.some(({text}) => /^(<<|>|[&|^?])$/.test(text)) ? inParens(end) : end;
  if (firstNumber !== undefined) return plus(bound, extra - firstNumber);
  const [taken, ...rest] = inParens(first);
  return plus(write(counter!.at, bound, '-', [{...taken!, hasSpace: true}, ...rest]), extra);
}

/** `ceil(n / 32)` for `for (int i = 0; i < n; i += 32)`. */
function roundsWithStride(head: Token[]): Token[] | undefined {
  const [start = [], test = [], [counter, sign, ...rest] = []] = splitAt(';', head);
  const isSum = sign?.text === '=' && rest[0]?.text === counter!.text && rest[1]?.text === '+';
  const stride = isSum ? rest.slice(2) : rest;
  if (!sign || (sign.text !== '+=' && !isSum) || stride.length === 0 || stride.some(({text}) => text === ','))
    return undefined;
  const {at} = sign;
  const span = roundsOf(write(at, start, ';', test, ';', [counter!], '++'));
  if (!span) return undefined;
  const tight = (tokens: Token[]): Token[] => tokens.map((token, i) => (i === 0 ? {...token, hasSpace: false} : token));
  return write(
    at,
    'ceil',
    tight(write(at, '(')),
    tight(inParens(span)),
    '/',
    spaced(inParens(stride)),
    tight(write(at, ')')),
  );
}

/** How many rounds each of these nested loops has. Empty unless that is plain for all of them. */
export function roundsOfLoops(tokens: Token[], from: number, depth: number): Token[][] {
  const all: (Token[] | undefined)[] = [];
  for (let i = from; all.length < depth; i = after(tokens, i + 1)) {
    while (all.length > 0 && tokens[i]?.text === '{') i++;
    if (tokens[i]?.text !== 'for') return [];
    all.push(roundsOf(inside(tokens, i + 1)) ?? roundsWithStride(inside(tokens, i + 1)));
  }
  return all.every((rounds) => rounds !== undefined) ? all : [];
}
