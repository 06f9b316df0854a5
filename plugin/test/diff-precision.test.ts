import {describe, expect, test} from 'vitest';
import {changesIn, K, namedIn, summaryIn, TRITON} from './edits';

test('an op does not feed the one that is bound beside it, unless that calls it', async () => {
  const code = (first) => `__global__ void k() {}
void start(int n) { k<<<n, 1>>>(); }
int size() { return [[1|2]]; }
PYBIND11_MODULE(_C, m) { m.def("start", ${first}).def("size", &size); }`;
  expect(await namedIn(code('&start'))).toEqual([]);
  expect(await namedIn(code('[]() { start(size()); }'))).toEqual(['~k']);
});

test('a function that is only a candidate for a name may affect a kernel, and one that is called does', async () => {
  const code = (n) => `template <int N> __device__ void put(int* x);
template <> __device__ void put<2>(int* x) { x[0] = [[2|3]]; }
template <> __device__ void put<8>(int* x) { x[0] = 8; }
template <int D> __global__ void k(int* x) { put<${n}>(x); }
void run(int* x) { k<1><<<1, 1>>>(x); }`;
  expect(await summaryIn(code(8))).toMatch(/1 kernel perhaps affected[^]*- may affect `k`/);
  expect(await summaryIn(code(2))).toMatch(/1 kernel affected[^]*- affects `k`/);
});

test('a branch that comes alive is one more case, and no narrower condition', async () => {
  const summary = await summaryIn(`__global__ void k() {}
void run(int n) { if (n > 4) { if ([[0|n < 9]]) k<<<1, 64>>>(); } else k<<<1, 32>>>(); }`);
  expect(summary).toContain('cases in which it runs (`run`): adds `n > 4 and n < 9`');
  expect(summary).not.toMatch(/conditions|`block 32` →/);
});

test('rival definitions are told apart by their lines', async () => {
  const code = `#ifdef BIG\n#define T [[128|256]]\n#else\n#define T [[32|64]]\n#endif\n${K('p[0] = T')}`;
  expect(await summaryIn(code)).toMatch(/`a.cu:2`[^]*`a.cu:4`/);
});

test.each([
  ['int main() { run(); }', 'util.h', false],
  ['PYBIND11_MODULE(_C, m) { m.def("run", &run); }', 'util.h', false],
  ['int main() { run(); }', 'include/util.h', true],
  ['', 'util.h', true],
])('beside "%s", to remove a macro or a class from %s is breaking: %s', async (user, header, isBreaking) => {
  const changes = await changesIn({
    [header]: '[[#define TWICE(x) (2 * (x))\nstruct Error { int code; };|]]\n__device__ int one() { return 1; }',
    'a.cu': `#include "${header}"\n${K('p[0] = one()')}\nvoid run() { k<<<1, 1>>>(0); }\n${user}`,
  });
  expect(changes.map(({breaking}) => !!breaking)).toEqual([isBreaking, isBreaking]);
});

test("an op that the project's own decorator names is one that users call", async () => {
  const code = `${TRITON}from .wrap import custom_op
@triton.jit
def _k(x): pass
@custom_op("bump")
def _bump(x[[, lock|]]):
    _k[(1,)](x)`;
  expect(await summaryIn({'a.py': code})).toMatch(/`torch.ops.\*.bump`[^]*Breaking/);
});

test('a check in a header with no page is on the way to the kernel, and the rest of that header is left out', async () => {
  const changes = await changesIn({
    'k.cu': '__global__ void k(int* p) {}\nvoid launch(int* p) { k<<<1, 1>>>(p); }',
    'utils.h': '#define CHECK_INT(x) TORCH_CHECK(x.scalar_type() == at::[[kInt|kLong]])\n#define IDLE [[1|2]]',
    'op.cpp':
      '#include "utils.h"\nvoid launch(int* p);\nvoid fill(at::Tensor t) { CHECK_INT(t); launch(t.data_ptr<int>()); }',
  });
  expect(changes.map(({after, runs}) => `${after.name} ${runs?.map(({name}) => name)}`)).toEqual(['CHECK_INT k']);
});

describe('of a class with methods for both sides', () => {
  const table = ({
    make = '',
    host = '',
    device = '',
  }) => `template <class M> __global__ void put(M m) { m.insert(1, 1); }
template <class M> __global__ void count(M m) {}
struct Table {
  Table(int n) { n_ = n ${make}; }
  template <class I> void insert(I first, I last) { put<<<1, 1>>>(*this); copy(first, last ${host}); }
  void size() { count<<<n_ + d_[0], 1>>>(0); }
  template <class V> __device__ void insert(int k, V v) { d_[k] = v ${device}; }
  int* d_; int n_;
};`;
  test.each([
    ['a constructor feeds the launches, and is no code of a kernel', {make: '[[|+ 1]]'}, ['~count', '~put']],
    ["a kernel does not call the host's overload", {host: '[[|+ 1]]'}, []],
    ['what device code stores feeds no launch', {device: '[[|+ 1]]'}, ['put']],
  ])('%s', async (_, edit, expected) => expect(await namedIn(table(edit))).toEqual(expected));
});

