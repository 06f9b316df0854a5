import {not, type Condition, type Test} from '../../../facts/conditions.js';
import {countUpTo, firstIndex} from '../../../model/collections.js';
import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import type {Directive, Lexed} from './lexer.js';
import {makeToken, spell, type Span, type Token} from './tokens.js';

interface Branch extends Span {
  /** Absent for an include guard. */
  condition?: Condition;
  isDead: boolean;
}

/** Conditions that hold, or never hold, for all code that is documented: `#if 1`, and `#if 0 && FAST`. */
const TRUE = /^\(?(1|true)\)?$/;
const FALSE = /^\(?(0|false)\)?( ?&&[^|]*)?$/;
const IN_CPP = /^\(?(defined\()?__cplusplus\)?\)?$/;
const OUTSIDE_CPP = /^!defined\(__cplusplus\)$/;

const ELSE: Condition = {text: '1', test: {kind: 'atom', text: '1'}};

/** From the one that binds less tightly. */
const CONNECTIVES = [
  ['||', 'or'],
  ['&&', 'and'],
] as const;

/** `defined A` and `defined (A)` are both spelt `defined(A)`. */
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
  // `A || B ? C : D` is no `or`, since `?` binds less tightly.
  const isTernary = splitAt(tokens, '?').length > 1;
  for (const [operator, kind] of isTernary ? [] : CONNECTIVES) {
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
  /** A token for each `#if`, `#else` and `#endif` of the conditionals that have several branches. */
  private readonly marks: Token[] = [];
  /** A turn is the offset of an `#if`, `#elif`, `#else` or `#endif`. `conditions[i]` holds after `i` turns. */
  private readonly turns: number[] = [];
  private readonly conditions: (Condition | undefined)[] = [undefined];

  constructor(directives: Directive[], lines: Lines, maxNesting: number, isShading: boolean = false) {
    const [holding, failing] = isShading ? [OUTSIDE_CPP, IN_CPP] : [IN_CPP, OUTSIDE_CPP];
    const isAlways = ({text}: Condition): boolean => TRUE.test(text) || holding.test(text);
    const isNever = ({text}: Condition): boolean => FALSE.test(text) || failing.test(text);
    const open: {earlier: Condition[]; branch: Branch; mark: Token}[] = [];
    directives.forEach((directive, i) => {
      const {name, from} = directive;
      if (!/^(if|el|endif)/.test(name)) return;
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
      const tests = [...earlier.filter((other) => !isNever(other)).map(negate), ...(isAlways(test) ? [] : [test])];
      const condition = isGuard(test, directives[i + 1]) ? undefined : conjoin(tests);
      const branch = {from, to: Infinity, condition, isDead: isNever(test) || earlier.some(isAlways)};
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
