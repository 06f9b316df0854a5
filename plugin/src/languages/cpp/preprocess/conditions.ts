import {not, type Condition, type Test} from '../../../facts/conditions.js';
import {addAll, countUpTo, firstIndex, highest} from '../../../model/collections.js';
import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import type {Directive, Lexed} from './lexer.js';
import {makeToken, spell, type Span, type Token} from './tokens.js';

interface Branch extends Span {
  /** Absent for an include guard. */
  condition?: Condition;
  isDead: boolean;
}

/** Conditions that hold, or never hold, for all code that is documented. */
const ALWAYS = /^\(?(1|true|(defined\()?__cplusplus\)?)\)?$/;
const NEVER = /^\(?(0|false)\)?( ?&&[^|]*)?$|^!defined\(__cplusplus\)$/;

const ELSE: Condition = {text: '1', test: {kind: 'atom', text: '1'}};

function spellTest(tokens: Token[]): string {
  return spell(tokens).replace(/\bdefined\s*(?:\((\w+)\)|(\w+))/g, 'defined($1$2)');
}

/** The parts between the operators of this kind that lie outside all parentheses. */
function splitAt(tokens: Token[], operator: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.text === operator && depth === 0) parts.push([]);
    else parts.at(-1)!.push(token);
    depth += Number(token.text === '(') - Number(token.text === ')');
  }
  return parts;
}

/** Whether the first parenthesis closes at the last token: `(A || B)`, but not `(A) || (B)`. */
function isParenthesized(tokens: Token[]): boolean {
  return tokens[0]?.text === '(' && splitAt(tokens.slice(1), ')')[0]!.length === tokens.length - 2;
}

function readTest(tokens: Token[]): Test {
  if (isParenthesized(tokens)) return readTest(tokens.slice(1, -1));
  for (const [operator, kind] of splitAt(tokens, '?').length > 1
    ? []
    : ([
        ['||', 'or'],
        ['&&', 'and'],
      ] as const)) {
    const parts = splitAt(tokens, operator);
    if (parts.length > 1) return {kind, of: parts.map(readTest)};
  }
  // `!A == B` compares `!A`, and negates nothing more.
  const operand = tokens.slice(1);
  const isWhole =
    operand.length === 1 ||
    isParenthesized(operand) ||
    isParenthesized(operand.slice(1)) ||
    (operand.length === 2 && operand[0]!.text === 'defined');
  return tokens[0]?.text === '!' && isWhole ? not(readTest(operand)) : {kind: 'atom', text: spellTest(tokens)};
}

function conditionOf({name, tokens}: Directive): Condition {
  if (!name.endsWith('def')) return {text: spellTest(tokens), test: readTest(tokens)};
  const text = `defined(${spell(tokens)})`;
  const defined: Condition = {text, test: {kind: 'atom', text}};
  return name.endsWith('ndef') ? negate(defined) : defined;
}

function negate({text, test}: Condition): Condition {
  const isSimple = /^!?(defined\(\w+\)|\w+)$/.test(text);
  return {text: !isSimple ? `!(${text})` : text.startsWith('!') ? text.slice(1) : `!${text}`, test: not(test)};
}

/** Undefined for no condition at all. */
function conjoin(parts: Condition[]): Condition | undefined {
  if (parts.length < 2) return parts[0];
  return {
    text: parts.map(({text}) => (text.includes('||') && !/^!\(.*\)$/.test(text) ? `(${text})` : text)).join(' && '),
    test: {kind: 'and', of: parts.map(({test}) => test)},
  };
}

/** `#ifndef X` with `#define X` right below: an include guard, or a default that the build may override. */
function isGuard({text}: Condition, next: Directive | undefined): boolean {
  return next?.name === 'define' && text === `!defined(${next.tokens[0]?.text})`;
}

