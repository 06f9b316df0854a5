import {describe, expect, test} from 'vitest';
import {toMarkdown} from '../src/review/diff/summary.js';
import {changesIn, K, namedIn, summaryIn, TRITON} from './edits';

const OTHER = '\n__global__ void other(int* p) { p[0] = 1; }\nvoid start_other(int* p) { other<<<1, 1>>>(p); }\n';

describe('the code of a kernel rests on', () => {
  test.each([
    [
      'an alias before `::`',
      `template <int M> struct Tile { static constexpr int rows = M; }; using C = Tile<[[64|128]]>; ${K('p[0] = C::rows')}`,
    ],
    ['an initializer', `struct Max { float v; __device__ Max() : v([[-1|0]]) {} }; ${K('Max m; p[0] = m.v')}`],
    [
      'a base class',
      `struct A { enum {n = 1}; }; struct B { enum {n = 2}; }; struct C : [[A|B]] {}; ${K('p[0] = C::n')}`,
    ],
    ['an alignment', `struct alignas([[8|16]]) V { float x; }; ${K('p[0] = ((V*) p)->x')}`],
    ['a packing', `#pragma pack([[1|4]])\n`, `struct V { char c; float x; };`, K('p[0] = ((V*) p)->x')],
    ['a macro that an #if tests', `#define Fast [[1|0]]\n${K('\n#if Fast\np[0] = 1;\n#endif\n')}`],
    [
      'the other branch of a macro',
      `#ifdef A\n#define F(x) x\n#else\n#define F(x) [[x|-x]]\n#endif\n${K('p[0] = F(1)')}`,
    ],
    [
      'a name that a macro pastes',
      `__device__ int get_a() { return [[1|2]]; }\n#define GET(x) get_##x()\n${K('p[0] = GET(a)')}`,
    ],
    [
      'the argument of the macro that makes it',
      `#define MAKE(name, v) __global__ void name(int* p) { *p = v; }\nMAKE(k, [[1|2]])\nMAKE(j, 1)`,
    ],
    [
      "a prototype's default",
      `__device__ int f(int n = [[1|2]]);\n__device__ int f(int n) { return n; }\n${K('p[0] = f()')}`,
    ],
    ['an operator', `struct V { __device__ float operator[](int i) { return [[1|2]]; } }; ${K('V v; p[0] = v[0]')}`],
    [
      'a `using`',
      `namespace a { __device__ int f() { return 1; } } namespace b { __device__ int f() { return 2; } }\nusing [[a|b]]::f;\n${K('p[0] = f()')}`,
    ],
    [
      'a method of the class that its launch gives it',
      `struct A { static __device__ int get() { return [[1|2]]; } }; struct B { static __device__ int get() { return 3; } };
      template <class T> __global__ void k(int* p) { *p = T::get(); }
      template <class T> __global__ void j(int* p) { *p = T::get(); }
      void run(int* p) { k<A><<<1, 1>>>(p); j<B><<<1, 1>>>(p); }`,
    ],
  ])('%s', async (_, code, ...header) => {
    const sources =
      header.length > 0 ? {'v.h': code + header[0], 'a.cu': `#include "v.h"\n${header[1]}${OTHER}`} : code + OTHER;
    expect(await namedIn(sources)).toEqual(['k']);
  });

  test('the header that a name comes from', async () => {
    const [relu, tanh] = [1, 2].map((n) => `__device__ inline int act() { return ${n}; }`);
    const sources = {
      'relu.h': relu,
      'tanh.h': tanh,
      'a.cu': `#include "[[relu|tanh]].h"\n${K('p[0] = act()')}${OTHER}`,
    };
    expect(await namedIn(sources)).toEqual(['k']);
  });

  test.each([
    ['brackets', '', '[[(p + 1) * 2|p + 1 * 2]]'],
    ['a tuple of one', '', '[[(p,)|(p)]]'],
    ['a second branch', 'if HIP:\n    N = 64\nelse:\n    N = [[31|32]]\n', 'N'],
    ['the test of that branch', 'if [[HIP|not HIP]]:\n    N = 64\nelse:\n    N = 32\n', 'N'],
    ['an unpacked constant', 'M, N = 1, [[2|3]]\n', 'N'],
    ['a list that a loop fills', 'N = []\nfor i in ([[1|2]], 4):\n    N.append(i)\n', 'N'],
    ['an import from outside', 'from [[a|b]] import N\n', 'N'],
  ])('in Python: %s', async (_, top, value) => {
    const code = `${TRITON}${top}@triton.jit\ndef k(p):\n    tl.store(p, ${value})\n@triton.jit\ndef other(p):\n    tl.store(p, 0)\n`;
    expect(await namedIn({'a.py': code})).toEqual(['k']);
  });

  test('in Python: indentation, and a constant of another module', async () => {
    const code = `${TRITON}from sizes import N[[|, M]]\n@triton.jit\ndef k(p):\n    if p:\n        p += 1\n[[    |]]    tl.store(p, 0)\n@triton.jit\ndef j(p):\n    tl.store(p, N)\n`;
    expect(await namedIn({'a.py': code, 'sizes.py': 'M, N = 1, 2\n'})).toEqual(['k']);
    expect(await namedIn({'a.py': code, 'sizes.py': 'M, N = 1, [[2|3]]\n'})).toEqual(['j', 'k']);
  });
});

