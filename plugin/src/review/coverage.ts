import {isGpuFunction, type Entity, type Unit} from '../link/program.js';

import {plainText} from '../model/doc.js';

export interface Coverage {
  documented: number;
  total: number;
}

/** A reminder alone is no description. */
export function isDocumented({doc}: Entity): boolean {
  return !!doc?.body.some((node) => !/^(TODO|FIXME|To do)\b/.test(plainText([node])));
}

/** What coverage counts: the kernels and device functions that have an entry. */
export function countedIn(units: Unit[]): Entity[] {
  return units.flatMap(({entities}) =>
    entities.filter((entity) => entity.url && !entity.definitions && isGpuFunction(entity)),
  );
}

export function coverageOf(entities: Entity[]): Coverage {
  return {documented: entities.filter(isDocumented).length, total: entities.length};
}
