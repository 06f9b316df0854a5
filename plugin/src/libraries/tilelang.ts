import {numberedAxis, type Dialect, type Effect} from '../meaning/dialect.js';
import {PYTHON} from '../meaning/language-traits.js';
import {cuda} from './cuda.js';

// Read against TileLang 0.1.13.

const named = (names: string): RegExp => new RegExp(`^tilelang\\.(\\w+\\.)?language\\.(${names})$`);

/** `with T.Kernel(blocks, threads=128) as bx:` */
export const OPENS_GRID = named('(Cluster)?Kernel');

const HINTS = 'annotate_\\w+|use_swizzle|Layout|Fragment|make_\\w+_layout|attr|ws_op|WS\\w+(\\.\\w+)?';
const LOOPS =
  '(Cluster)?Kernel|[pP]arallel|Pipelined|Persistent(TileScheduler(\\.\\w+)?)?|[sS]erial|[uU]nroll|[vV]ectorized|grid|loop_break';
const DECLARATIONS =
  'alloc_\\w+|deallocate_tmem|empty|const|dynamic|symbolic|dtype|(Strided)?Tensor|\\w*Buffer|get_(thread|block)_extents?';
const ARITHMETIC = [
  'if_then_else|Select|[cC]ast|reinterpret|(b?float|u?int)\\d\\w*|half|bool|infinity|(min|max)_value|And|Or|Not',
  '(min|max|abs|add|sub|mul|fma)2?|clamp|pow|(__)?(exp|log)(2|10|1p)?|r?sqrt|(__)?a?(sin|cos|tan)h?|erf|sigmoid',
  'ceil(div)?|floor\\w*|trunc\\w*|round|is(nan|inf|finite)|copysign|shift_(left|right)|bitwise_\\w+|popcount|clz',
  'ieee_\\w+|fast_rcp|rng_\\w+|index_to_coordinates|comm_reducer|assume|device_assert|evaluate',
  'warp_reduce_\\w+|shfl_\\w+|tvm_warp_shuffle\\w*|(match_)?(any|all)_sync|ballot(_sync)?|syncthreads_\\w+',
].join('|');
/** These order other work, and wait for no other thread. */
const SIGNALS = [
  '(m|named_)?barrier_(arrive\\w*|expect_tx)|cluster_arrive\\w*|cp_async_barrier_noinc|fence_proxy_async|pdl_\\w+',
  'tma_store_(arrive|wait)|ptx_(commit|wait)_group|wait_wgmma|warpgroup_\\w+|tcgen05_(mma_arrive|\\w+_thread_sync)',
  '(set|no_set|inc|dec)_max_nreg|disable_warp_group_reg_alloc',
].join('|');

export const tilelang: Dialect = {
  id: 'tilelang',
  label: 'TileLang',
  language: PYTHON,
  extensions: [],
  terms: {...cuda.terms, block: 'Threads', local: 'registers'},
  decorators: [
    {name: /^tilelang\.((lazy_)?jit|(\w+\.)?language\.prim_func)$/, role: 'host', opens: OPENS_GRID},
    {name: named('macro'), role: 'device', opens: OPENS_GRID},
  ],
  // The source does not give the size of shared memory, since `T.Pipelined` makes several copies of each buffer.
  hidesShared: true,
  isLaunchedByCall: true,
  opensOwnGrid: true,
  features: {
    barrier: named('sync_(threads|grid|global)|syncthreads_\\w+|cluster_(sync|wait)|barrier_wait|mbarrier_wait_parity'),
    atomic: named('atomic_\\w+'),
    warp: named(
      'warp_reduce_\\w+|shfl_\\w+|tvm_warp_shuffle\\w*|(match_)?(any|all)_sync|ballot(_sync)?|activemask|shuffle_elect|sync_warp',
    ),
    'tensor-core': named('(\\w+_)?gemm(_(sp|blockscaled|v\\d))?|ptx_(wg|tcgen05_)?mma(_\\w+)?'),
    'async-copy': named('(tma|async)_copy|tma_(load\\w*|gather4|scatter4)|ptx_cp_async'),
    printf: named('print'),
  },
  indexTuples: named('(Cluster)?Kernel|get_(thread|block)_bindings'),
  axisCalls: [
    [named('get_(thread|block)_binding'), numberedAxis],
    [named('get_(lane|warp|warp_group)_idx(_sync)?|thread_binding|block_rank_in_cluster|ws|WarpSpecialize'), () => []],
  ],
  effects: [
    [
      named('((tma|async)_)?copy|copy_cluster|tma_(gather|scatter)4|transpose|(c2d_)?im2col|reduce(_\\w+)?'),
      ['read', 'write', 'inspect'],
    ],
    // With no destination, a scan works in place: `T.cumsum(row)`.
    [/^tilelang\.(\w+\.)?language\.cum(sum|max)\/1$/, ['update', 'inspect']],
    [named('cum(sum|max)'), ['read', 'write', 'inspect']],
    [named('finalize_reducer'), ['update', 'write', 'inspect']],
    [named('atomic_load|ld[gs]\\d+|(any|all)_of|print'), ['read', 'inspect']],
    [named('atomic_store|st[gs]\\d+|fill|clear|reducer_init'), ['write', 'read']],
    [named('atomic_\\w+|reducer_update'), ['update', 'read']],
    [named('(\\w+_)?gemm(_v\\d)?|dp4a'), ['read', 'read', 'update', 'inspect']],
    [named('\\w+_gemm_blockscaled'), ['read', 'read', 'update', 'read', 'read', 'inspect']],
    [named('(\\w+_)?gemm_sp'), ['read', 'read', 'read', 'update', 'inspect']],
    [named(HINTS), ['inspect']],
    [/^tilelang\.(cdiv|(math\.)?next_power_of_2|[\w.]+\.make_\w+_layout)$/, ['read']],
    ...[LOOPS, DECLARATIONS, ARITHMETIC, SIGNALS].map((names): [RegExp, Effect[]] => [named(names), ['read']]),
    // What becomes of a pointer is not followed: `T.access_ptr(A[i], "r")`.
    [
      named('access_ptr|address_of|make_tensor|reshape|view|tvm_thread_allreduce|clc_\\w+|tcgen05_(cp|sf)_\\w+'),
      ['unknown'],
    ],
  ],
  allocators: [
    [named('alloc_shared'), 'shared'],
    [named('alloc_(fragment|local)'), 'local'],
  ],
};
