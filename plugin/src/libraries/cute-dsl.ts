import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

export const cuteDsl: Dialect = {
  id: 'cute-dsl',
  label: 'CuTe DSL',
  language: PYTHON,
  extensions: [],
  terms: cuda.terms,
  decorators: [
    {name: /^cutlass\.cute\.(experimental\.)?kernel$/, role: 'kernel'},
    {name: /^cutlass\.cute\.(experimental\.)?jit$/, role: 'device', mayBeHost: true},
  ],
  hidesShared: true,
  features: {
    barrier: /^cutlass\.cute\.arch\.(barrier|sync_threads|cluster_wait|mbarrier_(try_)?wait)$/,
    atomic: /^cutlass\.cute\.arch\.(atomic_\w+|red)$/,
    warp: /^cutlass\.cute\.arch\.(shuffle_sync\w*|vote_\w+|sync_warp|warp_red\w+|elect_one)$/,
    'tensor-core': /^cutlass\.cute\.gemm$/,
    'async-copy': /^cutlass\.cute\.arch\.cp_async_\w+$/,
    'inline-asm': /\.(inline_asm|inline_ptx)$/,
    printf: /^cutlass\.cute\.printf$/,
  },
  indexTuples: /^cutlass\.cute\.arch\.(thread|block|cluster)_idx$/,
  effects: [
    [/^cutlass\.cute\.copy$/, ['inspect', 'read', 'write']],
    [/^cutlass\.cute\.(autovec|basic)_copy$/, ['read', 'write']],
    [
      /^cutlass\.cute\.(size\w*|cosize|rank|shape|ceil_div|make_(rmem_tensor|fragment)_like)$|^cutlass\.const_expr$/,
      ['inspect'],
    ],
    [/^(min|max|range|cutlass\.(range\w*|(Float|BFloat|U?[Ii]nt)\d+)|cutlass\.cute\.math\.\w+)$/, ['read']],
  ],
  allocators: [
    [/SmemAllocator\.allocate_(tensor|array)$/, 'shared', 'type first'],
    [/^cutlass\.cute\.make_(rmem_tensor|fragment)$/, 'local'],
  ],
};
