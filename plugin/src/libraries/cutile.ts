import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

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
    atomic: /^cuda\.tile\.atomic_\w+$/,
    'tensor-core': /^cuda\.tile\.(mma(_scaled)?|matmul)$/,
    printf: /^(print|cuda\.tile\.printf?)$/,
  },
  axisCalls: [[/^cuda\.tile\.bid$/, numberedAxis]],
  gridSize: /^cuda\.tile\.num_blocks$/,
  effects: [
    [/^cuda\.tile\.(load\w*|gather)$/, ['read', 'inspect']],
    [/^cuda\.tile\.(store\w*|scatter)$/, ['write', 'inspect']],
    [/^cuda\.tile\.atomic_\w+$/, ['update', 'inspect']],
    [/^(min|max|range|len|print|cuda\.tile\.\w+)$/, ['inspect']],
  ],
};
