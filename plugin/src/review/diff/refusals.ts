/** What a function refuses in one version and not in the other. */
import {allTerms, CAUGHT, type Term} from '../../model/plans.js';
import type {Reference} from '../../model/reference.js';
import {Given} from '../../query/given.js';
import {connect, implies, not, partsOf, spellCondition} from '../../query/logic.js';
import {mayHappen} from '../../query/needs.js';
import {spell, UNSAID} from '../../query/spelling.js';
import {trace, WHOLE} from '../../query/trace.js';
import {differenceOf, type Detail, type Place} from './change.js';
import {askerOf} from './runs.js';
import type {Side, Sides} from './side.js';

/** What a function refuses, with the test for it if that can be spelt. */
interface Cause {
  text: string;
  test?: Term;
  message?: string;
  file: string;
  line: number;
  /** No condition stands around the check. */
  isAlways: boolean;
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
    const check = {code, message, file: reference!.files[at.file]!.path, line: at.line, isAlways: context.length === 0};
    if (text && !text.includes(UNSAID) && !(message && isLocalFlag(test)))
      return [{...check, text, test: withNamedCalls(test)}];
    return message ? [{...check, text: message}] : [];
  });
}

const textsOf = (causes: Cause[]): string[] => causes.map(({text}) => text);

/** What a function always refuses by way of a function that is new. */
function checksOfNewCallees(fn: Place, {current, lasting}: Sides): Cause[] {
  const added = current
    .calleesOf(fn.id)
    .flatMap((callee) => (lasting.has(callee.id) ? [] : (current.graph.pieceOf(callee) ?? [])));
  const isInNew = ({file, line}: Cause): boolean =>
    added.some(({file: own, lines: [first, last]}) => own === file && first <= line && line <= last);
  return added.length > 0 ? refusalsIn(current.reference, fn, false).filter((one) => one.isAlways && isInNew(one)) : [];
}

export function compareChecks(before: Place, after: Place, sides: Sides): Detail[] {
  const {old, current} = sides;
  if (!old.reference || !current.reference) return [];
  // A function that leads to no kernel may be followed in one version only, and have had its checks all along.
  const causesIn = (side: Side, fn: Place, other: Side, counterpart: Place): Cause[] => {
    const isFollowed = askerOf(other.reference!).plans.has(counterpart.id);
    const place = other.graph.pieceOf(counterpart) ?? {file: counterpart.file, lines: [1, Infinity]};
    const lines = (!isFollowed && other.linesOf(place)?.map((line) => line.trim())) || [];
    return refusalsIn(side.reference, fn).filter(({code}) => !code || !lines.some((line) => line.startsWith(code)));
  };
  const [earlier, own] = [causesIn(old, before, current, after), causesIn(current, after, old, before)];
  const later = [...own, ...checksOfNewCallees(after, sides)];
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
