export interface Token {
  /** A `branch` stands for `#if`, `#else` or `#endif`, until branches are chosen. */
  kind: 'word' | 'number' | 'string' | 'sign' | 'branch';
  text: string;
  /** Its offset in the file. What a macro wrote has the offset of the macro's name. */
  at: number;
  hasSpace: boolean;
  origin: Origin;
}

/** What macros had to do with a token. Most tokens share one, which keeps them small. */
export interface Origin {
  readonly isMade?: boolean;
  readonly isUnsure?: boolean;
  /** Names a macro inside that macro's own expansion, so it is never expanded. */
  readonly isFinal?: boolean;
  /** Set on the first token of an expansion: the macro call that the next `length` tokens replace. */
  readonly written?: Written;
}

export function makeOrigin(isMade?: boolean, isUnsure?: boolean, isFinal?: boolean, written?: Written): Origin {
  return {isMade, isUnsure, isFinal, written};
}

const AUTHOR = makeOrigin();

/** All tokens have the same fields in the same order, which keeps the code that reads them fast. */
export function makeToken(
  kind: Token['kind'],
  text: string,
  at: number,
  hasSpace: boolean,
  origin: Origin = AUTHOR,
): Token {
  return {kind, text, at, hasSpace, origin};
}

export function copyToken({kind, text, at}: Token, hasSpace: boolean, origin: Origin): Token {
  return makeToken(kind, text, at, hasSpace, origin);
}

export interface Written {
  text: string;
  length: number;
  inner?: Written;
}

export interface Span {
  from: number;
  to: number;
}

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
const TABLE_ITEMS = /(?:[-+,\s]+|\d[\w.]*)*/y;
/** After this many tokens of a table of numbers, the rest is one token. No list that long is read. */
const MAX_TABLE_TOKENS = 5000;
const IS_SIMPLE_SIGN = Array.from({length: 128}, (_, code) => '(){}[];,>?~'.includes(String.fromCharCode(code)));

const IS_WORD_CHARACTER = Uint8Array.from({length: 161}, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));

function isWordCharacter(code: number): boolean {
  return code > 160 || IS_WORD_CHARACTER[code] === 1;
}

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

/** Recent words and signs, by a hash. */
const recent = Array<string>(0x8000).fill('');

/** The engine's one copy of a piece of text, which is the quickest kind of string to compare and to look up. */
function intern(text: string, from: number, to: number): string {
  let hash = 0;
  for (let i = from; i < to; i++) hash = (hash * 31 + text.charCodeAt(i)) & 0x7fff;
  const known = recent[hash]!;
  let same = 0;
  while (same < known.length && from + same < to && known.charCodeAt(same) === text.charCodeAt(from + same)) same++;
  return same === known.length && from + same === to
    ? known
    : (recent[hash] = Symbol.for(text.slice(from, to)).description!);
}

function readWord(text: string, at: number, hasSpace: boolean): Token {
  let end = at + 1;
  while (end < text.length && isWordCharacter(text.charCodeAt(end))) end++;
  const next = end < text.length ? text.charCodeAt(end) : 32;
  if ((next !== 34 && next !== 39) || !/^(u8|[uUL])?R?$/.test(text.slice(at, end)))
    return makeToken('word', intern(text, at, end), at, hasSpace);
  const close = text[end - 1] === 'R' ? endOfRawString(text, end) : endOfMatch(STRING, text, end);
  return makeToken('string', text.slice(at, close), at, hasSpace);
}

function readSign(text: string, at: number, hasSpace: boolean): Token {
  const code = text.charCodeAt(at);
  const next = at + 1 < text.length ? text.charCodeAt(at + 1) : 32;
  const isAlone = (code < 128 && IS_SIMPLE_SIGN[code]) || (next === 32 && code !== 60) || isWordCharacter(next);
  return makeToken('sign', isAlone ? text[at]! : intern(text, at, endOfMatch(SIGN, text, at)), at, hasSpace);
}

