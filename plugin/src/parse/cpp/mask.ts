import type {Dialect} from '../dialects/dialect.js';
import type {Span} from './lexer.js';
import type {Stream} from './stream.js';
import {ASSEMBLY, KEYWORDS, PLAIN_ATTRIBUTES, PLAIN_SPECIFIERS, TYPE_KEYWORDS, TYPE_QUALIFIERS} from './words.js';

/** What the grammar sees in place of a span of tokens. */
export interface Word extends Span {
  /** Every name is `x`, every number `0`, and the contents of braces are left for later. */
  mask: string;
  /** Qualified, without template arguments. */
  name?: string;
  /** The index of the name's last part. */
  last?: number;
  /** The index of the `<` of the last part's template arguments. */
  args?: number;
  /** The index of the `<<<` that follows it. */
  launch?: number;
}

export type Context = 'file' | 'class' | 'body' | 'list';

/** If a word starts here that the grammar can do without, the index after it. */
export function skipMasked(stream: Stream, i: number, dialect: Dialect): number | undefined {
  const text = stream.text(i);
  const next = stream.text(i + 1);
  if (text === '[' && next === '[' && stream.closer[i] === stream.closer[i + 1]! + 1) return stream.after(i);
  if (stream.tokens[i]?.kind !== 'word') return undefined;
  if (text === 'extern' && stream.tokens[i + 1]?.kind === 'string') return i + 2;
  if (text === 'template') return next === '<' ? stream.after(i + 1) : i + 1;
  if (text === 'requires') return endOfConstraint(stream, i + 1);
  if (PLAIN_ATTRIBUTES.has(text) || (dialect.attributes && Object.hasOwn(dialect.attributes, text)))
    return next === '(' ? stream.after(i + 1) : i + 1;
  if (PLAIN_SPECIFIERS.has(text) || TYPE_QUALIFIERS.has(text)) return i + 1;
  // Not every qualifier is a reserved word: Metal has `thread`, and code has `thread.x`.
  if (dialect.qualifiers && Object.hasOwn(dialect.qualifiers, text))
    return text.startsWith('_') || !/^([.,;=()[]|::|->)$/.test(next) ? i + 1 : undefined;
  if (text === 'override' || text === 'final')
    return /^([{;:]|override|final)$/.test(next) && !TYPE_BEFORE_NAME.test(stream.text(i - 1)) ? i + 1 : undefined;
  return undefined;
}

const TYPE_BEFORE_NAME = /^(int|bool|float|double|return|[=.*+?-]|->)$/;

function endOfConstraint(stream: Stream, from: number): number {
  let i = from;
  for (let expectsOperand = true; i < stream.tokens.length; i = stream.after(i)) {
    const text = stream.text(i);
    if (/^(&&|\|\||::|!|requires)$/.test(text)) expectsOperand = true;
    else if (text === '<' || (text === '{' && stream.text(from) === 'requires')) continue;
    else if (expectsOperand) expectsOperand = false;
    else break;
  }
  return i;
}

function readOperatorName(stream: Stream, start: number, to: number): [name: string, end: number] {
  let end = start + (stream.text(start + 1) === '(' ? 3 : 1);
  while (
    end < to &&
    stream.text(end) !== '(' &&
    !(end > start + 1 && stream.text(end) === '<' && stream.closer[end] && stream.text(end - 1) === ')')
  )
    end++;
  const signs = stream.spell({from: start + 1, to: end});
  return [
    /^\w/.test(signs) ? `operator ${signs.replace(/\s*([*&])/g, ' $1')}` : `operator${signs.replaceAll(' ', '')}`,
    end,
  ];
}

/** Reads `::a<T>::template b<U>` as one word. */
export function readName(stream: Stream, from: number, to: number): Word {
  const word: Word = {mask: 'x', from, to: from, name: '', last: from};
  for (let i = from; i < to;) {
    if (stream.text(i) === '::') {
      if (stream.text(i + 1) === '*') return {mask: '*', from, to: i + 2};
      word.name += '::';
      i += stream.text(i + 1) === 'template' ? 2 : 1;
    }
    [word.last, word.args] = [i, undefined];
    if (stream.text(i) === '~') word.name += stream.text(i++);
    const text = stream.text(i);
    const [part, end] =
      text === 'operator' ? readOperatorName(stream, i, to) : [text, text === 'decltype' ? stream.after(i + 1) : i + 1];
    word.name += part;
    i = end;
    if (stream.text(i) === '<' && stream.closer[i]) [word.args, i] = [i, stream.after(i)];
    word.to = Math.min(i, to);
    if (stream.text(i) !== '::' || (stream.tokens[i + 1]?.kind !== 'word' && !/^[~*]$/.test(stream.text(i + 1)))) break;
  }
  return word;
}

export function startsName(stream: Stream, i: number): boolean {
  const {kind, text} = stream.tokens[i]!;
  return kind === 'word'
    ? !KEYWORDS.has(text)
    : text === '::' && stream.tokens[i + 1]?.kind === 'word' && !KEYWORDS.has(stream.text(i + 1));
}

/** The mask for `...`: nothing after a pack, and an operand in a fold. */
function maskEllipsis(
  stream: Stream,
  i: number,
  before: Word | undefined,
  context: Context,
  isValue: boolean,
): string | undefined {
  const mask = before?.mask ?? '';
  const isSignature = context !== 'body' && context !== 'list' && !isValue;
  if (
    /^[x)\]}]$|^auto$/.test(mask) ||
    (/^(&|&&|\*)$/.test(mask) && (isSignature || stream.tokens[i + 1]?.kind === 'word'))
  )
    return undefined;
  return isSignature || stream.text(i - 2) === 'catch' || mask === '0' ? '...' : '0';
}