describe('a launch rests on', () => {
  test.each([
    ['a macro', '#define DIV(n) [[(n + 31)|n]] / 32\nvoid run(int n) { k<<<DIV(n), 32>>>(0); }'],
    [
      'a helper',
      'int blocks(int n) { return n / [[32|64]]; }\nvoid run(int n) { int g = blocks(n); k<<<g, 32>>>(0); }',
    ],
    [
      'an overrider',
      'struct B { virtual int n() { return 1; } void run() { k<<<1, n()>>>(0); } }; struct D : B { int n() override { return [[2|3]]; } };',
    ],
    [
      'what a setter is given',
      'int g; void set(int n) { g = n; } void init() { set([[1|2]]); } void run() { k<<<1, g>>>(0); }',
    ],
    ['a default', 'void run(int t = [[32|64]]) { k<<<1, t>>>(0); }'],
    ["a caller's argument", 'void start(int t) { k<<<1, t>>>(0); }\nvoid run() { start([[32|64]]); }'],
    ['a condition', 'void run(int n) { if (n > [[1|2]]) k<<<1, 1>>>(0); other<<<1, 1>>>(0); }'],
    ['an early return', 'void run(int n) { other<<<1, 1>>>(0); if (n > [[1|2]]) return; k<<<1, 1>>>(0); }'],
    [
      'its own case',
      'void run(int n) { switch (n) { case [[1|3]]: k<<<1, 1>>>(0); break; case 2: other<<<1, 1>>>(0); } }',
    ],
    [
      'a variable that a callee sets',
      'void size(int& t) { t = [[1|2]]; }\nvoid run() { int t; size(t); k<<<1, t>>>(0); other<<<1, 1>>>(0); }',
    ],
    [
      'a field of a struct',
      'struct P { float* a; }; void run(float* x) { P p; p.a = x[[| + 1]]; k<<<1, 1>>>(p.a); other<<<1, 1>>>(0); }',
    ],
    [
      'the call of its lambda',
      'void run(float* a, float* b) { auto go = [&](float* p) { k<<<1, 1>>>(p); }; go([[a|b]]); other<<<1, 1>>>(0); }',
    ],
  ])('%s', async (_, code) => expect(await namedIn(`${K('')}${OTHER}${code}`)).toEqual(['~k']));

  test.each([
    ["its launcher's decorator", {'b.py': 'def pad(fn): return lambda p, n: fn(p, n + [[1|2]])\n'}],
    ['what another module sets', {'b.py': 'import a\ndef pad(fn): return fn\na.WIDTH = [[1|2]]\n'}],
  ])('%s', async (_, other) => {
    const code = `${TRITON}from b import pad\nWIDTH = 4\n@triton.jit\ndef k(p): pass\n@pad\ndef run(p, n):\n    k[(n, WIDTH)](p)\n`;
    expect(await namedIn({'a.py': code, ...other})).toEqual(['~k']);
  });

  test('options that Python unpacks', async () => {
    const code = `${TRITON}@triton.jit\ndef k(p): pass\n@triton.jit\ndef other(p): pass\ndef run(p):\n    options = {"num_warps": [[2|4]]}\n    other[(1,)](p)\n    k[(1,)](p, **options)\n`;
    expect(await namedIn({'a.py': code})).toEqual(['~k']);
  });
});

describe('the summary', () => {
  const summaryOf = async (sources) => toMarkdown(await changesIn(sources));
  const RUN = `template <int T> __global__ void k() {}\ntemplate <int T> void start() { k<T><<<1, T>>>(); }\n`;

  test.each([
    [
      'layout',
      {
        'a.py': `${TRITON}@triton.jit\ndef k(p):\n    [[x = p + 1|x = (\n        p + 1\n    )]]\n    f([['a', x|"a", x,]])\n`,
      },
      'No kernel or other documented symbol has changed.',
    ],
    ['code that no kernel needs', `${RUN}int parse() { return [[1|2]]; }`, 'No kernel changed; 1 other change.'],
    [
      'a launcher',
      `${RUN}void run() { start<1>(); [[|puts("done");]] }`,
      "No kernel's code changed, but code that runs kernels did",
    ],
    [
      'a header from outside',
      `#include <[[a|b]].h>\n${RUN}`,
      'No kernel is known to have changed; 1 other change; 1 of the changes could not be traced.',
    ],
    [
      'a block',
      `${RUN}void run(int tile) { if (tile == 16) start<[[64|256]]>(); else start<32>(); }`,
      '`block 64` → `block 256` when `tile == 16`',
    ],
    ['a check', `${RUN}void run(int n) { [[|assert(n < 9);]] start<1>(); }`, 'now refuses `n ≥ 9`'],
    ['a compiler flag', {'a.cu': RUN, Makefile: 'FLAGS = -DTILE=[[16|32]]'}, '`-DTILE=16` → `-DTILE=32`'],
    [
      'a version in a build script',
      {'a.cu': RUN, 'CMakeLists.txt': 'project(a VERSION [[1|2]])'},
      'No kernel or other',
    ],
    [
      'a file that is not read',
      {'a.cu': K('\n#include "body.def"\n'), 'body.def': 'p[0] = [[1|2]]'},
      '1 of the changes could not be traced',
    ],
    [
      "a kernel's attribute",
      `${RUN}void tune() { cudaFuncSetAttribute(k<1>, [[1|2]]); }`,
      '1 of the changes could not be traced',
    ],
    ['variants', `${RUN}void run() { start<1>(); [[|start<2>();]] }`, '1 → 2 variants'],
    ['the changed lines', `${K('\n  p[0] = [[1|2]];\n')}`, '  -p[0] = 1;\n  +p[0] = 2;\n'],
  ])('tells of %s', async (_, sources, words) => expect(await summaryOf(sources)).toContain(words));

  test.each([
    ['[[KNOWN|UNKNOWN]]', '2 → an unknown number of variants\n'],
    ['[[UNKNOWN|KNOWN]]', 'an unknown number → 2 variants\n'],
  ])('takes no variant for gone or new when only one list is whole: %s', async (edit, words) => {
    const code = edit
      .replace('UNKNOWN', 'lib::pick(f, [&]<class C>() { k<C::value><<<1, 1>>>(); });')
      .replace('KNOWN', 'if (f) k<1><<<1, 1>>>(); else k<2><<<1, 1>>>();');
    const summary = await summaryOf(`template <int T> __global__ void k() {}\nvoid run(bool f) { ${code} }`);
    expect(summary).toContain(words);
    expect(summary).not.toContain('conditions');
  });

  test('names the public functions and the ops, and calls only their changes breaking', async () => {
    const changes = await changesIn({
      'api.py': 'import torch\ndef blur(x[[|, n]]): torch.ops.lib.run(x)\ndef _helper(x[[|, n]]): blur(x)\n',
      'ext.h': 'void launch([[|int n]]);',
      'ext.cu': `#include "ext.h"\n__global__ void k([[|int n]]) {}\nvoid launch([[|int n]]) { k<<<1, 1>>>([[|n]]); }
        void run(at::Tensor x) { launch([[|1]]); }\nTORCH_LIBRARY(lib, m) { m.def("run", &run); }`,
    });
    expect(changes.filter(({breaking}) => breaking).map(({after}) => after.name)).toEqual(['blur']);
    expect(toMarkdown(changes)).toContain(
      'Public functions that run them: `blur`.\n\nOps that run them: `torch.ops.lib.run`.',
    );
  });
});

