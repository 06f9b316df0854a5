/** `__global__` alone does not tell HIP from CUDA, so a file that has only such words goes by the files around it. */
import type {FileFacts} from '../facts/file.js';
import {reachable} from '../model/collections.js';
import {cuda} from './cuda.js';
import type {Dialect} from '../meaning/dialect.js';
import {hip} from './hip.js';
import {dialectOfPath} from './index.js';

interface File<Self> {
  path: string;
  dialect: Dialect;
  facts: Pick<FileFacts, 'runtimes'>;
  includes: readonly {unit?: Self; isOptional?: boolean}[];
}

/** The runtimes that a file calls, itself or in the headers that it always includes. */
function runtimesReachedBy<F extends File<F>>(file: F): Set<string> {
  const headers = reachable([file], ({includes}) =>
    includes.flatMap(({unit, isOptional}) => (isOptional ? [] : (unit ?? []))),
  );
  return new Set([...headers].flatMap(({dialect, facts}) => (dialect === hip ? hip.id : (facts.runtimes ?? []))));
}

/**
 * The files that change their dialect. A C++ file takes that of the one runtime that it reaches, and a header that of the
 * files that include it. `includes` tells whether one file includes another, directly or not.
 */
export function inheritedDialects<F extends File<F>>(
  files: F[],
  includes: (file: F, header: F) => boolean,
): Map<F, Dialect> {
  const changed = new Map<F, Dialect>();
  if (!files.some(({dialect, facts}) => dialect === hip || facts.runtimes?.includes(hip.id))) return changed;
  const undecided = files.filter(({dialect}) => dialect === cuda);
  for (const file of undecided.filter(({path}) => !dialectOfPath(path) || dialectOfPath(path)!.isHost)) {
    const runtimes = runtimesReachedBy(file);
    if (runtimes.has(hip.id) && runtimes.size === 1) changed.set(file, hip);
  }

  const isHip = (file: F): boolean => (changed.get(file) ?? file.dialect) === hip;
  const included = new Set(files.flatMap((file) => file.includes.map(({unit}) => unit)));
  const sources = files.filter((file) => isHip(file) || (file.dialect === cuda && !included.has(file)));
  for (const header of undecided.filter((file) => included.has(file))) {
    const includers = sources.filter((source) => source !== header && includes(source, header));
    if (includers.length > 0 && includers.every(isHip)) changed.set(header, hip);
  }
  return changed;
}
