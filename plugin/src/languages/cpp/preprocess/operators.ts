import {unique} from '../../../model/collections.js';

/** Stands for every operator, where one is hidden behind a comment or a macro's parameter: `#define BINARY(OP) V operator OP(V, V)`. */
const ANY = 'any';
const DECLARED = /\boperator\b\s*(?:(\/\*|\\\n|##)|([-+*/%^&|~!=<>]+|\[)|\w)/g;

function operatorsIn(text: string, isMacro: boolean): string[] {
  return [...text.matchAll(DECLARED)].flatMap(([, hidden, operator]) =>
    operator ? (operator === '[' ? '[]' : operator) : hidden || isMacro ? ANY : [],
  );
}

/**
 * The operators that a file and its macros may overload, found without lexing. Most files see none, and so need not note
 * each `a + b` and `a[i]` as a possible call.
 */
export function scanOperators(text: string, macros: string[]): string[] {
  if (!text.includes('operator')) return [];
  return unique([...operatorsIn(text, false), ...operatorsIn(macros.join(';'), true)]);
}

export function mayBeOverloaded(operator: string, scanned: string[]): boolean {
  // The standard library's `>>` changes its operand. A scanned operator may run on into template arguments: `operator+<T>`.
  return (
    operator === '>>' ||
    scanned.some((found) => found === ANY || found === operator || found.startsWith(`${operator}<`))
  );
}
