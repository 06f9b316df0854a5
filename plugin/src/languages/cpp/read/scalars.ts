import type {Local} from '../../../facts/body.js';
import type {Expr, TypeRef} from '../../../facts/expressions.js';
import {nameOfType, outlineOf} from '../../../facts/types.js';
import {TYPE_KEYWORDS} from '../preprocess/words.js';

/** Whether the base of a type is a built-in number. */
function hasScalarBase(type: TypeRef): boolean {
  return nameOfType(outlineOf(type).base)
    .split(' ')
    .every((word) => TYPE_KEYWORDS.has(word));
}

/** Whether a value of this type is plainly a number, a pointer or an array, and so has no constructor or operator. */
export function isScalarType(type: TypeRef | undefined): boolean {
  return type !== undefined && (outlineOf(type).pointers > 0 || hasScalarBase(type));
}

function typeOf(expr: Expr, locals: Local[]): TypeRef | undefined {
  return expr.op === 'local' ? locals[expr.index]!.type : expr.op === 'cast' ? expr.type : undefined;
}

/** Whether an operand is plainly a number or a pointer, so that no operator on it is a call. */
export function isPlain(expr: Expr, locals: Local[]): boolean {
  switch (expr.op) {
    case 'local':
    case 'cast':
      return isScalarType(typeOf(expr, locals));
    case 'index':
    case 'unary':
      return typeOf(expr.of, locals) ? hasScalarBase(typeOf(expr.of, locals)!) : isPlain(expr.of, locals);
    case 'binary':
      return isPlain(expr.left, locals) && isPlain(expr.right, locals);
    case 'member':
      return /^[xyzw]$/.test(expr.name);
    case 'name':
      // Constants, by the usual spellings: `TILE`, `Shape::kM`.
      return /(^|::)([A-Z][A-Z_\d]*|k[A-Z]\w*|value)$/.test(expr.name);
    default:
      return expr.op !== 'call';
  }
}
