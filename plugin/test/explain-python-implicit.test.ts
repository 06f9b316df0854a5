import {describe, expect, test} from 'vitest';
import {explainRun, TRITON} from './explain';

describe('a property', () => {
  const ask = async (code) =>
    (
      await explainRun({
        'a.py': `${TRITON}
class Layer:
    @property
    def fast(self): return self.width > 4
    @property
    def kernel(self): return up
    @functools.cached_property
    def table(self): down[(1,)](0)
    @property
    def size(self): return unknown()
    @size.setter
    def size(self, value): up[(1,)](value)
    def run(self, x):
        ${code}
`,
      })
    ).runs;

  test.each([
    ['(up if self.fast else down)[(1,)](x)', ['up when self.width > 4', 'down when self.width ≤ 4']],
    ['self.kernel[(1,)](x)', ['up']],
    ['return self.table', ['down']],
    ['self.size = 3', ['up']],
    ['self.table = 3', []],
  ])('%s', async (code, runs) => expect(await ask(code)).toEqual(runs));
});

test.each([
  [
    'a subscript',
    `
class T:
    def __getitem__(self, k): up[(1,)](k)
def run(x): T()[3]
`,
    ['up'],
  ],
  [
    'an assignment to a subscript',
    `
class T:
    def __setitem__(self, k, v): up[(1,)](k)
def run(x):
    t = T()
    t[3] = 1
`,
    ['up'],
  ],
  [
    'an operator',
    `
class T:
    def __matmul__(self, o): up[(1,)](o)
def run(x): T() @ x
`,
    ['up'],
  ],
  [
    'an operator that assigns',
    `
class T:
    def __iadd__(self, o):
        up[(1,)](o)
        return self
def run(x):
    t = T()
    t += x
`,
    ['up'],
  ],
  [
    'a `with`',
    `
class T:
    def __enter__(self): up[(1,)](0)
    def __exit__(self, *a): down[(1,)](0)
def run(x):
    with T(): side[(1,)](x)
`,
    ['up', 'side', 'down'],
  ],
  [
    'a loop over an object',
    `
class C:
    def __iter__(self):
        side[(1,)](0)
        return iter([1])
def run(x):
    for _ in C(): up[(1,)](x)
`,
    ['side', 'up'],
  ],
  [
    '`map`',
    `
def g(x): up[(1,)](x)
def run(x): list(map(g, [1]))
`,
    ['up'],
  ],
  [
    '`getattr` with a known name',
    `
class C:
    def go_a(self): up[(1,)](0)
    def go_b(self): down[(1,)](0)
def run(x): getattr(C(), 'go_' + 'b')()
`,
    ['down'],
  ],
  [
    'a negative subscript',
    `
def run(x): [up, down][-1][(1,)](x)
`,
    ['down'],
  ],
  [
    'a generator',
    `
def g():
    yield up
    yield down
def run(x):
    for k in g(): k[(1,)](x)
`,
    ['up', 'down'],
  ],
  [
    '`__post_init__`',
    `
import dataclasses
@dataclasses.dataclass
class C:
    n: int = 1
    def __post_init__(self):
        self.n = 5
        side[(1,)](0)
def run(x):
    if C(1).n == 5: up[(1,)](x)
    else: down[(1,)](x)
`,
    ['side', 'up', 'down'],
  ],
  [
    'a list that a callee fills',
    `
def fill(l): l.append(1)
def run(x):
    l = []
    fill(l)
    if l: up[(1,)](x)
    else: down[(1,)](x)
`,
    ['up', 'down'],
  ],
  [
    '`singledispatch`',
    `
import functools
@functools.singledispatch
def g(x): up[(1,)](x)
@g.register
def _(x: int): down[(1,)](x)
def run(x): g(1)
`,
    ['up', 'down'],
  ],
])('%s leads to its kernels', async (_, code, expected) => {
  const {json} = await explainRun({'a.py': `${TRITON}@triton.jit\ndef side(x): pass${code}`});
  expect(json.runs.map(({name}) => name)).toEqual(expected);
});

test.each([
  ['made', 'def run(x): outer(x, Cache())', ['up']],
  ['annotated', 'def run(x, cache: Cache): outer(x, cache)', ['up']],
  ['of another class', 'def run(x): outer(x, Idle())', []],
])("a method of a parameter is its caller's object's: %s", async (_, code, expected) => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}
class Cache:
    def update(self, x): up[(1,)](x)
class Idle:
    def update(self, x): pass
def inner(x, cache): cache.update(x)
def outer(x, cache): inner(x, cache)
${code}`,
  });
  expect(runs).toEqual(expected);
});

test.each([
  [
    'a class that is passed on',
    'class P(Function):\n    @staticmethod\n    def forward(ctx, x): f(x)\ndef go(op, x): op.apply(x)\ndef run(x): go(P, x)',
  ],
  [
    "an heir's attribute",
    'class B:\n    def go(self, x): self.fn(x)\nclass D(B):\n    fn, n = staticmethod(f), 1\ndef run(x): D().go(x)',
  ],
])('%s leads to its kernel', async (_, code) => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}from torch.autograd import Function\ndef f(x): up[(1,)](x)\n${code}`,
  });
  expect(runs).toEqual(['up']);
});

