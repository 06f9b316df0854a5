/** What the plans of two versions say differently: when a kernel is launched and with which block, and what a function refuses. */
import {groupBy, memoizeWeakly, unique} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {allSteps, allTerms, CAUGHT, type Step, type Term} from '../../model/plans.js';
import {ReferenceIndex} from '../../model/reference-index.js';
import type {Reference, RefSymbol} from '../../model/reference.js';
import {Given} from '../../query/given.js';
import {commonTests, connect, implies, not, partsOf, spellCondition, withoutImplied} from '../../query/logic.js';
import {mayHappen} from '../../query/needs.js';
import {Questions} from '../../query/questions.js';
import {isUnsaid, spell, UNSAID} from '../../query/spelling.js';
import {leavesOf, trace, WHOLE} from '../../query/trace.js';
import {differenceOf, type Detail, type Place} from './change.js';
import {hasAllVariants} from './launches.js';
import type {Side, Sides} from './side.js';

/** A launch of one kernel, with the tests that all hold for it. */
interface Way {
  from: string;
  tests: Term[];
  threads?: number;
}

const askerOf = memoizeWeakly((reference: Reference) => ({
  questions: new Questions(new ReferenceIndex(reference)),
  symbols: new Map<string, RefSymbol>(reference.symbols.map((symbol) => [symbol.id, symbol])),
  /** A function that only checks has a plan too, for its callers. */
  plans: new Map(reference.plans.map(({symbol}, plan) => [reference.symbols[symbol]!.id, plan] as const).reverse()),
}));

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

/** What a function refuses, with the test for it if that can be spelt. */
interface Cause {
  text: string;
  test?: Term;
  message?: string;
  /** The line of code that makes the check. */
  code?: string;
}

/** Two versions of a function mean the same by `x.sizes()`, though two calls in one function need not. */
function withNamedCalls(test: Term): Term {
  if (test.label) return test;
  if (test.kind === 'operation') return {...test, operands: test.operands.map(withNamedCalls)};
  return allTerms([test]).some(({kind}) => kind === 'call') ? {...test, label: spell(test)} : test;
}

/** `if (!found) throw ...;` tests a local variable, which tells a reviewer less than the message does. */
function isLocalFlag(test: Term): boolean {
  const flag = test.kind === 'operation' && test.operator === '!' ? test.operands[0]! : test;
  return /^(unknown|call|choice)$/.test(flag.kind) && /^(!|not )?\w+$/.test(spell(test));
}

export function refusalsIn(reference: Reference | undefined, {id, name}: Place, isLocal: boolean = true): Cause[] {
  const plan = reference && askerOf(reference).plans.get(id);
  if (plan === undefined) return [];
  const {refusals} = trace(askerOf(reference!).questions.book, plan, new Given({}), {...WHOLE, isLocal});
  return refusals.filter(mayHappen).flatMap(({causes, context, message, at}): Cause[] => {
    // A handler only passes on what something else has refused.
    if ([...context, ...causes].some((test) => spell(test) === CAUGHT)) return [];
    const text = spellCondition(causes);
    const code = reference!.files[at.file]!.text.split('\n', at.line)[at.line - 1]?.trim();
    // After `--version`, a program has done what it was asked.
    if (name === 'main' && /\bexit\(0\)/.test(code ?? '')) return [];
    const test = connect('&&', causes);
    if (text && !text.includes(UNSAID) && !(message && isLocalFlag(test)))
      return [{text, code, message, test: withNamedCalls(test)}];
    return message ? [{text: message, code, message}] : [];
  });
}

/** Whether a caller runs kernels only in other branches than the one that calls this: `if (x.is_cuda()) onGpu(x); else onCpu(x);` */
export function isFallback(reference: Reference | undefined, fn: Place, caller: Place): boolean {
  const plan = reference && askerOf(reference).plans.get(caller.id);
  if (plan === undefined) return false;
  const {plans, symbols} = reference!;
  const calls = (step: Step): boolean =>
    allSteps([step]).some((own) => own.kind === 'call' && symbols[plans[own.plan]!.symbol]!.id === fn.id);
  const runs = (step: Step): boolean =>
    allSteps([step]).some((own) =>
      own.kind === 'call' ? plans[own.plan]!.runs : /^(launch|slot|gap)$/.test(own.kind),
    );
  const mayDoBoth = (steps: Step[]): boolean =>
    steps.some(
      (step) =>
        calls(step) &&
        (steps.some((other) => other !== step && runs(other)) ||
          (step.kind === 'branch' ? step.cases.some((own) => mayDoBoth(own.steps)) : runs(step))),
    );
  const {steps} = plans[plan]!;
  return steps.some(calls) && steps.some(runs) && !mayDoBoth(steps);
}

