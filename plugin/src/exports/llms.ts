/** `llms.txt`, and a Markdown copy of each page that has kernels. */
import type {PhrasingContent} from 'mdast';
import {inlineCode, text} from '../comments/markdown.js';
import {unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf, type Prose} from '../model/doc.js';
import {isDeviceFunction, type RefFile, type RefSymbol} from '../model/reference.js';
import {explain} from '../query/explain.js';
import {heading, list, paragraph, writeMarkdown} from '../query/markdown.js';
import {toOutline, type Outline} from '../query/outline.js';
import {Questions} from '../query/questions.js';
import {glance} from '../query/trace.js';
import type {Export} from './export.js';

export const llms: Export = (context) => {
  const {index, title, addressOf} = context;
  const questions = new Questions(index);
  const glanceAt = ({plan}: RefSymbol): Outline | undefined =>
    plan === undefined ? undefined : toOutline(glance(questions.book, plan), questions.book);
  const shownIn = (file: RefFile): RefSymbol[] =>
    index.symbolsAt(file.symbols).filter(({url, definitions}) => url && !definitions);
  const kernelsIn = (file: RefFile): RefSymbol[] => shownIn(file).filter(({kernel}) => kernel);
  const files = index.pagedFiles.filter((file) => kernelsIn(file).length > 0);
  const section = (name: string, functions: RefSymbol[]): Prose =>
    functions.length > 0
      ? [heading(2, name), ...functions.flatMap((fn) => explain(questions, fn, glanceAt(fn), {depth: 1, needs: 10}))]
      : [];
  const pages = files.map((file): [string, string] => [
    `${file.url!.slice(index.reference.base.length + 1)}.md`,
    writeMarkdown(
      [
        heading(1, file.path),
        ...(file.doc?.body ?? []),
        ...section('Kernels', kernelsIn(file)),
        ...section(
          'Functions that launch',
          shownIn(file).filter(({plan, kernel}) => plan !== undefined && !kernel),
        ),
        ...section('Device functions', shownIn(file).filter(isDeviceFunction)),
      ],
      addressOf,
    ),
  ]);
  const links = files.map((file): PhrasingContent[] => [
    {type: 'link', url: addressOf(`${file.url}.md`), children: [text(file.path)]},
    text(`: ${summaryOf(file.doc?.body)}`.trimEnd() + ' '),
    inlineCode(unique(kernelsIn(file).map(({name}) => name)).join(', ')),
  ]);
  const about = paragraph(
    text(
      `A reference of ${plural(files.flatMap(kernelsIn).length, 'GPU kernel')}, with their parameters and launches.`,
    ),
  );
  return [
    [
      'llms.txt',
      writeMarkdown(
        [
          heading(1, title),
          {type: 'blockquote', children: [about]},
          heading(2, 'Files with kernels'),
          ...list(links.map((words) => ({words}))),
        ],
        addressOf,
      ),
    ],
    ...pages,
  ];
};
