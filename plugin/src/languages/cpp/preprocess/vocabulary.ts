/** What the tables say about a word. It is looked up once, and then travels with each of the word's tokens. */
import type {Dialect} from '../../../meaning/dialect.js';
import {DIALECTS, isClue, runtimeOf} from '../../../libraries/index.js';
import {memoize} from '../../../model/collections.js';
import {KEYWORDS, PLAIN_ATTRIBUTES, PLAIN_SPECIFIERS, TYPE_QUALIFIERS, UNEVALUATED} from './words.js';

export const IS_KEYWORD = 1;
export const IS_UNEVALUATED = 2;
/** In some dialect it is a word like `static` or `__device__`, which may be left out of what the grammar parses. */
export const MAY_BE_DISPENSABLE = 4;
/** It is a clue to some dialect. */
export const IS_CLUE = 8;
/** It is a name in some dialect's runtime API. */
export const IS_RUNTIME = 16;

export type Dispensable = 'specifier' | 'attribute' | 'qualifier' | 'extern' | 'template' | 'requires' | 'final';

/** The words that the grammar may do without, by how far each reaches. */
export const dispensableIn = memoize(({qualifiers = {}, attributes = {}}: Dialect): Map<string, Dispensable> => {
  const groups: [Iterable<string>, Dispensable][] = [
    [['override', 'final'], 'final'],
    [Object.keys(qualifiers), 'qualifier'],
    [[...PLAIN_SPECIFIERS, ...TYPE_QUALIFIERS], 'specifier'],
    [[...PLAIN_ATTRIBUTES, ...Object.keys(attributes)], 'attribute'],
    [['extern'], 'extern'],
    [['template'], 'template'],
    [['requires'], 'requires'],
  ];
  return new Map(groups.flatMap(([words, sort]) => [...words].map((word) => [word, sort] as const)));
});

const LISTED = new Map<string, number>();
for (const [words, trait] of [
  [KEYWORDS, IS_KEYWORD],
  [UNEVALUATED, IS_UNEVALUATED],
  [DIALECTS.flatMap((dialect) => [...dispensableIn(dialect).keys()]), MAY_BE_DISPENSABLE],
] as const)
  for (const word of words) LISTED.set(word, (LISTED.get(word) ?? 0) | trait);

export const traitsOf = memoize(
  (text: string): number => (LISTED.get(text) ?? 0) | (isClue(text) ? IS_CLUE : 0) | (runtimeOf(text) ? IS_RUNTIME : 0),
);
