import {nameToEmoji} from 'gemoji';
import type {ListItem, PhrasingContent, RootContent} from 'mdast';
import {plainText, type Doc, type ParamDoc, type Prose} from '../model/doc.js';
import type {Section} from '../model/ids.js';
import {holdHtml} from './html.js';
import {withInlineLinks} from './link-definitions.js';
import {Composer, text} from './markdown.js';
import {holdBareCode, holdCodeAndMath} from './markdown-code.js';

/** A part of a sidecar that starts with a name in code, and so may be about one symbol or library. */
export interface SidecarEntry {
  section: Section;
  name: string;
  doc: Omit<Doc, 'params'> & {params: (ParamDoc & {type?: string; item: RootContent})[]};
  launchNote?: Prose;
  /** The part as it stands, for when no symbol has the name. */
  whole: Prose;
}

const SECTIONS: [RegExp, Section][] = [
  [/^overview$/, 'overview'],
  [/^key components$/, 'components'],
  [/^(\w+ )*kernels?$/, 'kernels'],
  [/^(\w+ )*device functions?$/, 'device'],
  [/^other (key )?functions( and)?( classes)?( if any)?$/, 'other'],
  [/^(important )?(variables( and)? )?constants$|^important variables$/, 'variables'],
  [/^(usage )?examples?$|^usage$/, 'examples'],
  [/^dependencies( and interactions)?$/, 'dependencies'],
  [/^internal dependencies$/, 'internal'],
  [/^external (libraries|dependencies)$/, 'external'],
  [/^interactions$/, 'interactions'],
];
const HAS_ENTRIES: Section[] = ['components', 'kernels', 'device', 'other', 'variables', 'external'];

/** GitHub draws `:rocket:`, and READMEs count on that. `std::link::to` and `a[i:x:2]` are code. */
function withEmoji(source: string): string {
  return source.replace(/(?<!\S):([\w+-]+):(?![\w:])/g, (code, name: string) =>
    Object.hasOwn(nameToEmoji, name) ? nameToEmoji[name]! : code,
  );
}

