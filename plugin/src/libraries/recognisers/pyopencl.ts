import {opencl} from '../opencl.js';
import {matchForms} from './forms.js';
import type {Recogniser} from './recogniser.js';

const PROGRAM_MEMBER = /^pyopencl\.Program\.build\.\w+$/;

/** `program.scale(queue, (n,), None, buffer)`, also through `kernel = cl.Kernel(program, "scale")`. */
export const pyOpenCl: Recogniser = {
  id: 'pyopencl',
  match(call) {
    const [, grid, block] = call.args;
    if (PROGRAM_MEMBER.test(call.name)) return {kernel: [call.result], settings: () => ({grid, block})};
    if (call.name === 'pyopencl.Kernel' && block) return {kernel: [call.callee], settings: () => ({grid, block})};
    return matchForms([{name: /^pyopencl\.enqueue_nd_range_kernel$/, kernel: 1, grid: 2, block: 3}], call);
  },
  lookups: [
    {name: PROGRAM_MEMBER, kernelName: 'method', dialects: [opencl]},
    {name: /^pyopencl\.Kernel$/, kernelName: 1, dialects: [opencl]},
  ],
};
