import {storageOf} from '../../../meaning/dialect.js';
import {CONVERSION, type Lambda, type Local, type Using} from '../../../facts/body.js';
import {UNKNOWN, type Expr, type TypeRef} from '../../../facts/expressions.js';
import {hasPointer, isArray, isNamed, isReference} from '../../../facts/types.js';
import {memoize} from '../../../model/collections.js';
import type {Span} from '../preprocess/tokens.js';
import {looksLikeMacro} from '../preprocess/words.js';
import {readName, startsName} from '../syntax/names.js';
import {splitStatements} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {readDeclarator, readParams, readSpecifiers, readTemplateParams, type Declarator} from './declarators.js';
import {ExpressionReader} from './expressions.js';
import {markOf} from './lambdas.js';
import {isScalarType} from './scalars.js';
import {layoutAttributesIn, readDeclaredType, readType, type SizeReader} from './types.js';

export function readUsing(stream: Stream, node: Syntax, scope: string): Using {
  const names = node.children.flatMap(({first}) => first.name ?? []);
  const target = names.at(-1)?.replace(/^::/, '') ?? '';
  if (node.type === 'namespace_alias_definition') return {scope, target, name: names[0]};
  return {scope, target, name: stream.text(node.from + 1) === 'namespace' ? undefined : target.replace(/.*::/, '')};
}

const isStatement = memoize((type: string): boolean => /statement$|clause$/.test(type));

function startOfSpecifiers(stream: Stream, statement: number): number {
  let start = statement;
  while (
    stream.tokens[start - 1]?.kind === 'word' &&
    stream.text(start - 1) !== 'else' &&
    stream.text(start - 1) !== 'do'
  )
    start--;
  return start;
}

/** Reads the statements of one function. */
export class BodyReader extends ExpressionReader {
  /** Reads a lambda as a function of its own, given its statement's first token. Absent where no lambda can be a kernel. */
  readApart?: (lambda: Syntax, statement: number) => void;
  /** Is told of each statement that passes a lambda from a variable to a call. */
  noteHandover?: (lambda: number, statement: number) => void;
  /** The tokens of each lambda in the body. */
  readonly lambdaSpans: Span[] = [];
  private enclosingLambda: number | undefined;

  block(span: Span): void {
    const {repeat} = this.stream.tokens[span.from - 1]!.origin;
    const read = (): void => this.builder.scoped(() => this.readRow(splitStatements(this.stream, span)));
    if (repeat?.isStandIn) this.dispatches.addStandIn(repeat);
    else if (repeat) this.dispatches.readFirstCopy(repeat, read);
    else read();
  }

  /** Some statements of the row may be the first copy of what a macro repeats. */
  private readRow(statements: Span[]): void {
    for (let i = 0; i < statements.length;) {
      const {from} = statements[i]!;
      const {repeat} = this.stream.tokens[from]!.origin;
      const readUpTo = (end: number): void => {
        while (i < statements.length && statements[i]!.from < end) this.readSpan(statements[i++]!);
      };
      if (repeat?.length) this.dispatches.readFirstCopy(repeat, () => readUpTo(from + repeat.length!));
      else readUpTo(from + 1);
    }
  }

  /** The offset of the macro that wrote this token. */
  private madeAt(index: number): number | undefined {
    const {origin, at} = this.stream.tokens[index]!;
    return origin.isMade ? at : undefined;
  }

  /** An `if constexpr`, or any `if` of a function that may be evaluated. */
  private guardedBranches(node: Syntax): void {
    const {builder, stream} = this;
    const clause = node.field('condition')!;
    const value = clause.field('value');
    const initializer = clause.field('initializer');
    if (initializer) this.parts(initializer);
    if (value?.type === 'declaration') this.statement(value);
    const test = value?.type === 'declaration' ? UNKNOWN : this.expression(value);
    builder.use(test, 'read');
    for (const [holds, branch] of [
      [true, node.field('consequence')],
      [false, node.field('alternative')],
    ] as const) {
      if (!branch) continue;
      this.start = startOfSpecifiers(stream, branch.from);
      const lines: [number, number] = [stream.line(branch.from), stream.line(branch.to - 1)];
      builder.guarded({test, holds, lines, parent: builder.guard}, () => this.statement(branch));
    }
  }

