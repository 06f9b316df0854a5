import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {projectOf, read} from './read';
import {CUDA_YES_NO, POINTER_KERNELS, TRITON_YES_NO} from './samples';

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

test('a block size keeps its value in a type from outside the project', async () => {
  const {launches} = await read(
    `${POINTER_KERNELS}void run(float* p) { index_type threads = 256; a<<<1, threads>>>(p); }`,
  );
  expect(launches).toMatchObject([{threadsPerBlock: 256}]);
});

test.each([
  ['int size; options.add("size", &size); size = 256; options.parse(); yes<<<1, size>>>();', undefined],
  [
    'cudaLaunchConfig_t c = {0}; c.blockDim = 64; int n; cudaOccupancyMaxActiveClusters(&n, yes, &c); cudaLaunchKernelEx(&c, yes);',
    64,
  ],
])('the block size after `%s` is %s', async (body, threads) => {
  const {launches} = await read(`${CUDA_YES_NO}void run(Options& options) { ${body} }`);
  expect(launches.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([threads]);
});

test.each([
  ['int n = 0; for (int i = 0; i < m; i++) n++; yes<<<n, 1>>>();', 'n = 0'],
  ['int n = m; while (n > 1) { yes<<<n, 1>>>(); n = n / 2; }', 'n = m'],
  ['for (int n = 1; n < m; n++) yes<<<n, 1>>>();', 'n = 1'],
])('a first value does not pass for the only one: %s', async (code, first) => {
  const {launches} = await read(`${CUDA_YES_NO}void run(int m) { ${code} }`);
  expect(launches[0].values).toEqual([first, 'n = <changed in a loop>']);
});

test('an assignment to an item is not shown as one to the whole', async () => {
  const {launches} = await read({
    'a.py': `${TRITON_YES_NO}def run(n):\n    sizes = [1, 1]\n    sizes[0] = n\n    yes[tuple(sizes)]()\n`,
  });
  expect(launches[0].values).toEqual(['sizes = [1, 1]', 'sizes[0] = n']);
});

test('a local with an upper-case name has its value in Python', async () => {
  const {launches} = await read({
    'a.py': 'from numba import cuda\n@cuda.jit\ndef k(): pass\ndef run():\n    THREADS = 128\n    k[1, THREADS]()\n',
  });
  expect(launches[0]).toMatchObject({threadsPerBlock: 128, values: ['THREADS = 128']});
});

test("a launch macro's sizes are never the locals of its other form", async () => {
  const {launches} = await read(`
#ifndef OLD
#define SETUP(sms, threads) cudaLaunchConfig_t cfg = {(sms), (threads), 0, 0, nullptr, 0}; cfg.attrs = nullptr; cfg.numAttrs = 0
#define LAUNCH(config, kernel) cudaLaunchKernelEx(config, kernel)
#else
#define SETUP(sms, threads) int __sms = (sms); int __threads = (threads)
#define LAUNCH(config, kernel) kernel<<<__sms, __threads>>>()
#endif
__global__ void k() {}
void run(int n) { SETUP(n, 768); LAUNCH(&cfg, k); }`);
  expect(launches.map(({kernel, grid}) => [kernel, grid])).toEqual([['a.cu#k', undefined]]);
});

test('a class that converts to its launch configuration has its sizes', async () => {
  const {launches} = await read(`struct Config {
      cudaLaunchConfig_t config = {0};
      Config(dim3 grid, dim3 block) { config.gridDim = grid; config.blockDim = block; }
      operator cudaLaunchConfig_t*() { return &config; }
    };
    __global__ void k() {}
    void run(int n) { Config c(n, 128); cudaLaunchKernelEx(c, k); }`);
  expect(launches).toMatchObject([{threadsPerBlock: 128}]);
});

test('a static member may get its value outside its class', async () => {
  const {launches} = await read(`constexpr int twice(int n) { return 2 * n; }
template <class T> struct Tile { static const int size; };
template <class T> const int Tile<T>::size = twice(8) * twice(2);
struct Scale {}; Scale operator*(Scale, Scale);
__global__ void k() {}
void run() { k<<<1, Tile<float>::size>>>(); }`);
  expect(launches.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([64]);
});

test('a size that a callee changes through a reference does not keep only its first value', async () => {
  const {launches} = await read(`__global__ void k() {}
    void widen(dim3& grid, int n) { if (n > 9) grid.x = n; }
    void run(int n) { dim3 grid(1, 1); widen(grid, n); k<<<grid, 32>>>(); }`);
  expect(launches[0].values).toEqual(['grid = dim3(1, 1)', 'grid = <set by a call>']);
});

test.each([
  ['(N) + 2 * 4', 16],
  ['(N) - N / 2', 4],
])('a constant in parentheses is no cast: %s', async (size, threads) => {
  const {launches} = await read(`constexpr int N = 8; __global__ void k() {} void run() { k<<<1, ${size}>>>(); }`);
  expect(launches[0].threadsPerBlock).toBe(threads);
});

test.each([
  [`${CUDA_YES_NO}void run(int n) { dim3 grid; grid.x = n / 32; yes<<<grid, 32>>>(); }`, '`grid.x = n / 32`'],
  [`${CUDA_YES_NO}void run(int n) { int b = 1;\nif (n) b = n;\nyes<<<b, 32>>>(); }`, '`grid b = 1; b = n`'],
  [`${CUDA_YES_NO}void run(dim3 grid) { yes<<<grid, 32>>>(); }`, '`grid not worked out`'],
  [
    {
      'a.py': `${TRITON_YES_NO}def run(n):\n    def size(meta):\n        rows = n // 2\n        return (rows,)\n    grid = size\n    yes[grid]()`,
    },
    '`grid lambda meta: (rows,) where rows = n // 2`',
  ],
])('`explain` spells out what a grid is made of (%#)', async (files, expected) => {
  expect((await askerOf(files))('yes').text).toContain(expected);
});

test("a variable template's general definition is not shown for a specialization", async () => {
  const {launches} = await read(`${CUDA_YES_NO}template <class T> constexpr int WARPS = 8;
struct Wide {}; template <> constexpr int WARPS<Wide> = 12;
void run() { yes<<<1, WARPS<Wide> * 32>>>(); }`);
  expect(launches[0].threadsPerBlock).toBe(384);
  expect(launches[0].values ?? []).not.toContain('WARPS = 8');
});

test.each([
  ['struct Work { static constexpr int WARPS = 2; };', 64],
  ['struct Work {};', 256],
  ['struct Work : lib::Base {};', undefined],
])('a specialization for a concept is chosen only for the types that it admits: %s', async (work, threads) => {
  const {launches} = await read(`${work}
template <class T> concept has_warps = requires { T::WARPS; };
template <class T> constexpr int warps = 8;
template <has_warps T> constexpr int warps<T> = T::WARPS;
__global__ void k() {}
void run() { k<<<1, warps<Work> * 32>>>(); }`);
  expect(launches.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([threads]);
});

test('a struct whose fields are set from each other under many branches is still read', async () => {
  const steps = Array.from({length: 60}, (_, i) => `if (n > ${i}) p.rows = p.rows + 1; else p.out = p.out + p.rows;`);
  const {launches} = await read(`struct P { int rows; float* out; }; __global__ void k(P p) {}
void run(int n, float* out) { P p; p.rows = n; p.out = out; ${steps.join('\n')} k<<<p.rows, 32>>>(p); }`);
  expect(launches).toMatchObject([{grid: 'p.rows', threadsPerBlock: 32}]);
});

test("a block that one test of a tensor's size changes is as it was under another", async () => {
  const {launches} = await read(`__global__ void k() {}
void run(at::Tensor q) {
  auto width = q.size(3); int threads = 128;
  if (width == 64) { threads = 256; k<<<1, threads>>>(); }
  if (width == 128) k<<<1, threads>>>();
}`);
  expect(launches.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([256, 128]);
});

test.each(['enum { THREADS = 96 };', 'static constexpr int THREADS = 96;'])(
  "a function's own alias leads to a constant of its class: %s",
  async (member) => {
    const {launches} = await read(`struct Scan { ${member} }; __global__ void k() {}
void run() { typedef Scan Short; k<<<1, Short::THREADS>>>(); }`);
    expect(launches).toMatchObject([{threadsPerBlock: 96}]);
  },
);

const definitionsIn = async (files) =>
  (await projectOf(files)).reference.launches[0].definitions.map(({name, text}) => `${name} = ${text}`);

test('a grid that is a parameter has the numbers that its callers give, unless one gives none', async () => {
  const code = (more) => `__global__ void k() {}
struct Plan { template <bool Persistent = true> static dim3 grid(int n) { return dim3(Persistent ? 132 : n, 2); } };
void start(dim3 grid) { k<<<grid, 32>>>(); }
void run(int n) { start(Plan::grid(n)); ${more} }`;
  expect(await definitionsIn(code(''))).toEqual(['grid = 132 × 2']);
  expect(await definitionsIn(code('start(n);'))).toEqual([]);
  expect(await definitionsIn(code('} void offer() { keep(&start);'))).toEqual([]);
});

test('a Python field in a size has its assignment', async () => {
  const code = `import triton\n@triton.jit\ndef k(x): pass
class Op:
    def __init__(self, n): self.blocks = n // 4
    def run(self, x): k[(self.blocks,)](x)`;
  expect(await definitionsIn({'a.py': code})).toEqual(['self.blocks = n // 4']);
  expect(await definitionsIn({'a.py': `${code}\ndef tune(op): op.blocks = 8`})).toEqual([]);
});

test('a file that works out a block has a page, and its neighbour has none', async () => {
  const {files} = await read({
    'k.cu': 'dim3 pick(int n);\n__global__ void k() {}\nvoid run(int n) { dim3 block = pick(n); k<<<1, block>>>(); }',
    'pick.cpp': 'dim3 pick(int n) { return dim3(n, 8); }',
    'log.cpp': 'void log(int n) {}',
  });
  expect(files.flatMap(({path, url}) => (url ? path : []))).toEqual(['k.cu', 'pick.cpp']);
});

test('cuda.core launches the kernel that it finds by name', async () => {
  const {launches} = await read({
    'k.cuh': 'template <int N> __global__ void solve(float* a) {}',
    'run.py': `from cuda.core import Program, LaunchConfig, launch
def run(a, n, stream, source):
    module = Program(source, code_type="c++").compile("cubin")
    launch(stream, LaunchConfig(grid=4, block=128), module.get_kernel(f"solve<{n}>"), a)`,
  });
  expect(launches).toMatchObject([{kernel: 'k.cuh#solve', grid: '4', threadsPerBlock: 128}]);
});

describe('the definitions beside a launch', () => {
  const definitionsIn = async (code) =>
    (await projectOf(`__global__ void k() {}\n${code}`)).reference.launches[0].definitions.map(
      ({name, text, condition}) => `${name} = ${text}${condition ? ` if ${condition}` : ''}`,
    );

  test.each([
    [
      'the parts of a field',
      'struct Grid { dim3 size; Grid(int n) { size.x = n / 8; size.y = 2; } void run() { k<<<size, 1>>>(); } };',
      ['size.x = n / 8', 'size.y = 2'],
    ],
    [
      'a field of a parameter',
      `struct Plan { int blocks; }; struct Other { int blocks; };
      Plan plan(int n, Other& other) { Plan own; own.blocks = n / 8; other.blocks = 1; return own; }
      void run(const Plan& given) { k<<<given.blocks, 1>>>(); }`,
      ['given.blocks = n / 8'],
    ],
    [
      'nothing of another object',
      `struct Plan { int blocks; }; void other() { Plan own; own.blocks = 7; }
      void run(int n) { Plan own{n / 8}; k<<<own.blocks, 1>>>(); }`,
      ['own = Plan{n / 8}'],
    ],
    [
      "the value of the caller's variable",
      'void start(int blocks) { k<<<blocks, 1>>>(); }\nvoid run(int n) { int count = n / 8; start(count); }',
      ['blocks = n / 8'],
    ],
    [
      'the `#if` of each rival',
      'void run() {\n#ifdef WIDE\nint n = 20;\n#else\nint n = 1;\n#endif\nk<<<1, n>>>(); }',
      ['n = 20 if defined(WIDE)', 'n = 1 if !defined(WIDE)'],
    ],
  ])('have %s', async (_, code, expected) => expect(await definitionsIn(code)).toEqual(expected));
});

test('a parameter that one branch sets may still be what the caller gave', async () => {
  const code = `${TRITON_YES_NO}def run(x, warps=None):\n    if warps is None: warps = 4\n    yes[(1,)](x, num_warps=warps)\n`;
  const {launches} = (await projectOf({'a.py': code})).reference;
  expect(launches[0].definitions.map(({text}) => text)).toEqual(['<as given>', '4']);
});

test("a wrapper's grid is shown in the words of its caller", async () => {
  const {launches} = await read(`template <class F> __global__ void each(F f) { f(blockIdx.x); }
template <class F> void loop(int n, F f, int rows = 2) { each<<<dim3(n, rows), n * 2>>>(f); }
void run(float* x, int n, int end) { loop(end - 1, [=] __device__(int i) { x[i] = n; }); }`);
  expect(launches).toContainEqual(expect.objectContaining({grid: 'dim3(end - 1, 2)', block: '(end - 1) * 2'}));
});