describe('the summary', () => {
  const summaryOf = async (sources) => toMarkdown(await changesIn(sources));
  const START = 'k<<<1, 1>>>(0);';

  test.each([
    ['', true],
    [', py::arg("p"), py::arg("n") = 1', undefined],
  ])('calls a new parameter of an op breaking, unless it has a default: %s', async (defaults, breaking) => {
    const changes = await changesIn(`${K('')} void run(int p[[|, int n]]) { ${START} }
      PYBIND11_MODULE(ext, m) { m.def("run", &run[[|${defaults}]]); }`);
    expect(changes.find(({what}) => what.includes('signature')).breaking).toBe(breaking);
  });

  test('does not say that a relaxed check refuses more', async () => {
    const summary = await summaryOf(`${K('')} void run(int n) { assert(n == 2[[| or n == 1]]); ${START} }`);
    expect(summary).toContain('checks: no longer refuses `n ≠ 2` when `n == 1`');
    expect(summary).not.toContain('now refuses');
  });

  test('sees that a check of a call is relaxed', async () => {
    const summary = await summaryOf(
      `${K('')} void run(at::Tensor x, bool flat) { TORCH_CHECK(x.numel() == 2[[| or flat]]); ${START} }`,
    );
    expect(summary).toContain('checks: no longer refuses `x.numel() ≠ 2` when `flat`');
  });

  test('does not take the check of a contiguous copy for a new one', async () => {
    const summary = await summaryOf(`${K('')} void run(at::Tensor x) { at::Tensor y = x[[|.contiguous()]];
      TORCH_CHECK(y.is_cuda() or y.is_xpu()); TORCH_CHECK(y.is_contiguous()); ${START} }`);
    expect(summary).toContain('checks: no longer refuses `not x.is_contiguous()`\n');
  });

  test('tells a check of a local flag by its message', async () => {
    const summary = await summaryOf(
      `${K('')} void run(int n) { bool found = lookUp(n); [[|TORCH_CHECK(found, "No such size");]] ${START} }`,
    );
    expect(summary).toContain('now refuses `No such size`');
  });

  test('does not say that a tightened check refuses less', async () => {
    const summary = await summaryOf(`${K('')} void run(int n) { assert(n <= [[32|16]]); ${START} }`);
    expect(summary).toContain('checks: now refuses `n > 16`');
    expect(summary).not.toContain('no longer refuses');
  });

  test('says what a new check refuses', async () => {
    const summary = await summaryOf(
      `${K('')} [[|void check(int n) { assert(n <= 4); }]] void run(int n) { [[|check(n);]] ${START} }`,
    );
    expect(summary).toContain('now refuses `n > 4`');
  });

  test('does not take a member in C++ for a method of Python', async () => {
    const files = {
      'a.cu': `${K('')} void run() { k<<<1, 1, 0, current().stream()>>>(0); }`,
      'b.py': `${TRITON}class Text:\n    def stream(self): return [[1|2]]\n`,
    };
    expect(await namedIn(files)).toEqual([]);
  });
});

test('a kernel of a registered backward pass is run by the forward op and its callers', async () => {
  const changes = await changesIn({
    'ops.cu': `__global__ void up() {}
__global__ void down(int* p) { *p = [[1|2]]; }
void dim() { up<<<1, 1>>>(); }
void dim_bwd() { down<<<1, 1>>>(0); }
TORCH_LIBRARY(photo, m) { m.def("dim", dim); m.def("dim_bwd", dim_bwd); }`,
    'api.py': `import torch
def _backward(ctx, grad): return torch.ops.photo.dim_bwd()
torch.library.register_autograd("photo::dim", _backward)
def dim(x): return torch.ops.photo.dim()`,
  });
  expect(changes[0].ops).toEqual(['torch.ops.photo.dim', 'torch.ops.photo.dim_bwd']);
  expect(changes[0].entries.map(({name}) => name)).toEqual(['dim']);
});

test('backticks in changed code are kept, and end no code', async () => {
  const changes = await changesIn(`${K('')} void run(int n) { TORCH_CHECK(f(n), "[[n|\`\`\`n\`]]"); k<<<1, 1>>>(0); }`);
  expect(toMarkdown(changes)).toMatch(/ ````diff\n.*\n.*"```n`".*\n +````\n/);
});