  private readSpan(span: Span): void {
    const read = this.reader.read(span, 'body');
    if (!read) return this.unreadable(span);
    const {nodes, dropped} = read;
    for (const {name} of dropped) {
      this.markUnknown(name);
      if (!/UNROLL|PRAGMA/.test(name ?? '')) this.builder.body.hasGaps = true;
    }
    // A statement that is just a name is a macro from outside the project, and could be any code.
    if (span.to - span.from === 2 && looksLikeMacro(this.stream.text(span.from))) this.builder.body.hasGaps = true;
    for (let i = 0; i < nodes.length; i++) {
      this.start = i === 0 ? span.from : nodes[i - 1]!.to;
      this.statement(nodes[i]!);
    }
  }

  /** The local of this name is used in code that is not read, so anything may happen to it. */
  markUnknown(name: string | undefined): void {
    const index = name === undefined ? undefined : this.builder.find(name);
    if (index !== undefined) this.builder.use({op: 'local', index}, 'unknown');
  }

  protected unreadable(span: Span): void {
    const {stream, builder} = this;
    builder.body.hasGaps = true;
    this.file.reportUnreadable(span);
    for (let i = span.from; i < span.to;) {
      if (stream.text(i) === '{' && stream.find(stream.inside(i), ';') < stream.closer[i]!) {
        this.block(stream.inside(i));
        i = stream.after(i);
      } else if (startsName(stream, i)) {
        const word = readName(stream, i, span.to);
        const launch = stream.text(word.to) === '<<<' && stream.closer[word.to] ? word.to : undefined;
        const open = launch === undefined ? word.to : stream.after(launch);
        this.markUnknown(word.name);
        if (
          word.name &&
          stream.text(open) === '(' &&
          stream.closer[open] &&
          !/^(\.|->|\w+)$/.test(stream.text(i - 1).replace(/return|else/, ''))
        ) {
          const config = launch === undefined ? undefined : this.list(stream.inside(launch));
          builder.call({
            callee: this.nameOf(word),
            args: stream.splitAtCommas(stream.inside(open)).map(() => UNKNOWN),
            config,
            line: stream.line(i),
          });
        }
        i = Math.max(open, i + 1);
      } else i++;
    }
  }

  protected lambda(node: Syntax): Expr {
    const {builder, start, returnsReference, enclosingLambda} = this;
    const {calls} = builder.body;
    const inits = (node.field('captures')?.children ?? [])
      .filter(({type}) => type === 'lambda_capture_initializer')
      .map((capture) => ({name: capture.field('left')!.first.name!, value: capture.field('right')!}))
      .map(({name, value}) => ({name, init: this.value(value, this.expression(value))}));
    const lambda: Lambda = {
      params: [],
      calls: [calls.length, 0],
      parent: enclosingLambda,
      markedAs: markOf(this.reader, node),
    };
    const index = (builder.body.lambdas ??= []).push(lambda) - 1;
    this.lambdaSpans.push(node);
    builder.scoped(() => {
      // `[run = std::move(f)]` declares a variable.
      for (const {name, init} of inits) {
        builder.use(init.expr, 'store');
        builder.declare({name, init, line: this.stream.line(node.from)});
      }
      this.readApart?.(node, start);
      const angle = node.field('captures')!.to;
      for (const {name} of this.stream.text(angle) === '<' ? readTemplateParams(this.reader, angle) : [])
        (builder.body.openNames ??= []).push(name);
      const list = node.field('declarator')?.field('parameters');
      for (const {name, type} of list ? readParams(this.reader, list).params : [])
        lambda.params.push(builder.declare({name, type, line: this.stream.line(node.from), isChanged: true}));
      this.enclosingLambda = index;
      this.returnsReference = this.stream.text(node.field('body')!.from - 1) === '&';
      this.statement(node.field('body')!);
    });
    lambda.calls[1] = calls.length;
    Object.assign(this, {start, returnsReference, enclosingLambda});
    return {op: 'lambda', index};
  }

  private readonly readSize: SizeReader = (span) => (span.from < span.to ? this.list(span)[0] : undefined);

