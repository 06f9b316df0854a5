import type {Node, Parent, PhrasingContent, RootContent} from 'mdast';
// Adds the math nodes to mdast's types.
import type {} from 'mdast-util-math';
import {visit} from 'unist-util-visit';
import {orNone} from './collections.js';
import type {Direction} from './types.js';

/** A labelled paragraph: `@note`, `@pre`, `Raises:`. */
export interface Aside extends Parent {
  type: 'aside';
  label: string;
  /** Set where it is drawn as an admonition of this type. */
  tone?: 'note' | 'info' | 'warning' | 'danger';
  children: RootContent[];
}

/** A name in prose, which becomes a link if it resolves. */
export interface SymbolReference extends Parent {
  type: 'reference';
  target: string;
  /** The author asked for a link, so it is a fault if there is none. */
  explicit?: boolean;
  /** It has no words of its own, so the title of a page or a section stands for it. */
  isBare?: boolean;
  /** It was written `#name`, which stays as it is if that names nothing: `#pragma`, `#rows`. */
  isHashed?: boolean;
  isSubpage?: boolean;
  isCitation?: boolean;
  /** Set once it is resolved. */
  url?: string;
  children: PhrasingContent[];
}

/** Content that lies elsewhere, and is filled in after linking. */
export interface Transclusion extends Node {
  type: 'transclusion';
  what: 'copydoc' | 'copybrief' | 'copydetails' | 'snippet';
  target: string;
  marker?: string;
}

export interface Script extends Parent {
  type: 'script';
  tag: 'sub' | 'sup';
  children: PhrasingContent[];
}

/** A place in prose that links can lead to. */
export interface Anchor extends Node {
  type: 'anchor';
  id: string;
}

declare module 'mdast' {
  interface Data {
    /** A formula as KaTeX draws it. */
    html?: string;
  }
  interface RootContentMap {
    anchor: Anchor;
    aside: Aside;
    reference: SymbolReference;
    transclusion: Transclusion;
    script: Script;
  }
  interface PhrasingContentMap {
    anchor: Anchor;
    reference: SymbolReference;
    script: Script;
  }
}

/** Text as mdast. It never holds raw HTML. */
export type Prose = RootContent[];

export interface ParamDoc {
  name: string;
  direction?: Direction;
  body: Prose;
  /** Written beside the parameter, and not in a list of them. */
  isBeside?: boolean;
}

/** What an author wrote about a file or symbol. */
export interface Doc {
  body: Prose;
  params?: ParamDoc[];
  templateParams?: ParamDoc[];
  returns?: Prose;
  examples?: Prose;
  groups?: string[];
  /** The anchors and sections in it, the lists that `@xrefitem` puts it on, and the classes that it `@relates` to. */
  labels?: {kind: 'anchor' | 'list' | 'relates'; id: string; title?: string}[];
  /** Fields that were written and left empty, as in a skeleton. */
  blanks?: string[];
}

const INLINE_PARENTS = new Set([
  'paragraph',
  'heading',
  'emphasis',
  'strong',
  'delete',
  'link',
  'reference',
  'script',
  'tableCell',
]);

function textOf(node: RootContent): string {
  if ('value' in node) return node.value;
  if (node.type === 'break') return ' ';
  if (node.type === 'image') return node.alt ?? '';
  if (!('children' in node)) return '';
  const parts = (node.children as Prose).map(textOf);
  if (node.type === 'aside') return `${node.label}: ${parts.join('\n')}`;
  return parts.join(INLINE_PARENTS.has(node.type) ? '' : '\n');
}

export function plainText(prose: Prose | undefined): string {
  return prose
    ? prose
        .filter(({type}) => type !== 'anchor')
        .map(textOf)
        .join('\n\n')
        .trim()
    : '';
}

const SUMMARY_LENGTH = 160;
const LINE_END = '\0';
const JOINING = '(?:an?|and|are|as|at|by|for|from|in|into|is|of|on|or|that|the|to|when|which|with)';
/** Notes of a line each would run on: `updates the logits` and then `uses a template`. A joining word shows a line that was only wrapped. */
const BETWEEN_NOTES = new RegExp(`(?<=[\\w)])(?<!\\b${JOINING})\\s*${LINE_END}\\s*(?!${JOINING}\\b)(?=[a-z])`, 'g');

/** A sentence with no full stop, above one that starts as only sentences do. */
const BETWEEN_SENTENCES = new RegExp(`(?<=[a-z)])\\s*${LINE_END}\\s*(?=(All|The|This|It|We|Note|If|Each) )`, 'g');

/** Lines such as `rows: (n, 3)` each describe one parameter, and none sums the function up. */
function isLegend(parts: Prose): boolean {
  const lines = parts
    .map((part) => (part.type === 'break' ? '\n' : textOf(part)))
    .join('')
    .split(/\n+/);
  return lines.length > 2 && lines.every((line) => /^[a-z_]\w*: /.test(line));
}

/** Notes to self, an editor's stamp and a request to cite. */
const NO_SUMMARY = /^((TODO|FIXME)\b|Created by .* on \d|Citation\b|Authors?: )/;

