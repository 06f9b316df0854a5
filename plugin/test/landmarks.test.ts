import {describe, expect, test} from 'vitest';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {Landmarks} from '../src/query/landmarks.js';
import {Questions} from '../src/query/questions.js';
import {projectOf} from './read';

const body = (lines) => '  a[0] += 1;\n'.repeat(lines);
const FILES = {
  'include/lib.h': 'void solve(float* a);\nvoid reset(float* a);',
  'src/lib.cu': `#include "../include/lib.h"
    __global__ void clear(float* a) { a[0] = 0; }
    __global__ void sweep(float* a) {\n${body(30)}}
    static void step(float* a) { sweep<<<1, 32>>>(a); }
    void reset(float* a) { clear<<<1, 32>>>(a); }
    void solve(float* a) { clear<<<1, 32>>>(a); step(a); }`,
  'dev/draft.cu': `__global__ void draft(float* a) {\n${body(90)}}\nint main() { draft<<<1, 32>>>(0); }`,
};

async function mapOf(files, options) {
  const {kernels, entryPoints} = new Landmarks(
    new Questions(new ReferenceIndex((await projectOf(files, options)).reference)),
  );
  const names = (symbols) => symbols.map(({name}) => name);
  return {kernels: names(kernels), entries: entryPoints.map(({symbol, kernels}) => [symbol.name, names(kernels)])};
}

test('the kernel that does the work comes before a small one that all use, and experiments come last', async () => {
  expect(await mapOf(FILES)).toEqual({
    kernels: ['sweep', 'clear', 'draft'],
    entries: [
      ['solve', ['sweep', 'clear']],
      ['reset', ['clear']],
    ],
  });
});

test('the option corrects the group of tests and examples', async () => {
  const {kernels, entries} = await mapOf(FILES, {auxiliary: ['!dev/', 'src/']});
  expect([kernels[0], entries]).toEqual(['draft', [['main', ['draft']]]]);
});

test('in a collection of samples, the samples are the product', async () => {
  const {entries} = await mapOf({'samples/draft.cu': FILES['dev/draft.cu']});
  expect(entries).toEqual([['main', ['draft']]]);
});

test('a class that is reached through a virtual method is no entry point, and an op that Python wraps is none', async () => {
  const {entries} = await mapOf({
    'index.h': `struct Lists { virtual void scan() = 0; };
      struct FlatLists : Lists { void scan() override; };
      struct Index { Lists* lists; void search() { lists->scan(); } };`,
    'index.cu': '#include "index.h"\n__global__ void sweep() {}\nvoid FlatLists::scan() { sweep<<<1, 1>>>(); }',
    'ext.cu': `__global__ void blur_kernel() {}\nvoid blur_cuda() { blur_kernel<<<1, 1>>>(); }
      PYBIND11_MODULE(ext, m) { m.def("blur_cuda", &blur_cuda); }`,
    'api.py': 'import ext\ndef blur():\n    ext.blur_cuda()\n',
  });
  expect(entries.sort()).toEqual([
    ['Index', ['sweep']],
    ['blur', ['blur_kernel']],
  ]);
});

test('an entry point does not run what its own arguments rule out', async () => {
  const {entries} = await mapOf({
    'lib.cu': `__global__ void dense() {}\n__global__ void sparse() {}
      static void multiply(bool isSparse) { if (isSparse) sparse<<<1, 1>>>(); else dense<<<1, 1>>>(); }
      void square() { multiply(true); }`,
  });
  expect(entries).toEqual([['square', ['sparse']]]);
});

test('a kernel that the product launches is no experiment', async () => {
  const {kernels} = await mapOf({
    ...FILES,
    'dev/draft.cu': `__global__ void draft(float* a) {\n${body(90)}}`,
    'src/more.cu': '#include "../dev/draft.cu"\nvoid polish(float* a) { draft<<<1, 32>>>(a); }',
  });
  expect(kernels[0]).toBe('draft');
});

