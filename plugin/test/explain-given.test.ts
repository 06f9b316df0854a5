import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, KERNELS, runsOf, TRITON} from './explain';

describe('what given values decide', () => {
  const python = (body) => askerOf({'a.py': `${TRITON}${body}`});

  test.each([
    [
      'an unsigned number wraps round',
      'void run(unsigned n) { if (n - 1 < 8) a<<<1,1>>>(); else b<<<1,1>>>(); }',
      {n: '0'},
      ['b'],
    ],
    ['a float is not divided as a whole number', 'void run(float s) { if (s / 2 > 0) a<<<1,1>>>(); }', {s: '1'}, ['a']],
    [
      'floating-point literals',
      'void drop(float p) { if (p > 0.f) a<<<1,1>>>(); else b<<<1,1>>>(); } void run(float p) { drop(0.0f); drop(-0.5); drop(1.f - p); }',
      {p: '0.25'},
      ['b', 'b', 'a'],
    ],
    [
      'a whole number has lost its fraction',
      'void at(int n) { if (n == 0) b<<<1,1>>>(); } void run(float s) { int n = s; if (n == 0) a<<<1,1>>>(); at(s); }',
      {s: '0.5'},
      ['a when n == 0', 'b when n′ == 0'],
    ],
    [
      'a cast divides as a float',
      'void run(int n) { int blocks = ceil((float) n / 256); if (blocks > 1) a<<<1,1>>>(); else b<<<1,1>>>(); }',
      {n: '257'},
      ['a'],
    ],
    [
      'a float that unread code may set',
      'void run() { float s = 0.f; parse(&s); if (s > 0) a<<<1,1>>>(); }',
      {},
      ['a when s > 0'],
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
    [
      'Triton’s helpers',
      'if min(triton.next_power_of_2(n), 4096) == 128 and triton.cdiv(n, 64) == 2: up[(1,)](x)',
      {n: '100'},
      ['up'],
    ],
    ['a fraction', 'if int(n / 8) > 0 or n * 0.5 > 2: up[(1,)](x)', {n: '4'}, []],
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

test("a tensor's device can be given as Python spells it", async () => {
  const explain = await askerOf({
    'a.cu': '__global__ void k() {}\nvoid run(at::Tensor x) { if (x.device().is_cuda()) k<<<1, 1>>>(); }',
  });
  expect(explain('run', {'x.is_cuda': 'false'}).runs).toEqual([]);
});

test('a block that a caller gives is known in its tree', async () => {
  const ask = await askerOf(`__global__ void k() {}
void launch(dim3 block) { k<<<1, block>>>(); }
void run() { dim3 tile(16, 8, 1); launch(tile); launch(32); }`);
  expect(ask('run').json.runs.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([128, 32]);
});

describe('a comparison of something that is not known', () => {
  const LADDER = `struct P { int n; };
    template <int N> __global__ void k() {}
    void go(P& p) {
      if (p.n == 1) k<1><<<1, 32>>>(); else if (p.n == 2) k<2><<<1, 64>>>();
      else if (p.n == 3) k<3><<<1, 64>>>();
    }
    void run() { P p; fill(p); go(p); }`;

  test('goes by its written name, which can be given', async () => {
    expect(await runsOf(LADDER, {'p.n': '2'})).toEqual(['k<2>']);
  });

  test('tells a value that several rungs share by all of them', async () => {
    expect((await askerOf(LADDER))('run').text).toContain('threads: 32 when p.n == 1, 64 when p.n in (2, 3)');
  });

  test('does not repeat the earlier tests of a ladder', async () => {
    expect(await runsOf(LADDER)).toEqual(['k<1> when p.n == 1', 'k<2> when p.n == 2', 'k<3> when p.n == 3']);
  });
});

test.each(['at::Tensor& x', 'at::Tensor x'])('a value for %s says nothing of it once it is reshaped', async (param) => {
  const explain = await askerOf(`__global__ void k() {}
    void run(${param}) {
      TORCH_CHECK(x.stride(1) > 0);
      x = x.reshape({-1, 8}); if (x.stride(-1) != 1) x = x.contiguous();
      TORCH_CHECK(x.stride(1) == 1); k<<<1, 1>>>();
    }`);
  expect(explain('run', {'x.stride(1)': '137'})).toMatchObject({runs: ['k'], refused: []});
});

test('an autograd class is asked about by its apply, and its own answer points there', async () => {
  const explain = await askerOf({
    'a.py': `import torch, triton
@triton.jit
def k(x): pass
class Fn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): k[(1,)](x)
`,
  });
  expect(explain('Fn.apply').runs).toEqual(['k']);
  expect(explain('Fn').json.incomplete).toEqual(['it is a class, so ask about `Fn.forward`']);
});

const NESTED = `struct Inner { Inner(bool s) : sum(s) {} bool sum; };
struct Outer { Outer(const Inner& i, bool s) : sum(s), in(i) {} bool sum; Inner in; };
void encode(const Inner& config) { if (config.sum) a<<<1, 1>>>(); }
void pack(const Outer& config) { if (config.sum) b<<<1, 1>>>(); encode(config.in); }`;

test('a flag in a struct inside a struct settles its test', async () => {
  expect(await runsOf(`${NESTED} void run(bool sum) { pack(Outer(Inner(false), sum)); }`)).toEqual(['b when sum']);
});

test("a field of a field does not go by the name of the outer struct's own", async () => {
  const runs = await runsOf(`${NESTED} void run(bool* all, int i) { pack(Outer(Inner(all[i]), all[i + 1])); }`, {
    'config.sum': 'false',
  });
  expect(runs).toEqual(['a when config′.sum']);
});

test('an op takes values by the names in its schema', async () => {
  const ask =
    await askerOf(`${KERNELS} void f(at::Tensor t, bool asFloat) { if (asFloat) a<<<1, 1>>>(); else b<<<1, 1>>>(); }
    TORCH_LIBRARY(ns, m) { m.def("f(Tensor(a!) t, *, bool as_float=False) -> ()"); m.impl("f", f); }`);
  expect(ask('torch.ops.ns.f', {as_float: 'false'}).runs).toEqual(['b']);
});

test('a number chooses the overload of an op that takes no tensor', async () => {
  const files = {
    'a.cu': `${KERNELS} void f(at::Tensor n) { a<<<1, 1>>>(); } void f(int n) { b<<<1, 1>>>(); }
      PYBIND11_MODULE(ext, m) { m.def("f", py::overload_cast<at::Tensor>(&f)); m.def("f", py::overload_cast<int>(&f)); }`,
    'a.py': 'import ext\ndef run(n): ext.f(n)',
  };
  expect((await explainRun(files, {n: '64'})).runs).toEqual(['b']);
});

test('a struct that may come from either of two overrides keeps both', async () => {
  const code = `struct Options { int gpu; }; void start(Options o) { if (o.gpu == 1) a<<<1, 1>>>(); }
    struct Base { virtual Options make() = 0; }; void run(Base& base) { start(base.make()); }
    struct Cpu : Base { Options make() override { Options o{}; o.gpu = 0; return o; } };
    struct Gpu : Base { Options make() override { Options o{}; o.gpu = 1; return o; } };`;
  expect(await runsOf(code)).toEqual(['a when type(base) == Gpu']);
});

test("a value for a parameter does not settle another object's field of that name", async () => {
  const code = `struct P { int kind; }; P load();
    struct Model { P param; void predict() const { if (param.kind == 1) a<<<1, 1>>>(); } };
    void run(P param) { Model m; m.param = load(); m.predict(); if (param.kind == 0) b<<<1, 1>>>(); }`;
  expect(await runsOf(code, {'param.kind': '0'})).toEqual(['a when param′.kind == 1', 'b']);
});

test("a CUDA file takes CUDA's branch of a portable name", async () => {
  const code = `#ifdef __HIPCC__\n#define gpuDone hipSuccess\n#else\n#define gpuDone cudaSuccess\n#endif
    void run(int status) { if (status == gpuDone) a<<<1, 1>>>(); }`;
  expect(await runsOf(code, {status: 'cudaSuccess'})).toEqual(['a']);
});

test.each([
  [{'x.shape': '4,128'}, ['up', 'down']],
  [{'x.shape': '(4, 8)', 'x.dtype': 'half'}, []],
  [{'x.shape': '400,8', 'x.dtype': 'half'}, ['down']],
])('a whole shape and a type say more of a tensor: %j', async (given, runs) => {
  const code = `${TRITON}def run(x):
    rows, width = x.shape
    if width > 64 and x.dim() == 2: up[(1,)](x)
    if x.size(-1) > 64 or x.numel() * x.element_size() > 4096: down[(1,)](x)`;
  expect((await explainRun({'a.py': code}, given)).runs).toEqual(runs);
});

test.each([
  ['x.view(-1, x.shape[-1])', ['up', 'down']],
  ['x.view(x.shape[-1], -1)', ['up when x.view(128, -1).shape[-1] > 64', 'down']],
  ['torch.empty_like(x)', ['up', 'down']],
  ['torch.empty_like(x, dtype=torch.float32)', ['up']],
  ['x.float()', ['up']],
  ['x.to(torch.bfloat16)', ['up']],
  ['torch.empty((2, x.shape[0]), dtype=x.dtype, device=x.device)', ['down']],
])('%s has its sizes and its type from how it is made', async (made, runs) => {
  const code = `${TRITON}def inner(y):
    if y.shape[-1] > 64: up[(1,)](y)
    if y.dtype == torch.float16: down[(1,)](y)
def run(x):
    assert x.dtype != torch.int8
    inner(${made})`;
  expect((await explainRun({'a.py': code}, {'x.shape': '4,128', 'x.dtype': 'float16'})).runs).toEqual(runs);
});

describe('in Python', () => {
  const runs = async (code, given) => (await explainRun({'a.py': `${TRITON}${code}`}, given)).runs;

  test.each(['rows, width, groups = *x.shape, 1', 'groups, rows, width = 1, *x.shape', 'rows, width = x.size()'])(
    '%s takes the width from the tensor',
    async (statement) => {
      const code = `def run(x):\n    ${statement}\n    if width > 512: up[(1,)](x)`;
      expect(await runs(code, {'x.shape': '2048,4'})).toEqual([]);
      expect(await runs(code, {'x.shape': '4,2048'})).toEqual(['up']);
    },
  );

  test('a given value leaves a callee’s parameter of that name alone', async () => {
    const code = `def step(x, keep):
    if keep: up[(1,)](x)
    if x.is_cuda: down[(1,)](x)
def run(x, y, keep, other):
    assert x.is_cuda
    step(x, keep); step(y, True); step(x, other)`;
    expect(await runs(code, {keep: 'false', 'x.is_cuda': 'true'})).toEqual([
      'down',
      'up',
      'down when y.is_cuda',
      'up when other',
      'down',
    ]);
  });

  test('a tensor of which something is given is not None', async () => {
    const code = `def run(x, bias=None):\n    if bias is not None and bias.ndim == 1: up[(1,)](x)`;
    expect(await runs(code, {'bias.ndim': '1'})).toEqual(['up']);
    expect(await runs(code, {bias: 'true', 'bias.shape': '8'})).toEqual(['up']);
    expect(await runs(code, {bias: 'none'})).toEqual([]);
  });

  test('a flag that is cleared under a test of a module’s value', async () => {
    const code = `IS_NPU = probe()
def run(x, n):
    short = x.shape[1] <= 4096
    if IS_NPU and short and n > 65535: short = False
    if short: up[(1,)](x)`;
    expect(await runs(code, {'x.shape[1]': '128', n: '2'})).toEqual(['up']);
    expect(await runs(code, {'x.shape[1]': '128'})).toEqual(['up when not IS_NPU or n ≤ 65535']);
  });

  test('an option among the keywords has its default where the caller gives none', async () => {
    const code = `def step(x, **options):\n    if options.get("gate", False): up[(1,)](x)\n    else: down[(1,)](x)
def run(x): step(x); step(x, gate=True)`;
    expect(await runs(code)).toEqual(['down', 'up']);
  });

  test('a view keeps the size that it is given', async () => {
    const code = `def run(x):\n    x = x.view(-1, x.shape[-1])\n    width = x.shape[-1]\n    if width > 512: up[(1,)](x)`;
    expect(await runs(code, {'x.shape[-1]': '1024'})).toEqual(['up']);
  });

  test('a forward pass with no kernel still decides for its backward pass', async () => {
    const code = `def plan(x): return x, x.shape[1] <= 4096
class Op(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        y, ctx.short = plan(x)
    @staticmethod
    def backward(ctx, dy):
        if ctx.short: up[(1,)](dy)
def run(x): Op.apply(x)`;
    expect(await runs(code, {'x.shape[1]': '8'})).toEqual(['up (backward)']);
  });
});

test('a string that unread code may have filled settles no test in a callee', async () => {
  const code = `void step(std::string mode) { if (mode == "fast") a<<<1,1>>>(); else b<<<1,1>>>(); }
    void run() { std::string mode = "fast"; parse(&mode); step(mode); }`;
  expect((await runsOf(code)).map((run) => run[0])).toEqual(['a', 'b']);
});

test('a tensor that C++ makes with options of its own need not have its model’s type', async () => {
  const code = `void step(at::Tensor t) { if (t.scalar_type() == at::kHalf) a<<<1,1>>>(); }
    void run(at::Tensor x, at::TensorOptions options) { step(x); step(at::empty_like(x, options)); }`;
  expect(await runsOf(code, {'x.dtype': 'float16'})).toEqual(['a', expect.stringMatching(/^a when /)]);
});
