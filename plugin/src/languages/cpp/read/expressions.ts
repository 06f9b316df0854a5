import {UNKNOWN, type Expr, type NameExpr} from '../../../facts/expressions.js';
import {hasPointer, pointerTo} from '../../../facts/types.js';
import {memoize} from '../../../model/collections.js';
import {ASSEMBLY, TYPE_KEYWORDS} from '../preprocess/words.js';
import type {Word} from '../syntax/names.js';
import type {Syntax} from '../syntax/syntax.js';
import {readAssembly} from './assembly.js';
import {toLiteral, toStringLiteral} from './literals.js';
import {OperandReader} from './operands.js';
import {isPlain} from './scalars.js';
import {readDeclaredType, readType, templateArgsOf} from './types.js';

const CASTS = new Set(['static_cast', 'reinterpret_cast', 'const_cast', 'dynamic_cast']);
/** These give back their argument. */
const PASSERS = new Set(['std::move', 'std::forward', 'HIP_KERNEL_NAME']);
const operatorNamed = memoize((operator: string): NameExpr => ({op: 'name', name: `operator${operator}`}));

/** Turns syntax into expressions, and records their calls and assignments in the body. */
export abstract class ExpressionReader extends OperandReader {
  /** The first token of the statement being read, with the specifiers that the grammar does not see. */
  protected start = 0;
  /** Whether the lambda being read does. */
  protected returnsReference = false;

  protected abstract statement(node: Syntax): void;
  protected abstract lambda(node: Syntax): Expr;

  expression(node: Syntax | undefined): Expr {
    if (!node) return UNKNOWN;
    const {builder, stream} = this;
    switch (node.type) {
      case 'identifier':
      case 'type_identifier':
        return this.variable(node);
      case 'call_expression':
        return this.call(node);
      case 'number_literal':
        return node.first.name ? this.unevaluated(node.first) : toLiteral(this.stream.text(node.from));
      case 'binary_expression':
        return this.binary(node);
      case 'string_literal':
        return toStringLiteral(stream.tokens.slice(node.from, node.to));
      case 'field_expression':
        return this.member(node);
      case 'parenthesized_expression':
        return this.expression(node.children[0]);
      case 'subscript_expression':
        return this.subscript(node);
      case 'pointer_expression':
      case 'unary_expression':
        return this.unary(node);
      case 'assignment_expression':
        return this.assignment(node);
      case 'primitive_type':
      case 'this':
        return {op: 'name', name: node.first.mask};
      case 'true':
      case 'false':
        return {op: 'literal', type: 'bool', value: node.type === 'true' ? 1 : 0};
      case 'null':
        return {op: 'literal', type: 'nullptr'};
      case 'initializer_pair':
        return this.expression(node.field('value'));
      case 'initializer_list':
        return {op: 'list', items: this.list(stream.inside(node.from)).map(({expr}) => expr)};
      case 'comma_expression':
        builder.evaluate(this.expression(node.field('left')));
        return this.expression(node.field('right'));
      case 'update_expression': {
        const of = this.expression(node.field('argument'));
        builder.use(of, 'update');
        return of;
      }
      case 'conditional_expression': {
        const test = this.expression(node.field('condition'));
        builder.use(test, 'read');
        const options = [this.expression(node.field('consequence')), this.expression(node.field('alternative'))];
        return {op: 'choice', options, test};
      }
      case 'cast_expression':
        return {
          op: 'cast',
          type: this.typeAt(
            readDeclaredType(this.reader, [{from: node.from + 1, to: stream.closer[node.from]!}]),
            node,
          ),
          of: this.expression(node.field('value')),
        };
      case 'compound_literal_expression':
      case 'new_expression': {
        const type = node.field('type')!;
        const list = node.field('value') ?? node.field('arguments');
        const made = type.first.name
          ? this.construct(type.first, list && stream.inside(list.from))
          : this.expression(list);
        return node.type === 'new_expression'
          ? {op: 'cast', type: pointerTo(readType(this.reader, type)), of: made}
          : made;
      }
      case 'lambda_expression':
        return this.lambda(node);
      default:
        // `delete` runs a destructor that is not looked for.
        if (node.type === 'delete_expression') builder.body.hasGaps = true;
        if (node.type === 'compound_statement') this.statement(node);
        else for (const child of node.children) builder.use(this.expression(child), 'read');
        return UNKNOWN;
    }
  }

