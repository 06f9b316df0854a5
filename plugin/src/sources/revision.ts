import {execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';
import {git} from './git.js';

const DEEPEN = 'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';

function isShallow(folder: string): boolean {
  return git(folder, 'rev-parse', '--is-shallow-repository') === 'true';
}

export function findCommit(folder: string, revision: string): string {
  if (git(folder, 'rev-parse', '--git-dir') === undefined)
    throw new UsageError(
      `Cannot read "${revision}" as a git revision: ${folder} is in no repository, or git is not installed.`,
    );
  const commit = git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
  if (commit) return commit;
  throw new UsageError(
    `The revision "${revision}" is unknown. ${isShallow(folder) ? DEEPEN : 'Check its spelling, or fetch it with "git fetch".'}`,
  );
}

/** Where the checked-out branch left `revision`, so that later work there does not count as the branch's. */
export function findBase(folder: string, revision: string): string {
  const base = git(folder, 'merge-base', findCommit(folder, revision), 'HEAD');
  if (base) return base;
  throw new UsageError(
    `"${revision}" and HEAD have no commit in common. ${isShallow(folder) ? DEEPEN : 'Compare them with "warpdoc diff".'}`,
  );
}

function writeBlobs(folder: string, blobs: {id: string; target: string}[]): void {
  const input = blobs.map(({id}) => `${id}\n`).join('');
  const batch = execFileSync('git', ['-C', folder, 'cat-file', '--batch=%(objectsize)'], {input, maxBuffer: Infinity});
  let at = 0;
  for (const {id, target} of blobs) {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start));
    if (Number.isNaN(size)) throw new UsageError(`This clone lacks the object ${id}. Run "git fetch --refetch".`);
    mkdirSync(path.dirname(target), {recursive: true});
    writeFileSync(target, batch.subarray(start, start + size));
    at = start + size + 1;
  }
}

/** Lends `read` a temporary copy of the folder's wanted files at a commit. The work tree and the index are not touched. */
export async function withRevision<T>(
  folder: string,
  commit: string,
  isWanted: (file: string) => boolean,
  read: (copy: string) => Promise<T>,
): Promise<T> {
  const prefix = git(folder, 'rev-parse', '--show-prefix')!;
  const temporary = realpathSync(mkdtempSync(path.join(tmpdir(), 'warpdoc-')));
  // Includes may name the folders above, and ignore files count from the repository's root down.
  const root = path.join(temporary, path.basename(git(folder, 'rev-parse', '--show-toplevel') ?? 'repository'));
  try {
    for (const made of ['.git', prefix]) mkdirSync(path.join(root, made), {recursive: true});
    const listing = git(folder, 'ls-tree', '-r', '-z', '--full-tree', commit) ?? '';
    const blobs = [...listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]+)/g)]
      .filter(([, , file]) => /(^|\/)\.gitignore$/.test(file!) || (file!.startsWith(prefix) && isWanted(file!)))
      .map(([, id, file]) => ({id: id!, target: path.join(root, file!)}));
    writeBlobs(
      folder,
      blobs.filter(({target}) => target.startsWith(root + path.sep)),
    );
    return await read(path.resolve(root, prefix));
  } finally {
    rmSync(temporary, {recursive: true, force: true});
  }
}
