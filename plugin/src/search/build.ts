import {compareText, groupBy, memoize} from '../model/collections.js';
import {
  IN_CODE,
  IN_PATH,
  IN_TEXT,
  KINDS,
  nicknameTermOf,
  type Kind,
  type Manifest,
  type SearchRecord,
  type TermShard,
} from './format.js';
import {pairsOf, segmentsOf, termsOf, WORD, type Filter} from './query.js';

export interface Searchable {
  name: string;
  /** The other names that find it at once: a host name, or a launch's label. */
  nicknames?: string[];
  /** It lies in a test, a benchmark or an example, and so comes last. */
  isAuxiliary?: boolean;
  kind: Kind;
  record: SearchRecord;
  filters: Filter[];
  /** The lines of code that are its own, each with its distance from its first line. */
  code: [offset: number, text: string][];
  /** Its comments, with the same distances. A phrase may wrap over their lines. */
  comments?: [offset: number, text: string][];
}

/** Small enough that a page of hits, each from another file, is a small download. */
const RECORD_SHARD_BYTES = 16_000;
const TERM_SHARD_BYTES = 32_000;
const MAX_TERM_LENGTH = 80;

/** Cuts a list of JSON values into files of about this size. */
function toShards(items: string[], bytes: number): {starts: number[]; files: string[]} {
  const starts: number[] = [];
  let size = Infinity;
  items.forEach((item, i) => {
    if (size + item.length > bytes) {
      starts.push(i);
      size = 0;
    }
    size += item.length;
  });
  return {starts, files: starts.map((start, i) => `[${items.slice(start, starts[i + 1]).join()}]`)};
}

function toPostings(sorted: Searchable[]): TermShard {
  const listOf = memoize((term: string) => ({term, last: -1, postings: [] as number[]}));
  const used = new Set<ReturnType<typeof listOf>>();
  const listsOf = memoize((word: string) =>
    word.length > MAX_TERM_LENGTH || (/^(\d|0x)/.test(word) && word.length > 6) ? [] : termsOf(word).map(listOf),
  );
  sorted.forEach(({name, nicknames = [], kind, record, filters, code, comments = []}, id) => {
    const add = (list: ReturnType<typeof listOf>, where: number): void => {
      if (list.last === id) return;
      if (list.last < 0) used.add(list);
      list.postings.push(id - Math.max(0, list.last), where);
      list.last = id;
    };
    const addText = (text: string, where: number): void => {
      for (const word of text.match(WORD) ?? []) for (const list of listsOf(word)) add(list, where);
    };
    addText(`${name} ${record.text}`, IN_TEXT);
    for (const nickname of nicknames) add(listOf(nicknameTermOf(nickname)), IN_TEXT);
    for (const [offset, line] of code) addText(line, IN_CODE + offset);
    for (const pair of pairsOf(record.text)) add(listOf(pair), IN_TEXT);
    for (const [offset, comment] of comments) for (const pair of pairsOf(comment)) add(listOf(pair), IN_CODE + offset);
    if (kind === 'file' || kind === 'kernel') addText(record.path, IN_PATH);
    const places = [record.path, record.path.replace(/\.\w+$/, ''), record.scope.replaceAll('.', '/')].flatMap(
      segmentsOf,
    );
    for (const [filter, value] of [...filters, ...places.map((place): Filter => ['in', place])])
      add(listOf(`${filter}:${value.toLowerCase()}`), IN_TEXT);
  });
  return [...used].sort((a, b) => compareText(a.term, b.term)).map(({term, postings}) => [term, postings]);
}

/** The index as files, by their paths, and each record's number, by its address. */
export function buildIndex(searchables: Searchable[]): {
  files: [path: string, json: string][];
  numbers: Map<string, number>;
} {
  const sorted = [...searchables].sort(
    (a, b) => compareText(a.name, b.name) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
  );
  const byName = groupBy(sorted, ({name}) => name);
  const postings = toPostings(sorted);
  const records = toShards(
    sorted.map(({record}) => JSON.stringify(record)),
    RECORD_SHARD_BYTES,
  );
  const terms = toShards(
    postings.map((entry) => JSON.stringify(entry)),
    TERM_SHARD_BYTES,
  );
  const manifest: Manifest = {
    names: [...byName.keys()],
    kinds: [...byName.values()].map((group) =>
      group
        .map(({kind, isAuxiliary}) => (KINDS.indexOf(kind) + (isAuxiliary ? KINDS.length : 0)).toString(36))
        .join(''),
    ),
    recordStarts: records.starts,
    termStarts: terms.starts.map((start) => postings[start]![0]),
  };
  const files: [string, string][] = [
    ['index.json', JSON.stringify(manifest)],
    ...records.files.map((json, i): [string, string] => [`records/${i}.json`, json]),
    ...terms.files.map((json, i): [string, string] => [`terms/${i}.json`, json]),
  ];
  return {files, numbers: new Map(sorted.map(({record}, i) => [record.href, i]))};
}
