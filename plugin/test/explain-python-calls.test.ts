import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, KERNELS, TRITON} from './explain';
import {read} from './read';

const EXPORTED = {'k.cu': `${KERNELS}\nextern "C" void crun() { a<<<1, 1>>>(); }`};

describe('a Python call reaches its kernel', () => {
  const WRAPPER = `import ctypes
class Native:
    def __init__(self, lib): self._lib = lib
    def __getattr__(self, name): return getattr(self._lib, name)
lib = Native(ctypes.CDLL("k.so"))
`;

  test.each(['lib.crun()', 'fn = lib.crun; fn()'])('through a class that wraps a loaded library: %s', async (call) => {
    const files = {...EXPORTED, 'ext.py': WRAPPER, 'api.py': `from ext import lib\ndef run():\n    ${call}\n`};
    expect((await explainRun(files)).runs).toEqual(['a']);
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
    expect((await explainRun(files)).runs).toEqual(['up']);
  });

  test('past a loop that walks a tree of unknown objects', async () => {
    const step = '        if node.a: node = node.parent\n        if node.b: node = node.children[0].next()\n';
    const code = `${TRITON}def run(x):\n    node = make(up)\n    while node:\n${step.repeat(8)}    down[(1,)](x)\n`;
    expect((await explainRun({'a.py': code})).runs).toContain('down');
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

describe('PyTorch', () => {
  const EXTENSION = `#include <torch/extension.h>\n${KERNELS}\n`;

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

test("a method of an op's result does not run the op again", async () => {
  const ask = await askerOf({
    'ops.cu': '__global__ void k() {} void dim() { k<<<1,1>>>(); } TORCH_LIBRARY(photo, m) { m.def("dim", dim); }',
    'api.py': 'import torch\ndef run():\n    out = torch.ops.photo.dim()\n    return out.sum()',
  });
  expect(ask('run').runs).toEqual(['k']);
});

describe('names that stand for another function', () => {
  const MODULE = `${TRITON}
class Up(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
def plain(x): down[(1,)](x)
lift = Up.apply
lower = plain
class Base(torch.nn.Module):
    def forward(self, x): lift(x)
class Heir(Base): pass
class Idle(Base):
    def forward(self, x): return x
`;

  test('a variable is explained as the function that it holds', async () => {
    const explain = await askerOf({'a.py': MODULE});
    expect([explain('lift').runs, explain('lower').runs]).toEqual([['up'], ['down']]);
  });

  test('a class points to an inherited method, unless it overrides it', async () => {
    const explain = await askerOf({'a.py': MODULE});
    expect(explain('Heir').text).toContain('ask about: `Heir.forward`');
    expect(explain('Idle').text).not.toContain('ask about');
  });
});

test('a call into a module of the project that is missing is said not to be followed', async () => {
  const {json} = await explainRun({
    'pkg/a.py': `${TRITON}from .gone import pack\ndef run(x):\n    pack(x.view(-1).float())\n    up[(1,)](x)\n`,
  });
  expect(json.incomplete).toEqual(['`.gone.pack` is imported from a module that was not found (pkg/a.py:8)']);
});

const TRAINS = '__global__ void k() {}\nextern "C" void train() { k<<<1, 1>>>(); }';

test.each([
  'from ctypes import *\nlib = CDLL("liba.so")',
  `from ctypes import CDLL\nfrom os import path\nhere = path.dirname(path.abspath(__file__))
if path.exists(path.abspath(path.join(here, 'a.so'))): found = path.abspath(path.join(here, 'a.so'))
else: found = path.join(here, 'lib', 'a.so')
if path.exists(found): lib = CDLL(found)
else: lib = CDLL(path.join(here, '../build', path.basename(found)))`,
  'from torch.utils.cpp_extension import load_inline\nlib = load_inline("m", [], [open("a.cu").read()], ["train"])',
])('a library is followed however it is loaded: %#', async (start) => {
  expect((await explainRun({'a.cu': TRAINS, 'a.py': `${start}\ndef run(): lib.train()`})).runs).toEqual(['k']);
});

test("a call of TensorFlow's op is said not to be followed", async () => {
  const code = 'import tensorflow as tf\nops = tf.load_op_library("a.so")\ndef run(x): ops.blur(x)';
  expect((await explainRun({'a.cu': TRAINS, 'a.py': code})).json.incomplete).toEqual([
    expect.stringContaining('TensorFlow'),
  ]);
});

test('an inherited method is found though C++ has a class of that name', async () => {
  const python = `${TRITON}class Base:\n    def act(self, x): up[(1,)](x)\nclass Pose(Base): pass`;
  expect((await askerOf({'a.h': 'struct Pose { int x; };', 'a.py': python}))('Pose.act').runs).toEqual(['up']);
});

describe('a kernel is not lost', () => {
  const LAYER = 'class Own(torch.nn.Module):\n    def forward(self, x): up[(1,)](x)\n';

  test.each(['lambda x: x', 'other.Layer()'])('where a field may hold a layer or `%s`', async (other) => {
    const code = `${TRITON}import other\n${LAYER}def make(plain):\n    if plain: return ${other}\n    return Own()
class Net:\n    def __init__(self, plain): self.layer = make(plain)\n    def run(self, x): return self.layer(x)`;
    expect((await explainRun({'a.py': code})).json.runs).toMatchObject([{name: 'up'}]);
  });

  test('where a factory makes a class around a function', async () => {
    const code = `${TRITON}def start(x): up[(1,)](x)\ndef make(step):\n    class Op(torch.autograd.Function):
        @staticmethod\n        def forward(ctx, x): return step(x)\n    return Op\nScan = make(start)\ndef run(x): return Scan.apply(x)`;
    expect((await explainRun({'a.py': code})).runs).toEqual(['up']);
  });

  test('where a base class is asked about by its name', async () => {
    const code = `${TRITON}class Base:\n    def step(self, x): raise NotImplementedError()\n    def run(self, x): self.step(x)
class Heir(Base):\n    def step(self, x): up[(1,)](x)`;
    expect((await askerOf({'a.py': code}))('Base.run').runs).toEqual(['up when type(self) == Heir']);
  });

  test.each([
    [
      'PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {',
      'from torch.utils.cpp_extension import load\next = load("e", ["a.cu"])',
    ],
    ['PYBIND11_PLUGIN(ext) { py::module m("ext");', 'import ext'],
  ])('behind a class of `%s`', async (block, start) => {
    const files = {
      'a.cu': `${KERNELS} struct Cell { void step() { a<<<1, 1>>>(); } };\n${block} py::class_<Cell>(m, "Cell").def("step", &Cell::step); }`,
      'a.py': `${start}\ndef run(): ext.Cell().step()`,
    };
    expect((await explainRun(files)).runs).toEqual(['a']);
  });
});

test('an object that is named like an extension is taken for the bound class that its file makes', async () => {
  const files = {
    'a.cu': `${KERNELS} struct Cell { void step() { a<<<1, 1>>>(); } };
      PYBIND11_MODULE(ext, m) { py::class_<Cell>(m, "Cell").def("step", &Cell::step); }`,
    'a.py':
      'import pool\ndef fill(module): pool.put(module.Cell())\ndef run():\n    cell_cuda = pool.take()\n    cell_cuda.step()',
  };
  expect((await explainRun(files)).runs).toEqual(['a']);
});

test('a function that calls very many lambdas is followed', async () => {
  const lambdas = Array.from({length: 70}, (_, i) => `lambda: ${i}`).join(', ');
  const code = `${TRITON}def each(*fns):\n    for fn in fns: fn()\ndef run(x):\n    each(${lambdas})\n    up[(1,)](x)`;
  expect((await explainRun({'a.py': code})).runs).toEqual(['up']);
});

test('an extension is followed through import_module', async () => {
  const files = {
    'a.cu': `${KERNELS} void scale() { a<<<1, 1>>>(); } PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("scale", &scale); }`,
    'a.py': 'import importlib\nfrom version import NAME\npkg = importlib.import_module(NAME)\ndef run(): pkg.scale()',
  };
  expect((await explainRun(files)).runs).toEqual(['a']);
});

test('a static method that is handed `ctx` gets its arguments in their places', async () => {
  const code = `${TRITON}class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, fast): return Scale.helper(ctx, x, fast)
    @staticmethod
    def helper(ctx, x, fast):
        if fast: up[(1,)](x)
def run(x, quick): return Scale.apply(x, quick)`;
  expect((await explainRun({'a.py': `import torch\n${code}`})).runs).toEqual(['up when quick']);
});

test('a value that is given for a parameter is not put in for a callee’s namesake', async () => {
  const files = {
    'a.cu': `${KERNELS} enum class Mode {Fast, Exact, Off};
      void step(Mode mode) { if (mode == Mode::Fast) a<<<1, 1>>>(); }
      PYBIND11_MODULE(ext, m) { m.def("step", &step); }`,
    'a.py': `import ext
def parse(mode):
    if mode == "quick": return ext.Mode.Fast
    elif mode == "slow": return ext.Mode.Exact
    elif mode == "off": return ext.Mode.Off
    else: raise ValueError(mode)
def run(mode, isPlain): ext.step(ext.Mode.Fast) if isPlain else ext.step(parse(mode))`,
  };
  expect((await explainRun(files, {isPlain: 'true'})).runs).toEqual(['a']);
  expect((await explainRun(files, {mode: 'quick', isPlain: 'false'})).runs).toEqual(['a']);
});

test('`apply` and a name for it show the backward pass, and `forward` does not', async () => {
  const explain = await askerOf({
    'a.py': `${TRITON}class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
    @staticmethod
    def backward(ctx, grad): down[(1,)](grad)
scale = Scale.apply`,
  });
  expect(['scale', 'Scale.apply', 'Scale.forward'].map((name) => explain(name).runs.length)).toEqual([2, 2, 1]);
  expect(explain('scale').text).toMatch(/backward/i);
});

describe('an op whose name is built', () => {
  const ext = `${KERNELS}
void sum_fw(int x) { a<<<1, 1>>>(); }
void max_fw(int x) { b<<<1, 1>>>(); }
void sum_bw(int x) { c<<<1, 1>>>(); }
PYBIND11_MODULE(ext, m) { m.def("sum_fw", &sum_fw); m.def("max_fw", &max_fw); m.def("sum_bw", &sum_bw); }`;
  const namesRunBy = async (code) =>
    (await explainRun({'ext.cu': ext, 'api.py': `import ext, os\n${code}`})).runs.map((run) => run.match(/^\w+/)[0]);

  test.each(['"{}_fw".format(kind)', 'f"{kind}_fw"', 'kind + "_fw"', '"%s_fw" % kind', 'os.getenv("KIND") + "_fw"'])(
    'may be any that fits %s',
    async (name) => {
      expect(await namesRunBy(`def run(x, kind): getattr(ext, ${name})(x)`)).toEqual(['a', 'b']);
    },
  );

  test.each([
    ['"max"', ['b']],
    ['kind', ['a', 'b']],
    ['os.getenv("KIND")', ['a', 'b']],
  ])('is settled as far as a caller says it: %s', async (kind, names) => {
    const code = `def reduce(x, kind): getattr(ext, f"{kind}_fw")(x)\ndef run(x, kind): reduce(x, ${kind})`;
    expect(await namesRunBy(code)).toEqual(names);
  });
});

test("a function's own import hides the module's, and only there", async () => {
  const module = (name) => `import triton\n@triton.jit\ndef ${name}(x): pass\ndef blur(x): ${name}[(1,)](x)`;
  const files = (body) => ({
    'old.py': module('down'),
    'new.py': module('up'),
    'a.py': `from new import blur\ndef legacy(x):\n    from old import blur\n    blur(x)\ndef run(x): ${body}`,
  });
  expect((await explainRun(files('blur(x)'))).runs).toEqual(['up']);
  expect((await explainRun(files('legacy(x)'))).runs).toEqual(['down']);
});

test.each([
  'cute.compile(Up(), x)(x)',
  'if x.dtype not in run.cache: run.cache[x.dtype] = cute.compile(Up(), x)\n    run.cache[x.dtype](x)',
  'cache = run.cache\n    cache[0] = cute.compile(Up(), x)\n    cache[0](x)',
])('what cute.compile returns runs its operator: %s', async (body) => {
  const operator = (name) => `class ${name}:
    @cute.jit
    def __call__(self, x): self.${name.toLowerCase()}(x).launch(grid=[1, 1, 1], block=[32, 1, 1])
    @cute.kernel
    def ${name.toLowerCase()}(self, x): pass\n`;
  const code = `import cutlass.cute as cute\n${operator('Up')}${operator('Down')}
def other(x):\n    other.cache[0] = cute.compile(Down(), x)\nother.cache = {}
def run(x):\n    ${body}\nrun.cache = {}`;
  expect((await explainRun({'a.py': code})).runs).toEqual([expect.stringMatching(/\bup\b/)]);
});

test.each(['Front(self.video)', 'Front(Video())', 'make(self.video)'])(
  'an object that a constructor keeps is followed from a field: %s',
  async (made) => {
    const code = `${TRITON}class Video:
    def adjust(self, x): up[(1,)](x)
class Graph:
    def __init__(self, video): self.video = video
    def update(self, x): self.video.adjust(x)
class Front:
    def __init__(self, video): self.graph = Graph(video)
    def step(self, x): self.graph.update(x)
def make(video): return Front(video)
class Slam:
    def __init__(self):
        self.video = Video()
        self.front = ${made}
    def run(self, x): self.front.step(x)`;
    expect((await explainRun({'a.py': code})).runs).toEqual(['up']);
  },
);

test.each([
  ['@own', 'def own(fn): return triton.jit(fn)'],
  ['@own("a")', 'def own(name):\n    def apply(fn): return triton.jit(debug=True)(rename(fn, name))\n    return apply'],
])("the project's own decorator %s may make a kernel", async (decorator, wrapper) => {
  const code = `import triton\n${wrapper}\n${decorator}\ndef up(x): pass\ndef run(x): up[(1,)](x)`;
  expect((await explainRun({'a.py': code})).runs).toEqual(['up']);
});

describe('an object keeps its class', () => {
  const fields = Array.from({length: 150}, (_, i) => `        self.size${i} = n * ${i} + n`).join('\n');
  const classOf = (name, kernel) =>
    `class ${name}:\n    def __init__(self, n):\n${fields}\n    def step(self, x): ${kernel}[(1,)](x)\n`;
  const CLASSES = `${TRITON}${classOf('Fast', 'up')}${classOf('Exact', 'down')}`;

  test('after the round of a loop that has made it', async () => {
    const body = `model = None
    for x in items:
        if model is None: model = Fast(2)
        else: model.step(x)`;
    expect((await explainRun({'api.py': `${CLASSES}def run(items):\n    ${body}\n`})).runs).toEqual([
      expect.stringMatching(/^up when model is not none/),
    ]);
  });

  test('in a choice of large objects', async () => {
    const files = {'api.py': `${CLASSES}def run(x, n, fast):\n    (Fast(n) if fast else Exact(n)).step(x)\n`};
    expect((await explainRun(files)).runs).toEqual(['up when fast', 'down when not fast']);
    expect((await explainRun(files, {fast: 'false'})).runs).toEqual(['down']);
  });
});

test.each([
  ['threading.Thread(target=work, args=(x, True)).start()', ['up']],
  ['multiprocessing.Process(target=work, args=[x, False]).start()', ['down']],
  ['threading.Thread(target=work, kwargs=x).start()', ['up when is_up', 'down when not is_up']],
  ['torch.multiprocessing.spawn(work, args=(True,), nprocs=2)', ['up']],
])('a thread or a process runs its function: %s', async (call, runs) => {
  const work = 'def work(x, is_up):\n    if is_up: up[(1,)](x)\n    else: down[(1,)](x)\n';
  const code = `import multiprocessing, threading\n${TRITON}${work}def run(x):\n    ${call}\n`;
  expect((await explainRun({'api.py': code})).runs).toEqual(runs);
});

test('a function that a later import may replace is either', async () => {
  const files = {
    'fast.py': `${TRITON}def step(x): down[(1,)](x)\n`,
    'api.py': `${TRITON}def step(x): up[(1,)](x)\nif FAST:\n    from fast import step\ndef run(x): step(x)\n`,
  };
  expect((await explainRun(files)).runs.map((run) => run.split(' ')[0])).toEqual(['up', 'down']);
});

test("`super()` gives a base's method the caller's own object", async () => {
  const code = `${TRITON}class Base:
    def step(self, x):
        if self.size > 1: up[(1,)](x)
class Heir(Base):
    def step(self, x): down[(1,)](x)
    def run(self, x): super().step(x)\n`;
  expect((await explainRun({'api.py': code})).runs).toEqual(['up when self.size > 1']);
});

test('a function that calls an op, and goes to code that is not read, may run', async () => {
  const files = {
    'k.cu': `${KERNELS}\nvoid start() { a<<<1, 1>>>(); }\nPYBIND11_MODULE(ext, m) { m.def("start", &start); }`,
    'api.py': 'import ext, pool\ndef run(x):\n    def each(item): ext.start()\n    pool.visit(each, x)\n',
  };
  expect((await explainRun(files)).text).toContain('each is passed to');
});

test('a star import brings the libraries that its module has imported', async () => {
  const files = {
    'steps.py': 'import warp as wp\n@wp.kernel\ndef step(a: wp.array(dtype=float)): pass\n',
    'api.py':
      'from steps import *\ndef run(a):\n    @wp.kernel\n    def inner(): pass\n    wp.launch(step, 1)\n    wp.launch(inner, 1)\n',
  };
  expect((await explainRun(files)).runs).toEqual(['step', 'run.inner']);
});

test('`typing.cast` gives back what it is given', async () => {
  const code = `import typing\n${TRITON}def start(x): up[(1,)](x)\nalias = typing.cast(object, start)\ndef run(x): alias(x)\n`;
  expect((await explainRun({'api.py': code})).runs).toEqual(['up']);
});

test("JAX's `triton_call` launches its kernel", async () => {
  const code = `import jax_triton\n${TRITON}def run(x): jax_triton.triton_call(x, kernel=up, grid=(4,), out_shape=x)\n`;
  expect((await explainRun({'api.py': code})).runs).toEqual(['up']);
});

test("a thread's error does not end its caller", async () => {
  const code = `import threading\n${TRITON}def work():\n    up[(1,)](0)\n    raise SystemExit
def run(x):\n    threading.Thread(target=work).start()\n    down[(1,)](x)\n`;
  expect(await explainRun({'api.py': code})).toMatchObject({runs: ['up', 'down'], refused: []});
});

test('a script in a package imports the module beside it, and not a namesake far away', async () => {
  const files = {
    'app/__init__.py': '',
    'app/api.py': 'from steps import start\ndef run(x): start(x)\n',
    'app/steps.py': `${TRITON}def start(x): up[(1,)](x)\n`,
    'old/steps.py': `${TRITON}def start(x): down[(1,)](x)\n`,
  };
  expect((await explainRun(files)).runs).toEqual(['up']);
});
