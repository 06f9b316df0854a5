import {deserialize, serialize} from 'node:v8';
import type {FileFacts} from '../facts/file.js';
import {IncludeGraph, type IncludeSearch} from '../languages/cpp/includes/graph.js';
import {copyUsedCode} from '../languages/cpp/lowering/used-code.js';
import {projectWideMacros, type MacroTable} from '../languages/cpp/preprocess/macro-table.js';
import type {Directives} from '../languages/cpp/preprocess/scan.js';
import {scanOperators} from '../languages/cpp/preprocess/operators.js';
import {languageOf} from '../languages/index.js';
import {dialectOfPath} from '../libraries/index.js';
import type {ParsedSource} from '../link/units.js';
import {append, unique} from '../model/collections.js';
import type {Options} from '../model/options.js';
import {digest, type Cache} from '../sources/cache.js';
import type {Source} from '../sources/read.js';
import type {ParseJob, ParseSetup} from './parse-job.js';
import {runJobs} from './pool.js';
import {planShaderPrograms, type ProgramFile} from './shader-programs.js';
import {endStage} from './stages.js';

export interface ParseControls {
  cache?: Cache;
  /** How many threads parse beside this one. The default goes by the amount of text. */
  workers?: number;
  onProgress?: (done: number, total: number) => void;
}

/** For a header that Metal's files include and no host source does, their extension. */
function lentExtensions(sources: Source[], graph: IncludeGraph): (path: string) => string | undefined {
  const reachedBy = (test: (path: string) => unknown): [header: string, source: string][] =>
    sources.flatMap(({path}, file) =>
      test(path)
        ? graph
            .closure(file)
            .list()
            .map((other): [string, string] => [sources[other]!.path, path])
        : [],
    );
  const lent = new Map(reachedBy((path) => dialectOfPath(path)?.lendsDialect));
  for (const [header] of lent.size > 0 ? reachedBy((path) => /\.(c|cc|cpp|cxx|cu|hip)$/i.test(path)) : [])
    lent.delete(header);
  return (path) => lent.get(path)?.replace(/.*\./, '.');
}

function planJobs(sources: Source[], scans: Directives[], graph: IncludeGraph, {macros}: Options): ParseJob[] {
  const operators = sources.map(({text}, file) =>
    scanOperators(
      text,
      scans[file]!.defines.map((define) => define[1]),
    ),
  );
  const given = Object.values(macros).flatMap((body) => scanOperators(body, [body]));
  const homes = new Map<string, number[]>();
  operators.forEach((found, file) => found.forEach((operator) => append(homes, operator, file)));
  const lent = lentExtensions(sources, graph);
  return sources.map(({path, text, readAs = lent(path)}, file) => {
    const seen = new Set(given);
    const company = graph.company(file);
    const {headers, includers} = graph.before(file);
    for (const [operator, files] of homes) if (files.some((home) => company.has(home))) seen.add(operator);
    return {
      path,
      text,
      readAs,
      // Each shader is a program of its own, and what one defines before it includes a header is not for the others.
      visible: [
        graph.closure(file),
        ...(dialectOfPath(readAs ?? path)?.isShading ? [] : [headers, includers, company]),
      ].map((files) => files.list().filter((other) => other !== file && scans[other]!.defines.length > 0)),
      operators: [...seen].sort(),
    };
  });
}

function withFallbackMacros(options: Options, scans: Directives[]): Options {
  if (!options.doxygen) return options;
  const defined = new Set(scans.flatMap(({defines}) => defines.map((define) => define[0])));
  const needed = Object.entries(options.doxygen.fallbackMacros).filter(
    ([head]) => !defined.has(head.replace(/\(.*/, '')),
  );
  return {...options, macros: {...Object.fromEntries(needed), ...options.macros}};
}

/** Each macro goes with the position of its file. Those of the options have -1. */
function setupOf(
  scans: Directives[],
  {macros, aliases, maxNesting, maxMacroTokens, maxParseSeconds}: Options,
): ParseSetup {
  const table: MacroTable = new Map();
  for (const [head, body] of Object.entries(macros)) append(table, /\w+/.exec(head)![0], [-1, `${head} ${body}`]);
  scans.forEach(({defines}, file) =>
    defines.forEach(([name, text, isLate]) => append(table, name, [file, text, isLate])),
  );
  return {table, options: {aliases, maxNesting, maxMacroTokens, maxParseSeconds}};
}

/** For each file, a key that covers all that its facts depend on. */
function keysOf(jobs: ParseJob[], scans: Directives[], setup: ParseSetup, {macros}: Options): Map<string, string> {
  const everywhere = [...projectWideMacros(setup.table).values()].map((list) => list.map(([, text]) => text));
  const shared = digest(JSON.stringify([setup.options, macros, everywhere]));
  const defineKeys = scans.map(({defines}) => digest(JSON.stringify(defines)).slice(0, 11));
  return new Map(
    jobs.map(({path, text, readAs = '', visible, operators, defines = []}) => [
      path,
      digest(
        shared + readAs,
        text,
        operators.join(' '),
        defines.join('\n'),
        visible.map((files) => files.map((other) => defineKeys[other])).join(';'),
      ),
    ]),
  );
}

/** Each file with its facts, from the cache where they are still good. No file's failure stops the others. */
export async function parseAll(
  sources: Source[],
  search: IncludeSearch,
  given: Options,
  {cache, workers, onProgress}: ParseControls,
): Promise<ParsedSource[]> {
  const scans = sources.map(({path, text, readAs}) => languageOf(dialectOfPath(readAs ?? path)!).scan(text));
  const options = withFallbackMacros(given, scans);
  const setup = setupOf(scans, options);
  const graph = new IncludeGraph(
    sources.map(({path}, i) => ({path, includes: scans[i]!.includes})),
    search,
  );
  const ofFiles = planJobs(sources, scans, graph, options);
  const programs = planShaderPrograms(ofFiles, scans, graph, options);
  const jobs = [...ofFiles, ...unique([...programs.values()].flat().map(({job}) => job))];
  const keys = cache && keysOf(jobs, scans, setup, options);
  const done = new Map<string, FileFacts>();
  for (const [path, key] of keys ?? []) {
    const stored = cache!.read(path, key);
    if (stored) done.set(path, deserialize(stored) as FileFacts);
  }
  endStage('plan');
  await runJobs(
    jobs.filter(({path}) => !done.has(path)),
    setup,
    workers,
    ({path}, facts, serialized) => {
      // A file may have been skipped because its worker died.
      const isSkipped = facts.problems.some(({rule}) => rule === 'skipped-file');
      if (!isSkipped) cache?.write(path, keys!.get(path)!, serialized ?? serialize(facts));
      done.set(path, facts);
      onProgress?.(Math.floor((done.size * sources.length) / jobs.length), sources.length);
    },
  );
  // Linking uses facts up, and several shaders may share these.
  const copyOf = (files: ProgramFile[]): ParsedSource[] =>
    copyUsedCode(files.map(({job}) => done.get(job.path)!)).map((facts, i) => ({
      path: files[i]!.path,
      text: files[i]!.job.text,
      facts,
    }));
  return sources.map((source) => {
    const files = programs.get(source.path);
    return {...source, facts: done.get(source.path)!, program: files && ((): ParsedSource[] => copyOf(files))};
  });
}
