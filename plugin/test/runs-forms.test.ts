import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';

const KERNELS = '__global__ void a() {}\n__global__ void b() {}\n';
const EXPORTED = {'k.cu': `${KERNELS}extern "C" void crun() { a<<<1, 1>>>(); }`};
const TRITON = 'import torch, triton\n@triton.jit\ndef up(x): pass\n@triton.jit\ndef down(x): pass\n';

const explain = async (files, given) => (await askerOf(files))('run', given);

describe('a Python call reaches its kernel', () => {
  const WRAPPER = `import ctypes
class Native:
    def __init__(self, lib): self._lib = lib
    def __getattr__(self, name): return getattr(self._lib, name)
lib = Native(ctypes.CDLL("k.so"))
`;

  test.each(['lib.crun()', 'fn = lib.crun; fn()'])('through a class that wraps a loaded library: %s', async (call) => {
    const files = {...EXPORTED, 'ext.py': WRAPPER, 'api.py': `from ext import lib\ndef run():\n    ${call}\n`};
    expect((await explain(files)).runs).toEqual(['a']);
  });

  test.each([
    ['a decorator', '@torch.library.register_kernel("ns::op", "cuda")\ndef on_gpu(x): up[(1,)](x)'],
    ['a call', 'def on_gpu(x): up[(1,)](x)\ntorch.library.register_kernel("ns::op", "cuda")(on_gpu)'],
  ])('through an op that %s registers for the GPU, beside one for the CPU', async (_, registration) => {
    const files = {
      'api.py': 'import torch\ndef run(x): torch.ops.ns.op.default(x)\n',
      'cpu.py': 'import torch\n@torch.library.register_kernel("ns::op", "cpu")\ndef on_cpu(x): return x\n',
      'gpu.py': `${TRITON}${registration}\n`,
    };
    expect((await explain(files)).runs).toEqual(['up']);
  });

  test('past a loop that walks a tree of unknown objects', async () => {
    const step = '        if node.a: node = node.parent\n        if node.b: node = node.children[0].next()\n';
    const code = `${TRITON}def run(x):\n    node = make(up)\n    while node:\n${step.repeat(8)}    down[(1,)](x)\n`;
    expect((await explain({'a.py': code})).runs).toContain('down');
  });
});

test('a prototype stands for the definition of each back end, whether or not that includes it', async () => {
  const {json} = await explain({
    'f.h': 'void f();',
    'f.cu': `${KERNELS}void f() { a<<<1, 1>>>(); }`,
    'g.cpp': '#include <sycl/sycl.hpp>\n#include "f.h"\nvoid f() { sycl::queue q; q.single_task([=] {}); }',
    'run.cpp': '#include "f.h"\nvoid run() { f(); }',
  });
  expect(json.runs).toHaveLength(2);
});

test('a method is called even if none of its overloads seems to take the arguments', async () => {
  const code = `${KERNELS}struct A {}; struct B {};
    struct Net { void back(A x, int n) { a<<<1, 1>>>(); } void back(A x) { b<<<1, 1>>>(); } };
    void run(Net net, B x) { net.back(x, 1); }`;
  expect((await explain(code)).runs).toEqual(['a']);
});

test("a long header of another library is not followed for names that it shares with the project's launchers", async () => {
  const files = {
    'json.hpp': `${'\n'.repeat(4000)}template <class F> void each(F f) { f(); }\ninline void parse() { throw "bad"; }`,
    'a.cu': `#include "json.hpp"\n${KERNELS}void run(int n) { if (n) parse(); each([] { a<<<1, 1>>>(); }); }`,
  };
  expect((await explain(files)).json).toMatchObject({runs: [{name: 'a'}], refusals: []});
});

describe('templates', () => {
  test('one that is only instantiated explicitly runs what its instances do', async () => {
    const code = `${KERNELS}template <int N> void run() { if (N == 1) a<<<1, 1>>>(); else b<<<1, 1>>>(); }
      template void run<1>(); template void run<2>();`;
    expect((await explain(code)).runs).toEqual(['a when N == 1', 'b when N == 2']);
    expect((await explain(code, {N: '2'})).runs).toEqual(['b']);
    expect((await explain(code, {N: 'SECOND'})).runs).toHaveLength(2);
  });

  test('their arguments choose among library calls too', async () => {
    const code = `${KERNELS}template <int N> void mm() { if (N == 8) cublasLtMatmul(0); else cublasGemmEx(0); }
      void run() { mm<8>(); }`;
    expect((await explain(code)).runs).toEqual(['cublasLtMatmul']);
  });
});

