import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('code that the grammar alone cannot read', () => {
  test.each([
    'auto v = typename T::U{};',
    'if (a < b || c >= d) p[0] = 1;',
    'using L = Layout<Shape <Shape < _4,_8>,_2>, Stride<_1>>;',
    'using P = Pick<N >= 4, A, B>;',
    'int q = i < n >> 1;',
    'unsigned bits = (unsigned(x) << 16);',
    'float** rows = new float*[n];',
    'this->operator++();',
    'asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));',
    'UNROLL\n for (int i = 0; i < 4; ++i) {}',
    'int n = (values + ...);',
    '{ int inner = 0; }',
  ])('%s', async (statement) => {
    const model = await read(`__device__ void after() {}\n__global__ void k(int* p) {\n${statement}\nafter();\n}`);
    expect(model.diagnostics).toEqual([]);
    expect(model.callsOf('k')).toEqual(['after:1']);
  });

  test('declarations', async () => {
    const model = await read(`namespace lib {
      template __global__ void made<float>(float*);
      struct API_EXPORT Box : public Base {
        DECLARE_MEMBERS(Box)
        Box(const Box&) = delete;
        __device__ void fill(Tile t = {});
        explicit operator bool() const { return true; };
        unsigned low : 14, : 2;
      };
      UNKNOWN_MACRO(x)
      __global__ void last() {};
    }`);
    expect(model.diagnostics).toEqual([]);
    expect(model.names).toEqual([
      'lib::Box',
      'lib::Box::Box',
      'lib::Box::fill',
      'lib::Box::operator bool',
      'lib::Box::low',
      'lib::last',
    ]);
    expect(model.symbol('lib::last').declarationOnly).toBeUndefined();
  });
});

test('a statement that does not parse is reported on its line, and the rest is kept', async () => {
  const model = await read('__device__ void f() {}\n__global__ void k() {\n  int = = 3;\n  f();\n}');
  expect(model.diagnostics).toMatchObject([{rule: 'syntax', line: 3}]);
  expect(model.callsOf('k')).toEqual(['f:1']);
});

test('enums, constants, macros and aliases are symbols, and an include guard is not', async () => {
  const model = await read(
    '#ifndef A_H\n#define A_H\n#define TILE 16\nenum class Side {left, right = 4};\n__constant__ float taps[3];\ntypedef struct { int n; } Size;\nusing Real = double;\n#endif',
  );
  expect(
    model.symbols.map(({kind, name, value, condition}) => [kind, name, value, condition].join(' ').trim()),
  ).toEqual([
    'enum Side',
    'enumerator Side::left',
    'enumerator Side::right 4',
    'variable taps',
    'class Size',
    'field Size::n',
    'alias Real',
    'macro TILE 16',
  ]);
});

test('every #if branch has its condition, and #if 0 is left out', async () => {
  const model = await read(
    '#if FAST\n__global__ void a() {}\n#elif defined(SAFE)\n__global__ void b() {}\n#else\n__global__ void c() {}\n#endif\n#if 0\n__global__ void d() {}\n#endif',
  );
  expect(model.symbols.map(({name, condition}) => [name, condition])).toEqual([
    ['a', 'FAST'],
    ['b', '!FAST && defined(SAFE)'],
    ['c', '!FAST && !defined(SAFE)'],
  ]);
});

test('rival first lines of one body do not cost what follows', async () => {
  const model = await read(
    '#if A\n__global__ void k(int a) {\n#else\n__global__ void k(long a) {\n#endif\n}\n__global__ void next() {}',
  );
  expect(model.names).toEqual(['k', 'next']);
  expect(model.diagnostics).toEqual([]);
});

