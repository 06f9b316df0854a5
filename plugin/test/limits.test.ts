import {expect, test, vi} from 'vitest';
import {read} from './read';

const doubling = Array.from({length: 40}, (_, i) => `#define M${i + 1} M${i} M${i}`).join('\n');

test.each([
  ['a huge table', 'b.cu', `int t[] = {${'1,'.repeat(2_600_000)}};`, 'maxFileBytes'],
  ['nested braces', 'b.cu', `void f() ${'{'.repeat(10_000)}${'}'.repeat(10_000)}`, 'maxNesting'],
  ['nested templates', 'b.cu', `${'A<'.repeat(10_000)}int${'>'.repeat(10_000)} x;`, 'maxNesting'],
  ['nested Python', 'b.py', `x = ${'['.repeat(10_000)}${']'.repeat(10_000)}`, 'maxNesting'],
  ['nested conditions', 'b.cu', '#if A\n'.repeat(10_000), 'maxNesting'],
  ['macros that double', 'b.cu', `#define M0 x;\n${doubling}\nM40`, 'maxMacroTokens'],
  ['a binary file', 'b.cu', Buffer.from([127, 69, 76, 70, 0, 0, 1]), 'binary'],
  ['unclosed comments', 'b.cu', '/* a\n'.repeat(20_000), 'never closed'],
])('%s: the file gets a diagnostic and the rest is documented', async (_, name, content, message) => {
  const model = await read({'a.cu': '__global__ void k() {}', [name]: content});
  expect(model.diagnostics.slice(0, 1)).toMatchObject([{file: name, message: expect.stringContaining(message)}]);
  expect(model.symbol('k').role).toBe('kernel');
});

test.each([
  ['a.cu', (i) => `__global__ void k${i}(int a, char d) { a = a ? d ^ d : ~a; }`],
  ['a.py', (i) => `def f${i}(a): return a`],
])(
  'the steps that %s may take are counted, whatever the clock says and whatever was read before',
  async (name, line) => {
    const files = {[name]: Array.from({length: 200}, (_, i) => line(i)).join('\n')};
    const isSkipped = async (maxParseSeconds) =>
      (await read(files, {maxParseSeconds})).diagnostics.some(({message}) => message.includes('maxParseSeconds'));
    const limits = Array.from({length: 12}, (_, i) => 2 ** -i);
    const verdicts = async () => {
      const found = [];
      for (const limit of limits) found.push(await isSkipped(limit));
      return found;
    };
    const calm = await verdicts();
    expect([calm[0], calm.at(-1)]).toEqual([false, true]);
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 60_000));
    expect(await verdicts().finally(() => clock.mockRestore())).toEqual(calm);
  },
);

test('cycles of includes, imports, calls, aliases, bases and macros end', async () => {
  const model = await read({
    'a.cuh':
      '#include "b.cuh"\n#define X Y\n#define Y X\nusing P = Q; using Q = P;\nstruct S : T {}; struct T : S {};\n__device__ void f(float* p, P q, S s) { s.m(); g(p, X); }',
    'b.cuh':
      '#include "a.cuh"\nconst int u = v, v = u;\n__device__ void g(float* p, int n) { f(p, 0, {}); __syncthreads(); }\n__global__ void k(float* p) { __shared__ int s[u]; f(p, 0, {}); }',
    'c.py': 'from d import z\nz()',
    'd.py': 'from c import z',
  });
  expect(model.symbol('k').uses).toEqual(['barrier']);
});

const lines = (count, write) => Array.from({length: count}, (_, i) => write(i)).join('\n');

test.each([
  ['a line of 1 MB', `//${' '.repeat(1_000_000)}a`],
  [
    'a comment of deeply nested markup',
    `/** ${'<b>'.repeat(5000)}a${'</b>'.repeat(5000)}\n\n${'> '.repeat(10_000)}a */`,
  ],
  ['a chain of 3,000 calls', lines(3000, (i) => `__device__ void f${i}(int* p) { f${i + 1}(p); }`)],
  ['2,000 overloads', lines(2000, (i) => `struct S${i} {}; __device__ void f(S${i} s) { f(q); }`)],
])('%s is read', async (_, source) => {
  const model = await read(`${source}\n__global__ void k() {}`);
  expect([model.diagnostics, model.symbol('k').role]).toEqual([[], 'kernel']);
});

const NUMBA = 'from numba import cuda\n';
const JITTED = `${NUMBA}@cuda.jit\ndef k(a): pass\n`;