test('a class surely runs what the objects that it makes run, and an heir with no methods is an entry point', async () => {
  const {reference} = await projectOf({
    'index.h': `struct Lists { virtual void scan() = 0; };
      struct Flat : Lists { Flat() {} void scan() override; };
      struct Packed : Lists { Packed() {} void scan() override; };
      struct FlatIndex { Lists* lists; FlatIndex() { lists = new Flat(); } void search() { lists->scan(); } };`,
    'index.cu': `#include "index.h"\n__global__ void sweep() {}\n__global__ void unpack() {}
      void Flat::scan() { sweep<<<1, 1>>>(); }\nvoid Packed::scan() { unpack<<<1, 1>>>(); }`,
    'pkg/__init__.py': 'from .layers import Sparse\n',
    'pkg/layers.py': `import triton\n@triton.jit\ndef k(x): pass
class _Layer:\n    def forward(self, x): k[(1,)](x)\nclass Sparse(_Layer): pass\n`,
  });
  const {entryPoints} = new Landmarks(new Questions(new ReferenceIndex(reference)));
  const sureOf = (name) => {
    const {kernels, unsure} = entryPoints.find(({symbol}) => symbol.name === name);
    return kernels.filter((kernel) => !unsure.has(kernel)).map((kernel) => kernel.name);
  };
  expect(sureOf('FlatIndex')).toEqual(['sweep']);
  expect(sureOf('Sparse')).toEqual(['k']);
});

test('kernels that are all called "kernel" go by their namespaces or their files', async () => {
  const {reference} = await projectOf({
    'gemm.cu': '__global__ void kernel() {}',
    'sort.cu': '__global__ void kernel(int n) {}\nnamespace scan { __global__ void kernel() {} }',
  });
  expect(reference.symbols.map(({title}) => title)).toEqual(['kernel (gemm)', 'kernel (sort)', 'kernel (scan)']);
});

test("what a README teaches is an entry point, and its kernels come before another build's", async () => {
  const {kernels, entries} = await mapOf({
    'README.md': 'Call *FindPoints()* on each frame.',
    'points.h': 'void FindPoints(float* a);',
    'points.cu': `#include "points.h"
      __global__ void managed(float* a) {\n${body(40)}}
      __global__ void plain(float* a) {\n${body(20)}}
      void FindPoints(float* a) {
      #ifdef MANAGED
        managed<<<1, 1>>>(a);
      #else
        plain<<<1, 1>>>(a);
      #endif
      }
      int main() { FindPoints(0); }`,
  });
  expect(kernels).toEqual(['plain', 'managed']);
  expect(entries.map(([name]) => name)).toEqual(['FindPoints', 'main']);
});

test('an heir surely runs what it inherits, and not what it overrides', async () => {
  const {reference} = await projectOf({
    '__init__.py': 'from .layers import Sparse',
    'layers.py': `import triton
@triton.jit
def dense(x): pass
@triton.jit
def sparse(x): pass
@triton.jit
def norm(x): pass
class Layer:
    def mix(self, x): dense[(1,)](x)
    def forward(self, x):
        norm[(1,)](x)
        self.mix(x)
class Sparse(Layer):
    def mix(self, x): sparse[(1,)](x)`,
  });
  const {entryPoints} = new Landmarks(new Questions(new ReferenceIndex(reference)));
  const {kernels, unsure} = entryPoints.find(({name}) => name === 'Sparse');
  expect(kernels.flatMap((kernel) => (unsure.has(kernel) ? [] : kernel.name)).sort()).toEqual(['norm', 'sparse']);
});

test('an entry point runs what it reaches through a folder of experiments', async () => {
  const {entries} = await mapOf({
    ...FILES,
    'prototype/frame.cuh': '__global__ void frame() {}\ninline void start() { frame<<<1, 1>>>(); }',
    'src/gemm.cu': '#include "../prototype/frame.cuh"\nvoid gemm() { start(); }',
  });
  expect(entries).toContainEqual(['gemm', ['frame']]);
});

test('the last else of a ladder ranks below the cases that have kernels of their own', async () => {
  const {kernels} = await mapOf(`enum Metric {L2, Dot, Other};
    __global__ void general(float* a) {\n${body(30)}}
    __global__ void euclid(float* a) {\n${body(20)}}
    __global__ void dot(float* a) {\n${body(15)}}
    void search(Metric m) { if (m == L2) euclid<<<1, 1>>>(0); else if (m == Dot) dot<<<1, 1>>>(0); else general<<<1, 1>>>(0); }`);
  expect(kernels).toEqual(['euclid', 'dot', 'general']);
});

