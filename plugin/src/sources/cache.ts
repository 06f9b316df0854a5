import {createHash} from 'node:crypto';
import {mkdirSync, readFileSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';

export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('base64url');
}

/** One slot per source file, so the cache does not grow with edits. It lies outside the documented folder. */
export class FactsCache {
  private readonly directory: string;

  constructor(folder: string) {
    this.directory = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'warpdoc', digest(folder));
  }

  /** What was stored for the file under this key. An entry that is missing, stale or damaged is a miss. */
  read(file: string, key: string): string | undefined {
    try {
      const entry = readFileSync(path.join(this.directory, digest(file)));
      const end = entry.indexOf('\n');
      const json = entry.subarray(end + 1);
      return entry.toString('latin1', 0, end) === digest(key, json) ? json.toString() : undefined;
    } catch {
      return undefined;
    }
  }

  write(file: string, key: string, json: string): void {
    try {
      mkdirSync(this.directory, {recursive: true});
      writeFileAtomic.sync(path.join(this.directory, digest(file)), `${digest(key, json)}\n${json}`, {fsync: false});
    } catch {
      // A read-only home folder costs time, not the build.
    }
  }
}
