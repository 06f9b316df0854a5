import {readFileSync} from 'node:fs';
import path from 'node:path';
import remarkParse from 'remark-parse';
import {unified} from 'unified';
import {describe, expect, test} from 'vitest';
import {walkProse} from '../src/model/doc.js';
import {upgradeModel} from '../src/model/migrations.js';
import {toSections} from '../src/review/diff/sections.js';
import {diffModels} from '../src/review/diff/index.js';
import {toMarkdown} from '../src/review/diff/summary.js';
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
      {site: 'https://example.org/pr-1/'},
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

describe('what a change reaches', () => {
  const edited = (code, from, to) => diff(code, code.replace(from, to));
  const CODE = `
#define EPS 1e-5f
#define FAST 0
__constant__ float TABLE[] = {${'1, '.repeat(200)}2};
typedef float real;
struct Cell { real mass; };
enum Side { left, right };
__device__ float floor_of(float v) { return v + EPS; }
__device__ float unreached() { return 3; }
__global__ void by_macro(float* p) { p[0] = floor_of(p[0]); }
__global__ void by_table(float* p) { p[0] = TABLE[1]; }
__global__ void by_field(Cell* p) { p[0].mass = 0; }
__global__ void by_enum(int* p) { p[0] = right; }
__global__ void by_flag(int* p) {
#if FAST
  p[0] = 1;
#endif
}
void run(float* p) { by_macro<<<1, 1>>>(p); }
TORCH_LIBRARY(lib, m) { m.def("run", &run); }`;

  test.each([
    ['1e-5f', '1e-6f', ['by_macro through floor_of']],
    ['2};', '3};', ['by_table']],
    ['typedef float', 'typedef double', ['by_field through Cell,Cell::mass']],
    ['left, right', 'right, left', ['by_enum through Side::right']],
    ['FAST 0', 'FAST 1', ['by_flag']],
  ])('%s to %s', async (from, to, expected) => {
    const affected = (await edited(CODE, from, to)).flatMap(({affects = []}) => affects);
    expect(affected.map(({name, through}) => (through ? `${name} through ${through}` : name))).toEqual(expected);
  });

  test('the comment counts affected kernels, names their ops, and says what was not traced', async () => {
    const comment = toMarkdown(await edited(CODE, '1e-5f', '1e-6f'));
    expect(comment).toContain('1 kernel affected');
    expect(comment).toContain('Ops that run them: `torch.ops.lib.run`.');
    expect(toMarkdown(await edited(CODE, 'return 3', 'return 4'))).toContain('No kernel is known to have changed');
  });

  test('an overload that is removed affects the kernels that called it', async () => {
    const overload = '__device__ int f(int) { return 1; }\n';
    const code = `${overload}__device__ int f(long) { return 2; }\n__global__ void k(int* p) { p[0] = f(1); }`;
    expect(await edited(code, overload, '')).toMatchObject([{what: ['removed'], affects: [{name: 'k'}]}]);
  });

  test('300 kernels are one line with a link', async () => {
    const code = `#define N 1\n${Array.from({length: 300}, (_, i) => `__global__ void k${i}(int* p) { *p = N; }`).join('\n')}`;
    const comment = toMarkdown(await edited(code, 'N 1', 'N 2'), {site: 'https://example.org', changes: '/changes'});
    expect(comment).toContain(' and [294 more](https://example.org/changes)\n');
    expect(comment.length).toBeLessThan(600);
  });

  test('launches are compared site by site, with their values', async () => {
    const code = `${K}
void small(float* x, int n) { int grid = (n + 31) / 32; k<<<grid, 32>>>(x, n); }
void large(float* x, int n) { k<<<1, 512>>>(x, n); }`;
    expect((await edited(code, '(n + 31)', 'n'))[0].details).toEqual([
      {what: 'launch', about: 'small', before: 'grid = (n + 31) / 32', after: 'grid = n / 32'},
    ]);
    const triton = (launch) => ({
      'a.py': `import triton\n@triton.jit\ndef k(x, N: tl.constexpr): pass\ndef run(x): k[(1,)](x, ${launch})`,
    });
    expect((await diff(triton('N=64, num_warps=4'), triton('N=128, num_warps=8')))[0].details).toMatchObject([
      {before: 'num_warps 4; N = 64', after: 'num_warps 8; N = 128'},
    ]);
  });

  test('parameters that swap places are called out, also when another is added', async () => {
    const [{details}] = await edited('__global__ void k(int a, int b) {}', 'int a, int b', 'int b, int a, int c');
    expect(details).toContainEqual({what: 'signature', about: 'order of parameters', before: 'a, b', after: 'b, a'});
  });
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
