import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {projectOf, read} from './read';
import {entryOf} from './site';

test.each([
  ['cg::this_thread_block().sync();', ['barrier', 'cooperative-groups']],
  ['nvcuda::wmma::mma_sync(c, a, b, c);', ['tensor-core']],
  ['asm("cp.async.ca.shared.global [%0], [%1], 16;");', ['async-copy', 'inline-asm']],
  ['printf("%f", tex2D<float>(t, 0, 0));', ['texture', 'printf']],
  ['auto tile = cg::tiled_partition<32>(block); cg::sync(tile);', ['warp', 'cooperative-groups']],
  ['child<<<1, 1>>>();', ['dynamic-parallelism']],
])('%s uses %j', async (code, uses) => {
  const model = await read(
    `namespace cg = cooperative_groups;\n__global__ void child() { __syncwarp(); }\n__global__ void k() { ${code} }`,
  );
  expect(model.symbol('k').uses).toEqual(uses);
});

test('a kernel is said to use no thread index only when all its code is seen', async () => {
  const model = await read(
    '__device__ void unseen();\n__global__ void plain(int* p) { *p = 1; }\n__global__ void hidden() { unseen(); }',
  );
  expect([model.symbol('plain').axes, model.symbol('hidden').axes]).toEqual([[], undefined]);
});

describe('calls that are not settled', () => {
  test('what all candidates use is certain, and the rest is possible', async () => {
    const model = await read(`
      __device__ void add(float* p) { __syncthreads(); atomicAdd(p, 1); }
      __device__ void add(double* p) { __syncthreads(); }
      __global__ void k(lib::real* p) { add(p); }`);
    expect(model.symbol('k')).toMatchObject({uses: ['barrier'], mayUse: ['atomic']});
    expect(model.symbol('k').incomplete.uses).toContain('which `add` is called');
  });

  test('a method of an unknown type may be any of that name', async () => {
    const model = await read(`
      struct Table { int* n; __device__ void insert(int i) { atomicAdd(n, i); } };
      template <class T> __global__ void open(T table) { table.insert(1); }
      template <class T> __global__ void settled(T table) { table.insert(1); }
      struct Plain { __device__ void insert(int i) {} };
      void run() { settled<<<1, 1>>>(Plain()); }`);
    expect(model.symbol('open')).toMatchObject({uses: [], mayUse: ['atomic']});
    expect(model.symbol('settled').mayUse).toBeUndefined();
  });

  test('an unknown function with no qualifier is named, unless it only gives a value', async () => {
    const model = await read(`
      __global__ void acts(int n) { exchange_halo(n); }
      __global__ void counts(int* n) { *n = real_t(3); MY_ASSERT(1); }`);
    expect(model.symbol('acts').incomplete.uses).toContain('`exchange_halo`');
    expect(model.symbol('counts').incomplete).toBeUndefined();
  });
});

test.each([
  ['#if __CUDA_ARCH__ >= 800', 'sm_80 and later'],
  ['#if !defined(__CUDA_ARCH__) || (__CUDA_ARCH__ < AMPERE)', 'sm_75 and earlier'],
  ['#if __CUDA_ARCH__ == 900 && defined(FAST)', 'sm_90'],
  ['#ifdef HAS_COPY', 'sm_80 to sm_89'],
  ['#if SM > 700', 'sm_72 and later'],
  ['#ifdef FAST', undefined],
])('%s is for %s', async (directive, architectures) => {
  const {reference} = await projectOf(`
    #define AMPERE 800
    #define SM __CUDA_ARCH__
    #if __CUDA_ARCH__ >= AMPERE && __CUDA_ARCH__ < 900
    #define HAS_COPY
    #endif
    __global__ void k() {
    ${directive}
      __syncwarp();
    #endif
    }`);
  expect(reference.symbols.find(({name}) => name === 'k').uses[0].architectures).toBe(architectures);
});

test('a feature under two conditions is under either', async () => {
  const {reference} = await projectOf(`__global__ void k() {
    #if A
      __syncwarp();
    #endif
    #if B
      __syncwarp();
    #endif
    }`);
  expect(reference.symbols.find(({name}) => name === 'k').uses[0].condition).toBe('A || B');
});

test('a feature under an #if says so, whatever its flag is called', async () => {
  const code = `
__device__ void log(int* count) {
#ifdef ENABLE_SYNC_LOG
  atomicAdd(count, 1);
#endif
}
__global__ void k(int* count) {
  log(count);
#if __CUDA_ARCH__ >= 800
  __syncwarp();
  __syncthreads();
#else
  __syncthreads();
#endif
}`;
  expect((await read(code)).symbol('k').uses).toContain('atomic');
  const conditions = Object.fromEntries((await entryOf(code, 'k')).uses.map((use) => [use.feature, use.condition]));
  expect(conditions).toEqual({barrier: undefined, atomic: 'defined(ENABLE_SYNC_LOG)', warp: '__CUDA_ARCH__ >= 800'});
});

test('both branches of NV_IF_TARGET are read', async () => {
  const {symbol} = await read(
    '__global__ void k(int* p) { NV_IF_TARGET(NV_PROVIDES_SM_70, (atomicAdd(p, 1);), (__syncthreads();)) }',
  );
  expect(symbol('k')).toMatchObject({uses: ['barrier', 'atomic']});
  expect(symbol('k').incomplete).toBeUndefined();
});

test('a kernel whose variants were not all followed says that it may use more', async () => {
  const calls = Array.from({length: 12}, (_, i) => `Step<N == 999>::run(${i});`).join(' ');
  const {symbol} = await read(`template <bool B> struct Step { static __device__ void run(int) { __syncthreads(); } };
template <> struct Step<false> { static __device__ void run(int) {} };
template <int N> __global__ void k() { ${calls} }
void run() { ${Array.from({length: 1000}, (_, i) => `k<${i}><<<1, 1>>>();`).join('\n')} }`);
  expect(symbol('k').incomplete.uses).toContain('of its 1000 variants');
});

test('a kernel that calls a function with no code says that it may use more', async () => {
  const {symbol} = await read('__device__ void wait_for_all();\n__global__ void k() { wait_for_all(); }');
  expect(symbol('k').incomplete.uses).toContain('`wait_for_all`');
});

test("a feature is under both its caller's #if and its callee's", async () => {
  const explain = await askerOf(`__device__ void wait() {\n#if B\n__syncthreads();\n#endif\n}
    __global__ void k() {\n#if A || C\nwait();\n#endif\n}`);
  expect(explain('k').text).toContain('barrier under #if (A || C) && B');
});
