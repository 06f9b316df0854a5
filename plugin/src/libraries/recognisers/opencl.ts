import {opencl} from '../opencl.js';
import {matchForms, type LaunchForm} from './forms.js';
import type {Recogniser} from './recogniser.js';

const FORMS: LaunchForm[] = [
  {name: /^clEnqueueNDRangeKernel$/, kernel: 1, grid: 4, block: 5, rank: 2},
  {name: /^clEnqueueTask$/, kernel: 1},
  {name: /[.:]enqueueNDRangeKernel$/, kernel: 0, grid: 2, block: 3},
];

/** OpenCL's host API, in C and in C++: `clEnqueueTask(queue, clCreateKernel(program, "scale", 0), ...)`. */
export const openClHost: Recogniser = {
  id: 'opencl',
  match: (call) => matchForms(FORMS, call),
  lookups: [{name: /^(clCreateKernel|cl::Kernel)$/, kernelName: 1, dialects: [opencl]}],
};
