import {opencl} from '../opencl.js';
import {handleOf, launching, passing} from './forms.js';
import type {Recogniser} from './recogniser.js';

const DIALECTS = [opencl];

/** OpenCL's host API, in C and in C++: `clEnqueueTask(queue, clCreateKernel(program, "scale", 0), ...)`. */
export const openClHost: Recogniser = {
  id: 'opencl',
  calls: [
    [/^clEnqueueNDRangeKernel$/, launching({kernel: 1, grid: 4, block: 5, rank: 2})],
    [/^clEnqueueTask$/, launching({kernel: 1})],
    [/[.:]enqueueNDRangeKernel$/, launching({kernel: 0, grid: 2, block: 3})],
    [/[.:]enqueueTask$/, launching({kernel: 0})],
    [
      /^(clCreateKernel|cl::Kernel)$/,
      (call) =>
        call.args.length > 1 ? {returns: handleOf(call.args[1], DIALECTS, call)} : call.args[0] && passing()(call),
    ],
    [/^clCloneKernel$/, passing()],
  ],
  harmless: /^cl[A-Z]|^cl::/,
};
