/** Which Python files are programs, which users run and do not import. */
import type {Entity, Unit} from '../meaning/entity.js';
import {groupBy, reachable} from '../model/collections.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import {isScript} from '../model/reference.js';
import {isOnGpu, type Program} from './program.js';

/** The top levels of files such as `train.py`, which lead to a launch. A module's `if __name__ == "__main__":` only tests the module. */
export function findProgramScripts(program: Program, isAuxiliary: (unit: Unit) => boolean): Set<Entity> {
  const {units, edges, launches} = program;
  const sure = edges.filter(({isAmbiguous}) => !isAmbiguous);
  const callers = groupBy(sure, ({to}) => to);
  const leading = reachable(
    launches.map(({from}) => from),
    (fn) => callers.get(fn)?.map(({from}) => from) ?? [],
  );
  const packages = new Set(units.flatMap(({path}) => (fileNameOf(path) === '__init__.py' ? folderOf(path) : [])));
  const imported = new Set(
    units.flatMap((user) => (isAuxiliary(user) ? [] : user.includes.flatMap(({unit}) => unit ?? []))),
  );
  // A file whose functions launch kernels or call an extension is there for those functions.
  const wrappers = new Set(
    [...launches, ...sure.filter(({to}) => !to.dialect.language.isImported && leading.has(to))].flatMap(({from}) =>
      isScript(from) ? [] : from.unit,
    ),
  );
  const isModule = (unit: Unit): boolean =>
    imported.has(unit) ||
    wrappers.has(unit) ||
    packages.has(folderOf(unit.path)) ||
    unit.entities.some((entity) => isOnGpu(entity, program));
  return new Set(
    [...leading].filter(
      (fn) =>
        isScript(fn) &&
        fn.dialect.language.isImported &&
        !isAuxiliary(fn.unit) &&
        (fileNameOf(fn.unit.path) === '__main__.py' || !isModule(fn.unit)),
    ),
  );
}