describe('conditions', () => {
  test('a macro that names a library call in each build is a choice of them', async () => {
    const code = `${KERNELS}#if HIP\n#define gemm hipblasSgemm\n#else\n#define gemm cublasSgemm\n#endif\nvoid run() { gemm(0); }`;
    expect((await explain(code)).text).toMatch(/either\s+- `hipblasSgemm`.*\s+- or\s+- `cublasSgemm`/);
  });

  test('a block after `else #endif` is in every build', async () => {
    const code = `${KERNELS}void run(int n) {\n#if FAST\nif (n) a<<<1, 1>>>(); else\n#endif\n{ b<<<1, 1>>>(); }\n}`;
    expect((await explain(code, {FAST: 'false'})).runs).toEqual(['b']);
  });

  test('a member of a Python enum goes by its name', async () => {
    const code = `${TRITON}import enum\nclass Mode(enum.Enum):\n    UP = 0\ndef run(x, mode):\n    if mode == Mode.UP: up[(1,)](x)\n`;
    expect((await explain({'a.py': code})).runs).toEqual(['up when mode == Mode.UP']);
  });

  test('a value is compared with a floating-point number', async () => {
    const code = `${KERNELS}void run(float t) { if (t > 0.5f) a<<<1, 1>>>(); else b<<<1, 1>>>(); }`;
    expect((await explain(code, {t: '0.25'})).runs).toEqual(['b']);
  });

  test('a parameter that has been changed gets a prime', async () => {
    const code = `${KERNELS}void run(int v) { while (next(v)) v++; if (v == 0) a<<<1, 1>>>(); }`;
    expect((await explain(code)).runs).toEqual(['a when v′ == 0']);
  });

  test('a ladder of variants with no last else keeps its values', async () => {
    const code = `template <int N> __global__ void k() {}
      void run(int n) { if (n == 64) k<64><<<1, 1>>>(); else if (n == 32) k<32><<<1, 1>>>(); }`;
    expect((await explain(code)).text).toContain('when `n in (64, 32)`');
  });
});

describe('refusals', () => {
  test('a key that a table of kernels lacks', async () => {
    const files = {'a.py': `${TRITON}TABLE = {"up": up, "down": down}\ndef run(x, name): TABLE[name][(1,)](x)\n`};
    expect(await explain(files, {name: 'left'})).toMatchObject({runs: [], refused: ['KeyError']});
  });

  test("ATen's checks of tensors", async () => {
    const {text} = await explain(`${KERNELS}void run(T x, T y) { at::checkSameType("run", x, y); a<<<1, 1>>>(); }`);
    expect(text).toContain('`checkSameType(x, y)`');
  });

  test('one in a backward pass is marked', async () => {
    const code = `${TRITON}class F(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
    @staticmethod
    def backward(ctx, g):
        assert g.is_cuda
        down[(1,)](g)
def run(x): return F.apply(x)
`;
    expect((await explain({'a.py': code})).json.refusals).toMatchObject([{backward: true}]);
  });
});

test("a call of one of CUB's dispatch classes is a leaf", async () => {
  const ask = await askerOf(`__global__ void k() {}
void run(void* t, size_t n) { using Sort = cub::DispatchRadixSort<false, int, int, int>; k<<<1,1>>>(); Sort::Dispatch(t, n); }`);
  expect(ask('run').json.runs.map(({library}) => library)).toEqual([undefined, 'CUB']);
});

test('overloads that differ in a type from outside the project are told apart', async () => {
  const ask = await askerOf(`template <int N> __global__ void k(const c10::complex<at::Half>* x) {}
template <int N> __global__ void k(const c10::complex<at::BFloat16>* x) {}
void run(c10::complex<at::BFloat16>* x) { k<4><<<1,1>>>(x); }`);
  expect(ask('run').runs).toEqual(['k<4>']);
});

test('a block that a caller gives is known in its tree', async () => {
  const ask = await askerOf(`__global__ void k() {}
void launch(dim3 block) { k<<<1, block>>>(); }
void run() { dim3 tile(16, 8, 1); launch(tile); launch(32); }`);
  expect(ask('run').json.runs.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([128, 32]);
});

test('a virtual call with many overrides runs the kernel of any', async () => {
  const heirs = Array.from(
    {length: 12},
    (_, i) => `struct Heir${i} : Base { void go() override { k<${i}><<<1,1>>>(); } };`,
  );
  const ask = await askerOf(`template <int N> __global__ void k() {}
struct Base { virtual void go() = 0; }; ${heirs.join(' ')} void run(Base* any) { any->go(); }`);
  expect(ask('run').runs).toHaveLength(12);
});

test('a kernel that is stored deep in an object reaches its launch', async () => {
  const ask = await askerOf(`__global__ void k() {}
struct Inner { void (*kernel)(); }; struct Middle { Inner* inner; }; struct Outer { Middle* middle; };
void choose(Outer* outer) { outer->middle->inner->kernel = k; }
void run(Outer* outer) { choose(outer); outer->middle->inner->kernel<<<1,1>>>(); }`);
  expect(ask('run').runs).toEqual(['k']);
});

test("a method of an op's result does not run the op again", async () => {
  const ask = await askerOf({
    'ops.cu': '__global__ void k() {} void dim() { k<<<1,1>>>(); } TORCH_LIBRARY(photo, m) { m.def("dim", dim); }',
    'api.py': 'import torch\ndef run():\n    out = torch.ops.photo.dim()\n    return out.sum()',
  });
  expect(ask('run').runs).toEqual(['k']);
});
