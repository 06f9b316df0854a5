import {readdirSync, readFileSync, realpathSync, statSync} from 'node:fs';
import path from 'node:path';
import {globbySync} from 'globby';
import {compareText} from '../model/collections.js';
import {warning} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import type {Diagnostic} from '../model/types.js';
import {decode} from './decode.js';
import {gitignoreOf} from './gitignore.js';
import {Lines} from './lines.js';

export interface Source {
  /** Relative to the documented folder, with `/`. */
  path: string;
  text: string;
}

const NEVER_SOURCES = ['**/node_modules/**', '**/site-packages/**', '**/CMakeFiles/**'];

function isOutside(file: string): boolean {
  return file.startsWith('../') || path.isAbsolute(file);
}

/** The folder's files, without hidden, ignored and excluded ones. Symbolic links are not followed. */
export function listFiles(
  folder: string,
  {include, exclude}: Pick<Options, 'include' | 'exclude'>,
): {files: string[]; diagnostics: Diagnostic[]} {
  const diagnostics = new Map<string, Diagnostic>();
  const isIgnored = gitignoreOf(folder);
  const listFolder = (...args: Parameters<typeof readdirSync>): unknown => {
    const name = path.relative(folder, String(args[0])).split(path.sep).join('/');
    if (name && (isOutside(`${name}/`) || isIgnored(`${name}/`))) return [];
    try {
      return readdirSync(...args);
    } catch (error) {
      const {code} = error as NodeJS.ErrnoException;
      // A glob may name a folder that is not there.
      if (code !== 'ENOENT' && code !== 'ENOTDIR' && !/(^|\/)\.[^/]/.test(name))
        diagnostics.set(
          name,
          warning('skipped-file', name || '.', 1, `Skipped: this folder cannot be read (${code}).`),
        );
      return [];
    }
  };
  const files = globbySync(include, {
    cwd: folder,
    ignore: [...NEVER_SOURCES, ...exclude],
    followSymbolicLinks: false,
    suppressErrors: true,
    fs: {readdirSync: listFolder as typeof readdirSync},
  })
    .map((file) => path.posix.normalize(file))
    .filter((file) => !isOutside(file) && !isIgnored(file))
    .sort(compareText);
  return {files, diagnostics: [...diagnostics.values()]};
}

/** The file's bytes. Throws, in words for a diagnostic, if it is outside the folder, too large or unreadable. */
export function readInside(folder: string, file: string, maxFileBytes: number): Buffer {
  try {
    const real = realpathSync.native(path.resolve(folder, file));
    if (!real.startsWith(path.join(realpathSync.native(folder), path.sep)))
      throw new Error('it lies outside the documented folder');
    const {size} = statSync(real);
    if (size > maxFileBytes)
      throw new Error(`its ${size} bytes are over the limit of ${maxFileBytes} (option "maxFileBytes")`);
    return readFileSync(real);
  } catch (error) {
    // The system's message holds a path of this machine.
    const {code} = error as NodeJS.ErrnoException;
    throw code ? new Error(`it cannot be read (${code})`) : error;
  }
}

export function readSources(
  folder: string,
  files: string[],
  options: Options,
): {sources: Source[]; diagnostics: Diagnostic[]} {
  const sources: Source[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const file of files) {
    try {
      const text = decode(readInside(folder, file, options.maxFileBytes), options.encoding);
      if (text.includes('\0')) throw new Error('it is binary, or UTF-16 with no byte order mark (option "encoding")');
      const damage = text.indexOf('\uFFFD');
      if (damage >= 0) {
        const message = `Some bytes are not ${options.encoding}. Set the "encoding" option to the file's encoding.`;
        diagnostics.push(warning('encoding', file, new Lines(text).lineAt(damage), message));
      }
      sources.push({path: file, text});
    } catch (error) {
      diagnostics.push(warning('skipped-file', file, 1, `Skipped: ${(error as Error).message}.`));
    }
  }
  return {sources, diagnostics};
}
