import {memoize} from '../../../model/collections.js';
import type {Expr, Local} from '../../../facts/file.js';
import {TYPE_KEYWORDS} from '../preprocess/words.js';

const SCALAR_TYPE = new RegExp(String.raw`\*|^(const )?((${[...TYPE_KEYWORDS].join('|')}) ?)+(const)?&?$`);

export const isScalarType = memoize(
  (type: string | undefined): boolean => type !== undefined && SCALAR_TYPE.test(type),
);
const hasScalarElements = memoize((type: string): boolean => isScalarType(type.replace(/[*[].*/, '').trim()));

function typeOf(expr: Expr, locals: Local[]): string | undefined {
  return expr.op === 'local' ? locals[expr.index]!.type : expr.op === 'cast' ? expr.type : undefined;
}

/** Whether an operand is plainly a number or a pointer, so that no operator on it is a call. */
export function isPlain(expr: Expr, locals: Local[]): boolean {
  switch (expr.op) {
    case 'local':
    case 'cast':
      return isScalarType(typeOf(expr, locals)) || !!typeOf(expr, locals)?.endsWith(']');
    case 'index':
    case 'unary':
      return typeOf(expr.of, locals) ? hasScalarElements(typeOf(expr.of, locals)!) : isPlain(expr.of, locals);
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
