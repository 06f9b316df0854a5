import type {Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './c-math.js';
import {writeCudaExample} from './examples/cuda.js';
import {PTX_EFFECTS} from './ptx.js';

// Read against the headers of CUDA 13.0 and HIP 7.1, without cuRAND.

/** The intrinsics that take and give only values. Many others, such as `__match_all_sync`, write through a pointer. */
const VALUE_INTRINSICS = [
  /sync(threads(_\w+)?|warp)|threadfence\w*|barrier_sync\w*|nanosleep|trap|brkpt|activemask|lane_id|is[A-Z]\w+/,
  /pipeline_(commit|wait_prior)|(is(nan|inf|finite)|finite|signbit)[fdl]?|nv_bswap\d+|lanemask_\w+|smid|clock(64)?/,
  /shfl\w*|ballot\w*|(any|all|uni|match_any)(_sync)?|reduce_\w+/,
  /[fd](add|sub|mul|div|ma|rcp|r?sqrt)\w*|(exp(10)?|log(2|10)?|pow|sin|cos|tanh?|saturate)f|h(?!ip|mma)\w+/,
  /(u?(int|ll|short|char)(?!ernal)|longlong|b?float|double|low|nv_(cvt|bfloat|half|fp[468]_))\w*/,
  /(brev|byte_perm|clz|ffs|fns|popc|funnelshift|u?mul|u?r?hadd|u?sad|dp[24]a|bit(extract|insert)|v(?!ib))\w*/,
];

/** The names that kernels use with no header. They count as the runtime's. */
export const BUILT_INS = /^(__sync|__shfl|__ballot|__ld|__st[cw]|atomic[A-Z]|dim3$)/;

export const cuda: Dialect = {
  id: 'cuda',
  label: 'CUDA',
  language: CPP,
  hasHostStubs: true,
  deviceMacro: {name: '__CUDA_ARCH__', rivals: /__HIP|USE_ROCM|hip_runtime/},
  family: 'cuda',
  runtime: {library: 'CUDA runtime', builtIns: BUILT_INS, api: /^cuda[A-Z]/},
  exportsKernels: true,
  packsVectors: true,
  example: (kernel) => writeCudaExample(kernel, 'cuda'),
  extensions: ['.cu', '.cuh', '.cuinl', '.cuda'],
  inStrings: /\b__global__\b/,
  clues: [{words: [/^(__global__|__device__|__constant__|<<<|cudaLaunch(Cooperative)?Kernel\w*)$/]}],
  terms: {
    dimensions: 'Block/Grid Dimensions',
    range: 'Range',
    grid: 'Grid',
    block: 'Block',
    sharedMemory: 'Dynamic shared memory',
    stream: 'Stream',
    thread: 'thread',
    shared: 'shared',
    local: 'local',
  },

  qualifiers: {
    __global__: 'kernel',
    __device__: 'device',
    __host__: 'host',
    __shared__: 'shared',
    __constant__: 'constant',
    __managed__: 'managed',
    __grid_constant__: 'type',
    __forceinline__: 'none',
    __noinline__: 'none',
    __nv_pure__: 'none',
    __inline_hint__: 'none',
    CUDART_CB: 'none',
    CUDA_CB: 'none',
  },
  attributes: {
    __launch_bounds__: 'bounds',
    __align__: 'none',
    __builtin_align__: 'none',
    __cluster_dims__: 'none',
    __maxnreg__: 'none',
    __local_maxnreg__: 'none',
    __block_size__: 'none',
  },
  reserved:
    /^((cuda|hip|cublas|cu)[A-Z]\w*|CU[a-z]\w*|(__)?nv_bfloat16\w*|__(sync|shfl|ballot|any|all|activemask|ldg|trap)\w*|threadIdx|blockIdx|blockDim|gridDim|printf|assert)$/,

  configOrder: ['grid', 'block', 'sharedMemory', 'stream'],

  features: {
    barrier:
      /^(__syncthreads(_\w+)?|__barrier_sync(_count)?|__mbarrier_(arrive|(test|try)_wait)\w*|__builtin_amdgcn_s_barrier|(cooperative_groups::)?(thread_block|grid_group|cluster_group|this_(thread_block|grid|cluster))::(sync|barrier_(arrive|wait)))$/,
    atomic:
      /^((unsafeA|safeA|gpuA|a)tomic(Add|Sub|Mul|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)(_block|_system|NoRet(urn)?)?|(at::native::)?fast(Specialized)?AtomicAdd|__(hip|nv)_atomic_(?!thread_fence)\w+|__\w+Atomic[A-Z]\w+)$/,
    warp: /^(__(shfl(_up|_down|_xor)?|ballot|any|all|match_any|match_all|reduce_\w+?)(_sync)?|__syncwarp|__activemask|__hip_(ds_(b?permute|swizzle)|move_dpp)\w*|__builtin_amdgcn_(ds_(b?permute|swizzle)|(mov|update)_dpp|read(first)?lane|ballot)\w*|(cooperative_groups::)?(thread_block_tile|tiled_partition|coalesced_\w+)::(shfl\w*|ballot|any|all|match_\w+|sync|reduce|\w+_scan))$/,
    'tensor-core': /^((nvcuda::)?(roc)?wmma::(experimental::)?b?mma_sync|__builtin_amdgcn_[ms]?(mfma|wmma)\w*)$/,
    'async-copy': /^(cooperative_groups::memcpy_async|__pipeline_memcpy_async)$/,
    'cooperative-groups': /^cooperative_groups::|^(this_thread_block|this_grid|tiled_partition|coalesced_threads)$/,
    texture: /^(tex([123]D|Cubemap)\w*|surf([123]D|Cubemap)\w*(read|write))$/,
    printf: /^(std::)?printf$/,
  },
  assemblyFeatures: {
    barrier: /\b(bar|barrier)(\.cta|\.cluster)?\.(sync|arrive|wait|red)|\bmbarrier\.(arrive|try_wait|test_wait)/,
    atomic: /(?<![.\w])(atom|red)\./,
    warp: /\b(shfl|vote|match|redux|elect)\.|\bbar\.warp\./,
    'tensor-core': /\b(mma\.s|wmma\.mma|wgmma\.mma|tcgen05\.mma|v_s?mfma|v_wmma)/,
    'async-copy': /\bcp\.(reduce\.)?async\./,
  },
  assemblyEffects: PTX_EFFECTS,
  axisNames: /^(?:threadIdx\.|blockIdx\.|hipThreadIdx_|hipBlockIdx_|%(?:tid|ctaid)\.)([xyz])$|^(?:thread|block)Idx$/,
  indexMethods: /^(thread|group|block)_index$/,
  arrayTypes: /^(cuda|hip)(Texture|Surface)Object_t$|^CU(tex|surf)Object$/,
  gridSize: /^(gridDim|hipGridDim_[xyz])$/,
  effects: [
    [/^(unsafeA|safeA|gpuA|a)tomic[A-Z]\w*$|^(at::native::)?fast(Specialized)?AtomicAdd$/, ['update', 'read']],
    [/^__st(cs|cg|wb|wt)$/, ['write', 'read']],
    [/^__builtin_nontemporal_store$/, ['read', 'write']],
    [/^__((hip|nv)_)?atomic_(fetch_\w+|exchange_n)$|^__hip_atomic_exchange$|^__\w+Atomic[A-Z]\w+$/, ['update', 'read']],
    [/^__nv_atomic_(add|sub|and|or|xor|min|max)$/, ['update', 'read']],
    [/^__hip_atomic_load$|^__(nv_)?atomic_load_n$/, ['read', 'read']],
    [/^__(nv_)?atomic_load$/, ['read', 'write', 'read']],
    [/^__((hip|nv)_)?atomic_store(_n)?$/, ['write', 'read']],
    [/^__((hip|nv)_)?atomic_compare_exchange(_n|_strong|_weak)?$/, ['update', 'update', 'read']],
    [/^__match_all(_sync)?$|^__vib(min|max)_\w+$/, ['unknown']],
    // With more arguments, the first may be where the texel goes: `tex2D(&texel, image, x, y)`.
    [/^(tex1D(fetch)?|surf1Dread)\/2$/, ['read', 'read']],
    [/^(tex(2D(gather)?|1D(Lod|Layered))|surf(2D|1DLayered)read)\/3$/, ['read', 'read']],
    [/^(tex(3D|Cubemap|2D(Lod|Layered)|1D(Grad|LayeredLod))|surf(3D|2DLayered|Cubemap)read)\/4$/, ['read', 'read']],
    [/^tex(2DGrad|(3D|Cubemap|2DLayered)Lod|CubemapLayered)\/5$/, ['read', 'read']],
    [/^tex[123C]\w+$|^surf\w+read$/, ['unknown', 'read', 'unknown']],
    [/^surf\w+write$/, ['read', 'write', 'read']],
    [/^(modf|frexp)f?$/, ['read', 'write']],
    [/^remquof?$/, ['read', 'read', 'write']],
    [/^cooperative_groups::memcpy_async$/, ['inspect', 'write', 'read']],
    // The value stands after the group, or after the object that is the group: `tile.shfl(x[i], 0)`.
    [
      /^cooperative_groups::\w+::(shfl(_up|_down|_xor)?|ballot|any|all|match_any|reduce|(in|ex)clusive_scan)$/,
      ['inspect', 'read', 'unknown'],
    ],
    [
      /^(((cuda::)?std::|__builtin_)?mem(cpy|set|move)|__pipeline_memcpy_async|(nvcuda::)?wmma::(load_matrix_sync|store_matrix_sync|fill_fragment))$/,
      ['write', 'read'],
    ],
    // The state is the last of four arguments, or of three for a Sobol generator.
    [/^(cu|hip)rand_init\/3$/, ['read', 'read', 'write']],
    [/^(cu|hip)rand_init$/, ['read', 'read', 'read', 'write']],
    [/^(cu|hip)rand(_(uniform|normal|log_normal|poisson)\w*)?$/, ['update', 'read']],
    [/^(__)?sincos(pi)?f?$/, ['read', 'write']],
    [/^(__ld(g|cs|cg|ca|lu|cv)|__builtin_nontemporal_load)$/, ['read']],
    [new RegExp(`^__(${VALUE_INTRINSICS.map(({source}) => source).join('|')})$`), ['read']],
    [/^cuda(GridDependencySynchronize|TriggerProgrammaticLaunchCompletion)$/, ['read']],
    [/^(make_\w+[1-4]|make_cu\w*Complex|printf|assert)$/, ['read']],
    [/^(bool|char|short|int|long|unsigned|float|double|size_t|u?int\d+_t|half2?|nv_bfloat162?|dim3)$/, ['read']],
    [MATH, ['read']],
  ],
};
