import type {Dialect} from '../../../meaning/dialect.js';
import type {Span} from '../preprocess/tokens.js';
import {IS_KEYWORD, IS_UNEVALUATED} from '../preprocess/vocabulary.js';
import {ASSEMBLY, looksLikeMacro, TYPE_KEYWORDS} from '../preprocess/words.js';
import {skipMasked} from './dispensable.js';
import {makeWord, readName, startsName, type Word} from './names.js';
import type {Stream} from './stream.js';

export type Context = 'file' | 'class' | 'body' | 'list';

/** The mask for `...`: nothing after a pack, and an operand in a fold. */
function maskEllipsis(stream: Stream, i: number, mask: string, context: Context, isValue: boolean): string | undefined {
  const isSignature = context !== 'body' && context !== 'list' && !isValue;
  if (
    /^[x)\]}]$|^auto$/.test(mask) ||
    (/^(&|&&|\*)$/.test(mask) && (isSignature || stream.tokens[i + 1]?.kind === 'word'))
  )
    return undefined;
  return isSignature || stream.text(i - 2) === 'catch' || mask === '0' ? '...' : '0';
}

/** Whether a cast to a pointer to arrays starts here, which the grammar lacks: `(double (*)[N]) p`. */
function castsToRows(stream: Stream, open: number): boolean {
  const inside = stream.inside(open);
  const star = stream.find(inside, '(');
  return (
    star > inside.from && star < inside.to && stream.spell({from: star, to: star + 4}).replace(/ /g, '') === '(*)['
  );
}

const SPELT_OPERATORS = new Map(
  Object.entries({bitand: '&', bitor: '|', not_eq: '!=', and_eq: '&=', or_eq: '|=', xor_eq: '^='}),
);
const BEFORE_OPERAND = new Set(['(', '=', ',', 'return', '', '+', '-', '^', '|', '?', ':']);

/** Whether the parenthesis opens something that starts with a name, is no type, and is added to or subtracted from. */
function isOperandOfSum(stream: Stream, open: number, before: string): boolean {
  const close = stream.closer[open];
  if (!close || !/^[-+]$/.test(stream.text(close + 1)) || /^[a-z\]]/.test(before.replace('return', ''))) return false;
  const inside = stream.inside(open);
  const last = stream.text(close - 1);
  // `(size_t)-1` is a cast. With a type that can't be told by its name, the evaluator makes the cast.
  const isType = /^[*&>]$|_t$|^[TU]$|[Tt]ype$/.test(last);
  const {kind, traits} = stream.tokens[open + 1]!;
  const isPlain = ['=', ',', '...'].every((sign) => stream.find(inside, sign) >= inside.to);
  return kind === 'word' && !(traits & IS_KEYWORD) && !isType && isPlain;
}

/** Masks one statement. Each step adds the words for the token at `i`, and returns the index to go on from. */
class Masker {
  readonly words: Word[] = [];
  /** The mask of the last word. */
  private before = '';
  private parens = 0;
  /** The closing parentheses that are masked as two. */
  private readonly doubled = new Set<number>();

  constructor(
    private readonly stream: Stream,
    private readonly from: number,
    private readonly to: number,
    private readonly context: Context,
  ) {}

  private push(word: Word): number {
    this.words.push(word);
    this.before = word.mask;
    return word.to;
  }

  private add(mask: string, i: number): number {
    return this.push(makeWord(mask, i, i + 1));
  }

  /** Makes the token a part of the last word. */
  private extend(mask: string, i: number): number {
    return this.push(makeWord(mask, this.words.pop()!.from, i + 1));
  }

  operand(from: number, to: number): number {
    return this.push(makeWord('0', from, to));
  }

