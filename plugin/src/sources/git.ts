import {spawnSync} from 'node:child_process';
import hostedGitInfo from 'hosted-git-info';

function run(folder: string, args: string[], env?: NodeJS.ProcessEnv): string | undefined {
  const {status, stdout} = spawnSync('git', ['-C', folder, ...args], {encoding: 'utf8', maxBuffer: Infinity, env});
  return status === 0 ? stdout.trimEnd() : undefined;
}

/** What git prints, or undefined if it fails or is not installed. */
export function git(folder: string, ...args: string[]): string | undefined {
  return run(folder, args);
}

/**
 * The same, for a question about the files in a folder. A repository's settings may name a file monitor, which is a
 * program that git would run. In a hook, variables tie git to one repository, which need not be the folder's.
 */
export function askWorkTree(folder: string, ...args: string[]): string | undefined {
  const env = {...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined};
  return run(folder, ['-c', 'core.fsmonitor=false', ...args], env);
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** The address below which the folder's files are shown at a commit, if the host is a known one. */
export function findSourceUrl(folder: string, revision: string = 'HEAD'): string | undefined {
  const remote = hostedGitInfo.fromUrl(git(folder, 'remote', 'get-url', 'origin') ?? '');
  const commit = remote && git(folder, 'rev-parse', revision);
  // A folder that is merely unpacked inside a checkout is not in that repository.
  if (!remote || !commit || !git(folder, 'ls-tree', 'HEAD')) return undefined;
  const prefix = encodePath(git(folder, 'rev-parse', '--show-prefix') ?? '');
  return remote.browse('FILE', {committish: commit}).replace(/FILE$/, () => prefix);
}