  private defineAlias(name: string, type: TypeRef, node: Syntax): void {
    // With `__attribute__((vector_size(16)))`, it is not the type that it names.
    const hasOwnLayout = layoutAttributesIn(this.stream, node).length > 0;
    this.names.define(name, {
      type: hasOwnLayout ? {kind: 'unknown', text: `decltype(${name})`} : type,
      condition: this.file.conditionAt(node.from),
      madeAt: this.madeAt(node.from),
    });
  }

  protected statement(node: Syntax): void {
    const {builder, stream} = this;
    switch (node.type) {
      case 'compound_statement':
        return this.block(stream.inside(node.from));
      case 'declaration':
        return this.declaration(node);
      case 'expression_statement':
        return this.expressionStatement(node);
      case 'return_statement': {
        const result = this.expression(node.children[0]);
        if (result.op === 'name' || result.op === 'choice' || result.op === 'unary' || result.op === 'local')
          (builder.body.returns ??= []).push(result);
        if (this.enclosingLambda === undefined) builder.body.results?.push({expr: result, guard: builder.guard});
        return builder.use(result, this.returnsReference ? 'unknown' : 'return');
      }
      case 'if_statement': {
        const isGuard = stream.text(node.from + 1) === 'constexpr' || builder.body.results;
        return builder.scoped(() => (isGuard ? this.guardedBranches(node) : this.parts(node)));
      }
      case 'alias_declaration': {
        const target = {from: stream.find(node, '=') + 1, to: node.to - 1};
        return this.defineAlias(node.field('name')!.first.name!, readType(this.reader, target, this.readSize), node);
      }
      case 'type_definition': {
        const {name} = readDeclarator(node.field('declarator')!);
        const type = readDeclaredType(this.reader, [{from: node.from, to: node.to - 1}], [name], this.readSize);
        return name?.name ? this.defineAlias(name.name, type, node) : undefined;
      }
      case 'using_declaration':
      case 'namespace_alias_definition':
        (builder.body.usings ??= []).push(readUsing(stream, node, ''));
        return;
      case 'for_range_loop':
        return builder.scoped(() => {
          const {name, span} = readDeclarator(node.field('declarator')!);
          const range = this.expression(node.field('right'));
          const index = builder.declare({
            name: name?.name ?? '',
            type: readDeclaredType(this.reader, [{from: node.from + 2, to: span.to}], [name]),
            line: stream.line(node.from),
            isChanged: true,
          });
          builder.use({op: 'index', of: range, by: [UNKNOWN]}, {alias: index});
          this.statement(node.field('body')!);
        });
      // A label opens no scope: `case 1: int n = 0;`
      case 'case_statement':
      case 'labeled_statement':
      case 'init_statement':
      case 'condition_clause':
        return this.parts(node);
      case 'struct_specifier':
      case 'class_specifier':
      case 'union_specifier':
      case 'enum_specifier':
      case 'function_definition':
      case 'statement_identifier':
      case 'parameter_list':
        return;
      default:
        if (!isStatement(node.type)) return builder.use(this.expression(node), 'read');
        builder.scoped(() => this.parts(node));
    }
  }

  private expressionStatement(node: Syntax): void {
    const {calls, locals} = this.builder.body;
    const expr = this.expression(node.children[0]);
    this.builder.evaluate(expr);
    for (const arg of expr.op === 'call' ? calls[expr.index]!.args : []) {
      const held = arg.op === 'local' ? locals[arg.index]!.init?.expr : undefined;
      if (held?.op === 'lambda') this.noteHandover?.(held.index, this.start);
    }
  }

  private parts(node: Syntax): void {
    const {children} = node;
    const update = node.type === 'for_statement' ? node.field('update') : undefined;
    for (const child of children) {
      this.start = startOfSpecifiers(this.stream, child.from);
      if (
        child.from === update?.from &&
        child.type === 'assignment_expression' &&
        child.field('left')!.following!.mask === '+='
      )
        this.step(child);
      else this.statement(child);
    }
  }

  /** The `i += stride` of a loop. */
  private step(node: Syntax): void {
    const step = this.expression(node.field('right'));
    (this.builder.body.steps ??= []).push(step);
    this.builder.assign(this.expression(node.field('left')), '+=', {expr: step, text: ''}, this.stream.line(node.from));
  }

