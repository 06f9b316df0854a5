import type {Node} from 'web-tree-sitter';
import {DIALECTS} from '../../../libraries/index.js';
import type {Call} from '../../../facts/body.js';
import {UNKNOWN, type Expr, type Snippet} from '../../../facts/expressions.js';
import {pointerTo} from '../../../facts/types.js';
import {BodyBuilder} from '../../body-builder.js';

const ARRAY_METADATA = new Set(['shape', 'size', 'ndim', 'dtype', 'strides', 'itemsize', 'nbytes', 'type']);
const MAX_VALUE_LENGTH = 400;

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({type}) => type !== 'comment') ?? [];
}

/** The node's text on one line, without comments. */
export function oneLine(node: Node): string {
  const whole = node.text.includes('#')
    ? node.descendantsOfType('comment').reduce((text, comment) => text.replace(comment.text, ''), node.text)
    : node.text;
  const text = whole.replace(/\\?\s+/g, ' ').replace(/(?<=[([{]) |,? (?=[)\]}])/g, '');
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}

export function stringContent(node: Node | undefined): string | undefined {
  if (node?.type === 'concatenated_string') return childrenOf(node).map(stringContent).join('');
  return node?.type === 'string'
    ? node.text.slice(node.firstChild!.text.length, -node.lastChild!.text.length || undefined)
    : undefined;
}

/** Reads the statements of one Python function, or of a module's top level. */
export class PythonBodyReader {
  readonly builder = new BodyBuilder(true, ARRAY_METADATA);
  /** Each name that it uses and does not bind, with its first line. */
  readonly mentioned = new Map<string, number>();

  value(node: Node): Snippet {
    return {expr: this.expression(node), text: oneLine(node)};
  }

  statement(node: Node): void {
    const {builder} = this;
    switch (node.type) {
      case 'function_definition':
      case 'class_definition':
      case 'decorated_definition':
      case 'import_statement':
      case 'import_from_statement':
      case 'global_statement':
      case 'nonlocal_statement':
        return;
      case 'expression_statement':
        for (const child of childrenOf(node)) builder.evaluate(this.expression(child));
        return;
      case 'return_statement': {
        const result = this.expression(childrenOf(node)[0]);
        (builder.body.returns ??= []).push(result);
        return builder.use(result, 'return');
      }
      case 'for_statement':
        this.loop(node);
        for (const child of childrenOf(node).slice(2)) this.statement(child);
        return;
      default:
        if (node.isError) builder.body.hasGaps = true;
        if (/statement$|clause$|^(block|module|ERROR)$/.test(node.type))
          for (const child of childrenOf(node)) this.statement(child);
        else builder.use(this.expression(node), 'read');
    }
  }

  private loop(node: Node): void {
    const {body} = this.builder;
    const items = this.expression(node.childForFieldName('right'));
    const call = items.op === 'call' ? body.calls[items.index] : undefined;
    if (call?.callee.op === 'name' && /(^|\.)range$/.test(call.callee.name) && call.args[2])
      (body.steps ??= []).push(call.args[2]);
    // After `for tensor in (a, b)`, either may be used under that name.
    for (const item of items.op === 'list' ? items.items : [])
      if (item.op === 'local') this.builder.use(item, 'unknown');
    const target = node.childForFieldName('left')!;
    this.bind(target, {expr: {op: 'index', of: items, by: [UNKNOWN]}, text: ''});
    for (const {text} of target.descendantsOfType('identifier'))
      Object.assign(body.locals[this.builder.find(text) ?? -1] ?? {}, {isLoopVariable: true});
    const local = body.locals[this.builder.find(target.text) ?? -1];
    if (local && node.type === 'for_in_clause') local.range = oneLine(node.childForFieldName('right')!);
  }

  /** Assigns to a name, a subscript, an attribute or a tuple of them. */
  private bind(target: Node, value: Snippet): void {
    const {builder} = this;
    if (/pattern|tuple|list/.test(target.type)) {
      const targets = childrenOf(target);
      const {expr} = value;
      const items = expr.op === 'list' && expr.items.length === targets.length ? expr.items : undefined;
      targets.forEach((part, i) =>
        this.bind(part, {
          expr: items?.[i] ?? {op: 'index', of: expr, by: [{op: 'literal', type: 'int', value: i}]},
          text: '',
        }),
      );
    } else if (target.type === 'identifier' && builder.find(target.text) === undefined) {
      builder.initialize(builder.declare({name: target.text, line: lineOf(target)}), value);
    } else builder.assign(this.expression(target), '=', value, lineOf(target));
  }

  private name(node: Node, dotted: string): Expr {
    if (!this.mentioned.has(dotted)) this.mentioned.set(dotted, lineOf(node));
    return {op: 'name', name: dotted};
  }