/** A comment may hold a fence, and a fence a comment. The one that opens first counts. */
function withoutFencedComments(source: string): string {
  return source.replace(/^[ \t]*(`{3,}|~{3,})[^]*?^[ \t]*\1|^<!--[^]*?-->/gm, (all, fence?: string) =>
    fence ? all : '<!---->',
  );
}

/** Up to the next blank line, an indented tag is no code. */
const HTML_BLOCK = /^ {0,3}<(p|div|center|h\d)\b.*(\n.*\S.*)*/gim;

/** Reads a Markdown file. Comments in it are dropped, and HTML other than the harmless tags stays text. */
export function readMarkdown(source: string): Prose {
  const composer = new Composer();
  const held = holdCodeAndMath(withoutFencedComments(source.replace(/^---\n[^]*?\n---\n/, '')), composer)
    .replace(HTML_BLOCK, (block) => block.replace(/^[ \t]+(?=<)/gm, ''))
    .replace(/<!--[^]*?-->/g, '');
  return composer.blocks(holdHtml(holdBareCode(withEmoji(withInlineLinks(held)), composer), composer));
}

function sectionOf(title: string): Section | undefined {
  const words = title
    .toLowerCase()
    .replace('(s)', 's')
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return SECTIONS.find(([pattern]) => pattern.test(words))?.[1];
}

/** Splits `**label**: rest` and `` `label`: rest ``. */
function splitLabel([first, ...others]: Prose): {label: string; isCode: boolean; rest: Prose} | undefined {
  const [lead, ...tail] = first?.type === 'paragraph' || first?.type === 'heading' ? first.children : [];
  if (!lead || !/^(strong|emphasis|inlineCode)$/.test(lead.type)) return undefined;
  const label = plainText([lead]);
  const [next, ...more] = tail;
  const colon = /^\s*(:|[-–—] )\s*/;
  if (next && !label.endsWith(':') && !(next.type === 'text' && colon.test(next.value))) return undefined;
  const words: PhrasingContent[] =
    next?.type === 'text' ? [text(next.value.replace(colon, '').trimStart()), ...more] : tail;
  const isCode = lead.type === 'inlineCode' || ('children' in lead && lead.children[0]?.type === 'inlineCode');
  return {
    label: label.replace(/:$/, ''),
    isCode,
    rest: [...(plainText(words) ? [{type: 'paragraph' as const, children: words}] : []), ...others],
  };
}

/** Offers each list item to `take`, and returns the prose without those that it took. */
function takeItems(prose: Prose, take: (item: ListItem) => boolean): Prose {
  return prose.flatMap((node): Prose => {
    if (node.type !== 'list') return [node];
    const children = node.children.filter((item) => !take(item));
    return children.length > 0 ? [{...node, children}] : [];
  });
}

function readEntry(section: Section, whole: Prose, content: Prose): SidecarEntry | undefined {
  const head = splitLabel(content);
  const name = head?.isCode ? /^([\w:.~]+)\s*(?:<.*>)?\s*(?:\(.*\))?$/.exec(head.label)?.[1] : undefined;
  if (!head || !name) return undefined;
  const entry: SidecarEntry = {section, name, whole, doc: {body: [], params: []}};
  const takeParam = (item: ListItem): boolean => {
    const param = splitLabel(item.children);
    const [, names, type] = /^(\w+(?:, *\w+)*)\s*(?:\((.*)\))?$/.exec(param?.label ?? '') ?? [];
    for (const one of names?.split(/, */) ?? []) entry.doc.params.push({name: one, type, body: param!.rest, item});
    return names !== undefined;
  };
  const takeField = (field: Prose): boolean => {
    const {label = '', rest = []} = splitLabel(field) ?? {};
    if (/^description$/i.test(label)) entry.doc.body.push(...rest);
    else if (/^(parameters|arguments)(\/methods)?$/i.test(label)) entry.doc.body.push(...takeItems(rest, takeParam));
    else if (/^returns?$/i.test(label)) entry.doc.returns = rest;
    else if (/^(block|grid)\W+(block|grid)/i.test(label)) entry.launchNote = rest;
    else return false;
    return true;
  };
  const rest = takeItems(
    head.rest,
    (item) =>
      takeField(item.children) ||
      (section !== 'variables' && section !== 'external' && !!splitLabel(item.children)?.isCode && takeParam(item)),
  );
  entry.doc.body.push(...rest.filter((node) => !takeField([node])));
  return entry;
}

/** A sidecar's content in order, each piece with its section. A piece is prose, or an entry. */
export function readSidecar(source: string): (SidecarEntry | {section: Section; whole: Prose})[] {
  const pieces: ReturnType<typeof readSidecar> = [];
  const add = (section: Section, prose: Prose): void => {
    for (let i = 0; i < prose.length; i++) {
      const node = prose[i]!;
      if (node.type === 'list') {
        for (const item of node.children) {
          const whole: Prose = [{...node, children: [item]}];
          const head = splitLabel(item.children);
          const inner = section === 'dependencies' && head && !head.isCode ? sectionOf(head.label) : undefined;
          if (inner) add(inner, head!.rest);
          else
            pieces.push(
              (HAS_ENTRIES.includes(section) ? readEntry(section, whole, item.children) : undefined) ?? {
                section,
                whole,
              },
            );
        }
      } else if (node.type === 'heading' && HAS_ENTRIES.includes(section)) {
        const next = prose.findIndex((other, j) => j > i && other.type === 'heading' && other.depth <= node.depth);
        const whole = prose.slice(i, next < 0 ? undefined : next);
        pieces.push(readEntry(section, whole, whole) ?? {section, whole});
        i += whole.length - 1;
      } else pieces.push({section, whole: [node]});
    }
  };
  const parts: [Section, Prose][] = [['overview', []]];
  readMarkdown(source).forEach((node, i) => {
    const section =
      node.type === 'heading' && node.children[0]?.type !== 'inlineCode' ? sectionOf(plainText([node])) : undefined;
    if (section) parts.push([section, []]);
    // The page has the file's name for its title already.
    else if (i > 0 || node.type !== 'heading' || node.depth > 1) parts.at(-1)![1].push(node);
  });
  for (const [section, prose] of parts) add(section, prose);
  return pieces;
}