  step(i: number): number {
    const {kind, text, hasSpace, traits} = this.stream.tokens[i]!;
    if (text === 'compl' && BEFORE_OPERAND.has(this.before) && this.stream.tokens[i + 1]?.kind === 'word')
      return this.add('~', i);
    if (kind === 'word' && /^([x0)\]])$/.test(this.before) && SPELT_OPERATORS.has(text))
      return this.add(SPELT_OPERATORS.get(text)!, i);
    if (kind === 'word')
      return traits === 0 && this.before !== '""'
        ? this.push(readName(this.stream, i, this.to))
        : this.word(i, text, hasSpace, traits);
    if (this.doubled.has(i)) this.add(')', i);
    if (kind === 'number') return this.add('0', i);
    if (kind === 'string') return this.string(i, text);
    if (text === '(') return this.parenthesis(i);
    if (text === ')') this.parens--;
    return text === ')' ||
      text === ';' ||
      text === '.' ||
      text === '[' ||
      text === ']' ||
      (text === ',' && this.context !== 'class')
      ? this.add(text, i)
      : this.punctuator(i, text, hasSpace);
  }

  private string(i: number, text: string): number {
    const next = this.stream.tokens[i + 1];
    // A literal with a suffix of its own is an object: `"rows"_a = 4`.
    if (next && !next.hasSpace && /^(_[a-z]\w*|sv?)$/.test(next.text))
      return this.push(makeWord('x', i, i + 2, `operator""${next.text}`));
    return !text.endsWith('"') ? this.add('0', i) : this.before === '""' ? this.extend('""', i) : this.add('""', i);
  }

  private word(i: number, text: string, hasSpace: boolean, traits: number): number {
    const {stream, before} = this;
    // `"%" PRId64 " rows"` is one string, made with a macro from a system header.
    if (before === '""' && hasSpace && /^[A-Z]/.test(text)) return this.extend('""', i);
    if (traits & IS_KEYWORD) {
      const next = stream.text(i + 1);
      // The grammar has no `f(this Self&& self)`, no `throw` as an operand, and no base for a type with no name.
      if (text === 'this' && before === '(' && /^(?!(and|or|xor)$)\w/.test(next)) return i + 1;
      if (text === 'throw' && /^([(?,]|&&|\|\|)$/.test(before)) return this.add(/^[):]$/.test(next) ? '0' : '!', i);
      if (text === 'throw' && before === ':' && this.words.some((word) => word.mask === '?')) return this.add('!', i);
      if (next === ':' && /^(enum|struct|class)$/.test(text))
        return this.push(makeWord(text, i, stream.find({from: i, to: this.to}, '{')));
      // Nor a `switch` with no braces. Macros start with this one so that an `else` cannot be mistaken.
      if (text === 'switch' && stream.spell({from: i, to: i + 9}).replace(/ /g, '') === 'switch(0)case0:default:')
        return i + 9;
      // Nor `new const T`, nor `if consteval`, nor `using enum Color;`.
      if (text === 'const' && before === 'new') return i + 1;
      if (text === 'if' && (next === 'consteval' || (next === '!' && stream.text(i + 2) === 'consteval'))) {
        for (const part of ['if', '(', '0', ')']) this.add(part, i);
        return stream.find({from: i, to: this.to}, '{');
      }
      if (text === 'enum' && before === 'using') return this.add('namespace', i);
      // The grammar has no `unsigned(x)`.
      const isCast =
        stream.text(i + 1) === '(' && /^(unsigned|signed|long|short)$/.test(text) && !TYPE_KEYWORDS.has(before);
      return this.add(isCast ? 'int' : text, i);
    }
    return traits & IS_UNEVALUATED ? this.unevaluated(i, text) : this.push(readName(stream, i, this.to));
  }

  private unevaluated(i: number, text: string): number {
    const {stream} = this;
    const open = stream.find({from: i, to: Math.min(this.to, i + 4)}, '(');
    const isCall = stream.text(open) === '(' && (open === i + 1 || text !== 'sizeof' || stream.text(i + 1) === '...');
    const word = isCall ? makeWord('0', i, stream.after(open), text) : makeWord('!', i, i + 1);
    // `extern int f() asm("g");`
    return this.context !== 'body' && ASSEMBLY.has(text) ? word.to : this.push(word);
  }

  /** `float (max)(float a, float b)` keeps a macro of that name away from the function's. */
  private guardedName(open: number): Word | undefined {
    const {stream, context, before, words} = this;
    const close = stream.closer[open];
    const followsType = /^(x|\*|&|auto)$/.test(before)
      ? !looksLikeMacro(words.at(-1)!.name ?? '')
      : TYPE_KEYWORDS.has(before);
    if (context === 'body' || context === 'list' || this.parens > 0 || !close || !followsType) return undefined;
    if (
      stream.text(close + 1) !== '(' ||
      !startsName(stream, open + 1) ||
      words.some(({mask}) => mask === '=' || mask === '(')
    )
      return undefined;
    const name = readName(stream, open + 1, close);
    return name.to === close && name.mask === 'x' ? {...name, from: open, to: close + 1} : undefined;
  }

  /** The grammar takes `a(rows(i)) = 1;` and `a(i)[j] = 1;` for declarations, unless something stands before them. */
  private keepFromDeclaring(open: number): void {
    const {stream, words} = this;
    let end = open;
    while (/^[([]$/.test(stream.text(end)) && stream.closer[end]) end = stream.after(end);
    // `real_t (*rows)[4] = table;` is one.
    const declaresPointer = /^[*&]$/.test(stream.text(open + 1)) && end > stream.after(open);
    if (stream.text(end) !== '=' || declaresPointer || !/^(|\)|;|\}|else|do)$/.test(words.at(-2)?.mask ?? '')) return;
    const name = words.pop()!;
    for (const mask of ['0', ',']) this.add(mask, name.from);
    this.push(name);
  }

  private parenthesis(i: number): number {
    const {stream, context, before} = this;
    const guarded = this.guardedName(i);
    if (guarded) return this.push(guarded);
    if (context === 'body' && before === 'x' && this.parens === 0) this.keepFromDeclaring(i);
    this.parens++;
    this.add('(', i);
    // The grammar takes `(rows) + 2 * i` for a cast of `+2`. With two parentheses it cannot.
    if (isOperandOfSum(stream, i, before)) {
      this.doubled.add(stream.closer[i]!);
      return this.add('(', i);
    }
    if (before === 'x' || context === 'file' || context === 'class' || !BEFORE_OPERAND.has(before)) return i + 1;
    if (castsToRows(stream, i)) {
      this.add('int', i + 1);
      this.add('*', i + 2);
      return stream.closer[i]!;
    }
    // The grammar takes `(k = make(&error), error)` and `a + (k = 2 * (n & 1))` for folds, unless something stands before the assignment.
    const inside = stream.inside(i);
    const assigns = ['=', ...(stream.text(i - 1) === '(' ? ['|=', '&=', '+=', '-=', '*='] : [])];
    if (assigns.some((operator) => stream.find(inside, operator) < inside.to))
      for (const mask of ['0', ',']) this.add(mask, i);
    return i + 1;
  }

  private braces(i: number): number {
    const end = Math.min(this.stream.after(i), this.to);
    // The grammar has no `= {}` for a default argument.
    if (this.parens > 0 && this.before === '=' && (this.context !== 'body' || end === i + 2))
      return this.push(makeWord('0', i, end));
    this.add('{', i);
    return this.add('}', end - 1);
  }

  private punctuator(i: number, text: string, hasSpace: boolean): number {
    const {stream, before, context} = this;
    const next = stream.text(i + 1);
    switch (text) {
      case '{':
        // The grammar has no `.rows{2}` among designators, and no bit field with a default.
        if (context === 'list' && stream.text(i - 2) === '.' && /^[{,]$/.test(stream.text(i - 3))) this.add('=', i);
        if (context === 'class' && before === '0' && stream.text(i - 2) === ':') return stream.after(i);
        if (stream.closer[i]) return this.braces(i);
        break;
      case '::':
        if (startsName(stream, i)) return this.push(readName(stream, i, this.to));
        break;
      case '~':
        if (before === '.' || before === '->' || (context === 'class' && !this.parens && before !== '='))
          return this.push(readName(stream, i, this.to));
        break;
      case ',':
      case ':':
        // The grammar has no label at the end of a block.
        if (text === ':' && context === 'body' && i + 1 === this.to) {
          this.add(':', i);
          return this.add(';', i);
        }
        // The grammar has no unnamed bit field in a list.
        if (
          context === 'class' &&
          (text === ',' ? next === ':' : TYPE_KEYWORDS.has(before) && stream.text(i + 2) === ',')
        )
          return i + 3;
        break;
      case '*':
        // The grammar has no `new T*[n]`, and no unnamed `T* = nullptr`.
        if (
          next === '[' || (next === '*' && stream.text(i + 2) === '[')
            ? this.words.slice(-4).some((earlier) => earlier.mask === 'new')
            : next === '=' && this.parens > 0
        )
          return i + 1;
        if (before === '.') return this.extend('*', i);
        break;
      case '->*':
        return this.add('*', i);
      case '<':
        // Templates are paired already, and a `<` would let the grammar find more.
        return stream.closer[i] && before === ']' ? stream.after(i) : this.add('<=', i);
      case '<<<':
        if (!stream.closer[i] || !before) break;
        this.words.at(-1)!.launch = i;
        return stream.after(i);
      case '=':
      case '>':
        if (text === '=' && context === 'class' && before === '0' && stream.text(i - 2) === ':')
          return stream.find({from: i, to: this.to}, ';');
        if (text === '=' && (next === 'delete' || next === 'default')) return i + 2;
        if (!hasSpace && (before === '>' || before === '>>') && this.words.at(-1)!.to === i)
          return this.extend(before + text, i);
        break;
      case '...': {
        // The grammar has no fold over an assignment: `(sum += ... += terms)`.
        if (next === before && next.endsWith('=')) return i + 2;
        if (stream.text(i - 1) === '(' && next === '>' && stream.spell({from: i + 1, to: i + 4}).startsWith('>>='))
          return stream.find({from: i, to: this.to}, '=') + 1;
        // Nor a pack among captures, `[...a = args]`.
        if (/^[[,]$/.test(before) && stream.text(i + 2) === '=' && stream.tokens[i + 1]!.kind === 'word') return i + 1;
        const ellipsis = maskEllipsis(stream, i, before, context, stream.find({from: this.from, to: i}, '=') < i);
        return ellipsis ? this.add(ellipsis, i) : i + 1;
      }
    }
    return this.add(text, i);
  }
}

/** Where `requires {...}` or `noexcept(...)` ends, if it stands here as a value. As a constraint or a specifier it is left out. */
function endOfQuestion(stream: Stream, i: number, to: number): number | undefined {
  const text = stream.text(i);
  if (text !== 'requires' && text !== 'noexcept') return undefined;
  const isValue =
    /^([=+(,!]|&&|\|\||return)$/.test(stream.text(i - 1)) &&
    !/^(\)|const) &&$/.test(`${stream.text(i - 2)} ${stream.text(i - 1)}`);
  const open = text === 'requires' ? stream.find({from: i, to}, '{') : i + 1;
  return isValue && stream.closer[open] ? Math.min(to, stream.after(open)) : undefined;
}

function startOf(words: Word[], count: number = 6): string {
  return words
    .slice(0, count)
    .map((word) => word.mask)
    .join(' ');
}

/** Puts words before a statement that the grammar could read both as a declaration and as an expression. */
function disambiguate(words: Word[], from: number): Word[] {
  const [first] = words;
  if (!first) return words;
  const before = (...masks: string[]): Word[] => [
    ...masks.map((mask) => makeWord(mask, first.from, first.to)),
    ...words,
  ];
  // `const auto& rows(make_rows());` has a value where the grammar wants parameters.
  const open = words.findIndex((word) => word.mask === '(');
  if (
    /^(const )?(auto|x) (const )?&&? x \($/.test(startOf(words, Math.min(open + 1, 7))) &&
    words[open + 1]?.mask !== ')'
  )
    return words.toSpliced(open, 0, makeWord('=', words[open]!.from, words[open]!.from));
  // `Wrapper{id} = 1;` assigns.
  if (startOf(words, 4) === 'x { } =') return words.toSpliced(3, 1, makeWord(',', words[3]!.from, words[3]!.to));
  if (open !== 1) return words;
  // `float (*rows)[16];` declares. A plain name is a type there only after a specifier: `__shared__ T (*rows)[16];`
  const isType = TYPE_KEYWORDS.has(first.mask) || (first.mask === 'x' && first.from > from);
  if (isType && /^\w+ \( [*&] x \) \[/.test(startOf(words))) return before('const');
  // `view(i) = 1;` and `view(i, j) = 1;` assign.
  const isElement = /^x \( x( , x)* \) [=[]/.test(startOf(words, words.findIndex((word) => word.mask === ')') + 2));
  return isElement ? before('0', ',') : words;
}

/** One statement or declaration, reduced to what the C++ grammar reads well. Each word keeps its span of tokens. */
export function mask(stream: Stream, {from, to}: Span, context: Context, dialect: Dialect): Word[] {
  const masker = new Masker(stream, from, to, context);
  for (let i = from; i < to;) {
    const {traits, text} = stream.tokens[i]!;
    const end = traits === 0 ? undefined : endOfQuestion(stream, i, to);
    if (end) {
      i = masker.operand(i, end);
      continue;
    }
    i = (traits !== 0 || text === '[' ? skipMasked(stream, i, dialect) : undefined) ?? Math.max(masker.step(i), i + 1);
  }
  const {words} = masker;
  if (context === 'body') return disambiguate(words, from);
  // Outside a function, `real (*rows)[3];` can only declare.
  const declaresRows = context === 'file' && /^\w+ \( \* x \) \[/.test(startOf(words));
  return declaresRows ? [makeWord('const', words[0]!.from, words[0]!.to), ...words] : words;
}
