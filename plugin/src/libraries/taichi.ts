import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

export const taichi: Dialect = {
  id: 'taichi',
  label: 'Taichi',
  language: PYTHON,
  extensions: [],
  terms: {...cuda.terms, dimensions: 'Launches', indexing: 'Its outermost loops run in parallel.'},
  decorators: [
    {name: /^taichi\.kernel$/, role: 'kernel'},
    {name: /^taichi\.(real_|py)?func$/, role: 'device'},
  ],
  isLaunchedByCall: true,
  loopsOverIndexes: true,
  hidesShared: true,
  features: {
    barrier: /^taichi\.simt\.block\.sync\w*$/,
    atomic: /^taichi\.atomic_\w+$/,
    warp: /^taichi\.simt\.(warp|subgroup)\.\w+$/,
    printf: /^print$/,
  },
  effects: [
    [/^taichi\.atomic_\w+$/, ['update', 'read']],
    [/^taichi\.(grouped|ndrange)$|^len$/, ['inspect']],
    [/^taichi\.(static|append|(de)?activate)$/, ['unknown']],
    [/^(abs|min|max|int|float|range|print|taichi\.(math\.)?\w+)$/, ['read']],
  ],
  allocators: [[/^taichi\.simt\.block\.SharedArray$/, 'shared']],
};