describe('a launch rests on what sets', () => {
  const KERNEL = `${TRITON}@triton.jit\ndef k(p, BLOCK: tl.constexpr): pass\n`;
  test.each([
    [
      "a class's attribute",
      'class Cfg:\n    BLOCK = 64\ndef tune(n):\n    Cfg.BLOCK = [[n|2 * n]]\ndef run(x):\n    k[(1,)](x, Cfg.BLOCK)',
    ],
    [
      "an object's field from outside",
      'class L:\n    def run(self, x):\n        k[(1,)](x, self.block)\ndef tune(layer):\n    layer.block = [[1|2]]',
    ],
    [
      'a field in a base class',
      'class B:\n    def tune(self):\n        self.block = [[1|2]]\nclass L(B):\n    def run(self, x):\n        k[(1,)](x, self.block)',
    ],
  ])('%s', async (_, code) => {
    expect(await namedIn({'a.py': KERNEL + code})).toEqual(['~k']);
  });
});

test("a pruner that names a class does not rest on that class's launches", async () => {
  const code = `${TRITON}CACHE = {}
def prune(configs): return CACHE.get("c", configs)
@triton.autotune(configs=[], key=[], prune_configs_by={"early_config_prune": prune})
@triton.jit
def tuned(p): pass
@triton.jit
def other(p): pass
class Layer:
    def __init__(self): self.go(0)
    def go(self, x): other[([[1|2]],)](x)
    @staticmethod
    def load(c):
        global CACHE
        CACHE = c`;
  expect(await namedIn({'a.py': code})).toEqual(['~other']);
});

test('a fallback for the CPU runs no kernel, though it has a check', async () => {
  const [change] = await changesIn(`${K('')}
void onCpu(at::Tensor x) { TORCH_CHECK(x.is_cpu()); x.fill_([[1|2]]); }
void run(at::Tensor x) { if (x.is_cuda()) k<<<1, 1>>>(0); else onCpu(x); }`);
  expect([change.after.name, change.runs]).toEqual(['onCpu', undefined]);
});

test('an excerpt marks the lines that it leaves out, and has only the new name of an import', async () => {
  const changes = await changesIn({
    'a.py': `${TRITON}from lib import (\n    a,\n[[|    b,\n]])\n@triton.jit\ndef k(p):\n    x = [[1|2]]\n    y = x\n    z = [[1|2]]`,
  });
  expect(changes.map(({lines}) => lines)).toEqual([['-x = 1', '+x = 2', ' ⋮', '-z = 1', '+z = 2'], ['+b,']]);
});

describe('in Python', () => {
  const LAUNCH = `${TRITON}@triton.jit\ndef k(p, B: tl.constexpr): pass\ndef launch(x, n):\n    k[(1,)](x, B=n)\n`;

  test.each([
    'runner = lambda x, n: launch(x, n)\ndef run(x):\n    runner(x, [[32|64]])',
    'runner = lambda x: launch(x, [[32|64]])\ndef run(x):\n    runner(x)',
    'runner = lambda x, n: k[(1,)](x, B=n)\ndef run(x):\n    runner(x, [[32|64]])',
    'RUNNERS = {"a": lambda x, n: launch(x, n)}\ndef run(x):\n    RUNNERS["a"](x, [[32|64]])',
  ])("a change reaches a launch through a module's lambda: %s", async (code) => {
    expect(await namedIn({'a.py': LAUNCH + code})).toEqual(['~k']);
  });

  test.each([
    'for t in "ab":\n    exec(f"""@triton.jit\ndef k_{t}(x): x[0] = [[1|2]]""")',
    'SOURCE = """\n@triton.jit\ndef made(x): x[0] = [[1|2]]\n"""\nexec(SOURCE)',
  ])('a change to a kernel that `exec` makes is not traced: %s', async (code) => {
    expect(toMarkdown(await changesIn({'a.py': LAUNCH + code}))).not.toContain('No kernel changed');
  });

  test.each(['def run(x[[|, *rest]]):', 'def run(x[[|, **options]]):', 'def run(x) -> [[None|int]]:'])(
    '`%s` breaks no caller',
    async (head) => {
      const changes = await changesIn({'a.py': `${LAUNCH}${head}\n    launch(x, 32)`});
      expect(changes.map(({what, breaking}) => [`${what}`, breaking])).toEqual([['signature', undefined]]);
    },
  );

  test('a function keeps its checks when it no longer leads to a kernel', async () => {
    const changes = await changesIn({
      'api.py': 'from m import launch\ndef run(x):\n    assert x.ndim == 2\n    launch(x, 1)',
      'm.py': `[[${LAUNCH}|def launch(x, n): pass]]`,
    });
    expect(toMarkdown(changes)).not.toContain('no longer refuses');
  });
});

test('a value that is no longer worked out is not said to be dropped', async () => {
  const ladder = [1, 2, 3, 4].map((i) => `    if d == ${i}: return (${i * 16}, ${i})`).join('\n');
  const changes = await changesIn({
    'a.py': `${TRITON}@triton.jit\ndef k(p, B: tl.constexpr): pass
def few(d):\n    B, W = 64, 4\n    return (B, W)
def many(d):\n${ladder}\n    return other(d)
def run(x, d):\n    B, W = [[few|many]](d)\n    k[(d // B,)](x, B=B, num_warps=W)`,
  });
  expect(toMarkdown(changes)).toContain('feeds the launch of `k`');
  expect(toMarkdown(changes)).not.toMatch(/drops `[^`]*B = 64/);
});

describe('no launch rests on', () => {
  test.each([
    [
      'the other branch of its `if`',
      {
        'a.py': `${TRITON}@triton.jit\ndef k(x): pass\ndef cpu(x): return x + [[1|2]]\ndef gpu(x): k[(1,)](x)
def run(x, slow):\n    if slow:\n        out = cpu(x)\n    else:\n        out = gpu(x)\n    return out`,
      },
    ],
    [
      'another op of its module',
      `${K('')} void run() { k<<<1, 1>>>(0); }\nint version() { return [[1|2]]; }
      PYBIND11_MODULE(ext, m) {\n m.def("version", &version);\n m.def("run", &run);\n }`,
    ],
    [
      "a check macro's own variable",
      `#define OK(x) do { int status = x; if (status) abort(); } while (0)\n${K('')}
      void run(float* p) { int n = 1;\n OK(prepare([[1|2]]));\n OK(measure(&n));\n k<<<n, 1>>>(p); }`,
    ],
  ])('%s', async (_, sources) => {
    expect(await namedIn(sources)).toEqual([]);
  });
});