/** A file's `#if` branches: which are dead, and under what condition each place is compiled. */
export class Conditions {
  private readonly branches: Branch[] = [];
  private readonly marks: Token[] = [];
  /** Where conditionals turn, and the whole condition before the first turn and after each. */
  private readonly turns: number[] = [];
  private readonly conditions: (Condition | undefined)[] = [undefined];

  constructor(directives: Directive[], lines: Lines, maxNesting: number) {
    const open: {earlier: Condition[]; branch: Branch; mark: Token}[] = [];
    directives.forEach((directive, i) => {
      const {name, from} = directive;
      if (name === 'define' || !/^(if|el|endif)/.test(name)) return;
      const previous = name.startsWith('if') ? undefined : open.pop();
      if (!previous && !name.startsWith('if')) return;
      if (previous) previous.branch.to = from;
      const mark = makeToken('branch', name === 'endif' ? '#endif' : previous ? '#else' : '#if', from, true);
      // Most conditionals have one branch, and so no rival to choose from.
      if (name === 'endif' && previous!.earlier.length === 1)
        this.marks.splice(this.marks.lastIndexOf(previous!.mark), 1);
      else this.marks.push(mark);
      const turn = (): void => {
        this.turns.push(from);
        this.conditions.push(
          conjoin(open.map(({branch}) => branch.condition).filter((condition) => condition !== undefined)),
        );
      };
      if (name === 'endif') return turn();
      const earlier = previous?.earlier ?? [];
      const test = name === 'else' ? ELSE : conditionOf(directive);
      const tests = [
        ...earlier.filter((other) => !NEVER.test(other.text)).map(negate),
        ...(ALWAYS.test(test.text) ? [] : [test]),
      ];
      const condition = isGuard(test, directives[i + 1]) ? undefined : conjoin(tests);
      const branch = {
        from,
        to: Infinity,
        condition,
        isDead: NEVER.test(test.text) || earlier.some((other) => ALWAYS.test(other.text)),
      };
      this.branches.push(branch);
      if (open.push({earlier: [...earlier, test], branch, mark}) > maxNesting)
        throw tooDeep(maxNesting, lines.lineAt(from));
      turn();
    });
  }

  /** Whether some conditional has several branches. */
  get hasRivals(): boolean {
    return this.marks.length > 0;
  }

  conditionAt(at: number): Condition | undefined {
    return this.conditions[countUpTo(this.turns, at)];
  }

  /** The file without its `#if 0` parts, and with a mark among the tokens for each turn between rival branches. */
  withoutDead(lexed: Lexed): Lexed {
    const dead = this.branches.filter(({isDead}) => isDead);
    if (!this.hasRivals && dead.length === 0) return lexed;
    const isLive = (at: number): boolean => !dead.some(({from, to}) => from < at && at < to);
    const live = dead.length > 0 ? lexed.tokens.filter(({at}) => isLive(at)) : lexed.tokens;
    let next = 0;
    const pieces: Token[][] = [];
    for (const mark of this.marks) {
      const end = firstIndex(live, ({at}) => at > mark.at);
      pieces.push(live.slice(next, (next = end)), [mark]);
    }
    return {
      ...lexed,
      tokens: [...pieces, live.slice(next)].flat(),
      comments: lexed.comments.filter(({from}) => isLive(from)),
      directives: lexed.directives.filter(({from}) => isLive(from)),
    };
  }
}

function bracesOpenedBy(tokens: Token[], {from, to}: Span): number {
  return tokens.slice(from, to).reduce((count, {text}) => count + Number(text === '{') - Number(text === '}'), 0);
}

/** Half a template line, a variable's `{1, 2};`, or a constructor's last `size{n}`. */
function continuesOneConstruct(tokens: Token[], from: number, to: number): boolean {
  const [first, last] = [tokens[from]!.text, tokens[to - 1]!.text];
  if (first === 'template') return last === ',';
  return first === '{'
    ? last === ';'
    : last === '}' && tokens[from + 1]?.text === '{' && /^(?!else|do|try|namespace)\w+$/.test(first);
}

