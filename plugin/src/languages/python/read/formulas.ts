import type {Param} from '../../../facts/file.js';
import {childrenOf, oneLine} from './nodes.js';
import type {Node} from './tree.js';

const MOST_STEPS = 6;

/** A function that only works out a value, on one line, as a launch shows it: `def grid(meta): return (n,)` is `lambda meta: (n,)`. */
export function toFormula(params: Param[], statements: Node[]): string | undefined {
  const [last, steps] = [statements.at(-1), statements.slice(0, -1)];
  const [result] = last?.type === 'return_statement' ? childrenOf(last) : [];
  const isPlain = steps.length <= MOST_STEPS && steps.every((step) => childrenOf(step)[0]?.type === 'assignment');
  if (!result || !isPlain) return undefined;
  const names = params.map((param) => param.name).join(', ');
  const where = steps.length > 0 ? ` where ${steps.map(oneLine).join('; ')}` : '';
  return `lambda ${names}: ${oneLine(result)}${where}`;
}
