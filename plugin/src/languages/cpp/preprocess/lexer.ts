import {makeToken, type Span, type Token} from './tokens.js';

export interface Directive extends Span {
  name: string;
  /** What follows the name. */
  tokens: Token[];
}

export interface Lexed {
  tokens: Token[];
  comments: Span[];
  directives: Directive[];
  /** Where a comment starts that never ends. */
  unclosedComment?: number;
}

// `>` is always alone, since it may close a template. `<< <` is how some formatters leave a launch.
const SIGN = /<< *<|<=>|<<=|->\*?|\.\.\.|::|##|\+\+|--|&&|\|\||<<|[-+*/%&|^!=<]=|[^]/y;
const NUMBER = /\.?\d(?:[eEpP][-+]|'(?=\w)|[\w.])*/y;
const STRING = /"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^]){1,10}'/y;
const RAW_STRING_START = /"([^\s()\\]{0,16})\(/y;
const LINE_COMMENT = /(?:[^\n\\]+|\\\n?)*/y;
const INCLUDES_THEN_COMMA = /(?:#.*\n\s*){1,50},/y;
const TABLE_ITEMS = /(?:[-+,\s]+|\d[\w.]*)*/y;
/** After this many tokens of a table of numbers, the rest is one token. No list that long is read. */
const MAX_TABLE_TOKENS = 5000;

const WORD = /[\w$\xA1-\uFFFF]+/y;
/** Compilers let spaces follow the backslash. */
const CONTINUATION = /\\[ \t]*\n/y;
const SPACES = /[\s\p{Cc}]+/uy;

function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

function endOfRawString(text: string, quote: number): number {
  RAW_STRING_START.lastIndex = quote;
  const closing = `)${RAW_STRING_START.exec(text)?.[1] ?? ''}"`;
  const end = text.indexOf(closing, quote);
  return end < 0 ? text.length : end + closing.length;
}

/** The end of the whole items that follow in a list of numbers, or of lists of numbers. */
function endOfTable(text: string, from: number): number {
  let end = from;
  let depth = 0;
  for (let at = from; depth >= 0 && depth < 8; at++) {
    const stop = endOfMatch(TABLE_ITEMS, text, at);
    const comma = depth === 0 ? text.slice(at, stop).lastIndexOf(',') : -1;
    if (comma >= 0) end = at + comma;
    if (text[(at = stop)] !== '{' && text[at] !== '}') break;
    depth += text[at] === '{' ? 1 : -1;
  }
  return end;
}

class Lexer {
  readonly lexed: Lexed = {tokens: [], comments: [], directives: []};
  /** The directive that the current line belongs to. */
  private directive: Directive | undefined;
  private hasSpace = false;
  private startsLine = true;
  /** How many tokens there were at the last word. A long run with no word is a table of numbers. */
  private lastWord = 0;

  constructor(private readonly text: string) {}

  /** Reads what starts here, and returns where it ends. */
  step(at: number): number {
    const {text} = this;
    const [first, second] = [text[at]!, text[at + 1]];
    if (first <= ' ' || first === '\xA0' || first === '\uFEFF') return this.spaces(at);
    if (first === '/' && (second === '/' || second === '*')) return this.comment(at);
    if (first === '\\' && endOfMatch(CONTINUATION, text, at) > at) return this.skipTo(CONTINUATION.lastIndex);
    if (first === '#' && this.startsLine) return this.startDirective(at);
    if (first === '"' || first === "'") return this.literal('string', STRING, at);
    if (first === '.' || (first >= '0' && first <= '9')) return this.literal('number', NUMBER, at);
    const end = endOfMatch(WORD, text, at);
    return end > at ? this.word(at, end) : this.punctuator(at);
  }

  private skipTo(end: number): number {
    this.hasSpace = true;
    return end;
  }

  private spaces(at: number): number {
    const end = endOfMatch(SPACES, this.text, at);
    if (this.text.slice(at, end).includes('\n')) [this.directive, this.startsLine] = [undefined, true];
    return this.skipTo(end);
  }

  private comment(at: number): number {
    const {text, lexed} = this;
    const to = text[at + 1] === '/' ? endOfMatch(LINE_COMMENT, text, at) : text.indexOf('*/', at + 2) + 2;
    if (to >= at + 2) lexed.comments.push({from: at, to});
    else lexed.unclosedComment = at;
    return this.skipTo(to >= at + 2 ? to : text.length);
  }

  private startDirective(at: number): number {
    this.lexed.directives.push((this.directive = {name: '', tokens: [], from: at, to: at + 1}));
    this.startsLine = false;
    return at + 1;
  }

  /** A word, or a string with a prefix: `u8"a"`, `R"(a)"`. */
  private word(at: number, end: number): number {
    const {text} = this;
    if ((text[end] === '"' || text[end] === "'") && /^(u8|[uUL])?R?$/.test(text.slice(at, end)))
      return this.add('string', at, text[end - 1] === 'R' ? endOfRawString(text, end) : endOfMatch(STRING, text, end));
    this.lastWord = this.lexed.tokens.length;
    // C's `<complex.h>` lets `float complex` stand for `float _Complex`.
    if (
      end - at === 7 &&
      text.startsWith('complex', at) &&
      /\b(float|double) $/.test(text.slice(Math.max(0, at - 8), at)) &&
      /^\s*[\w*]/.test(text.slice(end, end + 4))
    )
      return this.add('word', at, end, '_Complex');
    return this.add('word', at, end);
  }

  private literal(kind: 'string' | 'number', pattern: RegExp, at: number): number {
    const end = endOfMatch(pattern, this.text, at);
    return end > at ? this.add(kind, at, end) : this.punctuator(at);
  }

  private punctuator(at: number): number {
    const end = endOfMatch(SIGN, this.text, at);
    // Only `<< <` is longer than three characters.
    return this.add('punctuation', at, end, end - at > 3 ? '<<<' : undefined);
  }

  private add(kind: Token['kind'], at: number, end: number, text: string = this.text.slice(at, end)): number {
    const {directive, lexed} = this;
    const token = makeToken(kind, text, at, this.hasSpace);
    this.hasSpace = this.startsLine = false;
    if (!directive)
      return lexed.tokens.push(token) - this.lastWord > MAX_TABLE_TOKENS && text === ',' ? this.table(end) : end;
    if (directive.name === '') this.name(directive, text);
    else directive.tokens.push(token);
    return (directive.to = end);
  }

  /** Names a directive. An `#include` that stands for a value leaves `""` in its place: `source = #include "scale.cl" ;`, or an item of a list. */
  private name(directive: Directive, name: string): void {
    const {tokens} = this.lexed;
    directive.name = name;
    const before = name === 'include' ? (tokens.at(-1)?.text ?? '') : '';
    const isItem =
      /^[,{(]$/.test(before) && endOfMatch(INCLUDES_THEN_COMMA, this.text, directive.from) > directive.from;
    if (isItem || /^\+?=$/.test(before)) tokens.push(makeToken('string', '""', directive.from, true));
  }

  private table(at: number): number {
    const end = endOfTable(this.text, at);
    if (end > at) this.lexed.tokens.push(makeToken('number', this.text.slice(at, end).replace(/\s+/g, ''), at, true));
    return end;
  }
}

/** Splits C++ into code tokens, comments and preprocessor directives. Any text can be split. */
export function lex(text: string): Lexed {
  const lexer = new Lexer(text);
  for (let at = 0; at < text.length;) at = lexer.step(at);
  return lexer.lexed;
}
