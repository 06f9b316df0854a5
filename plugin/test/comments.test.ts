import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {readComment} from '../src/comments/comment.js';
import {readDocstring} from '../src/comments/docstring.js';
import {Composer} from '../src/comments/markdown.js';
import {partsOfDoc, plainText} from '../src/model/doc.js';
import {outline} from './outline';
import {projectOf, read} from './read';
import {seeded} from './seeded';
import {siteOf} from './site';

async function linked(comment, files = {}, options = {}) {
  const project = await projectOf(
    {'a.cu': `struct Grid { void loop(); };\n/** ${comment} */\n__global__ void k(int n) {}`, ...files},
    options,
  );
  return {
    doc: project.reference.symbols.find(({name}) => name === 'k').doc,
    diagnostics: project.reference.diagnostics,
    project,
  };
}

describe('Doxygen markup', () => {
  test.each([
    ['Uses @p n, \\a m and @b all.', 'paragraph(Uses inlineCode(n), emphasis(m) and strong(all).)'],
    ['Lead.\n@note Mind it.\n\nMore.', 'paragraph(Lead.)Note(paragraph(Mind it.))paragraph(More.)'],
    ['@pre a\n@pre b', 'Precondition(paragraph(a)paragraph(b))'],
    ['@throws range_error if empty', 'Throws(paragraph(inlineCode(range_error) if empty))'],
    ['Run:\n@code\nk(@p x);\n@endcode', 'paragraph(Run:)code(k(@p x);)'],
    ['\\f$a_1\\f$ and $b_2$ cost $5 or $6', 'paragraph(inlineMath(a_1) and inlineMath(b_2) cost $5 or $6)'],
    [
      '<ul><li><tt>a<b></tt><li><i>c</i></ul>',
      'list(listItem(paragraph(inlineCode(a<b>)))listItem(paragraph(emphasis(c))))',
    ],
    ['Is:\n$$\n\\text{if $x$}\n$$', 'paragraph(Is:)math(\\text{if $x$})'],
    ['At www.a.org:80?x=1.', 'paragraph(At link(www.a.org:80?x=1).)'],
    ['a*b*c in __shared__ tile[i](j)', 'paragraph(a*b*c in __shared__ tile[i](j))'],
    ['@unknown{x} stays, as does \\@this', 'paragraph(@unknown{x} stays, as does @this)'],
    ['<script>alert(1)</script> {1 + 1}', 'paragraph(<script>alert(1)</script> {1 + 1})'],
    ['Shown.\n@internal Not shown.', 'paragraph(Shown.)'],
    ['| a | b |\n|---|---|\n| 1 | 2 |', 'table(tableRow(tableCell(a)tableCell(b))tableRow(tableCell(1)tableCell(2)))'],
  ])('%j', (comment, expected) => {
    expect(outline(readComment(`/** ${comment} */`, {}).doc.body).replace(/\n\)/g, ')')).toBe(expected);
  });

  test('aliases take arguments', () => {
    expect(outline(readComment('/// See @step{7,now}.', {'step{2}': '@b step-\\1 \\2'}).doc.body)).toBe(
      'paragraph(See strong(step-7) now.)',
    );
  });
});

test.each([
  '// Copyright 2020 Someone. Licensed under the MIT License.',
  '/* Copyright 2016, Some Lab\n *\n * This Source Code Form is subject to the terms of the Mozilla Public\n * License, v. 2.0. */',
  '// ---------------- kernels ----------------',
  '// __global__ void old(int n) {\n//   run(n);\n// }',
  '// !!!!!!!!!!!!!!!!',
  '// clang-format off',
  '// Device code',
])('%j describes nothing', async (comment) => {
  expect((await read(`#include <a.h>\n${comment}\n__global__ void k() {}`)).symbol('k').doc).toBeUndefined();
});

test('comments beside parameters, and one that opens a body, are descriptions', async () => {
  const model = await read(
    '__global__ void k(float* out, // (B, T)\n                  int n) {\n  // This kernel clears.\n  out[0] = 0;\n}',
  );
  expect(model.symbol('k')).toMatchObject({
    doc: {text: 'This kernel clears.'},
    params: [{doc: {text: '(B, T)'}}, {doc: undefined}],
  });
});

test.each([
  ['Google', 'Scales.\n\nArgs:\n    v (array): The data,\n        in place.\n\nReturns:\n    Nothing.'],
  ['NumPy', 'Scales.\n\nParameters\n----------\nv : array\n    The data,\n    in place.\n\nReturns\n-------\nNothing.'],
  ['reST', 'Scales.\n\n:param v: The data,\n    in place.\n:type v: array\n:returns: Nothing.'],
])('a %s docstring', (_, docstring) => {
  const {body, params, returns} = readDocstring(docstring, {});
  expect([body, params[0].body, returns].map((prose) => plainText(prose).replace(/\s+/g, ' '))).toEqual([
    'Scales.',
    '(array) The data, in place.',
    'Nothing.',
  ]);
});

