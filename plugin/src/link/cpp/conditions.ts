import {memoize} from '../../model/collections.js';

/** The operands of a condition's outermost `&&`s, without parentheses of their own. */
const termsOf = memoize((condition: string): string[] => {
  const terms = [''];
  let depth = 0;
  for (const piece of condition.split(/( && )/)) {
    if (piece === ' && ' && depth === 0) terms.push('');
    else terms[terms.length - 1] += piece;
    depth += piece.split('(').length - piece.split(')').length;
  }
  return terms.map((term) => term.replace(/^\((.*)\)$/, '$1'));
});

function denies(one: string, other: string): boolean {
  return termsOf(one).some(
    (term) =>
      term.startsWith('!') &&
      termsOf(term.slice(1).replace(/^\((.*)\)$/, '$1')).every((denied) => termsOf(other).includes(denied)),
  );
}

/** Whether two `#if` conditions plainly cannot hold together. */
export function excludes(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && (denies(a, b) || denies(b, a));
}
