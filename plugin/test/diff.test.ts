import {readFileSync} from 'node:fs';
import path from 'node:path';
import remarkParse from 'remark-parse';
import {unified} from 'unified';
import {describe, expect, test} from 'vitest';
import {walkProse} from '../../lib/model/doc.js';
import {diffModels} from '../../lib/review/diff.js';
import {toMarkdown} from '../../lib/review/summary.js';
import {folderOf, writeFiles} from './folder';
import {read, warpdoc} from './read';
import {git, repositoryOf} from './repository';

const diff = async (before, after) => diffModels(await read(before), await read(after));
const describeChanges = (changes) =>
  changes.map(({before, after, what, breaking}) => `${(after ?? before).name}: ${what}${breaking ? '!' : ''}`);
const K = '__global__ void k(float* x, int n) { x[n] = 1; }';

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
    ['k: launch'],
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
    ['main: removed!', 'main: added'],
  ],
])('%s', async (_, before, after, expected) => {
  expect(describeChanges(await diff(before, after))).toEqual(expected);
});

test('a changed device function lists the kernels that reach it', async () => {
  const source = (n) =>
    `__device__ int f() { return ${n}; }\n__device__ int g() { return f(); }\n__global__ void a() { g(); }\n__global__ void b() {}`;
  expect(await diff(source(1), source(2))).toMatchObject([
    {after: {name: 'f', role: 'device'}, affects: [{name: 'a'}]},
  ]);
});

describe('the comment', () => {
  test('puts breaking changes first, and links into the preview', async () => {
    const markdown = toMarkdown(
      await diff({'b.cu': K}, {'a.cu': '__global__ void fresh() {}', 'b.cu': K.replace('float', 'double')}),
      'https://example.org/pr-1/',
    );
    expect(markdown.match(/^### \w+/gm)).toEqual(['### Breaking', '### Added']);
    expect(markdown).toContain('[`k`](https://example.org/pr-1/kernels/b-cu#k)');
    expect(markdown).toContain('`float* x` → `double* x`');
  });

  test('keeps names as text', async () => {
    const name = '`@all <img src=x> [a](b) #1.cu';
    const markdown = toMarkdown(
      await diff(
        {[name]: `const char* S = "a";\n${K}`},
        {[name]: `const char* S = "\` @all <b>";\n${K} __global__ void j() {}`},
      ),
    );
    const outside = [];
    walkProse(
      unified().use(remarkParse).parse(markdown).children,
      (node) => node.type !== 'inlineCode' && outside.push(node.type, node.value),
    );
    expect(markdown).toContain('@all');
    expect(outside.join(' ')).not.toMatch(/@all|html|link|#1/);
  });

  test("stays within GitHub's limit, and says what it leaves out", async () => {
    const many = Array.from({length: 1500}, (_, i) => `__global__ void a_kernel_with_a_long_name_${i}() {}`).join('\n');
    const markdown = toMarkdown(await diff(K, `${K}\n${many}`), 'https://example.org/');
    expect(markdown.length).toBeLessThan(65_000);
    expect(markdown).toMatch(/^\*\*1,500 kernels added[^]*And [\d,]+ more changes/);
  });
});

describe('the command', () => {
  const folder = repositoryOf(
    {'lib/a.cu': K, 'other/b.cu': K},
    {'lib/a.cu': `namespace n { ${K} }`, 'other/b.cu': '', 'new/c.cu': K},
  );
  const changesOf = (...args) =>
    describeChanges(JSON.parse(warpdoc('diff', ...args, '--format', 'json').stdout).changes);

  test('compares revisions of a sub-folder, and leaves the work tree alone', () => {
    writeFiles(folder, {'lib/a.cu': 'unsaved'});
    expect(changesOf('main', 'topic', '--dir', path.join(folder, 'lib'))).toEqual(['n::k: moved!']);
    expect(changesOf('main', 'topic', '--dir', path.join(folder, 'new'))).toEqual(['k: added']);
    expect([readFileSync(path.join(folder, 'lib/a.cu'), 'utf8'), git(folder, 'status', '--porcelain')]).toEqual([
      'unsaved',
      'M lib/a.cu',
    ]);
  });

  test('reads a revision at the folder that it is compared with', () => {
    expect(changesOf('main', path.join(folder, 'new'))).toEqual(['k: added']);
  });

  test('compares a saved model with a folder', () => {
    const saved = folderOf({'model.json': `\uFEFF${warpdoc('json', folderOf({'a.cu': K})).stdout}`});
    expect(changesOf(path.join(saved, 'model.json'), folderOf({'a.cu': K.replace('1', '2')}))).toEqual(['k: body']);
  });

  const shallow = () => {
    const clone = folderOf();
    git(clone, 'clone', '--quiet', '--depth', '1', `file://${folder}`, '.');
    return clone;
  };
  const saved = (json) => path.join(folderOf({'m.json': json}), 'm.json');
  test.each([
    ['an unknown revision', () => ['diff', 'mian', 'topic', '--dir', folder], '"mian" is unknown'],
    ['a misspelt folder', () => ['diff', 'main', 'topic', '--dir', path.join(folder, 'lbi')], 'lbi does not exist'],
    [
      'a revision that looks like a flag',
      () => ['check', path.join(folder, 'new'), '--since=--help'],
      '"--help" is unknown',
    ],
    ['a shallow clone', () => ['check', shallow(), '--since', 'HEAD~1'], 'fetch-depth: 0'],
    [
      'no repository',
      () => ['build', folderOf({'a.cu': K}), '--since', 'main', '--out', folderOf()],
      'is in no repository',
    ],
    ['a newer model', () => ['diff', saved('{"schemaVersion": 2}'), folder], 'Upgrade warpdoc'],
    ['other JSON', () => ['diff', saved('[]'), folder], 'is not a model'],
  ])('%s gets a message that says what to do', (_, args, message) => {
    expect(warpdoc(...args())).toMatchObject({status: 2, stdout: '', stderr: expect.stringContaining(message)});
  });
});
