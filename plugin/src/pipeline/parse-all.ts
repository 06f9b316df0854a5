import {unpackBodyOf} from '../link/entity.js';
import {IncludeGraph, type IncludeSearch} from '../link/includes.js';
import {toUnit} from '../link/index.js';
import type {Unit} from '../link/program.js';
import {append} from '../model/collections.js';
import type {Options} from '../model/options.js';
import {projectWideMacros, scanDirectives, type MacroTable} from '../parse/cpp/macros.js';
import {scanOperators} from '../parse/cpp/operators.js';
import {dialectOfPath} from '../parse/dialects/index.js';
import {packFacts, unpackFacts} from '../parse/packing.js';
import {digest, type FactsCache} from '../sources/cache.js';
import type {Source} from '../sources/read.js';
import type {ParseJob, ParseSetup} from './parse-job.js';
import {runJobs} from './pool.js';
import {endStage} from './stages.js';

export interface KeyedUnit {
  unit: Unit;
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

function planJobs(sources: Source[], scans: Scan[], search: IncludeSearch, {macros}: Options): ParseJob[] {
  const graph = new IncludeGraph(
    sources.map(({path}, i) => ({path, includes: scans[i]!.includes})),
    search,
  );
  const operators = sources.map(({text}, file) =>
    scanOperators(
      text,
      scans[file]!.defines.map((define) => define[1]),
    ),
  );
  const given = Object.values(macros).flatMap((body) => scanOperators(body, [body]));
  const homes = new Map<string, number[]>();
  operators.forEach((signs, file) => signs.forEach((sign) => append(homes, sign, file)));
  return sources.map(({path, text}, file) => {
    const signs = new Set(given);
    const company = graph.company(file);
    for (const [sign, files] of homes) if (files.some((home) => company.has(home))) signs.add(sign);
    return {
      path,
      text,
      visible: [graph.closure(file), company].map((files) =>
        files.list().filter((other) => other !== file && scans[other]!.defines.length > 0),
      ),
      operators: [...signs].sort(),
    };
  });
}

function setupOf(scans: Scan[], {macros, aliases, maxNesting, maxMacroTokens, maxParseSeconds}: Options): ParseSetup {
  const table: MacroTable = new Map();
  for (const [head, body] of Object.entries(macros)) append(table, /\w+/.exec(head)![0], [-1, `${head} ${body}`]);
  scans.forEach(({defines}, file) => defines.forEach((define) => append(table, define[0], [file, define[1]])));
  return {table, options: {aliases, maxNesting, maxMacroTokens, maxParseSeconds}};
}

/** For each file, a key that covers all that its facts depend on. */
function keysOf(jobs: ParseJob[], scans: Scan[], setup: ParseSetup, {macros}: Options): Map<string, string> {
  const everywhere = [...projectWideMacros(setup.table).values()].map((list) => list.map(([, text]) => text));
  const shared = digest(JSON.stringify([setup.options, macros, everywhere]));
  const defineKeys = scans.map(({defines}) => digest(JSON.stringify(defines)).slice(0, 11));
  return new Map(
    jobs.map(({path, text, visible, operators}) => [
      path,
      digest(
        shared,
        text,
        operators.join(' '),
        visible.map((files) => files.map((other) => defineKeys[other])).join(';'),
      ),
    ]),
  );
}

/** Each file as a unit, with its facts from the cache where they are still good. No file's failure stops the others. */
export async function parseAll(
  sources: Source[],
  search: IncludeSearch,
  options: Options,
  {cache, workers, onProgress}: ParseControls,
): Promise<KeyedUnit[]> {
  const scans = sources.map(({path, text}) => scanDirectives(dialectOfPath(path)!.language === 'cpp' ? text : ''));
  const setup = setupOf(scans, options);
  const jobs = planJobs(sources, scans, search, options);
  const keys = cache && keysOf(jobs, scans, setup, options);
  const indexes = new Map(sources.map(({path}, index) => [path, index]));
  const done = new Map<string, KeyedUnit>();
  const missing = jobs.filter(({path, text}) => {
    const key = keys?.get(path) ?? '';
    const packed = cache?.read(path, key);
    if (packed)
      done.set(path, {key, packed, unit: toUnit({path, text, facts: unpackFacts(packed)}, indexes.get(path)!)});
    return !packed;
  });
  endStage('plan');
  await runJobs(missing, setup, workers, ({path, text}, facts, sent) => {
    const key = keys?.get(path) ?? '';
    // A file may have been skipped because its worker died.
    const isSkipped = facts.problems.some(({rule}) => rule === 'skipped-file');
    const packed = cache && !isSkipped ? (sent ?? packFacts(facts)) : undefined;
    if (packed) cache!.write(path, key, packed);
    const unit = toUnit({path, text, facts}, indexes.get(path)!);
    // Linking will read these bodies, and by then no other core has work.
    unit.entities.forEach(unpackBodyOf);
    done.set(path, {key: isSkipped ? '' : key, packed, unit});
    onProgress?.(done.size, sources.length);
  });
  return sources.map(({path}) => done.get(path)!);
}
