import type {Lambda, Local, Statement, Using} from '../../../facts/body.js';
import {excludes, implies, type Test, type Condition} from '../../../facts/conditions.js';
import {UNKNOWN, type Expr} from '../../../facts/expressions.js';
import {memoize, unique} from '../../../model/collections.js';
import type {Span} from '../preprocess/tokens.js';
import {looksLikeMacro} from '../preprocess/words.js';
import {readName, startsName} from '../syntax/names.js';
import {splitStatements} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {readDeclarator, readParams, readTemplateParams} from './declarators.js';
import {copiesIn, markOf} from './lambdas.js';
import {toStringLiteral} from './literals.js';
import {LocalReader} from './locals.js';
import {readDeclaredType, readType} from './types.js';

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

const isMarker = ({op}: Statement): boolean => op === 'case' || op === 'label';

/** Reads the statements of one function. */
export class BodyReader extends LocalReader {
  /** Reads a lambda as a function of its own, given its statement's first token. Absent where no lambda can be a kernel. */
  readApart?: (lambda: Syntax, index: number, statement: number, ownNames: string[]) => void;
  /** Is told of each statement that passes a lambda from a variable to a call. */
  noteHandover?: (lambda: number, statement: number) => void;
  /** The tokens of each lambda in the body. */
  readonly lambdaSpans: Span[] = [];
  private enclosingLambda: number | undefined;
  /** The `#if` that the statements being read are known to stand under. */
  private condition: Condition | undefined;

  /** A function's or a lambda's own block, whose `#if` holds for all that it does. */
  outermost(span: Span): void {
    const outer = this.condition;
    this.condition = this.file.conditionAt(span.from - 1);
    this.builder.scoped(() => this.readRow(splitStatements(this.stream, span)));
    this.condition = outer;
  }

