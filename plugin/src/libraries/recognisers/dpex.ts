import {splitRange} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `dpex.call_kernel(kernel, dpex.NdRange(global, local), x)` */
export const dpexCall: Recogniser = {
  id: 'numba-dpex',
  match: (call) =>
    /^numba_dpex\.(\w+\.)*call_kernel(_async)?$/.test(call.name)
      ? {kernel: call.args.slice(0, 1), args: call.args.slice(2), settings: () => splitRange(call.args[1], call)}
      : undefined,
};
