import {spawnSync} from 'node:child_process';
import hostedGitInfo from 'hosted-git-info';

/** What git prints, or undefined if it fails or is not installed. */
export function git(folder: string, ...args: string[]): string | undefined {
  const run = spawnSync('git', ['-C', folder, ...args], {encoding: 'utf8', maxBuffer: Infinity});
  return run.status === 0 ? run.stdout.trimEnd() : undefined;
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** The address below which the folder's files are shown at the checked-out commit, if the host is a known one. */
export function findSourceUrl(folder: string): string | undefined {
  const remote = hostedGitInfo.fromUrl(git(folder, 'remote', 'get-url', 'origin') ?? '');
  const commit = remote && git(folder, 'rev-parse', 'HEAD');
  // A folder that is merely unpacked inside a checkout is not in that repository.
  if (!remote || !commit || !git(folder, 'ls-tree', 'HEAD')) return undefined;
  const prefix = encodePath(git(folder, 'rev-parse', '--show-prefix') ?? '');
  return remote.browse('FILE', {committish: commit}).replace(/FILE$/, () => prefix);
}
