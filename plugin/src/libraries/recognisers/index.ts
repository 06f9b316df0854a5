import {amrex} from './amrex.js';
import {atenDispatch} from './aten-dispatch.js';
import {configured} from './configured.js';
import {cub} from './cub.js';
import {cudaRuntime} from './cuda-runtime.js';
import {cupy} from './cupy.js';
import {cuteLaunch} from './cute-dsl.js';
import {cutileLaunch} from './cutile.js';
import {cutlass} from './cutlass.js';
import {dpexCall} from './dpex.js';
import {kokkos} from './kokkos.js';
import {numbaDispatch} from './numba.js';
import {openClHost} from './opencl.js';
import {plainCall} from './plain-call.js';
import {pybind} from './pybind.js';
import {pyOpenCl} from './pyopencl.js';
import {pytorch} from './pytorch.js';
import {raja} from './raja.js';
import type {BindingBlock, Recogniser} from './recogniser.js';
import {syclQueue} from './sycl.js';
import {thrust} from './thrust.js';
import {tilelangGrid} from './tilelang.js';
import {torchLibrary} from './torch-library.js';
import {tvmFfi} from './tvm-ffi.js';
import {warpLaunch} from './warp.js';

/** The first that matches a call decides what it launches. */
export const RECOGNISERS: Recogniser[] = [
  configured,
  cudaRuntime,
  openClHost,
  syclQueue,
  dpexCall,
  numbaDispatch,
  pyOpenCl,
  cupy,
  warpLaunch,
  cuteLaunch,
  tilelangGrid,
  cutileLaunch,
  plainCall,
  pytorch,
  atenDispatch,
  kokkos,
  raja,
  amrex,
  thrust,
  cub,
  cutlass,
  pybind,
  torchLibrary,
  tvmFfi,
];

export function bindingBlockOf(name: string): BindingBlock | undefined {
  return RECOGNISERS.flatMap(({bindingBlocks = []}) => bindingBlocks).find(({macro}) => macro.test(name));
}