test('a function that always refuses is no entry point', async () => {
  const {entries} = await mapOf({
    '__init__.py': `import triton\n@triton.jit\ndef k(x): pass\ndef done(x): k[(1,)](x)
def draft(x):\n    k[(1,)](x)\n    raise NotImplementedError("later")`,
  });
  expect(entries).toEqual([['done', ['k']]]);
});

test('a thin kernel counts the functor that only it calls, and a forward pass comes before its backward pass', async () => {
  const {kernels} = await mapOf({
    'a.cu': `struct Step { __device__ void operator()(float* a) {\n${body(40)}} };
      __global__ void thin(float* a) { Step()(a); }
      __global__ void grads(float* a) {\n${body(24)}}
      __global__ void plain(float* a) {\n${body(20)}}
      void solve(float* a) { thin<<<1, 1>>>(a); }
      void forward(float* a) { plain<<<1, 1>>>(a); }
      void backward(float* a) { grads<<<1, 1>>>(a); }`,
  });
  expect(kernels).toEqual(['thin', 'plain', 'grads']);
});

test('a program is an entry point, however many plain files lie between it and its kernels', async () => {
  const {entries} = await mapOf({
    'k.cu': '__global__ void k() {}\nvoid step() { k<<<1, 1>>>(); }',
    'solver.cpp': 'void step();\nvoid solve() { step(); }',
    'app.cpp': 'void solve();\nint main() { solve(); }',
  });
  expect(entries).toEqual([['main', ['k']]]);
});

test('an op whose module has no name in C++ goes by the module that Python imports', async () => {
  const {reference} = await projectOf({
    'a.cu':
      '__global__ void k() {}\nvoid run() { k<<<1, 1>>>(); }\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run); }',
    'test_a.py': 'import _C as tk\ntk.run()',
  });
  expect(new Landmarks(new Questions(new ReferenceIndex(reference))).entryPoints[0].name).toBe('_C.run');
});

test('a package’s `__getattr__` only imports, and is no entry point', async () => {
  const {entries} = await mapOf({
    'pkg/ops.py': 'import triton\n@triton.jit\ndef _k(x): pass\ndef run(x): _k[(1,)](x)',
    'pkg/__init__.py': 'def __getattr__(name):\n    from .ops import run\n    return run',
  });
  expect(entries).toEqual([['run', ['_k']]]);
});

test('a function that a package exports is a way in, though only a library does its work', async () => {
  const {entries} = await mapOf({
    'lib/__init__.py': `import triton, flashinfer
@triton.jit
def pad_kernel(x): pass
def pad(x): pad_kernel[(1,)](x)
def matmul(a, b): return flashinfer.mm_fp4(a, b)
def version(): return 1`,
  });
  expect(Object.fromEntries(entries)).toEqual({pad: ['pad_kernel'], matmul: []});
});

test('the hidden class behind a public interface is a way in', async () => {
  const {entries} = await mapOf({
    'include/solver.h': 'class Solver { public: virtual void solve() = 0; static Solver* create(); };',
    'src/solver.cu': `#include "../include/solver.h"
      __global__ void sweep() {}
      class Impl : public Solver { public: void solve() override { sweep<<<1, 32>>>(); } };
      Solver* Solver::create() { return new Impl(); }`,
  });
  expect(entries).toEqual([['Impl', ['sweep']]]);
});

