import {describe, expect, test} from 'vitest';
import {read} from './read';
import {POINTER_KERNELS, TRITON_KERNEL} from './samples';

const times = (count, write) => Array.from({length: count}, (_, i) => write(i));

describe('launches', () => {
  test.each([
    ['hipLaunchKernelGGL(HIP_KERNEL_NAME(k), dim3(2), 64, 0, s);', {grid: 'dim3(2)', block: '64', stream: 's'}],
    ['k << <2, 64 >> >();', {grid: '2', block: '64'}],
    ['k<<<n < 8 ? 1 : 2, 64>>>();', {grid: 'n < 8 ? 1 : 2'}],
    ['cudaLaunchCooperativeKernel((void*)&k, 2, 64, args);', {block: '64'}],
    ['cudaLaunchConfig_t c = {}; c.blockDim = 64; cudaLaunchKernelEx(&c, k);', {threadsPerBlock: 64}],
    ['cudaKernelNodeParams p; p.func = (void*)k; p.gridDim = 2; cudaGraphAddKernelNode(&n, g, 0, 0, &p);', {grid: '2'}],
    [
      'CUfunction f; cuModuleGetFunction(&f, m, "k"); cuLaunchKernel(f, 2, 1, 1, 8, 8, 1, 0, 0, a, 0);',
      {block: '8, 8, 1', threadsPerBlock: 64},
    ],
    ['auto go = [&](auto kernel) { kernel<<<2, 64>>>(); }; go(k);', {grid: '2'}],
    ['Shape shape(2, 64); start(k, shape);', {grid: '2', threadsPerBlock: 64}],
  ])('%s', async (code, expected) => {
    const {launches} = await read(`__global__ void k() {}
      struct Shape { dim3 blocks, threads; Shape(dim3 b, dim3 t) : blocks(b), threads(t) {} };
      template <class K> void start(K kernel, const Shape& s) { kernel<<<s.blocks, s.threads>>>(); }
      void run() { ${code} }`);
    expect(launches).toMatchObject([{kernel: 'a.cu#k', from: 'a.cu#run', ...expected}]);
  });

  test('a variable that is set again launches only its later kernel', async () => {
    const model = await read(
      '__global__ void a() {}\n__global__ void b() {}\nvoid run() {\n  auto k = a;\n  k<<<1, 1>>>();\n  k = b;\n  k<<<2, 1>>>();\n}',
    );
    expect(model.launched).toEqual(['a:1', 'b:2']);
  });

  test('CuPy finds a CUDA kernel by its name', async () => {
    const {launches} = await read({
      'a.cu': 'extern "C" __global__ void add(float* p) {}',
      'b.py': 'import cupy as cp\ndef run(code, x):\n    add = cp.RawKernel(code, "add")\n    add((4,), (32,), (x,))',
    });
    expect(launches).toMatchObject([{kernel: 'a.cu#add', file: 'b.py', threadsPerBlock: 32}]);
  });
});

describe('a kernel is followed', () => {
  test('through a field of an object that is not known', async () => {
    const {launched} = await read(`${POINTER_KERNELS}struct Context { void (*scale)(float*); };
Context* contextOf(int device);
void load(Context* context) { context->scale = b; }
void run(float* p) { auto kernel = contextOf(0)->scale; kernel<<<1, 1>>>(p); }`);
    expect(launched).toEqual(['b:2']);
  });

  test('through the standard library under `using namespace std`', async () => {
    const {launched} = await read(`${POINTER_KERNELS}using namespace std;
struct Step { CUfunction f; Step(CUfunction f) : f(f) {} void run() { cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0); } };
shared_ptr<Step> find(CUmodule m, const string& name) {
  CUfunction f;
  cuModuleGetFunction(&f, m, name.c_str());
  return shared_ptr<Step>(new Step(f));
}
void run(CUmodule m) { find(m, "a")->run(); }`);
    expect(launched).toEqual(['a:1']);
  });

  test('into a function that was walked before the kernel was stored', async () => {
    const {launched} = await read(`${POINTER_KERNELS}void (*chosen)(float*);
auto current() { return chosen; }
void run(float* p) { current()<<<1, 1>>>(p); }
void setUp() { chosen = a; }`);
    expect(launched).toEqual(['a:1']);
  });

  test('through a table of 300, with each variant', async () => {
    const {launches, instances} = await read(`template <int N> __global__ void k(float* p) {}
static void (*const table[])(float*) = {${times(300, (i) => `k<${i}>`)}};
void run(float* p, int n) { table[n]<<<1, 32>>>(p); }`);
    expect([launches.length, instances.length]).toEqual([1, 300]);
  });

  test('through 300 modules that are imported with a star', async () => {
    const {launches} = await read({
      ...Object.fromEntries(times(300, (i) => [`models/m${i}.py`, TRITON_KERNEL.replace('def k', `def k${i}`)])),
      'models/__init__.py': times(300, (i) => `from .m${i} import *`).join('\n'),
      'run.py': 'from models import k0, k299\ndef run(p):\n    k0[(1,)](p)\n    k299[(1,)](p)\n',
    });
    expect(launches).toHaveLength(2);
  });

  test('through a call with many large arguments', async () => {
    const args = times(12, (i) => `(n * ${i + 2} + n // 3) * (n - ${i + 1})`);
    const {launches} = await read({
      'a.py': `import cutlass.cute as cute\n@cute.kernel\ndef k(*args): pass\n@cute.jit\ndef run(n):\n    k(${args}).launch(grid=[n, 1, 1])\n`,
    });
    expect(launches).toMatchObject([{grid: '[n, 1, 1]'}]);
  });
});

