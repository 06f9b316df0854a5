import {IncludeGraph, type IncludeSearch} from '../link/includes.js';
import type {ParsedSource} from '../link/index.js';
import {append} from '../model/collections.js';
import type {Options} from '../model/options.js';
import {scanDirectives, type MacroTable} from '../parse/cpp/macros.js';
import {dialectOfPath} from '../parse/dialects/index.js';
import {packFacts, unpackFacts} from '../parse/packing.js';
import {digest, type FactsCache} from '../sources/cache.js';
import type {Source} from '../sources/discover.js';
import type {ParseJob, ParseSetup} from './parse-job.js';
import {runJobs} from './pool.js';

export interface KeyedSource extends ParsedSource {
  /** Equal keys mean equal facts. Empty for facts that are not cached. */
  key: string;
  /** The facts as the cache has them. */
  packed?: string;
}

export interface ParseControls {
  cache?: FactsCache;
  /** How many threads parse beside this one. The default goes by the amount of text. */
  workers?: number;
  onProgress?: (done: number, total: number) => void;
}

type Scan = ReturnType<typeof scanDirectives>;

function planJobs(sources: Source[], scans: Scan[], search: IncludeSearch): ParseJob[] {
  const graph = new IncludeGraph(
    sources.map(({path}, i) => ({path, includes: scans[i]!.includes})),
    search,
  );
  return sources.map(({path, text}, file) => ({
    path,
    text,
    visible: [graph.closure(file), graph.company(file)].map((files) =>
      [...files].filter((other) => other !== file && scans[other]!.defines.length > 0),
    ),
  }));
}

function setupOf(scans: Scan[], {macros, aliases, maxNesting, maxMacroTokens, maxParseSeconds}: Options): ParseSetup {
  const table: MacroTable = new Map();
  for (const [head, body] of Object.entries(macros)) append(table, /\w+/.exec(head)![0], [-1, `${head} ${body}`]);
  scans.forEach(({defines}, file) => defines.forEach(([name, definition]) => append(table, name, [file, definition])));
  return {table, options: {aliases, maxNesting, maxMacroTokens, maxParseSeconds}};
}

/** For each file, a key that covers all that its facts depend on. */
function keysOf(jobs: ParseJob[], scans: Scan[], setup: ParseSetup, {macros}: Options): Map<string, string> {
  // Qualifier and namespace macros count even in files that don't include them.
  const everywhere = scans.flatMap(({defines}) =>
    defines.filter(([, definition]) => /^\w+\s.*(__|namespace)/s.test(definition)),
  );
  const shared = digest(JSON.stringify([setup.options, macros, everywhere]));
  const defineKeys = scans.map(({defines}) => digest(defines.join('\n')));
  return new Map(
    jobs.map(({path, text, visible}) => [
      path,
      digest(shared, text, visible.map((files) => files.map((other) => defineKeys[other])).join(';')),
    ]),
  );
}

/** Each file's facts, from the cache where they are still good. No file's failure stops the others. */
export async function parseAll(
  sources: Source[],
  search: IncludeSearch,
  options: Options,
  {cache, workers, onProgress}: ParseControls,
): Promise<KeyedSource[]> {
  const scans = sources.map(({path, text}) => scanDirectives(dialectOfPath(path)!.language === 'cpp' ? text : ''));
  const setup = setupOf(scans, options);
  const jobs = planJobs(sources, scans, search);
  const keys = cache && keysOf(jobs, scans, setup, options);
  const done = new Map<string, KeyedSource>();
  const missing = jobs.filter(({path, text}) => {
    const key = keys?.get(path) ?? '';
    const packed = cache?.read(path, key);
    if (packed) done.set(path, {path, text, key, packed, facts: unpackFacts(packed)});
    return !packed;
  });
  await runJobs(missing, setup, workers, ({path, text}, facts, sent) => {
    const key = keys?.get(path) ?? '';
    // A file that ran out of time may not on a quieter machine.
    const isSkipped = facts.problems.some(({rule}) => rule === 'skipped-file');
    const packed = cache && !isSkipped ? (sent ?? packFacts(facts)) : undefined;
    if (packed) cache!.write(path, key, packed);
    done.set(path, {path, text, key: isSkipped ? '' : key, packed, facts});
    onProgress?.(done.size, sources.length);
  });
  return sources.map(({path}) => done.get(path)!);
}