test("host code's `find` is not a device method of that name", async () => {
  const code = `template <class K> struct Table { __device__ int find(K k) { return [[k|-k]]; } }; ${K('')}
template <class T> int parse(T text) { return text.find("="); }
int main(int, char** argv) { k<<<parse(std::string(argv[1])), 1>>>(0); }`;
  expect(await namedIn(code)).toEqual([]);
});

test('an overload of a built-in reaches only the kernels whose arguments it takes', async () => {
  const code = `[[|__device__ double atomicAdd(double* p, double x) { return *p += x; }]]
__global__ void single(float* p) { atomicAdd(p, p[1]); }
__global__ void wide(double* p) { atomicAdd(p, p[1]); }`;
  expect(await namedIn(code)).toEqual(['wide']);
});

test('a kernel that is a default argument is run by that function, and a local class is not public', async () => {
  const code = `${TRITON}@triton.jit
def _k(x): tl.store(x, [[1|2]])
def _start(x, kernel): kernel[(1,)](x)
def norm(x, kernel=_k): _start(x, kernel)
def _patch(graph):
    class Layer:
        def forward(self, x): _k[(1,)](x)`;
  expect(await summaryIn({'a.py': code})).toContain('Public functions that run them: `norm`.');
});

test('a constant that keeps its value under a like name is renamed, and another shows its value', async () => {
  const code = (name) => `#define [[THREADS|${name}]] 512\n${K('')}`;
  expect(await summaryIn(code('MAX_THREADS'))).toContain('renamed: `THREADS` → `MAX_THREADS`');
  expect(await summaryIn(code('ROWS'))).toMatch(/adds `512`[^]*drops `512`/);
});

test('an excerpt shows what comes beside what goes, and no line of which only the comment differs', async () => {
  const edits = Array.from({length: 9}, (_, i) => `p[${i}] = [[1|2]];\nkeep(${i});`).join('\n');
  const summary = await summaryIn(K(`\nint a;[[| // note]]\nint b;\n[[|f();\ng();]]\nint c;\n${edits}`));
  expect(summary.match(/^ {2}[-+]p/gm).join('')).toBe('  -p  +p'.repeat(3));
  expect(summary).not.toContain('int a');
});

test('a lambda is told from the function that it is named after', async () => {
  const code = `__device__ int twice(int x) { return x * [[2|3]]; }
void run(int* p) { thrust::transform(thrust::device, p, p + 8, p, [] __device__(int x) { return twice(x); }); }`;
  expect(await summaryIn(code)).toContain('affects `run` (its `thrust::transform`)');
});

describe('in Python', () => {
  const KERNELS = `${TRITON}@triton.jit\ndef up(x): pass\n@triton.jit\ndef down(x): pass\n`;
  const run = (body) => ({'a.py': `${KERNELS}def run(x, n):\n${body.map((line) => `    ${line}\n`).join('')}`});

  test.each([
    [['grid = ([[1|2]],)', 'up[grid](x)', 'grid = (n,)', 'down[grid](x)'], ['~up']],
    [['grid = ([[1|2]],)', 'if n:', '    grid = (n,)', 'down[grid](x)'], ['~down']],
    [['size = [[1|2]]', 'size = size * n', 'down[(size,)](x)'], ['~down']],
    [['size = [[1|2]]', 'for i in range(n):', '    down[(size,)](x)', '    size = i'], ['~down']],
  ])('a value feeds launches until it is surely replaced: %j', async (body, expected) => {
    expect(await namedIn(run(body))).toEqual(expected);
  });

  test.each(['ctx.save_for_backward([[x|y]])', 'size = [[1|2]]\n        ctx.size = size'])(
    '%s feeds the backward pass',
    async (line) => {
      const code = `import torch\n${KERNELS}class F(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, y):
        up[(1,)](x)
        ${line}
    @staticmethod
    def backward(ctx, g):
        down[(ctx.size,)](ctx.saved_tensors[0])`;
      expect(await namedIn({'a.py': code})).toEqual(['~down']);
    },
  );

  test('a name that a package no longer exports is a breaking change', async () => {
    const files = {'pkg/__init__.py': '[[from .a import run|]]', 'pkg/a.py': run(['up[(1,)](x)'])['a.py']};
    expect(await summaryIn(files)).toMatch(/Breaking[^]*exports: drops `pkg.run`/);
  });

  test('a function whose file loses its page is still exported', async () => {
    const files = {
      'pkg/__init__.py': 'from .plain import slow',
      'pkg/plain.py': '[[from .a import run|]]\ndef slow(x): return [[run(x, 1)|x]]',
      'pkg/a.py': run(['up[(1,)](x)'])['a.py'],
    };
    expect(await summaryIn(files)).not.toContain('exports');
  });

  test('a new condition around a launcher is told, and a docstring is no part of the excerpt', async () => {
    const code = `${KERNELS}def _top(x): up[(1,)](x)
def run(x, n):
    """Runs.
    [[|More words.]]
    """
    [[|if n > 4: ]]_top(x)`;
    const summary = await summaryIn({'a.py': code});
    expect(summary).toContain('conditions (`_top`): adds `n > 4`');
    expect(summary).not.toContain('More words');
  });
});

