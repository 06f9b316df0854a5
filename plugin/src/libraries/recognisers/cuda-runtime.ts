import {cuda} from '../cuda.js';
import {hip} from '../hip.js';
import {matchForms, type LaunchForm} from './forms.js';
import type {Recogniser} from './recogniser.js';

const FORMS: LaunchForm[] = [
  {name: /^(cuda|hip|hipExt)Launch(Cooperative)?Kernel$/, kernel: 0, grid: 1, block: 2, sharedMemory: 4, stream: 5},
  {
    name: /^(cuda|hip)LaunchKernelExC?$/,
    kernel: 1,
    grid: [0, 'gridDim', 0],
    block: [0, 'blockDim', 1],
    sharedMemory: [0, 'dynamicSmemBytes', 2],
    stream: [0, 'stream', 3],
  },
  {
    name: /^(cuda|hip)GraphAddKernelNode$/,
    kernel: [4, 'func'],
    grid: [4, 'gridDim'],
    block: [4, 'blockDim'],
    sharedMemory: [4, 'sharedMemBytes'],
  },
  {
    name: /^(cuda|hip)GraphExecKernelNodeSetParams$/,
    kernel: [2, 'func'],
    grid: [2, 'gridDim'],
    block: [2, 'blockDim'],
    sharedMemory: [2, 'sharedMemBytes'],
  },
  {
    name: /^(cu|hipModule)Launch(Cooperative)?Kernel$/,
    kernel: 0,
    grid: [1, 2, 3],
    block: [4, 5, 6],
    sharedMemory: 7,
    stream: 8,
  },
  {name: /^cuLaunchKernelEx$/, kernel: 1},
  {name: /^hipExtLaunchKernelGGL$/, kernel: 0, grid: 1, block: 2, sharedMemory: 3, stream: 4, args: 8},
  {name: /^hipLaunchKernelGGL$/, kernel: 0, grid: 1, block: 2, sharedMemory: 3, stream: 4, args: 5},
];

/** The runtime and driver APIs of CUDA and HIP: `cudaLaunchKernel(kernel, grid, block, args, 0, stream)`. */
export const cudaRuntime: Recogniser = {
  id: 'cuda-runtime',
  match: (call) => matchForms(FORMS, call),
  lookups: [
    {
      name: /^(cuModuleGetFunction|hipModuleGetFunction|cuLibraryGetKernel|cudaLibraryGetKernel)$/,
      kernelName: 2,
      into: 0,
      dialects: [cuda, hip],
    },
  ],
};
