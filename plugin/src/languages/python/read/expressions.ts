import type {Body, Lambda} from '../../../facts/body.js';
import {OWN_CLASS, UNKNOWN, type Expr, type Generator, type Snippet} from '../../../facts/expressions.js';
import {unique} from '../../../model/collections.js';
import {splitName} from '../../../model/ids.js';
import {BodyBuilder} from '../../body-builder.js';
import {childrenOf, oneLine, stringContent} from './nodes.js';
import type {Node} from './tree.js';

/** Python's words for what C++ writes as signs. */
const OPERATORS: Record<string, string> = {and: '&&', or: '||', is: '==', 'is not': '!='};
/** The methods that change a list, a set or a dictionary. */
export const FILLS = /^(append|extend|insert|add|update|setdefault|pop|remove|clear|sort|reverse)$/;
/** A longer string is no name, schema or docstring. */
const MAX_STRING_LENGTH = 2000;

const toLiteral = (value: string): Expr => ({op: 'literal', type: 'str', value: value.slice(0, MAX_STRING_LENGTH)});
const toSnippet = (expr: Expr): Snippet => ({expr, text: ''});

const CHAIN = /^(attribute|subscript|call|binary_operator)$/;

function startsChain(node: Node): boolean {
  return CHAIN.test(node.parent?.type ?? '') && node.parent!.firstChild === node;
}

/** Reads the expressions of one Python function, or of a module's top level. */
export class PythonExpressionReader {
  readonly builder = new BodyBuilder();
  /** Each name that it uses and does not bind, with its first line. */
  readonly mentioned = new Map<string, number>();
  /** The names that `global` and `nonlocal` keep from becoming locals. */
  protected readonly outerNames = new Set<string>();
  /** In a generator: the variable that gathers what it yields. */
  protected yielded: Expr | undefined;
  private enclosingLambda: number | undefined;

  value(node: Node): Snippet {
    return {expr: this.expression(node), text: oneLine(node)};
  }

  /** What is assigned to: a name, a subscript, an attribute or a tuple of them. A new name becomes a local. */
  protected target(node: Node, init?: Snippet): Expr {
    const {builder} = this;
    if (/splat/.test(node.type)) return {op: 'spread', of: this.target(childrenOf(node)[0]!)};
    if (/pattern|tuple|list/.test(node.type))
      return {op: 'list', items: childrenOf(node).map((part) => ({expr: this.target(part), text: part.text}))};
    const isNew =
      node.type === 'identifier' && builder.find(node.text) === undefined && !this.outerNames.has(node.text);
    if (isNew)
      return builder.local(
        builder.declare({name: node.text, line: node.line, init, isAssigned: init ? undefined : true}),
      );
    const target = this.expression(node);
    builder.noteChange(target);
    return target;
  }

  protected assign(node: Node, value: Snippet): Expr & {op: 'assign'} {
    const target = this.target(node, value);
    if (value.expr.op === 'call')
      this.builder.body.calls[value.expr.index]!.results =
        target.op === 'list' ? target.items.map(({text}) => text) : [node.text];
    return {op: 'assign', operator: '=', target, value, line: node.line};
  }

  protected generator(node: Node): Generator {
    const of = this.value(node.childForFieldName('right')!);
    return {target: this.target(node.childForFieldName('left')!), of};
  }

  private name(node: Node, dotted: string): Expr {
    if (!this.mentioned.has(dotted)) this.mentioned.set(dotted, node.line);
    return {op: 'name', name: dotted};
  }

  private expressions(node: Node): Expr[] {
    return childrenOf(node).map((child) => this.expression(child));
  }

  expression(node: Node | null | undefined): Expr {
    if (!node) return UNKNOWN;
    // In a tuple with no brackets, the grammar reads `*x.shape` as `(*x).shape`.
    if (node.type === 'list_splat' && startsChain(node)) return this.expression(childrenOf(node)[0]);
    const expr = this.plainExpression(node);
    return CHAIN.test(node.type) && !startsChain(node) && node.text.startsWith('*') ? {op: 'spread', of: expr} : expr;
  }

