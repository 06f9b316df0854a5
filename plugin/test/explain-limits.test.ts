import {describe, expect, test} from 'vitest';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {ask} from '../src/query/ask.js';
import {Questions} from '../src/query/questions.js';
import {askerOf} from './ask';
import {runsOf, TRITON} from './explain';
import {folderOf} from './folder';
import {projectOf, warpdoc} from './read';

describe('work that must end', () => {
  test('a recursive dispatch that passes on arguments of unknown types', async () => {
    const ask = await askerOf(`
      template <int N> __global__ void k() {}
      template <int N, class... Args> struct Try {
        static void go(int n, Args... args) { if (n == N) k<N><<<1,1>>>(); else Try<N + 1, Args...>::go(n, args...); } };
      template <class... Args> struct Try<4, Args...> { static void go(int n, Args... args) {} };
      template <class... Args> void start(int n, Args... args) { Try<1, Args...>::go(n, args...); }
      void run(int n, at::Tensor t) { auto size = t.size(0); start(n, size); }`);
    expect(ask('run', {n: '3'}).runs).toEqual(['k<3>']);
  });

  test('a field that is set from itself', async () => {
    const ask = await askerOf({
      'a.py': `${TRITON}class Data:
    def __init__(self): self.rows = torch.load("rows")
    def run(self, x):
        self.rows = self.rows.items()
        up[(1,)](x)
`,
    });
    expect(ask('run').runs).toEqual(['up']);
  });

  test('long messages in a lambda', async () => {
    const check =
      'if (bad) { std::stringstream s; s << 1 << 2 << 3 << 4; s << 5 << bad; throw std::runtime_error(s.str()); }';
    const code = `void run(int bad) { [&] { ${check.repeat(5)} a<<<1,1>>>(); }(); }`;
    expect(await runsOf(code, {bad: '0'})).toEqual(['a']);
  });
});

test('explain folds only the callee that is too large, and says so', () => {
  const branches = Array.from({length: 900}, (_, i) => `if (flags[${i}]) fill<<<${i + 1}, 1>>>();`).join('\n');
  const source = `__global__ void fill() {}\n__global__ void scale() {}
    void huge(bool* flags) {\n${branches}\n}
    void inner() { scale<<<1, 1>>>(); }
    void small() { inner(); }
    void run(bool* flags) { ${'huge(flags); '.repeat(150)} small(); }`;
  const {runs, incomplete} = JSON.parse(
    warpdoc('explain', 'run', folderOf({'a.cu': source}), '--format', 'json').stdout,
  );
  expect([runs.map(({name}) => name), incomplete]).toEqual([
    [...Array(150).fill('fill'), 'scale'],
    [expect.stringContaining('`huge` was not followed')],
  ]);
});

test('a function that seems to run nothing names the files that were skipped', async () => {
  const {reference} = await projectOf(
    {'a.cu': 'void step();\nvoid run() { step(); }', 'b.cu': 'void step() {}'.padEnd(2000)},
    {maxFileBytes: 1000},
  );
  const answer = ask(new Questions(new ReferenceIndex(reference)), 'run', {});
  expect(answer.toJson().incomplete).toEqual(['b.cu was skipped']);
  expect(answer.toText({depth: 1, needs: 1})).toContain('What was skipped may hold more: `b.cu`');
});

test('given values that lead past a limit keep its notice', async () => {
  const ask = await askerOf(`template <int N> __global__ void k() {}
    template <int N> void pick(int n) { if (n == N) k<N><<<1, 1>>>(); else if constexpr (N < 300) pick<N + 1>(n); }
    void run(int n) { pick<1>(n); }`);
  expect(ask('run', {n: '299'}).text).toContain('It may run more');
});
