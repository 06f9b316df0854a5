import {innerStatementsOf, type Statement} from '../../../facts/body.js';
import {ENTER, EXIT, UNKNOWN, type Expr, type Snippet} from '../../../facts/expressions.js';
import {reachable} from '../../../model/collections.js';
import {PythonExpressionReader} from './expressions.js';
import {childrenOf, oneLine} from './nodes.js';
import type {Node} from './tree.js';

/** PyTorch's own, such as `@op.register_fake`, are read with its ops. */
const REGISTERS = /^@(?!torch\.)([\w.]+\.)?register(?!_(fake|autograd|kernel|vmap)\b)\w*\b/;

const FITS: Expr = {op: 'literal', type: 'bool', value: 1};

function headOf(loop: Node): string {
  const [left, right, test] = ['left', 'right', 'condition'].map((name) => loop.childForFieldName(name));
  return left && right ? `for ${oneLine(left)} in ${oneLine(right)}` : `while ${test ? oneLine(test) : ''}`;
}

/** Reads the statements of one Python function, or of a module's top level. */
export class PythonBodyReader extends PythonExpressionReader {
  private isManager = false;

  statement(node: Node): void {
    const {builder} = this;
    switch (node.type) {
      case 'decorated_definition':
        return this.registrations(node);
      case 'function_definition':
      case 'class_definition':
      case 'import_statement':
      case 'import_from_statement':
        return;
      case 'global_statement':
      case 'nonlocal_statement':
        for (const {text} of childrenOf(node)) this.outerNames.add(text);
        return;
      case 'return_statement': {
        const [result] = childrenOf(node);
        const value = result && this.value(result);
        if (this.yielded && value) builder.evaluate(value.expr);
        return builder.emit({op: 'return', value: this.yielded ? {expr: this.yielded, text: ''} : value});
      }
      case 'raise_statement': {
        const [error] = childrenOf(node);
        const thrown: Statement = {op: 'throw', error: error && this.value(error), line: node.line};
        // A generator gets this far only if its caller asks for more.
        return builder.emit(
          this.yielded && !this.isManager ? {op: 'if', test: UNKNOWN, yes: [thrown], no: []} : thrown,
        );
      }
      case 'assert_statement': {
        const [test, message] = childrenOf(node);
        const {expr, text} = this.value(test ?? node.firstChild!);
        return builder.emit({
          op: 'check',
          test: expr,
          text,
          message: message && this.expression(message),
          line: node.line,
        });
      }
      case 'expression_statement':
        this.parts(node);
        return this.isManager && /\byield\b/.test(node.text) ? this.pause() : undefined;
      case 'break_statement':
        return builder.emit({op: 'break'});
      case 'continue_statement':
        return builder.emit({op: 'continue'});
      case 'if_statement':
        return this.branches([node, ...node.childrenForFieldName('alternative')]);
      case 'match_statement':
        return this.match(node);
      case 'for_statement':
      case 'while_statement':
        builder.loop(() => ({
          text: headOf(node),
          ...(node.type === 'for_statement'
            ? {each: this.generator(node)}
            : {test: this.expression(node.childForFieldName('condition'))}),
          body: this.inner(node.childForFieldName('body')),
        }));
        // A loop's `else` is passed over after a `break`.
        for (const otherwise of node.childrenForFieldName('alternative'))
          builder.emit({op: 'if', test: UNKNOWN, yes: this.inner(otherwise), no: []});
        return;
      case 'try_statement':
        return this.attempt(node);
      case 'with_statement':
        return this.managed(node);
      default:
        if (node.type === 'ERROR')
          builder.emit({op: 'unread', line: node.line, locals: [], text: node.text.slice(0, 20).trim()});
        if (/statement$|clause$|^(block|module|with_item|ERROR)$/.test(node.type)) this.parts(node);
        else builder.evaluate(this.expression(node));
    }
  }

  private parts(node: Node): void {
    for (const child of childrenOf(node)) this.statement(child);
  }

  /** What follows the `yield` of a `@contextmanager` has not happened yet inside the `with`, and has happened after it. */
  private pause(): void {
    const no: Statement[] = [{op: 'return', value: this.yielded && {expr: this.yielded, text: ''}}];
    this.builder.emit({op: 'if', test: UNKNOWN, yes: [], no});
  }

