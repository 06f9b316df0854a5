import {memoize} from '../../../model/collections.js';
import {storageOf} from '../../../dialects/dialect.js';
import {UNKNOWN, type Expr, type Local, type Using} from '../../../facts/file.js';
import {readDeclarator, readParams, readSpecifiers, spellType, type Declarator} from './declarators.js';
import {ExpressionReader} from './expressions.js';
import type {Span} from '../preprocess/tokens.js';
import {readName, startsName} from '../syntax/names.js';
import {splitPhrases} from '../syntax/phrases.js';
import {isScalarType} from './scalars.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {looksLikeMacro} from '../preprocess/words.js';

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
  block(span: Span): void {
    this.builder.scoped(() => splitPhrases(this.stream, span).forEach((phrase) => this.phrase(phrase)));
  }

  private phrase(span: Span): void {
    const read = this.reader.read(span, 'body');
    if (!read) return this.unreadable(span);
    const {nodes, dropped} = read;
    for (let i = 0; i < dropped.length; i++) {
      this.markUnknown(dropped[i]!.name);
      if (!/UNROLL|PRAGMA/.test(dropped[i]!.name ?? '')) this.builder.body.hasGaps = true;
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
    const params: number[] = [];
    this.builder.scoped(() => {
      for (const capture of node.field('captures')?.children ?? []) {
        if (capture.type === 'lambda_capture_initializer')
          this.builder.use(this.expression(capture.field('right')), 'store');
      }
      const list = node.field('declarator')?.field('parameters');
      for (const {name, type} of list ? readParams(this.reader, list).params : [])
        params.push(this.builder.declare({name, type, line: this.stream.line(node.from), isChanged: true}));
      const outer = this.returnsReference;
      this.returnsReference = this.stream.text(node.field('body')!.from - 1) === '&';
      this.statement(node.field('body')!);
      this.returnsReference = outer;
    });
    const lambda: Expr = {op: 'lambda', params};
    (this.lambdas ??= new Map()).set(lambda, node);
    return lambda;
  }

  protected statement(node: Syntax): void {
    const {builder, stream} = this;
    switch (node.type) {
      case 'compound_statement':
        return this.block(stream.inside(node.from));
      case 'declaration':
        return this.declaration(node);
      case 'expression_statement':
        return builder.evaluate(this.expression(node.children[0]));
      case 'return_statement': {
        const result = this.expression(node.children[0]);
        if (result.op === 'name' || result.op === 'choice' || result.op === 'unary' || result.op === 'local')
          (builder.body.returns ??= []).push(result);
        return builder.use(result, this.returnsReference ? 'unknown' : 'return');
      }
      case 'alias_declaration':
        this.aliases.define(
          node.field('name')!.first.name!,
          stream.spell({from: node.field('name')!.to + 1, to: node.to - 1}),
          this.file.conditionAt(node.from),
        );
        return;
      case 'type_definition': {
        const {name} = readDeclarator(node.field('declarator')!);
        if (name?.name)
          this.aliases.define(
            name.name,
            spellType(this.reader, [{from: node.from, to: node.to - 1}], [name]),
            this.file.conditionAt(node.from),
          );
        return;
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
            type: spellType(this.reader, [{from: node.from + 2, to: span.to}], [name]),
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

  private parts(node: Syntax): void {
    const {children} = node;
    const update = node.type === 'for_statement' ? node.field('update') : undefined;
    for (let i = 0; i < children.length; i++) {
      const child = children[i]!;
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
      const {name, span, signature, sizes} = declarator;
      if (!name) {
        // `auto [a, b] = f();`
        for (let i = span.from; i < span.to; i++)
          if (stream.tokens[i]!.kind === 'word')
            builder.declare({name: stream.text(i), line: stream.line(i), isChanged: true});
        builder.use(this.expression(declarator.value), 'unknown');
        continue;
      }
      const type = this.typeAt(
        spellType(this.reader, [base, {from: span.from, to: signature ? name.to : span.to}], [name]),
        name,
      );
      const space = declaredSpace ?? storageOf(this.reader.dialect, type);
      const local: Local = {name: name.name ?? name.mask, type, line: stream.line(name.from), space};
      if (words.includes('extern')) local.isExtern = true;
      if (words.includes('constexpr') || (words.includes('const') && !/[*&]/.test(type))) local.isConstant = true;
      if (space && (builder.isInInnerBlock || words.includes('__align__') || words.includes('alignas')))
        local.isUnsettled = true;
      if (space && sizes.length > 0) local.dims = sizes.map((size) => this.value(size, this.expression(size)));
      const init = this.initializer(node, declarator, type);
      // `extern void f(int);` declares a function, which calls must still find.
      if (signature && (type === 'void' || local.isExtern)) continue;
      const index = builder.declare(local);
      if (local.rival !== undefined) local.condition = this.file.conditionAt(name.from);
      if (init) builder.initialize(index, init);
      if (space || (local.isConstant && init && !/\b(thread|block)Idx\b/.test(init.text)))
        Object.assign(local, this.file.describe({from: base.from, to: node.to}));
    }
  }

  private initializer(
    node: Syntax,
    {value = node.field('value'), signature, span}: Declarator,
    type: string,
  ): Local['init'] {
    // `dim3 block(TILE, TILE);` parses as the declaration of a function.
    const list =
      signature?.field('parameters') ??
      (value?.type === 'argument_list' || value?.type === 'initializer_list' ? value : undefined);
    const typeName = node.field('type')!.first;
    if (signature && (type === 'void' || this.reader.read(this.stream.inside(list!.from), 'list') === undefined))
      return undefined;
    if (typeName.name && !isScalarType(type) && !/[&\]]$/.test(type) && (list || !value)) {
      const made = this.construct(typeName, list && this.stream.inside(list.from), true);
      const written = list && this.value(list, made);
      return written && {...written, text: this.stream.asWritten(typeName) + written.text};
    }
    if (!list)
      return (
        value &&
        this.value(
          {from: this.stream.find({from: span.to, to: value.from}, '=') + 1, to: value.to},
          this.expression(value),
        )
      );
    const items = this.list(this.stream.inside(list.from));
    return items.length === 1 && !type.endsWith(']')
      ? items[0]
      : this.value(list, {op: 'list', items: items.map(({expr}) => expr)});
  }
}
