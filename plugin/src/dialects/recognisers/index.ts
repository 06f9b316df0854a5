import {amrex} from './amrex.js';
import {atenDispatch} from './aten-dispatch.js';
import {configured} from './configured.js';
import {cub} from './cub.js';
import {cudaRuntime} from './cuda-runtime.js';
import {cupy} from './cupy.js';
import {cutlass} from './cutlass.js';
import {dpexCall} from './dpex.js';
import {kokkos} from './kokkos.js';
import {numbaDispatch} from './numba.js';
import {openClHost} from './opencl.js';
import {pytorch} from './pytorch.js';
import {raja} from './raja.js';
import type {Recogniser} from './recogniser.js';
import {syclQueue} from './sycl.js';
import {thrust} from './thrust.js';

/** The first that matches a call decides what it launches. */
export const RECOGNISERS: Recogniser[] = [
  configured,
  cudaRuntime,
  openClHost,
  syclQueue,
  dpexCall,
  numbaDispatch,
  cupy,
  pytorch,
  atenDispatch,
  kokkos,
  raja,
  amrex,
  thrust,
  cub,
  cutlass,
];
