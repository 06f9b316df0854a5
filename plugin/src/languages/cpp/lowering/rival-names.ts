/** Of a macro's rival definitions only one is expanded, and another may name other variables. */
import {uniqueBy} from '../../../model/collections.js';
import type {Macro} from '../preprocess/definition.js';
import {makeToken, type Token, type Written} from '../preprocess/tokens.js';
import {IS_KEYWORD} from '../preprocess/vocabulary.js';
import type {Preprocessed} from './lowering.js';

function variablesIn(tokens: Token[]): Token[] {
  return tokens.filter(
    ({kind, traits}, i) =>
      kind === 'word' &&
      !(traits & IS_KEYWORD) &&
      !/^(\.|->|::|##?)$/.test(tokens[i - 1]?.text ?? '') &&
      !/^(\(|::|##)$/.test(tokens[i + 1]?.text ?? ''),
  );
}

const callsIn = (written: Written | undefined): Written[] => (written ? [written, ...callsIn(written.inner)] : []);

/** The arguments of a macro that writes a directive are its clauses, and no variables: `OFFLOAD(atomic update)`. */
function rivalsOf(macro: Macro | undefined): Macro[] {
  const rivals = macro?.rivals ?? [];
  return rivals.some(({body}) => body.some(({text}) => /^_+pragma$/i.test(text))) ? [] : rivals;
}

/** `n` in `BOUND(N, n)`, where one `#if` branch has `#define BOUND(fixed, given) fixed` and the other takes `given`. */
export function rivalNamesIn(code: Token[], {macroAt}: Preprocessed): Token[] {
  const named = code.flatMap(({text, at, origin}) =>
    [{name: text, tokens: [], from: 0, to: 0}, ...callsIn(origin.written)].flatMap(({name, tokens, from, to}) =>
      rivalsOf(macroAt(name, at))
        .flatMap(({body, params = []}) => [
          ...variablesIn(body).filter((word) => !params.includes(word.text)),
          ...variablesIn(tokens.slice(from, to)),
        ])
        .filter((word) => !macroAt(word.text, at))
        .map((word) => makeToken('word', word.text, at, true)),
    ),
  );
  return uniqueBy(named, ({text}) => text).filter(({text}) => !code.some((token) => token.text === text));
}