describe('a kernel that is off by default', () => {
  const KERNELS = `__global__ void plain(float* a) {\n${body(10)}}\n__global__ void exact(float* a) {\n${body(20)}}\n`;
  const CHOICE = 'if (exact_) exact<<<1, 32>>>(a); else plain<<<1, 32>>>(a);';
  async function needsIn(files) {
    const landmarks = new Landmarks(new Questions(new ReferenceIndex((await projectOf(files)).reference)));
    return landmarks.kernels.map((kernel) =>
      [kernel.name, landmarks.evidenceOf(kernel).needs].filter(Boolean).join(': '),
    );
  }

  test.each([
    [`void run(float* a, bool exact_ = false) { ${CHOICE} }`, 'exact_ = true'],
    [
      `static void step(float* a, bool exact_) { ${CHOICE} }\nvoid run(float* a, bool fast = true) { step(a, !fast); }`,
      'fast = false',
    ],
    [
      `struct Config { bool precise = false; };
      struct Base { Base(int n, bool on) : exact_(on) {} bool exact_; };
      struct Other : Base { Other() : Base(1, true) {} };
      struct Index : Base { Index(Config config) : Base(1, config.precise) {} void set(bool on) { exact_ = on; } void run(float* a) { ${CHOICE} } };`,
      'precise = true',
    ],
    [
      'void run(float* a, bool p = false, bool q = false) { if (p && q) exact<<<1, 32>>>(a); plain<<<1, 32>>>(a); }',
      'p = true and q = true',
    ],
  ])('ranks below the one that runs, and names its setting: %s', async (host, needs) => {
    expect(await needsIn(KERNELS + host)).toEqual(['plain', `exact: ${needs}`]);
  });

  test.each([
    `void run(float* a, bool exact_) { ${CHOICE} }`,
    `void step(float* a, bool exact_ = false) { ${CHOICE} }\nvoid run(float* a, int n) { step(a, n > 4); }`,
    `struct Index { bool exact_ = false; void train() { exact_ = true; } void run(float* a) { ${CHOICE} } };`,
    `void run(float* a, bool exact_ = false) { ${CHOICE} }\nvoid always(float* a) { exact<<<1, 32>>>(a); }`,
    ...['Config config{true};', 'Config config = {.on = true};', 'Config config; choose(config.on);'].map(
      (start) => `struct Config { bool on = false; }; void choose(bool& flag) { flag = true; }
      static void step(float* a, bool exact_) { ${CHOICE} }\nvoid run(float* a) { ${start} step(a, config.on); }`,
    ),
  ])('is none where the project itself may turn it on: %s', async (host) => {
    expect(await needsIn(KERNELS + host)).toEqual(['exact', 'plain']);
  });

  test("is found through a Python class's constructor", async () => {
    const code = `import triton
@triton.jit
def cached(x): pass
@triton.jit
def plain(x): pass
class Bag:
    def __init__(self, use_cache=False):
        self.use_cache = use_cache
    def run(self, x):
        if self.use_cache: cached[(1,)](x)
        plain[(1,)](x)`;
    expect(await needsIn({'a.py': code})).toEqual(['plain', 'cached: use_cache=True']);
  });
});

const triton = (name, lines) => `@triton.jit\ndef ${name}(a):\n${'    a[0] += 1\n'.repeat(lines)}`;

test('an entry point names first what it runs with its default arguments', async () => {
  const {entries} = await mapOf({
    'a.py': `import triton\n${triton('plain', 2)}${triton('exact', 30)}
def render(a, mode="fast"):
    if mode == "fast": plain[(1,)](a)
    else: exact[(1,)](a)`,
  });
  expect(entries).toEqual([['render', ['plain', 'exact']]]);
});

test('a forward pass comes before its longer backward pass', async () => {
  const code = `import triton\n${triton('scan_bwd', 40)}${triton('scan_fwd', 4)}def scan(a):\n    scan_fwd[(1,)](a)\n    scan_bwd[(1,)](a)`;
  expect((await mapOf({'a.py': code})).kernels).toEqual(['scan_fwd', 'scan_bwd']);
});

test('a kernel ranks lower in an experimental folder', async () => {
  const moduleOf = (name, lines) => `import triton\n${triton(name, lines)}def run_${name}(a): ${name}[(1,)](a)`;
  const files = {'lib/a.py': moduleOf('stable', 5), 'lib/experimental/b.py': moduleOf('fancy', 20)};
  expect((await mapOf(files)).kernels).toEqual(['stable', 'fancy']);
});

test('in an extension, a kernel that no op or test runs ranks below one that an op runs', async () => {
  const {kernels} = await mapOf({
    'include/spare.h': `__global__ void spare(float* a) {\n${body(30)}}\ninline void runSpare(float* a) { spare<<<1, 32>>>(a); }`,
    'ext.cu': `__global__ void used(float* a) {\n${body(10)}}\nvoid run(float* a) { used<<<1, 32>>>(a); }
PYBIND11_MODULE(ext, m) { m.def("run", &run); }`,
  });
  expect(kernels).toEqual(['used', 'spare']);
});