  private plainExpression(node: Node): Expr {
    const {builder} = this;
    const field = (name: string): Expr => this.expression(node.childForFieldName(name));
    switch (node.type) {
      case 'identifier': {
        const index = builder.find(node.text);
        return index === undefined ? this.name(node, node.text) : builder.local(index);
      }
      case 'attribute':
        if (/^[\w.]+$/.test(node.text) && builder.find(node.text.split('.')[0]!) === undefined)
          return this.name(node, node.text);
        return {op: 'member', of: field('object'), name: node.childForFieldName('attribute')!.text};
      case 'integer':
        return {op: 'literal', type: 'int', value: Number(node.text.replaceAll('_', '')) || 0};
      case 'float':
        return {op: 'literal', type: 'float', real: parseFloat(node.text.replaceAll('_', ''))};
      case 'true':
      case 'false':
        return {op: 'literal', type: 'bool', value: node.type === 'true' ? 1 : 0};
      case 'none':
        return {op: 'literal', type: 'nullptr'};
      case 'string':
      case 'concatenated_string':
        return this.string(node);
      case 'parenthesized_expression':
        return this.expression(childrenOf(node)[0]);
      case 'tuple':
      case 'list':
      case 'set':
      case 'expression_list':
        return {op: 'list', items: childrenOf(node).map((item) => this.value(item))};
      case 'dictionary': {
        const pairs = childrenOf(node);
        const keys = pairs.map((pair) =>
          pair.type === 'pair' ? this.expression(pair.childForFieldName('key')) : undefined,
        );
        return {op: 'list', keys, items: pairs.map((pair) => this.value(pair.childForFieldName('value') ?? pair))};
      }
      case 'list_splat':
      case 'dictionary_splat':
        return {
          op: 'spread',
          of: this.expression(childrenOf(node)[0]),
          isKeyed: node.type !== 'list_splat' || undefined,
        };
      case 'subscript': {
        const subscripts = childrenOf(node)
          .slice(1)
          .flatMap((part) => (part.type === 'tuple' ? childrenOf(part) : [part]));
        return {op: 'index', of: field('value'), by: subscripts.map((part) => this.expression(part))};
      }
      case 'slice':
        return {op: 'slice', parts: this.expressions(node)};
      case 'not_operator':
        return {op: 'unary', operator: '!', of: field('argument')};
      case 'unary_operator':
        return {op: 'unary', operator: node.firstChild!.text, of: field('argument')};
      case 'binary_operator':
      case 'boolean_operator': {
        const operator = node.childForFieldName('operator')!.text;
        // Python's `7 / 2` is 3.5. The plain `/` stands for C++'s division, which gives 3.
        return {
          op: 'binary',
          operator: operator === '/' ? 'true /' : (OPERATORS[operator] ?? operator),
          left: field('left'),
          right: field('right'),
        };
      }
      case 'comparison_operator': {
        const parts = this.expressions(node);
        const signs = node.childrenForFieldName('operators').map(({text}) => text.replace(/\s+/g, ' '));
        // `a < b <= c` is two tests. A call in the middle must not count twice.
        if (
          signs.length !== parts.length - 1 ||
          childrenOf(node)
            .slice(1, -1)
            .some(({text}) => text.includes('('))
        )
          return {op: 'unknown', parts};
        return signs
          .map((sign, i): Expr => ({
            op: 'binary',
            operator: OPERATORS[sign] ?? sign,
            left: parts[i]!,
            right: parts[i + 1]!,
          }))
          .reduce((left, right) => ({op: 'binary', operator: '&&', left, right}));
      }
      case 'conditional_expression': {
        const [chosen = UNKNOWN, test = UNKNOWN, other = UNKNOWN] = this.expressions(node);
        return {op: 'choice', options: [chosen, other], test};
      }
      case 'assignment':
      case 'named_expression': {
        const right = node.childForFieldName('right') ?? node.childForFieldName('value');
        // `out: Tensor((m, n), dtype)` uses `dtype`.
        return right ? this.assign(childrenOf(node)[0]!, this.value(right)) : {op: 'unknown', parts: [field('type')]};
      }
      case 'augmented_assignment':
        return builder.assign(
          field('left'),
          node.childForFieldName('operator')!.text.replace(/^\/=/, 'true /='),
          this.value(node.childForFieldName('right')!),
          node.line,
        );
      case 'as_pattern': {
        const value = this.value(childrenOf(node)[0]!);
        const alias = childrenOf(node.childForFieldName('alias'))[0];
        return alias ? this.assign(alias, value) : value.expr;
      }
      case 'yield':
        return this.yield(node);
      case 'call':
        return this.call(node);
      case 'lambda':
        return builder.scoped(() => this.lambda(node));
      case 'list_comprehension':
      case 'set_comprehension':
      case 'dictionary_comprehension':
      case 'generator_expression':
        return builder.scoped(() => this.comprehension(node));
      default:
        return {op: 'unknown', parts: this.expressions(node)};
    }
  }

  private yield(node: Node): Expr {
    const {builder, yielded} = this;
    const [item] = childrenOf(node);
    const {expr, text} = item ? this.value(item) : toSnippet(UNKNOWN);
    if (!yielded) return {op: 'unknown', parts: [expr]};
    const anyOf = (of: Expr): Expr => ({op: 'index', of, by: [UNKNOWN]});
    const value = {expr: /^yield\s+from\b/.test(node.text) ? anyOf(expr) : expr, text};
    return {op: 'sequence', parts: [builder.assign(anyOf(yielded), '=', value, node.line), UNKNOWN]};
  }

