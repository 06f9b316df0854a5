import {takeDirection} from '../../../comments/doxygen.js';
import type {Body, Statement} from '../../../facts/body.js';
import type {Constant, Expr, Snippet} from '../../../facts/expressions.js';
import type {Declaration, Param} from '../../../facts/file.js';
import {isArray} from '../../../facts/types.js';
import {hashBody} from '../../../model/body-hash.js';
import {mergeDocs, type Doc, type ParamDoc} from '../../../model/doc.js';
import {AXES, type Axis} from '../../../model/types.js';
import {BodyBuilder} from '../../body-builder.js';
import {tokensToHash} from '../preprocess/hashed-tokens.js';
import type {Span, Token} from '../preprocess/tokens.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import type {Annotator} from './annotator.js';
import type {FileContext} from './context.js';
import {readParams} from './declarators.js';
import {declareLambda} from './lambdas.js';
import {BodyReader} from './statements.js';
import {readDeclaredType} from './types.js';

function withParamComments(
  doc: Doc | undefined,
  params: Param[],
  spans: Span[],
  annotator: Annotator,
): Doc | undefined {
  const described: ParamDoc[] = [];
  params.forEach(({name}, i) => {
    const body = annotator.describeParam(spans[i]!)?.body;
    if (name && body?.length) described.push({name, ...takeDirection(body), isBeside: true});
  });
  return described.length > 0 ? mergeDocs(doc, {body: [], params: described}) : doc;
}

/** Adds a function's parameters, and what follows them. */
export function readSignature(
  {reader, annotator}: FileContext,
  declaration: Declaration,
  node: Syntax,
  signature: Syntax,
  block: Syntax | undefined,
): void {
  const list = signature.field('parameters')!;
  const {params, spans} = readParams(reader, list);
  const end =
    (node.child('try_statement') ?? node.child('field_initializer_list') ?? block)?.from ??
    reader.stream.find({from: list.to, to: node.to}, ';');
  const trailingType = signature.child('trailing_return_type');
  declaration.params = params;
  spans.forEach(({from}, i) => {
    const condition = annotator.conditionAt(from)?.text;
    if (condition !== declaration.condition?.text) params[i]!.condition = condition;
  });
  if (annotator.hasComments({from: list.from, to: end}))
    declaration.doc = withParamComments(declaration.doc, params, spans, annotator);
  declaration.tail = reader.stream.asWritten({from: list.to, to: end}) || undefined;
  if (trailingType) declaration.type = readDeclaredType(reader, [{from: trailingType.from + 1, to: trailingType.to}]);
}

