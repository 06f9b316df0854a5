import {amrex} from './amrex.js';
import {atenDispatch} from './aten-dispatch.js';
import {autograd, pythonAutograd} from './autograd.js';
import type {Binding} from './binding.js';
import {checks, pythonChecks} from './checks.js';
import {ctypes} from './ctypes.js';
import {cub} from './cub.js';
import {cudaCore} from './cuda-core.js';
import {cudaRuntime} from './cuda-runtime.js';
import {cupy} from './cupy.js';
import {cuteLaunch} from './cute-dsl.js';
import {cute} from './cute.js';
import {cutileLaunch} from './cutile.js';
import {cutlass} from './cutlass.js';
import {dpexCall} from './dpex.js';
import {googletest} from './googletest.js';
import {jaxTriton} from './jax-triton.js';
import {kernelPackages} from './kernel-packages.js';
import {keywordArguments} from './keyword-arguments.js';
import {kokkos} from './kokkos.js';
import {libcudacxx} from './libcudacxx.js';
import {metalHost} from './metal.js';
import {numbaDispatch} from './numba.js';
import {nvTarget} from './nv-target.js';
import {openClHost} from './opencl.js';
import {opencv} from './opencv.js';
import {plainCall} from './plain-call.js';
import {pybind} from './pybind.js';
import {pyOpenCl} from './pyopencl.js';
import {pythonWorkers} from './python-workers.js';
import {pytorch} from './pytorch.js';
import {raja} from './raja.js';
import type {Recogniser} from './recogniser.js';
import {regions} from './regions.js';
import {standardCpp} from './standard-cpp.js';
import {standardPython} from './standard-python.js';
import {syclQueue} from './sycl.js';
import {tensorTypes} from './tensor-types.js';
import {thrust} from './thrust.js';
import {tilelangGrid} from './tilelang.js';
import {pythonTorchLibrary, torchLibrary} from './torch-library.js';
import {torchModules} from './torch-modules.js';
import {tritonWrappers} from './triton.js';
import {tvmFfi} from './tvm-ffi.js';
import {unreadBindings} from './unread-bindings.js';
import {unreadDispatch} from './unread-dispatch.js';
import {shaderFiles, vulkan} from './vulkan.js';
import {warpLaunch} from './warp.js';

/** The first whose rule takes a call decides what it means. */
export const RECOGNISERS: Recogniser[] = [
  cudaRuntime,
  openClHost,
  metalHost,
  syclQueue,
  dpexCall,
  numbaDispatch,
  pyOpenCl,
  cupy,
  cudaCore,
  warpLaunch,
  cuteLaunch,
  tilelangGrid,
  cutileLaunch,
  tritonWrappers,
  plainCall,
  keywordArguments,
  pytorch,
  atenDispatch,
  kokkos,
  raja,
  amrex,
  regions,
  vulkan,
  shaderFiles,
  thrust,
  cub,
  nvTarget,
  libcudacxx,
  cutlass,
  cute,
  opencv,
  googletest,
  torchLibrary,
  autograd,
  pythonAutograd,
  checks,
  tensorTypes,
  pythonChecks,
  pythonTorchLibrary,
  torchModules,
  kernelPackages,
  ctypes,
  pybind,
  tvmFfi,
  unreadBindings,
  standardCpp,
  jaxTriton,
  unreadDispatch,
  pythonWorkers,
  standardPython,
];

export const BINDINGS: Binding[] = RECOGNISERS.flatMap(({binding}) => binding ?? []);

export function bindingBlockOf(name: string): {holder: number} | undefined {
  return BINDINGS.flatMap(({blocks = []}) => blocks).find(({macro}) => macro.test(name));
}
