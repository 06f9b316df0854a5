import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {AXES} from '../model/types.js';
import {cuda} from './cuda.js';
import {pythonExample} from './examples/python.js';

export const numba: Dialect = {
  id: 'numba',
  label: 'Numba CUDA',
  shortLabel: 'CUDA',
  language: PYTHON,
  extensions: [],
  terms: cuda.terms,
  decorators: [{name: /^numba\.cuda\.(decorators\.)?jit$/, role: 'kernel', deviceKeyword: 'device', mayBeDevice: true}],
  configOrder: ['grid', 'block', 'stream', 'sharedMemory'],

  features: {
    barrier: /^numba\.cuda\.(syncthreads(_\w+)?|cg\.this_grid\.sync)$/,
    atomic: /^numba\.cuda\.atomic\./,
    warp: /^numba\.cuda\.((shfl(_up|_down|_xor)?|ballot|any|all|eq|match_any|match_all)_sync|syncwarp|activemask)$/,
    'cooperative-groups': /^numba\.cuda\.cg\./,
    printf: /^print$/,
  },
  axisNames: /^numba\.cuda\.(?:threadIdx|blockIdx)(?:\.([xyz]))?$/,
  axisCalls: [[/^numba\.cuda\.grid$/, (count) => AXES.slice(0, count)]],
  gridSize: /^numba\.cuda\.(gridsize|gridDim\.[xyz])$/,
  effects: [
    [/^numba\.cuda\.atomic\./, ['update', 'read']],
    [/^len$/, ['inspect']],
    [
      /^(abs|min|max|round|pow|int|float|complex|bool|range|print|c?math\.\w+|(numba(\.types)?|numpy)\.(u?int|float|complex)\d+|numba\.cuda\.(\w+_sync|fma|selp|popc|clz|ffs|brev|cbrt|libdevice\.\w+|fp16\.\w+))$/,
      ['read'],
    ],
  ],
  example: pythonExample({
    imports: ['import numpy as np', 'from numba import cuda'],
    sizes: (grid, block, gridValue, blockValue) => `${grid}, ${block} = ${gridValue}, ${blockValue}`,
    allocate: (shape, element) => `cuda.to_device(np.ones(${shape}, np.${element}))`,
    launch: (kernel, grid, block, args) => [`${kernel}[${grid}, ${block}](${args})`, 'cuda.synchronize()'],
    copyOut: (array) => `${array}.copy_to_host()`,
  }),
  allocators: [
    [/^numba\.cuda\.shared\.array$/, 'shared'],
    [/^numba\.cuda\.local\.array$/, 'local'],
  ],
};
