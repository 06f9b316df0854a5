export interface Token {
  /** A `branch` stands for `#if`, `#else` or `#endif`, until branches are chosen. */
  kind: 'word' | 'number' | 'string' | 'sign' | 'branch';
  text: string;
  /** Its offset in the file. What a macro wrote has the offset of the macro's name. */
  at: number;
  hasSpace: boolean;
  isMade?: boolean;
  isUnsure?: boolean;
  /** Names a macro inside that macro's own expansion, so it is never expanded. */
  isFinal?: boolean;
  /** Set on the first token of an expansion: the macro call that the next `length` tokens replace. */
  written?: Written;
}

/** All tokens have the same fields in the same order, which keeps the code that reads them fast. */
export function makeToken(kind: Token['kind'], text: string, at: number, hasSpace: boolean): Token {
  return {kind, text, at, hasSpace, isMade: undefined, isUnsure: undefined, isFinal: undefined, written: undefined};
}

export function copyToken({kind, text, at, hasSpace, isMade, isUnsure, isFinal, written}: Token): Token {
  return {kind, text, at, hasSpace, isMade, isUnsure, isFinal, written};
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
const IS_SIMPLE_SIGN = Array.from({length: 128}, (_, code) => '(){}[];,>?~'.includes(String.fromCharCode(code)));

function isWordCharacter(code: number): boolean {
  return (
    (code >= 97 && code <= 122) ||
    (code >= 65 && code <= 90) ||
    code === 95 ||
    (code >= 48 && code <= 57) ||
    code === 36 ||
    code > 160
  );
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

function readToken(text: string, at: number, hasSpace: boolean): Token {
  const code = text.charCodeAt(at);
  let kind: Token['kind'] = 'sign';
  let end = at;
  if ((code >= 48 && code <= 57) || code === 46) {
    kind = 'number';
    end = endOfMatch(NUMBER, text, at);
  } else if (code === 34 || code === 39) {
    kind = 'string';
    end = endOfMatch(STRING, text, at);
  } else if (isWordCharacter(code)) {
    kind = 'word';
    while (end < text.length && isWordCharacter(text.charCodeAt(end))) end++;
    if (end - at <= 3 && (text[end] === '"' || text[end] === "'") && /^(u8|[uUL])?R?$/.test(text.slice(at, end))) {
      kind = 'string';
      end = text[end - 1] === 'R' ? endOfRawString(text, end) : endOfMatch(STRING, text, end);
    }
  }
  if (end > at) return makeToken(kind, text.slice(at, end), at, hasSpace);
  return makeToken('sign', IS_SIMPLE_SIGN[code] ? text[at]! : text.slice(at, endOfMatch(SIGN, text, at)), at, hasSpace);
}

/** Splits C++ into code tokens, comments and preprocessor directives. Any text can be split. */
export function lex(text: string): Lexed {
  const lexed: Lexed = {tokens: [], comments: [], directives: [], unclosedComment: undefined};
  let directive: Directive | undefined;
  let hasSpace = false;
  let startsLine = true;
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    const next = at + 1 < text.length ? text.charCodeAt(at + 1) : 0;
    if (code <= 32 || code === 160 || code === 0xfeff || (code === 92 && next === 10)) {
      if (code === 10) {
        directive = undefined;
        startsLine = true;
      }
      at += code === 92 ? 2 : 1;
      hasSpace = true;
    } else if (code === 47 && (next === 47 || next === 42)) {
      const to = next === 47 ? endOfMatch(LINE_COMMENT, text, at) : text.indexOf('*/', at + 2) + 2;
      if (to < at + 2) return {...lexed, unclosedComment: at};
      lexed.comments.push({from: at, to});
      at = to;
      hasSpace = true;
    } else if (code === 35 && startsLine) {
      lexed.directives.push((directive = {name: '', tokens: [], from: at, to: ++at}));
      startsLine = false;
    } else {
      const token = readToken(text, at, hasSpace);
      at += token.text.length;
      if (code === 60 && token.text.length > 3) token.text = '<<<';
      if (!directive) lexed.tokens.push(token);
      else if (directive.name === '') directive.name = token.text;
      else directive.tokens.push(token);
      if (directive) directive.to = at;
      hasSpace = startsLine = false;
    }
  }
  return lexed;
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
    let {written} = token;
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
