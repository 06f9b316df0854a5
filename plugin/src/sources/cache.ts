import {createHash} from 'node:crypto';
import {mkdirSync, readFileSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {crc32} from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';

export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('base64url');
}

/** Changes whenever the code does whose results are kept. */
const VERSION = readFileSync(new URL('../grammars/version', import.meta.url), 'utf8');

/** An entry's first line: what it was made from, and a sum that shows damage. */
function sealOf(key: string, text: string | Buffer): string {
  return `${digest(VERSION, key)} ${crc32(text)}`;
}

/** One slot per source file, and one for what linking found, so the cache does not grow with edits. It lies outside the documented folder. */
export class FactsCache {
  private readonly directory: string;
  private readonly stale = new Map<string, Buffer>();

  constructor(folder: string) {
    this.directory = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'warpdoc', digest(folder));
  }

  /**
   * What was stored for the file under this key. An entry that is missing, stale or damaged is a miss. A stale one can
   * still be read by its own key, even once it has been replaced.
   */
  read(file: string, key: string): string | undefined {
    try {
      const entry = this.stale.get(file) ?? readFileSync(path.join(this.directory, digest(file)));
      const end = entry.indexOf('\n');
      const text = entry.subarray(end + 1);
      if (entry.toString('latin1', 0, end) === sealOf(key, text)) return text.toString();
      this.stale.set(file, entry);
    } catch {
      // There is none.
    }
    return undefined;
  }

  write(file: string, key: string, text: string): void {
    try {
      mkdirSync(this.directory, {recursive: true});
      writeFileAtomic.sync(path.join(this.directory, digest(file)), `${sealOf(key, text)}\n${text}`, {fsync: false});
    } catch {
      // A read-only home folder costs time, not the build.
    }
  }
}
