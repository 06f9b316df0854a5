import {inlineCode, text} from '../comments/markdown.js';
import {mapProse, type Prose} from '../model/doc.js';
import type {BlockContent, List, PhrasingContent, RootContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';

export const heading = (depth: 1 | 2 | 3 | 4, words: string): RootContent => ({
  type: 'heading',
  depth,
  children: [text(words)],
});
export const paragraph = (...children: PhrasingContent[]): BlockContent => ({type: 'paragraph', children});

/** An item of a list: its words, and the items under it. */
export interface Item {
  words: PhrasingContent[];
  items?: Item[];
}

export function list(items: Item[]): List[] {
  const children = items.map(({words, items: inner = []}) => ({
    type: 'listItem' as const,
    spread: false,
    children: [paragraph(...words), ...list(inner)],
  }));
  return children.length > 0 ? [{type: 'list', spread: false, children}] : [];
}

/** Prose as Markdown, with warpdoc's own kinds of node made plain. */
export function writeMarkdown(prose: Prose, addressOf?: (url: string) => string): string {
  const children = mapProse(prose, (node): RootContent | Prose => {
    switch (node.type) {
      case 'reference':
        return addressOf && node.url?.startsWith('/')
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
      case 'break':
        return text(' ');
      case 'text':
        return text(node.value.replace(/^\n/, ' '));
      case 'anchor':
      case 'transclusion':
        return [];
      default:
        return node;
    }
  });
  return toMarkdown({type: 'root', children}, {bullet: '-', listItemIndent: 'one', extensions: [gfmToMarkdown()]});
}
