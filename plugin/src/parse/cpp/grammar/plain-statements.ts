import type {Context} from '../mask.js';
import {PlainDeclarations} from './plain-declarations.js';
import {NOT_PLAIN} from './plain-expressions.js';
import {as, type Shape} from './shape.js';

const JUMPS = new Map(['return', 'throw', 'break', 'continue'].map((word) => [word, `${word}_statement`]));

class PlainStatements extends PlainDeclarations {
  phrase(context: Context): Shape[] {
    const shapes: Shape[] = [];
    while (this.peek() !== '') {
      shapes.push(
        context === 'list' ? this.value() : context === 'body' ? this.statement() : this.declaration(context),
      );
      if (context === 'list' && this.peek() !== '') this.expect(',');
    }
    return shapes;
  }

  private get isAtDeclaration(): boolean {
    return (
      this.isAtTypeKeyword ||
      this.peek() === 'typedef' ||
      (this.peek() === 'x' && this.peek(this.pastPointers(1)) === 'x')
    );
  }

  private get isAtLabel(): boolean {
    return this.peek() === 'case' || this.peek() === 'default';
  }

  private statement(): Shape {
    if (this.isAtDeclaration) return this.declaration('body');
    if (!this.isAtLabel) return this.substatement();
    const from = this.at++;
    const parts = this.masks[from] === 'case' ? [as('value', this.expression())] : [];
    this.expect(':');
    while (this.peek() !== '' && !this.isAtLabel) parts.push(this.statement());
    return this.node('case_statement', from, parts);
  }

  private substatement(): Shape {
    const from = this.at;
    if (this.isAtDeclaration) throw NOT_PLAIN;
    if (this.peek() === 'x') return this.simple();
    if (this.peek() === '{') return this.braces('compound_statement');
    if (this.take('for')) return this.loop(from);
    if (this.take('while'))
      return this.node('while_statement', from, [this.condition(), as('body', this.substatement())]);
    if (this.take('do')) {
      const body = as('body', this.substatement());
      this.expect('while');
      if (this.peek() !== '(') throw NOT_PLAIN;
      const condition = this.listed('parenthesized_expression', ')', () => this.sequence());
      this.expect(';');
      if (condition.children.length !== 1) throw NOT_PLAIN;
      return this.node('do_statement', from, [body, as('condition', condition)]);
    }
    if (this.take('switch'))
      return this.node('switch_statement', from, [this.condition(), as('body', this.braces('compound_statement'))]);
    if (this.take('if')) {
      const parts = [this.condition(), as('consequence', this.substatement())];
      const other = this.at;
      if (this.take('else')) parts.push(as('alternative', this.node('else_clause', other, [this.substatement()])));
      return this.node('if_statement', from, parts);
    }
    return this.simple();
  }

  /** An expression or a jump, with its semicolon. */
  private simple(): Shape {
    const from = this.at;
    const jump = JUMPS.get(this.peek());
    if (jump) this.at++;
    const hasValue = this.peek() !== ';' && jump !== 'break_statement' && jump !== 'continue_statement';
    const parts = hasValue ? [jump === 'throw_statement' ? this.expression() : this.sequence()] : [];
    this.expect(';');
    return this.node(jump ?? 'expression_statement', from, parts);
  }

  private condition(): Shape {
    const from = this.at;
    this.expect('(');
    const mayDeclare = this.isAtDeclaration;
    const value = as('value', this.sequence());
    this.expect(')');
    if (mayDeclare && this.masks.slice(from, this.at).some((mask) => mask === '=' || mask === '{')) throw NOT_PLAIN;
    return as('condition', this.node('condition_clause', from, [value]));
  }

  private loop(from: number): Shape {
    const parts: Shape[] = [];
    const addPart = (field: string, end: string): void => {
      if (this.peek() !== end) parts.push(as(field, this.sequence()));
      this.expect(end);
    };
    this.expect('(');
    if (this.peek() === 'typedef') throw NOT_PLAIN;
    if (this.isAtDeclaration) parts.push(as('initializer', this.declaration('body')));
    else addPart('initializer', ';');
    addPart('condition', ';');
    addPart('update', ')');
    return this.node('for_statement', from, [...parts, as('body', this.substatement())]);
  }
}

/** What a macro from outside the project leaves, and what is left of that while it is looked for. */
const ILL_FORMED = new RegExp(
  [
    // `API Status run();`
    /(^| )x x x /,
    // `run(IN const Task* task)`, `run(IN int count)` and `run(READS(n) Task* tasks)`
    /[(,] x (const )?(x [*&]|(void|int|float|double|char) [x*&])/,
    /[(,] x \( [^()]* \) (const )?x [x*&]/,
    // `typedef void (CALLBACK * Handler)(int);`
    /^typedef ((x|void|int) \( (x \* x )?\) )\(|^typedef \(/,
  ]
    .map(({source}) => source)
    .join('|'),
);

/**
 * The nodes of a phrase that holds only everyday C++, null if it is plainly not C++, or else undefined. They are those that tree-sitter gives, without
 * the cost of asking it for each node.
 */
export function parsePlainly(masks: string[], context: Context): Shape[] | null | undefined {
  try {
    return new PlainStatements(masks).phrase(context);
  } catch (error) {
    if (error === NOT_PLAIN) return ILL_FORMED.test(masks.join(' ')) ? null : undefined;
    throw error;
  }
}