test.each([
  ['#include <gtest/gtest.h>', []],
  ['', ['check']],
])('a file whose name ends in Test is one only if it uses a test framework: %s', async (include, expected) => {
  const {entries} = await mapOf({
    'lib.cuh': '__global__ void k(float* a) {}',
    'DepthTest.cu': `${include}\n#include "lib.cuh"\nvoid check(float* a) { k<<<1, 32>>>(a); }`,
  });
  expect(entries.map(([name]) => name)).toEqual(expected);
});

test('a function that only sets an attribute of a kernel is no entry point', async () => {
  const {entries} = await mapOf(`__global__ void k() {}
void prepare() { cudaFuncSetSharedMemConfig(k, 4); }\nvoid run() { k<<<1, 32>>>(); }`);
  expect(entries).toEqual([['run', ['k']]]);
});

test('an autograd function with a public alias is an entry point, though a model calls it', async () => {
  const {entries} = await mapOf({
    'ops.py': `import torch, triton\n${triton('k', 1)}class Query(torch.autograd.Function):
    @staticmethod
    def forward(ctx, a): k[(1,)](a)
query = Query.apply
def model(a): return query(a)`,
  });
  expect(entries.map(([name]) => name).sort()).toEqual(['Query', 'model']);
});

test('a function that only a table of callbacks names is an entry point', async () => {
  const {entries} = await mapOf(`__global__ void k() {}\nstruct Backend { void (*compute)(); };
static void compute() { k<<<1, 32>>>(); }\nstatic const Backend backend = {compute};`);
  expect(entries).toEqual([['compute', ['k']]]);
});

test('a kernel ranks lower if an #ifdef further up puts its launcher in the place of another', async () => {
  const {kernels} = await mapOf(`__global__ void other(float* a) {\n${body(40)}}
    __global__ void usual(float* a) {\n${body(20)}}
    static void startOther() { other<<<1, 1>>>(0); }
    static void startUsual() { usual<<<1, 1>>>(0); }
    void run() {\n#ifdef DEPTH\nstartOther();\n#else\nstartUsual();\n#endif\n}`);
  expect(kernels).toEqual(['usual', 'other']);
});

test('an entry point under no_grad runs no backward pass', async () => {
  const {entries} = await mapOf({
    'a.py': `import torch, triton
@triton.jit
def up(x): pass
@triton.jit
def down(x): pass
class _Scale(torch.autograd.Function):
    def forward(ctx, x): up[(1,)](x)
    def backward(ctx, g): down[(1,)](g)
def _step(x): return _Scale.apply(x)
def train(x): return _step(x)
def track(x):
    with torch.no_grad():
        return _step(x)`,
  });
  expect(Object.fromEntries(entries)).toEqual({train: expect.arrayContaining(['up', 'down']), track: ['up']});
});

test('a private autograd class is an entry point under its public alias', async () => {
  const {entries} = await mapOf({
    'a.py': `import torch, triton
@triton.jit
def up(x): pass
class _Scale(torch.autograd.Function):
    def forward(ctx, x): up[(1,)](x)
scale = _Scale.apply
def layer(x): return scale(x)`,
  });
  expect(entries.map(([name]) => name).sort()).toEqual(['_Scale', 'layer']);
});

describe('a Python script', () => {
  const kernel = (name, lines) => `@triton.jit\ndef ${name}(x):\n${'    x += 1\n'.repeat(lines)}`;
  const OPS = `import triton\n${kernel('blur', 4)}${kernel('sharpen', 9)}
def soften(x): blur[(1,)](x)
def harden(x): sharpen[(1,)](x)
if __name__ == '__main__': harden(0)`;
  const TRAIN = `from photo.ops import soften\ndef step(x): soften(x)\nif __name__ == '__main__':\n    step(0)`;
  const entriesOf = async (files) => {
    const {reference} = await projectOf({'photo/ops.py': OPS, ...files});
    const {entryPoints, kernels} = new Landmarks(new Questions(new ReferenceIndex(reference)));
    return {names: entryPoints.map(({name}) => name), first: kernels[0].name};
  };

  test('is a program that stands for its functions, and what the README runs comes first', async () => {
    expect(await entriesOf({'train.py': TRAIN, 'README.md': 'Run `python train.py`.'})).toEqual({
      names: ['train.py', 'harden'],
      first: 'blur',
    });
  });

  test.each([
    ['in a package', {'photo/train.py': TRAIN, 'photo/__init__.py': ''}],
    ['that another file imports', {'train.py': TRAIN, 'other.py': 'import train'}],
  ])('%s is a module that tests itself', async (_, files) => {
    expect((await entriesOf(files)).names.sort()).toEqual(['harden', 'step']);
  });
});

