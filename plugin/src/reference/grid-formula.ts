/** A grid with its constants worked out: `dim3(n / (GROUPS * ROWS), heads)` is `n / 192` by `heads`. */
import {axesOf} from '../analyze/extents.js';
import type {Entity} from '../meaning/entity.js';
import type {Operand} from '../meaning/values.js';
import {REAL} from '../model/arithmetic.js';
import {allTerms, type Term} from '../model/plans.js';
import {toTerm} from './terms.js';

/** A variable that is no constant keeps its name, since the definitions beside the grid explain it. */
function withNumbers(term: Term, isWhole?: boolean): Term {
  if (term.kind === 'constant') return {kind: 'constant', value: term.value};
  if (term.kind === 'symbol' && term.value !== undefined) return {kind: 'constant', value: term.value};
  if (term.label && !(isWhole && term.kind === 'operation')) return {kind: 'unknown', label: term.label};
  if (term.kind === 'operation' && term.operator === REAL)
    return {kind: 'call', name: 'float', args: term.operands.map((part) => withNumbers(part))};
  if (term.kind === 'operation')
    return {kind: 'operation', operator: term.operator, operands: term.operands.map((part) => withNumbers(part))};
  return term.kind === 'call' ? {...term, args: term.args.map((arg) => withNumbers(arg))} : term;
}

/** One term for each axis. Undefined unless all can be spelt, and show a number that the grid's own words do not. */
export function toGridFormula({value}: Operand, words: string, {body}: Entity): Term[] | undefined {
  const axes = axesOf(value).map((axis) => withNumbers(toTerm(axis), true));
  const parts = allTerms(axes);
  const isPlain = parts.every(
    ({kind, label}) => kind !== 'choice' && kind !== 'record' && (kind !== 'unknown' || label),
  );
  const written = new Set(words.split(/\W+/));
  const isNews = parts.some(
    (part) =>
      part.kind === 'constant' && typeof part.value === 'number' && part.value > 1 && !written.has(`${part.value}`),
  );
  // After `n += 5`, the `n` of the parameter is not the one that a reader sees at the launch.
  const isStale = parts.some((part) => part.kind === 'param' && body?.locals[part.position]?.isAssigned);
  return isPlain && isNews && !isStale ? axes : undefined;
}
