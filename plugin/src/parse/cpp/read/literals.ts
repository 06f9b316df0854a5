import type {Expr} from '../../../facts/expressions.js';
import {memoize} from '../../../model/collections.js';

const STRING: Expr = {op: 'literal', type: 'string'};

/** Its value is kept only if it could name or label a kernel. */
export function toStringLiteral(text: string): Expr {
  return /^"[^"\\]{1,200}"$/.test(text) ? {op: 'literal', type: 'string', value: text.slice(1, -1)} : STRING;
}

export const toLiteral = memoize((text: string): Expr => {
  if (/^(0x[\da-f]{1,8}|[1-9]\d{0,9})$/i.test(text)) return {op: 'literal', type: 'int', value: Number(text)};
  if (text.endsWith("'")) return {op: 'literal', type: 'char'};
  const digits = text.replaceAll("'", '').toLowerCase();
  if (!digits.startsWith('0x') && /[.e]/.test(digits))
    return {op: 'literal', type: digits.endsWith('f') ? 'float' : 'double'};
  const [, number = '', suffix = ''] = /^(.*?)([ul]*)$/.exec(digits)!;
  const value = /^0\d/.test(number) ? parseInt(number, 8) : Number(number);
  const size = suffix.includes('ll') ? 'long long' : suffix.includes('l') ? 'long' : 'int';
  return {
    op: 'literal',
    type: suffix.includes('u') ? `unsigned ${size}` : size,
    value: Number.isSafeInteger(value) ? value : undefined,
  };
});
