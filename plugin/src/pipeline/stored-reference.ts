/** Keeps the frozen reference under a hash of all that it was made from, so that the same sources are linked only once. */
import {statSync} from 'node:fs';
import path from 'node:path';
import {deserialize, serialize} from 'node:v8';
import {mayBeCompanion} from '../fingerprints/companions.js';
import {findFiles} from '../measurements/files.js';
import type {Options} from '../model/options.js';
import type {Reference} from '../model/reference.js';
import {digest, type Cache} from '../sources/cache.js';
import {digestOfFile, type Source} from '../sources/read.js';
import {isInput} from './inputs.js';
import {READER_FAILED} from './pool.js';

export interface Inputs {
  folder: string;
  options: Options;
  /** All that were listed, and those of them that were read as sources. */
  files: string[];
  sources: Source[];
  /** Whatever else reading them has found. */
  findings: unknown;
  /** The folder is a copy of a commit, so its path and its files' times say nothing. */
  isCommitted?: boolean;
}

export interface Made {
  reference: Reference;
  serialized?: Uint8Array;
}

/** The commits that are compared take turns in so many slots. A work tree has one. */
const SLOTS_FOR_COMMITS = 4;

/** Logs and profiles are joined afterwards, and the options that only pages read play no part. */
async function keyOf({folder, options, files, sources, findings, isCommitted}: Inputs): Promise<string> {
  const {buildLogs, profiles, inventories} = options;
  const measured = new Set(
    (await Promise.all([...buildLogs, ...profiles].map((glob) => findFiles(folder, glob)))).flat(),
  );
  const texts = new Map(sources.map((source) => [source.path, source.text]));
  // A comment may include any file, and most others are never read, so those go by their times.
  const stampOf = (file: string): string => {
    if (isCommitted ?? (isInput(file) || mayBeCompanion(file)))
      return digestOfFile(path.resolve(folder, file), options.maxFileBytes);
    const stats = statSync(path.resolve(folder, file), {throwIfNoEntry: false});
    return `${stats?.size} ${stats?.ctimeMs}`;
  };
  const listed = files.filter((file) => texts.has(file) || !measured.has(path.resolve(folder, file)));
  const linking = {...options, buildLogs: [], profiles: [], title: '', since: '', pullRequest: '', rules: {}};
  return digest(
    JSON.stringify([isCommitted ? path.basename(folder) : folder, linking, findings]),
    [...listed, ...Object.keys(inventories)].map((file) => digest(file, texts.get(file) ?? stampOf(file))).join(),
  );
}

/** The stored reference if it is still good, and else the one that `make` gives. */
export async function storedOr(
  cache: Cache,
  inputs: Inputs,
  hasPieces: boolean,
  make: () => Promise<Made>,
): Promise<Reference> {
  const key = await keyOf(inputs);
  // No source has a path that starts with a slash.
  const slot = `/reference ${inputs.isCommitted ? key.charCodeAt(0) % SLOTS_FOR_COMMITS : ''}`;
  const stored = cache.read(slot, `${key} with pieces`) ?? (hasPieces ? undefined : cache.read(slot, key));
  if (stored) {
    const reference = deserialize(stored) as Reference;
    return hasPieces ? reference : {...reference, pieces: undefined};
  }
  const {reference, serialized} = await make();
  const isWhole = !reference.diagnostics.some(({message}) => message.includes(READER_FAILED));
  if (isWhole) cache.write(slot, hasPieces ? `${key} with pieces` : key, serialized ?? serialize(reference));
  return reference;
}
