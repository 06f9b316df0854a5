import {traitsOf} from './vocabulary.js';

export interface Token {
  /** A `branch` stands for `#if`, `#else` or `#endif`, until branches are chosen. */
  kind: 'word' | 'number' | 'string' | 'punctuation' | 'branch';
  text: string;
  /** Its offset in the file. What a macro wrote has the offset of the macro's name. */
  at: number;
  hasSpace: boolean;
  origin: Origin;
  /** The bits of `vocabulary.ts`. */
  traits: number;
}

/** What macros had to do with a token. Most tokens share one, which keeps them small. */
export interface Origin {
  /** It comes from a macro's body, and not from the file's own text. */
  readonly isMade?: boolean;
  /** It is no part of the source, and stands for a directive or a qualifier. */
  readonly isLowered?: boolean;
  /** Another build may have something else here, by another definition of its macro or another `#if` branch. */
  readonly isUnsure?: boolean;
  /** Another definition of its macro has a launch that this one lacks. */
  readonly hasRivalLaunch?: boolean;
  /** It starts code that release 0.1 read otherwise: a macro that calls itself, or `#if` branches that form one chain of `else`s. */
  readonly isRehashed?: boolean;
  /** What each definition of its macro calls: `cublasSgemm` and `hipblasSgemm`. */
  readonly rivalCallees?: string[];
  /** What each definition of its macro names: `frame.depth` and `frame.points`. */
  readonly rivalVariables?: string[];
  /** The word that stands for it in a `bodyHash`. */
  readonly hashedAs?: string;
  /** Names a macro inside that macro's own expansion, so it is never expanded. */
  readonly isFinal?: boolean;
  /** A macro that expands to nothing stood after this name, so it is no call until it is scanned again: `NEXT EMPTY (x)`. */
  readonly isDeferred?: boolean;
  /** Set on the first token of an expansion: the macro call that the next `length` tokens replace. */
  readonly written?: Written;
  /** Set on one token of each copy of some code that a macro repeats. */
  readonly repeat?: Repeat;
}

export interface Repeat {
  /** A token of the code itself, which all its copies share. */
  code: Token;
  /** The offset of the macro's name. */
  at: number;
  /** How many tokens the copy has, where it is a row of statements. Otherwise the mark is on its first brace. */
  length?: number;
  /** It is a later copy, and has been emptied. */
  isStandIn?: boolean;
}

/** No macro had a part in it. */
const AUTHOR: Origin = {};

export function makeToken(
  kind: Token['kind'],
  text: string,
  at: number,
  hasSpace: boolean,
  origin: Origin = AUTHOR,
  traits: number = kind === 'word' || kind === 'punctuation' ? traitsOf(text) : 0,
): Token {
  return {kind, text, at, hasSpace, origin, traits};
}

/** A macro call, which is the span of `tokens` after its name. It is spelt only on demand, since few ever are. */
export interface Written extends Span {
  name: string;
  tokens: Token[];
  /** How many tokens it expands to. */
  length: number;
  /** The call of another macro that its expansion starts with. */
  inner?: Written;
  /** For a library's macro, and for a constant that starts an `asm`: the span with the project's macros expanded. */
  libraryArguments?: () => Token[];
}

export interface Span {
  from: number;
  to: number;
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
    let {written} = token.origin;
    while (written && i + written.length > to) written = written.inner;
    if (i > from && needsSpace(tokens[i - 1]!, token)) text += ' ';
    text += written ? written.name + spellAsWritten(written.tokens, written.from, written.to) : token.text;
    i += written?.length ?? 1;
  }
  return text;
}

function needsSpace(before: Token, token: Token): boolean {
  if (before.kind !== 'punctuation' && token.kind !== 'punctuation') return true;
  return token.hasSpace && before.text !== '(' && token.text !== ')' && token.text !== ',';
}
