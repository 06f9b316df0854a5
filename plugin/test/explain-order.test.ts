import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, KERNELS, runsOf, TRITON} from './explain';

describe('order and conditions', () => {
  test.each([
    [
      'callees, loops and libraries',
      'void block() { b<<<1,1>>>(); cublasCreate(0); cublasSgemm(0); } void run(int n) { c<<<1,1>>>(); while (n--) block(); a<<<1,1>>>(); }',
      ['c', 'b', 'cublasSgemm', 'a'],
    ],
    [
      "the caller's own terms",
      'void inner(int m) { if (m > 64) a<<<1,1>>>(); else b<<<1,1>>>(); } void run(int n) { inner(n / 2); inner(8); }',
      ['a when n / 2 > 64', 'b when n / 2 ≤ 64', 'b'],
    ],
    [
      'an early return, however deep',
      'void run(bool x, bool y) { if (x) { if (y) return; a<<<1,1>>>(); } b<<<1,1>>>(); }',
      ['a when x and not y', 'b when (x and not y) or not x'],
    ],
    [
      'cases that fall through',
      'void run(int n) { switch (n) { case 1: case 2: a<<<1,1>>>(); case 3: b<<<1,1>>>(); break; default: c<<<1,1>>>(); } }',
      ['a when n in (1, 2)', 'b when n in (1, 2, 3)', 'c when n not in (1, 2, 3)'],
    ],
    [
      'a wrapper that launches between others',
      'void wrap(void (*k)()) { a<<<1,1>>>(); k<<<1,1>>>(); c<<<1,1>>>(); } void run() { wrap(b); }',
      ['a', 'b', 'c'],
    ],
    [
      'a kernel in a variable',
      'void run(bool fast) { auto k = a; if (fast) k = b; k<<<1,1>>>(); }',
      ['b when fast', 'a when not fast'],
    ],
    [
      'a value that a call gives',
      'void run() { int arch = lib::arch(); if (arch < 80) a<<<1,1>>>(); else if (arch >= 90) b<<<1,1>>>(); }',
      ['a when arch < 80', 'b when arch ≥ 90'],
    ],
    [
      'a field of a struct',
      'struct P { int n; }; void inner(const P& p) { if (p.n == 1) a<<<1,1>>>(); } void run(int m) { P p; p.n = m; inner(p); }',
      ['a when m == 1'],
    ],
    [
      'a check, which is no condition of what follows',
      'void run(int n) { if (n < 0) throw Bad("no"); a<<<1,1>>>(); }',
      ['a'],
    ],
    [
      'Thrust, with and without a lambda',
      'void run(float* p) { thrust::sort(thrust::device, p, p + 1); thrust::for_each(thrust::device, p, p + 1, [] __device__ (float) {}); }',
      ['thrust::sort', 'run'],
    ],
  ])('%s', async (_, code, expected) => expect(await runsOf(code)).toEqual(expected));

  test('a given name binds in the outermost function that has it', async () => {
    const code = `void inner(int n, int deep) { if (n == 1) a<<<1,1>>>(); if (deep) b<<<1,1>>>(); }
      void run(int n) { inner(lib::f(n) + lib::g(), lib::h() + 1); if (n == 2) c<<<1,1>>>(); }`;
    const runs = await runsOf(code, {n: '2', deep: 'false'});
    expect(runs).toEqual([expect.stringMatching(/^a when /), 'c']);
  });

  test('a dispatch on a type is a choice, which a dtype in Python settles', async () => {
    const explain = await askerOf({
      'api.py': 'from . import _C\ndef scale(x): _C.scale(x.contiguous())\n',
      'ext.cu': `#include <torch/extension.h>
        template <class T> __global__ void k() {}
        void scale(torch::Tensor t) { AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "scale", [&] { k<scalar_t><<<1, 32>>>(); }); }
        PYBIND11_MODULE(_C, m) { m.def("scale", &scale); }`,
    });
    expect(explain('api.scale').runs).toEqual([
      'k<double> when x.dtype is float64',
      'k<float> when x.dtype is float32',
    ]);
    expect(explain('api.scale', {'x.dtype': 'torch.float32'}).runs).toEqual(['k<float>']);
    expect(explain('api.scale', {'x.dtype': 'int8'}).refused).toEqual(['scale is not implemented for this type']);
  });
});

