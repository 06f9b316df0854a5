/** A shader is read with one of a macro's rival definitions, and its build may choose another. */
import {featuresNamed} from '../libraries/device-names.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Gap} from '../meaning/values.js';
import {reachable, unique} from '../model/collections.js';

export interface RivalMacro {
  definitions: Entity[];
  /** For each definition, all that it names, also through other macros. */
  names: Set<string>[];
}

/** Those that the shader's functions use. */
export function findRivalMacros(kernel: Entity, functions: Entity[], {resolverOf}: Program): RivalMacro[] {
  const macrosNamed = (name: string): Entity[] =>
    resolverOf(kernel)
      .lookup(name, kernel)
      .filter(({kind}) => kind === 'macro');
  const namesIn = ({mentions = []}: Entity): string[] => mentions.map(({name}) => name.split('.')[0]!);
  const namesBehind = (code: Entity[]): Set<string> =>
    reachable(code.flatMap(namesIn), (name) => macrosNamed(name).flatMap(namesIn));
  return Array.from(namesBehind(functions), macrosNamed)
    .filter(({length}) => length > 1)
    .map((definitions) => ({definitions, names: definitions.map((macro) => namesBehind([macro]))}));
}

/** `#define SUM(x) subgroupAdd(x)` in one `#if` branch, and `#define SUM(x) (x)` in the other. */
export function findRivalFeatures(rivals: RivalMacro[], {dialect}: Entity): Gap | undefined {
  const featuresIn = (names: Set<string>): string =>
    `${unique([...names].flatMap((name) => featuresNamed(dialect, name))).sort()}`;
  const macro = rivals.find(({names}) => unique(names.map(featuresIn)).length > 1)?.definitions[0];
  return macro && {reason: `the build chooses what \`${macro.name}\` does`, within: macro, line: macro.line};
}
