import {posix} from 'node:path';
import {libraryOf} from '../../../libraries/libraries.js';
import type {Unit} from '../../../meaning/entity.js';
import {groupBy, highest, memoize, prefer} from '../../../model/collections.js';
import {fileNameOf, folderOf, sharedFolders} from '../../../model/ids.js';

/** Finds the file behind a module's name, with no knowledge of `sys.path`. */
export class PythonModules {
  private readonly paths: Map<Unit, string>;
  private readonly byPath: Map<string, Unit>;
  private readonly byName: Map<string, Unit[]>;
  private readonly found = memoize((from: Unit) => memoize((module: string) => this.search(module, from)));

  constructor(
    units: Unit[],
    private readonly root: string,
  ) {
    this.paths = new Map(
      units.map((unit) => [unit, posix.join('/', root, unit.path).replace(/(\/__init__)?\.py$/i, '')]),
    );
    this.byPath = new Map([...this.paths].map(([unit, path]) => [path, unit]));
    this.byName = groupBy(units, (unit) => fileNameOf(this.paths.get(unit)!));
  }

  find(module: string, from: Unit): Unit | undefined {
    return this.found(from)(module);
  }

  private isPackage(folder: string): boolean {
    return /__init__\.py$/i.test(this.byPath.get(folder)?.path ?? '');
  }

  private search(module: string, from: Unit): Unit | undefined {
    const [, dots = '', name = ''] = /^(\.*)(.*)/.exec(module)!;
    const path = name.replaceAll('.', '/');
    const folder = folderOf(posix.join('/', this.root, from.path));
    if (dots) return this.byPath.get(posix.join(folder, '../'.repeat(dots.length - 1), path, '.').replace(/\/$/, ''));
    const isWellKnown = libraryOf(name, 'python') !== undefined;
    const candidates = (this.byName.get(fileNameOf(path)) ?? []).filter((unit) => {
      const full = this.paths.get(unit)!;
      if (!full.endsWith(`/${path}`) || (unit === from && !name.includes('.') && !/__init__\.py$/i.test(unit.path)))
        return false;
      // An import starts at a folder that is no package, or beside the script that is run.
      const start = full.slice(0, -path.length - 1);
      const isPackage = this.isPackage(start);
      return isWellKnown
        ? !isPackage && `${folder}/`.startsWith(`${start}/${name.split('.')[0]}/`)
        : !isPackage || start === folder;
    });
    // Within the package `photo`, `import photo` means that package, and not the `photo.py` next door.
    const isInRootPackage = (unit: Unit): boolean => {
      const start = this.paths.get(unit)!.slice(0, -path.length - 1);
      return !this.isPackage(start) && `${folder}/`.startsWith(`${start}/${name.split('.')[0]}/`);
    };
    const nearest = highest(prefer(candidates, isInRootPackage), (unit) => sharedFolders(unit.path, from.path));
    return nearest.length === 1 ? nearest[0] : undefined;
  }
}
