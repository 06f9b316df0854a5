import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';

/** The texts of the sample library, by their paths. */
export const SAMPLES = Object.fromEntries(
  readdirSync('src/kernels', {recursive: true})
    .filter((file) => /\.(?!md)\w+$/.test(file))
    .map((file) => [file, readFileSync(path.join('src/kernels', file), 'utf8')]),
);

export const KERNEL = '__global__ void k() {}\n';

export const POINTER_KERNELS = '__global__ void a(float* p) {}\n__global__ void b(float* p) {}\n';

export const TRITON_KERNEL = 'import triton\n@triton.jit\ndef k(p): pass\n';

/** The code that follows these should launch `yes`, and never `no`. */
export const CUDA_YES_NO = '__global__ void yes() {}\n__global__ void no() {}\nusing Kernel = void (*)();\n';

export const TRITON_YES_NO = 'import contextlib, triton\n@triton.jit\ndef yes(): pass\n@triton.jit\ndef no(): pass\n';
