import {expect, test} from 'vitest';
import {toggleFilter} from '../src/search/query.js';
import {projectOf} from './read';
import {searchIn} from './site';

const search = await searchIn(
  await projectOf({
    'nn/soft.cu': `namespace nn {
      __device__ float softmax(float v) { return __shfl_xor_sync(~0u, v, 1); }
      /// Sums through a butterfly network.
      __global__ void fused_softmax_backward(float* p) {
        p[0] = softmax(p[0]); // keep the running maximum
      }
      __global__ void applyAdjointBasis(int* p) { atomicAdd(p, 1); }
    }`,
    'other.hip': '__global__ void softmax(float* p) {}',
  }),
);
const found = async (query) => (await search(query, 10)).hits.map(({kind, name}) => `${kind} ${name}`);

test.each([
  ['softmax', ['kernel softmax', 'device softmax', 'kernel fused_softmax_backward']],
  ['adjoint basis', ['kernel applyAdjointBasis']],
  ['basis adjoint', ['kernel applyAdjointBasis']],
  ['jointBas', ['kernel applyAdjointBasis']],
  ['fused_sotfmax_backward', ['kernel fused_softmax_backward']],
  ['bakward', ['kernel fused_softmax_backward']],
  ['butterfly', ['kernel fused_softmax_backward']],
  ['nn::softmax', ['device softmax', 'kernel fused_softmax_backward']],
  ['softmax dialect:hip', ['kernel softmax']],
  ['softmax kind:device', ['device softmax']],
  ['uses:warp kind:kernel', ['kernel fused_softmax_backward']],
  ['calls:atomicAdd', ['kernel applyAdjointBasis']],
  ['in:nn/soft.cu kind:file', ['file soft.cu']],
  ['"running maximum"', ['kernel fused_softmax_backward']],
  ['"maximum running"', []],
  ['', []],
  ['(*[ \\', []],
])('%j', async (query, expected) => {
  expect(await found(query)).toEqual(expected);
});

test('an intrinsic finds the kernels that reach it, and a hit in a body leads to its line', async () => {
  const {hits} = await search('__shfl_xor_sync', 10);
  expect(hits).toMatchObject([
    {name: 'fused_softmax_backward'},
    {
      name: 'softmax',
      line: 2,
      href: '/kernels/nn/soft-cu/?view=source#L2',
      snippet: expect.stringContaining('__shfl_xor_sync('),
    },
  ]);
});

test('a filter button adds and removes its filter', () => {
  expect(toggleFilter('sum uses:warp', ['uses', 'atomic'])).toBe('sum uses:warp uses:atomic');
  expect(toggleFilter('sum dialect:hip', ['dialect', 'cuda'])).toBe('sum dialect:hip dialect:cuda');
  expect(toggleFilter('uses:warp sum', ['uses', 'warp'])).toBe('sum');
});

test('a phrase in a comment is found among many files that only have its words', async () => {
  const decoys = Array.from({length: 40}, (_, i) => [`a${i}.cu`, `__global__ void a${i}(int level, int warp) {}`]);
  const search = await searchIn(
    await projectOf({
      ...Object.fromEntries(decoys),
      'z.cu': '__global__ void z(int level) {\n  f();\n  g(); // Sums at the warp level.\n}',
    }),
  );
  expect((await search('"warp level"', 2)).hits).toMatchObject([{name: 'z', line: 3}]);
});

test('uses: and reaches: say which kernels they may leave out', async () => {
  const ask = await searchIn(
    await projectOf(`
      __device__ void vote(float v) { __any_sync(1, v); }
      __device__ void vote(double v) {}
      __global__ void sure(float v) { vote(v); }
      __global__ void possible(lib::real v) { vote(v); }
      __global__ void unread() { lib::work(); }
      __global__ void plain() {}`),
  );
  const kernelsOf = async (query) =>
    (await ask(query, 10)).hits.flatMap(({kind, name}) => (kind === 'kernel' ? name : []));
  for (const query of ['uses:warp', 'reaches:__any_sync']) {
    const {reason, queries} = (await ask(query, 10)).advice;
    expect(await kernelsOf(query)).toEqual(['sure']);
    expect(reason).toContain('1 more kernel may have it');
    expect(await Promise.all(queries.map(kernelsOf))).toEqual([['possible'], ['possible', 'unread']]);
  }
});

test('the overloads of one name leave room for the other names', async () => {
  const overloads = ['int', 'long', 'short', 'char', 'float'].map((type) => `__device__ void load_a(${type} x) {}`);
  const own = await searchIn(await projectOf(`${overloads.join('\n')}\n__device__ void load_async() {}`));
  expect((await own('load', 4)).hits.map(({name}) => name)).toEqual(['load_a', 'load_a', 'load_a', 'load_async']);
});

test('a Python method is found first by its class and its name', async () => {
  const own = await searchIn(
    await projectOf({
      'a.py': `import triton\n@triton.jit\ndef move_robot(x): "Robot.move runs this."
class Arm:\n    def move(self, x): move_robot[(1,)](x)
class Robot:\n    def move(self, x): move_robot[(1,)](x)`,
    }),
  );
  expect((await own('Robot.move', 3)).hits[0]).toMatchObject({name: 'move', scope: 'Robot'});
});
