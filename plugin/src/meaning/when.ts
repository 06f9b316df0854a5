/** The conditions under which a place in the code is reached. */
import {agreed, groupBy} from '../model/collections.js';
import {choose, DRIFT, isSame} from './choices.js';
import {binary, term, truthOf} from './fold.js';
import {TRUE, type ConstantValue, type Value} from './values.js';

/** A chain of tests, the innermost first. Undefined is always. */
export type When = {test: Value; holds: boolean; outer: When; depth: number} | undefined;

/** What lies behind a pointer, or in a global variable, may have changed between two tests of it. */
function isSteady(value: Value): boolean {
  if (value.kind === 'input') return value.depth === 0 && value.root.kind === 'argument';
  // After `int width = q.size(3);`, each test of `width` is of one number.
  if (value.kind === 'made') return !!value.label && /\b(size|dim|numel)$/.test(value.name);
  return value.kind === 'term'
    ? value.operator !== DRIFT && value.operands.every(isSteady)
    : value.kind === 'constant' || value.kind === 'type';
}

/** The two sides of `x == 3`. */
function comparisonIn(test: Value): [subject: Value, value: ConstantValue] | undefined {
  if (test.kind !== 'term' || test.operator !== '==') return undefined;
  const [left, right] = test.operands as [Value, Value];
  return right.kind === 'constant' && !right.isSetting ? [left, right] : undefined;
}

/** Whether the test holds there. This is no solver: it finds the same test, or the same value compared with another constant. */
export function decide(test: Value, when: When): boolean | undefined {
  const truth = truthOf(test);
  if (truth !== undefined || !when) return truth;
  if (test.kind === 'choice') return agreed(casesOf(test, when).map((one) => decide(one.value, one.when)));
  if (test.kind === 'term' && test.operator === '!') {
    const inner = decide(test.operands[0]!, when);
    return inner === undefined ? undefined : !inner;
  }
  if (test.kind === 'term' && (test.operator === '&&' || test.operator === '||')) {
    const [decisive, parts] = [test.operator === '||', test.operands.map((part) => decide(part, when))];
    if (parts.includes(decisive)) return decisive;
    if (!parts.includes(undefined)) return !decisive;
  }
  if (test.kind === 'constant' || !isSteady(test)) return undefined;
  const [subject, compared] = comparisonIn(test) ?? [];
  for (let known: When = when; known; known = known.outer) {
    if (isSame(known.test, test)) return known.holds;
    const other = subject && known.holds ? comparisonIn(known.test) : undefined;
    if (other && isSame(other[0], subject!)) return truthOf(binary('==', other[1], compared!));
  }
  return undefined;
}

/** The chain with one more test. `a && b` that holds is two. */
export function assume(when: When, test: Value, holds: boolean = true): When {
  if (test.kind === 'constant' && !test.isSetting) return when;
  if (test.kind === 'term' && test.operator === '!') return assume(when, test.operands[0]!, !holds);
  if (test.kind === 'term' && test.operator === (holds ? '&&' : '||'))
    return test.operands.reduce((outer: When, part) => assume(outer, part, holds), when);
  const [only, other] = test.kind === 'choice' ? test.options.filter(({value}) => truthOf(value) !== !holds) : [];
  if (only?.when && !other) return assume(assume(when, only.when), only.value, holds);
  return {test, holds, outer: when, depth: (when?.depth ?? 0) + 1};
}

export function commonStart(a: When, b: When): When {
  let [first, second] = [a, b];
  while (first !== second) {
    if ((first?.depth ?? 0) >= (second?.depth ?? 0)) first = first?.outer;
    else second = second?.outer;
  }
  return first;
}

/** The tests that `when` has beyond `start`, as one value. */
export function since(when: When, start?: When): Value {
  let all: Value = TRUE;
  for (let known = when; known && known !== start; known = known.outer) {
    const own = known.holds ? known.test : term('!', [known.test]);
    all = all === TRUE ? own : term('&&', [own, all]);
  }
  return all;
}

/** Makes one choice of a value for each of several places. */
export type Chooser = (values: Value[]) => Value;

/** The first test of a chain after `start`. */
function firstAfter(when: When, start: When): When {
  let first = when;
  while (first && first !== start && first.outer !== start) first = first.outer;
  return first;
}

/** Places that share a test are chosen among behind it, so that the last of ten early returns does not repeat nine tests. */
export function chooserFor(whens: When[], start: When): Chooser {
  const groups = [...groupBy(whens.keys(), (i) => (whens[i] === start ? i : firstAfter(whens[i], start))).values()];
  const ways = groups.map((group) => {
    const own = group.map((i) => whens[i]);
    const common = own.reduce(commonStart);
    return {group, when: since(common, start), choose: group.length > 1 ? chooserFor(own, common) : undefined};
  });
  return (values) =>
    choose(
      ways.map(({group, when, choose: inner}) => ({
        when,
        value: inner ? inner(group.map((i) => values[i]!)) : values[group[0]!]!,
      })),
    );
}

/** Each value that this one may be there, with the conditions under which it is. */
export function casesOf(value: Value, when: When): {value: Value; when: When}[] {
  if (value.kind !== 'choice') return [{value, when}];
  return value.options.flatMap((option) => {
    const holds = option.when && decide(option.when, when);
    return holds === false ? [] : casesOf(option.value, option.when && !holds ? assume(when, option.when) : when);
  });
}
