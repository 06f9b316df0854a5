/** Changes several of the user's files, or none. */
import {accessSync, constants, rmSync, statSync, truncateSync, utimesSync, writeFileSync, type Stats} from 'node:fs';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';

export interface Rewrite {
  /** From the documented folder. */
  file: string;
  before: Buffer;
  after: Buffer;
}

interface Prepared extends Rewrite {
  target: string;
  /** Outlives a crash, or a disk that refuses even the old bytes. */
  backup: string;
  stats: Stats;
}

/** A file is written in place, since a new one would lose its hard links, owner and access list. */
function overwrite(target: string, bytes: Buffer): void {
  writeFileSync(target, bytes, {flag: 'r+', flush: true});
  truncateSync(target, bytes.length);
}

/** False if the file could not be put back. The old bytes need no new room on most file systems. */
function undo({target, before, stats}: Prepared): boolean {
  try {
    overwrite(target, before);
    if (stats.uid === process.getuid?.()) utimesSync(target, stats.atime, stats.mtime);
    return true;
  } catch {
    return false;
  }
}

export function rewriteFiles(folder: string, rewrites: Rewrite[]): void {
  const prepared: Prepared[] = [];
  const touched: Prepared[] = [];
  let damaged: Prepared[] = [];
  let current = '';
  try {
    for (const rewrite of rewrites) {
      const target = path.join(folder, (current = rewrite.file));
      const backup = path.join(path.dirname(target), `.warpdoc-backup-${process.pid}-${prepared.length}`);
      accessSync(target, constants.W_OK);
      const stats = statSync(target);
      prepared.push({...rewrite, target, backup, stats});
      writeFileSync(backup, rewrite.before, {mode: stats.mode, flush: true});
    }
    for (const one of prepared) {
      current = one.file;
      touched.push(one);
      overwrite(one.target, one.after);
    }
  } catch (error) {
    damaged = touched.reverse().filter((one) => !undo(one));
    const outcome = damaged.map(({file, backup}) => `${file} could not be put back, and its old text is in ${backup}.`);
    const {code} = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot write ${current} (${code}). ${outcome.join(' ') || 'No file was changed.'}`);
  } finally {
    for (const one of prepared) if (!damaged.includes(one)) rmSync(one.backup, {force: true});
  }
}