function readToken(text: string, at: number, hasSpace: boolean): Token {
  const code = text.charCodeAt(at);
  const isNumber = (code >= 48 && code <= 57) || code === 46;
  if (!isNumber && code !== 34 && code !== 39)
    return isWordCharacter(code) ? readWord(text, at, hasSpace) : readSign(text, at, hasSpace);
  const end = endOfMatch(isNumber ? NUMBER : STRING, text, at);
  return end > at
    ? makeToken(isNumber ? 'number' : 'string', text.slice(at, end), at, hasSpace)
    : readSign(text, at, hasSpace);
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
  readonly lexed: Lexed = {tokens: [], comments: [], directives: [], unclosedComment: undefined};
  private directive: Directive | undefined = undefined;
  private hasSpace = false;
  private startsLine = true;
  /** How many tokens there were at the last word. */
  private lastWord = 0;

  constructor(private readonly text: string) {}

  /** Reads what starts here, and returns where it ends. */
  step(at: number): number {
    const code = this.text.charCodeAt(at);
    if (code === 10) {
      this.directive = undefined;
      this.startsLine = true;
    }
    if (code <= 32 || code === 160 || code === 0xfeff) return this.skipTo(endOfSpaces(this.text, at + 1));
    return code === 47 || code === 92 || code === 35 ? this.unusual(at) : this.token(at);
  }

  private skipTo(end: number): number {
    this.hasSpace = true;
    return end;
  }

  private unusual(at: number): number {
    const {text, lexed} = this;
    if (text.startsWith('\\\n', at)) return this.skipTo(at + 2);
    if (text[at] === '#' && this.startsLine) {
      lexed.directives.push((this.directive = {name: '', tokens: [], from: at, to: at + 1}));
      this.startsLine = false;
      return at + 1;
    }
    if (!text.startsWith('//', at) && !text.startsWith('/*', at)) return this.token(at);
    const to = text[at + 1] === '/' ? endOfMatch(LINE_COMMENT, text, at) : text.indexOf('*/', at + 2) + 2;
    if (to >= at + 2) lexed.comments.push({from: at, to});
    else lexed.unclosedComment = at;
    return this.skipTo(to >= at + 2 ? to : text.length);
  }

  private token(at: number): number {
    const {
      directive,
      lexed: {tokens},
    } = this;
    const token = readToken(this.text, at, this.hasSpace);
    const end = at + token.text.length;
    this.hasSpace = this.startsLine = false;
    if (token.kind === 'word') this.lastWord = tokens.length;
    else if (token.kind === 'sign' && token.text.length > 3) token.text = '<<<';
    if (!directive)
      return tokens.push(token) - this.lastWord > MAX_TABLE_TOKENS && token.text === ',' ? this.table(end) : end;
    if (directive.name === '') directive.name = token.text;
    else directive.tokens.push(token);
    return (directive.to = end);
  }

  private table(at: number): number {
    const end = endOfTable(this.text, at);
    if (end > at) this.lexed.tokens.push(makeToken('number', this.text.slice(at, end).replace(/\s+/g, ''), at, true));
    return end;
  }
}

function endOfSpaces(text: string, from: number): number {
  let end = from;
  while (end < text.length && text.charCodeAt(end) === 32) end++;
  return end;
}

/** Splits C++ into code tokens, comments and preprocessor directives. Any text can be split. */
export function lex(text: string): Lexed {
  const lexer = new Lexer(text);
  for (let at = 0; at < text.length;) at = lexer.step(at);
  return lexer.lexed;
}

/** Tokens as one line of text, with what macros wrote. */
export function spell(tokens: Token[], from: number = 0, to: number = tokens.length): string {
  let text = '';
  for (let i = from; i < to; i++)
    text += (i > from && needsSpace(tokens[i - 1]!, tokens[i]!) ? ' ' : '') + tokens[i]!.text;
  return text;
}

/** Tokens as their author wrote them: a macro call stands for its expansion wherever that is covered whole. */
export function spellAsWritten(tokens: Token[], from: number = 0, to: number = tokens.length): string {
  let text = '';
  for (let i = from; i < to;) {
    const token = tokens[i]!;
    let {written} = token.origin;
    while (written && i + written.length > to) written = written.inner;
    text += (i > from && needsSpace(tokens[i - 1]!, token) ? ' ' : '') + (written ?? token).text;
    i += written?.length ?? 1;
  }
  return text;
}

function needsSpace(before: Token, token: Token): boolean {
  if (before.kind !== 'sign' && token.kind !== 'sign') return true;
  return token.hasSpace && before.text !== '(' && token.text !== ')' && token.text !== ',';
}
