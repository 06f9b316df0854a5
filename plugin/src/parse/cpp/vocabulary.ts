/** What the tables say about a word. It is looked up once, and then travels with each of the word's tokens. */
import {DIALECTS, isTelling} from '../dialects/index.js';
import {KEYWORDS, PLAIN_ATTRIBUTES, PLAIN_SPECIFIERS, TYPE_QUALIFIERS, UNEVALUATED} from './words.js';

export const IS_KEYWORD = 1;
export const IS_UNEVALUATED = 2;
/** The grammar does without it, in some dialect. */
export const MAY_BE_DISPENSABLE = 4;
/** It is a sign of some dialect. */
export const IS_TELLING = 8;

const DISPENSABLE = [
  ...['override', 'final', 'template', 'requires'],
  ...PLAIN_SPECIFIERS,
  ...TYPE_QUALIFIERS,
  ...PLAIN_ATTRIBUTES,
  ...DIALECTS.flatMap(({qualifiers, attributes}) => Object.keys({...qualifiers, ...attributes})),
];

const LISTED = new Map<string, number>();
for (const [words, trait] of [
  [KEYWORDS, IS_KEYWORD],
  [UNEVALUATED, IS_UNEVALUATED],
  [DISPENSABLE, MAY_BE_DISPENSABLE],
] as const)
  for (const word of words) LISTED.set(word, (LISTED.get(word) ?? 0) | trait);

export function traitsOf(text: string): number {
  return (LISTED.get(text) ?? 0) | (isTelling(text) ? IS_TELLING : 0);
}
