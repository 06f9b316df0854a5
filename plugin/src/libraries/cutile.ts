import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

// Read against cuTile Python 1.5.

export const cutile: Dialect = {
  id: 'cutile',
  label: 'cuTile',
  language: PYTHON,
  extensions: [],
  terms: {...cuda.terms, dimensions: 'Grid', thread: 'block'},
  decorators: [
    {name: /^cuda\.tile\.kernel$/, role: 'kernel'},
    {name: /^cuda\.tile\.function$/, role: 'device'},
  ],
  // A plain function that a kernel calls is tile code too.
  infersDeviceCode: true,
  hidesShared: true,
  features: {
    atomic: /^(cuda\.tile[\w.]*)?\.atomic_\w+$/,
    'tensor-core': /^cuda\.tile\.(mma(_scaled)?|matmul)$/,
    printf: /^(print|cuda\.tile\.printf?)$/,
  },
  axisCalls: [[/^cuda\.tile\.bid$/, numberedAxis]],
  gridSize: /^cuda\.tile\.num_blocks$/,
  effects: [
    // A view has loads, stores and atomics as methods: `array.tiled_view(shape).load(index)`.
    [/^(cuda\.tile[\w.]*)?\.(load\w*|gather)$/, ['read', 'inspect']],
    [/^(cuda\.tile[\w.]*)?\.(store\w*|scatter)$/, ['write', 'inspect']],
    [/^(cuda\.tile[\w.]*)?\.atomic_\w+$/, ['update', 'inspect']],
    [/^(abs|min|max|int|float|range|len|print|\.num_tiles|cuda\.tile\.[\w.]+)$/, ['inspect']],
  ],
};
