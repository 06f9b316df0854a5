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

test('a call under #else does not reach a function whose condition is one of those that failed', async () => {
  const model = await read(
    '#if A\n__device__ void f() {}\n#else\n__device__ void f() {}\n#endif\n__global__ void k() {\n#if A || B\n#else\nf();\n#endif\n}',
  );
  expect(model.callsOf('k')).toEqual(['f:4']);
});

test('a header that is included inside a namespace or a class is a part of it', async () => {
  const model = await read({
    'lib.cuh': `namespace lib {
        template <int N> struct Op;
        #include "ops.inl"
        struct Warp {
          #include "members.inl"
        };
        __device__ void wait() {}
      }`,
    'ops.inl': 'template <> struct Op<8> { __device__ static void run() { __syncwarp(); } };',
    'members.inl': '__device__ static void wait() { __syncthreads(); }',
    'a.cu': `#include "lib.cuh"
      using namespace lib;
      __global__ void k() { lib::Op<8>::run(); wait(); }`,
  });
  expect(model.symbol('k').uses).toEqual(['warp']);
  expect(model.symbol('k').incomplete).toBeUndefined();
});