  private string(node: Node): Expr {
    if (!node.text.includes('{') || node.descendantsOfType('interpolation').length === 0)
      return toLiteral(stringContent(node) ?? '');
    const pieces = node.type === 'string' ? childrenOf(node) : childrenOf(node).flatMap(childrenOf);
    const parts = pieces.flatMap((piece) =>
      piece.type === 'interpolation'
        ? this.expression(childrenOf(piece)[0])
        : piece.type === 'string_content'
          ? toLiteral(piece.text)
          : [],
    );
    return {op: 'format', parts};
  }

  private lambda(node: Node): Expr {
    const {builder, enclosingLambda} = this;
    const {calls, locals} = builder.body;
    const [outerCount, firstName] = [locals.length, builder.named.length];
    const params = childrenOf(node.childForFieldName('parameters')).map((param) =>
      builder.declare({name: /\w+|$/.exec(param.text)![0], line: param.line}),
    );
    const lambda: Lambda = {
      params,
      captures: [],
      inits: [],
      body: [],
      calls: [calls.length, 0],
      parent: enclosingLambda,
    };
    const index = (this.enclosingLambda = (builder.body.lambdas ??= []).push(lambda) - 1);
    lambda.body = [{op: 'return', value: toSnippet(this.expression(node.childForFieldName('body')))}];
    lambda.calls[1] = calls.length;
    lambda.captures = unique(builder.named.slice(firstName)).flatMap((local) =>
      local < outerCount ? {local, isCopied: false} : [],
    );
    this.enclosingLambda = enclosingLambda;
    return {op: 'lambda', index};
  }

  private comprehension(node: Node): Expr {
    const [item, ...clauses] = childrenOf(node);
    const generators: Generator[] = [];
    const tests: Expr[] = [];
    for (const clause of clauses) {
      if (clause.type !== 'for_in_clause') tests.push(this.expression(childrenOf(clause)[0]));
      else generators.push(this.generator(clause));
    }
    if (item?.type === 'pair') tests.push(this.expression(item.childForFieldName('key')));
    return {
      op: 'comprehension',
      generators,
      tests,
      item: this.value(
        item!.childForFieldName('value') && item!.type === 'pair' ? item!.childForFieldName('value')! : item!,
      ),
    };
  }

  /** `type(x)(1)` makes an object of `x.__class__`. `type(x).run(1)` calls what `x.run(1)` does, unless it passes `x` itself. */
  private callee(node: Node, firstArgument: Node | undefined): Expr {
    const [, byCall, byMember, method] = /^(?:type\((\w+)\)|(\w+)\.__class__)(?:\.(\w+))?$/.exec(node.text) ?? [];
    const name = byCall ?? byMember;
    const local = name ? this.builder.find(name) : undefined;
    if (local === undefined) return this.expression(node);
    const object = this.builder.local(local);
    const type: Expr = {op: 'member', of: object, name: OWN_CLASS};
    return method ? {op: 'member', of: firstArgument?.text === name ? type : object, name: method} : type;
  }

  private call(node: Node): Expr {
    const written = node.childForFieldName('function')!;
    const hasConfig = written.type === 'subscript';
    const target = hasConfig ? written.childForFieldName('value')! : written;
    const list = node.childForFieldName('arguments')!;
    const all = list.type === 'argument_list' ? childrenOf(list) : [list];
    const callee = this.callee(target, all[0]);
    const config = hasConfig
      ? childrenOf(written)
          .slice(1)
          .map((part) => this.value(part))
      : undefined;
    const args = all.filter(({type}) => type !== 'keyword_argument').map((arg) => this.value(arg));
    const keywords = all
      .filter(({type}) => type === 'keyword_argument')
      .map((arg): [string, Snippet] => [
        arg.childForFieldName('name')!.text,
        this.value(arg.childForFieldName('value')!),
      ]);
    const [line, endLine] = [node.line, node.lastLine];
    // `sizes.append(4)`
    if (callee.op === 'member' && FILLS.test(callee.name)) this.builder.noteChange(callee.of);
    return this.builder.call({
      callee,
      args: args.map(({expr}) => expr),
      texts: args.map(({text}) => text),
      keywords: keywords.length > 0 ? keywords : undefined,
      config,
      line,
      endLine: endLine > line ? endLine : undefined,
      at: (target.type === 'identifier' ? target : target.childForFieldName('attribute'))?.startIndex,
    });
  }
}

/** The names that a body stores into: `KERNELS[name] = kernel` and `kernels.append(kernel)`. */
export function filledBy({assignedNames = [], calls}: Body): string[] {
  const called = calls.flatMap(({callee}) => (callee.op === 'name' ? [splitName(callee.name)] : []));
  return [...assignedNames, ...called.flatMap(([table, method]) => (FILLS.test(method) ? table : []))];
}
