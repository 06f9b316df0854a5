import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {triton} from './triton.js';

export const helion: Dialect = {
  id: 'helion',
  label: 'Helion',
  language: PYTHON,
  extensions: [],
  terms: {...triton.terms, dimensions: 'Launches', indexing: 'Its outermost loop over tiles is the grid.'},
  decorators: [{name: /^helion\.(\w+\.)?((aot_)?kernel|jit)$/, role: 'kernel'}],
  isLaunchedByCall: true,
  hidesShared: true,
  features: {
    barrier: /^helion\.language\.barrier$/,
    atomic: /^helion\.language\.atomic_\w+$/,
    'tensor-core': /^(helion\.language\.dot(_scaled)?|torch\.(addmm|baddbmm|matmul|b?mm))$/,
    'inline-asm': /^helion\.language\.inline_asm_elementwise$/,
    printf: /^(print|helion\.language\.device_print)$/,
  },
  effects: [
    [/^helion\.language\.load$/, ['read', 'inspect']],
    [/^helion\.language\.store$/, ['write', 'read']],
    [/^helion\.language\.atomic_\w+$/, ['update', 'read']],
    [
      /^(helion\.language\.(tile|grid|specialize)|torch\.(empty|zeros|ones)_like|torch\.Tensor\.(size|dim|numel|stride)|\.(size|dim|numel|stride)|len)$/,
      ['inspect'],
    ],
    [
      /^(helion\.language\.dot|torch\.(addmm|baddbmm|matmul|b?mm|exp2?|log2?|r?sqrt|where|a?max|sum|mean|sigmoid|tanh))$/,
      ['read'],
    ],
  ],
};
