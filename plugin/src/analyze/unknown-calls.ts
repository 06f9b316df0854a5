import {eventsOf, type OutsideEvent, type Summary} from '../flow/summary.js';
import {featuresNamed} from '../libraries/device-names.js';
import type {Dialect} from '../meaning/dialect.js';
import {memoize, memoizeWeakly, uniqueBy} from '../model/collections.js';
import {isUnderstood} from './traits.js';

/** These hide no barrier, atomic or the like that the tables would miss. */
const KNOWN = /^(::)?(std|cuda::std|cooperative_groups|(cl::)?sycl|metal|nvcuda|math|triton|numba|numpy)\b/;
const QUALIFIED = /^\w+(::|\.)\w/;

const isUnknown = memoize((dialect: Dialect) =>
  memoize(
    (name: string): boolean =>
      QUALIFIED.test(name) &&
      !KNOWN.test(name) &&
      !isUnderstood(dialect)(name) &&
      featuresNamed(dialect, name).length === 0,
  ),
);

const ownOf = memoizeWeakly((summary: Summary): OutsideEvent[] =>
  eventsOf(summary, 'outside').filter(({name}) => isUnknown(summary.scope.fn.dialect)(name)),
);

/** What these call in libraries that no table knows. Their features may be more than those listed. */
export function unknownCallsIn(summaries: Iterable<Summary>): OutsideEvent[] {
  return uniqueBy([...summaries].flatMap(ownOf), ({name}) => name);
}
