// Reads and writes the gh-pages branch of `origin`, without checking it out.
import {execFileSync, spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';

const REF = 'refs/heads/gh-pages';
const AUTHOR = [
  '-c',
  'user.name=github-actions[bot]',
  '-c',
  'user.email=41898282+github-actions[bot]@users.noreply.github.com',
];

const git = (args, options) => execFileSync('git', args, {encoding: 'utf8', maxBuffer: Infinity, ...options});

/** Its latest commit, and each file's `id` and `size` by its path. A branch that is not there yet has neither. */
export function fetchBranch() {
  if (!git(['ls-remote', 'origin', REF])) return {files: new Map()};
  git(['fetch', '--quiet', '--no-tags', '--depth', '1', 'origin', REF]);
  const commit = git(['rev-parse', 'FETCH_HEAD']).trim();
  const rows = git(['ls-tree', '-r', '-l', '-z', commit]).matchAll(/\d+ \w+ (\w+) +(\S+)\t([^\0]+)\0/g);
  return {commit, files: new Map(Array.from(rows, ([, id, size, file]) => [file, {id, size: Number(size) || 0}]))};
}

export function readText({id}) {
  return git(['cat-file', 'blob', id]);
}

/** Takes in files from the disk, and returns their ids. */
export function storeFiles(files) {
  const quoted = files.map((file) => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`);
  return git(['hash-object', '-w', '--no-filters', '--stdin-paths'], {input: quoted.join('')}).split('\n');
}

export function storeText(text) {
  return {id: git(['hash-object', '-w', '--stdin'], {input: text}).trim(), size: Buffer.byteLength(text)};
}

/** Commits the changes on top of `commit`, and pushes that. Returns git's complaint if the push is refused. */
export function pushChanges({commit}, {removed, written}, message) {
  const folder = mkdtempSync(path.join(tmpdir(), 'warpdoc-'));
  const env = {...process.env, GIT_INDEX_FILE: path.join(folder, 'index')};
  const entry = (mode, id, file) => `${mode} ${id}\t${file}\0`;
  const input = [
    ...Array.from(removed, ([file, {id}]) => entry(0, id, file)),
    ...Array.from(written, ([file, {id}]) => entry(100644, id, file)),
  ].join('');
  git(['read-tree', commit ?? '--empty'], {env});
  git(['update-index', '-z', '--index-info'], {env, input});
  const tree = git(['write-tree'], {env}).trim();
  rmSync(folder, {recursive: true});
  if (commit ? tree === git(['rev-parse', `${commit}^{tree}`]).trim() : written.size === 0) return undefined;
  const next = git([...AUTHOR, 'commit-tree', tree, ...(commit ? ['-p', commit] : []), '-m', message]).trim();
  const {status, stderr} = spawnSync('git', ['push', '--quiet', 'origin', `${next}:${REF}`], {encoding: 'utf8'});
  return status === 0 ? undefined : stderr;
}
