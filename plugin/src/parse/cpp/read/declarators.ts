import {memoize, memoizeLast} from '../../../model/collections.js';
import type {Dialect} from '../../../dialects/dialect.js';
import type {MemorySpace, Param, TemplateParam} from '../../../facts/file.js';
import type {Role} from '../../../model/types.js';
import {spell, type Span, type Token} from '../preprocess/tokens.js';
import {skipMasked} from '../syntax/dispensable.js';
import type {Word} from '../syntax/names.js';
import type {PhraseReader} from '../syntax/phrases.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {MAY_BE_DISPENSABLE} from '../preprocess/vocabulary.js';
import {KEYWORDS, TYPE_QUALIFIERS} from '../preprocess/words.js';

const qualifiersOf = memoizeLast(({qualifiers = {}}: Dialect) => new Map(Object.entries(qualifiers)));

/** Most types are spelt many times over. */
const tidyType = memoize((type: string): string =>
  type.replace(/ (?=[*&]+(?![\w\s]*[>)])|[>[])|(?<=<) /g, '').replace(/(?<=[*&])(?=\w)/g, ' '),
);

const NAMES = new Set([
  'identifier',
  'field_identifier',
  'type_identifier',
  'namespace_identifier',
  'qualified_identifier',
  'primitive_type',
]);

export interface Declarator {
  /** Absent for an unnamed parameter. */
  name?: Word;
  /** Set if it declares a function, and not just a pointer to one. */
  signature?: Syntax;
  /** Its tokens, without the initializer. */
  span: Span;
  value?: Syntax;
  sizes: Syntax[];
}

export function readDeclarator(outer: Syntax): Declarator {
  const isInitialized = outer.type === 'init_declarator';
  let node: Syntax | undefined = isInitialized ? outer.field('declarator') : outer;
  const sizes: Syntax[] = [];
  const found: Declarator = {
    span: node!,
    value: isInitialized ? outer.field('value') : undefined,
    sizes,
    signature: undefined,
    name: undefined,
  };
  while (node && !NAMES.has(node.type)) {
    if (node.type === 'structured_binding_declarator') return found;
    if (node.type !== 'parenthesized_declarator' && node.type !== 'abstract_parenthesized_declarator')
      found.signature = node.type === 'function_declarator' ? node : undefined;
    const size = node.field('size');
    if (size) sizes.unshift(size);
    node = node.field('declarator') ?? node.children.find(({type}) => /declarator$|identifier$/.test(type));
  }
  found.name = node?.first;
  return found;
}

/** What the words around a declaration's type say. */
export interface Specifiers {
  words: string[];
  role?: Role;
  space?: MemorySpace;
  launchBounds?: string;
  alias?: string;
  isExternC?: boolean;
  /** The index of the `<` of each template line. */
  templates: number[];
}