/** The first sentence, for tables and search hits. */
export function summaryOf(prose: Prose | undefined): string {
  // A README often starts with a logo, a row of badges, a list of contents or an address.
  const isWords = (node: RootContent): boolean =>
    node.type === 'strong' || node.type === 'emphasis'
      ? node.children.some(isWords)
      : node.type !== 'image' && node.type !== 'link' && /[\p{L}\p{N}]/u.test(textOf(node));
  const paragraphs =
    prose
      ?.filter((node) => node.type === 'paragraph')
      .filter((node) => !isLegend(node.children) && !NO_SUMMARY.test(textOf(node))) ?? [];
  const first =
    paragraphs.find(({children}) => children.some(isWords)) ??
    paragraphs.find((node) =>
      /[\p{L}\p{N}]/u.test(plainText(mapProse([node], (inner) => (inner.type === 'image' ? [] : inner)))),
    );
  // A summary is plain text. `x_i^2` can be read as that, and `\frac{a}{b}` cannot.
  const shown = mapProse(first ? [first] : [], (node) =>
    node.type === 'inlineMath' && node.value.includes('\\')
      ? {type: 'text', value: '…'}
      : node.type === 'image'
        ? []
        : node.type === 'break'
          ? {type: 'text', value: LINE_END}
          : node,
  );
  // `Based on https://example.org/gemm.py` gives credit, and does not say what it does.
  const words = plainText(shown)
    .replace(BETWEEN_NOTES, '; ')
    .replace(BETWEEN_SENTENCES, '. ')
    .replaceAll(LINE_END, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^(?:\w+ (?:on|from):? )?https?:\S+ (?=\S)/, '');
  // Nor can TeX that its author has not marked as math: `\sum_{j=1}^m`.
  const text = words.replace(/\\[a-z]+[_^{]\S*/g, '…');
  const sentence = /^.*?(?<!\b(?:e\.g|i\.e|vs|cf|al)|, [A-Z])[.!?](?= [A-Z]|$)/.exec(text)?.[0] ?? text;
  return sentence.length > SUMMARY_LENGTH ? `${sentence.slice(0, SUMMARY_LENGTH).replace(/\s+\S*$/, '')}…` : sentence;
}

/** A copy of the prose, in which `change` has replaced nodes from the leaves up. */
export function mapProse(
  prose: Prose,
  change: (node: RootContent, parent?: RootContent) => RootContent | Prose,
  parent?: RootContent,
): Prose {
  return prose.flatMap((node) =>
    change(
      'children' in node ? ({...node, children: mapProse(node.children, change, node)} as RootContent) : node,
      parent,
    ),
  );
}

export function walkProse(prose: Prose, see: (node: RootContent) => void): void {
  for (const top of prose) visit(top, (node) => void see(node));
}

export function partsOfDoc(doc: Doc): Prose[] {
  const params = [...(doc.params ?? []), ...(doc.templateParams ?? [])];
  return [doc.body, doc.returns ?? [], doc.examples ?? [], ...params.map(({body}) => body)];
}

export function mapDoc(doc: Doc, change: (prose: Prose) => Prose): Doc {
  const mapParam = (param: ParamDoc): ParamDoc => ({...param, body: change(param.body)});
  return {
    ...doc,
    body: change(doc.body),
    params: doc.params?.map(mapParam),
    templateParams: doc.templateParams?.map(mapParam),
    returns: doc.returns && change(doc.returns),
    examples: doc.examples && change(doc.examples),
  };
}

/** Both texts, without the blocks of the second that the first already says. */
export function mergeProse(first: Prose = [], second: Prose = []): Prose {
  if (first.length === 0 || second.length === 0) return first.length > 0 ? first : second;
  const wordsOf = (node: RootContent): string =>
    textOf(node)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '');
  const said = new Set(first.map(wordsOf));
  return [...first, ...second.filter((node) => !said.has(wordsOf(node)) || wordsOf(node) === '')];
}

function mergeParams(first: ParamDoc[] = [], second: ParamDoc[] = []): ParamDoc[] | undefined {
  const merged = new Map<string, ParamDoc>();
  for (const {name, direction, body, isBeside} of [...first, ...second]) {
    const known = merged.get(name);
    merged.set(name, {
      name,
      direction: known?.direction ?? direction,
      body: mergeProse(known?.body, body),
      isBeside: known ? known.isBeside && isBeside : isBeside,
    });
  }
  return merged.size > 0 ? [...merged.values()] : undefined;
}

export function mergeDocs(first: Doc | undefined, second: Doc | undefined): Doc | undefined {
  if (!first || !second) return first ?? second;
  return {
    body: mergeProse(first.body, second.body),
    params: mergeParams(first.params, second.params),
    templateParams: mergeParams(first.templateParams, second.templateParams),
    returns: orNone(mergeProse(first.returns, second.returns)),
    examples: orNone(mergeProse(first.examples, second.examples)),
    groups: orNone([...new Set([...(first.groups ?? []), ...(second.groups ?? [])])]),
    labels: orNone([...(first.labels ?? []), ...(second.labels ?? [])]),
    blanks: orNone([...new Set([...(first.blanks ?? []), ...(second.blanks ?? [])])]),
  };
}
