/** The files of the search index, which the build writes and the browser reads a few at a time. */

/** Kinds in the order that they rank. */
export const KINDS = [
  'kernel',
  'device',
  'class',
  'host',
  'guide',
  'file',
  'enum',
  'macro',
  'variable',
  'alias',
  'field',
  'enumerator',
] as const;
export type Kind = (typeof KINDS)[number];

/** `index.json` */
export interface Manifest {
  /** Each distinct name, sorted. Records are numbered in this order. */
  names: string[];
  /** For each name, the index in KINDS of each of its records, as one base-36 digit. Those of tests and examples count on from the last kind. */
  kinds: string[];
  /** The first record of each `records/N.json`. */
  recordStarts: number[];
  /** The first term of each `terms/N.json`. */
  termStarts: string[];
}

/** Something that can be found. */
export interface SearchRecord {
  scope: string;
  path: string;
  href: string;
  /** Its description, or a guide section's text. */
  text: string;
  lines?: [first: number, last: number];
  /** The chunks of source that hold its lines: their address, the number of the first, and their first lines. */
  source?: [chunks: string, first: number, starts: number[]];
}

/** Where a term occurs in a record: in its text, in its path, or `IN_CODE` plus the line's distance from the first. */
export const IN_TEXT = 0;
export const IN_PATH = 1;
export const IN_CODE = 2;

/** For each term, pairs of numbers: the distance to the next record that has it, and where. Filters are terms too. */
export type TermShard = [term: string, postings: number[]][];

export function nicknameTermOf(name: string): string {
  return `is:${name.trim().toLowerCase()}`;
}

/** What stands between the parts of a description in a record's text, such as two parameters' comments. */
export const PART_BREAK = '\t\n';