test('an earlier round of a loop may feed a launch from the other branch', async () => {
  const code = `${K('')} void run() { int n = 1; for (int i = 0; i < 2; i++) { if (i == 0) { n = [[2|3]]; } else { k<<<n, 1>>>(0); } } }`;
  expect(await namedIn(code)).toEqual(['~k']);
});

test("an autotuner's pruner feeds the launch, and is no code of the kernel", async () => {
  const code = `${TRITON}def prune(configs): return configs[:[[1|2]] ]
@triton.autotune(configs=[], key=[], prune_configs_by={'early_config_prune': prune})\n@triton.jit\ndef k(x): pass`;
  expect(await namedIn({'a.py': code})).toEqual(['~k']);
});

test.each([
  [
    'void sum(void* t, float* x) { cub::DeviceScan::[[Inclusive|Exclusive]]Sum(t, 4, x, x, 8); }',
    'is on the way to `cub::DeviceScan::ExclusiveSum`',
  ],
  [`${K('')} void run(float* p) { [[k<<<4, 32>>>(p);|]] k<<<4, 32>>>(p); }`, '2 → 1 launch'],
])('the summary of `%s` has "%s"', async (code, words) => {
  expect(toMarkdown(await changesIn(code))).toContain(words);
});

test.each([
  [
    `#define CHECK_SIZE(n) assert(n < [[8|9]])\n${K('')}\nvoid run(int n) {\n CHECK_SIZE(n);\n k<<<1, 1>>>(0);\n}`,
    'is on the way to `k`',
  ],
  [
    'using Tile = cutlass::gemm::GemmShape<[[64|128]]>;\nvoid run() { cutlass::gemm::device::Gemm<Tile> gemm; gemm.run(); }',
    'is on the way to `cutlass::gemm::device::Gemm::run`',
  ],
  [
    {'a.py': 'import tensorflow as tf\nops = tf.load_op_library("a.so")\ndef loss(x): return ops.loss(x, [[0|1]])'},
    'Not traced',
  ],
  [
    {
      'a.py': `${TRITON}import torch\n@triton.jit\ndef k(x): tl.store(x, [[1|2]])\nclass _Op(torch.autograd.Function):
    @staticmethod\n    def forward(ctx, x): k[(1,)](x)\nencode = _Op.apply`,
    },
    'Public functions that run them: `encode`',
  ],
])('a change that feeds no launch is still traced: %#', async (code, words) => {
  expect(toMarkdown(await changesIn(code))).toContain(words);
});

const entriesIn = async (files) => (await changesIn(files)).flatMap(({entries = []}) => entries.map(({name}) => name));

test("a launch's helper concerns only the functions that launch with it", async () => {
  const code = `${TRITON}@triton.jit\ndef _k(x): pass\ndef _size(n): return n + [[1|2]]
def uses(x, n): _k[(_size(n),)](x)\ndef other(x): _k[(1,)](x)`;
  expect(await entriesIn({'a.py': code})).toEqual(['uses']);
});

test('a class that reaches a kernel through an override runs it', async () => {
  const code = `${TRITON}@triton.jit\ndef _k(x): tl.store(x, [[1|2]])
class _Base:\n    def forward(self, x): self.step(x)\n    def step(self, x): pass
class _Inner(_Base):\n    def step(self, x): _k[(1,)](x)\ndef run(x): _Inner().forward(x)`;
  expect(await entriesIn({'a.py': code})).toEqual(['run']);
});

test('an op of the RegisterOperators constructor is followed from Python', async () => {
  const files = {
    'a.cu': `${K('')} void run(int64_t n) { k<<<n, 32>>>(0); }\nstatic auto ops = torch::RegisterOperators("my::run", &run);`,
    'a.py': 'import torch\ndef f(): torch.ops.my.run([[1|2]])',
  };
  expect(await namedIn(files)).toEqual(['~k']);
});

test('what an example calls can break, though an op calls its class too', async () => {
  const changes = await changesIn({
    'p.h': 'struct P { void run(); void step([[|int n]]); };',
    'p.cu': `#include "p.h"\n${K('')} void P::run() { k<<<1, 1>>>(0); } void P::step([[|int n]]) { k<<<1, 1>>>(0); }`,
    'op.cc': '#include "p.h"\nvoid run() { P().run(); }\nPYBIND11_MODULE(ext, m) { m.def("run", &run); }',
    'examples/a.cc': '#include "../p.h"\nint main() { P().step([[|1]]); }',
  });
  expect(changes.filter(({breaking}) => breaking).map(({after}) => after.name)).toEqual(['P::step']);
});

test.each([
  ['a usage text', 'printf("[[usage|Usage]]");', []],
  ['a helper that now exits', 'printf("usage"); [[|exit(1);]]', ['~k']],
  ['a helper that sets the size', 'printf("usage"); n = [[1|2]];', ['~k']],
])('%s beside the options that feed a launch', async (_, body, kernels) => {
  const code = `${K('')} int n = 1; void help() { ${body} }
    void parse(int argc) { if (argc < 2) help(); else n = argc; }
    int main(int argc, char** argv) { parse(argc); k<<<n, 1>>>(0); }`;
  expect(await namedIn(code)).toEqual(kernels);
});

