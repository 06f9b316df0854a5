import {as, makeShape, type Shape} from './shape.js';

/** Thrown at anything that is not plain. It is made once, since its stack is of no use. */
export const NOT_PLAIN = new Error('not plain');

const ATOMS = new Map(
  Object.entries({
    x: 'identifier',
    0: 'number_literal',
    '""': 'string_literal',
    true: 'true',
    false: 'false',
    nullptr: 'null',
    this: 'this',
  }),
);
const PREFIXES = new Map(
  Object.entries({'! ~ - +': 'unary_expression', '* &': 'pointer_expression', '++ --': 'update_expression'}).flatMap(
    ([signs, type]) => signs.split(' ').map((sign) => [sign, type] as const),
  ),
);
const PRECEDENCE = new Map(
  ['||', '&&', '|', '^', '&', '== !=', '> >= <=', '<< >>', '+ -', '* / %'].flatMap((signs, level) =>
    signs.split(' ').map((sign) => [sign, level + 1] as const),
  ),
);
const ASSIGNMENTS = new Set('= += -= *= /= %= &= |= ^= <<= >>='.split(' '));
const ASSIGNABLE = /^(identifier|(call|field|pointer|subscript|parenthesized)_expression)$/;
const MAX_DEPTH = 100;
const NONE: Shape[] = [];

/** Reads masked expressions that can be read in one way only, into the nodes that tree-sitter would give. */
export abstract class PlainExpressions {
  protected at = 0;
  private depth = 0;

  constructor(protected readonly masks: string[]) {}

  /** Reads the type of a cast, if one stands here before a `)`. */
  protected abstract castType(): Shape | undefined;
  /** Reads what follows `new`. */
  protected abstract newType(): Shape[];
  protected abstract isPrimitive(mask: string): boolean;

  protected peek(ahead: number = 0): string {
    return this.at + ahead < this.masks.length ? this.masks[this.at + ahead]! : '';
  }

  protected take(mask: string): boolean {
    const isThere = this.peek() === mask;
    if (isThere) this.at++;
    return isThere;
  }

  protected expect(mask: string): void {
    if (!this.take(mask)) throw NOT_PLAIN;
  }

  /** The node that ends here. */
  protected node(type: string, from: number, children: Shape[] = NONE): Shape {
    return makeShape(type, from, this.at, children);
  }

  protected leaf(type: string): Shape {
    return this.node(type, this.at++);
  }

  /** Braces are always empty, since their contents are phrases of their own. */
  protected braces(type: string): Shape {
    this.expect('{');
    this.expect('}');
    return this.node(type, this.at - 2);
  }

  protected listed(type: string, closer: string, read: () => Shape = () => this.value()): Shape {
    const from = this.at++;
    const items: Shape[] = [];
    while (!this.take(closer)) {
      if (items.length > 0) this.expect(',');
      items.push(read());
    }
    return this.node(type, from, items.slice());
  }

  protected value(): Shape {
    return this.peek() === '{' ? this.braces('initializer_list') : this.expression();
  }

  protected sequence(): Shape {
    const left = this.expression();
    return this.take(',')
      ? this.node('comma_expression', left.from, [as('left', left), as('right', this.sequence())])
      : left;
  }

  protected expression(): Shape {
    const mask = this.peek();
    const next = this.peek(1);
    // Many expressions are one word.
    if ((next === ',' || next === ')' || next === ';' || next === ']') && ATOMS.has(mask))
      return this.leaf(ATOMS.get(mask)!);
    if (++this.depth > MAX_DEPTH) throw NOT_PLAIN;
    let left = this.binary(1);
    if (this.take('?')) {
      const consequence = this.expression();
      this.expect(':');
      const alternative = this.expression();
      if (alternative.type === 'assignment_expression') throw NOT_PLAIN;
      left = this.node('conditional_expression', left.from, [
        as('condition', left),
        as('consequence', consequence),
        as('alternative', alternative),
      ]);
    } else if (ASSIGNMENTS.has(this.peek())) {
      if (!ASSIGNABLE.test(left.type)) throw NOT_PLAIN;
      this.at++;
      left = this.node('assignment_expression', left.from, [as('left', left), as('right', this.value())]);
    }
    this.depth--;
    return left;
  }

  private binary(lowest: number): Shape {
    let left = this.unary();
    for (let level; (level = PRECEDENCE.get(this.peek()) ?? 0) >= lowest;) {
      this.at++;
      left = this.node('binary_expression', left.from, [as('left', left), as('right', this.binary(level + 1))]);
    }
    return left;
  }

  private unary(): Shape {
    const from = this.at;
    const mask = this.peek();
    if (mask === 'x' || mask === '0') return this.postfix(this.atom());
    const prefix = PREFIXES.get(mask);
    if (prefix) {
      this.at++;
      return this.node(prefix, from, [as('argument', this.unary())]);
    }
    if (this.take('new')) return this.node('new_expression', from, this.newType());
    if (this.take('delete')) {
      if (this.take('[')) this.expect(']');
      if (this.peek() !== 'x' || this.peek(1) !== ';') throw NOT_PLAIN;
      return this.node('delete_expression', from, [this.atom()]);
    }
    if (!this.take('(')) return this.postfix(this.atom());
    const type = this.castType();
    const inner = type ?? this.sequence();
    this.expect(')');
    return type
      ? this.node('cast_expression', from, [as('type', type), as('value', this.unary())])
      : this.postfix(this.node('parenthesized_expression', from, [inner]));
  }

  private atom(): Shape {
    const from = this.at;
    const mask = this.peek();
    if (mask === 'x' && this.peek(1) === '{')
      return this.node('compound_literal_expression', from, [
        as('type', this.leaf('type_identifier')),
        as('value', this.braces('initializer_list')),
      ]);
    const type = ATOMS.get(mask) ?? (this.isPrimitive(mask) && this.peek(1) === '(' && 'primitive_type');
    if (!type) throw NOT_PLAIN;
    return this.leaf(type);
  }

  private postfix(operand: Shape): Shape {
    const {from} = operand;
    for (let left = operand; ;) {
      const mask = this.peek();
      if (mask === '(')
        left = this.node('call_expression', from, [
          as('function', left),
          as('arguments', this.listed('argument_list', ')')),
        ]);
      else if (mask === '[' && this.peek(1) !== ']')
        left = this.node('subscript_expression', from, [
          as('argument', left),
          as('indices', this.listed('subscript_argument_list', ']')),
        ]);
      else if ((mask === '.' || mask === '->') && this.peek(1) === 'x' && this.take(mask))
        left = this.node('field_expression', from, [as('argument', left), as('field', this.leaf('field_identifier'))]);
      else if ((mask === '++' || mask === '--') && this.take(mask))
        left = this.node('update_expression', from, [as('argument', left)]);
      else return left;
    }
  }
}
