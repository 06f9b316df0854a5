import {cuda} from './cuda.js';
import type {Dialect} from './dialect.js';

/** HIP spells kernels as CUDA does, and the tables there hold both runtimes' names, since projects mix them. */
export const hip: Dialect = {
  ...cuda,
  id: 'hip',
  label: 'HIP',
  extensions: ['.hip'],
  signs: [{words: [/^(__global__|__device__|<<<|hip\w*Launch\w*Kernel\w*)$/], include: /^hip\/hip_runtime\.h$/}],
};
