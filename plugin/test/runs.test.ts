import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {folderOf} from './folder';
import {modelOf, read, warpdoc} from './read';

const KERNELS = ['a', 'b', 'c'].map((name) => `__global__ void ${name}() {}`).join('\n');
const TRITON = `import torch, triton
@triton.jit
def up(x): pass
@triton.jit
def down(x): pass
`;

async function runsOf(code, given) {
  return (await askerOf(`${KERNELS}\n${code}`))('run', given).runs;
}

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

describe('variants', () => {
  const DISPATCH = {
    'api.py': `from . import _C
def attend(q, width, causal=False):
    if width > 128:
        raise ValueError(f"{width} is too wide")
    return _C.attend(q, 64 if width <= 64 else 128, causal)
`,
    'ext.cu': `#include <torch/extension.h>
      #define ON(flag, NAME, ...) if (flag) { constexpr bool NAME = true; __VA_ARGS__ } else { constexpr bool NAME = false; __VA_ARGS__ }
      template <int Width, bool Causal> __global__ void k() { static_assert(Width % 32 == 0, "whole warps"); }
      template <int Width> void launch(bool causal) { ON(causal, C, k<Width, C><<<1, 32>>>();) }
      void attend(torch::Tensor q, int width, bool causal) {
        TORCH_CHECK(q.is_contiguous(), "q must be contiguous");
        switch (width) { case 64: launch<64>(causal); break; case 128: launch<128>(causal); break; default: AT_ERROR("no such width"); }
      }
      PYBIND11_MODULE(_C, m) { m.def("attend", &attend); }`,
  };

  test('are told by parameter', async () => {
    const explain = await askerOf(DISPATCH);
    expect(explain('api.attend').text).toContain('`Width: 64 when width ≤ 64, else 128`');
    expect(explain('api.attend').text).toContain('`Causal = causal`');
    expect(explain('api.attend').text).not.toContain('no such width');
    expect(explain('k').text).toContain('`Width = width (64, 128)`');
    expect(explain('k').text).toContain('`Width % 32 == 0`: "whole warps"');
  });

  test('given values leave one, or a refusal after which nothing runs', async () => {
    const explain = await askerOf(DISPATCH);
    expect(explain('api.attend', {width: '96', causal: 'True'}).runs).toEqual(['k<128, true>']);
    expect(explain('api.attend', {width: '64'}).runs).toEqual([
      'k<64, true> when causal',
      'k<64, false> when not causal',
    ]);
    expect(explain('api.attend', {width: '200'})).toMatchObject({runs: [], refused: ['200 is too wide']});
  });
});

describe('needs', () => {
  test.each([
    ['assert(n > 0 && "too few");', '`n > 0`: "too few"'],
    ['if (n % 4) throw std::invalid_argument("uneven");', '`not n % 4`: "uneven"'],
    ['if (n > 9) { fprintf(stderr, "%d is too many\\n", n); exit(1); }', '`n ≤ 9`: "{n} is too many"'],
    ['CHECK_LE(n, 8);', '`n ≤ 8`'],
    ['if (n > 8) LIB_ABORT("too many");', '`n ≤ 8`: "too many"'],
    ['checkAll(n + 1);', '`n + 1 ≠ 3`: "three"'],
  ])('%s', async (statement, expected) => {
    const explain = await askerOf(`${KERNELS}
      void checkAll(int m) { TORCH_CHECK(m != 3, "three"); f(); f(); f(); f(); f(); }
      void run(int n) { ${statement} a<<<1,1>>>(); }`);
    expect(explain('run').text).toContain(expected);
  });

  test.each(['abort()', 'LIB_ABORT("none")', 'fatalError("none")'])(
    'a case that ends in %s does not fall through',
    async (end) => {
      const code = `void fatalError(const char* why) { puts(why); exit(1); }
      void run(int n) { switch (n) { case 0: ${end}; case 1: a<<<1,1>>>(); } }`;
      expect(await runsOf(code)).toEqual(['a when n == 1']);
    },
  );

  test('a stub that throws does not hide what follows its call', async () => {
    const code =
      'struct Base { virtual void prepare() { throw 1; } }; void run(Base& b) { b.prepare(); a<<<1,1>>>(); }';
    expect((await modelOf({'a.cu': `${KERNELS}\n${code}`})).launches).toHaveLength(1);
  });

  test('a macro from outside that takes a condition is not taken to end the call', async () => {
    expect(await runsOf('void run(int n) { CHECK_FATAL(n > 0, "empty"); a<<<1,1>>>(); }')).toHaveLength(1);
  });

  test('neither an error of the runtime nor a throw that is caught is one', async () => {
    const explain = await askerOf(`${KERNELS}
      void run(int n) { try { if (n) throw 1; } catch (int) {} a<<<1,1>>>(); if (cudaGetLastError() != cudaSuccess) exit(1); }`);
    expect(explain('run').json.refusals).toEqual([]);
  });
});

