import path from 'node:path';
import {Analysis} from '../analyze/index.js';
import {isSourceFile} from '../dialects/index.js';
import {assignAddresses, hasGpuCode} from '../link/addresses.js';
import {link} from '../link/index.js';
import type {Program} from '../link/program.js';
import {findUnread} from '../link/unread.js';
import {compareDiagnostics, formatDiagnostic, plural, UsageError} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import {FactsCache} from '../sources/cache.js';
import {listFiles} from '../sources/discover.js';
import {readSources} from '../sources/read.js';
import {completeDocs, type Writings} from './complete-docs.js';
import {parseAll, type ParseControls} from './parse-all.js';
import {endStage} from './stages.js';

/** A folder, read and linked. */
export interface Project extends Writings {
  folder: string;
  options: Options;
  program: Program;
  analysis: Analysis;
  /** The page path of each file with a page, and of each folder above one. */
  pagePaths: Map<string, string>;
}

export interface LoadControls extends Omit<ParseControls, 'cache'> {
  /** Names the cache, for a folder whose own path is temporary. */
  cacheName?: string;
}

/** The stages in order: find, read, plan, parse, link, analyze. */
export async function loadProject(
  folder: string,
  options: Options,
  {cacheName = folder, ...controls}: LoadControls = {},
): Promise<Project> {
  const {files, diagnostics: unlisted} = await listFiles(folder, options, isSourceFile);
  const {sources, diagnostics} = readSources(folder, files.filter(isSourceFile), options);
  endStage('read');
  const search = {root: folder.split(path.sep).join('/'), includeRoots: options.includeRoots};
  const cache = options.cache ? new FactsCache(cacheName) : undefined;
  const parsed = await parseAll(sources, search, options, {...controls, cache});
  endStage('parse');
  const program = link(parsed, search);
  const pagePaths = assignAddresses(program, options);
  endStage('link');
  const analysis = new Analysis(program);
  const writings = await completeDocs({folder, options, program, analysis, pagePaths}, files);
  endStage('analyze');
  // A syntax error in a file that has no page and no GPU code costs the reference nothing.
  const paged = new Set(program.units.filter(({url}) => url).map((unit) => unit.path));
  program.diagnostics = [...diagnostics, ...program.diagnostics]
    .filter(({rule, file}) => paged.has(file) || !isSourceFile(file) || rule === 'skipped-file')
    .concat(unlisted, findUnread(program, files))
    .sort(compareDiagnostics);
  return {folder, options, program, analysis, pagePaths, ...writings};
}

export function requireGpuCode({folder, options, program}: Project): void {
  if (program.units.some(hasGpuCode) || program.launches.length > 0) return;
  const globs =
    `${options.include}` === '**' ? '' : ' The "include" globs start at that folder, and only **/ goes below it.';
  const [skipped] = program.diagnostics.filter(({rule}) => rule !== 'syntax');
  throw new UsageError(
    `Found no GPU code in ${folder} (read ${plural(program.units.length, 'source file')}).${skipped ? ` ${formatDiagnostic(skipped)}` : globs}`,
  );
}
