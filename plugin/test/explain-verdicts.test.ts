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

describe('a table of settings is looked up by a given key', () => {
  test('in C++', async () => {
    const code = `enum Reduce {SUM, MAX};
      const std::map<std::string, Reduce> REDUCES = {{"sum", SUM}, {"max", MAX}};
      void run(std::string name) { switch (REDUCES.at(name)) { case SUM: a<<<1,1>>>(); break; case MAX: b<<<1,1>>>(); } }`;
    expect(await runsOf(code)).toEqual(['a when name == "sum"', 'b when name == "max"']);
  });

  test.each([
    ['MODES[name] == 0', 'sum', ['up']],
    ['MODES[name] == 0', 'max', []],
    ['MODES.get(name, 0) == 0', 'other', ['up']],
    ['MODES.get(name) is None', 'max', []],
    ['name.lower().startswith("fp8")', 'FP8_E4M3', ['up']],
  ])('%s for %s', async (test, name, runs) => {
    const code = `${TRITON}MODES = {"sum": 0, "max": 1}\ndef run(x, name):\n    if ${test}: up[(1,)](x)`;
    expect((await explainRun({'a.py': code}, {name})).runs).toEqual(runs);
  });
});

test('the tests that choose an object choose its method', async () => {
  const code = `struct Solver { virtual void go() = 0; };
    struct Dense : Solver { void go() override { a<<<1,1>>>(); } };
    struct Sparse : Solver { void go() override { b<<<1,1>>>(); } };
    std::unique_ptr<Solver> make(int kind) { if (kind == 0) return std::make_unique<Dense>(); return std::make_unique<Sparse>(); }
    void use(Solver* solver) { solver->go(); }
    void run(int kind) { auto solver = make(kind); solver->go(); use(solver.get()); }`;
  expect(await runsOf(code, {kind: '1'})).toEqual(['b', 'b']);
  expect((await runsOf(code)).slice(0, 2)).toEqual(['a when kind == 0', 'b when kind ≠ 0']);
});

test('a long sum of choices by a verdict is cut short', async () => {
  const ladder = [1, 2, 4, 8, 16, 32, 64, 128].map((t) => `if (n <= ${32 * t}) t = ${t}; else`).join(' ');
  const sum = Array.from({length: 12}, (_, i) => `(t > ${i + 1} ? p : q)`).join(' + ');
  const code = `void run(int n, int p, int q) { int t; ${ladder} t = 256; if (${sum} > 3) a<<<1,1>>>(); }`;
  expect(await runsOf(code)).toEqual([expect.stringMatching(/^a when /)]);
});