/** For a function that leads to no kernel of the project: the calls of GPU libraries that it leads to. */
export function libraryCallsOf(reference: Reference | undefined, {id}: Place): string[] {
  const plan = reference && askerOf(reference).plans.get(id);
  return plan === undefined
    ? []
    : askerOf(reference!)
        .questions.book.libraryCallsOf(plan)
        .map(({name}) => name);
}

const textsOf = (causes: Cause[]): string[] => causes.map(({text}) => text);

export function compareChecks(before: Place, after: Place, {old, current}: Sides): Detail[] {
  if (!old.reference || !current.reference) return [];
  // A function that leads to no kernel may be followed in one version only, and have had its checks all along.
  const causesIn = (side: Side, fn: Place, other: Side, counterpart: Place): Cause[] => {
    const isFollowed = askerOf(other.reference!).plans.has(counterpart.id);
    const place = other.graph.pieceOf(counterpart) ?? {file: counterpart.file, lines: [1, Infinity]};
    const lines = (!isFollowed && other.linesOf(place)?.map((line) => line.trim())) || [];
    return refusalsIn(side.reference, fn).filter(({code}) => !code || !lines.some((line) => line.startsWith(code)));
  };
  const [earlier, later] = [causesIn(old, before, current, after), causesIn(current, after, old, before)];
  // After `if (start())` has become `int error = start(); if (error)`, only the message shows that the check is the same.
  const isKeptIn = (others: Cause[], one: Cause): boolean =>
    others.some((other) => !!one.message && other.message === one.message && !other.test !== !one.test);
  // A check may have moved into a callee, or out of one.
  const without = (ours: Cause[], theirs: Cause[], side: Side, fn: Place): Cause[] => {
    const lacking = ours.filter(({text}) => !textsOf(theirs).includes(text));
    const beneath = lacking.length > 0 ? textsOf(refusalsIn(side.reference, fn, false)) : [];
    return ours.filter((one) => !isKeptIn(theirs, one) && !(lacking.includes(one) && beneath.includes(one.text)));
  };
  const [olds, news] = [without(earlier, later, current, after), without(later, earlier, old, before)];
  // After `CHECK(a)` has become `CHECK(a || b)`, nothing new is refused.
  const relaxed = news.flatMap((is) => {
    const isNew = is.test && !textsOf(olds).includes(is.text);
    const was = isNew && olds.find(({text, test}) => test && !textsOf(news).includes(text) && implies(is.test!, test));
    return was ? {was, is} : [];
  });
  const rest = (causes: Cause[]): string[] =>
    textsOf(causes.filter((one) => !relaxed.some(({was, is}) => one === was || one === is)));
  // After `CHECK(n <= 32)` has become `CHECK(n <= 16)`, all that was refused still is.
  const dropped = olds.filter(
    ({text, test}) => textsOf(news).includes(text) || !news.some((is) => test && is.test && implies(test, is.test)),
  );
  return [
    ...differenceOf('checks', rest(dropped), rest(news)),
    ...relaxed.map(({was, is}): Detail => {
      const added = partsOf(is.test!, '&&').filter((part) => !implies(was.test!, part));
      return {
        what: 'checks',
        before: was.text,
        after: '',
        when: added.length > 0 ? spellCondition([not(connect('&&', added))]) : undefined,
      };
    }),
  ];
}

/** A new function that launches nothing is there for what it refuses. */
export function checksOfNew(fn: Place, {current}: Sides): Detail[] | undefined {
  const asker = current.reference && askerOf(current.reference);
  const isCheck = asker && fn.role === 'host' && asker.symbols.get(fn.id)!.plan === undefined;
  const details = isCheck ? differenceOf('checks', [], textsOf(refusalsIn(current.reference, fn))) : [];
  return details.length > 0 ? details : undefined;
}
