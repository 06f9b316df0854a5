/** `#if` conditions as trees. */
import {unique} from '../model/collections.js';

export type Test =
  /** Anything with no `!`, `&&` or `||` at its top: `defined(A)`, `SM >= 80`. */
  {kind: 'atom'; text: string} | {kind: 'not'; of: Test} | {kind: 'and' | 'or'; of: Test[]};

export interface Condition {
  text: string;
  test: Test;
}

export function not(test: Test): Test {
  return test.kind === 'not' ? test.of : {kind: 'not', of: test};
}

/** Whether `b` plainly holds wherever `a` does. Atoms are only compared, so `SM >= 90` does not imply `SM >= 80`. */
function follows(a: Test, b: Test): boolean {
  if (b.kind === 'and') return b.of.every((part) => follows(a, part));
  if (a.kind === 'or') return a.of.every((part) => follows(part, b));
  if (a.kind === 'and' && a.of.some((part) => follows(part, b))) return true;
  if (b.kind === 'or') return b.of.some((part) => follows(a, part));
  if (a.kind === 'not') return b.kind === 'not' && follows(b.of, a.of);
  return a.kind === 'atom' && b.kind === 'atom' && a.text === b.text;
}

/** Whether code under the condition `inner` is also under `outer`. */
export function implies(inner: Condition | undefined, outer: Condition | undefined): boolean {
  return outer === undefined || (inner !== undefined && follows(inner.test, outer.test));
}

/** Whether `a` demands the opposite of something that `b` implies. */
function denies(a: Test, b: Test): boolean {
  if (a.kind === 'and') return a.of.some((part) => denies(part, b));
  if (a.kind === 'or') return a.of.every((part) => denies(part, b));
  return a.kind === 'not' && follows(b, a.of);
}

/** Whether two conditions plainly cannot hold together. */
export function excludes(a: Condition | undefined, b: Condition | undefined): boolean {
  return a !== undefined && b !== undefined && (denies(a.test, b.test) || denies(b.test, a.test));
}

export function atomsIn(test: Test): string[] {
  return test.kind === 'atom' ? [test.text] : unique([test.of].flat().flatMap(atomsIn));
}

/** Whether a test holds, given what is known of its atoms. */
export function holds(test: Test, holdsAtom: (text: string) => boolean | undefined): boolean | undefined {
  if (test.kind === 'atom') return holdsAtom(test.text);
  if (test.kind === 'not') {
    const truth = holds(test.of, holdsAtom);
    return truth === undefined ? undefined : !truth;
  }
  const parts = test.of.map((part) => holds(part, holdsAtom));
  // One true part decides an `or`, and one false part an `and`.
  const decisive = test.kind === 'or';
  if (parts.includes(decisive)) return decisive;
  return parts.includes(undefined) ? undefined : !decisive;
}

const MOST_ATOMS = 6;

/** The condition that one of two holds. Undefined if one always does, or if that is too long to be of use to a reader. */
export function eitherOf(a: Condition, b: Condition): Condition | undefined {
  if (implies(a, b)) return b;
  const test: Test = {kind: 'or', of: [a.test, b.test]};
  const atoms = atomsIn(test);
  // Each bit is the truth of one atom, so counting through them tries every build.
  const failsAt = (bits: number): boolean => !holds(test, (atom) => !!(bits & (1 << atoms.indexOf(atom))));
  const mayFail =
    atoms.length <= MOST_ATOMS && Array.from({length: 2 ** atoms.length}, (_, bits) => bits).some(failsAt);
  return mayFail ? {text: `${a.text} || ${b.text}`, test} : undefined;
}

/** The condition that both hold, or only the first if that would be too long. */
export function bothOf(a: Condition, b: Condition): Condition {
  const test: Test = {kind: 'and', of: [a.test, b.test]};
  if (implies(a, b) || atomsIn(test).length > MOST_ATOMS) return a;
  const spell = (own: Condition): string => (own.test.kind === 'or' ? `(${own.text})` : own.text);
  return implies(b, a) ? b : {text: `${spell(a)} && ${spell(b)}`, test};
}
