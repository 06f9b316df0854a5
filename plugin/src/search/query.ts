/** The query language of the search box and the kernel index. It runs in the browser. */

const FILTERS = ['kind', 'dialect', 'library', 'uses', 'in', 'calls', 'has'] as const;
export type FilterName = (typeof FILTERS)[number];
export type Filter = [name: FilterName, value: string];

export interface Query {
  words: string[];
  /** In lower case, as the filters' values are. */
  phrases: string[];
  filters: Filter[];
}

const MAX_QUERY_LENGTH = 300;
const PIECE = new RegExp(`(?:(${FILTERS.join('|')}):(?!:))?(?:"([^"]*)"?|([^\\s"]*))`, 'gi');

export function parseQuery(text: string): Query {
  const query: Query = {words: [], phrases: [], filters: []};
  for (const [, filter, quoted, bare] of text.slice(0, MAX_QUERY_LENGTH).matchAll(PIECE)) {
    const value = (quoted ?? bare)?.trim();
    if (!value) continue;
    if (filter) query.filters.push([filter.toLowerCase() as FilterName, value.toLowerCase()]);
    else if (quoted) query.phrases.push(value.toLowerCase().replace(/\s+/g, ' '));
    else query.words.push(value);
  }
  return query;
}

export function hasFilter(text: string, [name, value]: Filter): boolean {
  return parseQuery(text).filters.some((filter) => filter[0] === name && filter[1] === value);
}

/** The query with this filter taken out if it is there, and otherwise put in. A kind, dialect or library replaces another. */
export function toggleFilter(text: string, [name, value]: Filter): string {
  const isExclusive = name === 'kind' || name === 'dialect' || name === 'library';
  const kept = text
    .split(/\s+/)
    .filter(
      (piece) =>
        piece &&
        (isExclusive ? !piece.toLowerCase().startsWith(`${name}:`) : piece.toLowerCase() !== `${name}:${value}`),
    );
  return [...kept, ...(hasFilter(text, [name, value]) ? [] : [`${name}:${value}`])].join(' ');
}

export const WORD = /[\p{L}\p{N}_]+/gu;

/** A word and its parts, in lower case: `warpReduce_sum` gives itself, `warp`, `reduce` and `sum`. */
export function termsOf(word: string): string[] {
  const parts = word.split(/_+|(?<=\p{Ll}|\d)(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u).filter(Boolean);
  // Chinese and Japanese have no spaces, so each character is a part.
  return [
    ...new Set(
      [word, ...parts, ...(word.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu) ?? [])].map((term) =>
        term.toLowerCase(),
      ),
    ),
  ];
}

/** Each two words in a row as one term. Those of comments are indexed, so that a phrase is found without reading all code. */
export function pairsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words.slice(1).map((word, i) => `:${words[i]} ${word}`);
}

/** The parts of a path or a qualified name. */
export function segmentsOf(place: string): string[] {
  return place.toLowerCase().split(/::|\//).filter(Boolean);
}

/** Whether `in:place` holds for something with this path and scope: whole folders, a file, or namespaces. */
export function isIn(place: string, path: string, scope: string): boolean {
  const wanted = `/${segmentsOf(place).join('/')}`;
  return [path, path.replace(/\.\w+$/, ''), scope.replaceAll('.', '/')].some((where) =>
    `/${segmentsOf(where).join('/')}/`.includes(`${wanted}/`),
  );
}
