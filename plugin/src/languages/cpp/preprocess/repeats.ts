import {makeToken, type Token} from './tokens.js';

/** An inner macro may have marked a copy of the token. */
function isSameToken(token: Token | undefined, original: Token): boolean {
  return token === original || token?.origin.repeat?.code === original;
}

/** Code of the same form with nothing in it: a name for `[&] { f(); }`, and a block for `{ f(); }`. */
function standInFor(code: Token[], at: number): Token[] {
  const origin = {isMade: true, repeat: {code: code[1]!, at, isStandIn: true}};
  const isStatement = code[0]!.text !== '[' && /^[;}]$/.test(code.at(-1)!.text);
  return isStatement
    ? [makeToken('punctuation', '{', at, true, origin), makeToken('punctuation', '}', at, true, {isMade: true})]
    : [makeToken('word', '_', at, true, origin)];
}

/** Marks the copy that is kept: a row such as `f(); g();` on its first token, and a lambda or a block on its first brace. */
function markFirstCopy(tokens: Token[], first: number, code: Token[], at: number): void {
  const isRow = !/^[[({]$/.test(code[0]!.text);
  const marked = first + (isRow ? 0 : code.findIndex(({text}) => text === '{'));
  const repeat = {code: code[1]!, at, length: isRow ? code.length : undefined};
  if (marked >= first) tokens[marked] = {...tokens[marked]!, origin: {...tokens[marked]!.origin, repeat}};
}

function withoutRepeatsOf(code: Token[], expansion: Token[], at: number): Token[] {
  const output: Token[] = [];
  let first: number | undefined;
  for (let i = 0; i < expansion.length; i++) {
    // Substitution keeps the very tokens, but for the first, whose spacing may change.
    const isCopy = isSameToken(expansion[i + 1], code[1]!) && expansion[i + code.length - 1] === code.at(-1);
    if (isCopy && first !== undefined) {
      output.push(...standInFor(code, at));
      i += code.length - 1;
    } else {
      if (isCopy) first = output.length;
      output.push(expansion[i]!);
    }
  }
  if (first !== undefined && output.length < expansion.length) markFirstCopy(output, first, code, at);
  return output;
}

/** Statements that a macro repeats are read once. Nested `BOOL_SWITCH(flag, B, [&] { ... })` would double at each level. */
export function withoutRepeats(expansion: Token[], args: Token[][], at: number): Token[] {
  return args
    .filter((code) => code.length > 1 && expansion.length >= 2 * code.length && code.some(({text}) => text === ';'))
    .reduce((tokens, code) => withoutRepeatsOf(code, tokens, at), expansion);
}
