/** What a reader could give values for. */
import {isConnective} from '../model/arithmetic.js';
import {groupBy, unique} from '../model/collections.js';
import {termsIn, type Term} from '../model/plans.js';
import {isHardToSpell} from './operators.js';
import {isComparison, isLiteral} from './logic.js';
import {spell} from './spelling.js';

/** A term that open conditions test, with the values that they compare it with. */
export interface OpenTerm {
  name: string;
  values: string[];
}

export function findOpenTerms(tests: Term[]): OpenTerm[] {
  const found: [subject: Term, operator: string, values: Term[]][] = [];
  const visit = (term: Term, operator: string, values: Term[]): void => {
    if (isLiteral(term) && (term.kind === 'constant' || operator !== 'truth')) return;
    if (term.kind !== 'operation' || (term.label && (!term.isWritten || isHardToSpell({...term, label: undefined})))) {
      if (!isHardToSpell(term) && term.kind !== 'record') found.push([term, operator, values]);
      return;
    }
    const [left, right] = term.operands as [Term, Term?];
    const literals = right?.kind === 'record' ? termsIn(right) : right ? [right] : [];
    if (isComparison(term.operator) && literals.every(isLiteral)) return visit(left, term.operator, literals);
    for (const part of term.operands) visit(part, isConnective(term.operator) ? 'truth' : '', []);
  };
  for (const test of tests) visit(test, 'truth', []);
  const spellValue = (value: Term): string =>
    value.kind === 'constant' && typeof value.value === 'string' ? value.value : spell(value);
  return Array.from(
    groupBy(found, ([subject]) => spell(subject)),
    ([name, uses]) => ({
      name,
      values: unique(
        uses.flatMap(([, operator, values]) => (operator === 'truth' ? ['true', 'false'] : values.map(spellValue))),
      ),
    }),
  );
}
