// Its one-file build loads four times faster, in each thread.
import markdownIt, {type Token} from 'markdown-it/browser';
import type {RootContent} from 'mdast';
import {plainText, type Prose} from '../model/doc.js';

// With HTML off, `vector<float>` stays text, and so does a script tag. `[i]: row` is no link definition.
const parser = markdownIt({html: false, linkify: true, maxNesting: 400}).disable('reference');
// Addresses are kept as written. Linking decides which stay links.
parser.normalizeLink = parser.normalizeLinkText = (address): string => address;
parser.validateLink = (): boolean => true;
// `kernel.py` is no web address.
parser.linkify
  .set({fuzzyLink: false})
  .add('//', null)
  .add('www.', {
    validate: (text, at) => /^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*[\w/])?/.exec(text.slice(at))?.[0].length ?? 0,
    normalize: (match) => void (match.url = `http://${match.url}`),
  });

const PARENTS: Record<string, string> = {
  paragraph_open: 'paragraph',
  blockquote_open: 'blockquote',
  list_item_open: 'listItem',
  table_open: 'table',
  tr_open: 'tableRow',
  th_open: 'tableCell',
  td_open: 'tableCell',
  em_open: 'emphasis',
  strong_open: 'strong',
  s_open: 'delete',
};

/** Undefined for a wrapper that mdast does without. */
function toNode(token: Token, children: Prose): object | undefined {
  const {type, content} = token;
  switch (type) {
    case 'heading_open':
      return {type: 'heading', depth: Number(token.tag[1]), children};
    case 'bullet_list_open':
      return {type: 'list', ordered: false, children};
    case 'ordered_list_open':
      return {type: 'list', ordered: true, start: Number(token.attrGet('start') ?? 1), children};
    case 'link_open':
      return {type: 'link', url: token.attrGet('href'), children};
    case 'image':
      return {
        type: 'image',
        url: token.attrGet('src'),
        alt: plainText([{type: 'paragraph', children: addTokens([], token.children!)} as RootContent]),
      };
    case 'code_inline':
      return {type: 'inlineCode', value: content};
    case 'code_block':
    case 'fence':
      return {type: 'code', lang: /\S+/.exec(token.info)?.[0], value: content.replace(/\n$/, '')};
    case 'hardbreak':
      return {type: 'break'};
    case 'hr':
      return {type: 'thematicBreak'};
    default:
      return PARENTS[type] ? {type: PARENTS[type], children} : undefined;
  }
}

function addText(siblings: Prose, value: string): void {
  const last = siblings.at(-1);
  if (last?.type === 'text') last.value += value;
  else if (value) siblings.push({type: 'text', value});
}

function addTokens(root: Prose, tokens: Token[]): Prose {
  const open = [root];
  for (const token of tokens) {
    const siblings = open.at(-1)!;
    if (token.nesting < 0) open.pop();
    else if (token.type === 'inline') addTokens(siblings, token.children!);
    else if (token.type === 'text') addText(siblings, token.content);
    else if (token.type === 'softbreak') addText(siblings, '\n');
    else {
      const children: Prose = [];
      const node = toNode(token, children);
      if (node) siblings.push(node as RootContent);
      if (token.nesting > 0) open.push(node ? children : siblings);
    }
  }
  return root;
}

/** CommonMark with GitHub's tables, struck text and bare addresses, as mdast. */
export function parseMarkdown(source: string): Prose {
  return addTokens([], parser.parse(source, {}));
}
