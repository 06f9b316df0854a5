import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {pythonExample} from './examples/python.js';

export const triton: Dialect = {
  id: 'triton',
  label: 'Triton',
  language: PYTHON,
  extensions: [],
  terms: {
    dimensions: 'Grid and Warps',
    grid: 'Grid',
    block: 'num_warps',
    thread: 'program',
    blockUnit: 'warp',
    shared: 'shared',
    local: 'local',
    axis: 'program axis',
  },
  decorators: [{name: /^triton\.(runtime\.(jit\.)?)?jit$/, role: 'kernel', mayBeDevice: true}],
  configOrder: ['grid'],
  configKeywords: {block: 'num_warps'},
  pointerCalls: /\.(make_block_ptr|_?\w*make_tensor_descriptor|advance|multiple_of|max_contiguous)$/,
  tuningConfig: /^triton\.(runtime\.(autotuner\.)?)?Config$/,
  hidesShared: true,
  features: {
    barrier: /^triton\.language\.debug_barrier$/,
    atomic: /^(triton\.language)?\.atomic_[a-z]+$/,
    'tensor-core': /^triton\.language\.dot(_scaled)?$/,
    'inline-asm': /^triton\.language\.inline_asm_elementwise$/,
    printf: /^(print|triton\.language\.device_print)$/,
  },
  axisCalls: [[/^triton\.language\.program_id$/, numberedAxis]],
  gridSize: /^triton\.language\.num_programs$/,
  effects: [
    [/^(triton\.language)?\.load$/, ['read', 'inspect']],
    [/^(triton\.language)?\.store$/, ['write', 'inspect']],
    [/^(triton\.language)?\.atomic_[a-z]+$/, ['update', 'inspect']],
    [/^(min|max|range|int|float|print|triton\.language\.static_assert)$/, ['inspect']],
    [/^triton\.|^\.to$/, ['unknown']],
  ],
  example: pythonExample({
    imports: ['import torch'],
    sizes: (grid, _, gridValue) => `${grid} = ${gridValue}`,
    allocate: (shape, element) => `torch.ones(${shape}, dtype=torch.${element}, device="cuda")`,
    launch: (kernel, grid, _, args) => [`${kernel}[${grid}](${args})`, 'torch.cuda.synchronize()'],
    copyOut: (array) => `${array}.cpu()`,
  }),
};
