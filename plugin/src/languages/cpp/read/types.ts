import {UNKNOWN, type Segment, type TypeRef, type Snippet} from '../../../facts/expressions.js';
import {pathType, pointerTo} from '../../../facts/types.js';
import {memoize} from '../../../model/collections.js';
import {spell, type Span} from '../preprocess/tokens.js';
import {TYPE_KEYWORDS, TYPE_QUALIFIERS, TYPE_OPERATORS} from '../preprocess/words.js';
import {skipMasked} from '../syntax/dispensable.js';
import type {Word} from '../syntax/names.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';

const TAGS = new Set(['typename', 'struct', 'class', 'enum', 'union']);
const QUALIFIERS = new Set([
  'const',
  'volatile',
  'restrict',
  '__restrict',
  '__global',
  '__local',
  '__constant',
  '__private',
]);
/** These are qualifiers only before another word, as in `thread float`. A header of Metal or OpenCL may be read as C++. */
const ADDRESS_SPACES = new Set(['global', 'local', 'constant', 'device', 'thread', 'threadgroup']);

/** Reads the size between an array's brackets. */
export type SizeReader = (span: Span) => Snippet | undefined;

/** One spelling for each built-in type: `long int` and `signed long` are `long`. */
function joinKeywords(words: string[]): string {
  const isSized = words.includes('short') || words.includes('long');
  const kept = words.filter((word) => !(word === 'int' && isSized) && !(word === 'signed' && !words.includes('char')));
  return kept.length === 0 ? 'int' : `${kept}` === 'unsigned' ? 'unsigned int' : kept.join(' ');
}

/** Builds the tree of one type from some tokens of a stream, given by their indexes. */
class TypeParser {
  private at = 0;
  private readonly stream: Stream;

  constructor(
    private readonly reader: StatementParser,
    private readonly indexes: number[],
    private readonly readSize: SizeReader | undefined,
    /** A parameter of a function type may have a name: `void (*)(int count)`. */
    private readonly mayBeNamed: boolean,
  ) {
    this.stream = reader.stream;
  }

  /** Undefined if the tokens are no type. */
  parse(): TypeRef | undefined {
    const base = this.specifiers();
    const type = base && this.declarator(base);
    return this.at === this.indexes.length ? type : undefined;
  }

  private peek(ahead: number = 0): string {
    return this.stream.text(this.indexes[this.at + ahead] ?? -1);
  }

  private isWord(ahead: number = 0): boolean {
    return this.stream.tokens[this.indexes[this.at + ahead] ?? -1]?.kind === 'word';
  }

  /** If a pair of these brackets opens here, passes over it and returns what lies inside. */
  private takeGroup(opener: string): Span | undefined {
    const open = this.indexes[this.at]!;
    if (this.peek() !== opener || !this.stream.closer[open]) return undefined;
    while (this.at < this.indexes.length && this.indexes[this.at]! <= this.stream.closer[open]) this.at++;
    return this.stream.inside(open);
  }

  private takeQualifier(): string | undefined {
    const word = this.peek();
    const mayBeName = ADDRESS_SPACES.has(word) || this.reader.dialect.qualifiers?.[word] === 'type';
    if (
      !QUALIFIERS.has(word) &&
      !/^__\w+__$/.test(word) &&
      !(mayBeName && (this.isWord(1) || (/^[*&]$/.test(this.peek(1)) && this.at > 0)))
    )
      return undefined;
    this.at++;
    return word;
  }

  private specifiers(): TypeRef | undefined {
    const qualifiers: string[] = [];
    const keywords: string[] = [];
    const names: TypeRef[] = [];
    while (this.isWord() || (this.peek() === '::' && this.isWord(1))) {
      const word = this.peek();
      if (this.takeQualifier()) qualifiers.push(word);
      else if (TAGS.has(word)) this.at++;
      else if (TYPE_KEYWORDS.has(word)) keywords.push(this.stream.text(this.indexes[this.at++]!));
      else if (this.mayBeNamed && keywords.length + names.length > 0) break;
      else names.push(this.name());
    }
    if (keywords.length > 0) names.push(pathType([{name: joinKeywords(keywords)}], keywords.join(' ')));
    // In `API Status`, one name is a macro from outside the project, and which is not known.
    const base: TypeRef | undefined =
      names.length > 1 ? {kind: 'unknown', text: names.map(({text}) => text).join(' ')} : names[0];
    return base && qualifiers.length > 0
      ? {kind: 'qualified', of: base, qualifiers, text: `${qualifiers.join(' ')} ${base.text}`}
      : base;
  }