test('a kernel that is named for a chore comes after a somewhat smaller one', async () => {
  const code = `__global__ void pack_halo(float* a) {\n${body(20)}}\n__global__ void force(float* a) {\n${body(12)}}`;
  expect((await mapOf(code)).kernels).toEqual(['force', 'pack_halo']);
});

test("a functor's tags tell apart its kernels of one label, and an atomic field is a feature", async () => {
  const {reference} = await projectOf({
    'force.cpp': `#include <Kokkos_Core.hpp>
    struct Half {}; struct Full {};
    struct Force {
      Kokkos::View<int, Kokkos::MemoryTraits<Kokkos::Atomic>> count;
      KOKKOS_INLINE_FUNCTION void operator()(Half, int i) const { count()++; }
      KOKKOS_INLINE_FUNCTION void operator()(Full, int i) const {}
      void run(int n) {
        Kokkos::parallel_for("force", Kokkos::RangePolicy<Half>(0, n), *this);
        Kokkos::parallel_for("force", Kokkos::RangePolicy<Full>(0, n), *this);
      }
    };`,
  });
  const kernels = reference.symbols.filter(({kernel}) => kernel);
  expect(kernels.map(({title, uses}) => [title, uses.map(({feature}) => feature)])).toEqual([
    ['force (Half)', ['atomic']],
    ['force (Full)', []],
  ]);
});

test('kernels of one name in several factories go with their functions', async () => {
  const factory = (name) => `def ${name}():\n    @wp.kernel\n    def collide(): pass\n    return collide\n`;
  const {reference} = await projectOf({'a.py': `import warp as wp\n${factory('plane')}${factory('box')}`});
  expect(reference.symbols.flatMap(({kernel, title}) => (kernel ? title : []))).toEqual([
    'collide (plane)',
    'collide (box)',
  ]);
});

test("a comment among a template's parameters describes nothing", async () => {
  const {reference} = await projectOf('template <class A,\n  /* class B, */ class C>\n__global__ void k(A a) {}');
  expect(reference.symbols.find(({name}) => name === 'k').doc).toBeUndefined();
});

test('an exported function whose kernel could not be told is an entry point', async () => {
  const {entries} = await mapOf({
    'photo/__init__.py': 'from .api import render',
    'photo/kernels.py': 'import triton\n@triton.jit\ndef blur(x): pass\n',
    'photo/api.py': 'import triton\ndef render(x, name):\n    kernel = load(name)\n    kernel[(1,)](x, num_warps=4)\n',
  });
  expect(entries).toEqual([['render', []]]);
});

test.each([
  ['a.cu', '#include <x>\nint n;\n\n/* Deprecated\nvoid old(float* x);\n*/\n\n__global__ void k() {}'],
  ['a.py', 'import triton\n# [[[cog\n# cog.outl("@brief x")\n# ]]]\n# [[[end]]]\n@triton.jit\ndef k(): pass\n'],
])('code in a comment describes nothing: %s', async (name, code) => {
  const {reference} = await projectOf({[name]: code});
  expect(reference.symbols.find((symbol) => symbol.name === 'k').doc?.body ?? []).toEqual([]);
});

test("a MEX function goes by its file's name", async () => {
  const {reference} = await projectOf({'blur.cu': '__global__ void k() {}\nvoid mexFunction() { k<<<1, 1>>>(); }'});
  expect(new Landmarks(new Questions(new ReferenceIndex(reference))).entryPoints.map(({name}) => name)).toEqual([
    'blur',
  ]);
});
