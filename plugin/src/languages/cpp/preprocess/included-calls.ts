/** A header that is included inside a function only to call a macro, once for each case: `#define CALL(N) k<N><<<1, 32>>>();` and `#include "cases.h"`. */
import {UNREAD_TEST} from '../../../facts/expressions.js';
import {firstIndex} from '../../../model/collections.js';
import type {Lexed} from './lexer.js';
import type {MacroScope} from './macros.js';
import {makeToken, type Token} from './tokens.js';

/** That header is not read here, so one call stands for all of its own. The macro's parameters are its arguments. */
export function withIncludedCalls({tokens, directives}: Lexed, scope: MacroScope): Token[] {
  const placeOf = (offset: number): number => firstIndex(tokens, ({at}) => at >= offset);
  const calls = directives.flatMap(({name, from}, i): [number, Token[]][] => {
    if (name !== 'include') return [];
    const place = placeOf(from);
    const write = (words: string[]): [number, Token[]][] => [
      [place, words.map((text) => makeToken(/\w/.test(text) ? 'word' : 'punctuation', text, from, false))],
    ];
    // Between `if (false) {}` and an `else`, a header holds more branches.
    if (tokens[place]?.text === 'else') return write(['else', 'if', '(', UNREAD_TEST, ')', ';']);
    if (directives[i - 1]?.name !== 'define') return [];
    const macros = directives
      .slice(0, i)
      .filter((own) => placeOf(own.from) === place)
      .flatMap((own) => scope.definedBy(own) ?? []);
    const last = macros.at(-1);
    if (!last?.params || !macros.some(({body}) => body.some(({text}) => text === '<<<'))) return [];
    // At the top of a file, such a macro is only defined for the functions below. Nor is it the header's if the file calls it.
    const end = directives.slice(i).find((own) => own.name === 'undef' && own.tokens[0]?.text === last.name);
    const depth = tokens.slice(0, place).reduce((sum, {text}) => sum + Number(text === '{') - Number(text === '}'), 0);
    if (!end || depth <= 0 || tokens.slice(place, placeOf(end.from)).some(({text}) => text === last.name)) return [];
    const words = [last.name, '(', ...last.params.flatMap((param, k) => (k > 0 ? [',', param] : param)), ')', ';'];
    return write(words);
  });
  return calls.reduceRight((all, [place, call]) => all.toSpliced(place, 0, ...call), tokens);
}