  private managed(node: Node): void {
    const {builder} = this;
    const first = builder.body.calls.length;
    const managers = node.namedChildren[0]?.text.match(/[\w.]+(?=\()/g) ?? [];
    // After `with suppress(Error): return fast(x)`, the code goes on.
    if (managers.some((name) => /\b(suppress|raises|assertRaises\w*)$/.test(name)))
      builder.emit({op: 'try', body: builder.collect(() => this.withinManagers(node)), handlers: [[]]});
    else this.withinManagers(node);
    for (const call of builder.body.calls.slice(first)) call.managers = [...managers, ...(call.managers ?? [])];
  }

  /** `with a as b: ...` enters `a`, runs the block, and leaves `a`. */
  private withinManagers(node: Node): void {
    const {builder} = this;
    const items = childrenOf(node.namedChildren[0]).flatMap((item) => childrenOf(item).slice(0, 1));
    const held = items.map((item) => {
      const alias = item.type === 'as_pattern' ? childrenOf(item.childForFieldName('alias'))[0] : undefined;
      const value = this.value(alias ? childrenOf(item)[0]! : item);
      const manager = builder.local(builder.declare({name: '', line: item.line}));
      builder.evaluate({op: 'assign', operator: '=', target: manager, value, line: item.line});
      const entered = {expr: {op: 'unary', operator: ENTER, of: manager} as const, text: value.text};
      builder.evaluate(alias ? {...this.assign(alias, value), value: entered} : entered.expr);
      return manager;
    });
    const body = builder.collect(() =>
      childrenOf(node)
        .slice(1)
        .forEach((block) => this.statement(block)),
    );
    const last = held.reverse().map((of): Statement => ({op: 'do', expr: {op: 'unary', operator: EXIT, of}}));
    const leaves = [...reachable(body, innerStatementsOf)].some(({op}) => /^(return|break|continue)$/.test(op));
    for (const statement of leaves ? [{op: 'try' as const, body, handlers: [], last}] : [...body, ...last])
      builder.emit(statement);
  }

  /** A generator is read as a function that returns the list of all that it yields. */
  functionBody(statements: Node[], isGenerator: boolean, decorators: Snippet[] = []): void {
    const {builder} = this;
    this.isManager = isGenerator && decorators.some(({text}) => text.endsWith('contextmanager'));
    const line = statements[0]?.line ?? 1;
    if (isGenerator) {
      this.yielded = builder.local(builder.declare({name: '', line}));
      const value = {expr: {op: 'list' as const, items: []}, text: ''};
      builder.evaluate({op: 'assign', operator: '=', target: this.yielded, value, line});
    }
    for (const statement of statements) this.statement(statement);
    if (this.yielded) builder.emit({op: 'return', value: {expr: this.yielded, text: ''}});
  }

  private inner(node: Node | null | undefined): Statement[] {
    return this.builder.collect(() => node && this.statement(node));
  }

  /** An `if` with its `elif` and `else` clauses. */
  private branches([first, ...rest]: Node[]): void {
    if (first?.type !== 'if_statement' && first?.type !== 'elif_clause') return first && this.statement(first);
    const condition = first.childForFieldName('condition');
    const [test, text] = [this.expression(condition), condition ? oneLine(condition) : undefined];
    const yes = this.inner(first.childForFieldName('consequence'));
    this.builder.emit({op: 'if', test, text, yes, no: this.builder.collect(() => this.branches(rest))});
  }

  /** The test of a pattern that is a constant, a name, `_`, or several of those. Any other may fit or not. */
  private pattern(node: Node, subject: Snippet): Expr {
    const parts = childrenOf(node);
    if (node.text === '_') return FITS;
    if (
      node.type === 'union_pattern' &&
      !/[-_]/.test(node.children.map((part) => (part.isNamed ? '' : part.text)).join())
    )
      return parts
        .map((part) => this.pattern(part, subject))
        .reduce((left, right) => ({op: 'binary', operator: '||', left, right}));
    if (node.type === 'case_pattern' && parts[0]?.text === node.text) return this.pattern(parts[0], subject);
    const equals = (right: Expr): Expr => ({op: 'binary', operator: '==', left: subject.expr, right});
    if (node.type === 'dotted_name' && parts.length > 1) {
      this.mentioned.set(node.text, node.line);
      return equals({op: 'name', name: node.text});
    }
    if (node.type === 'dotted_name') return {op: 'sequence', parts: [this.assign(parts[0]!, subject), FITS]};
    return /^(integer|string|true|false|none)$/.test(node.type) ? equals(this.expression(node)) : UNKNOWN;
  }

  /** The cases of a `match` are an `if` with its `elif` clauses. */
  private match(node: Node): void {
    const {builder} = this;
    const [written, other] = node.childrenForFieldName('subject').map((part) => this.value(part));
    const local = builder.declare({name: '', line: node.line});
    const subject = {expr: builder.local(local), text: written!.text};
    builder.evaluate({op: 'assign', operator: '=', target: subject.expr, value: written!, line: node.line});
    const readCases = ([first, ...rest]: Node[]): void => {
      if (!first) return;
      const patterns = childrenOf(first).filter(({type}) => type === 'case_pattern');
      const fits = (other ?? patterns[1]) ? UNKNOWN : this.pattern(patterns[0]!, subject);
      const guard = first.childForFieldName('guard');
      builder.emit({
        op: 'if',
        test: guard ? {op: 'binary', operator: '&&', left: fits, right: this.expression(childrenOf(guard)[0])} : fits,
        text: [subject.text, 'matches', patterns.map(oneLine).join(', '), ...(guard ? [oneLine(guard)] : [])].join(' '),
        yes: this.inner(first.childForFieldName('consequence')),
        no: builder.collect(() => readCases(rest)),
      });
    };
    readCases(childrenOf(node.childForFieldName('body')));
  }

  private attempt(node: Node): void {
    const ofType = (wanted: string): Node[] => childrenOf(node).filter(({type}) => type.startsWith(wanted));
    const body = this.inner(node.childForFieldName('body'));
    const handlers = ofType('except').map((clause) => this.inner(clause));
    const otherwise = this.inner(ofType('else')[0]);
    const [last] = ofType('finally').map((clause) => this.inner(clause));
    this.builder.emit({op: 'try', body: [...body, ...otherwise], handlers, last});
  }

  /** `@register("blur")` above `def blur` is the call `register("blur")(blur)`, which puts it in some table. */
  private registrations(node: Node): void {
    const name = node.childForFieldName('definition')!.childForFieldName('name')!.text;
    for (const decorator of childrenOf(node).filter(({type, text}) => type === 'decorator' && REGISTERS.test(text))) {
      const callee = this.expression(childrenOf(decorator)[0]!);
      this.builder.evaluate(
        this.builder.call({callee, args: [{op: 'name', name}], texts: [name], line: decorator.line}),
      );
    }
  }
}
