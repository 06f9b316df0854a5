import {describe, expect, test} from 'vitest';
import {explainRun, runsOf, TRITON} from './explain';

describe('a ladder of tests keeps its conditions', () => {
  const sizes = `int pick(int n) { ${[32, 64, 128, 256, 512, 1024].map((size) => `if (n <= ${size}) return ${size};`).join(' ')} return 0; }
    void run(int n) { int t = pick(n); if (t == 128) a<<<1,1>>>(); else if (t == 0) b<<<1,1>>>(); }`;
  const algorithms = `enum class Algo {Gemv, Small, Wide, Split, Plain};
    Algo choose(int m, int k) {
      if (m == 1) return Algo::Gemv;
      if (m < 16 && k % 64 == 0) return Algo::Small;
      if (k > 4096 && m < 64) return Algo::Split;
      if (m > 1024 || k > 1024) return Algo::Wide;
      return Algo::Plain;
    }
    void run(int m, int k) {
      switch (choose(m, k)) { case Algo::Gemv: a<<<1,1>>>(); break; case Algo::Small: case Algo::Split: b<<<1,1>>>(); break; default: c<<<1,1>>>(); }
    }`;
  const local = `void run(int n) {
    int t; ${[1, 2, 4, 8, 16, 32, 64, 128].map((t) => `if (n <= ${32 * t}) t = ${t}; else`).join(' ')} t = 256;
    switch (t) { case 4: a<<<1,1>>>(); break; case 256: b<<<1,1>>>(); break; default: c<<<1,1>>>(); } }`;

  test.each([
    [sizes, {}, ['a when n > 64 and n ≤ 128', 'b when n > 1024']],
    [sizes, {n: '100'}, ['a']],
    [algorithms, {m: '1', k: '64'}, ['a']],
    [algorithms, {m: '8', k: '64'}, ['b']],
    [algorithms, {m: '100', k: '64'}, ['c']],
    [local, {}, ['a when t == 4', 'b when t == 256', 'c when t not in (4, 256)']],
    [local, {n: '5000'}, ['b']],
    [local, {n: '40'}, ['c']],
    [local, {t: '4'}, ['a']],
  ])('in C++ %#', async (code, given, runs) => expect(await runsOf(code, given)).toEqual(runs));

  test('a long one goes by its call', async () => {
    expect((await runsOf(algorithms))[0]).toBe('a when choose(m, k) == Algo::Gemv');
  });

  const python = `${TRITON}
def fits(x, n):
    if x.dtype not in (torch.float16, torch.bfloat16): return False
    if n % 8 != 0 or n > 8192: return False
    if n < 16: return False
    return True
def settings(n):
    if n >= 4096: return 4096, True
    elif n >= 1024: return 1024, True
    elif n >= 256: return 256, False
    return 128, False
def run(x, n):
    block, split = settings(n)
    if fits(x, n): up[(1,)](x)
    if split: down[(1,)](x)`;

  test.each([
    [{n: '64', 'x.dtype': 'float16'}, ['up']],
    [{n: '2048', 'x.dtype': 'float32'}, ['down']],
  ])('in Python, with %j', async (given, runs) => {
    expect((await explainRun({'a.py': python}, given)).runs).toEqual(runs);
  });
});
