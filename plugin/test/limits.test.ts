import {expect, test} from 'vitest';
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
  expect(model.diagnostics).toMatchObject([{file: name, message: expect.stringContaining(message)}]);
  expect(model.symbol('k').role).toBe('kernel');
});

test('a file that takes too long is skipped', async () => {
  const {diagnostics} = await read('__global__ void slow(int a, int b, int c, char d) { a = b ? c ^ d : ~a; }', {
    maxParseSeconds: 1e-9,
  });
  expect(diagnostics).toMatchObject([{message: expect.stringContaining('maxParseSeconds')}]);
});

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
