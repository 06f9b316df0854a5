import type {Context} from '../mask.js';
import {PlainDeclarators} from './plain-declarators.js';
import {NOT_PLAIN} from './plain-expressions.js';
import {as, type Shape} from './shape.js';

function declaresFunction({type, children}: Shape): boolean {
  return type === 'function_declarator'
    ? children[0]!.type.endsWith('identifier')
    : /^(pointer|reference)_/.test(type) && declaresFunction(children.at(-1)!);
}

/** Reads the plain forms of variables, fields, typedefs, functions and constructors. */
export class PlainDeclarations extends PlainDeclarators {
  protected declaration(context: Context): Shape {
    if (context !== 'body' && this.peek() === 'x' && this.peek(1) === '(') return this.specialMember(context);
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
      else if (isField && this.take('=')) parts.push(declarator, as('default_value', this.value()));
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
    return this.take('=') ? this.value() : this.arguments();
  }

  private arguments(): Shape {
    return this.peek() === '(' ? this.listed('argument_list', ')') : this.braces('initializer_list');
  }

  private specialMember(context: Context): Shape {
    const from = this.at;
    const parts = [as('declarator', this.declarator('identifier'))];
    if (parts[0]!.type !== 'function_declarator') throw NOT_PLAIN;
    if (context === 'class' && this.take(';')) return this.node('declaration', from, parts);
    if (this.peek() === ':') parts.push(this.fieldInitializers());
    const definition = this.node('function_definition', from, [
      ...parts,
      as('body', this.braces('compound_statement')),
    ]);
    // With a semicolon, the braces alone could be an initializer.
    if (parts.length > 1 && context === 'class') this.take(';');
    if (this.peek() !== '') throw NOT_PLAIN;
    return definition;
  }

  private fieldInitializers(): Shape {
    const from = this.at++;
    const items: Shape[] = [];
    do {
      if (this.peek() !== 'x') throw NOT_PLAIN;
      items.push(this.node('field_initializer', this.at, [this.leaf('field_identifier'), this.arguments()]));
    } while (this.take(','));
    return this.node('field_initializer_list', from, items);
  }
}
