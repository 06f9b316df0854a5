import {mkdtempSync, realpathSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

let beforeFirst: (() => void) | undefined;

/** `prepare` runs once, just before the next temporary folder is made. */
export function beforeTemporaryFolders(prepare: () => void): void {
  beforeFirst = prepare;
}

/** A new folder. If `remove` is not called, it goes when the process exits, also on an interrupt. */
export function makeTemporaryFolder(): {folder: string; remove: () => void} {
  beforeFirst?.();
  beforeFirst = undefined;
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'warpdoc-')));
  const remove = (): void => {
    process.off('exit', remove);
    try {
      rmSync(folder, {recursive: true, force: true, maxRetries: 1});
    } catch {
      // A write that was under way at an interrupt has added a file, and Node's own retries do not list the folder again.
      rmSync(folder, {recursive: true, force: true, maxRetries: 5});
    }
  };
  process.on('exit', remove);
  return {folder, remove};
}