test.each([
  [
    'a package that star-imports its own subpackage',
    {
      'p/__init__.py': 'from p.core.types import *',
      'p/core/__init__.py': 'from .types import *',
      'p/core/types/__init__.py': JITTED,
      'run.py': 'from p import *\nprint(len([]))\nk[1, 1](0)',
    },
  ],
  [
    'modules that all star-import each other',
    Object.fromEntries(
      Array.from({length: 12}, (_, i) => [
        `m${i}.py`,
        `${lines(12, (j) => `from m${j} import *`)}\n${i === 11 ? JITTED : i === 0 ? 'print()\nk[1, 1](0)' : ''}`,
      ]),
    ),
  ],
  [
    'imports that make a name longer at each turn',
    {
      'p/__init__.py': 'from p.a import a, b\nfrom p.b import a, b\nfrom p.a.b import a',
      'run.py': `import p\n${JITTED}p.a.f()\nk[1, 1](0)`,
    },
  ],
  [
    'variables that are assigned to each other',
    `__global__ void k() {}\nvoid f(int n) { auto a = k, b = k; ${lines(20, (i) => `if (n == ${i}) { a = b; b = a; }`)} a<<<1, 1>>>(); }`,
  ],
  [
    'a variable that is wrapped in many branches',
    {'a.py': `${JITTED}def f(n):\n  g = k\n${lines(12, (i) => `  if n == ${i}: g = cuda.jit(g)`)}\n  g[1, 1](n)`},
  ],
  [
    'tables of tables',
    `__global__ void k() {}\nauto t0 = k;\n${lines(5, (i) => `void* t${i + 1}[] = {${`t${i},`.repeat(80)}};`)}\nvoid f(int n) { cudaLaunchKernel(t5[n], 1, 1, 0); }`,
  ],
])('a launch is found through %s', async (_, files) => {
  expect((await read(files)).launched).toEqual([expect.stringMatching(/^k:\d+$/)]);
});

test('a namespace alias that is named as its target starts leads to that target', async () => {
  const branches = lines(4, (i) => `#${i > 0 ? 'el' : ''}if SM == ${i}\nnamespace arch = arch::sm${i};`);
  const model = await read(
    `${lines(4, (i) => `namespace arch::sm${i} { __device__ void sync() {} }`)}\nnamespace app {\n${branches}\n#endif\n__global__ void k() { arch::sync(); } }`,
  );
  expect(model.callsOf('app::k')).toEqual([0, 1, 2, 3].map((i) => `arch::sm${i}::sync:${i + 1}?`));
});

test('a method that is inherited along many paths is one callee', async () => {
  const bases = (i) => `(A${i}, B${i}, C${i})`;
  const model = await read({
    'a.py': `${JITTED}class A0:\n  def m(self): pass\n${lines(30, (i) => [...'ABC'].map((name) => `class ${name}${i + 1}${bases(i)}: pass`).join('\n'))}\ndef f(): A30().m()`,
  });
  expect(model.callsOf('f')).toEqual(['A0.m:5']);
});

test('a type is inferred through helpers that each call the next many times', async () => {
  const helper = (i) =>
    `@cuda.jit(device=True)\ndef f${i}(a):\n${i < 7 ? lines(30, () => `  f${i + 1}(a)`) : '  a[0, 0] = 1'}`;
  const model = await read({'a.py': `${NUMBA}${lines(8, helper)}\n@cuda.jit\ndef k(a): f0(a)`});
  expect(model.symbol('k').params[0].inferredType).toBe('array[:, :]');
});

test('constants that each use the last many times are worked out', async () => {
  const next = (i) =>
    `const int a${i + 1} = ((a${i} * a${i}) * (a${i} * a${i})) * ((a${i} * a${i}) * (a${i} * a${i}));`;
  const kernels = lines(50, (i) => `__global__ void k${i}() { __shared__ int s[a${i === 0 ? 5 : 30}]; }`);
  expect((await read(`const int a0 = 1;\n${lines(30, next)}\n${kernels}`)).symbol('k0').sharedBytes).toBe(4);
});

test('a host call with too many candidates leaves a gap', async () => {
  const overloads = Array.from({length: 14}, (_, i) => `void go(lib::T${i} x) { k<<<1, 1>>>(); }`).join('\n');
  const {symbol} = await read(`__global__ void k() {}\n${overloads}\nvoid run() { go(lib::make()); }`);
  expect(symbol('run').incomplete.runs).toContain('too many functions');
});

test('in a large Python package, what leads to a kernel is still followed, also through a class and a table', async () => {
  const model = await read({
    'kernels.py': 'import triton\n@triton.jit\ndef scale(x):\n    pass\n@triton.jit\ndef shift(x):\n    pass\n',
    'table.py': 'KERNELS = {}\n',
    'fill.py': 'from table import KERNELS\nfrom kernels import shift\ndef fill():\n    KERNELS["a"] = shift\n',
    'use.py': 'from table import KERNELS\ndef use(x):\n    KERNELS["a"][(1,)](x)\n',
    'layer.py':
      'from kernels import scale\nclass Layer:\n    def __init__(self):\n        self.kernel = scale\n    def run(self, x):\n        self.kernel[(1,)](x)\n',
    'server.py': `${'\n'.repeat(60_000)}def serve():\n    pass\n`,
  });
  expect(model.launches.map(({from, kernel}) => `${from} ${kernel}`)).toEqual([
    'layer.py#layer-run kernels.py#scale',
    'use.py#use kernels.py#shift',
  ]);
});
