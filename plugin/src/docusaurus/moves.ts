/** Under `dev`: where a reader should go whose page has vanished. */
import {highest} from '../model/collections.js';
import type {RefFile, Reference} from '../model/reference.js';

export type Move = [from: string, to: string];

function namesIn({symbols}: Reference, file: RefFile): string[] {
  return file.symbols.map((key) => symbols[key]!.name);
}

/** A file that is gone leads to the new one that has most of its names, or else to the nearest folder that is left. */
export function findMoves(before: Reference, after: Reference, earlier: Move[] = []): Move[] {
  const [olds, news] = [before, after].map(({files}) => new Map(files.map((file) => [file.url, file])));
  const added = after.files.filter(({url}) => url && !olds!.has(url));
  const targetOf = (file: RefFile): string => {
    const names = new Set(namesIn(before, file));
    const shared = (other: RefFile): number => namesIn(after, other).filter((name) => names.has(name)).length;
    const [heir] = highest(
      added.filter((other) => shared(other) * 2 > names.size),
      shared,
    );
    const around = after.folders.filter(({path}) => file.path.startsWith(`${path}/`));
    return heir?.url ?? highest(around, ({path}) => path.length)[0]?.url ?? (after.base || '/');
  };
  const moves = before.files.flatMap((file): Move[] =>
    file.url && !news!.has(file.url) ? [[file.url, targetOf(file)]] : [],
  );
  // Edits may come faster than the browser takes them in.
  return [...earlier.filter(([from]) => !news!.has(from)), ...moves];
}