test('a function that no launcher calls only may feed it', async () => {
  const code = `int size; void resize(int n) { size = [[n|2 * n]]; } ${K('')} void run() { k<<<size, 1>>>(0); }`;
  expect(await summaryIn(code)).toContain('- may feed the launch of `k`');
});

test.each(['if (n < 2) [[usage()|exit(1)]];', 'if (n < 2) [[exit(1)|usage()]];', '[[|if (n == 9) exit(0);]]'])(
  'nothing else is refused after %s',
  async (check) => {
    const code = `${K('')}\nvoid usage() { exit(1); }\nint main(int n) {\n${check}\nk<<<1, 1>>>(0); }`;
    expect(await summaryIn(code)).not.toContain('refuses');
  },
);

test('a launch behind a function in a field is fed by the call of that field', async () => {
  const code = `struct Args; struct Steps { void (*init)(Args*); }; struct Args { float* p; Steps* steps; }; ${K('')}
void init(Args* a) { k<<<1, 1>>>(a->p); }
Steps steps = {init};
void time(Args* a) { a->p += [[0|1]]; a->steps->init(a); }
void run(Args* a) { a->steps = &steps; time(a); }`;
  expect(await namedIn(code)).toEqual(['~k']);
});

test('a count that is copied back feeds the launch that it sizes', async () => {
  const code = `${K('')} void run(int* in, int* count, int n) { select(in, count, [[n|n / 2]]); int found;
cudaMemcpy(&found, count, 4, cudaMemcpyDeviceToHost); k<<<found, 1>>>(0); }`;
  expect(await namedIn(code)).toEqual(['~k']);
});

test('a weak symbol is no code of a kernel', async () => {
  expect(await namedIn(`${K('')}\nvoid setup(int* p) { *p = [[1|2]]; }\n#pragma weak start=setup`)).toEqual([]);
});

describe('behind `scale = _Scale.apply`', () => {
  const code = ({param = '', factor = '2'}) => ({
    'a.py': `import torch\n${TRITON}@triton.jit\ndef k(x): pass\nclass _Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x${param}): k[(1,)](x)
    @staticmethod
    def backward(ctx, g): return g * ${factor}
scale = _Scale.apply
def run(x): return scale(x)`,
  });
  test('a new parameter is breaking', async () =>
    expect(await summaryIn(code({param: '[[|, n]]'}))).toContain('Breaking'));
  test('the backward pass does not feed the forward one', async () =>
    expect(await namedIn(code({factor: '[[2|3]]'}))).toEqual([]));
});

test('a launcher that takes the place of another is told, and a new guard is shown with its statement', async () => {
  const summary = await summaryIn(`${K('\n[[|if (threadIdx.x == 0)]]\np[0] = 1')}
void small() { k<<<1, 1>>>(0); } void large() { k<<<8, 1>>>(0); }
void run() { [[small|large]](); }`);
  expect(summary).toContain('calls that lead to kernels: `small` → `large`');
  expect(summary).toMatch(/\+if \(threadIdx.x == 0\)\n +p\[0\] = 1/);
});

test.each([
  [
    'a nested function that sets its variable',
    {
      'a.py': `${TRITON}@triton.jit\ndef k(x): pass\ndef run(x):
    def grow():
        nonlocal size
        size *= [[2|4]]
    size = 16
    grow()
    k[(size,)](x)`,
    },
    '~k',
  ],
  [
    'a method that a macro from outside marks',
    `struct V { __device__ int own() { return 0; } CUDA_CALLABLE int get() { return [[1|2]]; } };
__global__ void k(lib::Span<V> v, int* p) { p[0] = v[0].get(); }`,
    'k',
  ],
  [
    'a device function called backward',
    `__device__ float backward(int ctx, float g) { return [[g|-g]]; } ${K('p[0] = backward(0, p[0])')}`,
    'k',
  ],
  [
    "an overload of a built-in, where the argument's type is not known",
    `__device__ double atomicAdd(double* p, double x) { return *p [[+|-]]= x; }
__global__ void k(ext::real* p) { atomicAdd(p, p[1]); }`,
    'k',
  ],
])('a kernel still rests on %s', async (_, sources, named) => expect(await namedIn(sources)).toEqual([named]));

test("a type beside a public function is public, though the project's program includes its header", async () => {
  const summary = await summaryIn({
    'lib.h': 'struct Options { int n; [[int m;|]] };\nvoid run(Options options);',
    'lib.cu': `#include "lib.h"\n${K('')}\nvoid run(Options options) { k<<<options.n, 1>>>(0); }`,
    'cli.cu': '#include "lib.h"\nint main() {}',
  });
  expect(summary).toContain('Breaking');
});
