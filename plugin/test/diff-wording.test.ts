import {describe, expect, test} from 'vitest';
import {changesIn, K, namedIn, summaryIn, TRITON} from './edits';

const KERNEL = `${TRITON}@triton.jit\ndef k(x): pass\n`;
const linesOf = async (sources, name) => (await changesIn(sources)).find(({after}) => after?.name === name).lines;

describe('the changed lines', () => {
  test.each([
    [
      'comment markers that move',
      K('\n[[p[0] = 1;\n/*|/*\np[0] = 1;\n*/]]\np[0] = 2;\n[[*/|]]\n'),
      ['-p[0] = 1;', '+p[0] = 2;'],
    ],
    [
      'a kernel below a raw string',
      `auto glob = R"(\ndata/*.bin\n)";\n${K('\np[0] = [[1|2]]; /* n */\n')}`,
      ['-p[0] = 1;', '+p[0] = 2;'],
    ],
    ['a line that starts with a star', K('\n* p = [[1|2]];\n'), ['-* p = 1;', '+* p = 2;']],
    [
      'a string with comment markers',
      K('\nprintf("/* [[a|b]] //");\n'),
      ['-printf("/* a //");', '+printf("/* b //");'],
    ],
  ])('show %s', async (_, code, lines) => expect(await linesOf(code, 'k')).toEqual(lines));

  test("of Python keep a division, and drop a docstring's", async () => {
    const code = `${TRITON}@triton.jit\ndef k(x):\n    """[[Old|New]]."""\n    y = (x,\n        // [[2|3]])  # [[a|b]]\n`;
    expect(await linesOf({'a.py': code.replace('x,', 'x')}, 'k')).toEqual(['-// 2)', '+// 3)']);
  });

  test('of a class are not those of its methods', async () => {
    const code = `${KERNEL}class Op:\n    [[pass|...]]\n    def run(self, x):\n        k[(1,)]([[x|-x]])\n`;
    expect(await linesOf({'a.py': code}, 'Op')).toEqual(['-pass', '+...']);
  });

  test('have the test above an import', async () => {
    const code = `${KERNEL}if count() > [[0|1]]:\n    import ext\n`;
    expect(await linesOf({'a.py': code}, 'a.py')).toEqual(['-if count() > 0:', '+if count() > 1:']);
  });

  test('have a pragma that changes with the signature', async () => {
    const code = '__global__ void k(float* p[[|, int n]]) {\n#pragma unroll[[| 2]]\nfor (;;) p[0]++;\n}';
    expect(await linesOf(code, 'k')).toContain('+#pragma unroll 2');
  });
});

test.each(['namespace', 'namespace a::b', 'extern "C"'])(
  'a block that is emptied changes nothing after it: %s',
  async (head) => expect(await namedIn(`${head} {\n[[int unused() { return 1; }|]]\n}\n${K('p[0] = 1')}`)).toEqual([]),
);

test.each([
  ['Makefile', 'CODE = -gencode=arch=compute_60,code=\\"[[compute_60|sm_61]]\\"'],
  ['Makefile', 'FLAGS = -arch [[sm_70|sm_80]]'],
  ['Makefile', 'FLAGS = -maxrregcount [[32|64]]'],
  ['Makefile', 'FLAGS = -DMODE="[[fast|exact]]"'],
  ['CMakeLists.txt', 'set(CMAKE_CUDA_ARCHITECTURES 70 [[75|80]])'],
])('a compiler flag counts whole: %s %s', async (name, text) =>
  expect(await summaryIn({'a.cu': K(''), [name]: text})).toContain('Not traced'),
);

test.each([
  [
    "autograd's backward pass",
    {'a.py': `${KERNEL}class Op(Function):\n    def backward(ctx, dy[[|, dz]]): k[(1,)](dy)\n`},
  ],
  ['a device function in a source file', `[[__device__ int unused() { return 1; }|]]\n${K('')}`],
  ["a program's unused function", `[[int unused() { return 1; }|]]\n${K('')}\nint main() {}`],
])('no user can call %s', async (_, sources) => expect(await summaryIn(sources)).not.toContain('Breaking'));

test('a function that ran a kernel that is removed says so', async () => {
  const summary = await summaryIn(`[[${K('')}|]]\nvoid run(float* p) { [[k<<<1, 1>>>(p)|p[0] = 0]]; }`);
  expect(summary).toMatch(/### Changes to launches[^]*ran the removed `k`/);
});

test('what a new helper always refuses, its caller now refuses', async () => {
  const code = `${KERNEL}[[|def checked(x, n):\n    assert n > 0\n    start(x)\n]]def start(x): k[(1,)](x)
def run(x, n): [[start(x)|checked(x, n)]]\n`;
  expect(await summaryIn({'a.py': code})).toContain('now refuses `n ≤ 0`');
});

test('a check after the launch is not on the way to it', async () => {
  const code = `${KERNEL}def check(x):\n    assert x.ndim == [[1|2]]\ndef run(x):\n    k[(1,)](x)\n    check(0)\n`;
  expect(await summaryIn({'a.py': code})).not.toContain('on the way');
});

test('a grid that only gets a name is the same grid', async () => {
  const code = `${KERNEL}def run(x, n):\n    [[k[(n,)](x)|grid = (n,); k[grid](x)]]\n`;
  expect(await summaryIn({'a.py': code})).not.toContain('launch configuration');
});

test('the ops that run a changed kernel are told from those that run other changed code', async () => {
  const summary = await summaryIn(`${K('p[0] = [[1|2]]')}\n__global__ void other() {}
void one() { k<<<1, 1>>>(0); }
void two() { other<<<1, 1>>>(); [[sync|wait]](); }
PYBIND11_MODULE(_C, m) { m.def("one", &one); m.def("two", &two); }`);
  expect(summary).toContain('Ops that run them: `_C.one`.\n\nOps that run other changed code: `_C.two`.');
});

test('within a package, an import means the package and not the module next door', async () => {
  const files = {
    'photo/__init__.py': `${KERNEL}def blur(x): k[(1,)](x)\n`,
    'photo/ops/__init__.py': '',
    'photo/ops/photo.py': `${TRITON}@triton.jit\ndef other(x): pass\ndef blur(x): other[(1,)](x)\n`,
    'photo/ops/use.py': 'from photo import blur\ndef run(x): blur([[x|-x]])\n',
  };
  expect(await namedIn(files)).toEqual(['~k']);
});
