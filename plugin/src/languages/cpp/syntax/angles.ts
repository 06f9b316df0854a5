/** Whether `<` and `>` enclose template arguments or compare. Only a compiler knows, so this goes by neighbours and spacing. */
import type {Lines} from '../../../sources/lines.js';
import type {Token} from '../preprocess/tokens.js';
import {KEYWORDS} from '../preprocess/words.js';

/** What can follow a template's `>` and cannot follow a greater-than punctuator: `Tile<4>::Row`, `f(Tile<4>{})`. */
const ENDS_OPERAND = /^(::|[;,)\]{}:?.>]|<<<|\.\.\.|&&|\|\||==|!=|=|const|\/|%|\|)$/;
/** What is followed by an expression, and never by a declaration. */
const TAKES_OPERAND = /^([-+*/%!?=(,[&|^]|return|&&|\|\||[-+*/|&!=]=)$/;

/** A bracket that is not closed yet. */
export interface Opener {
  index: number;
  text: string;
  /** A `<` that has been followed by something that suggests a comparison, such as `&&`. */
  isDoubtful?: boolean;
}

export class Angles {
  constructor(
    private readonly tokens: Token[],
    private readonly lines: Lines,
  ) {}

  private text(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  /** Whether a `<` has a space on each side, as in `i < n`. */
  private isSpaced(index: number): boolean {
    const [punctuator, next] = [this.tokens[index]!, this.tokens[index + 1]];
    return (
      punctuator.hasSpace &&
      !!next?.hasSpace &&
      this.lines.lineAt(punctuator.at) === this.lines.lineAt(next.at) &&
      this.text(index - 1) !== 'template'
    );
  }

  /** No operand starts with `class`, or with two words: `[]<class T>`, `[&]<int N>`, `[&]<std::size_t... Is>`. */
  private startsTemplateParams(index: number): boolean {
    let last = index;
    while (this.text(last + 1) === '::') last += 2;
    const next = this.tokens[last + 1];
    const declares = next?.text === '...' || (next?.kind === 'word' && !/^(and|or|xor)$/.test(next.text));
    const isType = this.tokens[index]?.kind === 'word' && !/^(sizeof|not|new)$/.test(this.text(index));
    return /^(class|typename)$/.test(this.text(index)) || (isType && declares);
  }

  /** Template arguments follow a name, `operator()` or a lambda's captures: `f<T>`, `operator()<T>`, `[]<class T>`. */
  mayOpen(index: number): boolean {
    const before = this.tokens[index - 1];
    if (before?.text === ')') return this.text(index - 3) === 'operator';
    if (before?.text === ']') return this.startsTemplateParams(index + 1);
    return before?.kind === 'word' && before.text !== 'operator' && !KEYWORDS.has(before.text);
  }

  /** Whether a punctuator after an open `<` suggests a comparison: `a < b && c > d`, `f(a < b, c > d)`. */
  castsDoubt(punctuator: string, opener: Opener, isNested: boolean): boolean {
    return (
      /^(&&|\|\||[?:]|and|or)$/.test(punctuator) || (punctuator === ',' && this.isSpaced(opener.index) && !isNested)
    );
  }

  /** Whether this `>` is the first half of `>=`. In `Tile<4>= x` it is not. */
  startsGreaterOrEqual(index: number, opener: Opener): boolean {
    const next = this.tokens[index + 1];
    return next?.text === '=' && !next.hasSpace && (this.tokens[index]!.hasSpace || !!opener.isDoubtful);
  }

  /** `Pick<N < 4, T>` and `Pick<Tile::kM < kN, T>` compare, where `Layout<Shape < _8, _4>>` is only aligned. */
  comparesInsideTemplate(inner: Opener, outer: Opener): boolean {
    const hasValues =
      this.tokens[inner.index + 1]!.kind === 'number' || /^([a-z]|[A-Z_\d]+$)/.test(this.text(inner.index - 1));
    return (
      hasValues &&
      !/^(conditional|enable_if)/.test(this.text(inner.index - 1)) &&
      this.isSpaced(inner.index) &&
      !this.isSpaced(outer.index)
    );
  }

  /** Whether the `>` at `index` closes `opener`. `followsCloser` tells whether the token before it closed a template. */
  closes(opener: Opener, index: number, isNested: boolean, followsCloser: boolean): boolean {
    const next = this.tokens[index + 1];
    if (!next || this.text(opener.index - 1) === 'template') return true;
    // The first half of a shift, as in `i < n >> 1`, closes nothing.
    if (next.text === '>') return isNested || next.hasSpace || this.text(index + 2) === '>';
    // The second form is a cast: `(Tile<4>*) p`.
    if (ENDS_OPERAND.test(next.text) || (next.text === '*' && /^[);]$/.test(this.text(index + 2)))) return true;
    // No number follows a type, and the second half of a shift closes nothing either.
    if (next.kind === 'number' || (this.text(index - 1) === '>' && !followsCloser)) return false;
    return !opener.isDoubtful || this.closesDespiteDoubt(opener, index, next);
  }

  private closesDespiteDoubt(opener: Opener, index: number, next: Token): boolean {
    const {tokens} = this;
    // Nothing is compared with `()`.
    if (next.text === '(' && this.text(index + 2) === ')') return true;
    // `f<A && B>(x)` is written tightly, or with a space inside both brackets. `a < b && c > (d)` is not.
    if (next.text === '(')
      return (
        !next.hasSpace &&
        !tokens[opener.index]!.hasSpace &&
        (!tokens[index]!.hasSpace || tokens[opener.index + 1]!.hasSpace)
      );
    // A type trait is known by its name: `enable_if_t<A && B> f()`.
    if (/_t$|^enable_if|^conditional/.test(this.text(opener.index - 1)))
      return next.kind === 'word' || /^[*&]$/.test(next.text);
    // `i < n && k > m;` has spaces around both.
    if (this.isSpaced(opener.index) && this.isSpaced(index)) return false;
    // `Pick<A && B> x;` starts a statement, where the name in `if (a.n < b && c > d)` is an operand.
    let start = opener.index - 1;
    while (/^(::|\.|->)$/.test(this.text(start - 1))) start -= 2;
    // So does `Pick<A ? 1 : 2>& x;`, which is written tightly.
    const isReference = /^[*&]$/.test(next.text) && !tokens[opener.index]!.hasSpace && !tokens[index]!.hasSpace;
    return isReference || (!TAKES_OPERAND.test(this.text(start - 1)) && next.kind === 'word');
  }
}