describe('backward passes', () => {
  test.each([
    [
      'autograd.Function',
      `class Lift(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, on):
        if on: up[(1,)](x)
    @staticmethod
    def backward(ctx, g): down[(1,)](g)
def model(x): Lift.apply(x, True)`,
    ],
    [
      'register_autograd',
      `@torch.library.custom_op("demo::lift", mutates_args=())
def lift(x): up[(1,)](x)
def back(ctx, g): down[(1,)](g)
lift.register_autograd(back)
def model(x): torch.ops.demo.lift(x)`,
    ],
    [
      'a helper that registers a class of hooks',
      `@torch.library.custom_op("demo::lift", mutates_args=())
def lift(x): up[(1,)](x)
class Hooks:
    base = "lift"
    @classmethod
    def backward(cls, ctx, g): getattr(torch.ops.demo, f"{cls.base}_back")(g)
@torch.library.custom_op("demo::lift_back", mutates_args=())
def back(g): down[(1,)](g)
def register(hooks): torch.library.register_autograd(f"demo::{hooks.base}", hooks.backward)
register(Hooks)
def model(x): lift(x)`,
    ],
  ])('%s', async (_, code) => {
    expect((await askerOf({'ops.py': `${TRITON}${code}\n`}))('model').runs).toEqual(['up', 'down (backward)']);
  });

  test('in C++, through the dispatcher', async () => {
    const runs = await runsOf(`#include <torch/library.h>
      void lift_cuda(int n) { if (n == 1) a<<<1,1>>>(); else c<<<1,1>>>(); }
      void lift(int n) { static auto op = c10::Dispatcher::singleton().findSchemaOrThrow("demo::lift", "").typed<void(int)>(); op.call(n); }
      struct Lift : torch::autograd::Function<Lift> {
        static void forward(AutogradContext* ctx, int n) { lift(n); }
        static void backward(AutogradContext* ctx) { b<<<1,1>>>(); }
      };
      TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("lift", &lift_cuda); }
      void run() { Lift::apply(1); }`);
    expect(runs).toEqual(['a', 'b (backward)']);
  });
});

describe('extensions that are built apart', () => {
  const sourceFor = (arch) => ({
    [`bind${arch}.cpp`]:
      '#include <pybind11/pybind11.h>\nvoid go();\n' + `PYBIND11_MODULE(_sm${arch}, m) { m.def("go", &go); }`,
    [`sm${arch}.cu`]: `__global__ void k${arch}() {} void go() { k${arch}<<<1,1>>>(); }`,
  });
  const files = {...sourceFor(89), ...sourceFor(90), 'api.py': 'from . import _sm90\ndef run(): _sm90.go()\n'};

  test('are told apart by their sources', async () => {
    const setup = [89, 90].map((arch) => `CUDAExtension("_sm${arch}", ["bind${arch}.cpp", "sm${arch}.cu"])`).join('\n');
    const explain = await askerOf({
      ...files,
      'setup.py': `from torch.utils.cpp_extension import CUDAExtension\n${setup}\n`,
    });
    expect(explain('run').runs).toEqual(['k90']);
  });

  test('are a choice where no build script says', async () => {
    expect((await read(files)).callsOf('run')).toEqual(['go:1?', 'go:1?']);
  });
});