describe('after linking', () => {
  test('names that are clearly code and resolve are links', async () => {
    const {doc} = await linked('Grid::loop() and `Grid`, but not Grid, `n` or missing().');
    expect(doc.body[0].children.filter(({url}) => url).map(({url}) => url)).toEqual([
      '/kernels/a-cu#grid-loop',
      '/kernels/a-cu#grid',
    ]);
  });

  test('only web links stay links', async () => {
    const {doc} = await linked(
      '[a](javascript:alert(1)) <a href="JaVaScript:x" onclick="y">b</a> ![c](https://example.org/c.png)',
    );
    expect(outline(doc.body)).toBe('paragraph(a b link(c))');
  });

  test('@copydoc copies, and a cycle is reported', async () => {
    const model = await read(
      '/** Base.\n@param n Size. */\n__global__ void a(int n) {}\n/** @copydoc a */\n__global__ void b(int n) {}\n/** @copydoc d */\nvoid c();\n/** @copydoc c */\nvoid d();',
    );
    expect(model.symbol('b')).toMatchObject({doc: {text: 'Base.'}, params: [{doc: {text: 'Size.'}}]});
    expect(model.diagnostics).toMatchObject([{rule: 'copydoc'}]);
  });

  test('@snippet reads inside the folder only', async () => {
    expect(
      outline((await linked('@snippet use.txt run', {'demo/use.txt': 'no\n// [run]\nyes\n// [run]'})).doc.body),
    ).toBe('code(yes)');
    expect((await linked('@include ../../../../../etc/hostname')).diagnostics).toMatchObject([{rule: 'missing-file'}]);
  });

  test("an image's description is plain text", async () => {
    const {doc} = await linked('![a *wide* &amp; tall tile](tile.png)', {'tile.png': ''});
    expect(doc.body[0].children[0].alt).toBe('a wide & tall tile');
  });

  test('bad math is reported and shown as code', async () => {
    const {doc, diagnostics} = await linked('\\f$x^2\\f$ \\f$\\frac{\\f$');
    expect(doc.body[0].children[0].data.html).toContain('katex');
    expect(outline(doc.body)).toContain('inlineCode(\\frac{)');
    expect(diagnostics).toMatchObject([{rule: 'math'}]);
  });

  test('groups gather their members, and @cond hides', async () => {
    const {reference} = await projectOf(
      '/** @defgroup blas Linear algebra\n@{ */\n__global__ void a() {}\n/** @} */\n/** @ingroup blas */\n__global__ void b() {}\n/// @cond\n__global__ void c() {}\n/// @endcond',
    );
    expect(reference.topics).toMatchObject([{title: 'Linear algebra', url: '/kernels/groups/blas', members: [0, 1]}]);
    expect(reference.symbols.map(({name, url}) => [name, url !== undefined])).toEqual([
      ['a', true],
      ['b', true],
      ['c', false],
    ]);
  });

  test('a sidecar merges down to each parameter, and keeps what fits nothing', async () => {
    const sidecar = `# a.cu\n## Overview\nAll about it.\n## Key Components\n### CUDA Kernel(s)
- **\`k(n)\`**:\n  - *Description*: Runs.\n  - *Parameters*:\n    - \`n (int)\`: Size.\n    - \`gone\`: Old.
- **\`retired\`**: Was here.\n## Important Variables/Constants\n- **\`i\`**: A loop counter.`;
    const {doc, diagnostics, project} = await linked('Own.', {'a.md': sidecar});
    expect([plainText(doc.body), plainText(doc.params[0].body)]).toEqual(['Own.\n\nRuns.\n\ngone: Old.', 'Size.']);
    const [{doc: overview, notes}] = project.reference.files;
    expect([overview.body, notes.kernels, notes.variables].map(plainText)).toEqual([
      'All about it.',
      'retired: Was here.',
      'i: A loop counter.',
    ]);
    expect(diagnostics.map(({file, line}) => `${file}:${line}`)).toEqual(['a.md:10', 'a.md:11']);
  });
});

test("Doxygen's commands for requirements, diagrams and other formats leave no markup", async () => {
  const comment = '/** Runs.\n@latexinclude a.tex\n@mermaid\nA --> B\n@endmermaid\n@satisfies R1 */';
  const {symbol} = await read(`${comment}\n__global__ void k() {}`);
  expect(symbol('k').doc.text).toMatch(/^Runs\.\s+A --> B\s+Satisfies:?\s+R1$/);
});

test('a structural command reaches a symbol in another file', async () => {
  const {symbol} = await read({
    'a.cu': 'namespace n { struct Tile {}; __global__ void k(Tile t) {} }',
    'notes.h': '/** @fn void n::k(Tile t)\n * Runs. */',
    'more.dox': '/** @struct Tile\n * A square. */',
  });
  expect([symbol('n::k').doc.text, symbol('n::Tile').doc.text]).toEqual(['Runs.', 'A square.']);
});

