import {fieldOf, itemsOf} from '../../meaning/parts.js';
import {GPU_OBJECT} from '../gpu-calls.js';
import {launching, structOf} from './forms.js';
import type {Recogniser, Rule} from './recogniser.js';

// Read against CUTLASS 4.7.

const CLUSTER_FIELDS = ['grid_dims', 'block_dims', 'cluster_dims', 'smem_size_in_bytes', 'cuda_stream'];

/** `launch_kernel_on_cluster({grid, block, cluster, bytes}, kernel, x)`, or with a `ClusterLaunchParams`. */
const launchOnCluster: Rule = ({args: [params, kernel, ...args]}) => {
  if (!params || !kernel) return undefined;
  const [grid, block, , sharedMemory, stream] =
    itemsOf(params.value) ?? CLUSTER_FIELDS.map((name) => fieldOf(params, name));
  return {launch: {kernel, args, settings: {grid, block, sharedMemory, stream}}};
};

/** `gemm.run(stream)` and `gemm(stream)` both launch. */
const runObject: Rule = ({name, callee}) =>
  name.endsWith('::run') || (callee.kind === 'made' && callee.name === name) ? {library: 'CUTLASS'} : undefined;

/** Where the project holds CUTLASS, its code is followed. */
const unlessHeld =
  (rule: Rule): Rule =>
  (call) =>
    call.isInProject ? undefined : rule(call);

/** CUTLASS's generic kernels, which run a class: `cutlass::device_kernel<Gemm><<<grid, block>>>(params)`. */
export const cutlass: Recogniser = {
  id: 'cutlass',
  macros: {
    CUTLASS_DEVICE: '__device__ inline',
    CUTLASS_HOST_DEVICE: '__host__ __device__ inline',
    CUTLASS_GLOBAL: '__global__',
    CUTLASS_HOST: '__host__',
    CUTLASS_GRID_CONSTANT: '__grid_constant__',
    CUTLASS_PRAGMA_UNROLL: '_Pragma("unroll")',
    CUTLASS_PRAGMA_NO_UNROLL: '_Pragma("unroll 1")',
    CUTLASS_GEMM_LOOP: 'CUTLASS_PRAGMA_NO_UNROLL',
  },
  namespace: ['cutlass', /^(ClusterLauncher|ClusterLaunchParams|launch_kernel_on_cluster)$/],
  calls: [
    [GPU_OBJECT, unlessHeld(runObject)],
    [/^cutlass::launch_kernel_on_cluster$/, unlessHeld(launchOnCluster)],
    [
      /^cutlass::ClusterLauncher::launch$/,
      unlessHeld(launching({grid: 0, block: 2, sharedMemory: 3, stream: 4, kernel: 5, pointers: 6})),
    ],
  ],
  build: (type, items, _, convert) =>
    type.name === 'cutlass::ClusterLaunchParams' && !type.classes
      ? structOf(type, CLUSTER_FIELDS, items, convert)
      : undefined,
  features: {
    barrier: /^cutlass::arch::(NamedBarrier|Cluster(Transaction)?Barrier)::(sync|arrive\w*|(try_|test_)?wait)$/,
  },
  classRunners: [
    {name: 'cutlass::device_kernel', members: ['Params'], takes: ['Params', 'char']},
    {name: 'cutlass::Kernel', members: ['Params', 'SharedStorage'], takes: ['Params', 'SharedStorage']},
  ],
};