describe('the command', () => {
  const folder = folderOf({
    'a.cu': `${KERNELS}\nvoid run(int n) { int arch = lib::arch(); if (arch == 80) a<<<1,1>>>(); }`,
    'b.cu': '__global__ void a() {}',
  });

  test('prints places as file:line', () => {
    expect(warpdoc('explain', 'run', folder, '--given', 'arch=80').stdout).toContain('- `a` (1 thread) at `a.cu:4`');
  });

  test.each([
    [['rnu'], 'The nearest are: a.cu#run'],
    [['a'], 'Write one of: a.cu#a, b.cu#a'],
    [['run', '--given', 'arc=1'], 'Its conditions test: arch.'],
  ])('%s exits with 2 and the candidates', ([name, ...flags], message) => {
    const {status, stderr} = warpdoc('explain', name, folder, ...flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test('a TileLang kernel runs where it is called, and has one launch', async () => {
  const files = {
    'a.py': `import tilelang
import tilelang.language as T
def make(n):
    @T.prim_func
    def fill(A):
        with T.Kernel(n, threads=64) as i:
            A[i] = 0
    return fill
def run(a, wanted):
    kernel = tilelang.compile(make(3))
    if wanted:
        kernel(a)
`,
  };
  expect((await askerOf(files))('run').runs).toEqual(['make.fill when wanted']);
  expect((await read(files)).launches).toMatchObject([{grid: 'n', threadsPerBlock: 64}]);
});

describe('what given values decide', () => {
  const python = (body) => askerOf({'a.py': `${TRITON}${body}`});

  test.each([
    [
      'an unsigned number wraps round',
      'void run(unsigned n) { if (n - 1 < 8) a<<<1,1>>>(); else b<<<1,1>>>(); }',
      {n: '0'},
      ['b'],
    ],
    [
      'a float is not divided as a whole number',
      'void run(float s) { if (s / 2 > 0) a<<<1,1>>>(); }',
      {s: '1'},
      ['a when s / 2 > 0'],
    ],
    [
      'a number in any notation',
      'void run(int n) { if (n == 16) a<<<1,1>>>(); else b<<<1,1>>>(); }',
      {n: '0x10'},
      ['a'],
    ],
    [
      'a parameter that unread code may set',
      'void run(int n) { parse(&n); if (n) a<<<1,1>>>(); }',
      {n: '0'},
      ['a when n′'],
    ],
  ])('%s', async (_, code, given, runs) => expect(await runsOf(code, given)).toEqual(runs));

  test.each([
    [
      'finally',
      'try:\n        if n: return up[(1,)](x)\n    finally:\n        down[(1,)](x)',
      {n: '1'},
      ['up', 'down'],
    ],
    ['match', 'match n:\n        case 1 | 2: up[(1,)](x)\n        case _: down[(1,)](x)', {n: '2'}, ['up']],
    ['a guard', 'match n:\n        case k if k > 5: up[(1,)](x)\n        case _: down[(1,)](x)', {n: '2'}, ['down']],
    ['an empty range', 'for i in range(n): up[(1,)](x)', {n: '0'}, []],
    ['0 is not None', 'if n is None: n = 8\n    if n > 0: up[(1,)](x)', {n: '0'}, []],
    [
      'a contiguous copy',
      'x = x.contiguous()\n    if x.dtype == torch.half: up[(1,)](x)',
      {'x.dtype': 'float16'},
      ['up'],
    ],
  ])('%s', async (_, body, given, runs) => {
    expect((await python(`def run(x, n):\n    ${body}\n`))('run', given).runs).toEqual(runs);
  });

  test('a refusal that a handler may catch ends only the try', async () => {
    const ask = await askerOf(`${KERNELS}
      void need(int n) { if (n > 4) throw "big"; }
      void run(int n) { try { need(n); a<<<1,1>>>(); } catch (...) { b<<<1,1>>>(); } c<<<1,1>>>(); }`);
    expect(ask('run', {n: '9'})).toMatchObject({runs: ['b when an exception is caught', 'c'], refused: []});
  });

  test('a forward pass records no backward pass of its own', async () => {
    const pass = (name, forward, kernel) =>
      `class ${name}(torch.autograd.Function):\n    @staticmethod\n    def forward(ctx, x): return ${forward}\n    @staticmethod\n    def backward(ctx, g): return ${kernel}[(1,)](g)\n`;
    const ask = await python(
      `${pass('In', 'x', 'up')}${pass('Out', 'In.apply(x)', 'down')}def run(x): return Out.apply(x)\n`,
    );
    expect(ask('run').runs).toEqual(['down (backward)']);
  });
});

describe('C', () => {
  const LAYERS = `struct Layer { void (*forward)(); }; struct Net { Layer* layers; };
    void first() { a<<<1,1>>>(); } void idle() {}
    Layer make() { Layer layer; layer.forward = first; return layer; }`;

  test.each([
    ['void run(Layer layer) { layer.forward(); }', ['a when …']],
    ['void run(Net net) { net.layers[0].forward(); }', ['a when …']],
    ['void step(Layer l) { l.forward(); } void run() { Layer l; l.forward = idle; step(l); b<<<1,1>>>(); }', ['b']],
  ])('a call through a field: %s', async (code, runs) => expect(await runsOf(`${LAYERS}\n${code}`)).toEqual(runs));

  test('a function whose header lies outside the folder', async () => {
    const ask = await askerOf({
      'net.c': '#include "api.h"\nvoid run(int n) { fill(n); }',
      'fill.cu': `#include "api.h"\n${KERNELS}\nextern "C" void fill(int n) { a<<<1,1>>>(); }`,
    });
    expect(ask('run').runs).toEqual(['a']);
  });

  test('a helper that handles an error asks nothing of a caller', async () => {
    const ask = await askerOf(`${KERNELS}
      void fail() { exit(1); }
      void check(cudaError_t status) { if (status != cudaSuccess) fail(); }
      void run() { a<<<1,1>>>(); check(cudaGetLastError()); }`);
    expect(ask('run').json.refusals).toEqual([]);
  });
});

describe('PyTorch', () => {
  const EXTENSION = `#include <torch/extension.h>\n${KERNELS}\n`;

  test('a backward pass has what its forward pass has saved', async () => {
    const ask = await askerOf({
      'a.py': `${TRITON}class Fn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, sparse):
        ctx.sparse = sparse
        up[(1,)](x)
    @staticmethod
    def backward(ctx, g):
        if ctx.sparse: down[(1,)](g)
def run(x, thin): return Fn.apply(x, thin)
`,
    });
    expect([ask('run').runs, ask('run', {thin: 'false'}).runs]).toEqual([['up', 'down (backward) when thin'], ['up']]);
  });

  test('the number of arguments chooses among overloaded bindings', async () => {
    const ask = await askerOf({
      'api.py': 'import ext\ndef run(x): ext.scale(x, 2)\n',
      'ext.cu': `${EXTENSION}void one(at::Tensor x) { a<<<1,1>>>(); } void two(at::Tensor x, int n) { b<<<1,1>>>(); }
        PYBIND11_MODULE(ext, m) { m.def("scale", &one); m.def("scale", &two); }`,
    });
    expect(ask('run').runs).toEqual(['b']);
  });

  test('RegisterOperators', async () => {
    const ask = await askerOf({
      'api.py': 'import torch\ndef run(x): torch.ops.demo.twice(x)\n',
      'ext.cu': `${EXTENSION}void first(at::Tensor x) { a<<<1,1>>>(); } void second(at::Tensor x) { b<<<1,1>>>(); }
        static auto registry = torch::RegisterOperators().op("demo::once", &first).op("demo::twice", &second);`,
    });
    expect(ask('run').runs).toEqual(['b']);
  });

  test("a tensor's typed pointer gives a kernel its argument", async () => {
    const ask = await askerOf(`${EXTENSION}template <class T> __global__ void fill(T* p) {}
      void run(at::Tensor t) { fill<<<1,1>>>(t.data_ptr<float>()); }`);
    expect(ask('run').runs).toEqual(['fill<float>']);
  });
});

describe('work that must end', () => {
  test('a recursive dispatch that passes on arguments of unknown types', async () => {
    const ask = await askerOf(`
      template <int N> __global__ void k() {}
      template <int N, class... Args> struct Try {
        static void go(int n, Args... args) { if (n == N) k<N><<<1,1>>>(); else Try<N + 1, Args...>::go(n, args...); } };
      template <class... Args> struct Try<4, Args...> { static void go(int n, Args... args) {} };
      template <class... Args> void start(int n, Args... args) { Try<1, Args...>::go(n, args...); }
      void run(int n, at::Tensor t) { auto size = t.size(0); start(n, size); }`);
    expect(ask('run', {n: '3'}).runs).toEqual(['k<3>']);
  });

  test('a field that is set from itself', async () => {
    const ask = await askerOf({
      'a.py': `${TRITON}class Data:
    def __init__(self): self.rows = torch.load("rows")
    def run(self, x):
        self.rows = self.rows.items()
        up[(1,)](x)
`,
    });
    expect(ask('run').runs).toEqual(['up']);
  });

  test('long messages in a lambda', async () => {
    const check =
      'if (bad) { std::stringstream s; s << 1 << 2 << 3 << 4; s << 5 << bad; throw std::runtime_error(s.str()); }';
    const code = `void run(int bad) { [&] { ${check.repeat(5)} a<<<1,1>>>(); }(); }`;
    expect(await runsOf(code, {bad: '0'})).toEqual(['a']);
  });
});

test('a feature is explained with the GPUs that have it', async () => {
  const explain = await askerOf({
    'a.cu': '__global__ void k() {\n#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#endif\n}',
  });
  expect(explain('k').text).toContain('`barrier on sm_80 and later`');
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

test.each(['TORCH_CHECK(n <= 100, "too many");', 'if (n > 100) throw std::runtime_error("too many");'])(
  'a value that `%s` refuses does not blame the #if around its caller',
  async (check) => {
    const explain = await askerOf({
      'a.cu': `__global__ void k() {}\nvoid go(int n) { ${check} k<<<1, 1>>>(); }\nvoid run(int n) {\n#ifdef GPU\ngo(n);\n#endif\n}`,
    });
    const {text} = explain('run', {n: '200'});
    expect(text).toMatch(/too many.*when `defined\(GPU\)`/);
    expect(text).not.toContain('not defined');
  },
);

test("a stub's name means the function that runs, and a class names the methods that do", async () => {
  const explain = await askerOf({
    'a.py': `import torch, triton\n@triton.jit\ndef k(x): pass\n@torch.jit._overload\ndef f(x): pass\ndef f(x): k[(1,)](x)
class Layer:\n    def forward(self, x): f(x)\n    def name(self): return 1`,
  });
  expect(explain('f').runs).toEqual(['k']);
  expect(explain('Layer').text).toContain('ask about: `Layer.forward`\n');
});

test("a tensor's device can be given as Python spells it", async () => {
  const explain = await askerOf({
    'a.cu': '__global__ void k() {}\nvoid run(at::Tensor x) { if (x.device().is_cuda()) k<<<1, 1>>>(); }',
  });
  expect(explain('run', {'x.is_cuda': 'false'}).runs).toEqual([]);
});
