import {expect, test} from 'vitest';
import {toGuideSearchables} from '../src/docusaurus/guide-sections.js';
import {ReferenceIndex} from '../src/model/reference-index.js';
import {projectOf} from './read';

test.each([
  ['# Setup\n## Setup', 'setup-1'],
  ['## Sizes {#größe.2}', 'größe.2'],
  ['## Sizes {/* #own */}', 'own'],
  ['## Sizes <!-- #own -->', 'own'],
  ['## `vector<int>` and *more*', 'vectorint-and-more'],
  ['## The <b>big</b> one', 'the-big-one'],
  ['## About [](warpdoc:n::fill)', 'about-fill'],
  ['> ## Note\n\n## Note', 'note-1'],
  ['```\n## Note\n```\n\nNote\n----', 'note'],
])('a hit under %j leads to #%s', async (text, anchor) => {
  const index = new ReferenceIndex((await projectOf('namespace n { __global__ void fill() {} }')).reference);
  const sections = toGuideSearchables({title: 'Guide', permalink: '/g', text}, index, false);
  expect(sections.at(-1).record.href).toBe(`/g#${anchor}`);
});
