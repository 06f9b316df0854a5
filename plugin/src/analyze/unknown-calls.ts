import {featuresNamed} from '../libraries/device-names.js';
import {reachesOf, type Entity} from '../languages/program.js';
import {memoizeWeakly, reachable, unique} from '../model/collections.js';
import {isUnderstood} from './traits.js';

/** These hide no barrier, atomic or the like that the tables would miss. */
const KNOWN = /^(::)?(std|cuda::std|cooperative_groups|(cl::)?sycl|metal|nvcuda|math|triton|numba|numpy)\b/;
const QUALIFIED = /^\w+(::|\.)\w/;

const ownOf = memoizeWeakly(({targets = [], dialect}: Entity): string[] =>
  targets.flatMap(({external = ''}) =>
    QUALIFIED.test(external) &&
    !KNOWN.test(external) &&
    !isUnderstood(dialect)(external) &&
    featuresNamed(dialect, external).length === 0
      ? external
      : [],
  ),
);
const calleesOf = memoizeWeakly((fn: Entity) =>
  reachesOf(fn).flatMap(({callees, isLaunch}) => (isLaunch ? [] : callees)),
);

/** What a kernel calls in libraries that no table knows. Its features may be more than those listed. */
export function unknownCallsOf(kernel: Entity): string[] {
  return unique([...reachable([kernel], calleesOf)].flatMap(ownOf));
}