test.each([
  ['k<<<1, 32>>>(x);', []],
  ['k<<<x[0], 32>>>(x);', ['~k']],
])('a call that fills an array feeds `%s` only if the host reads that array', async (launch, kernels) => {
  expect(await namedIn(`${K('')} void run(float* x) { fill(&x[0], [[1|2]]); ${launch} }`)).toEqual(kernels);
});

test('a new include that brings a new overload reaches the kernels that use it', async () => {
  const changes = await changesIn({
    'a.cu': `[[|#include "ops.h"]]\n${K('atomicAdd(p, 1.f)')}`,
    'ops.h': '[[|__device__ float atomicAdd(float* p, float v) { return *p += v; }]]',
  });
  expect(changes.find(({after}) => after.kind === 'file').affects).toMatchObject([{name: 'k'}]);
});

describe('a kernel does not rest on', () => {
  const OVERLOADS = '__device__ float g(float x) { return x; } __device__ double g(double x) { return [[x|-x]]; }';
  const TWICE = 'template <class T> __device__ void twice(T* p) { p[0] = g(p[0]); }';

  test('an overload that its templates do not choose', async () => {
    const code = `${OVERLOADS} ${TWICE} ${K('twice(p)')} __global__ void wide(double* p) { twice(p); }`;
    expect(await namedIn(code)).toEqual(['wide']);
  });

  test.each([
    'template <class T> __device__ void twice(T* p) { p[0] = g(p[0]); if constexpr (sizeof(T) > 4) p[1] = g(1.0); }',
    `#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\ntemplate <class T> __device__ void twice(T* p) { real x = p[0]; p[0] = g(x); }`,
    `struct Guard { __device__ ~Guard() { g(1.0); } }; template <class T> __device__ void twice(T* p) { Guard own; p[0] = g(p[0]); }`,
  ])('but on one that some build may call: %s', async (twice) => {
    expect(await namedIn(`${OVERLOADS}\n${twice} ${K('twice(p)')}`)).toEqual(['k']);
  });

  test('an overload that it does not choose, and that is renamed', async () => {
    const code = `__device__ float [[g|h]](float x) { return x; } __device__ double g(double x) { return -x; }
${TWICE} ${K('twice(p)')} __global__ void wide(double* p) { twice(p); }`;
    expect(await namedIn(code)).toEqual(['k']);
  });

  test.each([
    ['', []],
    ['__device__', ['k']],
    ['constexpr', ['k']],
  ])('an operator that only the host can call: %s', async (marks, named) => {
    const code = `namespace paths { struct Path { int n; }; ${marks} Path operator/(Path a, Path b) { return [[a|b]]; } }
template <class T> __global__ void k(T* p) { p[0] = p[1] / p[2]; }`;
    expect(await namedIn(code)).toEqual(named);
  });

  test('what only another kernel of its macro calls', async () => {
    const code = `__device__ void f(float* x) { x[0] = [[1|2]]; } __device__ void g(float* x) { x[0] = 3; }
#define OPS(A, B) __global__ void A(float* x) { f(x); } __global__ void B(float* x) { g(x); }\nOPS(a, b)`;
    expect(await namedIn(code)).toEqual(['a']);
  });

  test('an `#if` that has ended before its macro', async () => {
    const code = `#define OP(A) __global__ void A(float* x) { x[0] = 1; }
#if __CUDA_ARCH__ >= [[800|900]]\nOP(a)\n#endif\nOP(b)`;
    expect(await namedIn(code)).toEqual(['a']);
  });
});

test('a kernel that reads a class’s constant does not rest on the host methods of its fields', async () => {
  const code = `struct Image { int rows, cols; void create(int n) { rows = cols = [[n|2 * n]]; } };
    struct Engine { static const int SHIFT = 4; Image* image; }; ${K('p[0] = Engine::SHIFT')}`;
  expect(await namedIn(code)).toEqual([]);
});

test('a compiled library’s interface is what its include folder declares', async () => {
  const summary = await summaryIn({
    'include/lib.h': 'void execute(); void wrapper();',
    'src/step.h': 'void step([[int unused|]]);',
    'src/lib.cu': `#include "../include/lib.h"\n#include "step.h"\n${K('p[0] = [[1|2]]')}
      void step([[int unused|]]) { k<<<1, 1>>>(0); } void execute() { step([[0|]]); } void wrapper() { execute(); }`,
  });
  expect(summary).toContain('Public functions that run them: `execute`, `wrapper`.');
  expect(summary).not.toContain('Breaking');
});

test('an op whose name is built from a constant is named', async () => {
  const code = `import torch\n${TRITON}LIB = "mine"\n@triton.jit\ndef k(x): tl.store(x, [[1|2]])
@torch.library.custom_op(f"{LIB}::fill", mutates_args=())\ndef _fill(x): k[(1,)](x)`;
  expect(await summaryIn({'a.py': code})).toContain('Ops that run them: `torch.ops.mine.fill`.');
});

test.each([
  ['1', /^\*\*1 kernel perhaps launched differently/],
  ['2', /`grid \(1,\)` → `grid \(2,\)`/],
])('a launch that moves into a helper, with the grid %s, is compared with itself', async (grid, said) => {
  const code = `${TRITON}@triton.jit\ndef k(x, N: tl.constexpr): tl.store(x, N)
def fill(x):\n    N = x.size(1)\n[[    k[(1,)](x, N)|    _launch(x, N)\ndef _launch(x, N):\n    k[(${grid},)](x, N)]]`;
  expect(await summaryIn({'a.py': code})).toMatch(said);
});

test('a later launch does not feed an earlier one through a method of the same name', async () => {
  const code = `${K('')} __global__ void last(int n) {}
    template <int N> struct Engine { void execute() { k<<<N, 1>>>(0); } };
    template <int N> struct Impl { Engine<N> engine; void execute() { engine.execute(); } };
    struct Stereo { Impl<1> impl; void execute() { impl.execute(); last<<<1, 1>>>([[1|2]]); } };`;
  expect(await namedIn(code)).toEqual(['~last']);
});

