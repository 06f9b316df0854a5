/** Many variants of one kernel, told by what chooses each parameter: `Width 64 when width ≤ 64, else 128`. */
import {agreed, compareNaturally, groupBy, memoizeWeakly, unique, uniqueBy} from '../model/collections.js';
import type {Term} from '../model/plans.js';
import {connect, implies, not, partsOf, spellCondition} from './logic.js';
import {isUnsaid, spell} from './spelling.js';

export interface VariantRow {
  values: (string | undefined)[];
  when: Term[];
}

/** The values that one parameter takes, each with its condition where one alone decides it. */
export type Choices = {value: string; when?: Term[]}[];

/** The tests that all hold in a row, by their spellings. */
const testsIn = memoizeWeakly(({when}: VariantRow): Map<string, Term> => {
  const own = partsOf(connect('&&', when), '&&').filter((test) => test.kind !== 'constant' && !isUnsaid(test));
  return new Map(own.map((test) => [spell(test), test]));
});

const holdsIn = (row: VariantRow, test: Term): boolean => testsIn(row).has(spell(test));

/** Whether a row can't be reached where all these hold. That it does not test them is not enough. */
function excluding(tests: Term[]): (row: VariantRow) => boolean {
  const opposite = not(connect('&&', tests));
  const spellings = new Set([opposite, ...tests.map(not)].map(spell));
  const known = new Map<string, boolean>();
  const excludes = ([text, test]: [string, Term]): boolean =>
    known.get(text) ?? known.set(text, spellings.has(text) || implies(test, opposite)).get(text)!;
  return (row) => [...testsIn(row)].some(excludes);
}

/** The tests without which none of these rows is reached. */
export function findSharedTests(rows: VariantRow[]): Term[] {
  return [...testsIn(rows[0]!).values()].filter((test) => rows.every((row) => holdsIn(row, test)));
}

const subjectOf = (test: Term): string | undefined =>
  test.kind === 'operation' && test.operator === '==' && !test.label ? spell(test.operands[0]!) : undefined;

/** `n == 8 or n == 9`, for each `n` that has one value in each of these rows. */
function findAlternatives(rows: VariantRow[]): Term[] {
  return [...testsIn(rows[0]!).values()].flatMap((first) => {
    const subject = subjectOf(first);
    const each = subject
      ? rows.map((row) => [...testsIn(row).values()].find((test) => subjectOf(test) === subject))
      : [];
    return subject && each.every((test) => test !== undefined) ? connect('||', uniqueBy(each, spell)) : [];
  });
}

/** For each column. */
export function findChoices(rows: VariantRow[]): Choices[] {
  const everywhere = findSharedTests(rows).map(spell);
  return rows[0]!.values.map((_, column) =>
    [...groupBy(rows, ({values}) => values[column] ?? 'not known')]
      .map(([value, own]) => {
        const shared = findSharedTests(own).filter((test) => !everywhere.includes(spell(test)));
        const others = rows.filter(({values}) => (values[column] ?? 'not known') !== value);
        const decides = (tests: Term[]): boolean => tests.length > 0 && others.every(excluding(tests));
        // `rows == 2` may be enough, though all launches with 2 rows also have `cols == 16`.
        const direct = shared.find((test) => spell(test).endsWith(` == ${value}`) && decides([test]));
        if (direct || decides(shared)) return {value, when: direct ? [direct] : shared};
        const either = findAlternatives(own).find((test) => decides([test]));
        return {value, when: either && [either]};
      })
      .sort((a, b) => compareNaturally(a.value, b.value)),
  );
}

/** Past so many characters of conditions, only the values are listed. A reader can still try values. */
const LONGEST_CONDITIONS = 400;

/** `by log_n: 3 → 1; 4, 5 → 2`, where one term's value chooses among three or more. */
function asTable(choices: Choices): string | undefined {
  const tests = choices.map(({when}) =>
    /^([^\s]+) (?:(?:==|is) ([^\s]+)|in \(([^()]+)\))$/.exec((when && spellCondition(when)) ?? ''),
  );
  const subject = agreed(tests.map((test) => test?.[1]));
  if (!subject || choices.length < 3) return undefined;
  return `by ${subject}: ${choices.map(({value}, i) => `${tests[i]![2] ?? tests[i]![3]} → ${value}`).join('; ')}`;
}

export function spellChoices(choices: Choices): string {
  const [first, second, third] = choices;
  const [a, b] = [first?.when && connect('&&', first.when), second?.when && connect('&&', second.when)];
  if (a && b && !third && spell(not(a)) === spell(b)) {
    if (first!.value === 'false' && second!.value === 'true') return `= ${spell(b)}`;
    const [named, other, test] = /^not |≠|is not/.test(spell(a)) ? [second, first, b] : [first, second, a];
    return `${named!.value} when ${spell(test)}, else ${other!.value}`;
  }
  // `64 when width == 64, 128 when width == 128`
  const subjects = unique(choices.map(({value, when}) => when && spellCondition(when)?.replace(` == ${value}`, '\0')));
  if (second && subjects.length === 1 && subjects[0]?.endsWith('\0'))
    return `= ${subjects[0].slice(0, -1)} (${choices.map(({value}) => value).join(', ')})`;
  const decided = choices.flatMap(({value, when}) => (when ? `${value} when ${spellCondition(when)}` : []));
  const others = choices.flatMap(({value, when}) => (when ? [] : value));
  const whole =
    asTable(choices) ?? [...decided, ...(others.length > 0 ? [`else ${others.join(' or ')}`] : [])].join(', ');
  const values = choices.map(({value}) => value).join(', ');
  return decided.length > 0 && whole.length - values.length <= LONGEST_CONDITIONS ? whole : values;
}

export function countVariants(rows: VariantRow[]): number {
  return uniqueBy(rows, ({values}) => `${values}`).length;
}
