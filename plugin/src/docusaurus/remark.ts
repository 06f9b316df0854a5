import path from 'node:path';
import type {Root, RootContent} from 'mdast';
import {mapProse, type Prose} from '../model/doc.js';
import type {PageContext} from '../pages/context.js';
import {toEntries} from '../pages/entries.js';
import {textOfLines} from '../pages/examples.js';
import {findMentioned} from './guides.js';

/** The reference that each plugin instance last made. Docusaurus compiles pages in the process that loaded them. */
export const references = new Map<string, PageContext>();

const CARD = '@theme/Warpdoc/Card';
const IMPORT_CARD = {
  type: 'mdxjsEsm',
  value: `import WarpdocCard from '${CARD}';`,
  data: {
    estree: {
      type: 'Program',
      sourceType: 'module',
      body: [
        {
          type: 'ImportDeclaration',
          attributes: [],
          specifiers: [{type: 'ImportDefaultSpecifier', local: {type: 'Identifier', name: 'WarpdocCard'}}],
          source: {type: 'Literal', value: CARD},
        },
      ],
    },
  },
} as unknown as RootContent;

/** Replaces `[text](warpdoc:name)` links, and `warpdoc-source` and `warpdoc-card` code blocks. */
export function transform(tree: Root, file: string, id: string): void {
  let hasCard = false;
  const replace = (node: RootContent): RootContent | Prose => {
    const form =
      node.type === 'link'
        ? /^(warpdoc):(.*)/.exec(node.url)
        : node.type === 'code'
          ? /^warpdoc-(source|card) (.*)/s.exec(`${node.lang} ${node.value.trim()}`)
          : null;
    if (!form) return node;
    const place = `${path.relative(process.cwd(), file)}:${node.position?.start.line}`;
    const context = references.get(id);
    if (!context) throw new Error(`${place}: the site has no docusaurus-plugin-warpdoc with the id "${id}".`);
    const entity = findMentioned(form[2]!, context.content);
    if (typeof entity === 'string') throw new Error(`${place}: ${entity}`);
    const {unit, lines, name, dialect} = entity;
    if (node.type === 'link')
      return {
        ...node,
        url: context.hrefOf(entity)!,
        children: node.children.length > 0 ? node.children : [{type: 'inlineCode', value: name}],
      };
    if (form[1] === 'source')
      return {
        type: 'code',
        lang: dialect.language,
        meta: `title=${JSON.stringify(unit.path)} showLineNumbers=${lines[0]}`,
        value: textOfLines(unit, ...lines),
      };
    hasCard = true;
    const json = JSON.stringify({
      entry: toEntries([entity], undefined, context)[0],
      viewHref: context.href(`${unit.url}?view=source`),
    });
    return {
      type: 'mdxJsxFlowElement',
      name: 'WarpdocCard',
      attributes: [{type: 'mdxJsxAttribute', name: 'json', value: json}],
      children: [],
    } as unknown as RootContent;
  };
  tree.children = mapProse(tree.children, replace);
  if (hasCard) tree.children.push(IMPORT_CARD);
}
