import {execFileSync} from 'node:child_process';
import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {UsageError} from '../model/diagnostics.js';
import {git} from './git.js';
import {makeTemporaryFolder} from './temporary.js';

const DEEPEN = 'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';

const LINK_MODE = '120000';

interface Blob {
  id: string;
  target: string;
  isLink: boolean;
}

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

function readBlobs(folder: string, blobs: Blob[]): Buffer[] {
  const input = blobs.map(({id}) => `${id}\n`).join('');
  const batch = execFileSync('git', ['-C', folder, 'cat-file', '--batch=%(objectsize)'], {input, maxBuffer: Infinity});
  let at = 0;
  return blobs.map(({id}) => {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start));
    if (Number.isNaN(size)) throw new UsageError(`This clone lacks the object ${id}. Run "git fetch --refetch".`);
    at = start + size + 1;
    return batch.subarray(start, start + size);
  });
}

/** Links come last, once all folders are made, so that nothing is ever written through one. */
function writeBlobs(folder: string, blobs: Blob[]): void {
  const contents = readBlobs(folder, blobs);
  for (const {target} of blobs) mkdirSync(path.dirname(target), {recursive: true});
  blobs.forEach(({target, isLink}, i) => isLink || writeFileSync(target, contents[i]!));
  blobs.forEach(({target, isLink}, i) => isLink && symlinkSync(contents[i]!, target, 'junction'));
}

/** Lends `read` a temporary copy of the folder's wanted files at a commit. The work tree and the index are not touched. */
export async function withRevision<T>(
  folder: string,
  commit: string,
  isWanted: (file: string) => boolean,
  read: (copy: string) => Promise<T>,
): Promise<T> {
  const prefix = git(folder, 'rev-parse', '--show-prefix')!;
  const temporary = makeTemporaryFolder();
  // Includes may name the folders above.
  const root = path.join(temporary.folder, path.basename(git(folder, 'rev-parse', '--show-toplevel') ?? 'repository'));
  try {
    // All that a commit holds is tracked. With a `.git` and no `.gitignore`, the copy has nothing to leave out.
    for (const made of ['.git', prefix]) mkdirSync(path.join(root, made), {recursive: true});
    const listing = git(folder, 'ls-tree', '-r', '-z', '--full-tree', commit) ?? '';
    const entries = [...listing.matchAll(/(?<=^|\0)(\d+) blob (\w+)\t([^\0]+)/g)]
      .map(([, mode, id, file]) => ({id: id!, file: file!, target: path.join(root, file!), isLink: mode === LINK_MODE}))
      .filter(({file, target}) => file.startsWith(prefix) && target.startsWith(root + path.sep));
    writeBlobs(
      folder,
      entries.filter(({file, isLink}) => isLink || isWanted(file)),
    );
    return await read(path.resolve(root, prefix));
  } finally {
    temporary.remove();
  }
}
