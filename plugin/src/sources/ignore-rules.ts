/** Reads ignore files where git cannot be asked: outside a repository, or in a folder that it ignores whole. */
import {readFileSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import ignore, {type Ignore} from 'ignore';
import {memoize} from '../model/collections.js';
import {folderOf} from '../model/ids.js';
import {decode} from './decode.js';
import {git} from './git.js';

interface Layer {
  /** The folder that its patterns start at. */
  place: string;
  rules: Ignore;
}

function readLayer(file: string, place: string): Layer[] {
  try {
    return [
      {place, rules: ignore({allowRelativePaths: true, ignorecase: false}).add(decode(readFileSync(file), 'utf-8'))},
    ];
  } catch {
    // Git goes on without it too.
    return [];
  }
}

/** The path in a file that git keeps one in, such as the `.git` of a submodule. Without such a file, it is `otherwise`. */
function followPointer(file: string, otherwise: string): string {
  const isPointer = statSync(file, {throwIfNoEntry: false})?.isFile();
  return isPointer
    ? path.resolve(path.dirname(file), readFileSync(file, 'utf8').replace('gitdir:', '').trim())
    : otherwise;
}

/** The ignore files that hold for a whole repository, the stronger first. */
export function excludeFilesOf(repository: string): string[] {
  const own = followPointer(path.join(repository, '.git'), path.join(repository, '.git'));
  const usual = path.join(process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), 'git/ignore');
  return [
    path.join(followPointer(path.join(own, 'commondir'), own), 'info/exclude'),
    git(repository, 'config', '--path', 'core.excludesFile') ?? usual,
  ];
}

/** Tells whether a `.gitignore` in or below `top`, or else one of the `others`, names a path from there. */
export function rulesBelow(top: string, others: string[] = []): (file: string) => boolean {
  /** The nearest come first, and decide. */
  const layersAt = memoize((place: string): Layer[] => [
    ...readLayer(path.join(top, place, '.gitignore'), place),
    ...(place ? layersAt(folderOf(place)) : others.flatMap((file) => readLayer(file, ''))),
  ]);
  return (file) => {
    for (const {place, rules} of layersAt(folderOf(file.replace(/\/$/, '')))) {
      const {ignored, unignored} = rules.test(place ? file.slice(place.length + 1) : file);
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}
