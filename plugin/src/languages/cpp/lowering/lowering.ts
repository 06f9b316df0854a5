/** A dialect that is not quite C++ is rewritten into C++, token by token, once its macros are expanded. */
import type {Condition} from '../../../facts/conditions.js';
import type {FileFacts} from '../../../facts/file.js';
import type {Dialect} from '../../../meaning/dialect.js';
import type {Macro} from '../preprocess/definition.js';
import type {Directive} from '../preprocess/lexer.js';
import {makeToken, type Origin, type Token} from '../preprocess/tokens.js';
import type {FileContext} from '../read/context.js';

export interface Preprocessed {
  /** The dialect of the file's extension. */
  dialect: Dialect;
  tokens: Token[];
  /** The code of the `#if` branches that are not read. */
  dropped: Token[];
  /** The directives that stand before code which is read. */
  directives: Directive[];
  conditionAt(at: number): Condition | undefined;
  expand(tokens: Token[]): Token[];
  macroAt(name: string, at: number): Macro | undefined;
}

export interface Lowered {
  tokens: Token[];
  /** Adds what C++ has no words for to the facts that were read from those tokens. */
  complete(facts: FileFacts, file: FileContext): void;
}

/** Undefined if the file has nothing to rewrite. */
export type Lowering = (file: Preprocessed) => Lowered | undefined;

const LOWERED: Origin = {isLowered: true};

/** New tokens at an offset of the file, with copies of those that are given. */
export function write(at: number, ...parts: (string | Token[])[]): Token[] {
  return parts.flatMap((part) =>
    typeof part === 'string'
      ? makeToken(/^[a-z]/i.test(part) ? 'word' : /^\d/.test(part) ? 'number' : 'punctuation', part, at, true, LOWERED)
      : part.map((token) => ({...token, origin: {...token.origin, isLowered: true}})),
  );
}

/** The index after this token, or after the brackets that it opens. */
export function after(tokens: Token[], index: number): number {
  let [i, depth] = [index, 0];
  do {
    const text = tokens[i++]?.text ?? '';
    depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
  } while (depth > 0 && i < tokens.length);
  return i;
}

export function inside(tokens: Token[], opener: number): Token[] {
  return tokens.slice(opener + 1, after(tokens, opener) - 1);
}

/** The parts between such signs, outside any brackets. */
export function splitAt(sign: string, tokens: Token[]): Token[][] {
  const parts: Token[][] = [[]];
  for (let i = 0; i < tokens.length; i = after(tokens, i))
    if (tokens[i]!.text === sign) parts.push([]);
    else parts.at(-1)!.push(...tokens.slice(i, after(tokens, i)));
  return parts;
}

export const spaced = ([first, ...rest]: Token[]): Token[] => [{...first!, hasSpace: true}, ...rest];
