import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {AXES} from '../model/types.js';
import {cuda} from './cuda.js';

export const cupyJit: Dialect = {
  id: 'cupy-jit',
  label: 'CuPy JIT',
  language: PYTHON,
  extensions: [],
  terms: cuda.terms,
  decorators: [{name: /^cupyx\.jit\.rawkernel$/, role: 'kernel', deviceKeyword: 'device'}],
  configOrder: ['grid', 'block'],
  features: {
    barrier: /^cupyx\.jit\.(syncthreads|cg\.(sync|this_(grid|thread_block)\.sync))$/,
    atomic: /^cupyx\.jit\.atomic_\w+$/,
    warp: /^cupyx\.jit\.(shfl(_up|_down|_xor)?_sync|syncwarp|cub\.WarpReduce.*)$/,
    'async-copy': /^cupyx\.jit\.cg\.memcpy_async$/,
    'cooperative-groups': /^cupyx\.jit\.cg\./,
  },
  axisNames: /^cupyx\.jit\.(?:threadIdx|blockIdx)(?:\.([xyz]))?$/,
  axisCalls: [[/^cupyx\.jit\.grid$/, (count) => AXES.slice(0, count)]],
  gridSize: /^cupyx\.jit\.(gridsize|gridDim\.[xyz])$/,
  effects: [
    [/^cupyx\.jit\.atomic_\w+$/, ['update', 'read']],
    [/^len$/, ['inspect']],
    [/^(abs|min|max|range|cupyx\.jit\.(range|\w+_sync)|(cupy|numpy)\.\w+)$/, ['read']],
  ],
  allocators: [[/^cupyx\.jit\.shared_memory$/, 'shared', 'type first']],
};
