// Each quick path must give what the long way gives.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Composer} from '../src/comments/markdown.js';
import {modelOf} from './read';

const seeded = (numRuns) => ({seed: 2026, numRuns});

test('a comment reads the same whether or not the Markdown parser sees it', () => {
  const piece = fc.constantFrom(
    ...['word', 'a_b', '_', '*', '[i]', '(j)', '&&', '#', '-', '+', '1.', '|', '<', '>', '=', ':', '!'],
    ...[' ', ' ', ' ', '\n', '\n\n', '\n    '],
  );
  fc.assert(
    fc.property(fc.array(piece, {minLength: 1, maxLength: 12}), (pieces) => {
      const source = `Start ${pieces.join('')}`;
      // A paragraph with markup sends the whole comment to the parser.
      expect(new Composer().blocks(source)).toEqual(new Composer().blocks(`${source}\n\n*end*`).slice(0, -1));
    }),
    seeded(2000),
  );
});

test('code after a long table of numbers is read, on its own line', async () => {
  const {symbols, diagnostics} = await modelOf({
    'a.cu': `int table[][2] = {\n${'{1, -0x2},\n'.repeat(4000)}};\n__global__ void after() {}`,
  });
  expect(symbols.map(({name, line}) => [name, line])).toEqual([
    ['table', 1],
    ['after', 4003],
  ]);
  expect(diagnostics).toEqual([]);
});

test.each([
  ['by name', 'V operator +(V a, V b);'],
  ['with a comment in its name', 'V operator/* sum */+(V a, V b);'],
  ['by a macro', '#define BINARY(OP) V operator OP(V a, V b);\nBINARY(+)'],
])('an operator is a call where it is declared %s in a file that is compiled alongside', async (_, declaration) => {
  const {calls} = await modelOf({
    'v.h': `struct V {};\n${declaration}\n`,
    'sum.cuh': '__device__ V sum(V a, V b) { return a + b; }',
    'a.cu': '#include "v.h"\n#include "sum.cuh"',
  });
  expect(calls).toEqual([{from: 'sum.cuh#sum', to: 'v.h#operator-plus'}]);
});

test('an assignment to a call is a call', async () => {
  const {calls} = await modelOf({'a.cu': '__device__ int& at(int i);\n__global__ void clear(int i) { at(i) = 0; }'});
  expect(calls).toEqual([{from: 'a.cu#clear', to: 'a.cu#at'}]);
});
