import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {pythonExample} from './examples/python.js';

// Read against Triton 3.8.

export const triton: Dialect = {
  id: 'triton',
  // Triton 2 adds what it specialised each argument on: `add_0d1d2de`.
  compiledName: /^(\w+)_(?:\d+[cde]*)+$/,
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
  pointerCalls:
    /\.(make_block_ptr|\w*(make|update)_tensor_descriptor|advance|multiple_of|max_con(tiguous|stancy)|broadcast_to|expand_dims|reshape|permute|trans|convert_layout)$/,
  tuningConfig: /^triton\.(runtime\.(autotuner\.)?)?Config$/,
  hidesShared: true,
  features: {
    barrier: /^triton\.language\.debug_barrier$/,
    atomic: /^(triton\.[\w.]+)?\.atomic_[a-z]+(_ragged)?$/,
    'tensor-core': /^triton\.language\.dot(_scaled)?$/,
    'inline-asm': /^triton\.language\.inline_asm_elementwise$/,
    printf: /^(print|triton\.language\.device_print)$/,
  },
  axisCalls: [[/^triton\.language\.program_id$/, numberedAxis]],
  gridSize: /^triton\.language\.num_programs$/,
  effects: [
    // A descriptor has loads, stores and atomics as methods too: `desc.load([row, column])`.
    [/^(triton\.[\w.]+)?\.(load(_tensor_descriptor|_ragged)?|_experimental_descriptor_load)$/, ['read', 'inspect']],
    [
      /^(triton\.[\w.]+)?\.(store(_tensor_descriptor|_ragged)?|_experimental_descriptor_store|scatter)$/,
      ['write', 'inspect'],
    ],
    [/^(triton\.[\w.]+_descriptor)?\.gather$/, ['read', 'inspect']],
    [/^(triton\.[\w.]+)?\.atomic_[a-z]+(_ragged)?$/, ['update', 'inspect']],
    [/^(min|max|range|int|float|print|triton\.language\.(static_assert|(static|device)_print))$/, ['inspect']],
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
