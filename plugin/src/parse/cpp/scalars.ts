import type {Expr, Local} from '../facts.js';
import {TYPE_KEYWORDS} from './words.js';

const SCALAR_TYPE = new RegExp(String.raw`\*|^(const )?((${[...TYPE_KEYWORDS].join('|')}) ?)+(const)?&?$`);

export function isScalarType(type: string | undefined): boolean {
  return type !== undefined && SCALAR_TYPE.test(type);
}

/** Whether an operand is plainly a number or a pointer, so that no operator on it is a call. */
export function isPlain(expr: Expr, locals: Local[]): boolean {
  const typeOf = (of: Expr): string | undefined =>
    of.op === 'local' ? locals[of.index]!.type : of.op === 'cast' ? of.type : undefined;
  switch (expr.op) {
    case 'local':
    case 'cast':
      return isScalarType(typeOf(expr)) || !!typeOf(expr)?.endsWith(']');
    case 'index':
    case 'unary':
      return typeOf(expr.of)
        ? isScalarType(
            typeOf(expr.of)!
              .replace(/[*[].*/, '')
              .trim(),
          )
        : isPlain(expr.of, locals);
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
