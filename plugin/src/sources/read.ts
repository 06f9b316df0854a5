import {readFileSync, realpathSync, statSync} from 'node:fs';
import path from 'node:path';
import {plural, warning} from '../model/diagnostics.js';
import type {Options} from '../model/options.js';
import type {Diagnostic} from '../model/types.js';
import {digest} from './cache.js';
import {decode} from './decode.js';
import {Lines} from './lines.js';

export interface Source {
  /** Relative to the documented folder, with `/`. */
  path: string;
  text: string;
  /** The extension to read it by, where a Doxyfile gives it one or a shader includes it. */
  readAs?: string;
}

/** Why the system would not open a path. Its own message would hold a path of this machine. */
export function whyUnreadable(name: string, code: string): string {
  return code === 'ENOENT' && name.includes('\uFFFD') ? 'has a name that is not UTF-8' : `cannot be read (${code})`;
}

/** The file's bytes. Throws, in words for a diagnostic, if it is outside the folder, too large or unreadable. */
export function readInside(folder: string, file: string, maxFileBytes: number): Buffer {
  try {
    const real = realpathSync.native(path.resolve(folder, file));
    if (!real.startsWith(path.join(realpathSync.native(folder), path.sep)))
      throw new Error('it lies outside the documented folder');
    const stats = statSync(real);
    // Reading a pipe would never end.
    if (!stats.isFile()) throw new Error('it is not a regular file');
    const {size} = stats;
    if (size > maxFileBytes)
      throw new Error(`its ${size} bytes are over the limit of ${maxFileBytes} (option "maxFileBytes")`);
    return readFileSync(real);
  } catch (error) {
    const {code} = error as NodeJS.ErrnoException;
    throw code ? new Error(`it ${whyUnreadable(file, code)}`) : error;
  }
}

/** Whether all that could not be decoded lies in a licence at the top, as a Latin-1 `©` does: `// Copyright © 2012`. */
function isDamagedOnlyInLicence(text: string): boolean {
  const openingComments = /^(?:\s*(?:\/\*[^]*?\*\/|(?:\/\/|# ).*))+/.exec(text)?.[0] ?? '';
  return openingComments.length > text.lastIndexOf('\uFFFD') && /copyright|licen[sc]e/i.test(openingComments);
}

export function readSources(
  folder: string,
  files: string[],
  options: Options,
): {sources: Source[]; diagnostics: Diagnostic[]} {
  const sources: Source[] = [];
  const diagnostics: Diagnostic[] = [];
  const inLicences: string[] = [];
  for (const file of files) {
    try {
      const text = decode(readInside(folder, file, options.maxFileBytes), options.encoding);
      if (text.includes('\0')) throw new Error('it is binary, or UTF-16 with no byte order mark (option "encoding")');
      const damage = text.indexOf('\uFFFD');
      if (damage >= 0 && isDamagedOnlyInLicence(text)) inLicences.push(file);
      else if (damage >= 0) {
        const message = `Some bytes are not ${options.encoding}. Set the "encoding" option to the file's encoding.`;
        diagnostics.push(warning('encoding', file, new Lines(text).lineAt(damage), message));
      }
      sources.push({path: file, text});
    } catch (error) {
      diagnostics.push(warning('skipped-file', file, 1, `Skipped: ${(error as Error).message}.`));
    }
  }
  if (inLicences.length > 0)
    diagnostics.push(
      warning(
        'encoding',
        '',
        1,
        `The licence headers of ${plural(inLicences.length, 'file')}, such as ${inLicences[0]}, have bytes that are not ${options.encoding}. No code or description is affected.`,
      ),
    );
  return {sources, diagnostics};
}

/** Changes when a file's bytes do. One that is too large to be read goes by its size and time. */
export function digestOfFile(file: string, maxBytes: number): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= maxBytes ? digest(readFileSync(file)) : `${stats.size} ${stats.mtimeMs}`;
  } catch {
    return '';
  }
}