  block(span: Span): void {
    const {repeat} = this.stream.tokens[span.from - 1]!.origin;
    const read = (): void => this.builder.scoped(() => this.readRow(splitStatements(this.stream, span)));
    if (repeat?.isStandIn) this.builder.evaluate(this.dispatches.readStandIn(repeat));
    else if (repeat) this.dispatches.readFirstStatements(repeat, read);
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
      if (repeat?.length) this.dispatches.readFirstStatements(repeat, () => readUpTo(from + repeat.length!));
      else readUpTo(from + 1);
    }
  }

  /** Wraps what `read` emits in the `#if` that this token stands under, if that is a new one. */
  private underCondition(token: number, read: () => void): void {
    const {builder, condition: outer} = this;
    const condition = this.file.conditionAt(token);
    if (!condition || condition === outer || condition.text === outer?.text) return read();
    this.condition = condition;
    const statements = builder.collect(read);
    this.condition = outer;
    // This is the rival of an `else`, as in `branches`.
    if (excludes(outer, condition)) return statements.forEach((statement) => builder.emit(statement));
    // A `case` must stay in sight of its `switch`.
    const {last} = builder;
    let body = last?.op === 'build' && last.test === condition.test ? last.body : undefined;
    for (const statement of statements) {
      if (isMarker(statement)) body = undefined;
      else if (!body) builder.emit({op: 'build', test: condition.test, body: (body = [])});
      if (body) body.push(statement);
      else builder.emit(statement);
    }
  }

  private readSpan(span: Span): void {
    const {stream} = this;
    const read = this.reader.read(span, 'body');
    if (!read) return this.unreadable(span);
    const {nodes, dropped} = read;
    const macro = dropped.find(({name}) => !/UNROLL|PRAGMA/.test(name ?? ''));
    if (macro)
      this.markUnread(
        macro.from,
        dropped.map(({name}) => name),
      );
    // A statement that is just a name is a macro from outside the project, and could be any code.
    if (span.to - span.from === 2 && looksLikeMacro(stream.text(span.from))) this.markUnread(span.from, []);
    nodes.forEach((node, i) => {
      this.start = i === 0 ? span.from : nodes[i - 1]!.to;
      this.statement(node);
    });
  }

  /** Code that starts at this token is not read, so anything may happen to the locals of these names. */
  markUnread(token: number, names: (string | undefined)[]): void {
    const {builder, stream} = this;
    const locals = unique(names.flatMap((name) => (name === undefined ? [] : (builder.find(name) ?? []))));
    for (const index of locals) builder.noteChange(builder.local(index));
    builder.emit({op: 'unread', line: stream.line(token), locals, text: stream.text(token)});
  }

  /** Keeps the blocks and the calls that can be made out. */
  protected unreadable(span: Span): void {
    const {stream, builder} = this;
    const names: (string | undefined)[] = [];
    this.file.reportUnreadable(span);
    for (let i = span.from; i < span.to;) {
      if (stream.text(i) === '{' && stream.find(stream.inside(i), ';') < stream.closer[i]!) {
        const inside = stream.inside(i);
        builder.loop(() => ({test: UNKNOWN, body: builder.collect(() => this.block(inside))}));
        i = stream.after(i);
      } else if (startsName(stream, i)) {
        const word = readName(stream, i, span.to);
        const launch = stream.text(word.to) === '<<<' && stream.closer[word.to] ? word.to : undefined;
        const open = launch === undefined ? word.to : stream.after(launch);
        names.push(word.name);
        if (
          word.name &&
          stream.text(open) === '(' &&
          stream.closer[open] &&
          !/^(\.|->|\w+)$/.test(stream.text(i - 1).replace(/return|else/, ''))
        ) {
          const config = launch === undefined ? undefined : this.list(stream.inside(launch));
          const args = stream.splitAtCommas(stream.inside(open)).map(() => UNKNOWN);
          builder.evaluate(builder.call({callee: this.nameOf(word), args, config, line: stream.line(i)}));
        }
        i = Math.max(open, i + 1);
      } else i++;
    }
    this.markUnread(span.from, names);
  }

  protected lambda(node: Syntax): Expr {
    const {repeat} = this.stream.tokens[node.field('body')!.from]!.origin;
    const read = (): number => this.readLambda(node);
    return repeat && !repeat.isStandIn ? this.dispatches.readFirstLambda(repeat, read) : {op: 'lambda', index: read()};
  }

  private readLambda(node: Syntax): number {
    const {builder, stream, start, enclosingLambda} = this;
    const {calls, locals} = builder.body;
    const [captures, block] = [node.field('captures')!, node.field('body')!];
    const line = stream.line(node.from);
    const inits = captures.children
      .filter(({type}) => type === 'lambda_capture_initializer')
      .map((capture) => ({name: capture.field('left')!.first.name!, value: capture.field('right')!}))
      .map(({name, value}): Local => ({name, init: this.value(value, this.expression(value)), line}));
    const lambda: Lambda = {
      params: [],
      templateParams: stream.text(captures.to) === '<' ? readTemplateParams(this.reader, captures.to) : undefined,
      captures: [],
      inits: [],
      body: [],
      calls: [calls.length, 0],
      parent: enclosingLambda,
      markedAs: markOf(this.reader, node),
      returnsReference: stream.text(block.from - 1) === '&' || undefined,
    };
    const index = (builder.body.lambdas ??= []).push(lambda) - 1;
    const firstName = builder.named.length;
    this.lambdaSpans.push(node);
    builder.scoped(() => {
      lambda.inits = inits.map((local) => builder.declare(local));
      const outerCount = locals.length;
      for (const {name} of lambda.templateParams ?? []) (builder.body.openNames ??= []).push(name);
      const list = node.field('declarator')?.field('parameters');
      for (const {name, type, isVariadic} of list ? readParams(this.reader, list).params : []) {
        lambda.params.push(builder.declare({name, type: type && this.typeAt(type, node), line}));
        if (isVariadic) lambda.isVariadic = true;
      }
      this.enclosingLambda = index;
      lambda.body = builder.collect(() => this.outermost(stream.inside(block.from)));
      const isCopied = copiesIn(stream, captures);
      lambda.captures = unique(builder.named.slice(firstName))
        .filter((local) => local < outerCount)
        .map((local) => ({local, isCopied: lambda.inits.includes(local) || isCopied(locals[local]!.name)}));
      const isCaptured = (name: string): boolean => lambda.captures.some(({local}) => locals[local]!.name === name);
      const ownNames = locals.slice(outerCount).flatMap(({name}) => (isCaptured(name) ? [] : name));
      this.readApart?.(node, index, start, ownNames);
    });
    lambda.calls[1] = calls.length;
    Object.assign(this, {start, enclosingLambda});
    return index;
  }

  protected statement(node: Syntax): void {
    const isShared = this.buildOfTest(node) ?? (node.type === 'else_clause' && !this.endsUnderMore(node));
    this.underCondition(isShared ? node.to - 1 : node.from, () => this.plainStatement(node));
  }

  /** In `else if (a) {...}  #if B  else if (b) {...}  #endif`, only the last branch depends on the build. */
  private endsUnderMore({from, to}: Syntax): boolean {
    const [first, last] = [this.file.conditionAt(from), this.file.conditionAt(to - 1)];
    return implies(last, first) && !implies(first, last);
  }

  /** In `#if A  if (small) {...} else  #endif  {...}`, every build has the last block, and only some have the test. */
  private buildOfTest({type, from, to}: Syntax): Test | undefined {
    const first = type === 'if_statement' ? this.file.conditionAt(from) : undefined;
    const last = first && this.file.conditionAt(to - 1);
    return first && implies(first, last) && !implies(last, first) ? first.test : undefined;
  }

  private plainStatement(node: Syntax): void {
    const {builder, stream} = this;
    switch (node.type) {
      case 'compound_statement':
        return this.block(stream.inside(node.from));
      case 'declaration':
        return this.declaration(node);
      case 'expression_statement':
        return stream.text(node.from) === 'static_assert' && stream.text(node.from + 1) === '('
          ? this.staticAssert(node)
          : this.expressionStatement(node);
      case 'return_statement': {
        const [result] = node.children;
        const expr = this.expression(result);
        return builder.emit({
          op: 'return',
          value: result && (this.isHost ? this.value(result, expr) : {expr, text: ''}),
        });
      }
      case 'if_statement':
        return builder.scoped(() => this.branches(node));
      case 'switch_statement':
        return builder.scoped(() =>
          builder.emit({
            op: 'switch',
            test: this.test(node.field('condition')),
            text: this.textIn(node.field('condition')),
            body: this.inner(node.field('body')),
          }),
        );
      case 'case_statement': {
        const value = node.field('value');
        builder.emit({op: 'case', value: value && this.expression(value), text: this.textIn(value)});
        // A label opens no scope: `case 1: int n = 0;`
        return this.parts(node.children.slice(value ? 1 : 0));
      }
      case 'labeled_statement':
      case 'goto_statement': {
        const [label, ...rest] = node.children;
        builder.emit({
          op: node.type === 'goto_statement' ? 'goto' : 'label',
          name: label!.first.name ?? '',
          line: stream.line(node.from),
        });
        return this.parts(rest);
      }
      case 'break_statement':
        return builder.emit({op: 'break'});
      case 'continue_statement':
        return builder.emit({op: 'continue'});
      case 'throw_statement':
        return builder.emit({
          op: 'throw',
          error: node.children[0] && this.value(node.children[0], this.expression(node.children[0])),
          line: stream.line(node.from),
        });
      case 'for_statement':
      case 'while_statement':
      case 'do_statement':
        return builder.scoped(() => this.loop(node));
      case 'for_range_loop':
        return builder.scoped(() => this.loopOverItems(node));
      case 'try_statement': {
        const handlers = node.children.filter(({type}) => type === 'catch_clause');
        const body = this.inner(node.field('body'));
        return builder.emit({op: 'try', body, handlers: handlers.map((handler) => this.inner(handler.field('body')))});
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
      case 'struct_specifier':
      case 'class_specifier':
        // The methods of a class inside a function are not read.
        return stream.tokens.slice(node.from, node.to).some(({text}) => text === '<<<')
          ? this.markUnread(node.from, [])
          : undefined;
      case 'union_specifier':
      case 'enum_specifier':
      case 'function_definition':
      case 'parameter_list':
        return;
      default:
        return isStatement(node.type) ? this.parts(node.children) : builder.evaluate(this.expression(node));
    }
  }

  private parts(nodes: Syntax[]): void {
    for (const node of nodes) {
      this.start = startOfSpecifiers(this.stream, node.from);
      this.statement(node);
    }
  }

  /** The statements of a branch or of a loop's body. */
  private inner(node: Syntax | undefined): Statement[] {
    return this.builder.collect(() => node && this.builder.scoped(() => this.parts([node])));
  }

  /** What stands in the parentheses of `if (auto k = find(); k)`. What it declares is emitted first. */
  private test(clause: Syntax | undefined): Expr {
    if (clause?.type !== 'condition_clause') return this.expression(clause);
    const [initializer, value] = [clause.field('initializer'), clause.field('value')];
    if (initializer) this.parts(initializer.children);
    if (value?.type !== 'declaration') return this.expression(value);
    this.parts([value]);
    return this.builder.local(this.builder.body.locals.length - 1);
  }

  /** A test as it is written, without its parentheses. No reader is shown those of device code. */
  private textIn(test: Syntax | undefined): string | undefined {
    const inner = test?.type === 'condition_clause' ? test.field('value') : test;
    return inner && this.isHost ? this.textOf(inner) : undefined;
  }

  private staticAssert(node: Syntax): void {
    const {stream} = this;
    const inside = stream.inside(node.from + 1);
    const last = stream.splitAtCommas(inside).at(-1);
    const hasMessage = last && last.from > inside.from && stream.tokens[last.from]!.kind === 'string';
    this.builder.emit({
      op: 'check',
      text: this.textOf({from: inside.from, to: hasMessage ? last.from - 1 : inside.to}),
      message: hasMessage ? toStringLiteral(stream.tokens.slice(last.from, last.to)) : undefined,
      line: stream.line(node.from),
    });
  }

  private branches(node: Syntax): void {
    const {stream} = this;
    const test = this.test(node.field('condition'));
    const branches = [node.field('consequence'), node.field('alternative')];
    const isStatic = stream.text(node.from + 1) === 'constexpr' || undefined;
    const spans =
      isStatic &&
      branches.map((branch): [number, number] =>
        branch ? [stream.line(branch.from), stream.line(branch.to - 1)] : [0, 0],
      );
    const [yes, no] = branches.map((branch) => this.inner(branch)) as [Statement[], Statement[]];
    // `#if A  if (a) {...} else  #else  if (b) {...} else  #endif` reads as one chain, though no build has both tests.
    const isRival = branches[1] && excludes(this.condition, this.file.conditionAt(branches[1].from + 1));
    const build = this.buildOfTest(node);
    const written = this.textIn(node.field('condition'));
    const both = build && written && [this.file.conditionAt(node.from)!.text, written];
    this.builder.emit({
      op: 'if',
      test,
      text: both ? both.map((part) => (/\|\||\?/.test(part) ? `(${part})` : part)).join(' && ') : written,
      yes,
      no: isRival ? [] : no,
      isStatic,
      spans,
      build,
    });
    for (const statement of isRival ? no : []) this.builder.emit(statement);
  }

  private loop(node: Syntax): void {
    const [initializer, condition, update] = ['initializer', 'condition', 'update'].map((name) => node.field(name));
    if (initializer) this.parts([initializer]);
    const written = this.textIn(condition);
    const text = written && `${node.type === 'for_statement' ? 'for' : 'while'} ${written}`;
    this.builder.loop(() => {
      if (node.type === 'do_statement')
        return {body: this.inner(node.field('body')), test: this.test(condition), text, testsLast: true};
      return {
        text,
        test: condition && this.test(condition),
        step: update && this.expression(update),
        body: this.inner(node.field('body')),
      };
    });
  }

  private loopOverItems(node: Syntax): void {
    const {builder} = this;
    const {name, span} = readDeclarator(node.field('declarator')!);
    const right = node.field('right')!;
    const of = this.value(right, this.expression(right));
    const type = name && readDeclaredType(this.reader, [{from: node.from + 2, to: span.to}], [name]);
    const source = {of: of.expr, isItem: true};
    const target = name
      ? builder.local(
          builder.declare({name: name.name ?? '', type, line: this.stream.line(node.from), isAssigned: true, source}),
        )
      : this.declareBindings(span, source);
    builder.loop(() => ({each: {target, of}, text: `for each of ${of.text}`, body: this.inner(node.field('body'))}));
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
}
