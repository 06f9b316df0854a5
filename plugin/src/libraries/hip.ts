import type {Dialect} from '../meaning/dialect.js';
import {BUILT_INS, cuda} from './cuda.js';
import {writeCudaExample} from './examples/cuda.js';

// Read against the headers of HIP 7.1.

/** HIP spells kernels as CUDA does, and CUDA's table holds both runtimes' names, since projects mix them. */
export const hip: Dialect = {
  ...cuda,
  id: 'hip',
  label: 'HIP',
  toolchain: 'hipcc',
  runtime: {library: 'HIP runtime', builtIns: BUILT_INS, api: /^hip[A-Z]/},
  takesPlainLambdas: true,
  deviceMacro: undefined,
  example: (kernel) => writeCudaExample(kernel, 'hip'),
  extensions: ['.hip'],
  inStrings: /hip_runtime\.h[^]*\b__global__\b/,
  clues: [{words: [/^(__global__|__device__|<<<|hip\w*Launch\w*Kernel\w*)$/], include: /^hip\/hip_runtime\.h$/}],
};
