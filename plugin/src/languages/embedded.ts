/** Kernel sources in string literals. Each is read from a copy of its file in which all else is blank, so its lines stay. */
import type {Dialect} from '../meaning/dialect.js';
import {DIALECTS} from '../libraries/index.js';
import type {StringLiteral} from '../facts/file.js';

export interface Embedded {
  text: string;
  dialect: Dialect;
  /** It is a template that is filled in at run time, so it need not be valid as it stands. */
  hasPlaceholders: boolean;
}

/** A definition that starts a statement. Prose has other words before it, or no body after it. */
const DEFINITION =
  /(?:^|[;{}>\n"'])[ \t]*(?:(?:extern "C"|static|inline|void|\[\[\w+\]\]) +){0,3}(?:__global__|__kernel|kernel|\[\[kernel\]\])\s[^;]{0,3000}?\)\s*(?:\/\/[^\n]*\s*)?\{/;
/** `%(name)s`, `%s`, `${name}`, and in a string with doubled braces `{name}`. */
const PERCENT_OR_DOLLAR = /%\(\w+\)[sdfr]|(?<=[\s(<[_*,])%[sd]\b|\$\{\w+\}/g;
const BRACES = /\{\{|\}\}|\{[^{}\n;]*\}/g;
const WIDE_OFFSET = 0xfee0;

const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

/** A placeholder as one word of the same length: the lexer takes the full-width forms of its punctuation for letters. */
function asWord(placeholder: string): string {
  return placeholder.replace(/[^\w$]/g, (sign) =>
    sign > ' ' && sign <= '~' ? String.fromCharCode(sign.charCodeAt(0) + WIDE_OFFSET) : '_',
  );
}

/** Each escape keeps its length: `\"` becomes a space and a quote. */
function unescaped(text: string): string {
  return text.replace(/\\([^])/g, (_, sign: string) => (/["'\\\n]/.test(sign) ? ` ${sign}` : '  '));
}

function withPlaceholdersAsWords(code: string): string {
  // A format string doubles its own braces, so the kernel's body opens with two.
  const isFormat = /\)\s*\{\{/.test(code);
  const braced = isFormat
    ? code.replace(BRACES, (found) => (/^(\{\{|\}\})$/.test(found) ? `${found[0]} ` : asWord(found)))
    : code;
  // One that has an unindented line to itself stands for whole declarations, and would spoil the next.
  return braced.replace(PERCENT_OR_DOLLAR, asWord).replace(/^[\w$]*[\uFF01-\uFF5E][\w$\uFF01-\uFF5E]*[ \t]*$/gm, blank);
}

/** `whole` is the dialect of a file that is nothing but this string. */
export function toEmbedded(parts: StringLiteral, text: string, whole: Dialect | undefined): Embedded | undefined {
  const start = parts[0]!.from;
  const written = parts
    .map(
      ({from, to, isRaw}, i) =>
        blank(text.slice(parts[i - 1]?.to ?? from, from)) +
        (isRaw ? text.slice(from, to) : unescaped(text.slice(from, to))),
    )
    .join('');
  const dialect = whole ?? DIALECTS.find(({inStrings}) => inStrings?.test(written));
  if (!dialect || !(whole ?? DEFINITION.test(written))) return undefined;
  const code = withPlaceholdersAsWords(written);
  return {text: blank(text.slice(0, start)) + code, dialect, hasPlaceholders: code !== written};
}
