import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import ignore, {type Ignore} from 'ignore';
import {memoize} from '../model/collections.js';
import {folderOf} from '../model/ids.js';
import {decode} from './decode.js';

function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

function readRules(file: string): Ignore | undefined {
  try {
    return existsSync(file) ? ignore({allowRelativePaths: true}).add(decode(readFileSync(file), 'utf-8')) : undefined;
  } catch {
    // Git goes on without it too.
    return undefined;
  }
}

/**
 * Tells whether a `.gitignore` in the folder or its repository names a path below the folder. A folder's path ends in
 * `/`. globby's own option takes four times as long as its search.
 */
export function gitignoreOf(folder: string): (file: string) => boolean {
  const top = repositoryOf(folder) ?? folder;
  const prefix = top === folder ? '' : `${path.relative(top, folder).split(path.sep).join('/')}/`;
  /** The nearest come first, and decide. */
  const rulesAt = memoize((place: string): {place: string; rules: Ignore}[] => {
    const rules = readRules(path.join(top, place, '.gitignore'));
    return [...(rules ? [{place, rules}] : []), ...(place ? rulesAt(folderOf(place)) : [])];
  });
  return (file) => {
    const full = prefix + file;
    for (const {place, rules} of rulesAt(folderOf(full.endsWith('/') ? full.slice(0, -1) : full))) {
      const {ignored, unignored} = rules.test(place ? full.slice(place.length + 1) : full);
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}
