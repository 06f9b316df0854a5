/** A shader's facts come from its own reading of its files. Its symbols are those of the project's reading. */
import {Analysis} from '../analyze/index.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {memoize, prefer} from '../model/collections.js';
import type {Freezing} from './freezing.js';

/** For any other symbol, and for a shader that has no such reading, what it is given. */
export function readingOf(entity: Entity, freezing: Freezing): [Entity, Freezing] {
  const program = entity.bindings && freezing.program.programOf(entity.unit);
  const kernel = program?.functions.find(({bindings, line}) => bindings && line === entity.line);
  if (!program || !kernel) return [entity, freezing];
  const originalOf = memoize((unit: Unit): Unit => freezing.program.units.find(({path}) => path === unit.path)!);
  const keyOf = (own: Entity): number => {
    // A macro of the shader's may rename a header's symbol, or write one: `#define NAME blur`.
    const there = originalOf(own.unit).entities.filter(({lines}) => lines[0] <= own.line && own.line <= lines[1]);
    return freezing.keyOf(prefer(there, ({name}) => name === own.name)[0] ?? entity);
  };
  return [
    kernel,
    {...freezing, program, analysis: new Analysis(program), keyOf, fileOf: (unit) => originalOf(unit).index},
  ];
}
