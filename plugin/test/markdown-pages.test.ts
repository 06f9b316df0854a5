import {expect, test} from 'vitest';
import {summaryOf} from '../src/model/doc.js';
import {projectOf} from './read';

test("a Markdown page is found by its path, and takes no symbol's name", async () => {
  const {topics} = (
    await projectOf({
      'k.cu': '__global__ void a() {}',
      'a.md': '# One {#one}\nSee [the other](b.md) and @ref a.',
      'b.md': '# Two {#two}\nText.',
    })
  ).reference;
  expect(topics[0].body[0].children.flatMap(({url}) => url ?? [])).toEqual(['/kernels/groups/two', '/kernels/k-cu#a']);
});

test("a copied library's main page does not replace the README", async () => {
  const files = {'README.md': '# Tides', 'a.cu': '__global__ void k() {}'};
  const topicsWith = async (header) => (await projectOf({...files, 'util/tree.hpp': header})).reference.topics.length;
  const comment = '/** @mainpage Trees\n * Builds trees. */\n';
  expect([await topicsWith(`${comment}int build();`), await topicsWith(comment)]).toEqual([0, 1]);
});

test("a README's logo, badges and address are no summary", async () => {
  const readme =
    '# Tide\n\n<img alt="Tide logo" src="https://a.org/a.png">\n\n[![Tests](https://a.org/b.svg)](https://a.org)\n\n<https://a.org>\n\nIt solves tides.';
  const {reference} = await projectOf({'README.md': readme, 'a.cu': '__global__ void k() {}'});
  expect(summaryOf(reference.folders[0].intro)).toBe('It solves tides.');
});
