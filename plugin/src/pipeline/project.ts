import path from 'node:path';
import {Analysis} from '../analyze/index.js';
import {isSourceFile} from '../libraries/index.js';
import {link} from '../link/index.js';
import {withMeasurements} from '../measurements/index.js';
import {unique} from '../model/collections.js';
import {formatDiagnostic, plural, UsageError} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import {isGpuFunction, type Reference} from '../model/reference.js';
import {findOperations} from '../portability/index.js';
import {freeze} from '../reference/index.js';
import {Cache} from '../sources/cache.js';
import {listFiles} from '../sources/discover.js';
import {Gitignore} from '../sources/gitignore.js';
import {readSources} from '../sources/read.js';
import {parseAll, type ParseControls} from './parse-all.js';
import {endStage} from './stages.js';
import {storedOr} from './stored-reference.js';
import {findUnread, reportUnread} from './unread.js';

/** A folder that has been read. */
export interface Project {
  folder: string;
  options: Options;
  reference: Reference;
  /** Advice on the options, which is no fault of the sources. */
  notes: string[];
}

interface LoadControls extends Omit<ParseControls, 'cache'> {
  /** Names the cache, for a folder whose own path is temporary. */
  cacheName?: string;
  /** The folder is a copy of a commit. All that a commit holds is tracked, so git ignores none of it. */
  isCommitted?: boolean;
  /** The model will be printed or compared, and so needs the fingerprints of the code. */
  hasPieces?: boolean;
  /** Reorders the files that are linked. Tests show with it that the order does not matter. */
  shuffle?: <T>(items: T[]) => T[];
}

/** The stages in order: read, plan, parse, link, analyze, freeze. */
export async function loadProject(
  folder: string,
  options: Options,
  {cacheName = folder, isCommitted, hasPieces = !!options.since, shuffle, ...controls}: LoadControls = {},
): Promise<Project> {
  const {doxygen} = options;
  const mappedOf = (file: string): string | undefined =>
    isSourceFile(file) ? undefined : doxygen?.extensions[path.extname(file).toLowerCase()];
  const isSource = (file: string): boolean => isSourceFile(mappedOf(file) ?? file);
  const ignored = isCommitted ? {hides: () => false, hasGitFailed: false} : new Gitignore(folder);
  const {files, diagnostics: unlisted} = await listFiles(folder, options, ignored, isSource);
  const {sources, diagnostics: skipped} = readSources(folder, files.filter(isSource), options);
  for (const source of sources) source.readAs = mappedOf(source.path);
  const assets = doxygen?.assets.length
    ? (await listFiles(folder, {include: doxygen.assets, exclude: []}, ignored, () => false)).files
    : [];
  const unread = findUnread(folder, files, sources, options);
  endStage('read');
  const cache = options.cache ? new Cache(cacheName) : undefined;
  const reading = {unread, diagnostics: [...unlisted, ...skipped, ...reportUnread(unread)]};
  const make = async (): Promise<Reference> => {
    const search = {root: folder.split(path.sep).join('/'), includeRoots: options.includeRoots};
    const parsed = await parseAll(sources, search, options, {...controls, cache});
    endStage('parse');
    const program = link(shuffle?.(parsed) ?? parsed, search);
    endStage('link');
    const analysis = new Analysis(program);
    endStage('analyze');
    const frozen = freeze(program, analysis, {path: folder, files, assets, options}, reading, hasPieces);
    return {...frozen, operations: findOperations(frozen, options.operations)};
  };
  const inputs = {folder, options, files: [...files, ...assets], sources, findings: reading, isCommitted};
  const linked = await (cache ? storedOr(cache, inputs, hasPieces, make) : make());
  endStage('freeze');
  const {reference, notes} = await withMeasurements(linked, folder, options);
  const doxyfile = files.find((file) => /(^|\/)doxyfile(\.in)?$/i.test(file));
  const hint = doxyfile ? [`Found ${doxyfile}. The option "doxyfile" takes over its inputs, macros and aliases.`] : [];
  return {folder, options, reference, notes: [...(doxygen?.notes ?? hint), ...notes]};
}

export function requireGpuCode({folder, options, reference}: Project): void {
  const {files, symbols, dialects, launches, unread, diagnostics} = reference;
  if (
    launches.length > 0 ||
    symbols.some(isGpuFunction) ||
    dialects.some(({id, isHost}) => !isHost && files.some(({dialect}) => dialect === id))
  )
    return;
  const globs =
    `${options.include}` === '**' ? '' : ' The "include" globs start at that folder, and only **/ goes below it.';
  if (unread.length > 0) {
    const languages = new Intl.ListFormat('en-GB').format(unique(unread.map(({language}) => language)));
    throw new UsageError(`The only GPU code in ${folder} is in ${languages}, which warpdoc does not read.`);
  }
  const [skipped] = diagnostics.filter(({rule}) => rule !== 'syntax');
  throw new UsageError(
    `Found no GPU code in ${folder} (read ${plural(files.length, 'source file')}).${skipped ? ` ${formatDiagnostic(skipped)}` : globs}`,
  );
}
