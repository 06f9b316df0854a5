/** The calls that the C++ reader writes in the place of OpenMP's and OpenACC's directives. */
import {NOT_KNOWN, operand, type Operand} from '../../meaning/values.js';
import {openacc} from '../openacc.js';
import {openmp} from '../openmp.js';
import {madeBy, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** Holds the extents of one setting. No source can spell a name with a space in it. */
export const EXTENTS = 'region extents';

const extentsIn = (arg: Operand | undefined): Operand | undefined => together(madeBy(arg?.value)?.args ?? []);

/** `omp target(grid, block, range, [&] {...}, sum)`. The last arguments are the variables that come back changed. */
function offload({name, args: [grid, block, range, callable, ...results]}: LibraryCall): Outcome | undefined {
  const dialect = [openmp, openacc].find(({directives}) => name.startsWith(directives!.prefix));
  const settings = {grid: extentsIn(grid), block: extentsIn(block), range: extentsIn(range)};
  return (
    callable && {
      runs: [{callable, through: name, dialect, settings}],
      stores: results.map(({place}) => [place, operand(NOT_KNOWN)]),
    }
  );
}

export const regions: Recogniser = {
  id: 'regions',
  calls: [[/^(omp target|acc (parallel|kernels|serial))$/, offload]],
  harmless: /^(region|omp|acc) /,
  features: {atomic: /^(omp|acc) atomic$/, barrier: /^omp barrier$/, reduction: /^(omp|acc) reduction$/},
  effects: [[/^(omp|acc) \w+$|^omp_(get_\w+|is_initial_device|in_parallel)$|^acc_on_device$/, ['read']]],
};
