import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {groupBy, highest, prefer, unique} from '../model/collections.js';
import {fileNameOf, sharedFolders, shortNameOf} from '../model/ids.js';
import {splitList} from '../model/lists.js';
import {NameIndex} from '../model/names.js';

/** A lambda that has the name of the function around it, or an op that of its implementation. The name alone means that function. */
export function borrowsName(entity: Entity, {ops}: Program): boolean {
  const {enclosing, name} = entity;
  return enclosing?.name === name || !!ops.get(entity)?.implementations.some(({fn}) => fn.name === name);
}

/** Finds what a name in prose means. Prose is looser than code: it may name what its file does not include. */
export class SymbolIndex extends NameIndex<Entity> {
  private readonly byFileName: Map<string, Unit[]>;

  constructor(private readonly program: Program) {
    super(
      program.entities.filter((entity) => !borrowsName(entity, program)),
      ({unit}) => unit.path,
    );
    this.byFileName = groupBy(program.units, ({path}) => fileNameOf(path));
  }

  fileNamed(path: string, near: string): Unit | undefined {
    const units = highest(
      this.byFileName.get(fileNameOf(path))?.filter((unit) => `/${unit.path}`.endsWith(`/${path}`)) ?? [],
      (unit) => sharedFolders(unit.path, near),
    );
    return units.length === 1 ? units[0] : undefined;
  }

  /** The overload that a signature picks: `snap(float, const float*) const`. Parameters' names may be left out. */
  overloadOf(first: Entity, written: string): Entity {
    const [, list, isConst] = /\(([^()]*)\)( ?const)?$/.exec(written.replace('operator()', '')) ?? [];
    if (list === undefined) return first;
    const squeeze = (text: string): string => text.replaceAll(' ', '');
    const given = splitList(list)
      .map(squeeze)
      .filter((type) => type && type !== 'void');
    const fitting = this.ending(first.name).filter(
      ({qualified, params}) => qualified === first.qualified && params?.length === given.length,
    );
    // Each parameter that fits outweighs `const`, which outweighs being in the same file.
    const scoreOf = (fn: Entity): number =>
      fn.params!.filter(({type, name, isVariadic}, i) => {
        const written = squeeze(type?.text ?? '').replace('...', '') + (isVariadic ? '...' : '');
        return [written, written + name].includes(given[i]!);
      }).length *
        4 +
      Number(!fn.isConstMethod === !isConst) * 2 +
      Number(fn.unit === first.unit);
    return highest(fitting, scoreOf)[0] ?? first;
  }

  /** One symbol, or the first of one overload set. `isLoose` allows a name that is out of scope, if it is unique. */
  find(name: string, unit: Unit | undefined, from: Entity | undefined, isLoose: boolean): Entity | undefined {
    if (!this.has(shortNameOf(name))) return undefined;
    const inScope = from ? this.program.resolverOf(from).lookup(name, from) : [];
    const everywhere = inScope.length > 0 ? inScope : this.ending(name);
    const inFile = everywhere.filter((entity) => entity.unit === unit && (isLoose || !entity.owner));
    const found = prefer(
      inScope.length > 0 ? inScope : inFile.length > 0 || !isLoose ? inFile : everywhere,
      ({kind, specializes}) => kind === 'class' && !specializes,
    );
    return unique(found.map(({qualified, unit: home}) => `${home.index} ${qualified}`)).length === 1
      ? found[0]
      : undefined;
  }
}
