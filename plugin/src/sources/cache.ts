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

/** Changes with any code whose results are cached. */
const VERSION = readFileSync(new URL('../grammars/version', import.meta.url), 'utf8');

/** An entry's first line: what it was made from, and a sum that shows damage. */
function sealOf(key: string, bytes: Uint8Array): string {
  return `${digest(VERSION, process.versions.v8, key)} ${crc32(bytes)}`;
}

/** One slot per source file and a few for the reference, so the cache does not grow with edits. It lies outside the documented folder. */
export class Cache {
  private readonly directory: string;

  constructor(folder: string) {
    this.directory = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'warpdoc', digest(folder));
  }

  /** What was stored for the file under this key. An entry that is missing, stale or damaged is a miss. */
  read(file: string, key: string): Buffer | undefined {
    try {
      const entry = readFileSync(path.join(this.directory, digest(file)));
      const end = entry.indexOf('\n');
      const bytes = entry.subarray(end + 1);
      return entry.toString('latin1', 0, end) === sealOf(key, bytes) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  write(file: string, key: string, bytes: Uint8Array): void {
    try {
      mkdirSync(this.directory, {recursive: true});
      writeFileAtomic.sync(
        path.join(this.directory, digest(file)),
        Buffer.concat([Buffer.from(`${sealOf(key, bytes)}\n`), bytes]),
        {fsync: false},
      );
    } catch {
      // A read-only home folder costs time, not the build.
    }
  }
}
