import type {Span} from '../preprocess/tokens.js';
import type {Stream} from './stream.js';
import {KEYWORDS, TYPE_OPERATORS} from '../preprocess/words.js';

/** What the grammar sees in place of a span of tokens. */
export interface Word extends Span {
  /** Every name is `x`, every number `0`, and the contents of braces are left for later. */
  mask: string;
  /** Qualified, without template arguments. */
  name?: string;
  /** The index of the name's last part. */
  last?: number;
  /** The index of the `<` of the last part's template arguments. */
  args?: number;
  /** The index of the `<<<` that follows it. */
  launch?: number;
}

export function makeWord(mask: string, from: number, to: number, name?: string): Word {
  return {mask, from, to, name};
}

function readOperatorName(stream: Stream, start: number, to: number): [name: string, end: number] {
  let end = start + (stream.text(start + 1) === '(' ? 3 : 1);
  while (
    end < to &&
    !/^(\(|;|\.\.\.)$/.test(stream.text(end)) &&
    !(end > start + 1 && stream.text(end) === '<' && stream.closer[end] && stream.text(end - 1) === ')')
  )
    end++;
  const rest = stream.spell({from: start + 1, to: end});
  return [
    /^\w/.test(rest) ? `operator ${rest.replace(/\s*([*&])/g, ' $1')}` : `operator${rest.replaceAll(' ', '')}`,
    end,
  ];
}

/** Reads `::a<T>::template b<U>` as one word. */
export function readName(stream: Stream, from: number, to: number): Word {
  const name = stream.text(from);
  const next = stream.text(from + 1);
  const isLong =
    next === '::' ||
    next === '<' ||
    name === '::' ||
    name === '~' ||
    name === 'operator' ||
    (next === '(' && TYPE_OPERATORS.has(name));
  return isLong || from >= to ? readLongName(stream, from, to) : {mask: 'x', from, to: from + 1, name, last: from};
}

function readLongName(stream: Stream, from: number, to: number): Word {
  const word = makeWord('x', from, from, '');
  word.last = from;
  for (let i = from; i < to;) {
    if (stream.text(i) === '::') {
      if (stream.text(i + 1) === '*') return makeWord('*', from, i + 2);
      word.name += '::';
      i += /^(template|inline)$/.test(stream.text(i + 1)) ? 2 : 1;
    }
    word.last = i;
    if (stream.text(i) === '~') word.name += stream.text(i++);
    const text = stream.text(i);
    const operator = text === 'operator' ? readOperatorName(stream, i, to) : undefined;
    word.name += operator ? operator[0] : text;
    i = operator ? operator[1] : TYPE_OPERATORS.has(text) && stream.text(i + 1) === '(' ? stream.after(i + 1) : i + 1;
    word.args = stream.text(i) === '<' && stream.closer[i] ? i : undefined;
    if (word.args !== undefined) i = stream.after(i);
    word.to = Math.min(i, to);
    if (stream.text(i) !== '::' || (stream.tokens[i + 1]?.kind !== 'word' && !/^[~*]$/.test(stream.text(i + 1)))) break;
  }
  return word;
}

export function startsName(stream: Stream, i: number): boolean {
  const {kind, text} = stream.tokens[i]!;
  return kind === 'word'
    ? !KEYWORDS.has(text)
    : text === '::' && stream.tokens[i + 1]?.kind === 'word' && !KEYWORDS.has(stream.text(i + 1));
}