describe('macros', () => {
  test('stand for qualifiers, and the definition for the GPU wins', async () => {
    const model = await read({
      'q.h': '#ifndef __CUDACC__\n#define HD inline\n#else\n#define HD __host__ __device__\n#endif',
      'a.hpp': '#include "q.h"\nHD int one() { return 1; }',
    });
    expect(model.symbol('one')).toMatchObject({role: 'host-device', returns: {type: 'int'}});
    expect(model.files[0].dialect).toBe('cuda');
  });

  test('define whole kernels', async () => {
    const model = await read(
      '#define KERNEL(name, T) __global__ void name##_##T(T* p)\n/// Fills.\nKERNEL(fill, float) { p[0] = 0; }\nvoid run() { fill_float<<<1, 1>>>(0); }',
    );
    expect(model.symbol('fill_float')).toMatchObject({
      role: 'kernel',
      line: 3,
      doc: {text: 'Fills.'},
      params: [{type: 'float*'}],
    });
    expect(model.launched).toEqual(['fill_float:3']);
  });

  test('keep their spelling in a launch', async () => {
    const {launches} = await read(
      '#define CEIL(a, b) (((a) + (b) - 1) / (b))\n__global__ void k() {}\nvoid run(int n) { k<<<CEIL(n, 64), CEIL(100, 8)>>>(); }',
    );
    expect(launches).toMatchObject([{grid: 'CEIL(n, 64)', threadsPerBlock: 13}]);
  });

  test('that repeat their argument give one launch', async () => {
    const model = await read(
      '#define SWITCH(c, ...) if (c) { __VA_ARGS__(); } else { __VA_ARGS__(); }\n__global__ void k() {}\nvoid run() { SWITCH(a, [&] { SWITCH(b, [&] { k<<<1, 1>>>(); }); }); }',
    );
    expect(model.launched).toEqual(['k:2']);
  });

  test('from outside the folder come from the option', async () => {
    const model = await read(
      {'a.h': 'OPEN(lib)\nENTRY k(int n) {}\n}'},
      {macros: {ENTRY: '__global__ void', 'OPEN(n)': 'namespace n {'}},
    );
    expect(model.symbol('lib::k').role).toBe('kernel');
  });

  test('that port the platform are not followed', async () => {
    const model = await read(
      '#define __global__\n#define cudaLaunchKernel launchOnCpu\n__global__ void k() {}\nvoid run() { cudaLaunchKernel((void*)k, 1, 1, 0, 0, 0); }',
    );
    expect(model.launched).toEqual(['k:3']);
  });
});

test('HIP is told by its runtime, and a header by the files that include it', async () => {
  const {files} = await read({
    'a.cpp': '#include <hip/hip_runtime.h>\n#include "b.h"\n__global__ void k() {}',
    'b.h': '__device__ void f() {}',
    'c.cpp': 'int main() {}',
  });
  expect(files.map(({dialect, url}) => [dialect, url])).toEqual([
    ['hip', '/kernels/a-cpp'],
    ['hip', '/kernels/b-h'],
    ['cpp', undefined],
  ]);
});

test.each([
  ['a literal with a suffix', 'void f() { format("{n}", "n"_a = 4, "s"s); }'],
  ['a template that is compared', 'bool f() { return bits_v<T> > 8 && bits_v<U> >= 4; }'],
  ['a cast to a template with a condition', 'int f(int* p) { return *(Vec<T, A ? 4 : 8>*)&p[0]; }'],
  ['a body or none, by #if', 'struct S { virtual void f()\n#if A\n{ g(); }\n#else\n= 0;\n#endif\n};'],
  ['a defaulted override', 'struct S { ~S() override = default; void f() const override = 0; };'],
  ['unnamed bit fields and pointers', 'struct S { uint8_t : 1, a : 3, : 4; void f(T* = nullptr); };'],
  [
    'a stand-in for static_assert',
    '#define static_assert(e, m) typedef int a[(e) ? 1 : -1]\nvoid f() { static_assert(N >= 2); }',
  ],
])('%s is read', async (_, source) => {
  expect((await read(source)).diagnostics).toEqual([]);
});

test('a namespace that a build may rename keeps its plain name', async () => {
  const {names} = await read(
    '#ifdef TAG\n#define CAT(a, b) a##b\n#define lib CAT(lib_, TAG)\n#endif\nnamespace lib { __global__ void k() {} }',
  );
  expect(names).toContain('lib::k');
});

test('a fold over an assignment is read', async () => {
  const model = await read(
    'template <class... T> __device__ void add(float& sum, T... terms) { (sum += ... += terms); }',
  );
  expect([model.diagnostics, model.accessOf('add').sum]).toEqual([[], 'read-write']);
});
