/** Copies of other projects' libraries that have no GPU code. Their `get` and `read` are not the project's. */
import type {Call} from '../facts/body.js';
import {GPU_OBJECT} from '../libraries/gpu-calls.js';
import {isGpuLibraryCall} from '../libraries/host-names.js';
import {namesKernelsInStrings} from '../libraries/kernel-names.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {memoizeWeakly, reachable, unique} from '../model/collections.js';

/** Whether it is an alias of a library's kernel class, or has a variable of one. */
export function namesGpuObject({type, body}: Entity): boolean {
  return GPU_OBJECT.test(type?.text ?? '') || !!body?.locals.some((local) => GPU_OBJECT.test(local.type?.text ?? ''));
}

/** Whether its own code launches, or has something to do with a library that does. */
export function touchesGpu(fn: Entity): boolean {
  const {body, binds} = fn;
  const isOfLibrary = ({callee}: Call): boolean =>
    'name' in callee && isGpuLibraryCall(callee.op === 'member' ? `.${callee.name}` : callee.name);
  return (
    !!binds ||
    namesGpuObject(fn) ||
    !!body?.lambdas?.some(({markedAs}) => markedAs) ||
    !!body?.calls.some((call) => call.config ?? isOfLibrary(call))
  );
}

const isPlainHostCode = memoizeWeakly(
  ({dialect, entities}: Unit): boolean =>
    !!dialect.isHost &&
    !dialect.language.isDynamic &&
    !entities.some((fn) => touchesGpu(fn) || namesKernelsInStrings(fn)),
);

/** The files that it includes, and those that define what it declares. */
const needsOf = memoizeWeakly(({includes, entities}: Unit): Unit[] =>
  unique([...includes, ...entities.flatMap(({definitions = []}) => definitions)].flatMap(({unit}) => unit ?? [])),
);

const LEAST_LINES_OF_LIBRARY = 4000;
/** `third_party/mesher/` */
const VENDORED = /^(.*\/)?(third[-_]?party|3rd[-_]?party|vendor)\/[^/]+\//i;

/**
 * A file of a vendored folder that needs nothing outside it, or a long header that needs no other file: `json.hpp`. It
 * leads to the GPU only through a function that it is given.
 */
export const isStandalone = memoizeWeakly((unit: Unit): boolean => {
  const [folder] = VENDORED.exec(unit.path) ?? [];
  const isProgram = (): boolean => unit.entities.some((fn) => fn.name === 'main' && !fn.condition);
  if (!folder && (unit.facts.lineCount < LEAST_LINES_OF_LIBRARY || isProgram())) return false;
  const isInside = (other: Unit): boolean => other === unit || (!!folder && other.path.startsWith(folder));
  return [...reachable([unit], (own) => (isInside(own) ? needsOf(own) : []))].every(
    (other) => isInside(other) && isPlainHostCode(other),
  );
});
