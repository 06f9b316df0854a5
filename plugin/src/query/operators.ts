/** Operators and choices on terms. What the given values settle is folded, and a comparison of a choice becomes a test. */
import {calculate, calculateReal, isConnective, REAL} from '../model/arithmetic.js';
import {allTerms, KEYWORD, termsIn, UNKNOWN_TERM, type Numbers, type Term} from '../model/plans.js';
import {compare, connect, flag, implies, isComparison, isLiteral, not, numberOf, truthOf} from './logic.js';
import {spell, spellText} from './spelling.js';

/** `64 < n` is `n > 64`. */
const MIRRORED: Record<string, string> = {'==': '==', '!=': '!=', '<': '>', '>': '<', '<=': '>=', '>=': '<='};

export type Choice = Term & {kind: 'choice'};

/** All structs are spelt alike. */
const hasStruct = (term: Term): boolean => allTerms([term]).some((one) => one.kind === 'record' && !one.isList);

export function choose(options: Choice['options']): Term {
  const possible = options.filter(({when}) => !when || truthOf(when) !== false);
  const [first] = possible;
  if (!first) return UNKNOWN_TERM;
  const isSame = ({value}: {value: Term}): boolean =>
    value === first.value || (!isHardToSpell(value) && spell(value) === spell(first.value) && !hasStruct(value));
  if (!possible.every(isSame)) return {kind: 'choice', options: possible};
  return (possible.find(({value}) => value.isPacked) ?? first).value;
}

/** A choice that goes by its variable's name is not taken apart. */
const isOpenChoice = (term: Term): boolean => term.kind === 'choice' && !term.label;

export function mapOptions(term: Term, change: (option: Term) => Term): Term {
  return term.kind === 'choice' && !term.label
    ? choose(term.options.map(({when, value}) => ({when, value: mapOptions(value, change)})))
    : change(term);
}

export function isHardToSpell(term: Term): boolean {
  if (term.label) return false;
  return term.kind === 'choice' || term.kind === 'unknown' || termsIn(term).some(isHardToSpell);
}

/** Whether each thing that it may be has a name. */
export function isPlain(term: Term): boolean {
  return term.kind === 'choice' && !term.label
    ? term.options.every(({value}) => isPlain(value))
    : term.kind === 'record' || !isHardToSpell(term);
}

/** `(64 when a, 128 when b) == 64` is `a`. */
export function toTest(term: Term): Term {
  if (term.kind !== 'choice' || term.label) return term;
  const options = term.options.map(({when, value}) => ({when, value: toTest(value)}));
  if (!options.every(({when}) => when && truthOf(when) === undefined))
    return options.every(({value}) => value.kind === 'constant') ? UNKNOWN_TERM : term;
  // `a or (not a and b)` is `a or b`.
  const [first, second, third] = options as [{when: Term; value: Term}, ...Choice['options']];
  if (second && !third && truthOf(first.value) && implies(not(first.when), second.when!))
    return connect('||', [first.when, second.value]);
  return connect(
    '||',
    options.map(({when, value}) => connect('&&', [when!, value])),
  );
}

export const isTest = (term: Term): boolean =>
  term.kind === 'operation' && (isConnective(term.operator) || isComparison(term.operator));

export function operate(operator: string, operands: Term[]): Term {
  const [left, right] = operands as [Term, Term?];
  if (operator === '!') return not(toTest(left));
  if (operator === REAL) return mapOptions(left, (one) => (one.kind === 'constant' ? {...one, numbers: 'real'} : one));
  if (operator === '-' && !right && left.kind === 'constant') return operate('-', [{kind: 'constant', value: 0}, left]);
  if (operator === '&&' || operator === '||') return connect(operator, operands.map(toTest));
  if (operator === 'join' && operands.every(({kind}) => kind === 'constant'))
    return {kind: 'constant', value: operands.map(spellText).join('')};
  if (!right || operator === 'join' || operator === KEYWORD) return {kind: 'operation', operator, operands};
  const finish = isComparison(operator) ? toTest : (term: Term): Term => term;
  if (isOpenChoice(left) && !isOpenChoice(right))
    return finish(mapOptions(left, (one) => operate(operator, [one, right])));
  if (isOpenChoice(right) && !isOpenChoice(left))
    return finish(mapOptions(right, (one) => operate(operator, [left, one])));
  // `(size_t)NULL % 16` is 0.
  const isNull = left.kind === 'constant' && left.value === null && !left.isNone && !isComparison(operator);
  const [x, y] = [isNull ? 0 : numberOf(left), numberOf(right)];
  const areWhole = Number.isInteger(x) && Number.isInteger(y);
  const result = isComparison(operator)
    ? compare(operator, left, right)
    : areWhole
      ? calculate(operator, x!, y!)
      : undefined;
  const has = (numbers: Numbers): boolean =>
    operands.some((part) => part.kind === 'constant' && part.numbers === numbers);
  const real = (has('real') || operator === 'true /') && calculateReal(operator, x ?? NaN, y ?? NaN);
  if (typeof real === 'number') return {kind: 'constant', value: real, numbers: 'real'};
  if (has('any') && typeof result === 'number')
    return operator === '/' && x! % y! !== 0 ? UNKNOWN_TERM : {kind: 'constant', value: result, numbers: 'any'};
  // An unsigned `n - 1` wraps round at 0, to a number that is larger than any that a test compares with.
  if (has('unsigned') && typeof result === 'number')
    return {kind: 'constant', value: result < 0 ? 2 ** 32 + result : result, numbers: 'unsigned'};
  if (result !== undefined) return {kind: 'constant', value: result};
  // `(n > 0) == 1` is `n > 0`.
  if (isTest(left) && operator === '==' && y !== undefined) return y === 1 ? left : y === 0 ? not(left) : flag(false);
  const mirrored = isLiteral(left) && !isLiteral(right) ? MIRRORED[operator] : undefined;
  return {kind: 'operation', operator: mirrored ?? operator, operands: mirrored ? [right, left] : operands};
}
