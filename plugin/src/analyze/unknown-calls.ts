import {localBehind} from '../facts/expressions.js';
import {eventsOf, type OutsideEvent, type Summary} from '../flow/summary.js';
import {MATH} from '../libraries/c-math.js';
import {featuresNamed} from '../libraries/device-names.js';
import type {Dialect} from '../meaning/dialect.js';
import {memoize, memoizeWeakly, uniqueBy} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {isUnderstood} from './traits.js';

/** These hide no barrier, atomic or the like that the tables would miss. */
const KNOWN = /^(::)?(std|cuda::std|cooperative_groups|(cl::)?sycl|metal|nvcuda|math|triton|numba|numpy|glm|Eigen)\b/;
/** Names of functions that only give a value: `lib::size(a)`, `lib::is_valid(a)`. */
const QUERY =
  /^(c?r?(begin|end)|size|empty|data|get|at|real|imag|shape|strides?|extent|rank|subspan|make_\w+|\w+_rank|(is|has|get|num)_\w+)$/i;
/** Checks and hints to the compiler: `LIB_ASSERT(n > 0);` */
const CHECK = /assert|check|unused|assume|unreachable|abort|unroll/i;

const isUnknown = memoize((dialect: Dialect) =>
  memoize(
    (name: string): boolean =>
      /^\w/.test(name) &&
      !KNOWN.test(name) &&
      !isUnderstood(dialect)(name) &&
      featuresNamed(dialect, name).length === 0,
  ),
);

/** With `using namespace cute`, `gemm(mma, a, b, c);` has no qualifier. `real_t(x)` and `lib::Span::size()` only give a value. */
function mayAct({name, site: {call}}: OutsideEvent): boolean {
  if (call.isImplicit ?? CHECK.test(name)) return false;
  const short = shortNameOf(name);
  // `T(x)` goes by the name of what `T` is.
  const isConversion =
    call.callee.op === 'name' && !call.callee.name.includes('.') && shortNameOf(call.callee.name) !== short;
  return call.isStatement ?? (short !== name && !isConversion && !QUERY.test(short) && !MATH.test(short));
}

const ownOf = memoizeWeakly((summary: Summary): OutsideEvent[] =>
  eventsOf(summary, 'outside').filter((event) => isUnknown(summary.scope.fn.dialect)(event.name) && mayAct(event)),
);

/** What these call in libraries that no table knows. Their features may be more than those listed. */
export function unknownCallsIn(summaries: Iterable<Summary>): OutsideEvent[] {
  return uniqueBy([...summaries].flatMap(ownOf), ({name}) => name);
}

/** Whether a parameter's class is from such a library, and its methods are called: `image.line(y)[x] = 0`. */
export function hasUnknownMethods(summary: Summary, param: number): boolean {
  return ownOf(summary).some(({site: {call}}) => call.callee.op === 'member' && localBehind(call.callee.of) === param);
}
