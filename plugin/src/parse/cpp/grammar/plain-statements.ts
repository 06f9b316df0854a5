import type {Context} from '../mask.js';
import {PlainDeclarators} from './plain-declarators.js';
import {NOT_PLAIN} from './plain-expressions.js';
import {as, type Shape} from './shape.js';

function declaresFunction({type, children}: Shape): boolean {
  return type === 'function_declarator'
    ? children[0]!.type.endsWith('identifier')
    : /^(pointer|reference)_/.test(type) && declaresFunction(children.at(-1)!);
}

class PlainStatements extends PlainDeclarators {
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

  private declaration(context: Context): Shape {
    const from = this.at;
    const isTypedef = this.take('typedef');
    const isField = context === 'class' && !isTypedef;
    const parts = this.specifiers();
    if (this.peek() === '(' && !isTypedef) throw NOT_PLAIN;
    do {
      const declarator = as(
        'declarator',
        this.declarator(isTypedef ? 'type_identifier' : isField ? 'field_identifier' : 'identifier'),
      );
      if (this.peek() === ';' || this.peek() === ',') parts.push(declarator);
      else if (isTypedef) throw NOT_PLAIN;
      else if (declaresFunction(declarator)) {
        const body = as('body', this.braces('compound_statement'));
        if (context === 'body' || this.peek() !== '' || parts.at(-1)!.field === 'declarator') throw NOT_PLAIN;
        return this.node('function_definition', from, [...parts, declarator, body]);
      } else if (isField) throw NOT_PLAIN;
      else
        parts.push(
          as(
            'declarator',
            this.node('init_declarator', declarator.from, [declarator, as('value', this.initializer())]),
          ),
        );
    } while (this.take(','));
    this.expect(';');
    return this.node(isTypedef ? 'type_definition' : isField ? 'field_declaration' : 'declaration', from, parts);
  }

  private initializer(): Shape {
    if (this.take('=')) return this.value();
    return this.peek() === '(' ? this.listed('argument_list', ')') : this.braces('initializer_list');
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
    if (this.peek() === '{') return this.braces('compound_statement');
    if (this.take('for')) return this.loop(from);
    if (this.take('while'))
      return this.node('while_statement', from, [this.condition(), as('body', this.substatement())]);
    if (this.take('switch'))
      return this.node('switch_statement', from, [this.condition(), as('body', this.braces('compound_statement'))]);
    if (this.take('if')) {
      const parts = [this.condition(), as('consequence', this.substatement())];
      const other = this.at;
      if (this.take('else')) parts.push(as('alternative', this.node('else_clause', other, [this.substatement()])));
      return this.node('if_statement', from, parts);
    }
    const isReturn = this.take('return');
    const jump = this.take('break') ? 'break_statement' : this.take('continue') ? 'continue_statement' : undefined;
    const parts = jump || this.peek() === ';' ? [] : [this.sequence()];
    if (jump && isReturn) throw NOT_PLAIN;
    this.expect(';');
    return this.node(jump ?? (isReturn ? 'return_statement' : 'expression_statement'), from, parts);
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

/** What a macro from outside the project leaves: `API Status run();` and `typedef void (CALLBACK * Handler)(int);` */
const ILL_FORMED = /(^| )x x x |^typedef (x|void) \( x \* x \) \(/;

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
