import {expect, test} from 'vitest';
import {readMarkdown} from '../src/comments/sidecar.js';
import {readPlain} from '../src/comments/plain.js';
import {plainText, summaryOf} from '../src/model/doc.js';
import {pagesOf} from './site';

test("a kernel's entry shows the way from an entry point, with the condition of each step", async () => {
  const pages = await pagesOf({
    'a.h': 'void search(int metric, int n);',
    'a.cu': `#include "a.h"
      __global__ void general() {}
      static void start(int n) { if (n > 0) general<<<1, 1>>>(); }
      void search(int metric, int n) { if (metric != 2) start(n); }`,
  });
  expect(pages.get('/kernels/a-cu').kernels[0].paths).toMatchObject({
    title: 'From entry points',
    rows: [
      [
        {text: 'search', when: 'metric ≠ 2'},
        {text: 'start', when: 'n > 0'},
      ],
    ],
  });
});

test('a size that is a parameter leads to the caller that gives it', async () => {
  const pages = await pagesOf(`__global__ void k() {}
    void start(dim3 grid) { k<<<grid, 32>>>(); } void run(int n) { start(dim3(n)); }`);
  const [[, grid]] = pages.get('/kernels/a-cu').kernels[0].kernel.launches[0].settings;
  expect(grid.givenAt.links).toMatchObject([{text: 'run'}]);
});

test('launches of one size say in which constants they differ', async () => {
  const pages = await pagesOf({
    'a.py': `import triton, triton.language as tl
@triton.jit
def copy(x, Forward: tl.constexpr, Width: tl.constexpr): pass
def gather(x): copy[(1,)](x, Forward=True, Width=4)
def scatter(x): copy[(1,)](x, Forward=False, Width=4)`,
  });
  const {launchers} = pages.get('/kernels/a-py').kernels[0].kernel.launches[0];
  expect(launchers.map(({constants}) => constants)).toEqual(['Forward = True', 'Forward = False']);
});

test("an op that runs only a library's kernels names those calls", async () => {
  const pages = await pagesOf(`#include <cub/cub.cuh>
    __global__ void k() {}
    void total(float* p) { cub::DeviceReduce::Sum(p, 4, p, p, 8); }
    PYBIND11_MODULE(ext, m) { m.def("total", &total); }`);
  expect(pages.get('/kernels/python--ops').rows[0].kernels.links).toEqual([{text: 'cub::DeviceReduce::Sum'}]);
});

test('a README has its emoji, and emphasis around a call', () => {
  expect(plainText(readMarkdown(':rocket: Call *start()* with `a :x: b` or a[i:x:2].'))).toBe(
    '🚀 Call start() with a :x: b or a[i:x:2].',
  );
});

test('a list of shapes is no summary', () => {
  expect(summaryOf(readPlain('a: (n, m), real.\nb: (m), real.\nbins: (n), integer.').body)).toBe('');
});

test('a size that is a field has what its class assigns to it', async () => {
  const pages = await pagesOf(`__global__ void k() {} struct Index { int blocks, cores;
    void init(int n) { this->cores = n; blocks = 10 * cores; } void search() { k<<<2 * blocks, 32>>>(); } };`);
  const {where} = pages.get('/kernels/a-cu').kernels[0].kernel.launches[0];
  expect(where.map(({text}) => text)).toEqual(['blocks = 10 * cores', 'cores = n']);
});

test('a size that a getter gives has what that returns', async () => {
  const pages = await pagesOf(`__global__ void k() {} struct Params { int n; dim3 grid() { return dim3(n / 4); } };
    void run(Params p) { k<<<p.grid(), 32>>>(); }`);
  const {where} = pages.get('/kernels/a-cu').kernels[0].kernel.launches[0];
  expect(where.map(({text}) => text)).toEqual(['grid() = dim3(n / 4)']);
});

test('each configuration of one launcher has its own condition', async () => {
  const pages = await pagesOf(
    '__global__ void k() {} void run(int n) {\n if (n > 8) k<<<1, 64>>>();\n else k<<<1, 32>>>(); }',
  );
  const {launches} = pages.get('/kernels/a-cu').kernels[0].kernel;
  expect(launches.map(({launchers}) => launchers[0].when)).toEqual(['n > 8', 'n ≤ 8']);
});

test('a credit is no part of a summary', () => {
  expect(summaryOf(readPlain('Based on https://example.org/gemm.py\nMultiplies two matrices.').body)).toBe(
    'Multiplies two matrices.',
  );
});

test('a constant of a dispatch macro has the value of each case', async () => {
  const pages = await pagesOf(`__global__ void k() {}
    #define CASE(n) case n: { constexpr int width = n; k<<<1, dim3(width, 2)>>>(); break; }
    void run(int n) { switch (n) {\n#define ALL CASE(16) CASE(32)\n ALL } }`);
  const {where} = pages.get('/kernels/a-cu').kernels[0].kernel.launches[0];
  expect(where.map(({text}) => text)).toEqual(['width = 16 or 32']);
});

test.each([
  ['TODO: make this an enum.', ''],
  ['Sums each row as \\sum_{j=1}^m x', 'Sums each row as … x'],
  ['Stereo on the GPU, D. Hernandez, 2016. More.', 'Stereo on the GPU, D. Hernandez, 2016.'],
])('the summary of "%s" is "%s"', (comment, summary) => {
  expect(summaryOf(readPlain(comment).body)).toBe(summary);
});

test('a long way starts at the class that runs the kernel, and keeps the steps that it folds', async () => {
  const pages = await pagesOf({
    'a.h':
      'struct Index { void search(); protected: virtual void scan() = 0; };\nstruct Flat : Index { void scan() override; };',
    'test/a.cu':
      '#include "../a.h"\nvoid check(Flat& flat) { flat.search(); flat.scan(); }\nvoid again(Flat& flat) { flat.search(); }',
    'a.cu': `#include "a.h"
      __global__ void k() {}
      static void third() { k<<<1, 1>>>(); }
      static void second() { third(); }
      static void first() { second(); }
      void Index::search() { scan(); }
      void Flat::scan() { first(); }`,
  });
  const steps = pages.get('/kernels/a-cu').kernels[0].paths.rows[0];
  expect(steps[0].text).toBe('Flat::search');
  expect(steps[1].hidden.map(({text}) => text)).toEqual(['Flat::scan', 'first', 'second']);
});