test('a launcher that is renamed with its kernel is one rename more', async () => {
  const code = `__global__ void [[fix|correct]]_kernel(int* x) { x[0] = 1; }
    static void [[fix|correct]](int* x) { [[fix|correct]]_kernel<<<1, 1>>>(x); }`;
  const summary = await summaryIn(code);
  expect(summary).toMatch(/^\*\*1 kernel renamed; 1 other change/);
  expect(summary).toContain('`fix` → `correct`');
});

test('a test that calls a launcher is listed as a test', async () => {
  const files = {
    'a.cu': `${K('')} void run(int n) { k<<<n, 1>>>(0); }`,
    'test/a_test.cu': 'void run(int n);\nvoid check() { run([[1|2]]); }',
  };
  expect(await summaryIn(files)).toContain('### Changes to tests (1)');
});

test('a call on either specialization of a class reaches the one that launches', async () => {
  const code = `${K('')} template <class T, int N> class Hash;
    template <class T> class Hash<T, 0> { public: void erase(T* p); };
    template <class T> void Hash<T, 0>::erase(T* p) { k<<<1, 1>>>(p); }
    template <class T> class Hash<T, 1> { public: void erase(T* p) {} };
    template <class T, int N> struct Table { Hash<T, N>* hash; void remove(T* p) { hash->erase([[p|p + 1]]); } };`;
  expect(await namedIn(code)).toEqual(['~k']);
});

test.each([
  ['template <class T[[|, int N]]> class Table;', []],
  ['template <class T = [[int|long]]> class Table;', ['k']],
])('only a default makes `%s` count for the rest of its file', async (line, kernels) => {
  expect(await namedIn(`${line}\n${K('')}`)).toEqual(kernels);
});

test.each([
  ['', 'num_warps=[[4|8]]', '0', ['~k']],
  ['WARPS = [[4|8]]', 'num_warps=WARPS', '0', ['~k']],
  ['WARPS = [[4|8]]', 'num_warps=WARPS', 'WARPS', ['k']],
  ['', 'num_warps=[[4|8]]', '[[(x + 1) * 2|x + 1 * 2]]', ['k']],
])('an autotuner’s settings are no code of its kernel: %s %s %s', async (top, setting, stored, kernels) => {
  const code = `${TRITON}${top}\n@triton.autotune([triton.Config({}, ${setting})], [])\n@triton.jit\ndef k(x): tl.store(x, ${stored})`;
  expect(await namedIn({'a.py': code})).toEqual(kernels);
});

test('a variable’s new user does not change the others', async () => {
  const code = `${K('')} int size; void set(int n) { size = n; } void use(int* p);
    void first() { k<<<size, 1>>>(0); } void second() { use([[nullptr|&size]]); }`;
  expect((await changesIn(code)).map(({after}) => after.name)).toEqual(['second']);
});

test('a function that starts to return something breaks no call', async () => {
  const changes = await changesIn({'a.cuh': '__device__ [[void|bool]] put(int* p) { [[|return true;]] }'});
  expect(changes).toMatchObject([{breaking: undefined}]);
});

test('a new op that launches nothing changes no kernel', async () => {
  const summary = await summaryIn(`${K('')} void run() { k<<<1, 1>>>(0); } [[|void stop() {}]]
PYBIND11_MODULE(ext, m) {
  m.def("run", &run);
  [[|m.def("stop", &stop);]]
}`);
  expect(summary).toMatch(/^\*\*No kernel changed; 2 other changes/);
  expect(summary).toContain('`ext::stop`, op in');
});

test.each([
  ['AT_DISPATCH_FLOATING_TYPES(x.[[type|scalar_type]](), "run", [&] { k<<<1, 32>>>(0); });'],
  ['[[if (start())|int error = start(); if (error)]] throw std::runtime_error("no device"); k<<<1, 32>>>(0);'],
])('the same check in other words is no new one: %s', async (body) => {
  const summary = await summaryIn(`${K('')} void run(at::Tensor x) { if (x.size(1) % 2) x = x.contiguous(); ${body} }`);
  expect(summary).not.toMatch(/refuses|conditions/);
});

test('a kernel rests on a template that an alias of the same name stands for', async () => {
  const code = `#define LANES [[32|64]]
template <int N> struct Warp { static constexpr bool FULL = N == LANES; __device__ int scan(int x) { return FULL ? x : 0; } };
template <int N> struct Block { using Warp = Warp<N>; __device__ int run(int x) { Warp w; return w.scan(x); } };
${K('Block<32> b; p[0] = b.run(p[0])')}`;
  expect(await namedIn(code)).toEqual(['k']);
});

describe('a word that is never called is no function', () => {
  const DISTANCE = 'template <class T> __device__ T distance(T a, T b) { return [[a - b|b - a]]; }';

  test.each([
    [`${DISTANCE} ${K('int bit = 1, distance = 0; p[0] = distance | bit')}`, []],
    [`${DISTANCE} ${K('{ int distance = 0; } p[0] = distance(p[1], p[2])')}`, ['k']],
    [
      `class Host { public: enum { Flag = 1 }; void clear(int c) { puts("[[a|b]]"); } };
      template <class P> __global__ void k(P p, int* out) { if (p.clear) out[0] = Host::Flag; }`,
      [],
    ],
  ])('%s', async (code, named) => {
    expect(await namedIn(code)).toEqual(named);
  });
});

test("a grid that reads one field of a struct is not said to rest on the others'", async () => {
  const code = `struct P { int n; float* out; }; __global__ void k(P p) {}
void go(float* buffer, int n) { P p; p.n = n * [[2|3]]; int offset = [[4|8]]; p.out = buffer + offset; k<<<p.n / 32, 32>>>(p); }`;
  const [{details}] = await changesIn(code);
  expect(details).toMatchObject([{what: 'launch', before: 'p.n = n * 2', after: 'p.n = n * 3'}]);
});