  private name(): TypeRef {
    const from = this.indexes[this.at]!;
    const path: Segment[] = this.peek() === '::' ? [{name: ''}] : [];
    let variable: string | undefined;
    do {
      while (this.peek() === '::' || this.peek() === 'template') this.at++;
      const segment: Segment = {name: this.peek()};
      this.at++;
      const operand = TYPE_OPERATORS.has(segment.name) ? this.takeGroup('(') : undefined;
      if (operand) variable = this.stream.spell(operand);
      const args = this.takeGroup('<');
      if (args) segment.args = readTemplateArgs(this.reader, args);
      path.push(segment);
    } while (this.peek() === '::' && this.isWord(1));
    // The class of a pointer to a member: `int Tile::*`.
    if (this.peek() === '::') this.at++;
    const text = this.stream.spell({from, to: this.indexes[Math.min(this.at, this.indexes.length) - 1]! + 1});
    return TYPE_OPERATORS.has(path[0]!.name)
      ? {kind: 'decltype', text, variable, path: path.slice(1)}
      : pathType(path, text);
  }

  /** In `float (*)[4]`, the brackets after the parentheses apply first, and then the punctuator inside them. */
  private declarator(base: TypeRef): TypeRef {
    let type = this.prefixes(base);
    const nested = this.at + 1;
    const isNested =
      /^([*&)]|&&)$/.test(this.peek(1)) && (this.peek(1) !== ')' || /^[([]$/.test(this.peek(2))) && this.takeGroup('(');
    for (const wrap of this.suffixes().reverse()) type = wrap(type);
    if (!isNested) return type;
    const end = this.at;
    this.at = nested;
    type = this.declarator(type);
    this.at = end;
    return type;
  }

  private prefixes(base: TypeRef): TypeRef {
    for (let type = base; ;) {
      const word = this.peek();
      if (this.takeQualifier()) {
        type = {kind: 'qualified', of: type, qualifiers: [word], text: `${type.text} ${word}`};
        continue;
      }
      if (word === '*') type = pointerTo(type);
      else if (word === '&' || word === '&&')
        type = {kind: 'reference', of: type, isRvalue: word === '&&', text: type.text + word};
      else if (word !== '...' && !(this.mayBeNamed && this.isWord())) return type;
      this.at++;
    }
  }

  private suffixes(): ((of: TypeRef) => TypeRef)[] {
    const {stream, reader} = this;
    const wrappers: ((of: TypeRef) => TypeRef)[] = [];
    for (;;) {
      const extent = this.takeGroup('[');
      const list = extent ? undefined : this.takeGroup('(');
      if (extent) {
        const size = this.readSize?.(extent) ?? {expr: UNKNOWN, text: stream.spell(extent)};
        wrappers.push((of) => ({kind: 'array', of, size, text: `${of.text}[${size.text}]`}));
      } else if (list) {
        const params = stream
          .splitAtCommas(list)
          .map((span) => parseType(reader, indexesOf(reader, [span]), stream.spell(span), undefined, true));
        wrappers.push((of) => ({kind: 'function', of, params, text: `${of.text}(${stream.spell(list)})`}));
        while (this.takeQualifier());
      } else return wrappers;
    }
  }
}

function parseType(
  reader: StatementParser,
  indexes: number[],
  text: string,
  readSize?: SizeReader,
  mayBeNamed: boolean = false,
): TypeRef {
  // A file spells most of its types many times over, and they share one tree. A size may name a local, so it is read anew.
  const isShared = !mayBeNamed && !(readSize && text.includes('['));
  const known = isShared ? reader.types.get(text) : undefined;
  if (known) return known;
  const type = {...(new TypeParser(reader, indexes, readSize, mayBeNamed).parse() ?? toValue(reader, indexes)), text};
  if (isShared) reader.types.set(text, type);
  return type;
}

function toValue(reader: StatementParser, indexes: number[]): TypeRef {
  const words = indexes.map((i) => reader.stream.text(i));
  const address = words[0] === '&' ? new TypeParser(reader, indexes.slice(1), undefined, false).parse() : undefined;
  return {kind: 'value', words, text: '', ...(address && {address})};
}

/** If a specifier or an attribute starts here, which is no part of a type, the index after it. */
function endOfSpecifier({stream, dialect}: StatementParser, i: number): number | undefined {
  const text = stream.text(i);
  const isTypeWord =
    TYPE_QUALIFIERS.has(text) ||
    dialect.qualifiers?.[text] === 'type' ||
    (text === 'template' && stream.text(i - 1) === '::');
  return isTypeWord ? undefined : text === 'typedef' || text === '{' ? stream.after(i) : skipMasked(stream, i, dialect);
}

/** The tokens of the spans that belong to a type. */
function indexesOf(reader: StatementParser, spans: Span[], omitted: (Span | undefined)[] = []): number[] {
  const {stream} = reader;
  const indexes: number[] = [];
  for (const span of spans) {
    const to = Math.min(span.to, stream.tokens.length);
    for (let i = span.from; i < to;) {
      const skipped = omitted.find((word) => word?.from === i)?.to ?? endOfSpecifier(reader, i);
      if (skipped !== undefined) i = skipped;
      else
        for (const end = stream.text(i) === '<' ? Math.min(stream.after(i), to) : i + 1; i < end; i++) indexes.push(i);
    }
  }
  return indexes;
}

/** `float *p` and `float* p` show the same type. */
const tidy = memoize((text: string): string =>
  text.replace(/ (?=[*&]+(?![\w\s]*[>)])|[>[])|(?<=<) /g, '').replace(/(?<=[*&])(?=\w)/g, ' '),
);

/** The type that a declaration's spans spell, without specifiers, attributes and the `omitted` words, such as its name. */
export function readDeclaredType(
  reader: StatementParser,
  spans: Span[],
  omitted?: (Span | undefined)[],
  readSize?: SizeReader,
): TypeRef {
  const indexes = indexesOf(reader, spans, omitted);
  return parseType(reader, indexes, tidy(spell(indexes.map((i) => reader.stream.tokens[i]!))), readSize);
}

/** A type that stands alone, such as an alias's target. Its text keeps its spacing. */
export function readType(reader: StatementParser, span: Span, readSize?: SizeReader): TypeRef {
  return parseType(reader, indexesOf(reader, [span]), reader.stream.spell(span), readSize);
}

export function readTemplateArg(reader: StatementParser, span: Span): TypeRef {
  const type = readType(reader, span);
  // `Tile<N + 1>` and `Tile<max(M, N)>`
  if (type.kind === 'value' || type.kind === 'function') type.constant ??= reader.readConstant(reader, span);
  return type;
}

function readTemplateArgs(reader: StatementParser, inside: Span): TypeRef[] {
  return reader.stream.splitAtCommas(inside).map((span) => readTemplateArg(reader, span));
}

/** The template arguments of a name's last part. */
export function templateArgsOf(reader: StatementParser, {args}: Word): TypeRef[] | undefined {
  return args === undefined ? undefined : readTemplateArgs(reader, reader.stream.inside(args));
}

/** What stands before a name's last part: `Tile<T>` in `Tile<T>::template load<4>`. */
export function qualifierOf(reader: StatementParser, {from, last = from}: Word): TypeRef {
  return readType(reader, {from, to: last - (reader.stream.text(last - 1) === 'template' ? 2 : 1)});
}

const LAYOUT_WORDS =
  /^(alignas|_Alignas|(__)?(align|builtin_align|aligned|packed|mode|vector_size|ext_vector_type)(__)?)$/;

/** The attributes in a declaration that change a size or an alignment: `aligned` in `float a[4] __attribute__((aligned(16)))`. */
export function layoutAttributesIn({tokens}: Stream, {from, to}: Span): string[] {
  const isAttribute = (i: number): boolean =>
    tokens[i + 1]?.text === '(' || (tokens[i - 1]?.text === '(' && tokens[i - 2]?.text === '(');
  return tokens.slice(from, to).flatMap(({text}, i) => (LAYOUT_WORDS.test(text) && isAttribute(from + i) ? text : []));
}
