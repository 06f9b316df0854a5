import {expect, test} from 'vitest';
import {readComment} from '../src/comments/comment.js';
import {readDocstring} from '../src/comments/docstring.js';
import {readDoxFile} from '../src/comments/pages.js';
import {readMarkdown} from '../src/comments/sidecar.js';
import {plainText, summaryOf, walkProse} from '../src/model/doc.js';
import {outline} from './outline';
import {projectOf} from './read';
import {siteOf} from './site';

const KERNEL = '__global__ void k(int n) {}';

function linksIn(prose) {
  const links = [];
  walkProse(prose, (node) => node.url && links.push(`${plainText(node.children)} ${node.url.replace(/.*#/, '')}`));
  return links;
}

test.each([
  ['// Questions? Contact the team (team@example.org)\n// *********', undefined],
  ['// This file is part of the Tide solver.', undefined],
  ['// This file is part of the Tide solver. It sums rows.', 'This file is part of the Tide solver. It sums rows.'],
  ['// Stamps the copyright notice onto each frame.', 'Stamps the copyright notice onto each frame.'],
  ['// Copyright 2020 A. Lab\n//\n// Produced at the Lab.\n//\n// Sums rows.', 'Sums rows.'],
  ['// Copyright 2020 A. Lab\n//\n// For inquiries contact a@example.org\n//\n// Sums rows.', 'Sums rows.'],
  ['// @lint-ignore-every CLANGTIDY', undefined],
  ['// LCOV_EXCL_START\n// Sums rows.', 'Sums rows.'],
  ['// Contact forces between two bodies.', 'Contact forces between two bodies.'],
])('boilerplate: %j', (comment, expected) => {
  const body = readComment(comment, {})?.doc.body;
  expect(body && plainText(body)).toBe(expected);
});

test.each([
  ['```math\na^2\n```', 'math(a^2)'],
  ['Is $`a_1`$.', 'paragraph(Is inlineMath(a_1).)'],
  ['<div align="center">\n<video src="https://a.org/v" width="9" />\n</div>', 'paragraph(link(video))'],
  ['<video controls><source src="https://a.org/v.mp4">No video.</video>', 'paragraph(link(video))'],
  ['<p>\n    <!-- badge -->\n    <a href="https://a.org">Paper</a>\n</p>', 'paragraph(link(Paper))'],
  ['<!-- Old:\n```sh\nmake\n``` -->\n\nNew.\n\n```html\n<!-- kept -->\n```', 'paragraph(New.)code(<!-- kept -->)'],
  ['**node embedding**, **more**', 'paragraph(strong(node embedding), strong(more))'],
  ['[Terms][terms]\n\n[terms]: LICENSE', 'paragraph(link(Terms))'],
  ['one</br>two', 'paragraph(onebreak()two)'],
  ['<picture><source srcset="d.png"><img src="l.png"></picture>', 'paragraph(image())'],
  ['<dl><dt>Tile</dt><dd>A block.</dd></dl>', 'list(listItem(paragraph(strong(Tile))paragraph(A block.)))'],
  ['<table><caption>Sizes</caption><tr><td>4</table>', 'paragraph(strong(Sizes))table(tableRow(tableCell(4)))'],
  ["A `warp' and ``a block''.", 'paragraph(A ‘warp’ and “a block”.)'],
  ["Use `x' + y` here.", "paragraph(Use inlineCode(x' + y) here.)"],
])('markup: %j', (source, expected) => {
  expect(outline(readMarkdown(source))).toBe(expected);
});

test('a summary has no TeX commands', () => {
  expect(summaryOf(readMarkdown('Sets $y_i$ to $\\frac{a}{b}$ in place.'))).toBe('Sets y_i to … in place.');
});

test('bullets under Inputs describe parameters only if they name them', () => {
  const doc = readDocstring('Mixes.\n\nInputs:\n    - gain: in decibels\n    - Tracks: two\n    - Rate: any', {}, [
    'gain',
  ]);
  expect(doc.params.map(({name}) => name)).toEqual(['gain']);
  expect(outline(doc.body)).toBe(
    'paragraph(Mixes.)Inputs(list(listItem(paragraph(Tracks: two))listItem(paragraph(Rate: any))))',
  );
});

test('a comment inside a verbatim block does not end a page', () => {
  const [{doc}] = readDoxFile('/** \\mainpage\n\\verbatim\na /* b */ c\n\\endverbatim\n\nAfter. */', {});
  expect(outline(doc.body)).toBe('code(a /* b */ c)paragraph(After.)');
});

test('overloads that differ in a reference or a pack stay apart, and links tell them apart', async () => {
  const forms = ['T& t', 'T&& t', 'T t', 'T... t'];
  const {reference} = await projectOf(`
    ${forms.map((form) => `template <class... T> void put(${form});`).join('\n')}
    /** ${forms.map((form, i) => `\\ref put<T...>(${form}) "${i}"`).join(' ')} */
    ${KERNEL}`);
  const puts = reference.symbols.filter(({name, definitions}) => name === 'put' && !definitions);
  expect(puts).toHaveLength(4);
  expect(linksIn(reference.symbols.at(-1).doc.body)).toEqual(puts.map(({anchor}, i) => `${i} ${anchor}`));
});

test('a namespace has the comments of all its files', async () => {
  const {pages} = await siteOf(
    await projectOf({
      'a.cu': `#include "b.h"\n/** Solvers. */\nnamespace tide { ${KERNEL} }`,
      'b.h':
        '/** Solvers. */\nnamespace tide {}\n/** And their grids. */\nnamespace tide {}\n// Helpers\nnamespace tide {}',
    }),
  );
  expect(plainText(pages.get('/kernels/class--index/tide').doc)).toBe('Solvers.\n\nAnd their grids.');
});

test('on a main page, the names of classes are links', async () => {
  const {reference} = await projectOf({
    'a.cu': `struct Solver {};\nstruct grid {};\n${KERNEL}`,
    'main.dox': '/** \\mainpage Tide\nA Solver has a grid. See Solver.txt. */',
  });
  expect(linksIn(reference.topics[0].body)).toEqual(['Solver solver']);
});

test.each([
  ['A **M**ixed **Lin**ear kernel of a**b.', 'A Mixed Linear kernel of a**b.'],
  ['• **[Start](#start)** • **[Tests](#tests)**\n\nSums rows.', 'Sums rows.'],
])('the summary of %j', (comment, summary) =>
  expect(summaryOf(readComment(`/** ${comment} */`, {}).doc.body)).toBe(summary),
);

test("a README's links may have their addresses elsewhere", () => {
  const prose = readMarkdown(
    '[badge]: https://example.org/a.svg\n[Home]: https://example.org\n\nSee [the site][home], [home] and a[i][j].\n\n<pre><code>x</code></pre>',
  );
  expect(linksIn(prose)).toEqual(['the site https://example.org', 'home https://example.org']);
  expect([plainText([prose[0]]), prose[1].value]).toEqual(['See the site, home and a[i][j].', 'x']);
});
