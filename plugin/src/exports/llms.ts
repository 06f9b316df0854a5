/** `llms.txt`, and a Markdown copy of each page that has kernels. */
import type {BlockContent, List, PhrasingContent, RootContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import {inlineCode, text} from '../comments/markdown.js';
import {unique} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {mapProse, plainText, summaryOf, type Prose} from '../model/doc.js';
import {featuresOf, isDeviceFunction, type RefFile, type RefSymbol} from '../model/reference.js';
import type {Export, ExportContext} from './export.js';

const heading = (depth: 1 | 2 | 3, words: string): RootContent => ({type: 'heading', depth, children: [text(words)]});
const paragraph = (...children: PhrasingContent[]): BlockContent => ({type: 'paragraph', children});
const list = (items: PhrasingContent[][]): List[] =>
  items.length > 0
    ? [
        {
          type: 'list',
          spread: false,
          children: items.map((item) => ({type: 'listItem', children: [paragraph(...item)]})),
        },
      ]
    : [];

/** Prose as Markdown, with warpdoc's own kinds of node made plain. */
function write(prose: Prose, {addressOf}: ExportContext): string {
  const children = mapProse(prose, (node): RootContent | Prose => {
    switch (node.type) {
      case 'reference':
        return node.url?.startsWith('/')
          ? {type: 'link', url: addressOf(node.url), children: node.children}
          : node.children;
      case 'aside':
        return [paragraph({type: 'strong', children: [text(node.label)]}), ...node.children];
      case 'script':
        return [text(node.tag === 'sub' ? '_' : '^'), ...node.children];
      case 'math':
        return {type: 'code', lang: 'math', value: node.value};
      case 'inlineMath':
        return inlineCode(node.value);
      case 'image':
        return text(node.alt ?? '');
      case 'anchor':
      case 'transclusion':
        return [];
      default:
        return node;
    }
  });
  return toMarkdown({type: 'root', children}, {bullet: '-', extensions: [gfmToMarkdown()]});
}

function describe(fn: RefSymbol, {index}: ExportContext): Prose {
  const fact = (label: string, names: string[]): PhrasingContent[][] =>
    names.length > 0 ? [[text(`${label}: `), inlineCode(unique(names).join(', '))]] : [];
  const params = (fn.params ?? []).flatMap(({name, access}) => {
    const words = plainText(fn.doc?.params?.find((param) => param.name === name)?.body);
    return words || access ? [[inlineCode(name), text(`${access ? ` (${access})` : ''}${words && `: ${words}`}`)]] : [];
  });
  const launches = index.launchesOf(fn).flatMap(({from, settings, isAmbiguous}) =>
    fact(
      `${isAmbiguous ? 'May be launched' : 'Launched'} from ${from.name || index.fileOf(from).path}`,
      Object.entries(settings).flatMap(([name, setting]) => (setting ? `${name} ${setting.text}` : [])),
    ),
  );
  return [
    heading(3, fn.title),
    {type: 'code', lang: index.dialectOf(fn).language, value: fn.signature ?? fn.name},
    ...mapProse(fn.doc?.body ?? [], (node) => (node.type === 'heading' ? {...node, depth: 4} : node)),
    ...list([
      ...params,
      ...(fn.doc?.returns ? [[text(`Returns: ${plainText(fn.doc.returns)}`)]] : []),
      ...launches,
      ...fact('Uses', featuresOf(fn)),
      ...fact(
        'Calls',
        index.callsFrom(fn).flatMap(({to, isAmbiguous}) => (isAmbiguous ? [] : to.qualified)),
      ),
    ]),
  ];
}

export const llms: Export = (context) => {
  const {index, title, addressOf} = context;
  const shownIn = (file: RefFile): RefSymbol[] =>
    index.symbolsAt(file.symbols).filter(({url, definitions}) => url && !definitions);
  const kernelsIn = (file: RefFile): RefSymbol[] => shownIn(file).filter(({kernel}) => kernel);
  const files = index.pagedFiles.filter((file) => kernelsIn(file).length > 0);
  const section = (name: string, functions: RefSymbol[]): Prose =>
    functions.length > 0 ? [heading(2, name), ...functions.flatMap((fn) => describe(fn, context))] : [];
  const pages = files.map((file): [string, string] => [
    `${file.url!.slice(index.reference.base.length + 1)}.md`,
    write(
      [
        heading(1, file.path),
        ...(file.doc?.body ?? []),
        ...section('Kernels', kernelsIn(file)),
        ...section('Device functions', shownIn(file).filter(isDeviceFunction)),
      ],
      context,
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
      write(
        [heading(1, title), {type: 'blockquote', children: [about]}, heading(2, 'Files with kernels'), ...list(links)],
        context,
      ),
    ],
    ...pages,
  ];
};
