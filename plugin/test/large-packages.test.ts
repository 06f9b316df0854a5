import {expect, test} from 'vitest';
import {readBook, writeBook} from '../src/query/book-file.js';
import {folderOf} from './folder';
import {read, warpdoc} from './read';

test('in a large Python package, what leads to a kernel is still followed, also through a class and a table', async () => {
  const model = await read({
    'kernels.py': 'import triton\n@triton.jit\ndef scale(x):\n    pass\n@triton.jit\ndef shift(x):\n    pass\n',
    'table.py': 'KERNELS = {}\n',
    'fill.py': 'from table import KERNELS\nfrom kernels import shift\ndef fill():\n    KERNELS["a"] = shift\n',
    'use.py': 'from table import KERNELS\ndef use(x):\n    KERNELS["a"][(1,)](x)\n',
    'layer.py':
      'from kernels import scale\nclass Layer:\n    def __init__(self):\n        self.kernel = scale\n    def run(self, x):\n        self.kernel[(1,)](x)\n',
    'server.py': `${'\n'.repeat(60_000)}def serve():\n    pass\n`,
  });
  expect(model.launches.map(({from, kernel}) => `${from} ${kernel}`)).toEqual([
    'layer.py#layer-run kernels.py#scale',
    'use.py#use kernels.py#shift',
  ]);
});

test('explain leaves out only the callee that is too large, and says so', () => {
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
    ['scale'],
    [expect.stringContaining('`huge` was not followed')],
  ]);
});

test('the file of plans has each step once, and reads back whole', () => {
  const step = {kind: 'call', plan: 3, args: [null, {kind: 'constant', value: 1}], fills: [[], null]};
  const data = {
    plans: [0, 1].map((symbol) => ({symbol, steps: [structuredClone(step)]})),
    symbols: {0: {text: 'a'}},
    files: {},
  };
  const json = writeBook(data);
  expect([readBook(JSON.parse(json)), json.match(/"call"/g).length]).toEqual([data, 1]);
});
