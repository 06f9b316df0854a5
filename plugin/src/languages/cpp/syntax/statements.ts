import type {Parser} from 'web-tree-sitter';
import type {Constant, TypeRef} from '../../../facts/expressions.js';
import type {Dialect} from '../../../meaning/dialect.js';
import type {Budget} from '../../budget.js';
import type {Span} from '../preprocess/tokens.js';
import {looksLikeMacro} from '../preprocess/words.js';
import {opensRequirements} from './dispensable.js';
import {shapesOf} from './grammar.js';
import {mask, type Context} from './mask.js';
import {makeWord, type Word} from './names.js';
import type {Stream} from './stream.js';
import {toNodes, type Syntax} from './syntax.js';

export interface ParsedStatement {
  nodes: Syntax[];
  /** Unknown macros that had to go before it could be read. */
  dropped: Word[];
}

/** Longer statements are tables of data, and nothing is learned from parsing them. */
const MAX_STATEMENT_WORDS = 4000;
const MAX_REPAIRS = 12;
const NO_WORDS: Word[] = [];

export function isAccessLabel(stream: Stream, i: number): boolean {
  return stream.text(i + 1) === ':' && /^(public|private|protected)$/.test(stream.text(i));
}

/** `struct Tag {} tag{};` */
function hasBracedVariable(stream: Stream, start: number, brace: number): boolean {
  const name = stream.after(brace);
  return (
    stream.text(name + 1) === '{' &&
    stream.text(stream.after(name + 1)) === ';' &&
    ['struct', 'union', 'class', 'enum'].some((key) => stream.find({from: start, to: brace}, key) < brace)
  );
}

