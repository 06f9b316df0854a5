import type {PhrasingContent, RootContent} from 'mdast';
import {mapProse, type Doc, type Prose} from '../model/doc.js';
import {parseMarkdown} from './markdown-tree.js';

/** The number of a held piece, between two private-use characters that Markdown leaves alone. */
const SLOT = /\uE000(\d+)\uE001/g;
const BLOCKS = new Set([
  'code',
  'math',
  'transclusion',
  'heading',
  'table',
  'list',
  'paragraph',
  'aside',
  'blockquote',
]);

/**
 * What may be Markdown. Most comments have none, and skip its parser. So these
 * are let pass: `a * b`, `a[i]`, `x && y`, `#define` and a later line that is merely indented.
 */
const MARKUP =
  /[`\\~$@\t\r]|(?<! )\*|\*(?! )|\]\(|\[[ xX^]|\|[^]*\n *[-:|]|&#?\w+;|<\w[\w+.-]+:|(?<![A-Za-z0-9])_|:\/\/|[wW]{3}\.|^ *(?:[>=|:*]|[-+](?!\w)|#+(?![\w#])|\d+[.)](?!\w))|(?<![^\n]\n|[^\n])^ {4}|^ +\n {4}| {2}\n|[^\S \n]/m;

/** Text with no markup, as the parser would give it. */
function toParagraphs(source: string): Prose {
  return source
    .trim()
    .split(/\n\s*\n/)
    .map((part) => ({type: 'paragraph', children: [text(part.trim().replace(/ ?\n[ \t]*/g, '\n'))]}));
}

/** Some long runs of markup take quadratic time, so a longer text is shown as it is. */
export const MAX_MARKUP_LENGTH = 100_000;

/** Nesting this deep is no author's, and would overflow the stack of whatever walks it. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*] |\d+[.)] )){50}/m;

export function text(value: string): PhrasingContent {
  return {type: 'text', value};
}

export function asUnmarked(source: string): Doc {
  return {body: [{type: 'paragraph', children: [text(source.replace(/\s+/g, ' '))]}]};
}

export function inlineCode(value: string): PhrasingContent {
  return {type: 'inlineCode', value};
}

/** Parses Markdown around pieces that were read by other rules, each held meanwhile by a slot in the text. */
export class Composer {
  private readonly held: {nodes: Prose; written: string}[] = [];

  /** A slot for finished nodes. `written` replaces it where it turns out to lie in code. */
  hold(nodes: RootContent | Prose, written: string): string {
    return `\uE000${this.held.push({nodes: Array.isArray(nodes) ? nodes : [nodes], written}) - 1}\uE001`;
  }

  asWritten(source: string): string {
    return source.replace(SLOT, (slot, index: string) => {
      const held = this.held[Number(index)];
      return held ? this.asWritten(held.written) : slot;
    });
  }

  blocks(source: string): Prose {
    if (source.trim() === '') return [];
    const plain = source.length > MAX_MARKUP_LENGTH || TOO_DEEP.test(source) || !MARKUP.test(source);
    const parsed: Prose = plain ? toParagraphs(source) : parseMarkdown(source);
    return this.held.length > 0 ? mapProse(parsed, (node) => this.fill(node)) : parsed;
  }

  inline(source: string): PhrasingContent[] {
    const blocks = this.blocks(source.replace(/\s+/g, ' '));
    return blocks.length === 1 && blocks[0]!.type === 'paragraph'
      ? blocks[0]!.children
      : [text(this.asWritten(source))];
  }

  private fill(node: RootContent): RootContent | Prose {
    if (node.type === 'text') {
      return node.value
        .split(SLOT)
        .flatMap((part, i) => (i % 2 ? (this.held[Number(part)]?.nodes ?? []) : part ? text(part) : []));
    }
    if (node.type === 'paragraph') return liftBlocks(node.children);
    if (node.type === 'link' || node.type === 'image') return {...node, url: this.asWritten(node.url)};
    return 'value' in node ? {...node, value: this.asWritten(node.value)} : node;
  }
}

/** A paragraph, cut in pieces where a slot turned out to hold a block. */
function liftBlocks(children: Prose): Prose {
  const pieces: Prose = [];
  let run: PhrasingContent[] | undefined;
  for (const child of children) {
    if (BLOCKS.has(child.type)) {
      pieces.push(child);
      run = undefined;
    } else if (run) run.push(child as PhrasingContent);
    else if (child.type !== 'break' && (child.type !== 'text' || child.value.trim())) {
      pieces.push({type: 'paragraph', children: (run = [child as PhrasingContent])});
    }
  }
  return pieces;
}
