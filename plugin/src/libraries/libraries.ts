/** The well-known libraries, each with the headers or modules and the names that show that a file uses it. */
import type {LanguageId} from '../model/types.js';
import {RECOGNISERS} from './recognisers/index.js';

export interface Library {
  name: string;
  about: string;
  url: string;
  language: LanguageId;
  /** Matches its headers or modules. */
  includes: RegExp;
  /** Matches the C++ names that it declares. Python names are traced through their imports. */
  names?: RegExp;
}

type Row = [name: string, about: string, url: string, includes: RegExp, names?: RegExp];

const NVIDIA = 'https://docs.nvidia.com';
const ROCM = 'https://rocm.docs.amd.com/projects';
const CCCL = 'https://nvidia.github.io/cccl';

/** The first row that matches a name owns it, so a prefix comes after the longer ones that it covers. */
const CPP_ROWS: Row[] = [
  [
    'Cooperative Groups',
    'Synchronisation and collectives over groups of threads',
    `${NVIDIA}/cuda/cuda-c-programming-guide/#cooperative-groups`,
    /cooperative_groups/,
    /^cooperative_groups::/,
  ],
  ['cuBLAS', 'Dense linear algebra', `${NVIDIA}/cuda/cublas/`, /^cublas/, /^cublas|^CUBLAS/],
  ['cuSPARSE', 'Sparse linear algebra', `${NVIDIA}/cuda/cusparse/`, /^cusparse/, /^cusparse|^CUSPARSE/],
  ['cuSOLVER', 'Factorisations and solvers', `${NVIDIA}/cuda/cusolver/`, /^cusolver/, /^cusolver|^CUSOLVER/],
  ['cuFFT', 'Fast Fourier transforms', `${NVIDIA}/cuda/cufft/`, /^cufft/, /^cufft|^CUFFT/],
  ['cuRAND', 'Random numbers', `${NVIDIA}/cuda/curand/`, /^curand/, /^curand|^CURAND/],
  ['cuDNN', 'Neural network primitives', `${NVIDIA}/deeplearning/cudnn/`, /^cudnn/, /^cudnn|^CUDNN/],
  ['NCCL', 'Collective communication between GPUs', `${NVIDIA}/deeplearning/nccl/`, /^nccl\.h/, /^nccl[A-Z]/],
  ['NVTX', 'Annotations for profilers', 'https://nvidia.github.io/NVTX/', /^nvtx3\/|^nvToolsExt/, /^nvtx/],
  ['NVRTC', 'Compilation of CUDA at run time', `${NVIDIA}/cuda/nvrtc/`, /^nvrtc\.h/, /^nvrtc|^NVRTC/],
  ['CUB', 'Block-, warp- and device-wide parallel primitives', `${CCCL}/cub/`, /^cub\//, /^cub::/],
  ['Thrust', 'Parallel algorithms and containers', `${CCCL}/thrust/`, /^thrust\//, /^thrust::/],
  ['libcu++', 'The C++ standard library for host and device', `${CCCL}/libcudacxx/`, /^cuda\/[\w/]+$/, /^cuda::/],
  [
    'CUTLASS',
    'Templates for matrix products, with the CuTe layout algebra',
    `${NVIDIA}/cutlass/`,
    /^(cutlass|cute)\//,
    /^(cutlass|cute)::/,
  ],
  [
    'WMMA',
    'Warp-level matrix products on tensor cores',
    `${NVIDIA}/cuda/cuda-c-programming-guide/#warp-matrix-functions`,
    /^mma\.h/,
    /^(nvcuda::)?wmma::/,
  ],
  [
    'CUDA reduced precision',
    'Half, bfloat16 and FP8 types with their intrinsics',
    `${NVIDIA}/cuda/cuda-math-api/`,
    /^cuda_(fp|bf)\d+\.h/,
    /^(__)?(half|nv_bfloat16|nv_fp8\w*)2?$|^__\w*(half|bfloat16)/,
  ],
  [
    'CUDA driver API',
    'Contexts, modules and launches below the runtime',
    `${NVIDIA}/cuda/cuda-driver-api/`,
    /^cuda(Typedefs)?\.h/,
    /^cu(?!Float|Double|Complex|C[a-z]{3}f?$)[A-Z]|^CU[a-z]+$/,
  ],
  [
    'CUDA runtime',
    'Devices, memory, streams and the built-ins of kernels',
    `${NVIDIA}/cuda/cuda-runtime-api/`,
    /^(cuda_\w+|device_\w+|vector_\w+|driver_types|math_constants|cuComplex)\.h/,
    /^cuda[A-Z]/,
  ],
  ['rocBLAS and hipBLAS', 'Dense linear algebra', `${ROCM}/rocBLAS/`, /^(roc|hip)blas/, /^(roc|hip)blas/i],
  ['rocSPARSE and hipSPARSE', 'Sparse linear algebra', `${ROCM}/rocSPARSE/`, /^(roc|hip)sparse/, /^(roc|hip)sparse/i],
  ['rocSOLVER', 'Factorisations and solvers', `${ROCM}/rocSOLVER/`, /^(roc|hip)solver/, /^(roc|hip)solver/i],
  [
    'rocPRIM and hipCUB',
    'Block-, warp- and device-wide parallel primitives',
    `${ROCM}/rocPRIM/`,
    /^(rocprim|hipcub)\//,
    /^(rocprim|hipcub)::/,
  ],
  ['HIP runtime', 'Devices, memory, streams and the built-ins of kernels', `${ROCM}/HIP/`, /^hip\//, /^hip[A-Z]/],
  [
    'OpenCL',
    'The host API for OpenCL devices',
    'https://registry.khronos.org/OpenCL/',
    /^(Open)?CL\/(?!sycl)/,
    /^cl[A-Z_]|^CL_/,
  ],
  ['SYCL', 'Single-source C++ for accelerators', 'https://registry.khronos.org/SYCL/', /^sycl\/|^CL\/sycl/, /^sycl::/],
  [
    'Metal standard library',
    'Types and functions of the Metal Shading Language',
    'https://developer.apple.com/metal/',
    /^metal_/,
    /^metal::/,
  ],
  [
    'PyTorch',
    'Tensors and operator bindings',
    'https://pytorch.org/cppdocs/',
    /^(torch|ATen|c10)\//,
    /^(torch|at|c10)::|^(TORCH|C10|AT)_/,
  ],
  ['MPI', 'Message passing between processes', 'https://www.mpi-forum.org/docs/', /^mpi\.h/, /^MPI_/],
  ['OpenMP', 'Threads on the host', 'https://www.openmp.org/specifications/', /^omp\.h/, /^omp_/],
  [
    'POSIX',
    'Operating system interfaces',
    'https://pubs.opengroup.org/onlinepubs/9799919799/',
    /^(sys\/\w+|unistd|pthread|fcntl|dirent|dlfcn|glob|strings)\.h$/,
  ],
  [
    'C and C++ standard library',
    'Containers, mathematics, input and output',
    'https://en.cppreference.com/',
    /^[a-z_]+$|^(assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|memory|signal|std[a-z]+|string|time|wchar)\.h$/,
    /^std::|^(f?printf|malloc|calloc|free|exit|assert|mem(cpy|set))$/,
  ],
];

const PYTHON_ROWS: Row[] = [
  [
    'numba.cuda',
    'Compiles Python functions into CUDA kernels',
    'https://nvidia.github.io/numba-cuda/',
    /^numba\.cuda\b/,
  ],
  ['Numba', 'A compiler for numerical Python, and its types', 'https://numba.readthedocs.io/', /^numba\b/],
  [
    'numba-dpex',
    'Compiles Python functions into SYCL kernels',
    'https://intelpython.github.io/numba-dpex/',
    /^numba_dpex\b/,
  ],
  ['dpnp', 'NumPy arrays on SYCL devices', 'https://intelpython.github.io/dpnp/', /^dpnp\b/],
  ['dpctl', 'SYCL devices, queues and memory', 'https://intelpython.github.io/dpctl/', /^dpctl\b/],
  ['Triton', 'A language and compiler for tiled GPU kernels', 'https://triton-lang.org/', /^triton\b/],
  ['NumPy', 'Arrays on the host', 'https://numpy.org/doc/stable/', /^numpy\b/],
  ['SciPy', 'Scientific computing on the host', 'https://docs.scipy.org/doc/scipy/', /^scipy\b/],
  ['Warp', 'Kernels for simulation and graphics', 'https://nvidia.github.io/warp/', /^warp\b/],
  ['CuTe DSL', 'CUTLASS kernels in Python', `${NVIDIA}/cutlass/`, /^cutlass\b/],
  ['TileLang', 'A language for tiled kernels', 'https://tilelang.com/', /^tilelang\b/],
  ['Taichi', 'Parallel loops for simulation', 'https://docs.taichi-lang.org/', /^taichi\b/],
  ['cuTile', 'Kernels that work on tiles', `${NVIDIA}/cuda/cutile-python/`, /^cuda\.tile\b/],
  ['Helion', 'PyTorch code that compiles to Triton', 'https://helionlang.com/', /^helion\b/],
  ['CuPy', 'NumPy arrays on CUDA devices', 'https://docs.cupy.dev/', /^cupyx?\b/],
  ['PyTorch', 'Tensors and automatic differentiation', 'https://pytorch.org/docs/', /^torch\b/],
  [
    'Python standard library',
    'Modules that come with Python',
    'https://docs.python.org/3/library/',
    /^(__future__|abc|argparse|c?math|collections|contextlib|copy|ctypes|dataclasses|enum|functools|importlib|inspect|itertools|json|logging|operator|os|pathlib|random|re|sys|time|types|typing|unittest|warnings)\b/,
  ],
];

function toLibraries(rows: Row[], language: LanguageId): Library[] {
  return rows.map(([name, about, url, includes, names]) => ({name, about, url, includes, names, language}));
}

/** The rows above. A recogniser's library, such as Kokkos, is not among them. */
const INSTALLED = [...toLibraries(CPP_ROWS, 'cpp'), ...toLibraries(PYTHON_ROWS, 'python')];

export const LIBRARIES: Library[] = [
  ...INSTALLED,
  ...RECOGNISERS.flatMap(({label, library}) => (library ? {...library, name: label!, language: 'cpp' as const} : [])),
];

/** Whether a header of this name comes with a compiler or an SDK, as `math.h` does. */
export function isInstalledHeader(include: string): boolean {
  return INSTALLED.some(({language, includes}) => language === 'cpp' && includes.test(include));
}

/** The well-known library that a header or module belongs to. */
export function libraryOf(include: string, language: LanguageId): Library | undefined {
  return LIBRARIES.find((library) => library.language === language && library.includes.test(include));
}