/** `void f() #if A {...} #else {...} #endif` has two bodies, where the two blocks after `if (a)` can both be read. */
function isFunctionBody(tokens: Token[], from: number): boolean {
  if (tokens[from]!.text !== '{' || !/^(\)|const|noexcept|override|final)$/.test(tokens[from - 1]?.text ?? ''))
    return false;
  let i = from - 1;
  for (let depth = 0; i > 0; i--) {
    depth += Number(tokens[i]!.text === ')') - Number(tokens[i]!.text === '(');
    if (depth === 0) break;
  }
  return !/^(if|for|while|constexpr)$/.test(tokens[i - 1]?.text ?? '');
}

/** Whether a branch can stand beside its rivals: it closes what it opens, and ends where a statement or list item does. */
function standsAlone(tokens: Token[], from: number, to: number): boolean {
  let depth = 0;
  for (let i = from; i < to && depth >= 0; i++) {
    const {kind, text} = tokens[i]!;
    if (kind === 'punctuation') depth += '({['.includes(text) ? 1 : ')}]'.includes(text) ? -1 : 0;
  }
  return (
    depth === 0 &&
    /^([;},:]|[A-Z_][A-Z_\d]*)$/.test(tokens[to - 1]!.text) &&
    !/^(else|=)$/.test(tokens[from]!.text) &&
    !continuesOneConstruct(tokens, from, to)
  );
}

function markUnsure(tokens: Token[], from: number, to: number): void {
  for (let i = from; i < to; i++) tokens[i] = {...tokens[i]!, origin: {...tokens[i]!.origin, isUnsure: true}};
}

/**
 * Keeps every branch, except where the branches are rival halves of one construct, such as two first lines for one
 * body. There only one is kept, and the others are returned as `dropped`.
 */
export function chooseBranches(marked: Token[]): {tokens: Token[]; dropped: Token[]} {
  const tokens: Token[] = [];
  const dropped: Token[] = [];
  const open: number[][] = [];
  const close = (starts: number[]): void => {
    const filled = starts
      .map((from, i): Span => ({from, to: starts[i + 1] ?? tokens.length}))
      .filter(({from, to}) => to > from);
    // The items of `{32, #if A 8, #else 4, #endif}` are all read, and no build has them all.
    for (const {from, to} of filled.length < 2 ? [] : filled)
      if (!tokens.slice(from, to).some(({text}) => text === ';' || text === '}')) markUnsure(tokens, from, to);
    if (filled.length < 2) return;
    const isWhole =
      !/^(=|return|\?)$/.test(tokens[starts[0]! - 1]?.text ?? '') &&
      !isFunctionBody(tokens, filled[0]!.from) &&
      filled.every(({from, to}) => standsAlone(tokens, from, to));
    // `#if A  if (a) {...} else  #else  if (b) {...} else  #endif` reads as one chain.
    if (
      isWhole ||
      filled.every(
        (span) =>
          tokens[span.from]!.text === 'if' &&
          tokens[span.to - 1]!.text === 'else' &&
          bracesOpenedBy(tokens, span) === 0,
      )
    )
      return;
    // A loop over a third axis is opened in one `#if` and closed in another, so both must keep the branch that has it.
    const kept = highest(filled, (span) => Math.abs(bracesOpenedBy(tokens, span)))[0]!;
    const first = filled[0]!.from;
    addAll(dropped, tokens.splice(kept.to));
    addAll(dropped, tokens.splice(first, kept.from - first));
  };
  marked.forEach((token) => {
    if (token.kind !== 'branch') tokens.push(token);
    else if (token.text === '#if') open.push([tokens.length]);
    else if (token.text === '#else') open.at(-1)?.push(tokens.length);
    else close(open.pop() ?? []);
  });
  return {tokens, dropped};
}