export function readSpecifiers(
  {stream, dialect}: PhraseReader,
  {from, to}: Span,
  unknownMacros: Word[] = [],
): Specifiers {
  const words: string[] = [];
  const templates: number[] = [];
  const found: Specifiers = {
    words,
    templates,
    role: undefined,
    space: undefined,
    launchBounds: undefined,
    alias: undefined,
    isExternC: undefined,
  };
  const meanings: string[] = [];
  for (let i = from; i < to; i = stream.after(i)) {
    const text = stream.text(i);
    words.push(text);
    // Most words are a plain type's name.
    if (text !== '(' && text !== '[' && !((stream.tokens[i]?.traits ?? 0) & MAY_BE_DISPENSABLE)) continue;
    const qualifier = qualifiersOf(dialect).get(text);
    if (qualifier) meanings.push(qualifier);
    else if (text === 'template' && stream.text(i + 1) === '<' && stream.closer[i + 1]) templates.push(i + 1);
    else if (text === 'extern' && stream.text(i + 1) === '"C"') found.isExternC = true;
    // Bounds may lie inside `__attribute__((...))`.
    for (let j = i; j < (text === '(' || text === '[' ? stream.after(i) : i + 1); j++) {
      const meaning = stream.closer[j + 1] ? dialect.attributes?.[stream.text(j)] : undefined;
      if (meaning === 'bounds') found.launchBounds = stream.asWritten(stream.inside(j + 1));
      if (meaning === 'alias') found.alias = stream.spell(stream.inside(j + 1)).replace(/" ?/g, '');
      if (text === '[' && dialect.qualifiers?.[stream.text(j)] === 'kernel') meanings.push('kernel');
    }
  }
  // A macro from outside the project that is called `C10_HOST_DEVICE` says what it stands for.
  for (const {name = ''} of unknownMacros) {
    if (/(^|_)DEVICE(_(INLINE|FUNC\w*))?$/.test(name)) meanings.push('device');
    if (/(^|_)HOST_?DEVICE(_|$)/.test(name)) meanings.push('host', 'device');
  }
  if (meanings.length === 0) return found;
  found.space = (['shared', 'constant', 'managed', 'device'] as const).find((space) => meanings.includes(space));
  found.role = meanings.includes('kernel')
    ? 'kernel'
    : meanings.includes('device')
      ? meanings.includes('host')
        ? 'host-device'
        : 'device'
      : meanings.includes('host')
        ? 'host'
        : undefined;
  return found;
}

function endOfOmitted(omitted: (Span | undefined)[], at: number): number | undefined {
  for (let i = 0; i < omitted.length; i++) if (omitted[i]?.from === at) return omitted[i]!.to;
  return undefined;
}

function endOfSpecifier(stream: Stream, i: number, dialect: Dialect): number | undefined {
  const end = skipMasked(stream, i, dialect);
  if (end === undefined) return undefined;
  const text = stream.text(i);
  const isTypeWord =
    TYPE_QUALIFIERS.has(text) ||
    qualifiersOf(dialect).get(text) === 'type' ||
    (text === 'template' && stream.text(i - 1) === '::');
  return isTypeWord ? undefined : end;
}

/** The type that these spans spell, without specifiers, attributes and the `omitted` words. */
export function spellType({stream, dialect}: PhraseReader, spans: Span[], omitted: (Span | undefined)[] = []): string {
  const tokens: Token[] = [];
  for (let n = 0; n < spans.length; n++) {
    const {from, to} = spans[n]!;
    for (let i = from; i < to;) {
      const text = stream.text(i);

      const skipped = endOfOmitted(omitted, i) ?? endOfSpecifier(stream, i, dialect);
      const end = skipped ?? (text === '{' || text === '<' ? Math.min(stream.after(i), to) : i + 1);
      if (skipped === undefined && text !== '{' && text !== 'typedef')
        for (let j = i; j < end && j < stream.tokens.length; j++) tokens.push(stream.tokens[j]!);
      i = end;
    }
  }
  return tokens.length === 1 ? tokens[0]!.text : tidyType(spell(tokens));
}

export function readParams(reader: PhraseReader, list: Syntax): {params: Param[]; spans: Span[]} {
  const {stream} = reader;
  const spans = stream.splitAtCommas({from: list.from + 1, to: list.to - 1});
  if (spans.length === 1 && stream.spell(spans[0]!) === 'void') return {params: [], spans: []};
  const nodes = list.children;
  const params = spans.map((span): Param => {
    const declarator = nodes.find(({from}) => from >= span.from && from < span.to)?.field('declarator');
    const name = declarator && readDeclarator(declarator).name;
    const equals = stream.find(span, '=');
    const type = spellType(reader, [{from: span.from, to: equals}], [name]);
    return {
      name: name?.name ?? '',
      type,
      default: equals < span.to ? stream.asWritten({from: equals + 1, to: span.to}) : undefined,
      text: name && name.to < equals ? stream.asWritten({from: span.from, to: equals}) : undefined,
      isVariadic: type.endsWith('...') || undefined,
    };
  });
  return {params, spans};
}

export function readTemplateParams(stream: Stream, opener: number): TemplateParam[] {
  return stream.splitAtCommas(stream.inside(opener)).map((span) => {
    const equals = stream.find(span, '=');
    const last = stream.tokens[equals - 1]!;
    const first = stream.text(span.from);
    const isNamed =
      equals - span.from > 1 && last.kind === 'word' && !KEYWORDS.has(last.text) && stream.text(equals - 2) !== '::';
    return {
      name: isNamed ? last.text : '',
      isType: first === 'template' || (/^(class|typename)$/.test(first) && equals - span.from <= 3) || undefined,
      isVariadic: stream.find(span, '...') < equals || undefined,
      default: equals < span.to ? stream.spell({from: equals + 1, to: span.to}) : undefined,
    };
  });
}

export function templateArgsOf(stream: Stream, {args}: Word): string[] | undefined {
  return args === undefined ? undefined : stream.splitAtCommas(stream.inside(args)).map((span) => stream.spell(span));
}
