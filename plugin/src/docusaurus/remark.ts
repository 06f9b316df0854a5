import path from 'node:path';
import type {Definition, Root, RootContent} from 'mdast';
import {inlineCode, text} from '../comments/markdown.js';
import {mapProse, walkProse, type Prose} from '../model/doc.js';
import type {PageContext} from '../pages/context.js';
import {toEntries} from '../pages/entries.js';
import {textOfLines} from '../pages/examples.js';
import {say} from '../pipeline/report.js';
import {findMentioned} from '../query/find.js';
import type {FrozenDocs} from './guides.js';

/** A frozen version of the docs. It has no `context` if its sources are not at hand. */
type OlderDocs = Pick<FrozenDocs, 'name' | 'folders'> & {context?: PageContext};

/** The references that each plugin instance last made. Docusaurus compiles pages in the process that loaded them. */
export const references = new Map<string, {today: PageContext; older: OlderDocs[]}>();

/**
 * Under `start`, the wrong names in each page. To throw there would compile the page into a module that throws in the
 * browser, whose overlay outlives the fault.
 */
export const faultsByPage = new Map<string, string[]>();

const CARD = '@theme/Warpdoc/Symbol/Card';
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

/** Turns each `[text][k]` whose definition is `[k]: warpdoc:name` into `[text](warpdoc:name)`. */
function inlineDefinitions(prose: Prose): Prose {
  const definitions = new Map<string, Definition>();
  // Of two definitions, the first counts.
  walkProse(
    prose,
    (node) => node.type === 'definition' && !definitions.has(node.identifier) && definitions.set(node.identifier, node),
  );
  return mapProse(prose, (node) => {
    if (node.type !== 'linkReference') return node;
    const {url = '', title, position} = definitions.get(node.identifier) ?? {};
    return url.startsWith('warpdoc:') ? {type: 'link', url, title, children: node.children, position} : node;
  });
}

/** A frozen guide fails no build, and never shows another version's code. */
function withoutCode(node: RootContent, written: string, {name}: OlderDocs): RootContent | Prose {
  const code = inlineCode(written.replace(/.*#/, ''));
  if (node.type === 'link') return node.children.length > 0 ? node.children : code;
  const children = [text('The code of '), code, text(` is not available for version ${name}.`)];
  return {type: 'paragraph', children: [{type: 'emphasis', children}]};
}

/** Replaces `[text](warpdoc:name)` links, and `warpdoc-source` and `warpdoc-card` code blocks. */
export function transform(tree: Root, file: string, id: string): void {
  const faults: string[] = [];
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
    const {today, older} = references.get(id) ?? {};
    if (!today) throw new Error(`${place}: the site has no docusaurus-plugin-warpdoc with the id "${id}".`);
    const frozen = older!.find(({folders}) => folders.some((folder) => file.startsWith(folder + path.sep)));
    const context = frozen ? frozen.context : today;
    if (!context) return withoutCode(node, form[2]!, frozen!);
    const symbol = findMentioned(form[2]!, context.index);
    if (typeof symbol === 'string' && frozen) {
      say(`warpdoc: warning: ${place}: ${symbol}`);
      return withoutCode(node, form[2]!, frozen);
    }
    if (typeof symbol === 'string') {
      faults.push(`${place}: ${symbol}`);
      return node;
    }
    const {lines, name} = symbol;
    const [source, dialect] = [context.index.fileOf(symbol), context.index.dialectOf(symbol)];
    if (node.type === 'link')
      return {
        ...node,
        url: context.hrefOf(symbol)!,
        children: node.children.length > 0 ? node.children : [{type: 'inlineCode', value: name}],
      };
    if (form[1] === 'source')
      return {
        type: 'code',
        lang: dialect.language,
        meta: `title=${JSON.stringify(source.path)} showLineNumbers=${lines[0]}`,
        value: textOfLines(source, ...lines),
      };
    hasCard = true;
    const json = JSON.stringify({
      entry: toEntries([symbol], undefined, context)[0],
      viewHref: context.href(`${source.url}?view=source`),
    });
    return {
      type: 'mdxJsxFlowElement',
      name: 'WarpdocCard',
      attributes: [{type: 'mdxJsxAttribute', name: 'json', value: json}],
      children: [],
    } as unknown as RootContent;
  };
  tree.children = mapProse(inlineDefinitions(tree.children), replace);
  if (process.env.NODE_ENV === 'development') faultsByPage.set(file, faults);
  else if (faults.length > 0) throw new Error(faults.join('\n'));
  if (hasCard) tree.children.push(IMPORT_CARD);
}
