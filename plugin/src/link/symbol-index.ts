import {groupBy, highest, prefer, unique} from '../model/collections.js';
import {fileNameOf, sharedFolders, shortNameOf} from '../model/ids.js';
import {Speller} from '../model/spelling.js';
import type {Entity, Program, Unit} from './program.js';

/** Finds what a name in prose means. Prose is looser than code: it may name what its file does not include. */
export class SymbolIndex {
  private readonly byName: Map<string, Entity[]>;
  private readonly byFileName: Map<string, Unit[]>;
  private knownSpeller: Speller | undefined;

  constructor(private readonly program: Program) {
    // A name that a kernel has from the function around it means that function.
    const borrowers = new Set(
      program.launches
        .filter(({kernel, from}) => kernel.isInline && kernel.name === from.name)
        .map(({kernel}) => kernel),
    );
    this.byName = groupBy(
      program.entities.filter((entity) => !borrowers.has(entity)),
      ({name}) => name,
    );
    this.byFileName = groupBy(program.units, ({path}) => fileNameOf(path));
  }

  /** The symbols whose qualified name ends in this one. */
  ending(name: string): Entity[] {
    const dotted = `.${name.replaceAll('::', '.')}`;
    return (
      this.byName
        .get(shortNameOf(name))
        ?.filter(({qualified, unit}) =>
          `.${unit.path.replace(/\.py$/, '').replaceAll('/', '.')}.${qualified.replaceAll('::', '.')}`.endsWith(dotted),
        ) ?? []
    );
  }

  anchored(anchor: string): Entity[] {
    return this.program.entities.filter((entity) => entity.anchor === anchor);
  }

  fileNamed(path: string, near: string): Unit | undefined {
    const units = highest(
      this.byFileName.get(fileNameOf(path))?.filter((unit) => `/${unit.path}`.endsWith(`/${path}`)) ?? [],
      (unit) => sharedFolders(unit.path, near),
    );
    return units.length === 1 ? units[0] : undefined;
  }

  /** One symbol, or the first of one overload set. `isLoose` allows a name that is out of scope, if it is unique. */
  find(name: string, unit: Unit | undefined, from: Entity | undefined, isLoose: boolean): Entity | undefined {
    if (!this.byName.has(shortNameOf(name))) return undefined;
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

  /** For `ns::Name` where `ns` is the project's own and has no such member, but has one that is spelt nearly so. */
  correctionOf(name: string): string | undefined {
    const short = shortNameOf(name);
    const qualifier = name.slice(0, -short.length).replace(/(::|\.)$/, '');
    if (!qualifier || this.byName.has(short)) return undefined;
    const [nearest] = this.speller
      .within(short, short.length > 7 ? 2 : 1)
      .filter((other) => this.ending(`${qualifier}::${other}`).length > 0);
    return nearest && name.slice(0, -short.length) + nearest;
  }

  get speller(): Speller {
    return (this.knownSpeller ??= new Speller(this.names));
  }

  get names(): Iterable<string> {
    return this.byName.keys();
  }
}