/** How the body uses the parameters that hold its thread's index: `gid.y`, `item[0]`, or a plain number. */
function findIndexUses({stream, dialect}: StatementParser, params: Param[], {from, to}: Span): Body['indexUses'] {
  const uses = new Set<Axis | 'any'>();
  // `block.thread_index().y`
  for (let i = from; dialect.indexMethods && i < to; i++)
    if (stream.text(i) === '.' && stream.text(i + 2) === '(' && dialect.indexMethods.test(stream.text(i + 1)))
      uses.add(stream.text(i + 4) === '.' ? (AXES.find((axis) => axis === stream.text(i + 5)) ?? 'any') : 'any');
  for (const {name, type, text} of params.filter(({isIndex}) => isIndex)) {
    const isPlain = !/[23]>?&?$|auto/.test(type?.text ?? '') && !/_index_/.test(text ?? '');
    for (let i = from; i < to; i++) {
      if (stream.text(i) !== name || stream.text(i + 3) === '(') continue;
      const part = /^[.[]$/.test(stream.text(i + 1)) ? stream.text(i + 2) : '';
      const axes = /^[xyz]+$/.test(part)
        ? ([...part] as Axis[])
        : /^[012]$/.test(part)
          ? [AXES[Number(part)]!]
          : [isPlain ? ('x' as const) : ('any' as const)];
      for (const axis of axes) uses.add(axis);
    }
  }
  return uses.size > 0 ? [...uses] : undefined;
}

/** A constructor's `size(n)` assigns to its field. `Base(n)` is read alike, and told apart when names are linked. */
function readInitializer(body: BodyReader, initializer: Syntax, stream: Stream): void {
  const span = stream.inside(initializer.children.at(-1)!.from);
  const {items} = body.braces(span);
  const value = items.length === 1 ? items[0]! : body.value(span, {op: 'list', items});
  const target: Expr = {op: 'name', name: initializer.first.name ?? ''};
  body.builder.evaluate({
    ...body.builder.assign(target, '=', value, stream.line(initializer.from)),
    isInitializer: true,
  });
}

/** Template arguments, `sizeof` and array sizes are not read as expressions, but may use a parameter. */
function markInspected(builder: BodyBuilder, params: Param[], tokens: Token[]): void {
  const named = new Set(builder.named);
  const isWritten = (name: string): boolean =>
    tokens.some(({text}, i) => text === name && !/^(\.|->|::)$/.test(tokens[i - 1]?.text ?? ''));
  const locals = params.flatMap(({name}, index) => (!named.has(index) && isWritten(name) ? index : []));
  if (locals.length > 0) builder.body.statements.unshift({op: 'inspect', locals});
}

/** A lambda that is kept in a variable with no comment is described by the one above its launch. */
function readLambdasApart(file: FileContext, host: Declaration, body: BodyReader): void {
  body.readApart = (lambda, index, statement, ownNames): void => {
    const fn = declareLambda(file, body.builder, lambda, statement, ownNames);
    readBody(file, fn, lambda.field('body')!.from, undefined, body);
    (host.lambdaFunctions ??= [])[index] = fn;
  };
  body.noteHandover = (lambda, from): void => {
    const fn = host.lambdaFunctions?.[lambda];
    if (fn) fn.doc ??= file.annotator.describe({from, to: from + 1}).doc;
  };
}

/** Adds the facts of a function's body, given the index of its opening brace. Returns the names of its own types, and the spans of its lambdas. `outer` reads the function around a lambda. */
export function readBody(
  file: FileContext,
  declaration: Declaration,
  open: number,
  initializers?: Syntax[],
  outer?: BodyReader,
): {typeNames: string[]; lambdas: Span[]} {
  const {reader, annotator, dropped, includes} = file;
  const {stream, dialect} = reader;
  const {params = [], markedAs, line} = declaration;
  const runsOnGpu = markedAs !== 'host' || dialect.defaultRole !== undefined;
  const builder = new BodyBuilder();
  const body = new BodyReader(reader, builder, markedAs === 'host', annotator, outer?.names.aliases);
  if (outer) builder.body.usings = outer.builder.body.usings;
  else if (markedAs === 'host') readLambdasApart(file, declaration, body);
  params.forEach(({name, type}) => builder.declare({name, type, line}));

  initializers?.forEach((initializer) => readInitializer(body, initializer, stream));
  const span = stream.inside(open);
  if (!declaration.doc?.body.length) declaration.doc = mergeDocs(annotator.describeBody(open), declaration.doc);
  const tokens = stream.tokens.slice(span.from, span.to);
  const unread = dropped.filter(({at}) => at > stream.at(open) && at < stream.at(span.to));
  if (unread.some(({kind}) => kind === 'word')) {
    const locals = params.flatMap(({name}, index) => (unread.some(({text}) => text === name) ? index : []));
    builder.emit({op: 'unread', line: stream.lines.lineAt(unread[0]!.at), locals, text: '#if'});
  }
  // The statements of an `#include "step.inc"` inside a body are not read, and may use any parameter.
  const included = includes.find((at) => at > stream.at(open) && at < stream.at(span.to));
  if (included !== undefined) {
    const locals = runsOnGpu || outer ? params.map((_, index) => index) : [];
    builder.emit({op: 'unread', line: stream.lines.lineAt(included), locals, text: '#include'});
  }
  const catches: Span[] = [];
  for (let i = stream.after(open); stream.text(i) === 'catch' && !outer; i = stream.after(stream.after(i + 1)))
    catches.push(stream.inside(stream.after(i + 1)));
  const read = (block: Span): Statement[] => builder.collect(() => body.outermost(block));
  if (catches.length > 0) builder.emit({op: 'try', body: read(span), handlers: catches.map(read)});
  else body.outermost(span);

  if (runsOnGpu || declaration.outsideMacro) markInspected(builder, params, tokens);
  builder.body.indexUses = (dialect.indexParam ?? runsOnGpu) ? findIndexUses(reader, params, span) : undefined;

  const {bodyHash, shapeHash} = hashBody(tokensToHash(tokens), runsOnGpu);
  if (catches.length + unread.length > 0 || included !== undefined) declaration.doubt = 'form';
  declaration.body = builder.body;
  declaration.bodyHash = bodyHash;
  declaration.shapeHash = shapeHash;
  return {typeNames: [...body.names.aliases.keys()], lambdas: body.lambdaSpans};
}

/** A reader for an expression outside any function. What it cannot read is no fault of the file. */
function readerOutsideFunctions(reader: StatementParser): BodyReader {
  return new BodyReader(reader, new BodyBuilder(), true, {
    conditionAt: () => undefined,
    describe: () => ({}),
    reportUnreadable: () => {},
  });
}

/** The size of an array in an alias, unless it calls something. */
export function readSize(file: FileContext, span: Span): Snippet | undefined {
  const body = readerOutsideFunctions(file.reader);
  const [size] = body.list(span);
  return body.builder.body.calls.every(({isImplicit}) => isImplicit) ? size : undefined;
}

export function readConstant(reader: StatementParser, span: Span): Constant | undefined {
  const body = readerOutsideFunctions(reader);
  const [value] = body.list(span);
  const {calls} = body.builder.body;
  // Where one macro writes both the template's name and its argument, any build that has the one has the other.
  const isUnsure = value?.isUnsure && !reader.stream.tokens[span.from - 1]?.origin.isUnsure;
  return value && !isUnsure ? {expr: value.expr, calls: calls.length > 0 ? calls : undefined} : undefined;
}

/** Adds the value of a variable, enumerator or macro. */
export function readValue(
  file: Pick<FileContext, 'reader'>,
  declaration: Declaration,
  span: Span,
  isBraced?: boolean,
): void {
  const body = readerOutsideFunctions(file.reader);
  const {builder} = body;
  const listed = body.braces(span);
  const isOne = listed.items.length === 1 && !listed.keys && !(isArray(declaration.type) && isBraced);
  declaration.init = body.value(span, isOne ? listed.items[0]!.expr : listed);
  if (declaration.init.text.endsWith('…'))
    declaration.bodyHash = hashBody(file.reader.stream.tokens.slice(span.from, span.to), false).bodyHash;
  const {calls, lambdas} = builder.body;
  if (calls.length > 0 || lambdas) declaration.body = builder.body;
}
