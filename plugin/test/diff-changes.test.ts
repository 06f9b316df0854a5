import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {upgradeModel} from '../src/model/migrations.js';
import {diffModels} from '../src/review/diff/index.js';
import {toSections} from '../src/review/diff/sections.js';
import {toMarkdown} from '../src/review/diff/summary.js';
import {describeChanges, diff, K} from './diff';
import {folderOf} from './folder';
import {read, warpdoc} from './read';
import {git, repositoryOf} from './repository';

test.each([
  [
    'reformatting',
    `// Sets one\n// element.\n${K}`,
    '\n// Sets one element.\n__global__\nvoid k(float *x,\n  int n)\n{\n  x[n] = 1; // here\n}',
    [],
  ],
  [
    'reformatted Python',
    {'a.py': "from numba import cuda\n@cuda.jit\ndef k(a, m='x'):\n  a[0] = max(1, 2)"},
    {
      'a.py':
        'from numba import cuda\n\n@cuda.jit\ndef k(\n    a,\n    m="x",\n):\n    a[0] = max(\n        1, 2,\n    )\n',
    },
    [],
  ],
  [
    'one kernel for another',
    '__global__ void old() {}',
    '__global__ void fresh() {}',
    ['old: removed!', 'fresh: added'],
  ],
  ['a new name', K, K.replace(' k(', ' fill('), ['fill: renamed!']],
  [
    'a new name, namespace and body',
    K.replace(' k(', ' fill_kernel('),
    `namespace n { ${K.replace(' k(', ' fill(').replace('1', '2')} }`,
    ['n::fill: renamed,moved,body!'],
  ],
  ['a new file', {'a.cu': K}, {'b/c.cu': K}, ['k: moved']],
  ['a new type', K, K.replace('float', 'double'), ['k: signature!']],
  ['a new order of parameters', K, K.replace('float* x, int n', 'int n, float* x'), ['k: signature!']],
  ['a parameter with a default', K, K.replace('int n', 'int n, int m = 0'), ['k: signature']],
  [
    'a pointer that becomes const',
    '__global__ void k(float* x) {}',
    '__global__ void k(const float* x) {}',
    ['k: signature'],
  ],
  ['enumerators in a new order', `enum E {A, B};\n${K}`, `enum E {B, A};\n${K}`, ['E: value']],
  [
    'a new binding',
    {'a.metal': 'kernel void k(device float* x [[buffer(1)]]) {}'},
    {'a.metal': 'kernel void k(device float* x [[buffer(2)]]) {}'},
    ['k: signature!'],
  ],
  [
    'a host name that goes',
    {'a.metal': '[[host_name("a")]] kernel void k() {}'},
    {'a.metal': 'kernel void k() {}'},
    ['k: signature!'],
  ],
  [
    'a new tuning',
    ...[64, 128].map((n) => ({
      'a.py': `import triton\n@triton.autotune([triton.Config({"B": ${n}})], [])\n@triton.jit\ndef k(B): pass`,
    })),
    ['k: launch,directives'],
  ],
  [
    'a comment after the opening brace',
    '__global__ void k(\nint n)\n{ }',
    '__global__ void k(\nint n)\n{ // Nothing yet.\n}',
    [],
  ],
  ['a barrier', K, K.replace('1;', '1; __syncthreads();'), ['k: features,body']],
  ['a comment', K, `// Sets one.\n${K}`, ['k: docs']],
  [
    'a block size',
    `${K}\nconst int B = 64;\nvoid f() { k<<<1, B>>>(0, 0); }`,
    `${K}\nconst int B = 32;\nvoid f() { k<<<1, B>>>(0, 0); }`,
    ['k: launch', 'B: value'],
  ],
  [
    'one of two overloads',
    `__global__ void k(int a) {}\n${K}`,
    K.replace('int n', 'long n'),
    ['k: removed!', 'k: signature!'],
  ],
  ['a class with its members', K, `${K}\nstruct S { int a; void f(); };`, ['S: added']],
  [
    'the same name in another program',
    {'a.cu': `${K} int main() { return 1; }`, 'b.cu': K},
    {'a.cu': K, 'b.cu': `${K} int main() { return 2; }`},
    ['main: removed', 'main: added'],
  ],
])('%s', async (_, before, after, expected) => {
  expect(describeChanges(await diff(before, after))).toEqual(expected);
});

describe('nothing is made up', () => {
  const changesIn = (...args) => JSON.parse(warpdoc('diff', ...args, '--format', 'json').stdout);

  test('a skipped file is no removal', () => {
    const [old, current] = [folderOf({'a.cu': K, 'b.cu': K}), folderOf({'a.cu': K, 'b.cu': `${K}\0`})];
    expect(changesIn(old, current)).toMatchObject({changes: [], skipped: [{file: 'b.cu'}]});
  });

  test('a submodule and an included text are no change, and a folder may be gone from the work tree', () => {
    const folder = repositoryOf({'src/a.cu': `/** @include a.txt */\n${K}`, 'src/a.txt': 'text'}, {'notes.md': ''});
    git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', repositoryOf({'v.cu': K}, {v: ''}), 'src/v');
    git(folder, 'commit', '--message', 'Add a submodule');
    expect(changesIn('HEAD', path.join(folder, 'src'))).toEqual({changes: []});
    git(folder, 'mv', 'src', 'kernels');
    expect(changesIn('main', 'topic', '--dir', path.join(folder, 'src')).changes).toEqual([]);
  });

  test('what a model of the first release lacks is no change', async () => {
    const current = await read(
      `${K}\nvoid f(int n) { int grid = n; k<<<grid, 1>>>(0, n); run([] __device__ (int) {}); }`,
    );
    const lambda = current.symbols.find(({through}) => through);
    const saved = {
      ...current,
      instances: undefined,
      pieces: undefined,
      symbols: current.symbols.filter((symbol) => symbol !== lambda),
      launches: current.launches.filter(({untraced}) => !untraced).map((launch) => ({...launch, values: undefined})),
    };
    expect(diffModels(upgradeModel(saved), current)).toEqual([]);
    expect(toMarkdown([], {}, {isPartial: true})).toMatch(/^\*\*No kernel is known[^]*It cannot show/);
    expect(upgradeModel(current)).toBe(current);
  });
});

test('a launcher that only moves is not said to lead to no kernel', async () => {
  const launcher = 'void run() { k<<<1, 1>>>(0, 1); }';
  const changes = await diff({'a.cu': K, 'b.cu': launcher}, {'a.cu': K, 'c.cu': launcher});
  expect(toSections(changes).map(({title}) => title)).toEqual(['Moved']);
});

test('the launch that is dropped is named, though all the others change too', async () => {
  const source = (threads, sizes) => `const int THREADS = ${threads};\ntemplate <int N> __global__ void k() {}
    void run(int n) {\n${sizes.map((size) => `if (n == ${size}) k<${size}><<<1, THREADS>>>();`).join('\n')}\n}`;
  const changes = await diff(source(256, [1, 2, 3]), source(128, [2, 3]));
  const dropped = changes.flatMap(({details = []}) => details).filter(({what, after}) => what === 'launch' && !after);
  expect(dropped.map(({before}) => before)).toEqual([expect.stringMatching(/arguments = 1$/)]);
});
