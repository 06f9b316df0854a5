/** What a function needs of its caller, from the checks that may refuse it. */
import {groupBy, uniqueBy} from '../model/collections.js';
import type {Term} from '../model/plans.js';
import {nameOfPlace, type Book, type Named} from './book.js';
import {isHardToSpell} from './operators.js';
import {commonTests, connect, not, partsOf, spellCondition, truthOf} from './logic.js';
import {briefly, spell} from './spelling.js';
import type {Refusal} from './trace.js';

export interface Need {
  /** What must hold. Absent if the call is refused whatever else holds. */
  test?: string;
  when?: string;
  /** It is checked on only some of the ways on which `when` holds. */
  isPartial?: boolean;
  message?: string;
  isCertain?: boolean;
  isBackward?: boolean;
  at: Named;
}

/** A longer test around a check would bury the check, which is then only said to be made in some cases. */
const LONGEST_CONTEXT = 100;

/** All that holds where these tests do, as it is spelt: `a` and `b` for `a && b`. */
const knownFrom = (tests: Term[]): Set<string> => new Set(tests.flatMap((test) => partsOf(test, '&&')).map(spell));

/** `if (x.is_cuda()) { CHECK_CUDA(x); ... }` asks nothing of a caller. */
export function mayHappen({context, causes}: Refusal): boolean {
  if (truthOf(connect('&&', context)) === false) return false;
  const known = knownFrom(context);
  return !causes.some((cause) => !isHardToSpell(cause) && known.has(spell(not(cause))));
}

/** One for each check. A check that is reached in several ways is under what those have in common. */
export function toNeeds(refusals: Refusal[], book: Book): Need[] {
  const byCheck = groupBy(refusals.filter(mayHappen), ({at, causes}) => `${at.file} ${at.line} ${causes.map(spell)}`);
  const surestFirst = (same: Refusal[]): Refusal[] =>
    same.toSorted((a, b) => Number(b.isCertain) - Number(a.isCertain));
  const sorted = Array.from(byCheck.values(), surestFirst).sort(
    (a, b) =>
      Number(b[0]!.isCertain) - Number(a[0]!.isCertain) ||
      Number(!!b[0]!.failed) - Number(!!a[0]!.failed) ||
      a[0]!.depth - b[0]!.depth,
  );
  // A check in each case of a dispatch is made always, where any other case is refused.
  const required = new Set(sorted.map(([first]) => spellCondition([not(connect('&&', first!.causes))])));
  const isWholeDispatch = (cases: Term[][]): boolean =>
    cases.length > 1 &&
    cases.every(({length}) => length === 1) &&
    required.has(spellCondition([connect('||', cases.flat())]));
  const needs = sorted.map((same): Need => {
    const {causes, failed, message, isCertain, at} = same[0]!;
    const common = commonTests(same.map(({context}) => context)).filter((one) => spell(one).length <= LONGEST_CONTEXT);
    const told = new Set(common.map(spell));
    const rests = same.map(({context}) => context.filter((test) => !told.has(spell(test))));
    const isPartial = rests.every(({length}) => length > 0) && !isWholeDispatch(rests);
    const when = spellCondition(common);
    // `if (a && b) { if (b) throw ...; }` refuses whenever it is reached.
    const known = knownFrom(common);
    const own = causes.filter((cause) => !known.has(spell(cause)));
    const test = own.length > 0 ? not(connect('&&', own)) : message ? undefined : failed;
    return {
      test: test && !isHardToSpell(test) ? briefly(spellCondition([test])) : undefined,
      when,
      // A test that can't be shown must not read as a refusal of every call.
      isPartial: isPartial || (test && isHardToSpell(test)) || undefined,
      message,
      isCertain: isCertain || undefined,
      isBackward: same.every((one) => one.isBackward) || undefined,
      at: nameOfPlace(book, at),
    };
  });
  // Each layer of wrappers may check the same again.
  return uniqueBy(needs, (need) => (need.test ? JSON.stringify({...need, message: '', at: ''}) : need));
}