describe('conditions', () => {
  test('a macro that names a library call in each build is a choice of them', async () => {
    const code = `${KERNELS}\n#if HIP\n#define gemm hipblasSgemm\n#else\n#define gemm cublasSgemm\n#endif\nvoid run() { gemm(0); }`;
    expect((await explainRun(code)).text).toMatch(/either\s+- `hipblasSgemm`.*\s+- or\s+- `cublasSgemm`/);
  });

  test('a block after `else #endif` is in every build', async () => {
    const code = `${KERNELS}\nvoid run(int n) {\n#if FAST\nif (n) a<<<1, 1>>>(); else\n#endif\n{ b<<<1, 1>>>(); }\n}`;
    expect((await explainRun(code, {FAST: 'false'})).runs).toEqual(['b']);
  });

  test('a member of a Python enum goes by its name', async () => {
    const code = `${TRITON}import enum\nclass Mode(enum.Enum):\n    UP = 0\ndef run(x, mode):\n    if mode == Mode.UP: up[(1,)](x)\n`;
    expect((await explainRun({'a.py': code})).runs).toEqual(['up when mode == Mode.UP']);
  });

  test('a value is compared with a floating-point number', async () => {
    const code = `${KERNELS}\nvoid run(float t) { if (t > 0.5f) a<<<1, 1>>>(); else b<<<1, 1>>>(); }`;
    expect((await explainRun(code, {t: '0.25'})).runs).toEqual(['b']);
  });

  test.each([
    ['step(0);', {p: '0.5'}, ['a']],
    ['step(rate);', {rate: '0'}, ['a']],
    ['step(rate);', {rate: '0.5', p: '0'}, ['b']],
    ['step(isOn ? p : 0);', {p: '0.5', isOn: 'false'}, ['a']],
    ['step(isOn ? p : 0);', {p: '0.5', isOn: 'true'}, ['b']],
    ['step(next(p));', {p: '0'}, ['a when next(0) == 0', 'b when next(0) ≠ 0']],
    ['int n = p; if (n == 0) c<<<1, 1>>>();', {p: '0.5'}, ['c when n == 0']],
  ])('a floating-point parameter is what the caller passes: %s %o', async (call, given, runs) => {
    const code = `${KERNELS}
      void step(double p) { if (p == 0.0) a<<<1, 1>>>(); else b<<<1, 1>>>(); }
      void run(double p, float rate, bool isOn) { ${call} }`;
    expect((await explainRun(code, given)).runs).toEqual(runs);
  });

  test('a parameter that has been changed gets a prime', async () => {
    const code = `${KERNELS}\nvoid run(int v) { while (next(v)) v++; if (v == 0) a<<<1, 1>>>(); }`;
    expect((await explainRun(code)).runs).toEqual(['a when v′ == 0']);
  });

  test('a ladder of variants with no last else keeps its values', async () => {
    const code = `template <int N> __global__ void k() {}
      void run(int n) { if (n == 64) k<64><<<1, 1>>>(); else if (n == 32) k<32><<<1, 1>>>(); }`;
    expect((await explainRun(code)).text).toContain('when `n in (64, 32)`');
  });
});

test.each([
  ['auto f = c ? &Op<32>::run : &Op<64>::run; f(p);', ['fill<32> when c', 'fill<64> when not c']],
  [
    'auto k = c ? scale<float> : scale<const float>; k<<<1, 1>>>(p);',
    ['scale<float> when c', 'scale<const float> when not c'],
  ],
])('both sides of `%s` run', async (body, runs) => {
  const explain = await askerOf({
    'a.cu': `template <int N> __global__ void fill(int* p) {}
      template <class T> __global__ void scale(int* p) {}
      template <int N> struct Op { static void run(int* p) { fill<N><<<1, N>>>(p); } };
      void choose(bool c, int* p) { ${body} }`,
  });
  expect(explain('choose').runs).toEqual(runs);
});

test('a name that goes to unread code in several ways is one run, of the kernel in that language', async () => {
  const explain = await askerOf({
    'k.metal': `template <class T> kernel void scale_impl(device T* p) {}
      template [[host_name("scale_f32")]] kernel void scale_impl<float>(device float*);`,
    'k.cl': '__kernel void scale_f32_4(__global float* p) {}',
    'metal-host.cpp': `void* find(const char* name); void* compile(const char* name, const char* label);
      void run(const char* type) {
        char name[64];
        snprintf(name, 64, "scale_f32%s", type);
        if (!find(name)) compile(name, name);
      }`,
  });
  expect(explain('run').runs).toEqual(['scale_impl']);
});

test('all the cases of a switch stand under the else that holds it', async () => {
  const {text} = await explainRun(`${KERNELS} void run(bool fast, int t) { if (fast) { a<<<1, 1>>>(); a<<<1, 2>>>(); }
    else switch (t) { case 1: b<<<1, 1>>>(); b<<<1, 2>>>(); break; case 2: c<<<1, 1>>>(); c<<<1, 2>>>(); } }`);
  expect(text).toMatch(/\n- otherwise\n {2}- when `t == 1`[^]*\n {2}- when `t == 2`/);
});

test('a function object that only gives its kernel a value is no second launch', async () => {
  const code = `struct Align { __device__ int operator()(int x) const { return x + 1; } };
    template <class F> __global__ void scan(int* p, F fn) { *p = fn(*p); __syncthreads(); }
    void run(int* p) { scan<<<1, 32>>>(p, Align()); }`;
  expect(await runsOf(code)).toEqual(['scan<Align>']);
});

test('a kernel in a loop’s test is repeated with its body', async () => {
  const ask = await askerOf(`${KERNELS}
    bool isDone() { a<<<1,1>>>(); return poll(); }
    void run() { while (!isDone()) b<<<1,1>>>(); c<<<1,1>>>(); }`);
  expect(ask('run').json.runs.map(({name, repeated}) => [name, repeated])).toEqual([
    ['a', true],
    ['b', true],
    ['c', undefined],
  ]);
});

test('equal calls in a row are one line', async () => {
  const code =
    '__global__ void a() {}\nvoid both() { a<<<1, 1>>>(); a<<<2, 1>>>(); }\nvoid outer() { both(); }\nvoid run() { outer(); outer(); }';
  expect((await askerOf(code))('run').text).toContain('2 times');
});
