import {describe, expect, test} from 'vitest';
import {toMarkdown} from '../src/review/diff/summary.js';
import {diff, K} from './diff';

test('a changed device function lists the kernels that reach it', async () => {
  const source = (n) =>
    `__device__ int f() { return ${n}; }\n__device__ int g() { return f(); }\n__global__ void a() { g(); }\n__global__ void b() {}`;
  expect(await diff(source(1), source(2))).toMatchObject([
    {after: {name: 'f', role: 'device'}, affects: [{name: 'a'}]},
  ]);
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
