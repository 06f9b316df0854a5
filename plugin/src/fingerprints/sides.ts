/** Of `void insert(It first, It last)` and `__device__ void insert(int key)`, a kernel means the second and its launcher the first. */
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {memoizeWeakly} from '../model/collections.js';
import type {RefPiece} from '../model/reference.js';

const LONGEST_HEAD = 200;
/** `CUDA_CALLABLE` and `__hostdev__` may stand for any side, and for another in each build. */
const MACRO = /\b([A-Z][A-Z_\d]+|__(?!host__|device__|(force|no)inline__)\w+__)\s+[a-zA-Z_]/;

/** What is written before a function's name. */
function headOf({unit, at = 0, name}: Entity): string {
  return (
    unit.text
      .slice(Math.max(0, at - LONGEST_HEAD), at)
      .split(/[;{}]|\*\/|\/\/.*/)
      .at(-1) + name
  );
}

const marksMethods = memoizeWeakly(({members = []}: Entity): boolean =>
  members.some(({markedAs = 'host'}) => markedAs !== 'host'),
);

export function onlySideOf(method: Entity, {roleOf}: Program): RefPiece['only'] {
  const {kind, owner, markedAs, isConstexpr, dialect, declarations = []} = method;
  if (kind !== 'function' || !owner || isConstexpr || dialect.language.isDynamic) return undefined;
  if ([method, ...declarations].some((one) => MACRO.test(headOf(one)))) return undefined;
  if (markedAs === 'device') return 'device';
  return roleOf(method) === 'host' && marksMethods(owner) ? 'host' : undefined;
}
