import {localBehind, UNKNOWN, type Expr, type NameExpr, type Snippet} from '../../../facts/expressions.js';
import {hasPointer, pointerTo} from '../../../facts/types.js';
import {memoize, unique} from '../../../model/collections.js';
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
const SYMBOLS: Record<string, string> = {
  and: '&&',
  or: '||',
  not: '!',
  not_eq: '!=',
  bitand: '&',
  bitor: '|',
  xor: '^',
  compl: '~',
};
const ONE: Snippet = {expr: {op: 'literal', type: 'int', value: 1}, text: '1'};
const operatorNamed = memoize((operator: string): NameExpr => ({op: 'name', name: `operator${operator}`}));

/** Turns syntax into expressions, and records their calls and assignments in the body. */
export abstract class ExpressionReader extends OperandReader {
  /** The first token of the statement being read, with the specifiers that the grammar does not see. */
  protected start = 0;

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
        return node.first.name
          ? this.unevaluated(node.first)
          : this.literal(toLiteral(this.stream.text(node.from)), node);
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
        return this.literal({op: 'literal', type: 'bool', value: node.type === 'true' ? 1 : 0}, node);
      case 'null':
        return {op: 'literal', type: 'nullptr'};
      case 'initializer_pair':
        return this.expression(node.field('value'));
      case 'initializer_list':
        return this.braces(stream.inside(node.from));
      case 'comma_expression':
        return this.operation(',', node.field('left')!, node.field('right')!, node);
      case 'update_expression': {
        const argument = node.field('argument')!;
        const isPostfix = argument.from === node.from;
        const operator = (isPostfix ? node.last : node.first).mask === '++' ? '+=' : '-=';
        return {...builder.assign(this.expression(argument), operator, ONE, stream.line(node.from)), isPostfix};
      }
      case 'conditional_expression': {
        const test = this.expression(node.field('condition'));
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
        if (node.type !== 'new_expression') return made;
        const [place, other] =
          node.field('placement')?.children.filter(({from}) => !/^[(),]$/.test(stream.text(from))) ?? [];
        const pointer: Expr = {op: 'cast', type: pointerTo(readType(this.reader, type)), of: made, isNew: true};
        if (!place || other || stream.text(place.to - 1) === 'nothrow') return pointer;
        // `new (&slots[i]) Key{key}` stores its object there.
        const target: Expr = {op: 'unary', operator: '*', of: this.expression(place)};
        return {op: 'assign', operator: '=', target, value: {expr: pointer, text: ''}, line: stream.line(node.from)};
      }
      case 'lambda_expression':
        return this.lambda(node);
      case 'compound_statement':
        return {op: 'block', index: builder.addBlock(() => this.statement(node))};
      default:
        // `delete` runs a destructor that is not looked for.
        if (node.type === 'delete_expression')
          builder.emit({op: 'unread', line: stream.line(node.from), locals: [], text: 'delete'});
        return {op: 'unknown', parts: this.expressions(node.children)};
    }
  }

  private literal(expr: Expr, {from}: Syntax): Expr {
    return expr.op === 'literal' && this.stream.tokens[from]!.origin.isUnsure ? {...expr, isUnsure: true} : expr;
  }

  private member(node: Syntax): Expr {
    const argument = node.field('argument')!;
    const word = node.last;
    // `solver.*step`
    if (this.stream.text(word.from - 1) === '*')
      return {
        op: 'binary',
        operator: '.*',
        left: this.expression(argument),
        right: this.variable(node.field('field')!),
      };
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
    return {op: 'index', of, by, call: this.mayCall('[]', of) ? this.noteOperator('[]', [of, ...by], node) : undefined};
  }

  private unary(node: Syntax): Expr {
    const operator = node.first.mask;
    const of = this.expression(node.field('argument'));
    if (operator === '&') this.builder.noteChange(of);
    const mayCall = operator !== '&' && this.mayCall(operator, of);
    return {
      op: 'unary',
      operator: SYMBOLS[operator] ?? operator,
      of,
      call: mayCall ? this.noteOperator(operator, [of], node) : undefined,
    };
  }

  private assignment(node: Syntax): Expr {
    const left = node.field('left')!;
    const right = node.field('right')!;
    const target = this.expression(left);
    const operator = left.following!.mask;
    const source = this.expression(right);
    const mayCall = operator !== '=' && this.mayCall(operator, target);
    const value = this.isHost ? this.value(right, source) : {expr: source, text: ''};
    const assignment = this.builder.assign(target, operator, value, this.stream.line(node.from));
    if (mayCall) assignment.call = this.noteOperator(operator, [target, source], node);
    return assignment;
  }

  private binary(node: Syntax): Expr {
    const left = node.field('left')!;
    const operator = this.stream.spell(left.following!);
    return this.operation(SYMBOLS[operator] ?? operator, left, node.field('right')!, node);
  }

  private operation(operator: string, leftNode: Syntax, rightNode: Syntax, node: Syntax): Expr {
    const {stream} = this;
    // The `...` of a fold is masked as a number.
    const repeated =
      stream.text(rightNode.from) === '...' ? leftNode : stream.text(leftNode.from) === '...' ? rightNode : undefined;
    if (repeated) {
      const texts = stream.tokens.slice(repeated.from, repeated.to).map(({text}) => text);
      // `rest...` and `forward<Rest>(rest)...` are expanded by their own dots, and not by the fold's.
      const words =
        texts
          .join(' ')
          .replace(/(< \w+ > \( )?\w+ (\) )?\.\.\./g, '')
          .match(/\b[a-z_]\w*/gi) ?? [];
      return {op: 'fold', operator, of: this.expression(repeated), words: unique(words)};
    }
    const [left, right] = [this.expression(leftNode), this.expression(rightNode)];
    if (operator === ',') return {op: 'sequence', parts: [left, right]};
    // Only a compiler knows that `(T) *p` is a cast. No one multiplies by a pointer.
    const isCast =
      leftNode.type === 'parenthesized_expression' &&
      left.op === 'name' &&
      /^[*&]$/.test(operator) &&
      !stream.tokens[rightNode.from]!.hasSpace &&
      (right.op !== 'local' || hasPointer(this.builder.body.locals[right.index]!.type));
    if (isCast && localBehind(right) !== undefined)
      return {
        op: 'cast',
        type: readType(this.reader, stream.inside(leftNode.from)),
        of: {op: 'unary', operator, of: right},
      };
    const mayCall =
      operator !== '&&' && operator !== '||' && (this.mayCall(operator, left) || this.mayCall(operator, right));
    return {
      op: 'binary',
      operator,
      left,
      right,
      call: mayCall ? this.noteOperator(operator, [left, right], node) : undefined,
    };
  }

  /** An operator may be a call, unless its operand is plainly a number or a pointer. */
  private mayCall(operator: string, operand: Expr): boolean {
    return this.reader.mayBeOverloaded(operator) && !isPlain(operand, this.builder.body.locals);
  }

  private noteOperator(operator: string, args: Expr[], {from}: Syntax): number {
    const [line, condition] = [this.stream.line(from), this.file.conditionAt(from)];
    return this.builder.call({callee: operatorNamed(operator), args, line, condition, isImplicit: true}).index;
  }

  private unevaluated(word: Word): Expr {
    const {stream} = this;
    const inside = stream.inside(stream.find(word, '('));
    if (ASSEMBLY.has(word.name!)) {
      const assembly = readAssembly(stream, inside, (span) => this.list(span));
      for (const {expr, use} of assembly.operands) if (use !== 'read') this.builder.noteChange(expr);
      this.builder.emit({op: 'assembly', ...assembly, condition: this.file.conditionAt(word.from)});
    }
    if (word.name !== 'sizeof') return UNKNOWN;
    const isCount = stream.text(word.from + 1) === '...' || undefined;
    return {op: 'sizeof', type: this.typeAt(readType(this.reader, inside), word, isCount), isCount};
  }

  /** What looks like a call of one argument may be a cast, or give that argument back. */
  private conversion({name, args}: NameExpr, target: Syntax, argument: Syntax): Expr | undefined {
    const type = CASTS.has(name) ? args?.[0] : TYPE_KEYWORDS.has(name) ? readType(this.reader, target) : undefined;
    if (name === 'const_cast') this.builder.body.castsConstAway = true;
    const mayFail = (name === 'dynamic_cast' && hasPointer(type)) || undefined;
    if (type) return {op: 'cast', type, of: this.expression(argument), mayFail};
    return PASSERS.has(name) ? this.expression(argument) : undefined;
  }

  /** After `#if A  #define INPUT depth  #else  #define INPUT points  #endif`, `show(INPUT[0])` passes either. */
  private argument(node: Syntax): Expr {
    const {stream} = this;
    const variables = this.isHost ? stream.tokens[node.from]!.origin.rivalVariables : undefined;
    const whole = this.expression(node);
    const named = node.type === 'subscript_expression' ? node.field('argument')! : node;
    if (!variables?.includes(stream.spell(named).replaceAll(' ', ''))) return whole;
    const toExpr = (variable: string): Expr => {
      const [first, ...steps] = variable.split(/(?=\.|->)/) as [string, ...string[]];
      const index = this.builder.find(first);
      const of = steps.reduce<Expr>(
        (object, step) => ({
          op: 'member',
          of: object,
          name: step.replace(/^\W+/, ''),
          arrow: step[0] === '-' || undefined,
        }),
        index === undefined ? {op: 'name', name: first} : {op: 'local', index},
      );
      return whole.op === 'index' ? {op: 'index', of, by: whole.by} : of;
    };
    return {op: 'choice', options: variables.map(toExpr)};
  }

  private call(node: Syntax): Expr {
    const target = node.field('function')!;
    const nodes = node.field('arguments')!.children;
    const callee = this.expression(target);
    const converted = nodes.length === 1 && callee.op === 'name' && this.conversion(callee, target, nodes[0]!);
    if (converted) return converted;
    const name = target.last;
    const call = this.callAt(
      name,
      node.to - 1,
      callee,
      nodes.map((arg) => this.argument(arg)),
    );
    if (this.isHost) call.texts = nodes.map((arg) => (arg.type === 'string_literal' ? '' : this.textOf(arg)));
    const {rivalCallees} = this.stream.tokens[target.from]!.origin;
    if (callee.op === 'name' && rivalCallees?.includes(callee.name)) call.rivalCallees = rivalCallees;
    if (name.launch !== undefined && this.stream.tokens[name.launch]!.origin.hasRivalLaunch) call.hasRival = true;
    if (name.launch !== undefined) call.config = this.list(this.stream.inside(name.launch));
    return this.builder.call(call);
  }
}
