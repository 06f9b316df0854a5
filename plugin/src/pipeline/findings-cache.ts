import {noFindings, type Findings} from '../link/findings.js';
import type {IncludeSearch} from '../link/includes.js';
import type {Entity, Unit} from '../link/program.js';
import {append, groupBy, memoize, reachable} from '../model/collections.js';
import type {FileFacts} from '../parse/facts.js';
import {unpackFacts} from '../parse/packing.js';
import {digest, type FactsCache} from '../sources/cache.js';
import {bodiesStay, frameOf, usersOf, wordFor, wordsThatDiffer} from './edits.js';
import type {KeyedUnit} from './parse-all.js';

/** No source file has this name. */
const SLOT = '';
/** Comparing more files with their old selves would cost more than it could save. */
const MAX_EDITED = 50;

/** One file's line in the cache: the key of the facts that were linked, and the findings as JSON. */
type Entry = [key: string, findings: string];

/** A function, in terms that outlast an edit to another name in its file. */
type Address = [file: number, word: string, namesake: number];

/** Findings with each function as an index into a list of addresses. */
type Stored = Omit<Findings, 'reaches' | 'edges'> & {
  reaches: [index: number, line: number, callees: number[], isLaunch: boolean, isAmbiguous?: boolean][];
  edges?: [to: number, line: number, isAmbiguous?: boolean, isReference?: boolean][];
};

function functionsOf({entities}: Unit): Entity[] {
  return entities.filter(({findings}) => findings);
}

/** Keeps what was found in each function from one run to the next, unless an edit bears on it. */
export class FindingsCache {
  private readonly key: string;
  private readonly entries: Entry[];
  /** The paths of the files whose entries no longer hold. */
  private readonly outdated: Set<string>;
  /** The edited files, if all their functions still do what they did. One that does not may be called by any other. */
  private moved: string[] = [];
  private readonly units: Unit[];
  private namesakes: Map<string, Entity[]>[] = [];

  constructor(
    private readonly cache: FactsCache,
    private readonly sources: KeyedUnit[],
    search: IncludeSearch,
  ) {
    this.units = sources.map(({unit}) => unit);
    this.key = digest(JSON.stringify([search, frameOf(this.units)]));
    this.entries =
      cache
        .read(SLOT, this.key)
        ?.split('\n')
        .map((line) => line.split('\t') as Entry) ?? [];
    this.outdated = new Set(this.findOutdated().map(({unit}) => unit.path));
  }

  private findOutdated(): KeyedUnit[] {
    const {sources, entries} = this;
    const edits = sources.flatMap((source, i) =>
      entries[i]?.[0] === source.key ? [] : [{source, key: entries[i]?.[0] ?? ''}],
    );
    if (edits.length > MAX_EDITED) return sources;
    const versions = edits.map(({source: {unit, packed}, key}) => ({
      path: unit.path,
      texts: [this.cache.read(unit.path, key), packed],
    }));
    if (versions.some(({texts}) => texts.includes(undefined))) return sources;
    const pairs = versions.map(({texts}) => texts.map((text) => unpackFacts(text!)) as [FileFacts, FileFacts]);
    const words = pairs.flatMap((pair) => wordsThatDiffer(...pair));
    if (words.length === 0 && pairs.every((pair) => bodiesStay(...pair))) this.moved = versions.map(({path}) => path);
    // Python's names are bound by imports and decorators, which are not followed here.
    const python = sources.filter(({unit}) => unit.dialect.language === 'python');
    return [...edits.map(({source}) => source), ...python, ...usersOf(words, sources)];
  }

  /** Gives the functions the findings that still hold. The units must not be linked yet. */
  restore(): void {
    const {units} = this;
    this.namesakes = units.map((unit) =>
      groupBy(
        unit.entities.filter(({kind}) => kind === 'function'),
        wordFor,
      ),
    );
    for (const unit of units) if (!this.outdated.has(unit.path)) this.restoreUnit(unit);
    this.forgetAccess();
  }

  private restoreUnit(unit: Unit): void {
    const [addresses, stored] = JSON.parse(this.entries[unit.index]![1]) as [Address[], Stored[]];
    const functions = addresses.map(([file, word, namesake]) => this.namesakes[file]!.get(word)![namesake]!);
    functionsOf(unit).forEach((from, i) => {
      const {reaches, edges} = stored[i]!;
      from.findings = Object.assign(noFindings(), stored[i], {
        reaches: reaches.map(([index, line, callees, isLaunch, isAmbiguous]) => ({
          callees: callees.map((callee) => functions[callee]!),
          isAmbiguous: isAmbiguous ?? undefined,
          index,
          line,
          isLaunch,
        })),
        edges: edges?.map(([to, line, isAmbiguous, isReference]) => ({
          from,
          to: functions[to]!,
          line,
          isAmbiguous: isAmbiguous ?? undefined,
          isReference: isReference ?? undefined,
        })),
      });
    });
  }

  /** What a function does with its parameters depends on all that it calls. */
  private forgetAccess(): void {
    const callers = new Map<Entity, Entity[]>();
    for (const from of this.units.flatMap(functionsOf))
      for (const {callees} of from.findings!.reaches ?? []) for (const callee of callees) append(callers, callee, from);
    const starts = this.units
      .filter(({path}) => this.outdated.has(path) && !this.moved.includes(path))
      .flatMap(functionsOf);
    const forgotten = reachable(starts, (fn) => callers.get(fn) ?? []);
    // The effects of functions that call each other are found together, and so must be forgotten together.
    const moved = this.units.filter(({path}) => this.moved.includes(path)).flatMap(functionsOf);
    const inCircles = (fn: Entity): Entity[] => callers.get(fn)?.filter(({findings}) => findings!.isCircular) ?? [];
    for (const fn of reachable(moved, inCircles)) forgotten.add(fn);
    for (const {findings, unit} of forgotten) {
      findings!.effects = findings!.access = findings!.isCircular = undefined;
      this.outdated.add(unit.path);
    }
  }

  private toJson(unit: Unit, addressOf: Map<Entity, Address>): string {
    const addresses: Address[] = [];
    const indexOf = memoize((fn: Entity) => addresses.push(addressOf.get(fn)!) - 1);
    const stored = functionsOf(unit).map(({findings}): Stored => ({
      ...findings,
      reaches: findings!.reaches!.map(({index, line, callees, isLaunch, isAmbiguous}) => [
        index,
        line,
        callees.map(indexOf),
        isLaunch,
        isAmbiguous,
      ]),
      edges: findings!.edges?.map(({to, line, isAmbiguous, isReference}) => [
        indexOf(to),
        line,
        isAmbiguous,
        isReference,
      ]),
    }));
    return JSON.stringify([addresses, stored]);
  }

  save(): void {
    if (this.outdated.size === 0) return;
    const addressOf = new Map<Entity, Address>();
    this.namesakes.forEach((groups, file) =>
      groups.forEach((group, word) => group.forEach((fn, i) => addressOf.set(fn, [file, word, i]))),
    );
    const lines = this.sources.map(
      ({unit, key}, i) =>
        `${key}\t${this.outdated.has(unit.path) ? this.toJson(unit, addressOf) : this.entries[i]![1]}`,
    );
    this.cache.write(SLOT, this.key, lines.join('\n'));
  }
}