  private member(node: Syntax): Expr {
    const argument = node.field('argument')!;
    const word = node.last;
    return {
      op: 'member',
      of: this.expression(argument),
      name: word.to > word.from + 1 ? (word.name?.replace(/.*::/, '') ?? '') : (word.name ?? ''),
      arrow: argument.following?.mask === '->' || undefined,
      args: templateArgsOf(this.reader, word)?.map((arg) => this.typeAt(arg, word, true)),
    };
  }

  private expressions(nodes: Syntax[]): Expr[] {
    return nodes.map((node) => this.expression(node));
  }

  private subscript(node: Syntax): Expr {
    const of = this.expression(node.field('argument'));
    const by = this.expressions(node.field('indices')!.children);
    if (this.mayCall('[]', of)) this.noteOperator('[]', [of, ...by], node);
    return {op: 'index', of, by};
  }

  private unary(node: Syntax): Expr {
    const operator = node.first.mask;
    const of = this.expression(node.field('argument'));
    if (operator !== '&' && this.mayCall(operator, of)) this.noteOperator(operator, [of], node);
    return {op: 'unary', operator, of};
  }

  private assignment(node: Syntax): Expr {
    const left = node.field('left')!;
    const right = node.field('right')!;
    const target = this.expression(left);
    const operator = left.following!.mask;
    const source = this.expression(right);
    if (operator !== '=' && this.mayCall(operator, target)) this.noteOperator(operator, [target, source], node);
    const value = this.isHost && operator === '=' ? this.value(right, source) : {expr: source, text: ''};
    this.builder.assign(target, operator, value, this.stream.line(node.from));
    return operator === '=' ? source : target;
  }

  private binary(node: Syntax): Expr {
    const leftNode = node.field('left')!;
    const rightNode = node.field('right')!;
    const left = this.expression(leftNode);
    const operator = this.stream.spell(leftNode.following!);
    const right = this.expression(rightNode);
    // Only a compiler knows that `(T) *p` is a cast. No one multiplies by a pointer.
    if (
      leftNode.type === 'parenthesized_expression' &&
      left.op === 'name' &&
      /^[*&]$/.test(operator) &&
      !this.stream.tokens[rightNode.from]!.hasSpace
    ) {
      if (right.op !== 'local' || hasPointer(this.builder.body.locals[right.index]!.type))
        this.builder.use(right, 'unknown');
    }
    if (operator !== '&&' && operator !== '||' && (this.mayCall(operator, left) || this.mayCall(operator, right)))
      this.noteOperator(operator, [left, right], node);
    return {op: 'binary', operator, left, right};
  }

  /** An operator may be a call, unless its operand is plainly a number or a pointer. */
  private mayCall(operator: string, operand: Expr): boolean {
    return this.reader.mayBeOverloaded(operator) && !isPlain(operand, this.builder.body.locals);
  }

  private noteOperator(operator: string, args: Expr[], node: Syntax): void {
    this.builder.body.calls.push({
      callee: operatorNamed(operator),
      args,
      line: this.stream.line(node.from),
      condition: this.file.conditionAt(node.from),
      guard: this.builder.guard,
      isImplicit: true,
    });
  }

  private unevaluated(word: Word): Expr {
    const open = this.stream.find(word, '(');
    const inside = this.stream.inside(open);
    if (ASSEMBLY.has(word.name!))
      readAssembly(this.stream, inside, this.builder, (span) => this.list(span), this.file.conditionAt(word.from));
    return word.name === 'sizeof' ? {op: 'sizeof', type: this.typeAt(readType(this.reader, inside), word)} : UNKNOWN;
  }

  /** What looks like a call of one argument may be a cast, or give that argument back. */
  private conversion({name, args}: NameExpr, target: Syntax, argument: Syntax): Expr | undefined {
    const type = CASTS.has(name) ? args?.[0] : TYPE_KEYWORDS.has(name) ? readType(this.reader, target) : undefined;
    if (name === 'const_cast') this.builder.body.castsConstAway = true;
    if (type) return {op: 'cast', type, of: this.expression(argument)};
    return PASSERS.has(name) ? this.expression(argument) : undefined;
  }

  private call(node: Syntax): Expr {
    const target = node.field('function')!;
    const nodes = node.field('arguments')!.children;
    const callee = this.expression(target);
    const converted = nodes.length === 1 && callee.op === 'name' && this.conversion(callee, target, nodes[0]!);
    if (converted) return converted;
    const name = target.last;
    const call = this.callAt(name, node.to - 1, callee, this.expressions(nodes));
    if (this.isHost) call.texts = nodes.map((arg) => (arg.type === 'string_literal' ? '' : this.textOf(arg)));
    if (name.launch !== undefined) call.config = this.list(this.stream.inside(name.launch));
    return this.builder.call(call);
  }
}
