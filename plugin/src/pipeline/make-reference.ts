import path from 'node:path';
import {Analysis} from '../analyze/index.js';
import {link} from '../link/index.js';
import type {Reference} from '../model/reference.js';
import {findOperations} from '../portability/index.js';
import type {SourceFolder} from '../reference/descriptions.js';
import {freeze} from '../reference/index.js';
import {Cache} from '../sources/cache.js';
import type {Source} from '../sources/read.js';
import {parseAll, type ParseControls} from './parse-all.js';
import {endStage} from './stages.js';

/** Plain data, so that another thread can be given it. */
export interface ReferenceJob {
  folder: SourceFolder;
  sources: Source[];
  reading: Pick<Reference, 'unread' | 'diagnostics'>;
  hasPieces: boolean;
  /** Absent if nothing is to be cached. */
  cacheName?: string;
  workers?: number;
}

export interface JobControls extends Pick<ParseControls, 'onProgress'> {
  /** Is called once a large project's files are parsed, since linking them takes longer still. */
  onLinking?: () => void;
  /** Reorders the files that are linked. Tests show with it that the order does not matter. */
  shuffle?: <T>(items: T[]) => T[];
}

/** The stages after reading, in order: plan, parse, link, analyze, freeze. */
export async function makeReference(
  {folder, sources, reading, hasPieces, cacheName, workers}: ReferenceJob,
  {onProgress, shuffle}: JobControls,
): Promise<Reference> {
  const {options} = folder;
  const search = {root: folder.path.split(path.sep).join('/'), includeRoots: options.includeRoots};
  const cache = cacheName === undefined ? undefined : new Cache(cacheName);
  const parsed = await parseAll(sources, search, options, {cache, workers, onProgress});
  endStage('parse');
  const program = link(shuffle?.(parsed) ?? parsed, search);
  endStage('link');
  const analysis = new Analysis(program);
  endStage('analyze');
  const frozen = freeze(program, analysis, folder, reading, hasPieces);
  return {...frozen, operations: findOperations(frozen, options.operations)};
}
