import {execFileSync} from 'node:child_process';
import {folderOf, writeFiles} from './folder';

export function git(folder, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, '-C', folder, ...args], {encoding: 'utf8', stdio: 'pipe'}).trim();
}

export function commit(folder, files = {}) {
  git(writeFiles(folder, files), 'add', '--all');
  git(folder, 'commit', '--quiet', '--message', 'A change');
  return folder;
}

/** A repository with these files on `main`, and those changed on `topic`, which is checked out. */
export function repositoryOf(files, changed) {
  const folder = folderOf();
  git(folder, 'init', '--quiet', '--initial-branch', 'main');
  git(commit(folder, files), 'checkout', '--quiet', '-b', 'topic');
  return commit(folder, changed);
}
