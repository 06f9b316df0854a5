import type {Expr} from '../../../facts/expressions.js';
import {MIN_SOURCE_LENGTH, type StringLiteral} from '../../../facts/file.js';
import {memoize} from '../../../model/collections.js';
import type {Token} from '../preprocess/tokens.js';

const STRING: Expr = {op: 'literal', type: 'string'};

/** A longer string is no name, schema or docstring. */
const MAX_STRING_LENGTH = 10_000;

/** Where the content of a string token lies in its text. */
function contentOf(text: string): StringLiteral[number] {
  const quote = text.indexOf('"');
  const isRaw = text[quote - 1] === 'R';
  const edge = isRaw ? text.indexOf('(') - quote + 1 : 1;
  return {from: quote + edge, to: text.length - edge, isRaw};
}

const isString = ({kind, text}: Token): boolean => kind === 'string' && text.endsWith('"');

/** The value of adjacent string tokens. */
export function toStringLiteral(tokens: Token[]): Expr {
  const parts = tokens.filter(isString).map(({text}) => {
    const {from, to, isRaw} = contentOf(text);
    return isRaw
      ? text.slice(from, to)
      : text.slice(from, to).replace(/\\([^])/g, (_, sign: string) => (sign === 'n' ? '\n' : sign));
  });
  const value = parts.join('');
  return parts.length > 0 && value.length < MAX_STRING_LENGTH ? {op: 'literal', type: 'string', value} : STRING;
}

/** Where the content of a string token lies in its file. */
export function partOfString(token: Token): StringLiteral[number] | undefined {
  if (!isString(token)) return undefined;
  const {from, to, isRaw} = contentOf(token.text);
  return {from: token.at + from, to: token.at + to, isRaw};
}

/** A file's string literals, from its tokens before macros are expanded. */
export function stringsIn(tokens: Token[]): StringLiteral[] {
  const literals: StringLiteral[] = [];
  tokens.forEach((token, i) => {
    const part = partOfString(token);
    if (!part) return;
    if (i === 0 || !isString(tokens[i - 1]!)) literals.push([]);
    literals.at(-1)!.push(part);
  });
  return literals.filter((parts) => parts.at(-1)!.to - parts[0]!.from > MIN_SOURCE_LENGTH);
}

export const toLiteral = memoize((text: string): Expr => {
  if (/^(0x[\da-f]{1,8}|[1-9]\d{0,9})$/i.test(text)) return {op: 'literal', type: 'int', value: Number(text)};
  if (text.endsWith("'")) return {op: 'literal', type: 'char'};
  const digits = text.replaceAll("'", '').toLowerCase();
  if (!digits.startsWith('0x') && /[.e]/.test(digits))
    return {op: 'literal', type: digits.endsWith('f') ? 'float' : 'double', real: parseFloat(digits)};
  const [, number = '', suffix = ''] = /^(.*?)([ul]*)$/.exec(digits)!;
  const value = /^0\d/.test(number) ? parseInt(number, 8) : Number(number);
  const size = suffix.includes('ll') ? 'long long' : suffix.includes('l') ? 'long' : 'int';
  return {
    op: 'literal',
    type: suffix.includes('u') ? `unsigned ${size}` : size,
    value: Number.isSafeInteger(value) ? value : undefined,
  };
});