test('a change to what loads an extension names the ops that it leads to', async () => {
  const summary = await summaryIn({
    'ext.cu': `${K('')} void fwd(float* p) { k<<<1, 32>>>(p); } PYBIND11_MODULE(ext, m) { m.def("fwd", &fwd); }`,
    'ops.py': `import torch\n_cache = {}
def _get_plugin():
    _cache[0] = torch.utils.cpp_extension.load(name="ext", sources=["ext.cu"], verbose=[[True|False]])
    return _cache[0]
def f(x): return _get_plugin().fwd(x)`,
  });
  expect(summary).toContain('Ops that run them: `ext.fwd`.');
});

test('a long decorator is shown from where it differs', async () => {
  const keys = Array.from({length: 30}, (_, i) => `"SIZE_${i}"`).join(', ');
  const code = `${TRITON}@triton.autotune(configs=[], key=[${keys}], warmup=[[25|50]])\n@triton.jit\ndef k(x): pass`;
  expect(await summaryIn({'a.py': code})).toMatch(/warmup=25\)` → `….*warmup=50\)`/);
});

test('what a device function with no known caller rests on is not said to lead to no kernel', async () => {
  const code = `#define LANES [[32|64]]\n__device__ int lane(int i) { return i % LANES; }${OTHER}`;
  expect(await changesIn(code)).toMatchObject([{after: {name: 'LANES'}, untraced: true}]);
});

test('a parameter that is put before another breaks an op, whatever its default', async () => {
  const code = `${K('')} void run(float* p, [[|float scale, ]]bool exact) { k<<<1, 32>>>(p); }
PYBIND11_MODULE(ext, m) { m.def("run", &run, py::arg("p"), [[|py::arg("scale") = 1, ]]py::arg("exact") = true); }`;
  expect((await changesIn(code)).filter(({breaking}) => breaking)).toMatchObject([{after: {name: 'run'}}]);
});

test("a Python variable's annotation breaks nothing", async () => {
  const changes = await changesIn({'a.py': `${TRITON}SIZE[[: int|]] = 1\n@triton.jit\ndef k(x): x[SIZE] = 0`});
  expect(changes).toMatchObject([{after: {name: 'SIZE'}, breaking: undefined}]);
});

test('equal copies that become one in a header have all moved, and affect no kernel', async () => {
  const F = 'static __device__ float f(float x) { return x * 2; }';
  const source = (name) => `#include "f.h"\n[[${F}|]]\n__global__ void ${name}(float* x) { x[0] = f(x[0]); }`;
  const changes = await changesIn({'f.h': `#pragma once\n[[|${F}]]`, 'a.cu': source('a'), 'b.cu': source('b')});
  expect(changes.map(({what, affects}) => [`${what}`, affects])).toEqual([
    ['moved', undefined],
    ['moved', undefined],
  ]);
});

test('a function that only makes a module does not run its kernel', async () => {
  const summary = await summaryIn({
    'a.py': `${TRITON}import torch\n@triton.jit\ndef k(x): x[0] = [[1|2]]
class Linear(torch.nn.Module):
    @classmethod
    def like(cls, other): return cls()
    def forward(self, x): k[(1,)](x)
def convert(model): model.fc = Linear.like(model.fc)`,
  });
  expect(summary).toContain('Public functions that run them: `Linear`.');
});

test('a C interface is named beside the Python that wraps it', async () => {
  const summary = await summaryIn({
    'include/lib.h': 'extern "C" int lib_execute(float* p);',
    'src/k.cu': `#include "../include/lib.h"\n${K('p[0] = [[1|2]]')} extern "C" int lib_execute(float* p) { k<<<1, 32>>>(p); return 0; }`,
    'plan.py': 'import ctypes\nlib = ctypes.cdll.LoadLibrary("lib.so")\ndef execute(x): lib.lib_execute(x)',
  });
  expect(summary).toContain('Public functions that run them: `execute`, `lib_execute`.');
});

test("a new class's members have no rows of their own", async () => {
  const code = `struct A { static constexpr int N = 1; }; [[|struct B { static constexpr int N = 3; };]]
template <class T> __global__ void k(int* x) { x[T::N] = 0; } void run(int* x) { k<A><<<1, 32>>>(x); [[|k<B><<<1, 32>>>(x);]] }`;
  expect((await changesIn(code)).map(({after}) => after.name).sort()).toEqual(['B', 'k', 'run']);
});

test('an assignment that becomes the first of its variable is not shown as deleted', async () => {
  const code = `${TRITON}@triton.jit\ndef k(x): pass\n[[model = first()\n|]]if flag:\n    model = second()\nk[(1,)](model)`;
  expect(await summaryIn({'a.py': code})).not.toContain('-model = second()');
});

test('a copy whose words mean something else in the header affects its kernel', async () => {
  const F = 'static __device__ float f(float x) { return x * SCALE; }';
  const source = (name) =>
    `#include "[[${name}|f]].h"\n[[${F}|]]\n__global__ void ${name}(float* x) { x[0] = f(x[0]); }`;
  const files = {'a.h': '#define SCALE 2', 'b.h': '#define SCALE 8', 'f.h': `#include "a.h"\n[[|${F}]]`};
  expect(await namedIn({...files, 'a.cu': source('a'), 'b.cu': source('b')})).toContain('b');
});

test('a kernel rests on a function that it passes on, though a local has its name elsewhere', async () => {
  const code = `__device__ float scale(float x) { return [[x|-x]]; } template <class F> __device__ float with(F f, float x) { return f(x); }
${K('p[0] = with(scale, p[0]); { float scale = 2; p[1] = scale; }')}`;
  expect(await namedIn(code)).toEqual(['k']);
});
