/** The calls that the C++ reader writes in the place of OpenMP's and OpenACC's directives. */
import {NOT_KNOWN, operand, type Operand} from '../../meaning/values.js';
import {openacc} from '../openacc.js';
import {openmp} from '../openmp.js';
import {madeBy, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** Holds the extents of one setting. No source can spell a name with a space in it. */
export const EXTENTS = 'region extents';

/** Is given the variables that only another definition of some macro names. */
export const RIVAL_USE = 'region rivals';

const extentsIn = (arg: Operand | undefined): Operand | undefined => together(madeBy(arg?.value)?.args ?? []);

/** `omp target(grid, block, range, queue, [&] {...}, sum)`. The last arguments are the variables that come back changed. */
function offload({name, args: [grid, block, range, queue, callable, ...results]}: LibraryCall): Outcome | undefined {
  const dialect = [openmp, openacc].find(({directives}) => name.startsWith(directives!.prefix));
  const settings = {grid: extentsIn(grid), block: extentsIn(block), range: extentsIn(range), stream: extentsIn(queue)};
  return (
    callable && {
      runs: [{callable, through: name, dialect, settings}],
      stores: results.map(({place}) => [place, operand(NOT_KNOWN)]),
    }
  );
}

// The routines were read against GCC 12's `omp.h` and `openacc.h`. Those that manage memory or queues are left out.
export const regions: Recogniser = {
  id: 'regions',
  calls: [[/^(omp target|acc (parallel|kernels|serial))$/, offload]],
  harmless: /^(region|omp|acc) /,
  features: {atomic: /^(omp|acc) atomic$/, barrier: /^omp barrier$/, reduction: /^(omp|acc) reduction$/},
  effects: [
    [/^region rivals$/, ['unknown']],
    [/^omp_get_(schedule|affinity_format|partition_place_nums)$|^omp_init_(nest_)?lock(_with_hint)?$/, ['write']],
    [/^omp_get_place_proc_ids$/, ['read', 'write']],
    [/^omp_(set|unset|test|destroy)_(nest_)?lock$/, ['update']],
    [/^(omp|acc) \w+$|^omp_([gs]et_\w+|is_initial_device|in_(parallel|final))$|^acc_on_device$/, ['read']],
  ],
};
