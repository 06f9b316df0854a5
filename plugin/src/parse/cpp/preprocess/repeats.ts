import {makeToken, type Token} from './tokens.js';

/** Code of the same form with nothing in it: a name for `[&] { f(); }`, and a block for `{ f(); }`. */
function standInFor(code: Token[], at: number): Token[] {
  const origin = {isMade: true};
  const isStatement = code[0]!.text !== '[' && /^[;}]$/.test(code.at(-1)!.text);
  return isStatement
    ? ['{', '}'].map((brace) => makeToken('punctuation', brace, at, true, origin))
    : [makeToken('word', '_', at, true, origin)];
}

function withoutRepeatsOf(code: Token[], expansion: Token[], at: number): Token[] {
  const output: Token[] = [];
  let isSeen = false;
  for (let i = 0; i < expansion.length; i++) {
    // Substitution keeps the very tokens, but for the first, whose spacing may change.
    const isCopy = expansion[i + 1] === code[1] && expansion[i + code.length - 1] === code.at(-1);
    if (isCopy && isSeen) {
      output.push(...standInFor(code, at));
      i += code.length - 1;
    } else output.push(expansion[i]!);
    isSeen ||= isCopy;
  }
  return output;
}

/** Statements that a macro repeats are read once. Nested `BOOL_SWITCH(flag, B, [&] { ... })` would double at each level. */
export function withoutRepeats(expansion: Token[], args: Token[][], at: number): Token[] {
  return args
    .filter((code) => code.length > 1 && expansion.length >= 2 * code.length && code.some(({text}) => text === ';'))
    .reduce((tokens, code) => withoutRepeatsOf(code, tokens, at), expansion);
}
