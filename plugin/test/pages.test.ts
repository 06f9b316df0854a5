import {expect, test} from 'vitest';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {PageContext} from '../src/pages/context.js';
import {toFrontPage} from '../src/pages/front-page.js';
import {projectAt, projectOf} from './read';
import {entryOf, siteOf} from './site';

const pageOf = async (files) => (await siteOf(await projectOf(files))).pages.get('/kernels/a-cu');
const texts = ({links}) => links.map(({text}) => text);

test('a page has the sections of the template in order, and none that is empty', async () => {
  const {pages} = await siteOf(await projectAt('src/kernels'));
  expect(
    pages
      .get('/kernels/cuda/reduce-cu')
      .toc.filter(({level}) => level < 4)
      .map(({text}) => text),
  ).toEqual([
    'Overview',
    'Key Components',
    'CUDA Kernels',
    'Other Key Functions and Classes',
    'Important Variables and Constants',
    'Usage Examples',
    'Dependencies and Interactions',
    'Internal Dependencies',
    'External Libraries',
  ]);
});

test('a device function lists the kernels that reach it, through template arguments too', async () => {
  const {device} = await pageOf(
    '__device__ float add(float v) { return v; }\ntemplate <auto op> __device__ void fold() {}\n__device__ void mid() { fold<add>(); }\n__global__ void k() { mid(); }',
  );
  expect(device[0].relations.map(([label, list]) => [label, ...texts(list)])).toEqual([
    ['May be called by', 'mid'],
    ['Reached from kernels', 'k'],
  ]);
});

test('overloads are numbered, and parameters with no description share rows', async () => {
  const {kernels} = await pageOf(
    '__global__ void k(float* a, float* b, float* c, int n) { c[n] = a[0] + b[0]; }\n__global__ void k() {}',
  );
  expect(kernels.map(({overload}) => overload)).toEqual(['[1/2]', '[2/2]']);
  expect(kernels[0].params.map(({names, access}) => [names, access])).toEqual([
    [['a', 'b'], 'read'],
    [['c'], 'write'],
  ]);
});

test('a launch shows its traced sizes, and only a kernel with none gets a generated example', async () => {
  const {kernels, examples} = await pageOf(
    '__global__ void used() {}\n__global__ void bare(float* out) { *out = 1; }\nvoid run() {\n  dim3 threads(16, 16);\n  used<<<1, threads>>>();\n}',
  );
  expect(kernels[0].kernel.launches[0].settings[1]).toEqual(['Block', {text: '', value: '16 × 16 = 256 threads'}]);
  expect(examples).toMatchObject([
    {kind: 'launch', firstLine: 4},
    {kind: 'generated', code: expect.stringContaining('cudaMemcpyDeviceToHost')},
  ]);
  expect(examples[1].code).not.toContain('cudaMemcpyHostToDevice');
});

test('a large graph is cut off with a count', async () => {
  const names = Array.from({length: 20}, (_, i) => `f${i}`);
  const {kernels} = await pageOf(
    `${names.map((name) => `__device__ void ${name}() {}`).join('\n')}\n__global__ void k() { ${names.map((name) => `${name}();`).join(' ')} }`,
  );
  expect(kernels[0].graph.nodes.at(-1).text).toBe('8 more');
});

test('libraries come with the names that the file uses', async () => {
  const {external} = await pageOf(
    '#include <cub/cub.cuh>\n#include <other/lib.h>\n__global__ void k() { cub::BlockReduce<float, 32> r; }',
  );
  expect(external.map(({text, names}) => [text, ...texts(names)])).toEqual([['CUB', 'cub::BlockReduce'], ['other']]);
});

test('a long file is cut into chunks outside its comments', async () => {
  const {source} = await pageOf(`${'int;\n'.repeat(595)}/*${'\n'.repeat(20)}*/\n__global__ void k() {}\n`);
  expect(source.starts).toEqual([1, 617, 618]);
});

test.each([
  ['# Lib\n\n- Fast sorts on the GPU.\n- More.\n\nInstall it with:', 'Fast sorts on the GPU.'],
  ['# Lib\n\nFeatures:\n\n- Sorts', 'A reference of the GPU kernels of Kernels'],
  ['[Install](#a) | [Cite](#b)\n\nFast kernels.', 'Fast kernels.'],
  ['![Photo logo](gone.png)\n\nBlurs photos.', 'Blurs photos.'],
  ['![](gone.png)\n\nBlurs photos.', 'Blurs photos.'],
])('the front page is not described by words that only lead to others: %j', async (readme, description) => {
  const {reference, options} = await projectOf({'a.cu': '__global__ void k() {}', 'README.md': readme});
  const host = {options, title: 'Kernels', baseUrl: '/', imageUrl: () => undefined, guides: new Map()};
  expect(toFrontPage(new PageContext(new ReferenceIndex(reference), host)).description).toBe(description);
});

test('a launch shows what a variable holds in its place, with its name if something else names it', async () => {
  const entry = await entryOf(
    `__global__ void k() {}
    void run(int n, int m) { dim3 grid(n, m); int threads = n * 2; int bytes = threads * 4; k<<<grid, threads, bytes>>>(); }`,
    'k',
  );
  const [{settings, where}] = entry.kernel.launches;
  expect(settings.map(([, {text}]) => text)).toEqual(['dim3(n, m)', 'threads = n * 2', 'threads * 4']);
  expect(where).toEqual([]);
});

