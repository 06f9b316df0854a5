import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('name lookup', () => {
  test('follows scopes, using and namespace aliases', async () => {
    const model = await read(`namespace a { __device__ void f() {} }
      namespace b { __device__ void f() {}
        __global__ void inner() { f(); } }
      namespace c = a;
      __global__ void aliased() { c::f(); }
      __global__ void used() { using namespace b; f(); }
      __global__ void hidden() { f(); }`);
    expect(['b::inner', 'aliased', 'used', 'hidden'].map(model.callsOf)).toEqual([
      ['b::f:2'],
      ['a::f:1'],
      ['b::f:2'],
      [],
    ]);
  });

  test("does not lend one function's meaning of a type to the next", async () => {
    const model = await read(`struct Tile { void fill() {} };
      namespace fast { struct Tile { void fill() {} }; struct Row { void fill() {} }; }
      void first(Tile t) { t.fill(); }
      void borrowed() { using fast::Row; Row r; r.fill(); }
      template <typename Tile> void generic(Tile t) { t.fill(); }
      namespace fast { void inner(Tile t) { t.fill(); } }
      void last(Tile t, Row r) { t.fill(); r.fill(); }`);
    expect(['first', 'borrowed', 'generic', 'fast::inner', 'last'].map(model.callsOf)).toEqual([
      ['Tile::fill:1'],
      ['fast::Row::fill:2'],
      [],
      ['fast::Tile::fill:2'],
      ['Tile::fill:1'],
    ]);
  });

  test('finds the methods of a base that has a constructor', async () => {
    const model = await read(`struct Shape { Shape(int) {} void area() {} };
      struct Square : Shape { void draw() { area(); } };
      template <class T> struct Tile { Tile() {}
        void fill() {} };
      template <class T> struct Row : Tile<T> { void clear() { this->fill(); } };
      struct Circle : Shape { void copy() { Shape other(2); } };
      void outside(Square square) { square.area(); }`);
    expect(['Square::draw', 'Row::clear', 'Circle::copy', 'outside'].map(model.callsOf)).toEqual([
      ['Shape::area:1'],
      ['Tile::fill:4'],
      ['Shape::Shape:1'],
      ['Shape::area:1'],
    ]);
  });

  test("looks a base's name up outside the class", async () => {
    const model = await read(`struct Base { void step() {} };
      struct Other { void step() {} };
      struct Loop : Base { using Base = Other; void run() { step(); } };`);
    expect(model.callsOf('Loop::run')).toEqual(['Base::step:1']);
  });

  test('takes a directive only where its sign starts the line', async () => {
    const model = await read({
      'a.h': ' \t# define RUN() real()\n// #define SKIP() real()\nvoid real() {}',
      'a.cu': '  #include "a.h"\n__global__ void k() {}\nvoid one() { RUN(); }\nvoid two() { SKIP(); }',
    });
    expect(['one', 'two'].map(model.callsOf)).toEqual([['real:3'], []]);
  });

  test('joins a declaration to the definition of its own program', async () => {
    const model = await read({
      'one/main.cu': 'void step(int);\nint main() { step(1); }',
      'one/step.cu': 'void step(int n) {}',
      'one/private.cu': 'static void step(int n) {}',
      'two/step.cu': 'void step(int n) {}',
    });
    expect(model.calls).toEqual([{from: 'one/main.cu#main', to: 'one/step.cu#step'}]);
  });

  test("gives a header's comment to both back ends", async () => {
    const definition = '#include "ops.h"\nvoid clear(int count) {}';
    const {symbols} = await read({
      'ops.h': '/// Clears.\n/// @param n How many.\nvoid clear(int n);',
      'a.cu': definition,
      'a.hip': definition,
    });
    expect(symbols).toMatchObject(
      ['a.cu', 'a.hip'].map((file) => ({file, doc: {text: 'Clears.'}, params: [{doc: {text: 'How many.'}}]})),
    );
  });

  test('takes include roots from the option where two files fit', async () => {
    const files = {'app/a.cu': '#include <ops.h>', 'v1/ops.h': '', 'v2/ops.h': ''};
    expect((await read(files)).files[0].includes).toEqual([{name: 'ops.h'}]);
    expect((await read(files, {includeRoots: ['v2']})).files[0].includes).toEqual([{name: 'ops.h', file: 'v2/ops.h'}]);
  });
});