test('settings that are made under one `#if` reach the launch under it', async () => {
  const {launches} = await read(`${POINTER_KERNELS}void run(float* p) {
#if NEW_API
  cudaLaunchConfig_t config;
  config.gridDim = 4;
  config.blockDim = 64;
  cudaLaunchKernelEx(&config, a, p);
#endif
}`);
  expect(launches).toMatchObject([{grid: '4', threadsPerBlock: 64}]);
});

test('a Python variable that only a loop sets holds its kernel after the loop', async () => {
  const {launched} = await read({
    'a.py': `${TRITON_KERNEL}def run(p, sizes):\n    for size in sizes:\n        last = k\n    last[(1,)](p)\n`,
  });
  expect(launched).toEqual(['k:3']);
});

test('an `else` that runs on into another branch of an `#if` hides no launch', async () => {
  const {launched} = await read(`${POINTER_KERNELS}void run(float* p, bool round) {
#if DIM == 1
  if (round) { a<<<1, 1>>>(p); } else
#elif DIM == 2
  if (round) { b<<<1, 1>>>(p); } else
#endif
  {}
}`);
  expect(launched).toEqual(['a:1', 'b:2']);
});

test("a decorator of the project's is host code, and a call through it is a launch that was not traced", async () => {
  const model = await read({
    'a.py': `import multiprocessing, triton
def pointwise(): return multiprocessing.Lock()
@pointwise()
@triton.jit
def k(x): pass
def run(x): return k(x)
`,
  });
  expect(model.symbol('k').incomplete).toBeUndefined();
  expect(model.launches).toMatchObject([{untraced: true}]);
});

test('a template that a format string gives its arguments has an untraced launch, and one in a message has none', async () => {
  const {launches} = await read(`template <int N> __global__ void scale() {}
    template <int N> __global__ void shift() {}
    std::string generate(int n) { printf("no shift<%d> here", n); return fmt::format("scale<{}>", n); }`);
  expect(launches).toMatchObject([{kernel: 'a.cu#scale', from: 'a.cu#generate', untraced: true}]);
});

test('a macro that an include inside a function is there to call launches its kernel', async () => {
  const {launches, symbols} = await read(`template <class T, int N> __global__ void k(T* p) {}
void run(float* p, int n) {
  switch (n) {
#define LAUNCH(T, N) k<T, N><<<1, 64>>>(p)
#define CASE(N) case N: LAUNCH(float, N); break
#include "cases.h"
#undef CASE
  }
}`);
  expect(launches).toMatchObject([{threadsPerBlock: 64}]);
  expect(symbols.find(({name}) => name === 'run').incomplete.runs).toContain('#include');
});

test('an include inside a function adds no launch for a macro that the function calls itself', async () => {
  const {launches} = await read(`__global__ void k() {}
void run(int n) {
#define LAUNCH(B) k<<<1, B>>>()
#include "table.inc"
  if (n > 4) LAUNCH(64);
#undef LAUNCH
}`);
  expect(launches).toMatchObject([{threadsPerBlock: 64}]);
});
