import {posix} from 'node:path';
import {groupBy, highest, memoize} from '../../../model/collections.js';
import {fileNameOf, folderOf, sharedFolders} from '../../../model/ids.js';
import type {Include} from '../../../facts/file.js';
import {FileSet} from './file-set.js';
import {isInstalledHeader} from '../../../libraries/libraries.js';

type Named = Pick<Include, 'name' | 'isQuoted'>;

export interface IncludeSearch {
  /** The documented folder's own path. `<lib/x.h>` finds `x.h` when the folder is called `lib`. */
  root: string;
  includeRoots: string[];
}

/** `posix.join`, which is slow, and needed only for odd names. */
function join(folder: string, name: string): string {
  return /(^|\/)[./]/.test(name)
    ? posix.join(folder, name)
    : folder.endsWith('/')
      ? folder + name
      : `${folder}/${name}`;
}

/** Which file includes which. Files go by their index. */
export class IncludeGraph {
  /** For each file, the file that each of its includes names. */
  readonly targets: (number | undefined)[][];
  private readonly direct: number[][];
  private readonly includers: number[][];

  /** The file and all that it includes. */
  readonly closure = memoize((file: number) => new FileSet([file], this.direct));
  /** All that is compiled together with the file, wherever it is included. */
  readonly company = memoize((file: number) => new FileSet(new FileSet([file], this.includers).list(), this.direct));

  /** The files that include this one, at any depth, and the headers that they include before it. */
  before(file: number): {includers: FileSet; headers: FileSet} {
    const includers = new FileSet([file], this.includers);
    const earlier = includers.list().flatMap((from) => {
      const list = this.direct[from]!;
      // A guard keeps a header from being read twice, unless it is made to be included again and again.
      return list.slice(
        0,
        Math.max(
          0,
          list.findIndex((to) => includers.has(to)),
          list.lastIndexOf(file),
        ),
      );
    });
    return {includers, headers: new FileSet(earlier, this.direct)};
  }

  constructor(files: {path: string; includes: Named[]}[], {root, includeRoots}: IncludeSearch) {
    const top = posix.join('/', root);
    const paths = files.map(({path}) => join(top, path));
    const byPath = new Map(paths.map((path, index) => [path, index]));
    const byName = groupBy(paths.keys(), (index) => fileNameOf(paths[index]!));
    const roots = includeRoots.map((folder) => posix.join('/', root, folder));

    const byLowerName = groupBy(paths.keys(), (index) => fileNameOf(paths[index]!).toLowerCase());
    const inOtherCase = (name: string, from: number): number[] =>
      byLowerName
        .get(fileNameOf(name).toLowerCase())
        ?.filter(
          (index) => index !== from && paths[index]!.toLowerCase() === join(folderOf(paths[from]!), name).toLowerCase(),
        ) ?? [];

    const candidatesOf = ({name: written, isQuoted}: Named, from: number): number[] => {
      const name = written.replaceAll('\\', '/');
      // On Windows and macOS, `"Data.h"` finds `data.h`.
      if (!byName.has(fileNameOf(name))) return isQuoted ? inOtherCase(name, from) : [];
      for (const folder of isQuoted ? [folderOf(paths[from]!), ...roots] : roots) {
        const exact = byPath.get(join(folder, name));
        if (exact !== undefined) return [exact];
      }
      // The project's own `math.h` is not `<math.h>`.
      if (!isQuoted && !name.includes('/') && isInstalledHeader(name)) return [];
      const ending = join('/', name);
      return byName.get(fileNameOf(name))?.filter((index) => index !== from && paths[index]!.endsWith(ending)) ?? [];
    };
    const candidates = files.map(({includes}, from) => includes.map((include) => candidatesOf(include, from)));

    // An include that fits just one file shows an include root, which then settles those that fit several.
    const rootOf = (file: number, {name}: Named): string => paths[file]!.slice(0, -name.length);
    const known = new Set(
      files.flatMap(({includes}, from) =>
        includes.flatMap((include, i) =>
          candidates[from]![i]!.length === 1 && include.name.includes('/')
            ? rootOf(candidates[from]![i]![0]!, include)
            : [],
        ),
      ),
    );
    this.targets = files.map(({includes}, from) =>
      includes.map((include, i) => {
        const rooted = highest(candidates[from]![i]!, (file) => Number(known.has(rootOf(file, include))));
        const nearest = highest(
          highest(rooted, (file) => sharedFolders(paths[file]!, paths[from]!)),
          (file) => -paths[file]!.split('/').length,
        );
        return nearest.length === 1 ? nearest[0] : undefined;
      }),
    );
    this.direct = this.targets.map((list) => list.filter((file) => file !== undefined));
    this.includers = files.map(() => []);
    this.direct.forEach((list, from) => list.forEach((to) => this.includers[to]!.push(from)));
  }
}
