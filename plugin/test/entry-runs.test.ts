import {describe, expect, test} from 'vitest';
import {toFrontPage} from '../src/pages/front-page.js';
import {toMap} from '../src/pages/map.js';
import {projectOf} from './read';
import {contextOf, entryOf, pagesOf} from './site';

const K = '__global__ void k(float* x) {}\n';
const launchIn = async (host) => (await entryOf(K + host, 'k')).kernel.launches[0];
const settingIn = async (host, label) => new Map((await launchIn(host)).settings).get(label);

function* entriesIn(value) {
  if (value?.signature && value.anchor) yield value;
  if (value && typeof value === 'object') for (const inner of Object.values(value)) yield* entriesIn(inner);
}
const entriesNamed = async (files, name) =>
  [...entriesIn([...(await pagesOf(files)).values()])].filter((entry) => entry.name === name);
const textsOf = ({links}) => links.map(({text}) => text);

describe('a launch', () => {
  test.each([
    ['dim3(n / (ROWS * 3), heads)', '(n / 192) × heads'],
    ['(n + ROWS - 1) / ROWS', '(n + 64 - 1) / 64'],
    ['dim3(n / 192, heads)', undefined],
    ['dim3(n, heads)', undefined],
    ['ceil((float)n / ROWS)', 'ceil(float(n) / 64)'],
  ])('has its grid with the constants worked out: %s', async (grid, value) => {
    const host = `constexpr int ROWS = 64;\nvoid run(float* x, int n, int heads) { k<<<${grid}, 32>>>(x); }`;
    expect((await settingIn(host, 'Grid')).value).toBe(value);
  });

  test.each([
    ['for (int i = 0; i < n; i++)', true],
    ['if (n)', undefined],
  ])('says whether it stands in a loop: %s', async (head, isRepeated) => {
    const {launchers} = await launchIn(`void run(float* x, int n) { ${head} k<<<1, 32>>>(x); }`);
    expect(launchers).toMatchObject([{isRepeated}]);
  });

  test('says where no source defines its block', async () => {
    expect(await settingIn('void run(float* x) { k<<<1, THREADS>>>(x); }', 'Block')).toMatchObject({isUndefined: true});
    const host = '#define THREADS 32\nvoid run(float* x) { k<<<1, THREADS>>>(x); }';
    expect((await settingIn(host, 'Block')).isUndefined).toBeUndefined();
  });
});

describe('a library with classes', () => {
  const files = {
    'include/index.h': `struct Index { void search(float* x); virtual void scan(float* x) = 0; };
      struct Flat : Index { void add(float* x); void scan(float* x) override; };
      struct Coded : Index { void scan(float* x) override; };`,
    'src/index.cu': `#include "../include/index.h"
      __global__ void scanFlat(float* x) {} __global__ void scanCoded(float* x) {} __global__ void append(float* x) {}
      void Index::search(float* x) { scan(x); }
      void Flat::add(float* x) { append<<<1, 32>>>(x); }
      void Flat::scan(float* x) { scanFlat<<<1, 32>>>(x); }
      void Coded::scan(float* x) { scanCoded<<<1, 32>>>(x); }`,
  };

  test('says what each method of a class runs, with its own overrides', async () => {
    const [{methodRuns}] = await entriesNamed(files, 'Flat');
    expect(methodRuns.map(({methods, kernels}) => `${textsOf(methods)}: ${textsOf(kernels)}`).sort()).toEqual([
      'add: append',
      'scan,search: scanFlat',
    ]);
  });

  test('says what a declaration and a pure virtual method may run', async () => {
    const runs = (await entriesNamed(files, 'scan')).flatMap(({relations = []}) =>
      relations.flatMap(([label, list]) => (label === 'May run' ? `${textsOf(list).sort()}` : [])),
    );
    expect(runs.sort()).toEqual(['scanCoded', 'scanCoded,scanFlat', 'scanFlat']);
  });
});

test('an entry point names the class that it gives a frame', async () => {
  const project =
    await projectOf(`struct Add { static __device__ void step() {} }; struct Mul { static __device__ void step() {} };
template <class Op> __global__ void frame(int* p) { p[threadIdx.x] = 0; Op::step(); __syncthreads(); Op::step(); }
void add() { frame<Add><<<1, 32>>>(0); } void mul() { frame<Mul><<<1, 32>>>(0); }`);
  const {entryPoints} = toMap(contextOf(project));
  expect(entryPoints.map(({kernels}) => `${textsOf(kernels)}`)).toEqual(['frame<Add>', 'frame<Mul>']);
});

