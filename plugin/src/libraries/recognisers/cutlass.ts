import type {Recogniser} from './recogniser.js';

/** CUTLASS's generic kernels, which run a class: `cutlass::device_kernel<Gemm><<<grid, block>>>(params)`. */
export const cutlass: Recogniser = {
  id: 'cutlass',
  macros: {
    CUTLASS_DEVICE: '__device__ inline',
    CUTLASS_HOST_DEVICE: '__host__ __device__ inline',
    CUTLASS_GLOBAL: '__global__',
    CUTE_DEVICE: '__device__ inline',
    CUTE_HOST_DEVICE: '__host__ __device__ inline',
  },
  classRunners: [
    {name: 'cutlass::device_kernel', members: ['Params'], takes: ['Params', 'char']},
    {name: 'cutlass::Kernel', members: ['Params', 'SharedStorage'], takes: ['Params', 'SharedStorage']},
  ],
};
