import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import {spell, spellAsWritten, type Span, type Token} from '../preprocess/tokens.js';
import {KEYWORDS} from '../preprocess/words.js';

/** What can follow a template's `>` and cannot follow a greater-than sign. */
const ENDS_OPERAND = /^(::|[;,)\]{}:?.>]|<<<|\.\.\.|&&|\|\||==|!=|=|const|\/|%|\|)$/;
const TAKES_OPERAND = /^([-+*/%!?=(,[&|^]|return|&&|\|\||[-+*/|&!=]=)$/;

interface Opener {
  index: number;
  text: string;
  /** A `<` with `&&`, `||` or `?` after it, which is likely a comparison. */
  isDoubtful?: boolean;
}

/** A file's tokens after preprocessing, with brackets and template arguments paired. Spans here are token indexes. */
export class Stream {
  /** For each opener, the index of its closer, and otherwise 0. An unclosed brace runs to the end. */
  readonly closer: Int32Array;
  /** Braces that have no partner. */
  readonly strays: Token[] = [];
  private readonly open: Opener[] = [];
  private depth = 0;

  constructor(
    readonly tokens: Token[],
    readonly lines: Lines,
    private readonly maxNesting: number,
  ) {
    this.closer = new Int32Array(tokens.length);
    for (let index = 0; index < tokens.length; index++) if (tokens[index]!.kind === 'sign') this.pair(index);
    for (const {index} of this.open.filter(({text}) => text === '{')) {
      this.closer[index] = tokens.length;
      this.strays.push(tokens[index]!);
    }
  }

  private pair(index: number): void {
    const {open} = this;
    const {text} = this.tokens[index]!;
    if (text === '(' || text === '[' || text === '{') {
      open.push({index, text, isDoubtful: false});
      if (++this.depth > this.maxNesting) throw tooDeep(this.maxNesting, this.line(index));
    } else if (text === ')' || text === ']' || text === '}') this.close(index, text);
    else if (text === ';') this.dropAngles();
    else if (text === '<<<' || (text === '<' && this.mayOpenTemplate(index)))
      open.push({index, text, isDoubtful: false});
    else if (open.length === 0) return;
    else if (text === '>') this.pairAngle(index);
    else if (open[open.length - 1]!.text === '<') this.doubt(text);
  }

  private dropAngles(): void {
    const {open} = this;
    while (open.length > 0 && open[open.length - 1]!.text === '<') open.pop();
  }

  private close(index: number, text: string): void {
    const {open} = this;
    this.dropAngles();
    let at = open.length - 1;
    while (text === '}' && at >= 0 && open[at]!.text !== '{') at--;
    if (at >= 0 && open[at]!.text === (text === ')' ? '(' : text === ']' ? '[' : '{')) {
      this.closer[open[at]!.index] = index;
      while (open.length > at) if (open.pop()!.text !== '<') this.depth--;
    } else if (text === '}') this.strays.push(this.tokens[index]!);
  }

  /** Takes a sign that follows an open `<`. */
  private doubt(text: string): void {
    const top = this.open.at(-1)!;
    if (
      text === '&&' ||
      text === '||' ||
      text === '?' ||
      (text === ',' && this.isSpaced(top.index) && this.open.at(-2)?.text !== '<')
    )
      top.isDoubtful = true;
  }

  private mayOpenTemplate(index: number): boolean {
    const before = this.tokens[index - 1];
    if (before?.text === ')') return this.text(index - 3) === 'operator';
    if (before?.text === ']') return this.text(index + 1) === 'class' || this.text(index + 1) === 'typename';
    return before?.kind === 'word' && before.text !== 'operator' && !KEYWORDS.has(before.text);
  }

  private isSpaced(index: number): boolean {
    const next = this.tokens[index + 1];
    return (
      this.tokens[index]!.hasSpace &&
      !!next?.hasSpace &&
      this.line(index) === this.line(index + 1) &&
      this.text(index - 1) !== 'template'
    );
  }

  private pairAngle(index: number): void {
    const {open, maxNesting} = this;
    const top = open.at(-1)!;
    if (this.text(index - 1) === 'operator') return;
    const next = this.tokens[index + 1];
    // The last three of a run of `>` close a launch: `k<<<n < 8 ? 1 : 2, 32>>>(p)`.
    if (next?.text === '>' && this.text(index + 2) === '>' && this.text(index + 3) === '(') {
      const launch = open.findLastIndex(({text}) => text !== '<');
      if (launch >= 0 && open[launch]!.text === '<<<') {
        this.closer[open.splice(launch)[0]!.index] = index + 2;
        return;
      }
    }
    if (top.text !== '<' || (next?.text === '=' && !next.hasSpace && (this.tokens[index]!.hasSpace || top.isDoubtful)))
      return;
    // `Pick<N < 4, T>` and `Pick<Tile::kM < kN, T>` compare, where `Layout<Shape < _8, _4>>` is only aligned.
    const outer = open.at(-2);
    const isNested = outer?.text === '<';
    const compares =
      this.tokens[top.index + 1]!.kind === 'number' || /^([a-z]|[A-Z_\d]+$)/.test(this.text(top.index - 1));
    if (isNested && compares && this.isSpaced(top.index) && !this.isSpaced(outer.index)) {
      open.pop();
      return this.pairAngle(index);
    }
    if (!this.closesTemplate(top, index, isNested)) return;
    if (open.length > maxNesting) throw tooDeep(maxNesting, this.line(index));
    this.closer[open.pop()!.index] = index;
  }

  private closesTemplate(opener: Opener, index: number, isNested: boolean): boolean {
    const next = this.tokens[index + 1];
    if (!next || this.text(opener.index - 1) === 'template') return true;
    // `i < n >> 1`
    if (next.text === '>') return isNested || next.hasSpace || this.text(index + 2) === '>';
    if (ENDS_OPERAND.test(next.text) || (next.text === '*' && this.text(index + 2) === ')')) return true;
    if (
      next.kind === 'number' ||
      (this.text(index - 1) === '>' && !this.closer.subarray(opener.index, index).includes(index - 1))
    )
      return false;
    if (!opener.isDoubtful) return true;
    if (next.text === '(')
      return (
        !next.hasSpace &&
        !this.tokens[opener.index]!.hasSpace &&
        (!this.tokens[index]!.hasSpace || this.tokens[opener.index + 1]!.hasSpace)
      );
    // `enable_if_t<A && B> f()` starts a declaration, where `if (a < b && c > d)` is an operand.
    let start = opener.index - 1;
    while (/^(::|\.|->)$/.test(this.text(start - 1))) start -= 2;
    return /_t$|^enable_if|^conditional/.test(this.text(opener.index - 1))
      ? next.kind === 'word' || /^[*&]$/.test(next.text)
      : !TAKES_OPERAND.test(this.text(start - 1)) && next.kind === 'word';
  }

  text(index: number): string {
    return index >= 0 && index < this.tokens.length ? this.tokens[index]!.text : '';
  }

  at(index: number): number {
    return this.tokens[Math.min(index, this.tokens.length - 1)]?.at ?? 0;
  }

  line(index: number): number {
    return this.lines.lineAt(this.at(index));
  }

  /** The index after this token, or after the group that it opens. */
  after(index: number): number {
    return (this.closer[index] || index) + 1;
  }

  inside(opener: number): Span {
    return {from: opener + 1, to: this.closer[opener]! - (this.text(opener) === '<<<' ? 2 : 0)};
  }

  /** The index of the first such token outside any group, or the span's end. */
  find({from, to}: Span, text: string): number {
    for (let i = from; i < to; i = this.after(i)) if (this.text(i) === text) return i;
    return to;
  }

  splitAtCommas({from, to}: Span): Span[] {
    const parts: Span[] = [];
    for (let start = from; start < to; start = parts[parts.length - 1]!.to + 1)
      parts.push({from: start, to: this.find({from: start, to}, ',')});
    return parts;
  }

  spell({from, to}: Span): string {
    return spell(this.tokens, from, Math.min(to, this.tokens.length));
  }

  asWritten({from, to}: Span): string {
    return spellAsWritten(this.tokens, from, Math.min(to, this.tokens.length));
  }
}
