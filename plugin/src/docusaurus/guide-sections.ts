/** A guide's sections as search records, each with the anchor that Docusaurus gives its heading. */
import Slugger from 'github-slugger';
import type {Nodes} from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import {unified} from 'unified';
import {readMarkdown} from '../comments/sidecar.js';
import {plainText} from '../model/doc.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {findMentioned} from '../query/find.js';
import type {Searchable} from '../search/build.js';
import type {Guide} from './guides.js';

/** `{#setup}`, or `#setup` in a comment of MDX or of HTML. */
const OWN_ID = /\s*(?:\{#([^\s{}]+)\}|\{\/\*\s*#(\S+?)(?:\s.*?)?\*\/\}|<!--\s*#(\S+?)(?:\s.*?)?-->)\s*$/;

const parser = unified().use(remarkParse).use(remarkGfm);

function wordsIn(node: Nodes): string {
  if (node.type === 'html') return '';
  return 'children' in node
    ? node.children.map(wordsIn).join('')
    : 'value' in node
      ? node.value
      : ('alt' in node && node.alt) || '';
}

/** Those in lists and quotes get anchors too. */
function headingsIn(node: Nodes): (Nodes & {type: 'heading'})[] {
  return node.type === 'heading' ? [node] : 'children' in node ? node.children.flatMap(headingsIn) : [];
}

export function toGuideSearchables(
  {title, permalink, text}: Guide,
  index: ReferenceIndex,
  maintainCase: boolean,
): Searchable[] {
  const nameOf = (_: string, written: string): string => {
    const symbol = findMentioned(written, index);
    return `\`${typeof symbol === 'string' ? written.replace(/.*#/, '') : symbol.name}\``;
  };
  const source = text
    .replace(/^---\n[^]*?\n---\n/, '')
    .replace(/^(import|export) .*/gm, '')
    .replace(/\[\]\(warpdoc:(.*?)\)/g, nameOf);
  const slugger = new Slugger();
  const sections = [{name: title, href: permalink, scope: '', parts: [] as string[]}];
  let end = 0;
  for (const heading of headingsIn(parser.parse(source))) {
    const [from, to] = [heading.position!.start.offset!, heading.position!.end.offset!];
    const written = source.slice(from, to);
    const id = OWN_ID.exec(written)?.slice(1).find(Boolean);
    const name = wordsIn(id ? parser.parse(written.replace(OWN_ID, '')) : heading);
    // The page's title has no anchor to show, but takes one all the same.
    const anchor = id ?? slugger.slug(name, maintainCase);
    sections.at(-1)!.parts.push(source.slice(end, from));
    if (heading.depth > 1) sections.push({name: name.trim(), href: `${permalink}#${anchor}`, scope: title, parts: []});
    end = to;
  }
  sections.at(-1)!.parts.push(source.slice(end));
  return sections.map(({name, href, scope, parts}) => ({
    name,
    kind: 'guide',
    record: {scope, path: '', href, text: plainText(readMarkdown(parts.join('\n')))},
    filters: [],
    code: [],
  }));
}
