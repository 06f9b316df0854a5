import {isGpuFunction, type Entity, type Unit} from '../link/program.js';
import {unique} from '../model/collections.js';
import {plainText} from '../model/doc.js';
import type {Diagnostic} from '../model/types.js';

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

/** The files and folders that may hold kernels which coverage does not count. A skipped sidecar holds none. */
export function uncountedFiles(diagnostics: Diagnostic[]): string[] {
  const unread = diagnostics.filter(({rule}) => rule === 'skipped-file' || rule === 'unread-dialect');
  return unique(unread.map(({file}) => file).filter((file) => !/\.md$/i.test(file)));
}
