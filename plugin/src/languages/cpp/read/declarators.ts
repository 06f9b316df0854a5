import type {MemorySpace} from '../../../facts/body.js';
import type {TemplateParam} from '../../../facts/expressions.js';
import type {Param} from '../../../facts/file.js';
import type {Dialect} from '../../../meaning/dialect.js';
import {memoize} from '../../../model/collections.js';
import type {Role} from '../../../model/types.js';
import type {Span} from '../preprocess/tokens.js';
import {MAY_BE_DISPENSABLE} from '../preprocess/vocabulary.js';
import {KEYWORDS} from '../preprocess/words.js';
import type {Word} from '../syntax/names.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Syntax} from '../syntax/syntax.js';
import {readDeclaredType, readTemplateArg, readType} from './types.js';

const qualifiersOf = memoize(({qualifiers = {}}: Dialect) => new Map(Object.entries(qualifiers)));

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
}

export function readDeclarator(outer: Syntax): Declarator {
  const isInitialized = outer.type === 'init_declarator';
  let node: Syntax | undefined = isInitialized ? outer.field('declarator') : outer;
  const found: Declarator = {span: node!, value: isInitialized ? outer.field('value') : undefined};
  while (node && !NAMES.has(node.type)) {
    if (node.type === 'structured_binding_declarator') return found;
    if (node.type !== 'parenthesized_declarator' && node.type !== 'abstract_parenthesized_declarator')
      found.signature = node.type === 'function_declarator' ? node : undefined;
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
  {stream, dialect}: StatementParser,
  {from, to}: Span,
  unknownMacros: Word[] = [],
): Specifiers {
  const words: string[] = [];
  const templates: number[] = [];
  const found: Specifiers = {words, templates};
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

export function readParams(reader: StatementParser, list: Syntax): {params: Param[]; spans: Span[]} {
  const {stream} = reader;
  const spans = stream.splitAtCommas({from: list.from + 1, to: list.to - 1});
  if (spans.length === 1 && stream.spell(spans[0]!) === 'void') return {params: [], spans: []};
  // In `f(this Self&& self)` the first parameter is the object, which a call does not list.
  if (stream.text(list.from + 1) === 'this') spans.shift();
  const nodes = list.children;
  const params = spans.map((span): Param => {
    const declarator = nodes.find(({from}) => from >= span.from && from < span.to)?.field('declarator');
    const name = declarator && readDeclarator(declarator).name;
    const equals = stream.find(span, '=');
    const type = readDeclaredType(reader, [{from: span.from, to: equals}], [name]);
    const given = equals < span.to ? reader.readConstant(reader, {from: equals + 1, to: span.to}) : undefined;
    const text = name && name.to < equals ? stream.asWritten({from: span.from, to: equals}) : undefined;
    return {
      name: name?.name ?? '',
      type,
      default: equals < span.to ? stream.asWritten({from: equals + 1, to: span.to}) : undefined,
      defaultValue: given?.calls ? undefined : given?.expr,
      text,
      isVariadic: type.text.endsWith('...') || undefined,
      isIndex: reader.dialect.indexParam?.test(text ?? type.text) || undefined,
    };
  });
  return {params, spans};
}

export function readTemplateParams(reader: StatementParser, opener: number): TemplateParam[] {
  const {stream} = reader;
  return stream.splitAtCommas(stream.inside(opener)).map((span) => {
    const equals = stream.find(span, '=');
    const last = stream.tokens[equals - 1]!;
    const first = stream.text(span.from);
    const isNamed =
      equals - span.from > 1 && last.kind === 'word' && !KEYWORDS.has(last.text) && stream.text(equals - 2) !== '::';
    // `float (*Op)(float)`
    const group = stream.find({from: span.from, to: equals}, '(');
    const pointer =
      group < equals && /^[*&]$/.test(stream.text(group + 1)) ? stream.text(stream.closer[group]! - 1) : '';
    const isType = first === 'template' || (/^(class|typename)$/.test(first) && equals - span.from <= 3);
    return {
      name: isNamed ? last.text : pointer.replace(/\W/, ''),
      isType: isType || undefined,
      type: isType || pointer ? undefined : readType(reader, {from: span.from, to: isNamed ? equals - 1 : equals}),
      isFlag: (isNamed && stream.text(equals - 2) === 'bool') || undefined,
      isVariadic: stream.find(span, '...') < equals || undefined,
      default: equals < span.to ? readTemplateArg(reader, {from: equals + 1, to: span.to}) : undefined,
    };
  });
}
