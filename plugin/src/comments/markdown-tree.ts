import type {RootContent} from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import {unified} from 'unified';
import {mapProse, type Prose} from '../model/doc.js';

/** With HTML off, `vector<float>` stays text, and so does a script tag. `[i]: row` and `[x] done` stay text too. */
const SWITCHED_OFF = [
  'htmlFlow',
  'htmlText',
  'definition',
  'tasklistCheck',
  'gfmFootnoteDefinition',
  'gfmFootnoteCall',
  'gfmPotentialFootnoteCall',
];

/** Fields of mdast that no page shows, and that would only make its data larger. */
const UNUSED_FIELDS = ['position', 'spread', 'checked', 'align', 'meta', 'title'];

const processor = unified()
  .use(remarkParse)
  .use(remarkGfm, {singleTilde: false})
  .data('micromarkExtensions', [{disable: {null: SWITCHED_OFF}}])
  .freeze();

function withoutUnusedFields(node: RootContent): RootContent {
  const kept = Object.entries(node).filter(([field, value]) => value !== null && !UNUSED_FIELDS.includes(field));
  return Object.fromEntries(kept) as RootContent;
}

/** CommonMark with GitHub's tables, struck text and bare addresses, as mdast. */
export function parseMarkdown(source: string): Prose {
  return mapProse(processor.parse(source).children, withoutUnusedFields);
}