  private declaration(node: Syntax): void {
    const {stream, builder} = this;
    const declarators = node.fields('declarator').map(readDeclarator);
    const base = {from: this.start, to: declarators[0]!.span.from};
    const {words, space: declaredSpace} = readSpecifiers(this.reader, base);
    for (const declarator of declarators) {
      const {name, span, signature} = declarator;
      if (!name) {
        // `auto [a, b] = f();`
        for (let i = span.from; i < span.to; i++)
          if (stream.tokens[i]!.kind === 'word')
            builder.declare({name: stream.text(i), line: stream.line(i), isChanged: true});
        builder.use(this.expression(declarator.value), 'unknown');
        continue;
      }
      const spans = [base, {from: span.from, to: signature ? name.to : span.to}];
      const declared = readDeclaredType(this.reader, spans, [name]);
      const space = declaredSpace ?? storageOf(this.reader.dialect, this.typeAt(declared, name));
      const type = this.typeAt(space ? readDeclaredType(this.reader, spans, [name], this.readSize) : declared, name);
      const local: Local = {name: name.name ?? name.mask, type, line: stream.line(name.from), space};
      if (words.includes('extern')) local.isExtern = true;
      if (words.includes('constexpr') || (words.includes('const') && !hasPointer(type) && !isReference(type)))
        local.isConstant = true;
      const attributes = space ? layoutAttributesIn(stream, {from: base.from, to: node.to}) : [];
      if (space && (builder.isInInnerBlock || attributes.length > 0)) local.isUnsettled = true;
      if (attributes.some((word) => !word.includes('lign'))) local.type = {kind: 'unknown', text: type.text};
      const init = this.initializer(node, declarator, type);
      // `extern void f(int);` declares a function, which calls must still find.
      if (signature && (isNamed(type, 'void') || local.isExtern)) continue;
      const index = builder.declare(local);
      if (local.rival !== undefined) local.condition = this.file.conditionAt(name.from);
      if (init) builder.initialize(index, init);
      if (init && hasPointer(type)) this.noteConversion(init.expr, local.line);
      const madeAt = local.isConstant ? this.madeAt(node.to - 1) : undefined;
      if (madeAt !== undefined) this.dispatches.noteConstant(index, madeAt);
      if (space || (local.isConstant && init && !/\b(thread|block)Idx\b/.test(init.text)))
        Object.assign(local, this.file.describe({from: base.from, to: node.to}));
    }
  }

  /** `T* rows = Shared<T>();` calls a conversion operator, if `Shared` is a class. */
  private noteConversion(of: Expr, line: number): void {
    const call = of.op === 'call' ? this.builder.body.calls[of.index]! : undefined;
    if (call?.args.length === 0 && call.callee.op === 'name')
      this.builder.call({callee: {op: 'member', of, name: CONVERSION}, args: [], line, isImplicit: true});
  }

  private initializer(
    node: Syntax,
    {value = node.field('value'), signature, span}: Declarator,
    type: TypeRef,
  ): Local['init'] {
    // `dim3 block(TILE, TILE);` parses as the declaration of a function.
    const list =
      signature?.field('parameters') ??
      (value?.type === 'argument_list' || value?.type === 'initializer_list' ? value : undefined);
    const typeName = node.field('type')!.first;
    if (signature && (isNamed(type, 'void') || this.reader.read(this.stream.inside(list!.from), 'list') === undefined))
      return undefined;
    if (typeName.name && !isScalarType(type) && !isReference(type) && (list || !value)) {
      const made = this.construct(typeName, list && this.stream.inside(list.from), true);
      const written = list && this.value(list, made);
      return written && {...written, text: this.stream.asWritten(typeName) + written.text};
    }
    if (!list)
      return (
        value &&
        this.value(
          {from: Math.min(this.stream.find({from: span.to, to: value.from}, '=') + 1, value.from), to: value.to},
          this.expression(value),
        )
      );
    const items = this.list(this.stream.inside(list.from));
    return items.length === 1 && !isArray(type)
      ? items[0]
      : this.value(list, {op: 'list', items: items.map(({expr}) => expr)});
  }
}