test('a class runs the overrides of an object that it is given', async () => {
  const files = {
    'include/problem.h':
      'struct Solver { virtual void step() = 0; }; struct Problem { Solver* solver; void solve(); };',
    'src/a.cu': `#include "../include/problem.h"\n${K}
      struct Fast : Solver { void step() override { k<<<1, 32>>>(0); } }; void Problem::solve() { solver->step(); }`,
  };
  const [{methodRuns}] = await entriesNamed(files, 'Problem');
  expect(methodRuns.map(({methods, kernels}) => `${textsOf(methods)}: ${textsOf(kernels)}`)).toEqual(['solve: k']);
});

test('a feature that all the candidates of a call have is traced no further than their name', async () => {
  const {uses} = await entryOf(
    `__device__ void wait(Narrow n) { __syncthreads(); } __device__ void wait(Wide w) { asm("bar.sync 0;"); }
__global__ void k() { wait(lib::make()); }`,
    'k',
  );
  expect(uses.map(({feature, chain}) => [feature, textsOf({links: chain})])).toEqual([['barrier', ['wait']]]);
});

test.each([
  [
    '// updates the logits\n// uses a template to decide whether it writes the probabilities too',
    'updates the logits; uses a',
  ],
  [
    '// updates all of the\n// logits, and uses a template to decide whether it writes the rest',
    'updates all of the logits',
  ],
])('a summary keeps notes of a line each apart: %s', async (comment, start) => {
  const {mainKernels} = toMap(contextOf(await projectOf(`\nint n;\n${comment}\n${K}`)));
  expect(mainKernels[0].summary).toContain(start);
});

test("a README's title stands in for an opening that only says what the repository is", async () => {
  const readme = '# Blur: Fast filters on any GPU\n\nThis repository contains the code of Blur.';
  const page = toFrontPage(contextOf(await projectOf({'README.md': readme, 'a.cu': K})));
  expect(page.description).toBe('Fast filters on any GPU');
});

test('an array of pointers to constants can be made', async () => {
  const {reference} = await projectOf(`${K}void run(int n) { auto rows = new const float *[n]; k<<<1, 32>>>(0); }`);
  expect(reference.diagnostics).toEqual([]);
});

test('a parameter that only a comment has is marked so', async () => {
  const {params} = await entryOf('/** Scales.\n@param x The data.\n@param n Its length. */\n' + K, 'k');
  expect(params.map(({names, isStray}) => [`${names}`, isStray])).toEqual([
    ['x', undefined],
    ['n', true],
  ]);
});

test("a helper's call of the base goes to the object that the class makes, and not back to the class", async () => {
  const files = {
    'include/index.h': `struct Index { void search() { scan(); } virtual void scan() = 0; };
      struct Flat : Index { Flat(); void scan() override; };
      struct Lists { void assign(Index* coarse); };
      struct Inverted : Index { Inverted(); void add(); void scan() override; Index* coarse; Lists lists; };`,
    'src/index.cu': `#include "../include/index.h"
      __global__ void scanFlat() {} __global__ void scanLists() {}
      Flat::Flat() {} Inverted::Inverted() { coarse = new Flat(); }
      void Flat::scan() { scanFlat<<<1, 32>>>(); }
      void Lists::assign(Index* coarse) { coarse->search(); }
      void Inverted::add() { lists.assign(coarse); }
      void Inverted::scan() { scanLists<<<1, 32>>>(); }`,
  };
  const {methodRuns} = (await entriesNamed(files, 'Inverted')).find((entry) => entry.methodRuns);
  expect(methodRuns.map(({methods, kernels}) => `${textsOf(methods)}: ${textsOf(kernels)}`).sort()).toEqual([
    'add: scanFlat',
    'scan,search: scanLists',
  ]);
});

test('the front page names the functions that a carrier runs as kernels', async () => {
  const project = await projectOf(`__device__ void gather(float* x) { x[threadIdx.x] = 0; }
template <auto Body> __global__ void carry(float* x) { Body(x); }
void run(float* x) { carry<gather><<<1, 32>>>(x); }
PYBIND11_MODULE(ext, m) { m.def("run", &run); }`);
  const {carried, mainKernels} = toMap(contextOf(project));
  const named = [...carried.flatMap(({bodies}) => textsOf(bodies)), ...mainKernels.map(({text}) => text)];
  expect(named).toContain('gather');
});

test('a grid has no formula where a name stands for two values', async () => {
  const host = 'constexpr int T = 64; void run(float* x, int n) { int m = n; n = n + 5; k<<<(m + n) / T, 32>>>(x); }';
  expect((await settingIn(host, 'Grid')).value).toBeUndefined();
});
