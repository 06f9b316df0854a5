import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import ignore, {type Ignore} from 'ignore';
import {memoize} from '../model/collections.js';
import {folderOf} from '../model/ids.js';
import {decode} from './decode.js';
import {git} from './git.js';

/** The top folder of the git repository that holds this folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

function readRules(file: string): Ignore | undefined {
  try {
    return existsSync(file)
      ? ignore({allowRelativePaths: true, ignorecase: false}).add(decode(readFileSync(file), 'utf-8'))
      : undefined;
  } catch {
    // Git goes on without it too.
    return undefined;
  }
}

/** Tells whether a `.gitignore` in or below `top` names a path from there. globby's own option is four times slower. */
function rulesBelow(top: string): (file: string) => boolean {
  /** The nearest come first, and decide. */
  const rulesAt = memoize((place: string): {place: string; rules: Ignore}[] => {
    const rules = readRules(path.join(top, place, '.gitignore'));
    return [...(rules ? [{place, rules}] : []), ...(place ? rulesAt(folderOf(place)) : [])];
  });
  return (file) => {
    for (const {place, rules} of rulesAt(folderOf(file.replace(/\/$/, '')))) {
      const {ignored, unignored} = rules.test(place ? file.slice(place.length + 1) : file);
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}

/** What git leaves out of a folder: the paths that a `.gitignore` names, unless they are tracked. */
export class Gitignore {
  /** Set once git was asked which files it tracks, and gave no answer. */
  hasGitFailed = false;
  private readonly isNamed: (file: string) => boolean;
  private readonly repository: string | undefined;
  private tracked: Set<string> | undefined;

  constructor(private readonly folder: string) {
    this.repository = repositoryOf(folder);
    const top = this.repository ?? folder;
    const prefix = top === folder ? '' : `${path.relative(top, folder).split(path.sep).join('/')}/`;
    const isNamed = rulesBelow(top);
    // Whoever asks for an ignored folder, as in `warpdoc build build/generated`, wants it read.
    this.isNamed = prefix && isNamed(prefix) ? rulesBelow(folder) : (file): boolean => isNamed(prefix + file);
  }

  /** The path starts at the folder. A folder's own path ends in `/`. */
  hides(file: string): boolean {
    return this.isNamed(file) && !(this.tracked ??= this.listTracked()).has(file);
  }

  /** The tracked files, and the folders that lead to them. */
  private listTracked(): Set<string> {
    // A repository's settings may name a file monitor, which is a program that git would run.
    const listing = this.repository
      ? git(this.folder, '-c', 'core.fsmonitor=false', 'ls-files', '-z', '--recurse-submodules')
      : '';
    this.hasGitFailed = listing === undefined;
    const tracked = new Set(listing?.split('\0'));
    for (const file of [...tracked])
      for (let place = folderOf(file); place; place = folderOf(place)) tracked.add(`${place}/`);
    return tracked;
  }
}
