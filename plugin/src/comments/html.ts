import type {ListItem, PhrasingContent, RootContent, TableRow} from 'mdast';
import {plainText, type Prose} from '../model/doc.js';
import {dedent, dedentAfterFirstLine} from './indentation.js';
import {inlineCode, text, type Composer} from './markdown.js';

type Convert = (inner: string, composer: Composer, attributes: string) => RootContent | Prose;

function attribute(attributes: string, name: string): string {
  return new RegExp(`\\b${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|(\\S+))`, 'i').exec(attributes)?.slice(1).join('') ?? '';
}

/** The pieces of a list or table. Their closing tags are optional. */
function split(inner: string, tags: string): string[] {
  const [before, ...pieces] = inner
    .replace(new RegExp(`</(?:${tags})>`, 'gi'), '')
    .split(new RegExp(`<(?:${tags})\\b[^<>]*>`, 'i'));
  return before?.trim() ? [before, ...pieces] : pieces;
}

const unescaped = (code: string): string =>
  code.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
const code: Convert = (inner, composer) =>
  inlineCode(
    unescaped(composer.asWritten(inner))
      .replace(/\s+/g, ' ')
      .replace(/[@\\%](?=[<>@&#])/g, '')
      .trim(),
  );
const styled =
  (type: 'emphasis' | 'strong' | 'delete'): Convert =>
  (inner, composer) => ({type, children: composer.inline(inner)});
const script =
  (tag: 'sub' | 'sup'): Convert =>
  (inner, composer) => ({type: 'script', tag, children: composer.inline(inner)});
const heading: Convert = (inner, composer) => ({type: 'heading', depth: 3, children: composer.inline(inner)});
const contents: Convert = (inner, composer) => composer.blocks(dedentAfterFirstLine(inner));
const toList = (ordered: boolean, items: Prose[]): RootContent => ({
  type: 'list',
  ordered,
  children: items.map((children) => ({type: 'listItem', children}) as ListItem),
});
const list =
  (ordered: boolean): Convert =>
  (inner, composer) =>
    toList(
      ordered,
      split(inner, 'li').map((item) => composer.blocks(dedentAfterFirstLine(item))),
    );
const boldLine = (line: string, composer: Composer): RootContent => ({
  type: 'paragraph',
  children: [{type: 'strong', children: composer.inline(line.trim())}],
});
const definitions: Convert = (inner, composer) =>
  toList(
    false,
    split(inner, 'dt').map((item) => {
      const [term = '', ...meanings] = item.replace(/<\/dd>/gi, '').split(/<dd\b[^<>]*>/i);
      const below = meanings.flatMap((meaning) => composer.blocks(dedentAfterFirstLine(meaning)));
      return term.trim() ? [boldLine(term, composer), ...below] : below;
    }),
  );
const CAPTION = /<caption\b[^<>]*>([^]*?)<\/caption>/i;
const table: Convert = (inner, composer) => {
  const caption = CAPTION.exec(inner)?.[1];
  const rows = split(inner.replace(CAPTION, '').replace(/<\/?(?:thead|tbody|tfoot)\b[^<>]*>/gi, ''), 'tr');
  const children = rows.map((row): TableRow => ({
    type: 'tableRow',
    children: split(row, 'td|th').map((cell) => ({type: 'tableCell', children: composer.inline(cell)})),
  }));
  return [...(caption?.trim() ? [boldLine(caption, composer)] : []), {type: 'table', children}];
};
const words: Convert = (inner, composer) => composer.inline(inner);

/** `<video src="…">` and its like. No page requests another host, so each becomes a link. */
const EMBEDDED = /<(video|audio|iframe)\s([^<>]*)>(?:(?:(?!<\1)[^]){0,1000}?<\/\1>)?/gi;

function toEmbedded(tag: string, written: string): Prose {
  const url = attribute(written.replace(/\/?>/g, ' '), 'src');
  return url
    ? [{type: 'link', url, children: [text(tag.toLowerCase() === 'iframe' ? 'embedded page' : tag.toLowerCase())]}]
    : [];
}

/** The harmless tags. Of their attributes only addresses are read, and any other tag stays text. */
const TAGS: Record<string, Convert> = {
  tt: code,
  code,
  kbd: code,
  i: styled('emphasis'),
  em: styled('emphasis'),
  var: styled('emphasis'),
  cite: styled('emphasis'),
  dfn: styled('emphasis'),
  u: styled('emphasis'),
  ins: styled('emphasis'),
  strike: styled('delete'),
  c: code,
  details: contents,
  para: contents,
  b: styled('strong'),
  strong: styled('strong'),
  s: styled('delete'),
  del: styled('delete'),
  sub: script('sub'),
  sup: script('sup'),
  h1: heading,
  h2: heading,
  h3: heading,
  h4: heading,
  h5: heading,
  h6: heading,
  ul: list(false),
  ol: list(true),
  dl: definitions,
  table,
  div: contents,
  center: contents,
  summary: contents,
  remarks: contents,
  value: contents,
  example: contents,
  picture: contents,
  figure: contents,
  figcaption: contents,
  section: contents,
  span: words,
  small: words,
  font: words,
  nobr: words,
  mark: words,
  abbr: words,
  blockquote: (inner, composer) =>
    ({type: 'blockquote', children: composer.blocks(dedentAfterFirstLine(inner))}) as RootContent,
  pre: (inner, composer) => ({
    type: 'code',
    value: dedent(unescaped(composer.asWritten(inner).replace(/^\s*<code\b[^<>]*>|<\/code>\s*$/gi, ''))),
  }),
  a: (inner, composer, attributes) => {
    const children: PhrasingContent[] = composer.inline(inner);
    const url = composer.asWritten(attribute(attributes, 'href'));
    return url && plainText(children) ? {type: 'link', url, children} : children;
  },
};

const MAX_DEPTH = 50;
const ELEMENT = new RegExp(`<(${Object.keys(TAGS).join('|')})(\\s[^<>]*)?>|</(\\w+)>`, 'gi');

/** Turns the HTML that Doxygen allows into mdast. A tag that is never closed stays text, like the `<b>` of `Pair<b>`. */
export function holdHtml(source: string, composer: Composer): string {
  if (!source.includes('<')) return source;
  const rest = source
    .replace(EMBEDDED, (all, tag: string) => composer.hold(toEmbedded(tag, composer.asWritten(all)), all))
    .replace(/<source\s[^<>]*\bsrc(set)?=[^<>]*>|<a\s+(name|id)=[^<>]*\/>/gi, '')
    .replace(/<\/?br\s*\/?>/gi, (all) => composer.hold({type: 'break'}, all))
    .replace(/<img\s([^<>]*)>(?:<\/img>)?/gi, (all, attributes: string) =>
      composer.hold(
        {type: 'image', url: composer.asWritten(attribute(attributes, 'src')), alt: attribute(attributes, 'alt')},
        all,
      ),
    )
    .replace(/(?<!\w)<p(?:\s[^<>]*)?>|<\/p>|<hr\s*\/?>/gi, '\n\n');
  return holdElements(rest, composer);
}

/** Replaces each element by a slot when its closing tag is met, so the inner ones come first. */
function holdElements(source: string, composer: Composer): string {
  /** `from` and `to` are where the opening tag lies in the output. */
  const open: {tag: string; attributes: string; from: number; to: number}[] = [];
  let output = '';
  let copiedUpTo = 0;
  for (const {0: written, 1: opening, 2: attributes = '', 3: closing, index} of source.matchAll(ELEMENT)) {
    output += source.slice(copiedUpTo, index);
    copiedUpTo = index + written.length;
    if (opening && open.length < MAX_DEPTH)
      open.push({tag: opening.toLowerCase(), attributes, from: output.length, to: output.length + written.length});
    const depth = open.findLastIndex(({tag}) => tag === closing?.toLowerCase());
    const [start] = depth < 0 ? [] : open.splice(depth);
    if (start) {
      const nodes = TAGS[start.tag]!(output.slice(start.to), composer, start.attributes);
      output = output.slice(0, start.from) + composer.hold(nodes, output.slice(start.from) + written);
    } else output += written;
  }
  return output + source.slice(copiedUpTo);
}