test("an heir's attribute may be an op", async () => {
  const {runs} = await explainRun({
    'a.cu':
      '__global__ void k() {}\nvoid expm() { k<<<1, 1>>>(); }\nPYBIND11_MODULE(backend, m) { m.def("expm", &expm); }',
    'a.py':
      'import backend\nclass Op:\n    @classmethod\n    def go(cls): cls.op()\nclass Exp(Op):\n    op = backend.expm\nclass Log(Op):\n    op = backend.logm\ndef run(): Exp.go()',
  });
  expect(runs).toEqual(['k']);
});

test.each([
  [
    'a `with` that returns',
    'class M:\n    def __enter__(self): pass\n    def __exit__(self, *error): down[(1,)](0)\ndef run(x):\n    with M():\n        up[(1,)](x)\n        return x',
    ['up', 'down'],
  ],
  [
    'a `with` that breaks',
    'class M:\n    def __enter__(self): pass\n    def __exit__(self, *error): down[(1,)](0)\ndef run(x):\n    while True:\n        with M():\n            up[(1,)](x)\n            break',
    ['up', 'down'],
  ],
  [
    'a generator that raises at its end',
    'def items():\n    yield 1\n    raise ValueError("empty")\ndef run(x):\n    up[(1,)](next(items()))',
    ['up'],
  ],
  [
    '`+=` on a subscript',
    'class V:\n    def __getitem__(self, i): up[(1,)](i)\n    def __setitem__(self, i, v): down[(1,)](v)\ndef run():\n    v = V()\n    v[0] += 1',
    ['up', 'down'],
  ],
  ['a sign', 'class V:\n    def __neg__(self): up[(1,)](0)\ndef run(): return -V()', ['up']],
  [
    'a parameter with a fallback',
    'class Cache:\n    def update(self, x): up[(1,)](x)\ndef step(x, cache=None):\n    if cache is None: cache = {}\n    cache.update(x)\ndef run(x): step(x, Cache())',
    ['up'],
  ],
  [
    'the items of a parameter',
    'class Cache:\n    def update(self, x): up[(1,)](x)\ndef step(x, caches):\n    for cache in caches: cache.update(x)\ndef run(x): step(x, [Cache()])',
    ['up'],
  ],
  [
    "a module's own subscript",
    'class Layer(torch.nn.Module):\n    def forward(self, x): up[(1,)](x)\nclass Net(torch.nn.Module):\n    def __init__(self): self.layers = torch.nn.ModuleList([Layer()])\n    def __getitem__(self, i): return self.layers[i]\n    def forward(self, x): self[0](x)\ndef run(x): Net()(x)',
    ['up'],
  ],
  [
    "a module's own iterator",
    'class Layer(torch.nn.Module):\n    def forward(self, x): up[(1,)](x)\nclass Net(torch.nn.Module):\n    def __init__(self): self.layers = torch.nn.ModuleList([Layer()])\n    def __iter__(self): return iter(self.layers)\n    def forward(self, x):\n        for layer in self: layer(x)\ndef run(x): Net()(x)',
    ['up'],
  ],
])('%s runs what Python does', async (_, code, expected) => {
  const {runs} = await explainRun({'a.py': TRITON + code});
  expect(runs.map((run) => run.split(' ')[0])).toEqual(expected);
});

test.each(['pop()', 'reverse()', 'remove(down)'])(
  'after `%s`, an index may give any item of the list',
  async (change) => {
    const {runs} = await explainRun({
      'a.py': `${TRITON}def run(x):\n    all = [up, down]\n    all.${change}\n    all[-1][(1,)](x)`,
    });
    expect(runs.map((run) => run.split(' ')[0])).toContain('up');
  },
);

test.each(['self.__class__.op(x)', 'type(self).op(x)', 'type(self)().op(x)'])('`%s` calls the class', async (call) => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}class Group:\n    @classmethod\n    def op(cls, x): up[(1,)](x)\n    def run(self, x): ${call}`,
  });
  expect(runs).toEqual(['up']);
});

test('what follows a `with` that may return is no alternative to its block', async () => {
  const {text} = await explainRun({
    'a.py': `${TRITON}def run(n):\n    with torch.cuda.device(0):\n        if n == 0: return\n        up[(1,)](n)\n    down[(1,)](n)`,
  });
  expect(text).toMatch(/up[^]*down/);
  expect(text).not.toContain('otherwise');
});

test.each([
  ['a method', 'class B(A):\n    @staticmethod\n    def fn(x): down[(1,)](x)\ndef run(x): B.go(x)'],
  ['a store', 'class B(A):\n    @classmethod\n    def setup(cls): cls.fn = lower\ndef run(x): B.go(x)'],
  [
    'a store in a base',
    'class B:\n    fn = raise_\n    @classmethod\n    def setup(cls): cls.fn = lower\n    @classmethod\n    def go(cls, x): cls.fn(x)\nclass D(B): fn = raise_\ndef run(x): B.go(x)',
  ],
])("%s may replace a class's attribute", async (_, code) => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}def raise_(x): up[(1,)](x)\ndef lower(x): down[(1,)](x)
class A:\n    fn = raise_\n    @classmethod\n    def go(cls, x): cls.fn(x)\nclass C(A): fn = raise_\n${code}`,
  });
  expect(runs.map((run) => run.split(' ')[0])).toContain('down');
});

test('a method that is called on its class takes its object as an argument', async () => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}class A:\n    def work(self, x, fast=False):\n        if fast: up[(1,)](x)\n        else: down[(1,)](x)
    def run(self, x): type(self).work(self, x)`,
  });
  expect(runs).toEqual(['down']);
});
