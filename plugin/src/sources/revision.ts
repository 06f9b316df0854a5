import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {groupBy} from '../model/collections.js';
import {UsageError} from '../model/diagnostics.js';
import {git} from './git.js';
import {makeTemporaryFolder} from './temporary.js';

const DEEPEN = 'This clone is shallow: run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".';

const LINK_MODE = '120000';
const PICTURE = /\.(png|jpe?g|gif|webp|svg)$/i;

/** `@include example.txt` and its kin. */
const INCLUDED_TEXT = /[@\\](?:\w*include\w*|snippet\w*)(?:\{[^}]*\})?[ \t]+"?([^\s"]+)/g;

interface Blob {
  repository: string;
  id: string;
  /** Its path in the repository. */
  file: string;
  target: string;
  isLink: boolean;
}

function isShallow(folder: string): boolean {
  return git(folder, 'rev-parse', '--is-shallow-repository') === 'true';
}

/** A revision may have a folder that the work tree lacks. Git is then asked from the nearest folder above it. */
function nearestFolder(folder: string): string {
  return existsSync(folder) ? folder : nearestFolder(path.dirname(folder));
}

export function findCommit(wanted: string, revision: string): string {
  const folder = nearestFolder(wanted);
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

/** A partial clone may lack large files. Only a picture can be done without. */
function readBlobs(folder: string, blobs: Blob[]): [Blob, Buffer][] {
  const input = blobs.map(({id}) => `${id}\n`).join('');
  const batch = execFileSync('git', ['-C', folder, 'cat-file', '--batch=%(objectsize)'], {input, maxBuffer: Infinity});
  let at = 0;
  return blobs.flatMap((blob): [Blob, Buffer][] => {
    const {id, file} = blob;
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start));
    at = start;
    if (Number.isNaN(size) && PICTURE.test(file)) return [];
    if (Number.isNaN(size))
      throw new UsageError(`This clone lacks the object ${id}, which is ${file}. Run "git fetch --refetch".`);
    at = start + size + 1;
    return [[blob, batch.subarray(start, start + size)]];
  });
}

/** The files below `prefix` at a commit, with those of the submodules that are checked out. */
function listBlobs(repository: string, commit: string, prefix: string, root: string): Blob[] {
  const listing = git(repository, 'ls-tree', '-r', '-z', '--full-tree', commit) ?? '';
  return [...listing.matchAll(/(?<=^|\0)(\d+) (blob|commit) (\w+)\t([^\0]+)/g)].flatMap(
    ([, mode, type, id, file]): Blob[] => {
      const target = path.join(root, file!);
      if (!file!.startsWith(prefix) || !target.startsWith(root + path.sep)) return [];
      if (type === 'blob') return [{repository, id: id!, file: file!, target, isLink: mode === LINK_MODE}];
      const submodule = path.join(repository, file!);
      if (!existsSync(path.join(submodule, '.git'))) return [];
      // A shallow submodule may lack the commit, and is then taken as it stands.
      return listBlobs(submodule, git(submodule, 'cat-file', '-t', id!) ? id! : 'HEAD', '', target);
    },
  );
}

function readAll(blobs: Blob[]): Map<Blob, Buffer> {
  return new Map(
    [...groupBy(blobs, ({repository}) => repository)].flatMap(([repository, own]) => readBlobs(repository, own)),
  );
}

/** Writes the wanted files, and those that their comments include. Links come last, so that nothing is ever written through one. */
function writeBlobs(blobs: Blob[], isWanted: (file: string) => boolean): void {
  const wanted = readAll(blobs.filter(({target, isLink}) => isLink || isWanted(target)));
  const named = new Set(
    [...wanted.values()].flatMap((bytes) =>
      [...bytes.toString().matchAll(INCLUDED_TEXT)].map(([, file]) => path.basename(file!)),
    ),
  );
  const all = [
    ...wanted,
    ...readAll(blobs.filter((blob) => !wanted.has(blob) && named.has(path.basename(blob.target)))),
  ];
  for (const [{target}] of all) mkdirSync(path.dirname(target), {recursive: true});
  for (const [{target, isLink}, bytes] of all) if (!isLink) writeFileSync(target, bytes);
  for (const [{target, isLink}, bytes] of all) if (isLink) symlinkSync(bytes, target, 'junction');
}

/** Lends `read` a temporary copy of the folder's wanted files at a commit. The work tree and the index are not touched. */
export async function withRevision<T>(
  folder: string,
  commit: string,
  isWanted: (file: string) => boolean,
  read: (copy: string) => Promise<T>,
): Promise<T> {
  const nearest = nearestFolder(folder);
  const below = path.relative(nearest, folder).split(path.sep).filter(Boolean);
  const prefix = git(nearest, 'rev-parse', '--show-prefix')! + below.map((name) => `${name}/`).join('');
  const repository = git(nearest, 'rev-parse', '--show-toplevel') ?? nearest;
  const temporary = makeTemporaryFolder();
  // Includes may name the folders above.
  const root = path.join(temporary.folder, path.basename(repository));
  try {
    mkdirSync(path.join(root, prefix), {recursive: true});
    writeBlobs(listBlobs(repository, commit, prefix, root), isWanted);
    return await read(path.resolve(root, prefix));
  } finally {
    temporary.remove();
  }
}
