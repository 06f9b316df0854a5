import path from 'node:path';
import {deserialize} from 'node:v8';
import {isSourceFile} from '../libraries/index.js';
import {withMeasurements} from '../measurements/index.js';
import {unique} from '../model/collections.js';
import {formatDiagnostic, plural, UsageError} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import {isGpuFunction, type Reference} from '../model/reference.js';
import {Cache} from '../sources/cache.js';
import {listFiles} from '../sources/discover.js';
import {Gitignore} from '../sources/gitignore.js';
import {readSources, type Source} from '../sources/read.js';
import type {JobControls, ReferenceJob} from './make-reference.js';
import {isWorthThread, makeInThread} from './reference-thread.js';
import {readShaderIncludes} from './shader-includes.js';
import {endStage} from './stages.js';
import {storedOr, type Made} from './stored-reference.js';
import {findUnread, reportUnread} from './unread.js';

/** A folder that has been read. */
export interface Project {
  folder: string;
  options: Options;
  reference: Reference;
  /** Advice on the options, which is no fault of the sources. */
  notes: string[];
}

interface LoadControls extends JobControls, Pick<ReferenceJob, 'workers'> {
  /** Names the cache, for a folder whose own path is temporary. */
  cacheName?: string;
  /** The folder is a copy of a commit. All that a commit holds is tracked, so git ignores none of it. */
  isCommitted?: boolean;
  /** The model will be printed or compared, and so needs the fingerprints of the code. */
  hasPieces?: boolean;
}

/** Reads a folder. The code that links is loaded only if this thread needs it. */
export async function loadProject(
  folder: string,
  options: Options,
  {cacheName = folder, isCommitted, hasPieces = !!options.since, workers, ...controls}: LoadControls = {},
): Promise<Project> {
  const {doxygen} = options;
  const mappedOf = (file: string): string | undefined =>
    isSourceFile(file) ? undefined : doxygen?.extensions[path.extname(file).toLowerCase()];
  const isSource = (file: string): boolean => isSourceFile(mappedOf(file) ?? file);
  const ignored = isCommitted ? {hides: () => false, hasGitFailed: false} : new Gitignore(folder);
  const {files, diagnostics: unlisted} = await listFiles(folder, options, ignored, isSource);
  const {sources, diagnostics: skipped} = readSources(folder, files.filter(isSource), options);
  for (const source of sources) source.readAs = mappedOf(source.path);
  const readMore = (more: string[]): Source[] => {
    const read = readSources(folder, more, options);
    skipped.push(...read.diagnostics);
    return read.sources;
  };
  sources.push(
    ...readShaderIncludes(
      sources,
      files.filter((file) => !isSource(file)),
      readMore,
    ),
  );
  const assets = doxygen?.assets.length
    ? (await listFiles(folder, {include: doxygen.assets, exclude: []}, ignored, () => false)).files
    : [];
  const unread = findUnread(folder, files, sources, options);
  endStage('read');
  const cache = options.cache ? new Cache(cacheName) : undefined;
  const reading = {unread, diagnostics: [...unlisted, ...skipped, ...reportUnread(unread)]};
  const job = {
    folder: {path: folder, files, assets, options},
    sources,
    reading,
    hasPieces,
    cacheName: cache && cacheName,
    workers,
  };
  const make = async (): Promise<Made> => {
    if (!isWorthThread(job))
      return {reference: await (await import('./make-reference.js')).makeReference(job, controls)};
    const serialized = await makeInThread(job, controls);
    return {reference: deserialize(serialized) as Reference, serialized};
  };
  const inputs = {folder, options, files: [...files, ...assets], sources, findings: reading, isCommitted};
  const linked = cache ? await storedOr(cache, inputs, hasPieces, make) : (await make()).reference;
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
