import {TYPE_KEYWORDS} from '../words.js';
import {NOT_PLAIN, PlainExpressions} from './plain-expressions.js';
import {as, type Shape} from './shape.js';

const SIZES = new Set(['signed', 'unsigned', 'long', 'short']);
const TAGS = new Set(['struct', 'class', 'union', 'enum']);
const POINTER_WORDS = new Set(['*', '&', '&&', 'const']);
const STARTS_OPERAND = new Set('x 0 "" this true false nullptr ! ~'.split(' '));
const MAY_START_OPERAND = new Set('( { * & - + ++ --'.split(' '));

/** The node type of the name that a declarator declares. A cast and some parameters have none. */
export type Naming = 'identifier' | 'field_identifier' | 'type_identifier' | 'none';

/** Reads the plain forms of types, declarators and parameters. */
export class PlainDeclarators extends PlainExpressions {
  protected isPrimitive(mask: string): boolean {
    return TYPE_KEYWORDS.has(mask) && !SIZES.has(mask);
  }

  protected get isAtTypeKeyword(): boolean {
    const mask = this.peek();
    return TYPE_KEYWORDS.has(mask) || TAGS.has(mask) || mask === 'const' || mask === 'auto';
  }

  /** How far ahead the first word lies that is no `*`, `&` or `const`. */
  protected pastPointers(from: number): number {
    let ahead = from;
    while (POINTER_WORDS.has(this.peek(ahead))) ahead++;
    return ahead;
  }

  protected castType(): Shape | undefined {
    if (this.peek() === 'x' && this.peek(1) === ')') {
      // Only a compiler knows whether `(a) - b` is a cast.
      if (MAY_START_OPERAND.has(this.peek(2))) throw NOT_PLAIN;
      if (!STARTS_OPERAND.has(this.peek(2))) return undefined;
    } else if (
      this.peek() === 'x' ? this.peek(this.pastPointers(1)) !== ')' : !this.isAtTypeKeyword || this.peek(1) === '('
    )
      return undefined;
    const from = this.at;
    const parts = this.specifiers();
    if (this.peek() !== ')') parts.push(as('declarator', this.declarator('none')));
    return this.node('type_descriptor', from, parts);
  }

  private qualifiers(parts: Shape[]): Shape[] {
    while (this.peek() === 'const') parts.push(this.leaf('type_qualifier'));
    return parts;
  }

  protected specifiers(): Shape[] {
    const parts = this.qualifiers([]);
    parts.push(as('type', this.type()));
    return this.qualifiers(parts);
  }

  private type(): Shape {
    const from = this.at;
    const mask = this.peek();
    if (mask === 'x') return this.leaf('type_identifier');
    if (mask === 'auto') return this.node('placeholder_type_specifier', from, [this.leaf('auto')]);
    if (this.isPrimitive(mask)) return this.leaf('primitive_type');
    if (TAGS.has(mask) && this.peek(1) === 'x') {
      this.at++;
      return this.node(`${mask}_specifier`, from, [as('name', this.leaf('type_identifier'))]);
    }
    while (SIZES.has(this.peek())) this.at++;
    if (this.at === from || this.peek() === 'const' || (this.peek() === 'x' && !this.isAtLastName())) throw NOT_PLAIN;
    return this.node(
      'sized_type_specifier',
      from,
      this.isPrimitive(this.peek()) ? [as('type', this.leaf('primitive_type'))] : [],
    );
  }

  /** In `unsigned x y` and `unsigned x (y)`, the grammar may take `x` for a type. */
  private isAtLastName(): boolean {
    return /^[=;,)[]$/.test(this.peek(1));
  }

  protected newType(): Shape[] {
    if (TAGS.has(this.peek()) || (SIZES.has(this.peek()) && this.peek(1) === 'x')) throw NOT_PLAIN;
    const parts = [as('type', this.type())];
    const from = this.at;
    if (this.take('[')) {
      const length = as('length', this.expression());
      this.expect(']');
      parts.push(as('declarator', this.node('new_declarator', from, [length])));
    } else if (this.peek() === '(') parts.push(as('arguments', this.listed('argument_list', ')')));
    if (!/^[;,)]$/.test(this.peek())) throw NOT_PLAIN;
    return parts;
  }

  protected declarator(naming: Naming): Shape {
    const from = this.at;
    const isPointer = this.take('*');
    if (!isPointer && !this.take('&') && !this.take('&&')) return this.direct(naming);
    const parts = isPointer ? this.qualifiers([]) : [];
    if (naming !== 'none' || this.peek() === '*')
      parts.push(isPointer ? as('declarator', this.declarator(naming)) : this.declarator(naming));
    return this.node(
      `${naming === 'none' ? 'abstract_' : ''}${isPointer ? 'pointer' : 'reference'}_declarator`,
      from,
      parts,
    );
  }

  private direct(naming: Naming): Shape {
    const from = this.at;
    let inner: Shape;
    if (naming === 'none') throw NOT_PLAIN;
    if (this.peek() === 'x') inner = this.leaf(naming);
    else if (
      this.peek() === '(' &&
      this.peek(1) === '*' &&
      this.peek(2) === 'x' &&
      this.peek(3) === ')' &&
      this.peek(4) === '('
    )
      inner = this.listed('parenthesized_declarator', ')', () => this.declarator(naming));
    else throw NOT_PLAIN;

    if (this.peek() === '(' && this.isAtParams())
      return this.node(
        'function_declarator',
        from,
        this.qualifiers([
          as('declarator', inner),
          as(
            'parameters',
            this.listed('parameter_list', ')', () => this.param()),
          ),
        ]),
      );
    while (this.take('[')) {
      const parts = [as('declarator', inner), ...(this.peek() === ']' ? [] : [as('size', this.expression())])];
      this.expect(']');
      inner = this.node('array_declarator', from, parts);
    }
    return inner;
  }

  /** In `dim3 block(n, 4)` the brackets hold values, where in `dim3 block(n, m)` they may hold types. */
  private isAtParams(): boolean {
    if (this.peek(1) === '(' && !POINTER_WORDS.has(this.peek(-2))) return false;
    for (let ahead = 1; !/^[()[=]?$/.test(this.peek(ahead)); ahead++)
      if (/^(0|""|this|\.|->|[-+/])$/.test(this.peek(ahead))) return false;
    return true;
  }

  private param(): Shape {
    const from = this.at;
    const parts = this.specifiers();
    if (this.peek() !== ',' && this.peek() !== ')')
      parts.push(
        as('declarator', this.declarator(/^[,)]$/.test(this.peek(this.pastPointers(0))) ? 'none' : 'identifier')),
      );
    if (!this.take('=')) return this.node('parameter_declaration', from, parts);
    return this.node('optional_parameter_declaration', from, [...parts, as('default_value', this.expression())]);
  }
}