test('an indented example is code, and reStructuredText has tables', async () => {
  const {symbol} = await read({
    'a.cu': '/** Runs.\n\nAs in:\n\n  a = *p * 2;\n  b = *q;\n*/\n__global__ void k() {}',
    'b.py':
      'import triton\n@triton.jit\ndef j():\n    """Runs.\n\n    Sizes\n    ^^^^^\n\n    === ====\n    n   time\n    === ====\n    1   slow\n    === ====\n    """',
  });
  expect(symbol('k').doc.text).toContain('a = *p * 2;\nb = *q;');
  expect(symbol('j').doc.text).toBe('Runs.\n\nSizes\n\nn\ntime\n1\nslow');
});

test.each([
  ['// contiguous kernels', undefined],
  ['// Launches kernels.', 'Launches kernels.'],
  ['/// One for each of #rows, under #pragma unroll.', 'One for each of #rows, under #pragma unroll.'],
])('%s describes %s', async (comment, text) => {
  const {symbol} = await read(`struct Grid { int rows; };\n${comment}\n__global__ void k() {}`);
  expect(symbol('k').doc?.text).toBe(text);
});

test('a commented-out decorator is no description', async () => {
  const comment = '# Rounds.\n# @triton.autotune(\n#     configs=[\n#         # triton.Config({}),\n#     ],\n# )';
  expect((await read({'a.py': `import triton\n${comment}\n@triton.jit\ndef k(): pass`})).symbol('k').doc).toEqual({
    text: 'Rounds.',
  });
});

test("a comment inside a template's brackets describes that parameter", async () => {
  const {pages} = await siteOf(
    await projectOf(
      '/// Multiplies.\ntemplate <\n  /// The element.\n  class A,\n  bool B ///< Whether to add.\n>\n__global__ void k() {}',
    ),
  );
  const [{doc, templateParams}] = pages.get('/kernels/a-cu').kernels;
  expect([plainText(doc), ...templateParams.map((row) => `${row.names} ${plainText(row.doc)}`)]).toEqual([
    'Multiplies.',
    'A The element.',
    'B Whether to add.',
  ]);
});

test('no word of a comment is lost', () => {
  const forms = [
    'W',
    'W.',
    '\n\nW',
    '@p W',
    '\\b W',
    '`W`',
    '*W*',
    '<W>',
    '<tt>W</tt>',
    '<i>W',
    '\n- W',
    '\n@note W',
    '\n@param n W',
    '\n@return W',
    '\n@retval W',
    '\n@par W\n',
    '\n@see W',
    '@W',
    '\\f$W\\f$',
    '$W$',
    '\n@code\nW\n@endcode\n',
    '@ref W',
    '[W]',
    '\n[W]: x\n',
    '\n<ul><li>W</ul>',
    '\n# W\n',
    '| W |',
    '{W}',
    '\n@author W',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...forms), {minLength: 1, maxLength: 10}), (chosen) => {
      const {doc} = readComment(`/** ${chosen.map((form, i) => form.replace('W', `word${i}x`)).join(' ')} */`, {});
      const text = partsOfDoc(doc).map(plainText).join(' ');
      expect(chosen.map((_, i) => `word${i}x`).filter((word) => !text.includes(word))).toEqual([]);
    }),
    seeded(1500),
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

test.each([
  ['// The loop cannot be unrolled.', undefined],
  ['/// Scales a row.', 'Scales a row.'],
])('only a doc comment above a pragma on warnings describes the kernel: %s', async (comment, expected) => {
  const model = await read(`#include <a.h>\n\n${comment}\n#pragma clang diagnostic push\n__global__ void k() {}`);
  expect(model.symbol('k').doc?.text).toBe(expected);
});

test('indented rows below a heading stay on their own lines', async () => {
  const model = await read('/* Scales.\n   Shapes:\n       rows: [B, H]\n       out: [B] */\n__global__ void k() {}');
  expect(model.symbol('k').doc.text).toMatch(/rows: \[B, H\] *\nout: /);
});

test.each([
  ['// pointers\n float* q;\n float* k;\n float* v;', undefined],
  ['// queries\n float* q;\n // keys\n float* k;\n float* v;', 'queries'],
  ['/// pointers\n float* q;\n float* k;\n float* v;', 'pointers'],
])('a label above a row of fields describes none of them: %j', async (fields, text) => {
  expect((await read(`struct G {\n${fields}\n};\n__global__ void k(G g) {}`)).symbol('G::q').doc?.text).toBe(text);
});

test("a parameter's description may run on in a line that is not indented", () => {
  const {body, params} = readDocstring('Scales.\n\nArgs:\n    v: the data of each\n    sample.\n    n: a count.', {}, [
    'v',
    'n',
  ]);
  expect([body, ...params.map((param) => param.body)].map((prose) => plainText(prose).replace(/\s+/g, ' '))).toEqual([
    'Scales.',
    'the data of each sample.',
    'a count.',
  ]);
});
