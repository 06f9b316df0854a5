import type {Dialect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

const named = (names: string): RegExp => new RegExp(`^tilelang\\.language\\.(${names})$`);

export const OPENS_GRID = named('(Cluster)?Kernel');

export const tilelang: Dialect = {
  id: 'tilelang',
  label: 'TileLang',
  language: PYTHON,
  extensions: [],
  terms: {...cuda.terms, block: 'Threads', local: 'registers'},
  decorators: [
    {name: /^tilelang\.((lazy_)?jit|language\.prim_func)$/, role: 'host', opens: OPENS_GRID},
    {name: named('macro'), role: 'device', opens: OPENS_GRID},
  ],
  // A pipelined loop has several copies of each shared buffer.
  hidesShared: true,
  features: {
    barrier: named('sync_(threads|grid|global)|barrier_wait|mbarrier_wait_parity'),
    atomic: named('atomic_\\w+'),
    warp: named('warp_reduce_\\w+|shfl_\\w+|tvm_warp_shuffle\\w*|(any|all|ballot)_sync|sync_warp'),
    'tensor-core': named('(\\w+_)?gemm(_\\w+)?'),
    'async-copy': named('(tma|async)_copy|ptx_cp_async'),
    printf: named('print'),
  },
  indexTuples: OPENS_GRID,
  effects: [
    [named('((tma|async)_)?copy|c2d_im2col|im2col|reduce_\\w+'), ['read', 'write', 'inspect']],
    [named('atomic_load'), ['read', 'inspect']],
    [named('atomic_store|fill|clear'), ['write', 'read']],
    [named('atomic_\\w+'), ['update', 'read']],
    [named('(\\w+_)?gemm'), ['read', 'read', 'update', 'inspect']],
    [named('(Cluster)?Kernel|Parallel|Pipelined|[sS]erial|unroll|vectorized|alloc_\\w+|ceildiv'), ['read']],
    [
      named('if_then_else|[cC]ast|min|max|abs|clamp|exp2?|log2?|r?sqrt|sigmoid|floor\\w*|(b?float|u?int)\\d+'),
      ['read'],
    ],
  ],
  allocators: [
    [named('alloc_shared'), 'shared'],
    [named('alloc_(fragment|local)'), 'local'],
  ],
};