/** Cuts code where a statement or declaration surely ends, so that a fault in one cannot spread to the next. */
export function splitStatements(stream: Stream, {from, to}: Span): Span[] {
  const statements: Span[] = [];
  for (let start = from, i = from; i < to;) {
    const {text, traits} = stream.tokens[i]!;
    const isLabel = traits !== 0 && isAccessLabel(stream, i);
    if (isLabel && i > start) {
      statements.push({from: start, to: i});
      start = i;
    }
    // `requires {...} void f();` goes on after its brace.
    const isInner = text === '{' && (opensRequirements(stream, i) || hasBracedVariable(stream, start, i));
    i = Math.min(to, isLabel ? i + 2 : stream.after(i));
    if (isInner && i < to) continue;
    if (text !== ';' && text !== '{' && text !== '}' && !isLabel && i < to) continue;
    const next = stream.text(i);
    const goesOn =
      next === 'else' || next === 'catch' || (next === 'while' && stream.find({from: start, to: i}, 'do') < i);
    // `struct {...} name;` and `[&] {...}();` go on after their brace.
    const isEnd =
      text !== '{' ||
      next === '~' ||
      next === 'template' ||
      (next === '[' && stream.text(i + 1) === '[') ||
      (stream.tokens[i]?.kind === 'word' && !next.startsWith('__a') && !/^[;,[=]$/.test(stream.text(i + 1)));
    if (i >= to || (isEnd && !goesOn)) {
      statements.push({from: start, to: i});
      start = i;
    }
  }
  return statements;
}

function isClassKey({mask: text}: Word): boolean {
  return text === 'class' || text === 'struct';
}

function endOfGroup(words: Word[], open: number): number {
  for (let i = open, depth = 0; i < words.length; i++) {
    depth += words[i]!.mask === '(' ? 1 : words[i]!.mask === ')' ? -1 : 0;
    if (depth === 0) return i + 1;
  }
  return words.length;
}

/** The spans of words that may be macros from outside the project, with their arguments. */
function findSuspects(words: Word[], stream: Stream): Span[] {
  return words.flatMap((word, from) => {
    if (!word.name || word.mask !== 'x' || word.to > word.from + 1) return [];
    const end = words[from + 1]?.mask === '(' ? endOfGroup(words, from + 1) : from + 1;
    // In `[=] MY_DEVICE (int i) -> int {...}`, the parentheses are the lambda's.
    const to = words[from - 1]?.mask === ']' && /^(->|\{)$/.test(words[end]?.mask ?? '') ? from + 1 : end;
    // `HD int get();`
    const isShort = /^[A-Z]{2}$/.test(word.name) && /^\w/.test(words[to]?.mask ?? '');
    // Whatever its spelling, a call that has its line to itself and no semicolon is a macro.
    const standsAlone =
      from === 0 &&
      to > 1 &&
      words[to] !== undefined &&
      /^\w/.test(words[to].mask) &&
      stream.line(words[to].from) > stream.line(words[to - 1]!.from);
    return looksLikeMacro(word.name) || standsAlone || isShort ? [{from, to}] : [];
  });
}

/** A check such as `TORCH_CHECK(n > 0)` expands to a whole statement, so it needs no semicolon. Undefined if none lacks one. */
function withEndedChecks(words: Word[], suspects: Span[]): Word[] | undefined {
  const ends = suspects.flatMap(({from, to}) =>
    to > from + 1 && /CHECK|ASSERT/.test(words[from]!.name!) && /^\w|^$/.test(words[to]?.mask ?? '') ? to - 1 : [],
  );
  return ends.length > 0
    ? words.flatMap((word, i) => (ends.includes(i) ? [word, makeWord(';', word.to, word.to)] : word))
    : undefined;
}

/** Parses statements, and takes unknown macros out of those that do not parse. */
export class StatementParser {
  constructor(
    readonly stream: Stream,
    readonly dialect: Dialect,
    readonly mayBeOverloaded: (operator: string) => boolean,
    /** Types hold expressions and expressions hold types, so the reader of one is handed to that of the other. */
    readonly readConstant: (reader: StatementParser, span: Span) => Constant | undefined,
    private readonly parser: Parser,
    private readonly budget: Budget,
    /** The file's types so far, by their text. */
    readonly types: Map<string, TypeRef> = new Map(),
  ) {}

  /** A reader for other tokens of the same file. */
  over(stream: Stream): StatementParser {
    return new StatementParser(
      stream,
      this.dialect,
      this.mayBeOverloaded,
      this.readConstant,
      this.parser,
      this.budget,
      this.types,
    );
  }

  /** Undefined if the statement cannot be read. */
  read(span: Span, context: Context): ParsedStatement | undefined {
    const words = mask(this.stream, span, context, this.dialect);
    if (words.length > MAX_STATEMENT_WORDS) return undefined;
    // `class API Name {}` would parse, as a variable.
    const key = words.length < 4 || context === 'body' || context === 'list' ? -1 : words.findIndex(isClassKey);
    if (
      key >= 0 &&
      words[key + 2]?.mask === 'x' &&
      /^[{:]$/.test(words[key + 3]?.mask ?? '') &&
      looksLikeMacro(words[key + 1]!.name ?? '')
    )
      words.splice(key + 1, 1);
    // A placeholder with a line to itself would pass for the type of the next line's first name.
    const [first, second] = context === 'body' ? words : [];
    if (
      second?.mask === 'x' &&
      first!.to === first!.from + 1 &&
      looksLikeMacro(first!.name ?? '') &&
      this.stream.line(second.from) > this.stream.line(first!.from)
    ) {
      const rest = this.read({from: second.from, to: span.to}, context);
      if (rest) return {...rest, dropped: [first!, ...rest.dropped]};
    }
    const nodes = this.parse(words, context);
    return nodes ? {nodes, dropped: NO_WORDS} : this.repair(words, context);
  }

  private parse(words: Word[], context: Context): Syntax[] | undefined {
    const shapes = words.length === 0 ? [] : shapesOf(this.parser, words, context, this.budget);
    return shapes ? toNodes(shapes, words) : undefined;
  }

  private repair(words: Word[], context: Context): ParsedStatement | undefined {
    const all = findSuspects(words, this.stream);
    const ended = context === 'body' && withEndedChecks(words, all);
    const whole = ended && this.parse(ended, context);
    if (whole) return {nodes: whole, dropped: NO_WORDS};
    const suspects = all.slice(0, MAX_REPAIRS);
    const isLoose = ({from, to}: Span): boolean =>
      /^\w/.test(words[to]?.mask ?? '') ||
      (/^[{;]$/.test(words[to]?.mask ?? '') && /^(\)|const)$/.test(words[from - 1]?.mask ?? ''));
    const argumentsOf = ({from, to}: Span): Span => ({from: from + 2, to: to - 1});
    const attempts: Span[][] = [
      ...suspects.filter(isLoose).map((suspect) => [suspect]),
      ...suspects.map((_, i) => suspects.slice(0, i + 1).filter(isLoose)),
      all.filter(isLoose),
      // `ALIGNED(int, 16)` has a type among its arguments.
      suspects.map(argumentsOf),
      ...suspects.map((suspect) => [suspect]),
      suspects,
    ];
    for (const gone of attempts.filter((spans) => spans.length > 0)) {
      const kept = words.filter((_, i) => !gone.some(({from, to}) => from <= i && i < to));
      const nodes = this.parse(kept, context);
      if (nodes) return {nodes, dropped: words.filter((word) => !kept.includes(word))};
    }
    // In `if (x) WRAP(x) int y;`, the macro is a whole statement.
    for (const {from, to} of context === 'body' ? suspects.filter(isLoose) : []) {
      const nodes = this.parse(
        words.toSpliced(from, to - from, makeWord(';', words[from]!.from, words[to - 1]!.to)),
        context,
      );
      if (nodes) return {nodes, dropped: words.slice(from, to)};
    }
    return undefined;
  }
}