  expression(node: Node | null | undefined): Expr {
    if (!node) return UNKNOWN;
    const {builder} = this;
    const field = (name: string): Expr => this.expression(node.childForFieldName(name));
    switch (node.type) {
      case 'identifier': {
        const index = builder.find(node.text);
        return index === undefined ? this.name(node, node.text) : {op: 'local', index};
      }
      case 'attribute':
        if (/^[\w.]+$/.test(node.text) && builder.find(node.text.split('.')[0]!) === undefined)
          return this.name(node, node.text);
        return {op: 'member', of: field('object'), name: node.childForFieldName('attribute')!.text};
      case 'integer':
        return {op: 'literal', type: 'int', value: Number(node.text.replaceAll('_', '')) || 0};
      case 'float':
        return {op: 'literal', type: 'float'};
      case 'true':
      case 'false':
        return {op: 'literal', type: 'bool', value: node.type === 'true' ? 1 : 0};
      case 'none':
        return {op: 'literal', type: 'None'};
      case 'string':
      case 'concatenated_string':
        return {op: 'literal', type: 'str', value: stringContent(node)?.slice(0, 2000)};
      case 'parenthesized_expression':
        return this.expression(childrenOf(node)[0]);
      case 'tuple':
      case 'list':
      case 'expression_list':
        return {op: 'list', items: childrenOf(node).map((item) => this.expression(item))};
      case 'dictionary':
        return {
          op: 'list',
          items: childrenOf(node).map((pair) => this.expression(pair.childForFieldName('value') ?? pair)),
        };
      case 'subscript': {
        const subscripts = childrenOf(node)
          .slice(1)
          .flatMap((part) => (part.type === 'tuple' ? childrenOf(part) : [part]));
        return {
          op: 'index',
          of: field('value'),
          by: subscripts.map((part) => this.expression(part)),
          slices: subscripts.filter(({type}) => type === 'slice').length || undefined,
        };
      }
      case 'unary_operator':
        return {op: 'unary', operator: node.firstChild!.text, of: field('argument')};
      case 'binary_operator':
        return {
          op: 'binary',
          operator: node.childForFieldName('operator')!.text,
          left: field('left'),
          right: field('right'),
        };
      case 'conditional_expression': {
        const [chosen, test, other] = childrenOf(node).map((part) => this.expression(part));
        builder.use(test ?? UNKNOWN, 'read');
        return {op: 'choice', options: [chosen!, other ?? UNKNOWN]};
      }
      case 'assignment':
      case 'named_expression': {
        const right = node.childForFieldName('right') ?? node.childForFieldName('value');
        const value = right && this.value(right);
        if (value) this.bind(childrenOf(node)[0]!, value);
        // `out: Tensor((m, n), dtype)` uses `dtype`.
        else builder.use(field('type'), 'read');
        return value?.expr.op === 'literal' ? value.expr : UNKNOWN;
      }
      case 'augmented_assignment':
        builder.assign(
          field('left'),
          node.childForFieldName('operator')!.text,
          this.value(node.childForFieldName('right')!),
          lineOf(node),
        );
        return UNKNOWN;
      case 'as_pattern': {
        const expr = this.expression(childrenOf(node)[0]);
        const value = {expr: expr.op === 'call' ? expr : UNKNOWN, text: ''};
        this.bind(childrenOf(node.childForFieldName('alias'))[0] ?? node, value);
        return expr;
      }
      case 'call':
        return this.call(node);
      default:
        builder.scoped(() => {
          for (const param of childrenOf(node.type === 'lambda' ? node.childForFieldName('parameters') : null))
            builder.declare({name: /\w*/.exec(param.text)![0], line: lineOf(param), isChanged: true});
          const [loops, others] = [true, false].map((wanted) =>
            childrenOf(node).filter(({type}) => (type === 'for_in_clause') === wanted && type !== 'lambda_parameters'),
          );
          for (const loop of loops!) this.loop(loop);
          for (const child of others!)
            builder.use(this.expression(child), node.type.endsWith('splat') ? 'unknown' : 'read');
        });
        return UNKNOWN;
    }
  }

  private call(node: Node): Expr {
    const written = node.childForFieldName('function')!;
    const hasConfig = written.type === 'subscript';
    const target = hasConfig ? written.childForFieldName('value')! : written;
    const list = node.childForFieldName('arguments')!;
    const all = list.type === 'argument_list' ? childrenOf(list) : [list];
    const callee = this.expression(target);
    const args = all.filter(({type}) => type !== 'keyword_argument').map((arg) => this.value(arg));
    const keywords = all
      .filter(({type}) => type === 'keyword_argument')
      .map((arg): [string, Snippet] => [
        arg.childForFieldName('name')!.text,
        this.value(arg.childForFieldName('value')!),
      ]);
    const [line, endLine] = [lineOf(node), node.endPosition.row + 1];
    const call: Call = {
      callee,
      args: args.map(({expr}) => expr),
      texts: args.map(({text}) => text),
      keywords: keywords.length > 0 ? keywords : undefined,
      config: hasConfig
        ? childrenOf(written)
            .slice(1)
            .map((part) => this.value(part))
        : undefined,
      line,
      endLine: endLine > line ? endLine : undefined,
      at: (target.type === 'identifier' ? target : target.childForFieldName('attribute'))?.startIndex,
    };
    // `sizes.append(4)`
    if (callee.op === 'member') this.builder.markChanged(callee.of);
    if (callee.op !== 'name' || !DIALECTS.some(({pointerCalls}) => pointerCalls?.test(callee.name)))
      return this.builder.call(call);
    const base = args[0]?.expr ?? keywords.find(([name]) => name === 'base')?.[1].expr ?? UNKNOWN;
    this.builder.call({...call, args: call.args.slice(1), keywords: keywords.filter(([name]) => name !== 'base')});
    return {op: 'cast', type: pointerTo({kind: 'unknown', text: ''}), of: base};
  }
}
