/** What the plans of two versions say differently: when a kernel is launched and with which block, and when its launchers are called. */
import {groupBy, unique} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import type {Term} from '../../model/plans.js';
import type {Reference} from '../../model/reference.js';
import {Given} from '../../query/given.js';
import {commonTests, partsOf, spellCondition, withoutImplied} from '../../query/logic.js';
import {isUnsaid, spell} from '../../query/spelling.js';
import {leavesOf, trace, WHOLE} from '../../query/trace.js';
import {differenceOf, type Detail, type Place} from './change.js';
import {hasAllVariants} from './launches.js';
import {askerOf} from './runs.js';
import type {Side, Sides} from './side.js';

/** A launch of one kernel, with the tests that all hold for it. */
interface Way {
  from: string;
  tests: Term[];
  threads?: number;
}

const testsOf = (when: Term[]): Term[] =>
  withoutImplied(when.flatMap((test) => partsOf(test, '&&'))).filter((test) => !isUnsaid(test));

function waysIn(reference: Reference, {id}: Place): Way[] {
  const {questions, symbols} = askerOf(reference);
  return questions
    .waysTo(symbols.get(id)!)
    .map(({from, when, threads}) => ({from: from.qualified, tests: testsOf(when), threads}));
}

const spellAll = (tests: Term[]): string[] => unique(tests.map(spell));
const sharedBy = (ways: Way[]): string[] => spellAll(commonTests(ways.map(({tests}) => tests)));

/** `block 64 → 256 when tile_size == 16` */
function compareBlocks(about: string, olds: Way[], news: Way[]): Detail[] {
  const earlier = groupBy(olds, ({tests}) => `${spellAll(tests)}`);
  const blocksOf = (ways: Way[] | undefined): string =>
    unique(ways?.flatMap(({threads}) => threads ?? []) ?? [])
      .sort((a, b) => a - b)
      .join(' or ');
  const pairs = Array.from(
    groupBy(news, ({tests}) => `${spellAll(tests)}`),
    ([key, ways]) => ({ways, was: blocksOf(earlier.get(key)), is: blocksOf(ways)}),
  );
  const changed = pairs.filter(({was, is}) => was && is && was !== is);
  const everywhere = sharedBy(news);
  const details = Array.from(groupBy(changed, ({was, is}) => `${was} ${is}`).values(), (same): Detail => {
    const when = sharedBy(same.flatMap(({ways}) => ways)).filter((test) => !everywhere.includes(test));
    return {
      what: 'launch',
      about,
      before: `block ${same[0]!.was}`,
      after: `block ${same[0]!.is}`,
      when: when.join(' and ') || undefined,
    };
  });
  if (details.length > 0 || !blocksOf(olds) || !blocksOf(news) || blocksOf(olds) === blocksOf(news)) return details;
  // The conditions have changed too, so each size is given with its own.
  const always = sharedBy([...olds, ...news]);
  const spellEach = (ways: Way[]): string[] =>
    Array.from(
      groupBy(ways, ({threads}) => threads),
      ([threads, own]) => {
        const when = sharedBy(own).filter((test) => !always.includes(test));
        return threads ? `block ${threads}${when.length > 0 ? ` when ${when.join(' and ')}` : ''}` : '';
      },
    );
  return differenceOf('launch', spellEach(olds), spellEach(news), about);
}

/** One more `if` around a launch narrows when it runs, and one more launch widens that. Both bring new tests. */
function compareConditions(about: string, olds: Way[], news: Way[]): Detail[] {
  const casesOf = (ways: Way[]): string[] => ways.map(({tests}) => spellCondition(tests) || 'always');
  const [cases] = differenceOf('cases', casesOf(olds), casesOf(news), about);
  if (!cases) return [];
  if (!cases.before || !cases.after) return `${cases.before}${cases.after}` === 'always' ? [] : [cases];
  const spellEach = (ways: Way[]): string[] => ways.flatMap(({tests}) => spellAll(tests));
  return differenceOf('conditions', spellEach(olds), spellEach(news), about);
}

export function compareWays(before: Place, after: Place, {old, current}: Sides): Detail[] {
  if (!old.reference || !current.reference) return [];
  // Conditions seem to go when the dispatch that tests them can no longer be followed.
  const isAsWhole = hasAllVariants(old.symbols.get(before.id)!) === hasAllVariants(current.symbols.get(after.id)!);
  const olds = groupBy(waysIn(old.reference, before), ({from}) => from);
  return [...groupBy(waysIn(current.reference, after), ({from}) => from)].flatMap(([from, news]) => {
    const earlier = olds.get(from);
    return earlier
      ? [...compareBlocks(from, earlier, news), ...(isAsWhole ? compareConditions(from, earlier, news) : [])]
      : [];
  });
}

/** Which of the functions that lead to kernels a function calls, and when. */
export function compareCalls(before: Place, after: Place, {old, current}: Sides): Detail[] {
  const callsIn = ({reference}: Side, {id}: Place): Map<string, Way[]> => {
    const plan = reference && askerOf(reference).plans.get(id);
    if (plan === undefined) return new Map();
    const {runs} = trace(askerOf(reference!).questions.book, plan, new Given({}), {...WHOLE, isLocal: true});
    const calls = leavesOf(runs).flatMap(({run, when, isBackward}) =>
      run.kind === 'call' && !isBackward
        ? {from: reference!.symbols[reference!.plans[run.plan]!.symbol]!.qualified, tests: testsOf(when)}
        : [],
    );
    return groupBy(calls, ({from}) => from);
  };
  const [olds, news] = [callsIn(old, before), callsIn(current, after)];
  // A callee may lead to kernels in one version only, and have been called all along.
  const [oldWords, newWords] = [
    old.codeOf(old.symbols.get(before.id)!),
    current.codeOf(current.symbols.get(after.id)!),
  ].map((code) => new Set(code?.split(/\W+/))) as [Set<string>, Set<string>];
  const onlyIn = (callees: Map<string, Way[]>, ours: Set<string>, theirs: Set<string>): string[] =>
    [...callees.keys()].filter((name) => ours.has(shortNameOf(name)) && !theirs.has(shortNameOf(name)));
  return [
    ...differenceOf('calls', onlyIn(olds, oldWords, newWords), onlyIn(news, newWords, oldWords)),
    ...[...news].flatMap(([callee, ways]) =>
      olds.has(callee) ? compareConditions(callee, olds.get(callee)!, ways) : [],
    ),
  ];
}
