import type {Dialect} from '../../meaning/dialect.js';
import {recogniseDialect, runtimeOf} from '../../libraries/index.js';
import {implies} from '../../facts/conditions.js';
import type {FileFacts, Include} from '../../facts/file.js';
import {unique} from '../../model/collections.js';
import type {Conditions} from './preprocess/conditions.js';
import type {Token} from './preprocess/tokens.js';
import {IS_CLUE, IS_RUNTIME} from './preprocess/vocabulary.js';

/**
 * What a file's own words show of its dialect. An include or a call of a runtime counts only if the file's GPU code never
 * comes without it: a file that lies wholly in `#if USE_HIP` is HIP, and one with a special case for HIP is not.
 */
export function readDialectClues(
  byPath: Dialect,
  tokens: Token[],
  written: (Include & {at: number})[],
  conditions: Conditions,
): Pick<FileFacts, 'includes' | 'runtimes'> & {dialect: Dialect} {
  const telling = tokens.filter(
    ({traits}, i) => traits & IS_CLUE || (traits & IS_RUNTIME && tokens[i + 1]?.text === '('),
  );
  const clues = telling.filter(({traits}) => traits & IS_CLUE);
  const code = clues.length > 0 ? clues : [...tokens.slice(0, 1), ...tokens.slice(-1)];
  const needed = code.length > 0 ? unique(code.map(({at}) => conditions.conditionAt(at))) : [undefined];
  const isAlwaysThere = ({at}: {at: number}): boolean =>
    needed.every((condition) => implies(condition, conditions.conditionAt(at)));

  const includes = written.map(({at, ...include}) => (isAlwaysThere({at}) ? include : {...include, isOptional: true}));
  const calls = telling.filter((token) => token.traits & IS_RUNTIME && isAlwaysThere(token));
  return {
    dialect: recogniseDialect(
      byPath,
      unique(clues.map(({text}) => text)),
      includes.filter(({isOptional}) => !isOptional).map(({name}) => name),
    ),
    includes,
    runtimes: unique(calls.map(({text}) => runtimeOf(text)!.id)),
  };
}
