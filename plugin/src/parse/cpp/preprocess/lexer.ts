import {AUTHOR, makeToken, type Span, type Token} from './tokens.js';
import {traitsOf} from './vocabulary.js';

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

const SIGNS = Array.from({length: 161}, (_, code) => String.fromCharCode(code));
const IS_WORD_CHARACTER = Uint8Array.from(SIGNS, (character) => Number(/[\w$]/.test(character)));
const [STARTS_LITERAL, STARTS_WORD, STARTS_SIMPLE_SIGN, STARTS_UNUSUAL] = [0, 1, 2, 3];
const STARTS = Int8Array.from(SIGNS, (character) =>
  [/[\d."']/, /[\w$]/, /[(){}[\];,>?~]/, /[/\\#]/].findIndex((pattern) => pattern.test(character)),
);

/** Holds one text's characters after another's. */
let scratch = new Uint16Array(0);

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

/** Recent words and signs, and their traits, by a hash. */
const SLOTS = 0x10000;
const recent = Array<string>(SLOTS).fill('');
const recentTraits = new Uint8Array(SLOTS);

function isAt(known: string, codes: Uint16Array, at: number): boolean {
  let same = 0;
  while (same < known.length && known.charCodeAt(same) === codes[at + same]) same++;
  return same === known.length;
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
  /** The text and a closing 0. An array is quicker to read than a string. */
  private readonly codes: Uint16Array;
  private directive: Directive | undefined = undefined;
  private hasSpace = false;
  private startsLine = true;
  /** How many tokens there were at the last word. */
  private lastWord = 0;

  constructor(private readonly text: string) {
    if (scratch.length <= text.length) scratch = new Uint16Array(text.length * 2 + 1);
    this.codes = scratch;
    Buffer.from(scratch.buffer).write(text, 'utf16le');
    scratch[text.length] = 0;
  }

  /** Reads what starts here, and returns where it ends. */
  step(start: number): number {
    const at = this.skipSpaces(start);
    if (at >= this.text.length) return at;
    const code = this.codes[at]!;
    switch (code > 160 ? STARTS_WORD : STARTS[code]) {
      case STARTS_WORD:
        return this.word(at);
      case STARTS_SIMPLE_SIGN:
        return this.add('sign', SIGNS[code]!, at, 0);
      case STARTS_LITERAL:
        return this.literal(at, code);
      case STARTS_UNUSUAL:
        return this.unusual(at);
      default:
        return this.sign(at);
    }
  }

  private skipSpaces(start: number): number {
    const {codes} = this;
    const end = this.text.length;
    let at = start;
    for (let code; at < end && ((code = codes[at]!) <= 32 || code === 160 || code === 0xfeff); at++) {
      if (code !== 10) continue;
      this.directive = undefined;
      this.startsLine = true;
    }
    if (at > start) this.hasSpace = true;
    return at;
  }

  private skipTo(end: number): number {
    this.hasSpace = true;
    return end;
  }

  private word(at: number): number {
    const {codes} = this;
    let end = at + 1;
    while (isWordCharacter(codes[end]!)) end++;
    return codes[end] === 34 || codes[end] === 39 ? this.prefix(at, end) : this.addKnown('word', at, end);
  }

  /** A word before a quote. */
  private prefix(at: number, end: number): number {
    const {text} = this;
    if (!/^(u8|[uUL])?R?$/.test(text.slice(at, end))) return this.addKnown('word', at, end);
    const close = text[end - 1] === 'R' ? endOfRawString(text, end) : endOfMatch(STRING, text, end);
    return this.add('string', text.slice(at, close), at, 0);
  }

  private literal(at: number, code: number): number {
    const isNumber = code !== 34 && code !== 39;
    if (code === 46 && this.codes[at + 1]! > 57) return this.sign(at);
    const end = endOfMatch(isNumber ? NUMBER : STRING, this.text, at);
    return end > at ? this.add(isNumber ? 'number' : 'string', this.text.slice(at, end), at, 0) : this.sign(at);
  }

  private sign(at: number): number {
    const code = this.codes[at]!;
    const next = this.codes[at + 1]!;
    if ((next === 32 && code !== 60) || isWordCharacter(next)) return this.add('sign', SIGNS[code]!, at, 0);
    const end = endOfMatch(SIGN, this.text, at);
    if (end - at <= 3) return this.addKnown('sign', at, end);
    this.add('sign', '<<<', at, traitsOf('<<<'));
    return this.directive ? (this.directive.to = end) : end;
  }

  private unusual(at: number): number {
    const {text, lexed} = this;
    const code = this.codes[at];
    const next = this.codes[at + 1];
    if (code === 92 && next === 10) return this.skipTo(at + 2);
    if (code === 35 && this.startsLine) {
      const tokens: Token[] = [];
      lexed.directives.push((this.directive = {name: '', tokens, from: at, to: at + 1}));
      this.startsLine = false;
      return at + 1;
    }
    if (code !== 47 || (next !== 47 && next !== 42)) return this.sign(at);
    const to = next === 47 ? endOfMatch(LINE_COMMENT, text, at) : text.indexOf('*/', at + 2) + 2;
    if (to >= at + 2) lexed.comments.push({from: at, to});
    else lexed.unclosedComment = at;
    return this.skipTo(to >= at + 2 ? to : text.length);
  }

  /** Its text is the engine's one copy, which is the quickest kind of string to compare and to look up. */
  private addKnown(kind: Token['kind'], at: number, end: number): number {
    const {codes} = this;
    let slot = 0;
    for (let i = at; i < end; i++) slot = (slot * 31 + codes[i]!) & (SLOTS - 1);
    const known = recent[slot]!;
    if (known.length !== end - at || !isAt(known, codes, at))
      recentTraits[slot] = traitsOf((recent[slot] = Symbol.for(this.text.slice(at, end)).description!));
    if (kind === 'word') this.lastWord = this.lexed.tokens.length;
    return this.add(kind, recent[slot]!, at, recentTraits[slot]!);
  }

  private add(kind: Token['kind'], text: string, at: number, traits: number): number {
    const {directive} = this;
    const token = makeToken(kind, text, at, this.hasSpace, AUTHOR, traits);
    const end = at + text.length;
    this.hasSpace = this.startsLine = false;
    if (!directive)
      return this.lexed.tokens.push(token) - this.lastWord > MAX_TABLE_TOKENS && text === ',' ? this.table(end) : end;
    if (directive.name === '') directive.name = text;
    else directive.tokens.push(token);
    return (directive.to = end);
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
