import {existsSync, realpathSync} from 'node:fs';
import path from 'node:path';
import {memoize} from '../model/collections.js';
import {folderOf} from '../model/ids.js';
import {askWorkTree} from './git.js';
import {excludeFilesOf, rulesBelow} from './ignore-rules.js';
import {fromFolder} from './paths.js';

/** Whether a path, which starts at some folder, is ignored. A folder's own path ends in `/`. */
type Test = (file: string) => boolean;

/** The top folder of the git repository that holds this folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

/** Git and macOS may spell an accented name in different ways. */
const pathsIn = (listing: string): string[] => listing.normalize().split('\0').filter(Boolean);

function foldersAbove(files: string[]): Set<string> {
  const folders = new Set<string>();
  for (const file of files)
    for (let place = folderOf(file.replace(/\/$/, '')); place; place = folderOf(place)) folders.add(`${place}/`);
  return folders;
}

/** A folder that holds tracked files is the project's, even if a pattern such as `lib/` names it. */
function isWhollyIgnored(folder: string, repository: string, prefix: string): boolean {
  const isNamed = askWorkTree(repository, 'check-ignore', '--no-index', '--', `./${prefix}`) !== undefined;
  return isNamed && pathsIn(askWorkTree(folder, 'ls-files', '-z') ?? '').every((file) => file.startsWith('.'));
}

/** Whoever asks for an ignored folder, as in `warpdoc build build/generated`, wants it read. The patterns above it still hold inside. */
function rulesInIgnored(folder: string, repository: string): Test {
  const above: string[] = [];
  for (let place = folder; place !== repository;) above.push(path.join((place = path.dirname(place)), '.gitignore'));
  // `*` would leave nothing of what was asked for.
  const narrow = [...above, ...excludeFilesOf(repository)].filter((file) => !rulesBelow(folder, [file])('any.name'));
  return rulesBelow(folder, narrow);
}

/** What git leaves out of a folder: the untracked files that any of its ignore files names. */
export class Gitignore {
  /** Set if git gave no answer, so that the ignore files were read without knowing what is tracked. */
  hasGitFailed = false;

  /** For the files that lie right in a folder. A submodule or any other repository inside has rules of its own. */
  private readonly testIn = memoize((place: string): Test => {
    const folder = path.join(this.folder, place);
    if (place === '') return this.testBelow(realpathSync(folder));
    if (this.hides(`${place}/`)) return () => true;
    if (!existsSync(path.join(folder, '.git'))) return this.testIn(folderOf(place));
    const test = this.testBelow(folder);
    return (file) => test(file.slice(place.length + 1));
  });

  constructor(private readonly folder: string) {}

  /** The path starts at the folder. A folder's own path ends in `/`. */
  hides(file: string): boolean {
    return this.testIn(folderOf(file.replace(/\/$/, '')))(file);
  }

  private testBelow(folder: string): Test {
    const repository = repositoryOf(folder);
    if (!repository) return rulesBelow(folder);
    const prefix = fromFolder(repository, folder);
    if (prefix && isWhollyIgnored(folder, repository, prefix)) return rulesInIgnored(folder, repository);
    const listing = askWorkTree(folder, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
    if (listing === undefined) {
      this.hasGitFailed = true;
      const isNamed = rulesBelow(repository, excludeFilesOf(repository));
      return prefix && isNamed(`${prefix}/`)
        ? rulesInIgnored(folder, repository)
        : (file) => isNamed(path.posix.join(prefix, file));
    }
    // Git also lists a folder that merely holds nothing but ignored files. It then lists those too.
    const ignored = new Set(pathsIn(listing));
    for (const holder of foldersAbove([...ignored])) ignored.delete(holder);
    return (file) => ignored.has(file.normalize());
  }
}
