import {firstIndex, memoize, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {adviseOn, type Advice} from './advice.js';
import {readPasted, type Pasted} from './compiled-names.js';
import {
  IN_CODE,
  IN_TEXT,
  KINDS,
  nicknameTermOf,
  PART_BREAK,
  type Kind,
  type Manifest,
  type SearchRecord,
  type TermShard,
} from './format.js';
import {NameMatcher, Tier} from './names.js';
import {
  isIn,
  pairsOf,
  parseQuery,
  passes,
  plainWordsOf,
  segmentsOf,
  UNSPACED_CHARACTER,
  WORD,
  type Filter,
  type Query,
} from './query.js';

export interface Hit {
  name: string;
  scope: string;
  kind: Kind;
  path: string;
  href: string;
  /** A sentence of its description, or the line of code that matched. */
  snippet: string;
  line?: number;
  /** Its first and last lines. */
  lines?: [number, number];
}

export interface Results {
  hits: Hit[];
  hasMore: boolean;
  /** What to highlight. */
  marks: string[];
  /** Unknown where each hit must be checked against its text. */
  total?: number;
  /** The numbers of all the records that match, but for their phrases and the order of an `in:`'s parts. */
  records: number[];
  advice?: Advice;
}

/** Records by their numbers, with where each has the term. */
type Postings = Map<number, number>;

interface Candidate {
  id: number;
  score: number;
  where?: number;
  /** Where it has the pairs of a phrase's words. */
  places?: number[];
}

/** The tier of a guess at a typo where the word is in the code as it was typed. It comes after the tests' own matches. */
const UNLIKELY = 2 * Tier.text + 1;
/** Past so many records of a name that only resembles the query, the others come after the other names. */
const FIRST_NAMESAKES = 3;
const NAMESAKE_DISTANCE = 500;
const SNIPPET_LENGTH = 160;
/** How many records are read to test a phrase before the search gives up. */
const MAX_TESTED = 300;
/** For each hit that is asked for, how many pieces of source may be fetched to test a phrase. */
const CHUNKS_PER_HIT = 2;

const isPlace = ([name]: Filter): boolean => name === 'in';
const flatten = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');

/** Marks and punctuation may stand between a phrase's words, unless it is code, as `i += 2` is. */
function hasPhrase(text: string, phrase: string): boolean {
  const isProse = !/[=+*<>&|[\]]/.test(phrase) && plainWordsOf(phrase).length > 1;
  return (
    flatten(text).includes(phrase) || (isProse && plainWordsOf(text).join(' ').includes(plainWordsOf(phrase).join(' ')))
  );
}

function intersect(lists: Postings[]): Postings {
  const [rarest = new Map<number, number>(), ...others] = [...lists].sort((a, b) => a.size - b.size);
  return others.length === 0 ? rarest : new Map([...rarest].filter(([id]) => others.every((list) => list.has(id))));
}

function excerpt(text: string, marks: string[]): string {
  const flat = text.split(PART_BREAK).filter(Boolean).join(' · ').replace(/\s+/g, ' ').trim();
  const at = marks.map((mark) => flat.toLowerCase().indexOf(mark)).find((index) => index >= 0) ?? 0;
  const from = at < SNIPPET_LENGTH / 2 ? 0 : flat.lastIndexOf(' ', at - 30) + 1;
  return `${from > 0 ? '…' : ''}${flat.slice(from, from + SNIPPET_LENGTH)}${flat.length > from + SNIPPET_LENGTH ? '…' : ''}`;
}

/** The entry shows the variant that the address names. */
function withVariant(hit: Hit, {name, variant}: Pasted): Hit {
  const isNamed =
    hit.kind === 'kernel' && `::${name}`.endsWith(`::${hit.name.replace(/ \(.*/, '')}`) && hit.line === undefined;
  return isNamed ? {...hit, href: hit.href.replace('#', `?variant=${encodeURIComponent(variant!.join(';'))}#`)} : hit;
}

/** Answers queries from the index files, and fetches only those that a query needs. */
export class SearchEngine {
  private readonly matcher: NameMatcher;
  /** The first record of each name. */
  private readonly firsts: number[] = [];
  private readonly kinds: Uint8Array;
  private demangler: Promise<(name: string) => string> | undefined;
  /** The key is `=term` for that term alone, or `*term` for all that start with it. */
  private readonly postingsOf = memoize((key: string) => this.readPostings(key.slice(1), key[0] === '*'));

  /** `load` gives the JSON at an address, and `base` is the address of the index. */
  static async open(load: (address: string) => Promise<unknown>, base: string): Promise<SearchEngine> {
    return new SearchEngine((await load(`${base}/index.json`)) as Manifest, load, base);
  }

  private constructor(
    private readonly manifest: Manifest,
    private readonly load: (address: string) => Promise<unknown>,
    private readonly base: string,
  ) {
    this.matcher = new NameMatcher(manifest.names);
    let count = 0;
    for (const kinds of manifest.kinds) {
      this.firsts.push(count);
      count += kinds.length;
    }
    this.kinds = Uint8Array.from(manifest.kinds.join(''), (digit) => parseInt(digit, 36));
  }

  private async loadDemangler(): Promise<(name: string) => string> {
    const [{openDemangler}, base64] = await Promise.all([
      import('../model/demangler.js'),
      this.load(`${this.base}/demangler.json`),
    ]);
    return openDemangler(Uint8Array.from(atob(base64 as string), (byte) => byte.charCodeAt(0)));
  }

  private async shardsFrom(term: string, isPrefix: boolean): Promise<TermShard> {
    const {termStarts} = this.manifest;
    const first = Math.max(0, firstIndex(termStarts, (start) => start > term) - 1);
    const numbers = isPrefix && termStarts[first + 1]?.startsWith(term) ? [first, first + 1] : [first];
    return ((await Promise.all(numbers.map((n) => this.load(`${this.base}/terms/${n}.json`)))) as TermShard[]).flat();
  }

  private async readPostings(term: string, isPrefix: boolean): Promise<Postings> {
    const postings: Postings = new Map();
    const fits = ([other]: TermShard[number]): boolean =>
      isPrefix ? other.startsWith(term) && !other.includes(':') : other === term;
    for (const [, pairs] of (await this.shardsFrom(term, isPrefix)).filter(fits)) {
      let id = 0;
      for (let i = 0; i < pairs.length; i += 2) {
        id += pairs[i]!;
        if (!postings.has(id)) postings.set(id, pairs[i + 1]!);
      }
    }
    return postings;
  }

  private async record(id: number): Promise<SearchRecord> {
    const shard = firstIndex(this.manifest.recordStarts, (start) => start > id) - 1;
    return ((await this.load(`${this.base}/records/${shard}.json`)) as SearchRecord[])[
      id - this.manifest.recordStarts[shard]!
    ]!;
  }

  /** The record's lines of code, from the chunks that hold the `likely` ones, or from its first chunks. */
  private async code({source, lines}: SearchRecord, likely: number[]): Promise<[line: number, text: string][]> {
    if (!source || !lines) return [];
    const [chunks, first, starts] = source;
    const wanted =
      likely.length === 0
        ? [...starts.keys()].slice(0, 4)
        : unique(likely.map((line) => firstIndex(starts, (start) => start > line) - 1)).sort((a, b) => a - b);
    const texts = await Promise.all(
      wanted.map(async (i) =>
        ((await this.load(`${chunks}/${first + i}.json`)) as {text: string}).text
          .split('\n')
          .map((text, n): [number, string] => [starts[i]! + n, text]),
      ),
    );
    return texts.flat().filter(([number]) => number >= lines[0] && number <= lines[1]);
  }

  /** The values that a filter has in this project, as far as they lie near this one in the index. */
  private async valuesNear([name, value]: Filter): Promise<string[]> {
    if (name === 'kind') return [...KINDS, 'function'];
    const shards = await Promise.all([`${name}:`, `${name}:${value}`].map((term) => this.shardsFrom(term, true)));
    return unique(shards.flat().flatMap(([term]) => (term.startsWith(`${name}:`) ? term.slice(name.length + 1) : [])));
  }

  private async testFor([name, value]: Filter): Promise<(id: number) => boolean> {
    const kinds: string[] = value === 'function' ? ['kernel', 'device', 'host'] : [value];
    if (name === 'kind') return (id) => kinds.includes(KINDS[this.kinds[id]! % KINDS.length]!);
    const terms = name === 'in' ? segmentsOf(value) : [shortNameOf(value)];
    const lists = await Promise.all(terms.map((term) => this.postingsOf(`=${name}:${term}`)));
    return (id) => lists.every((list) => list.has(id));
  }

  /** The index has a place's parts and not their order, so a record has the last word on `in:`. */
  private async allowedBy({
    filters,
    excludedFilters = [],
    excludedWords = [],
  }: Partial<Query> & Pick<Query, 'filters'>): Promise<(id: number) => boolean> {
    const sure = {filters, excludedFilters: excludedFilters.filter(([name]) => name !== 'in')};
    const tests = new Map(
      await Promise.all(
        [...filters, ...sure.excludedFilters].map(async (filter) => [filter, await this.testFor(filter)] as const),
      ),
    );
    const unwanted = await Promise.all(excludedWords.map((word) => this.postingsOf(`=${word.toLowerCase()}`)));
    return (id) => passes(sure, (filter) => tests.get(filter)!(id)) && !unwanted.some((list) => list.has(id));
  }

  private recordsNamed(name: string): number[] {
    const {names, kinds} = this.manifest;
    const at = firstIndex(names, (other) => other >= name);
    return names[at] === name ? Array.from(kinds[at]!, (_, i) => this.firsts[at]! + i) : [];
  }

  /** `names` are what a record may be called in full, the likeliest first. */
  private async rank(query: Query, names: string[]): Promise<Candidate[]> {
    const {words, phrases, filters, excludedFilters} = query;
    const terms = [...words, ...phrases]
      .flatMap((text) => text.toLowerCase().match(WORD) ?? [])
      .flatMap((term) => term.match(UNSPACED_CHARACTER) ?? term);
    // `ns::name` is the name, in that namespace.
    const scopes = words.flatMap((word): Filter[] =>
      /.::./.test(word) ? [['in', word.slice(0, word.lastIndexOf('::'))]] : [],
    );
    const [isAllowed, isInScope, pairs, lists] = await Promise.all([
      this.allowedBy(query),
      this.allowedBy({filters: scopes}),
      Promise.all(phrases.flatMap(pairsOf).map((pair) => this.postingsOf(`=${pair}`))),
      // The last word may be half typed.
      Promise.all(
        terms.map((term, i) =>
          this.postingsOf((i === terms.length - 1 && term.length > 2 && phrases.length === 0 ? '*' : '=') + term),
        ),
      ),
    ]);
    const candidates = new Map<number, Candidate>();
    // Unless it is named exactly, a test or an example comes after all that the product has.
    const tierOf = (id: number, tier: number): number =>
      tier > Tier.exact && this.kinds[id]! >= KINDS.length ? Tier.text + tier : tier;
    const add = (id: number, tier: number, distance: number, where?: number): unknown =>
      !candidates.has(id) &&
      isAllowed(id) &&
      candidates.set(id, {
        id,
        where,
        // The lowest comes first: by tier, then by kind (twice over, for tests and examples), then by distance.
        score: (tierOf(id, tier) * 2 * KINDS.length + this.kinds[id]!) * 1000 + Math.min(distance, 999),
      });
    const [nicknamed, reaching] = await Promise.all([
      Promise.all(names.map((name) => this.postingsOf(`=${nicknameTermOf(name)}`))),
      words.length === 1 && /^[\w:.]+$/.test(words[0]!)
        ? this.postingsOf(`=reaches:${words[0]!.toLowerCase().replace(/.*[:.]/, '')}`)
        : undefined,
    ]);
    // A functor's title with its tag says more than its class's name does.
    for (const title of names.slice(0, -1)) for (const id of this.recordsNamed(title)) add(id, Tier.exact, -2);
    nicknamed.forEach((list, i) => list.forEach((_, id) => add(id, Tier.exact, i < names.length - 1 ? -2 : 0.5)));
    for (const id of this.recordsNamed(names.at(-1) ?? '')) add(id, Tier.exact, 0);
    // `Robot.move` is a method of that class, and `move.cu` no such thing.
    const [, holder, member = ''] = /^([\w.]+)\.(\w+)$/.exec(names.at(-1) ?? '') ?? [];
    if (holder && this.recordsNamed(member).length > 0) {
      const isInHolder = await this.testFor(['in', shortNameOf(holder).toLowerCase()]);
      for (const id of this.recordsNamed(member).filter(isInHolder)) add(id, Tier.exact, 0);
    }
    const inText = intersect(lists);
    const isSpeltRight = inText.size > 0;
    for (const {name, tier, distance} of words.length > 0
      ? this.matcher.match(words.map((word) => word.replace(/.*::(?=.)|\(\)$/g, '')))
      : []) {
      // A word that the code has just as it was typed is no typo.
      const rank = tier !== Tier.partTypo ? tier : isSpeltRight ? UNLIKELY : Tier.typo;
      for (let id = this.firsts[name]!; id < this.firsts[name]! + this.manifest.kinds[name]!.length; id++)
        if (isInScope(id) && (rank <= Tier.text || !inText.has(id)))
          add(id, rank, distance + (id - this.firsts[name]! < FIRST_NAMESAKES ? 0 : NAMESAKE_DISTANCE));
    }
    // An intrinsic is no symbol, and whoever types its name wants the kernels that use it.
    if (this.recordsNamed(words[0] ?? '').length === 0)
      reaching?.forEach((_, id) => add(id, Tier.partTypo, 0, inText.get(id)));
    for (const [id, where] of intersect(pairs))
      if (words.length === 0 || inText.has(id)) add(id, Tier.partTypo, 0, where);
    for (const candidate of candidates.values())
      candidate.places = pairs.flatMap((list) => list.get(candidate.id) ?? []);
    for (const [id, where] of inText) {
      const places = lists.map((list) => list.get(id));
      // Words that share a line are likelier to be a phrase.
      add(id, Tier.text, places.filter((place) => place !== IN_TEXT).length + new Set(places).size, where);
    }
    if (terms.length === 0 && filters.length + excludedFilters.length > 0)
      this.kinds.forEach((_, id) => add(id, Tier.text, 0));
    return [...candidates.values()].sort((a, b) => a.score - b.score || a.id - b.id);
  }

  private async toHit(
    {id, where, places = []}: Candidate,
    {phrases, filters, excludedFilters}: Query,
    marks: string[],
    mayFetch: (record: SearchRecord) => boolean,
  ): Promise<Hit | undefined> {
    const record = await this.record(id);
    const {scope, path, href, text, lines} = record;
    const byPlace = {filters: filters.filter(isPlace), excludedFilters: excludedFilters.filter(isPlace)};
    if (!passes(byPlace, ([, value]) => isIn(value, path, scope))) return undefined;
    const name = this.manifest.names[firstIndex(this.firsts, (first) => first > id) - 1]!;
    const hit: Hit = {
      name,
      scope,
      kind: KINDS[this.kinds[id]! % KINDS.length]!,
      path,
      href,
      lines,
      // A parameter's comment is no summary of a name that has matched.
      snippet: where === undefined ? excerpt(text.split(PART_BREAK)[0]!, []) : excerpt(text, marks),
    };
    const missing = phrases.filter((phrase) => !hasPhrase(`${name} ${text}`, phrase));
    const first =
      missing.length === 0 && where !== undefined && where >= IN_CODE ? lines![0] + where - IN_CODE : undefined;
    if (missing.length === 0 && first === undefined) return hit;
    const likely = places.flatMap((place) => (place >= IN_CODE ? lines![0] + place - IN_CODE : []));
    if (missing.length > 0 && likely.length === 0 && !mayFetch(record)) return undefined;
    const code = await this.code(record, first === undefined ? likely : [first]);
    if (!missing.every((phrase) => hasPhrase(code.map(([, written]) => written).join(' '), phrase))) return undefined;
    // Of a phrase that wraps, a line has only some of the pairs.
    const sought = missing.length > 0 ? [...missing, ...missing.flatMap(pairsOf).map((pair) => pair.slice(1))] : marks;
    const count = ([, written]: [number, string]): number =>
      sought.filter((mark) => flatten(written).includes(mark)).length;
    const [line, written] = code
      .filter(([number]) => number >= (first ?? 0))
      .reduce((best, next) => (count(next) > count(best) ? next : best));
    return {...hit, line, snippet: excerpt(written, marks), href: `${href.replace(/#.*/, '')}?view=source#L${line}`};
  }

  /** With a limit of 0, only the numbers of the matching records are found. */
  async search(text: string, limit: number): Promise<Results> {
    const results = await this.find(text, limit);
    const project = {
      hasHits: async (other: string) => (await this.find(other, 1)).hits.length > 0,
      count: async (other: string) => (await this.find(other, 0)).records.length,
      valuesNear: (filter: Filter) => this.valuesNear(filter),
    };
    const isEmpty = limit > 0 ? results.hits.length === 0 : results.records.length === 0;
    return {...results, advice: await adviseOn(text, isEmpty, project)};
  }

  private async find(text: string, limit: number): Promise<Results> {
    const pasted = await readPasted(text, () => (this.demangler ??= this.loadDemangler()));
    const query = parseQuery(pasted?.name ?? text);
    const marks = [...query.phrases, ...query.words.flatMap((word) => word.toLowerCase().split('::'))].filter(Boolean);
    const candidates = await this.rank(
      query,
      query.words.length > 0 ? [...(pasted?.titles ?? []), query.words.join(' ')] : [],
    );
    const hits: Hit[] = [];
    let tested = 0;
    const wanted = new Set<string>();
    const mayFetch = ({source}: SearchRecord): boolean => {
      const chunk = `${source?.[0]} ${source?.[1]}`;
      wanted.add(chunk);
      return [...wanted].indexOf(chunk) < limit * CHUNKS_PER_HIT;
    };
    while (hits.length < limit && tested < Math.min(candidates.length, limit + MAX_TESTED)) {
      const batch = candidates.slice(tested, (tested += limit - hits.length));
      hits.push(
        ...(await Promise.all(batch.map((candidate) => this.toHit(candidate, query, marks, mayFetch)))).filter(
          (hit) => hit !== undefined,
        ),
      );
    }
    const hasMore = tested < candidates.length || wanted.size > limit * CHUNKS_PER_HIT;
    const isSure = query.phrases.length === 0 && ![...query.filters, ...query.excludedFilters].some(isPlace);
    return {
      hits: pasted?.variant ? hits.map((hit) => withVariant(hit, pasted)) : hits,
      hasMore,
      marks,
      total: !hasMore ? hits.length : isSure ? candidates.length : undefined,
      records: candidates.map(({id}) => id),
    };
  }
}