test.each([
  ['n / ROWS', ['ROWS = TILE = 16']],
  ['n / ROWS + TILE', ['ROWS = TILE = 16', 'TILE = 16']],
])('a constant that only names another is shown with its number: %s', async (grid, expected) => {
  const entry = await entryOf(
    `constexpr int TILE = (16);\nconstexpr int ROWS = TILE;\n__global__ void k() {}\nvoid run(int n) { k<<<${grid}, 1>>>(); }`,
    'k',
  );
  expect(entry.kernel.launches[0].where.map(({text}) => text)).toEqual(expected);
});

test.each([
  ['int count = n;\ncount >>= 1;', ['count = n (line 2)', 'count = count >> 1 (line 3)']],
  ['int count = n;\nif (m) count = m;', ['count = n (line 2)', 'count = m (line 3)']],
  ['int count = n;\nfor (; count > 64; count /= 4)', ['count = <changed in a loop>; n']],
])('a launch lists each assignment to a variable within its grid: %j', async (code, expected) => {
  const entry = await entryOf(
    `__global__ void k() {}\nvoid run(int n, int m) { ${code} k<<<count / 64, 1>>>(); }`,
    'k',
  );
  expect(entry.kernel.launches[0].where.map(({text}) => text)).toEqual(expected);
});

test('a template parameter that never varies has no condition', async () => {
  const entry = await entryOf(
    `template <int A, int B> __global__ void k() {}
    void run(int n) { if (n == 1) k<8, 1><<<1, 1>>>(); else if (n == 2) k<8, 2><<<1, 1>>>(); }`,
    'k',
  );
  expect(entry.kernel.variants.columns.slice(0, 2).map(({choices}) => choices)).toEqual([undefined, '= n (1, 2)']);
});

test.each([
  ['dim3 grid(n);\ngrid.y = m;', ['grid = dim3(n)', 'grid.y = m']],
  ['int grid = n;\nif (m) grid = n * 2;', ['grid = n (line 2)', 'grid = n * 2 (line 3)']],
])('a launch lists each assignment to its variable: %j', async (code, expected) => {
  const entry = await entryOf(`__global__ void k() {}\nvoid run(int n, int m) { ${code} k<<<grid, 1>>>(); }`, 'k');
  expect(entry.kernel.launches[0].where.map(({text}) => text)).toEqual(expected);
});

test("a declaration's parameters go by the names in its own signature", async () => {
  const {pages} = await siteOf(
    await projectOf({
      'a.cuh': '/** Fills.\n * @param pixels The image. */\n__device__ void fill(float* pixels);',
      'b.cu': '#include "a.cuh"\n__device__ void fill(float* p) { p[0] = 0; }',
    }),
  );
  const namesOn = (url) => pages.get(url).device[0].params.flatMap(({names}) => names);
  expect([namesOn('/kernels/a-cuh'), namesOn('/kernels/b-cu')]).toEqual([['pixels'], ['p']]);
});

test('a feature that each build gets from another call names one of them', async () => {
  const {uses} = await entryOf(
    '__global__ void k(int* p) {\n#if NEW\n__syncwarp();\n#else\n*p = __shfl(*p, 0);\n#endif\n}',
    'k',
  );
  expect(uses.map(({chain}) => chain.at(-1).text)).toEqual(['__syncwarp and others']);
});

test("a Triton kernel's program axes are spelt out", async () => {
  const {kernel} = await entryOf(
    {
      'a.py':
        'import triton, triton.language as tl\n@triton.jit\ndef k(p): tl.store(p + tl.program_id(0), tl.program_id(1))',
    },
    'k',
  );
  expect(JSON.stringify(kernel)).toContain('program axes 0 and 1');
});

test('a grid that is set field by field is shown whole', async () => {
  const entry = await entryOf(
    '__global__ void k() {}\nvoid run(int n, int m) { dim3 grid; grid.x = n / 8; grid.y = m; k<<<grid, 32>>>(); }',
    'k',
  );
  const [{settings, where}] = entry.kernel.launches;
  expect([settings[0][1].text, where]).toEqual(['(n / 8, m)', []]);
});

test('the main kernels are not all of one family, and none only prints', async () => {
  const kernel = (name, lines) => `__global__ void ${name}(float* a) {\n${'a[0] += 1;\n'.repeat(lines)}}`;
  const sources = [...[1, 2, 3, 4].map((size) => kernel(`conv_tile_${size}`, 40 - size)), kernel('butterfly', 24)];
  const printer = `__global__ void print_all() {\n${'printf("a");\n'.repeat(60)}}`;
  const {reference, options} = await projectOf({'a.cu': [...sources, printer].join('\n')});
  const host = {options, title: 'Kernels', baseUrl: '/', imageUrl: () => undefined, guides: new Map()};
  expect(toFrontPage(new PageContext(new ReferenceIndex(reference), host)).mainKernels.map(({text}) => text)).toEqual([
    'conv_tile_1',
    'conv_tile_2',
    'conv_tile_3',
    'butterfly',
    'conv_tile_4',
    'print_all',
  ]);
});

test('a README’s badges are left out, with their links', async () => {
  const readme =
    'Fast. [![CI](https://example.org/ci/badge.svg)](https://example.org/ci) ![MIT](https://img.shields.io/mit)';
  const {reference} = await projectOf({'a.cu': '__global__ void k() {}', 'README.md': readme});
  expect(JSON.stringify(reference.folders[0].intro)).not.toMatch(/CI|MIT|link/);
});

test('on the page of coverage, a folder that holds only one other shares its row', async () => {
  const kernel = '__global__ void k() {}';
  const {pages} = await siteOf(await projectOf({'a/b/c/x.cu': kernel, 'd/y.cu': kernel}));
  expect(pages.get('/kernels/coverage').rows.map(({text, depth}) => [text, depth])).toEqual([
    ['All files', 0],
    ['a/b/c/', 1],
    ['d/', 1],
  ]);
});
