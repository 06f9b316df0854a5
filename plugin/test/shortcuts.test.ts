// Each quick path must give what the library that it stands in for gives.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Composer} from '../../lib/comments/markdown.js';
import {parseFully} from '../../lib/parse/cpp/grammar/full.js';
import {parsePlainly} from '../../lib/parse/cpp/grammar/plain-statements.js';
import {Budget} from '../../lib/parse/budget.js';
import {loadParser} from '../../lib/parse/grammars.js';
import {toModel} from '../../lib/pipeline/to-model.js';
import {projectOf} from './read';

const seeded = (numRuns) => ({seed: 2026, numRuns});

/** Masked code, by a grammar in which a capital stands for one of its forms. */
const FORMS = {
  A: ['x', '0', '""', 'x . x', 'x -> x', 'x [ E ]', 'x ( )', 'x ( E , 0 )', '( x + E )', 'float ( E )'],
  E: ['A', 'A', 'A + A', 'A - A / A', 'A <= A && E', '! A', '- A', 'A ? A : E', '( T ) A', '( T * ) A', 'x ++'],
  T: ['int', 'const float', 'unsigned int', 'struct x'],
  V: ['T x ;', 'T * x = E ;', 'x x = E , x ;', 'const x & x = A ;', 'T x [ 0 ] ;'],
  S: [
    'x = E ;',
    'x [ E ] += E ;',
    'x . x ( E ) ;',
    'return E ;',
    '{ }',
    'break ;',
    'x = N ;',
    'delete [ ] x ;',
    'throw E ;',
  ],
  N: ['new x', 'new x ( E )', 'new float [ E ]'],
  B: [
    'V',
    'S',
    'if ( E ) S',
    'if ( E ) S else S',
    'for ( V E ; ++ x ) S',
    'while ( E ) S',
    'case 0 : S',
    'do S while ( E ) ;',
    'x x ( ( x + E ) / 0 ) ;',
  ],
  P: ['T x', 'const x & x', 'T * x', 'T x = 0', 'T *', 'long x'],
  I: ['x x * x', 'x const x & x', 'x int x', 'x ( 0 ) x x'],
  C: ['x ( P ) { }', 'x ( ) : x ( E ) , x { } { }', 'void x ( P , I ) ;'],
  F: [
    'V',
    'T x ( P ) ;',
    'void x ( P , P ) { }',
    'typedef T * x ;',
    'typedef void ( * x ) ( P ) ;',
    'C',
    'typedef ( P ) ;',
  ],
  M: ['T x ;', 'x * x , x ;', 'T x ( P ) const { }', 'void x ( ) ;', 'C', 'x ( P ) ;', 'int x = 0 ;', 'T x ( ) = 0 ;'],
};

function spell(form, choices) {
  return form.split(' ').flatMap((word) => {
    return word in FORMS ? spell(FORMS[word][(choices.pop() ?? 0) % FORMS[word].length], choices) : word;
  });
}

test.each([
  ['body', 'B'],
  ['file', 'F'],
  ['class', 'M'],
  ['list', 'E , E'],
])('everyday C++ in a %s has the nodes that tree-sitter gives it', async (context, form) => {
  const parser = await loadParser('cpp');
  fc.assert(
    fc.property(fc.array(fc.nat(), {minLength: 20, maxLength: 20}), (choices) => {
      const masks = spell(form, [...choices]);
      const plain = parsePlainly(masks, context);
      fc.pre(plain !== undefined);
      expect(plain, masks.join(' ')).toEqual(parseFully(parser, masks, context, new Budget(10)));
    }),
    seeded(300),
  );
});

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
  const {symbols, diagnostics} = toModel(
    await projectOf({'a.cu': `int table[][2] = {\n${'{1, -0x2},\n'.repeat(4000)}};\n__global__ void after() {}`}),
  );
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
  const {calls} = toModel(
    await projectOf({
      'v.h': `struct V {};\n${declaration}\n`,
      'sum.cuh': '__device__ V sum(V a, V b) { return a + b; }',
      'a.cu': '#include "v.h"\n#include "sum.cuh"',
    }),
  );
  expect(calls).toEqual([{from: 'sum.cuh#sum', to: 'v.h#operator-plus'}]);
});

test('an assignment to a call is a call', async () => {
  const {calls} = toModel(
    await projectOf({'a.cu': '__device__ int& at(int i);\n__global__ void clear(int i) { at(i) = 0; }'}),
  );
  expect(calls).toEqual([{from: 'a.cu#clear', to: 'a.cu#at'}]);
});
