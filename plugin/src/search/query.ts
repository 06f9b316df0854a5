/** The query language of the search box and the kernel index. It runs in the browser. */

export const FILTERS = ['kind', 'dialect', 'library', 'uses', 'in', 'calls', 'reaches', 'may', 'has'] as const;
type FilterName = (typeof FILTERS)[number];
export type Filter = [name: FilterName, value: string];

export interface Query {
  words: string[];
  /** In lower case, as the filters' values are. */
  phrases: string[];
  filters: Filter[];
  /** What has a minus sign before it. */
  excludedFilters: Filter[];
  excludedWords: string[];
}

const MAX_QUERY_LENGTH = 300;
const PIECE = new RegExp(`(-(?=[a-z_]))?(?:(${FILTERS.join('|')}):(?!:))?(?:"([^"]*)"?|([^\\s"]*))`, 'gi');

/** Its words, phrases and filters, as they were typed. */
export function piecesOf(text: string): string[] {
  return (text.slice(0, MAX_QUERY_LENGTH).match(PIECE) ?? []).filter(Boolean);
}

export function parseQuery(text: string): Query {
  const query: Query = {words: [], phrases: [], filters: [], excludedFilters: [], excludedWords: []};
  for (const [, minus, name, quoted, bare] of text.slice(0, MAX_QUERY_LENGTH).matchAll(PIECE)) {
    const value = (quoted ?? bare)?.trim();
    if (!value) continue;
    if (name)
      (minus ? query.excludedFilters : query.filters).push([name.toLowerCase() as FilterName, value.toLowerCase()]);
    else if (quoted) query.phrases.push(value.toLowerCase().replace(/\s+/g, ' '));
    else (minus ? query.excludedWords : query.words).push(value);
  }
  return query;
}

/** Whether something passes a query's filters: one of each name, and none of those that are excluded. */
export function passes(
  {filters, excludedFilters}: Pick<Query, 'filters' | 'excludedFilters'>,
  has: (filter: Filter) => boolean,
): boolean {
  return (
    filters.every(([name]) => filters.some((filter) => filter[0] === name && has(filter))) && !excludedFilters.some(has)
  );
}

export function hasFilter(text: string, [name, value]: Filter): boolean {
  return parseQuery(text).filters.some((filter) => filter[0] === name && filter[1] === value);
}

/** The query with this filter taken out if it is there, and otherwise put in. */
export function toggleFilter(text: string, [name, value]: Filter): string {
  const kept = piecesOf(text).filter((piece) => piece.toLowerCase().replace(/^-/, '') !== `${name}:${value}`);
  return [...kept, ...(hasFilter(text, [name, value]) ? [] : [`${name}:${value}`])].join(' ');
}

export const WORD = /[\p{L}\p{N}_]+/gu;

/** Chinese and Japanese have no spaces, so each character is a part of a word. */
export const UNSPACED_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

/** A word and its parts, in lower case: `warpReduce_sum` gives itself, `warp`, `reduce` and `sum`. */
export function termsOf(word: string): string[] {
  const parts = word.split(/_+|(?<=\p{Ll}|\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u).filter(Boolean);
  return [...new Set([word, ...parts, ...(word.match(UNSPACED_CHARACTER) ?? [])].map((term) => term.toLowerCase()))];
}

/** A text's words in lower case, without the punctuation and the Markdown marks between them. */
export function plainWordsOf(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).map((word) => word.replace(/^_+|_+$/g, '')).filter(Boolean);
}

/** Each two words in a row as one term. Those of comments are indexed, so that a phrase is found without reading all code. */
export function pairsOf(text: string): string[] {
  const words = plainWordsOf(text);
  return words.slice(1).map((word, i) => `:${words[i]} ${word}`);
}

/** The parts of a path or a qualified name. */
export function segmentsOf(place: string): string[] {
  return place.toLowerCase().split(/::|\//).filter(Boolean);
}

/** Whether `in:place` holds for something with this path and scope: whole folders, a file, or namespaces. `/src` is only the one at the top. */
export function isIn(place: string, path: string, scope: string): boolean {
  const wanted = `/${segmentsOf(place).join('/')}`;
  if (place.startsWith('/')) return `/${path.toLowerCase()}/`.startsWith(`${wanted}/`);
  return [path, path.replace(/\.\w+$/, ''), scope.replaceAll('.', '/')].some((where) =>
    `/${segmentsOf(where).join('/')}/`.includes(`${wanted}/`),
  );
}