/** One statement or declaration, reduced to what the C++ grammar reads well. Each word keeps its span of tokens. */
export function mask(stream: Stream, {from, to}: Span, context: Context, dialect: Dialect): Word[] {
  const words: Word[] = [];
  let parens = 0;
  for (let i = from; i < to;) {
    const skipped = skipMasked(stream, i, dialect);
    if (skipped !== undefined) {
      i = skipped;
      continue;
    }
    const {kind, text, hasSpace} = stream.tokens[i]!;
    const before = words.at(-1);
    const next = stream.text(i + 1);
    let word: Word | undefined = {mask: text, from: i, to: i + 1};
    let end = i + 1;
    if (kind === 'number') word.mask = '0';
    // `"%" PRId64 " rows"` is one string, made with a macro from a system header.
    else if (kind === 'word' && hasSpace && before?.mask === '""' && /^[A-Z]/.test(text)) word.mask = '""';
    // A literal with a suffix of its own is an object: `"rows"_a = 4`.
    else if (kind === 'string' && stream.tokens[i + 1]?.hasSpace === false && /^(_[a-z]\w*|sv?)$/.test(next))
      word = {mask: 'x', from: i, to: i + 2, name: next.replace(/^/, 'operator""')};
    else if (kind === 'string') word.mask = text.endsWith('"') ? '""' : '0';
    // The grammar has no `unsigned(x)`, no `new T*[n]`, no unnamed bit field in a list, and no unnamed `T* = nullptr`.
    else if (next === '(' && /^(unsigned|signed|long|short)$/.test(text) && !TYPE_KEYWORDS.has(before?.mask ?? ''))
      word.mask = 'int';
    else if (text === '*' && next === '[' && words.slice(-4).some((earlier) => earlier.mask === 'new'))
      word = undefined;
    else if (text === ',' && next === ':' && context === 'class') [end, word] = [i + 3, undefined];
    else if (text === ':' && context === 'class' && TYPE_KEYWORDS.has(before?.mask ?? '') && stream.text(i + 2) === ',')
      [end, word] = [i + 3, undefined];
    else if (text === '*' && next === '=' && parens > 0) word = undefined;
    else if (
      ASSEMBLY.has(text) ||
      /^(sizeof|alignof|__alignof__|typeid|static_assert|_Static_assert|offsetof)$/.test(text)
    ) {
      const open = stream.find({from: i, to: Math.min(to, i + 4)}, '(');
      const isCall = stream.text(open) === '(' && (open === i + 1 || text !== 'sizeof' || next === '...');
      word = isCall ? {mask: '0', from: i, to: stream.after(open), name: text} : {...word, mask: '!'};
      // `extern int f() asm("g");`
      if (context !== 'body' && ASSEMBLY.has(text)) [end, word] = [word.to, undefined];
    } else if (
      startsName(stream, i) ||
      (text === '~' &&
        (/^(\.|->)$/.test(before?.mask ?? '') || (context === 'class' && !parens && before?.mask !== '=')))
    ) {
      word = readName(stream, i, to);
    } else if (text === '{' && stream.closer[i]) {
      end = Math.min(stream.after(i), to);
      // The grammar has no `= {}` for a default argument.
      if (parens > 0 && before?.mask === '=' && context !== 'body') word = {mask: '0', from: i, to: end};
      else {
        words.push(word);
        word = {mask: '}', from: end - 1, to: end};
      }
    } else if (text === '<<<' && stream.closer[i] && before)
      [before.launch, end, word] = [i, stream.after(i), undefined];
    else if (text === '<' && stream.closer[i] && before?.mask === ']') [end, word] = [stream.after(i), undefined];
    else if (text === '=' && (next === 'delete' || next === 'default')) [end, word] = [i + 2, undefined];
    else if (text === '...') {
      const ellipsis = maskEllipsis(stream, i, before, context, stream.find({from, to: i}, '=') < i);
      word = ellipsis ? {...word, mask: ellipsis} : undefined;
    } else if ((text === '>' || text === '=') && !hasSpace && before?.to === i && /^>>?$/.test(before.mask)) {
      [before.mask, before.to, word] = [before.mask + text, i + 1, undefined];
    } else if (text === '->*' || (text === '*' && before?.mask === '.')) {
      if (text === '*') words.pop();
      word.mask = '*';
      // Templates are paired already, and a `<` would let the grammar find more.
    } else if (text === '<') word.mask = '<=';
    else if (text === '(') {
      parens++;
      // The grammar takes `(k = make(&error), error)` for a fold, unless something stands before the assignment.
      const inside = stream.inside(i);
      if (
        context !== 'file' &&
        context !== 'class' &&
        /^([(=,]|return)$/.test(before?.mask ?? '(') &&
        stream.find(inside, '=') < stream.find(inside, ',') &&
        stream.find(inside, ',') < inside.to
      ) {
        words.push(word, {...word, mask: '0'});
        word = {...word, mask: ','};
      }
    } else if (text === ')') parens--;
    if (word?.mask === '""' && before?.mask === '""') before.to = word.to;
    else if (word) words.push(word);
    i = Math.max(end, word?.to ?? 0);
  }
  return words;
}