describe('overloads', () => {
  const overloads = `struct Cell { float2 v; __device__ int id() const { return 0; } };
    __device__ void f(int) {}
    __device__ void f(float) {}
    __device__ void f(float2) {}
    __device__ void f(int, int, int = 0) {}
    __device__ float2 operator+(float2 a, float2 b) { return a; }
    __device__ float fminf(float2 a, float2 b) { return 0; }\n`;
  test.each([
    ['f(1)', ['f:2']],
    ['f(1.0f)', ['f:3']],
    ['f(c->v)', ['f:4']],
    ['f(c[0].v.x)', ['f:3']],
    ['f(1, 2)', ['f:5']],
    ['f(c->id())', ['Cell::id:1', 'f:2']],
    ['f(c->v + c->v)', ['operator+:6', 'f:4']],
    ['f(t)', ['f:2?', 'f:3?', 'f:4?']],
    ['fminf(1.0f, t)', []],
  ])('%s', async (call, expected) => {
    expect(
      (await read(`${overloads}template <class T> __global__ void k(Cell* c, T t) { ${call}; }`)).callsOf('k'),
    ).toEqual(expected);
  });

  test('that differ by #if are a choice', async () => {
    const model = await read(`${overloads}__global__ void k() {\n#if A\nf(1);\n#else\nf(1.0f);\n#endif\n}`);
    expect(model.callsOf('k')).toEqual(['f:2?', 'f:3?']);
  });
});

test('a function passed as a template argument is a reference', async () => {
  const {calls} = await read(
    '__device__ float add(float v) { return v; }\ntemplate <auto op> __device__ void fold() {}\n__global__ void k() { fold<add>(); }',
  );
  expect(calls).toEqual([
    {from: 'a.cu#k', to: 'a.cu#fold'},
    {from: 'a.cu#k', to: 'a.cu#add', reference: true},
  ]);
});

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

describe('Python', () => {
  test('follows aliases, relative imports and re-exports', async () => {
    const model = await read({
      'pkg/__init__.py': 'from .ops import fill',
      'pkg/compat.py': 'import numba.cuda as gpu',
      'pkg/math.py': 'from .compat import gpu\n@gpu.jit(device=True)\ndef one():\n    return 1',
      'pkg/ops.py': 'from numba.cuda import jit\nfrom . import math as m\n@jit\ndef fill(a):\n    a[0] = m.one()',
      'main.py': 'import pkg\npkg.fill[1, 32](a)\npkg.fill.forall(100)(a)',
    });
    expect(model.symbol('one').role).toBe('device');
    expect(model.callsOf('fill')).toEqual(['one:3']);
    expect(model.launches).toMatchObject([
      {line: 2, from: undefined, block: '32'},
      {line: 3, grid: 'forall(100)'},
    ]);
  });

  test('reads cuda.jit as a call, and nested definitions', async () => {
    const model = await read({
      'a.py':
        'from numba import cuda\ndef run(a):\n    def body(a):\n        a[0] = 1\n    kernel = cuda.jit(body)\n    kernel[1, 8, 0, 64](a)',
    });
    expect(model.symbol('run.body').role).toBe('kernel');
    expect(model.launches).toMatchObject([{kernel: 'a.py#run-body', stream: '0', sharedMemory: '64'}]);
  });

  test("another library's jit is no kernel", async () => {
    expect((await read({'a.py': 'from jax import jit\n@jit\ndef f(a): pass'})).symbol('f').role).toBe('host');
  });
});

test('anchors survive moved lines and a changed signature, and overloads differ', async () => {
  const urlsOf = async (code) => (await read({'Src/My File.CU': code})).symbols.map(({url}) => url);
  expect(await urlsOf('namespace n { __global__ void k(int) {} }')).toEqual(
    await urlsOf('\n\nnamespace n { __global__ void k(float*) {} }'),
  );
  expect(await urlsOf('__global__ void k(int) {}\n__global__ void k(const float*) {}\nvoid overview() {}')).toEqual(
    ['k-int', 'k-float-ptr', 'overview-2'].map((anchor) => `/kernels/src/my-file-cu#${anchor}`),
  );
});

test('a call under #else does not reach a function whose condition is one of those that failed', async () => {
  const model = await read(
    '#if A\n__device__ void f() {}\n#else\n__device__ void f() {}\n#endif\n__global__ void k() {\n#if A || B\n#else\nf();\n#endif\n}',
  );
  expect(model.callsOf('k')).toEqual(['f:4']);
});

test('a pointer among template arguments does not make the object a pointer', async () => {
  const model = await read(
    'template <class T> struct Pool { Pool(int n) {} };\nvoid f() { Pool<float*> pool(4); }\n__global__ void k() {}',
  );
  expect(model.callsOf('f')).toEqual(['Pool::Pool:1']);
});

test('an assignment in parentheses after an operator is read', async () => {
  const model = await read('__global__ void k(int z, int w) { z = ((z << 16) + (w = 18 * (w & 65) + (w >> 16))); }');
  expect(model.diagnostics).toEqual([]);
});
