import {concat, countUpTo, firstIndex} from '../../../model/collections.js';
import type {Lines} from '../../../sources/lines.js';
import {tooDeep} from '../../grammars.js';
import type {Directive, Lexed} from './lexer.js';
import {makeToken, spell, type Span, type Token} from './tokens.js';

interface Branch extends Span {
  /** Absent for an include guard. */
  condition?: string;
  isDead: boolean;
}

/** Conditions that hold, or never hold, for all code that is documented. */
const ALWAYS = /^\(?(1|true|(defined\()?__cplusplus\)?)\)?$/;
const NEVER = /^\(?(0|false)\)?( ?&&[^|]*)?$|^!defined\(__cplusplus\)$/;

function testOf({name, tokens}: Directive): string {
  const text =
    tokens.length === 1 ? tokens[0]!.text : spell(tokens).replace(/\bdefined\s*(?:\((\w+)\)|(\w+))/g, 'defined($1$2)');
  return name.endsWith('ndef') ? `!defined(${text})` : name.endsWith('def') ? `defined(${text})` : text;
}

function negate(test: string): string {
  return /^!?(defined\(\w+\)|\w+)$/.test(test) ? (test.startsWith('!') ? test.slice(1) : `!${test}`) : `!(${test})`;
}

function conjoin(tests: string[]): string {
  return tests
    .map((test) => (tests.length > 1 && test.includes('||') && !/^!\(.*\)$/.test(test) ? `(${test})` : test))
    .join(' && ');
}

/** `#ifndef X` with `#define X` right below: an include guard, or a default that the build may override. */
function isGuard(test: string, next: Directive | undefined): boolean {
  return next?.name === 'define' && test === `!defined(${next.tokens[0]?.text})`;
}

/** A file's `#if` branches: which are dead, and under what condition each place is compiled. */
export class Conditions {
  private readonly branches: Branch[] = [];
  private readonly marks: Token[] = [];
  /** Where conditionals turn, and the whole condition before the first turn and after each. */
  private readonly turns: number[] = [];
  private readonly conditions: (string | undefined)[] = [undefined];

  constructor(directives: Directive[], lines: Lines, maxNesting: number) {
    const open: {earlier: string[]; branch: Branch; mark: Token}[] = [];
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
          conjoin(open.map(({branch}) => branch.condition).filter((condition) => condition !== undefined)) || undefined,
        );
      };
      if (name === 'endif') return turn();
      const earlier = previous?.earlier ?? [];
      const test = name === 'else' ? '1' : testOf(directive);
      const tests = [
        ...earlier.filter((other) => !NEVER.test(other)).map(negate),
        ...(ALWAYS.test(test) ? [] : [test]),
      ];
      const condition = isGuard(test, directives[i + 1]) || tests.length === 0 ? undefined : conjoin(tests);
      const branch = {
        from,
        to: Infinity,
        condition,
        isDead: NEVER.test(test) || earlier.some((other) => ALWAYS.test(other)),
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

  conditionAt(at: number): string | undefined {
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
      tokens: concat([...pieces, live.slice(next)]),
      comments: lexed.comments.filter(({from}) => isLive(from)),
      directives: lexed.directives.filter(({from}) => isLive(from)),
    };
  }
}

/** Whether a branch can stand beside its rivals: it closes what it opens, and ends where a statement or list item does. */
function standsAlone(tokens: Token[], from: number, to: number): boolean {
  let depth = 0;
  for (let i = from; i < to && depth >= 0; i++) {
    const {kind, text} = tokens[i]!;
    if (kind === 'sign') depth += '({['.includes(text) ? 1 : ')}]'.includes(text) ? -1 : 0;
  }
  return depth === 0 && /^([;},:]|[A-Z_\d]+)$/.test(tokens[to - 1]!.text) && !/^(else|=)$/.test(tokens[from]!.text);
}

/**
 * Keeps every branch, except where the branches are rival halves of one construct, such as two first lines for one
 * body. There only the first is kept, and the others are returned as `dropped`.
 */
export function chooseBranches(marked: Token[]): {tokens: Token[]; dropped: Token[]} {
  const tokens: Token[] = [];
  const dropped: Token[] = [];
  const open: number[][] = [];
  const close = (starts: number[]): void => {
    const filled = starts
      .map((from, i): Span => ({from, to: starts[i + 1] ?? tokens.length}))
      .filter(({from, to}) => to > from);
    if (filled.length < 2) return;
    const isWhole =
      !/^(=|return|\?)$/.test(tokens[starts[0]! - 1]?.text ?? '') &&
      filled.every(({from, to}) => standsAlone(tokens, from, to));
    if (!isWhole) for (const rival of tokens.splice(filled[0]!.to)) dropped.push(rival);
  };
  marked.forEach((token) => {
    if (token.kind !== 'branch') tokens.push(token);
    else if (token.text === '#if') open.push([tokens.length]);
    else if (token.text === '#else') open.at(-1)?.push(tokens.length);
    else close(open.pop() ?? []);
  });
  return {tokens, dropped};
}
