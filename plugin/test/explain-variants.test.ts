import {describe, expect, test} from 'vitest';
import {Book} from '../src/query/book.js';
import {withoutFolded} from '../src/query/folding.js';
import {spellLeaves, withMains} from '../src/query/leaves.js';
import {askerOf} from './ask';
import {explainRun, KERNELS} from './explain';
import {projectOf} from './read';

describe('variants', () => {
  const DISPATCH = {
    'api.py': `from . import _C
def attend(q, width, causal=False):
    if width > 128:
        raise ValueError(f"{width} is too wide")
    return _C.attend(q, 64 if width <= 64 else 128, causal)
`,
    'ext.cu': `#include <torch/extension.h>
      #define ON(flag, NAME, ...) if (flag) { constexpr bool NAME = true; __VA_ARGS__ } else { constexpr bool NAME = false; __VA_ARGS__ }
      template <int Width, bool Causal> __global__ void k() { static_assert(Width % 32 == 0, "whole warps"); }
      template <int Width> void launch(bool causal) { ON(causal, C, k<Width, C><<<1, 32>>>();) }
      void attend(torch::Tensor q, int width, bool causal) {
        TORCH_CHECK(q.is_contiguous(), "q must be contiguous");
        switch (width) { case 64: launch<64>(causal); break; case 128: launch<128>(causal); break; default: AT_ERROR("no such width"); }
      }
      PYBIND11_MODULE(_C, m) { m.def("attend", &attend); }`,
  };

  test('are told by parameter', async () => {
    const explain = await askerOf(DISPATCH);
    expect(explain('api.attend').text).toContain('`Width: 64 when width ≤ 64, else 128`');
    expect(explain('api.attend').text).toContain('`Causal = causal`');
    expect(explain('api.attend').text).not.toContain('no such width');
    expect(explain('k').text).toContain('`Width = width (64, 128)`');
    expect(explain('k').text).toContain('`Width % 32 == 0`: "whole warps"');
  });

  test('a traits class is told by its own parameters', async () => {
    const explain = await askerOf(`template <int Rows, class T, bool Fast = true> struct Traits {};
      template <class K> __global__ void k() {}
      template <class T> void bySize(int n) {
        if (n <= 64) k<Traits<64, T>><<<1, 32>>>(); else k<Traits<128, T>><<<1, 32>>>();
      }
      void run(int n, bool isWide) { if (isWide) bySize<double>(n); else bySize<float>(n); }`);
    for (const name of ['run', 'k']) {
      expect(explain(name).text).toContain('`Rows: 64 when n ≤ 64, else 128`');
      expect(explain(name).text).toContain('`T: double when isWide, else float`');
      expect(explain(name).text).not.toContain('Fast');
    }
  });

  test('a dispatch that ends in two kernels for each type has one line for each kernel', async () => {
    const explain =
      await askerOf(`template <class T> __global__ void rows() {}\ntemplate <class T> __global__ void cols() {}
      template <class T> void pick(bool isWide) { if (isWide) rows<T><<<1, 32>>>(); else cols<T><<<1, 32>>>(); }
      void run(int bits, bool isWide) { if (bits == 32) pick<float>(isWide); else pick<double>(isWide); }`);
    expect(explain('run').text.match(/^- `(rows|cols)` .*? at /gm)).toEqual([
      '- `rows` (one of 2 variants, 32 threads) when `isWide` at ',
      '- `cols` (one of 2 variants, 32 threads) when `not isWide` at ',
    ]);
  });

  test('given values leave one, or a refusal after which nothing runs', async () => {
    const explain = await askerOf(DISPATCH);
    expect(explain('api.attend', {width: '96', causal: 'True'}).runs).toEqual(['k<128, true>']);
    expect(explain('api.attend', {width: '64'}).runs).toEqual([
      'k<64, true> when causal',
      'k<64, false> when not causal',
    ]);
    expect(explain('api.attend', {width: '200'})).toMatchObject({runs: [], refused: ['200 is too wide']});
  });
});

describe('templates', () => {
  test('one that is only instantiated explicitly runs what its instances do', async () => {
    const code = `${KERNELS}\ntemplate <int N> void run() { if (N == 1) a<<<1, 1>>>(); else b<<<1, 1>>>(); }
      template void run<1>(); template void run<2>();`;
    expect((await explainRun(code)).runs).toEqual(['a when N == 1', 'b when N == 2']);
    expect((await explainRun(code, {N: '2'})).runs).toEqual(['b']);
    expect((await explainRun(code, {N: 'SECOND'})).runs).toHaveLength(2);
  });

  test('steps under one test stay together in each instance of a long template', async () => {
    const code = `${KERNELS}\nvoid note(int);
      void check(int n) { if (n > 9) throw "long"; }
      template <int N> void step(int* p) {
        ${'note(1); '.repeat(12)}
        if (p[1] > 0) { check(p[2]); check(p[3]); } else { check(p[4]); }
        a<<<1, N>>>();
      }
      void first(int* p) { step<32>(p); }
      void run(int* p) { step<64>(p); }`;
    const branches = (await projectOf(code)).reference.plans
      .filter(({isInstance}) => isInstance)
      .map(({steps}) => steps[0]);
    expect(branches.map(({cases}) => cases.map(({steps}) => steps.length))).toEqual([
      [2, 1],
      [2, 1],
    ]);
  });

  test('their arguments choose among library calls too', async () => {
    const code = `${KERNELS}\ntemplate <int N> void mm() { if (N == 8) cublasLtMatmul(0); else cublasGemmEx(0); }
      void run() { mm<8>(); }`;
    expect((await explainRun(code)).runs).toEqual(['cublasLtMatmul']);
  });
});

test('a parameter that one term chooses among many values is a table', async () => {
  const {text} = await explainRun(`template <int N> __global__ void k() {}
    void run(int n) { if (n == 1) k<8><<<1,1>>>(); else if (n == 2 || n == 3) k<16><<<1,1>>>(); else if (n == 4) k<64><<<1,1>>>(); }`);
  expect(text).toContain('N: by n: 1 → 8; 2, 3 → 16; 4 → 64');
});

test('a folded line names its longest kernel first', () => {
  const kernel = (text) => ({kind: 'kernel', text});
  const symbols = {0: {text: 'pad', size: 3}, 1: {text: 'attend', size: 90}};
  const lines = [{kind: 'case', text: 'when', lines: ['pad', 'a', 'b', 'attend'].map(kernel)}];
  const [folded] = withoutFolded(withMains(lines, new Book({plans: [], symbols, files: {}})), 0);
  expect(spellLeaves(folded)).toBe('may run attend, pad, a and 1 more');
});

test('given values choose the variant in each instance of a long launcher', async () => {
  const checks = Array.from({length: 14}, (_, i) => `assert(h < ${100 + i});`).join(' ');
  const ask = await askerOf(`template <int S, int K> __global__ void k() {}
    template <int S> void inner(int h) { int size = h * h; ${checks} if (size == 9) k<S, 9><<<1,1>>>(); else k<S, 8><<<1,1>>>(); }
    void run(int h, int s) { if (s == 1) inner<1>(h); else inner<2>(h); }`);
  expect(ask('run', {h: '3', s: '2'}).runs).toEqual(['k<2, 9>']);
});
