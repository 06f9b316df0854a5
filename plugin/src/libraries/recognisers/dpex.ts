import {PYTHON} from '../../meaning/language-traits.js';
import {splitRange} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `dpex.call_kernel(kernel, dpex.NdRange(global, local), x)` */
export const dpexCall: Recogniser = {
  id: 'numba-dpex',
  language: PYTHON,
  calls: [
    [
      /^numba_dpex\.(\w+\.)*call_kernel(_async)?$/,
      ({args: [kernel, range, ...args]}) => kernel && {launch: {kernel, args, settings: splitRange(range)}},
    ],
  ],
};
