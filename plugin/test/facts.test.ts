import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('what a kernel does with a pointer', () => {
  test.each([
    ['float v = p[0];', 'read'],
    ['*p++ = 1;', 'write'],
    ['float* q = p + 4; q[0] = 1;', 'write'],
    ['float& r = p[0]; r += 1;', 'read-write'],
    ['((float4*)p)[0].x = 1;', 'write'],
    ['atomicMax(&p[1], 2);', 'read-write'],
    ['float v = __ldg(p) + sqrtf(p[1]);', 'read'],
    ['put(p[0]);', 'write'],
    ['at(p) = 1;', 'write'],
    ['unseen(p);', undefined],
    ['saved = p;', undefined],
    ['if (p == nullptr) return;', undefined],
    ['float v; v = p[0] = 1;', 'write'],
    ['float* q = other; float v = q[0]; q = p; q[0] = v;', 'write'],
    ['auto cell = [&](int i) -> float& { return p[i]; }; cell(0) = 1;', 'write'],
    ['atomicAdd(((Bins*)p)->counts + 1, 1);', undefined],
    ['BODY_FROM_ELSEWHERE;', undefined],
    ['(void) p;', 'unused'],
  ])('%s', async (code, access) => {
    const model = await read(`__device__ void put(float& to) { to = 1; }
      __device__ float& at(float* all) { return all[0]; }
      __global__ void k(float* p, float* other) { ${code} }`);
    expect(model.accessOf('k').p).toBe(access);
  });
});

describe('threads per block', () => {
  test.each([
    ['const int side = TILE / 2; dim3 b(side, side, 2);', 128],
    ['int b; b = TILE << 2;', 64],
    ['dim3 b(32); b.y = 4;', 128],
    ['int b = 32; b *= 2;', 64],
    ['int b = 32; choose(b);', undefined],
    ['int b = 32; cudaOccupancyMaxPotentialBlockSize(&g, &b, k);', undefined],
    ['int b = WIDE;', undefined],
    ['dim3 b(16, 16); std::cin >> b.x;', undefined],
    ['int b = 64; int& r = b; r = 32;', 32],
    ['dim3 b(16, 16); auto& [x, y, z] = b; x = 1;', undefined],
    ['\n#define PADDED TILE + 8\nint b = PADDED * 2;', 32],
  ])('%s', async (code, threads) => {
    const {launches} = await read(`#define TILE 16\n#if A\n#define WIDE 64\n#else\n#define WIDE 32\n#endif
      __global__ void k() {}\nvoid choose(int& n);\nvoid run() { ${code} k<<<1, b>>>(); }`);
    expect(launches[0].threadsPerBlock).toBe(threads);
  });
});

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

test.each([
  ['__shared__ char c[3]; __shared__ float f[2];', 12],
  ['float v = T(1);', 0],
  ['functor(1);', undefined],
  ['if constexpr (sizeof(T) > 4) { __shared__ float s[8]; }', undefined],
  ['__shared__ char c[1]; __shared__ __align__(128) char d[128];', undefined],
])('%s has %s bytes of shared memory', async (code, bytes) => {
  expect((await read(`template <class T> __global__ void k(T functor) { ${code} }`)).symbol('k').sharedBytes).toBe(
    bytes,
  );
});

test('twins need one best match on each side', async () => {
  const kernel = (name) => `__global__ void ${name}(int n, float* v) { v[0] = n; }\n`;
  const {symbols} = await read({
    'x/ops.cu': kernel('addOne'),
    'y/ops.cu': kernel('addOne'),
    'x/ops.hip': kernel('add_one_kernel') + kernel('other'),
  });
  expect(symbols.filter(({twins}) => twins.length > 0).map(({id, twins}) => [id, ...twins])).toEqual([
    ['x/ops.cu#addone', 'x/ops.hip#add_one_kernel'],
    ['x/ops.hip#add_one_kernel', 'x/ops.cu#addone'],
  ]);
});

test.each([
  [
    'an alias of an array, in a function',
    '',
    'constexpr int N = 3; using Row = double[2 * N]; __shared__ Row a[2];',
    96,
  ],
  [
    'aliases of aliases, with a constant',
    'const int N = 4; typedef float2 Pair[2]; using Rows = Pair[N];',
    '__shared__ Rows a;',
    64,
  ],
  ['the size of an alias', 'using Row = float[16];', '__shared__ char a[sizeof(Row)];', 64],
  ['an array of pointers', 'using Row = float[16];', '__shared__ Row* a[3];', 24],
  [
    'a vector attribute on an alias',
    'typedef float V __attribute__((vector_size(16)));',
    '__shared__ V a[4];',
    undefined,
  ],
  [
    'a vector attribute in a function',
    '',
    'using V = float __attribute__((ext_vector_type(4))); __shared__ V a[4];',
    undefined,
  ],
  [
    'an aligned alias',
    'typedef float __attribute__((aligned(64))) F;',
    '__shared__ char c[4]; __shared__ F a;',
    undefined,
  ],
  [
    'an array in a template',
    'template <int N> using Row = float[N]; const int N = 2;',
    '__shared__ Row<16> a;',
    undefined,
  ],
])('shared bytes with %s', async (_, before, body, bytes) => {
  expect((await read(`${before}\n__global__ void k() { ${body} }`)).symbol('k').sharedBytes).toBe(bytes);
});

test('a constant alias of a pointer does not make its data constant', async () => {
  const model = await read(
    'using P = float*;\n__global__ void k(const P p, const float* q) { outside(p); outside(q); }',
  );
  expect(model.accessOf('k')).toEqual({p: undefined, q: 'read'});
});
