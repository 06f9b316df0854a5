import {unique} from '../../../model/collections.js';

/** Stands for every sign, where one is hidden behind a comment or a macro's parameter. */
const ANY = 'any';
const DECLARED = /\boperator\b\s*(?:(\/\*|\\\n|##)|([-+*/%^&|~!=<>]+|\[)|\w)/g;

function signsIn(text: string, isMacro: boolean): string[] {
  return [...text.matchAll(DECLARED)].flatMap(([, hidden, sign]) =>
    sign ? (sign === '[' ? '[]' : sign) : hidden || isMacro ? ANY : [],
  );
}

/**
 * The signs that a file and its macros may overload, found without lexing. Most files see none, and so need not note
 * each `a + b` and `a[i]` as a possible call.
 */
export function scanOperators(text: string, macros: string[]): string[] {
  if (!text.includes('operator')) return [];
  return unique([...signsIn(text, false), ...signsIn(macros.join(';'), true)]);
}

export function mayBeOverloaded(sign: string, scanned: string[]): boolean {
  // The standard library's `>>` changes its operand. A scanned sign may run on into template arguments: `operator+<T>`.
  return sign === '>>' || scanned.some((found) => found === ANY || found === sign || found.startsWith(`${sign}<`));
}
