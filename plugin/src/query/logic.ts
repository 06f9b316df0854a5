/** Conditions, and what follows from them. It is no solver: it compares one value with constants. */
import {calculate} from '../model/arithmetic.js';
import {agreed, memoizeWeakly, uniqueBy} from '../model/collections.js';
import {allTerms, termsIn, type Term} from '../model/plans.js';
import {isUnsaid, spell, withoutBrackets} from './spelling.js';
import {dtypeNamed, isFixedProperty, isTensorQuery, plainNameOf} from './tensors.js';

const OPPOSITES = new Map(
  [
    ['==', '!='],
    ['<', '>='],
    ['>', '<='],
    ['in', 'not in'],
    ['is', 'is not'],
  ].flatMap(([a, b]) => [[a!, b!] as const, [b!, a!] as const]),
);

export const flag = (value: boolean): Term => ({kind: 'constant', value});

export function isLiteral({kind}: Term): boolean {
  return kind === 'constant' || kind === 'symbol';
}

export function numberOf(term: Term): number | undefined {
  if (term.kind === 'symbol') return term.value;
  return term.kind === 'constant' && term.value !== null && typeof term.value !== 'string'
    ? Number(term.value)
    : undefined;
}

export function truthOf(term: Term): boolean | undefined {
  if (term.kind === 'constant') return !!term.value;
  if (term.kind === 'record' && term.isList) return Object.keys(term.fields).length > 0;
  return numberOf(term) === undefined ? undefined : numberOf(term) !== 0;
}

/** After `batch = q.size(0)`, `batch` is `q.shape[0]`. */
const spellWhole = (term: Term): string => spell({...term, label: undefined});

export function areEqual(a: Term, b: Term): boolean | undefined {
  const [x, y] = [numberOf(a), numberOf(b)];
  if (x !== undefined && y !== undefined) return x === y;
  if ([a, b].some(({isPresent}) => isPresent) && [a, b].some((one) => one.kind === 'constant' && one.value === null))
    return false;
  // `out = empty_like(x); assert out.dtype == x.dtype`
  if (a.kind === 'part' && isSteady(a) && isSteady(b) && spellWhole(a) === spellWhole(b)) return true;
  // A reader's `LION` may well be the name of the number 5.
  if (
    (x ?? y) !== undefined &&
    [a, b].some((one) => one.kind === 'constant' && one.isGiven && typeof one.value === 'string') &&
    a.kind === b.kind
  )
    return undefined;
  // A null pointer equals 0 in C++, and `None` does not in Python.
  if (a.kind === 'constant' && b.kind === 'constant')
    return (a.value ?? 0) === (b.value ?? 0) && a.value !== b.value && !a.isNone && !b.isNone
      ? undefined
      : a.value === b.value;
  const [symbol, other] = a.kind === 'symbol' ? [a, b] : [b, a];
  if (symbol.kind !== 'symbol') {
    const [whole, plain] = a.kind === 'record' ? [a, b] : [b, a];
    // `Mode("fast")` equals `Mode.FAST`, whose value is a string.
    const isOther = whole.kind === 'record' && plain.kind === 'constant' && (!whole.hasBases || plain.value === null);
    return isOther ? false : undefined;
  }
  if (other.kind === 'constant' && other.isGiven && typeof other.value === 'string')
    return plainNameOf(other.value) === plainNameOf(symbol.name);
  if (other.kind === 'constant') return other.value === null && dtypeNamed(symbol.name) ? false : undefined;
  if (other.kind !== 'symbol') return undefined;
  if (symbol.isClass && other.isClass) return symbol.name === other.name;
  // Python's `ext.Mode.Fast` is the binding of `Mode::Fast`.
  const [one, another] = [symbol, other].map(({name}) => name.split(/\.|::/).slice(-2).join());
  if (one === another && symbol.name.includes('::') !== other.name.includes('::')) return true;
  const areDtypes = dtypeNamed(symbol.name) && dtypeNamed(other.name);
  return areDtypes ? dtypeNamed(symbol.name) === dtypeNamed(other.name) : symbol.name === other.name || undefined;
}

/** Undefined if none holds and some are not known. */
export function anyHolds(truths: (boolean | undefined)[]): boolean | undefined {
  return truths.includes(true) || (truths.includes(undefined) ? undefined : false);
}

export function compare(operator: string, a: Term, b: Term): boolean | undefined {
  if (operator === '==') return areEqual(a, b);
  if (operator === 'in') {
    if (a.kind === 'constant' && b.kind === 'constant' && typeof a.value === 'string' && typeof b.value === 'string')
      return b.value.includes(a.value);
    if (a.kind === 'constant' && b.kind === 'record' && !b.isList && !b.className)
      return JSON.stringify([a.value]) in b.fields || (b.base ? undefined : false);
    return b.kind === 'record' && b.isList
      ? anyHolds(Object.values(b.fields).map((item) => areEqual(a, item)))
      : undefined;
  }
  if (operator === '!=' || operator === 'not in') {
    const opposite = compare(OPPOSITES.get(operator)!, a, b);
    return opposite === undefined ? undefined : !opposite;
  }
  const [x, y] = [numberOf(a), numberOf(b)];
  return x === undefined || y === undefined ? undefined : !!calculate(operator, x, y);
}

export function isComparison(operator: string): boolean {
  return OPPOSITES.has(operator);
}

/** The `n > 0` of `!(n > 0)`, and the `ready(x)` of `not ready(x)`. */
function negatedIn(written: string): string | undefined {
  const rest = /^(?:!|not |not(?=\())(.+)$/.exec(written)?.[1] ?? '';
  const outline = withoutBrackets(rest);
  return outline === '#' ? rest.slice(1, -1) : /^[\w.:#]+$/.test(outline) ? rest : undefined;
}

/** One test has one opposite, so that what is known of that is kept too. */
export const not: (term: Term) => Term = memoizeWeakly(oppositeOf);

function oppositeOf(term: Term): Term {
  const truth = truthOf(term);
  if (truth !== undefined) return flag(!truth);
  const {operator = '', operands = []} = term.kind === 'operation' && !term.label ? term : {};
  const inner = term.isWritten && negatedIn(term.label!);
  if (inner) return {...not({...term, label: undefined, isWritten: undefined}), label: inner, isWritten: true};
  const [, left, sign = '', right] =
    (term.isWritten && /^([\w.′[\]]+) ([<>=!]=|[<>]|is not|is) ([\w.′[\]]+)$/.exec(term.label!)) || [];
  if (left)
    return {
      ...not({...term, label: undefined, isWritten: undefined}),
      label: `${left} ${OPPOSITES.get(sign)} ${right}`,
      isWritten: true,
    };
  // `not a and not b` is refused, so `a or b` is needed.
  const written = term.isWritten ? term.label!.split(/ and | && /).map(negatedIn) : [];
  if (written.length > 1 && written.every(Boolean)) {
    const label = written.join(term.label!.includes(' && ') ? ' || ' : ' or ');
    return {...not({...term, label: undefined, isWritten: undefined}), label, isWritten: true};
  }
  if (operator === '!') return operands[0]!;
  if (operator === '&&' || operator === '||') return connect(operator === '&&' ? '||' : '&&', operands.map(not));
  return OPPOSITES.has(operator)
    ? {kind: 'operation', operator: OPPOSITES.get(operator)!, operands}
    : {kind: 'operation', operator: '!', operands: [term]};
}

/** Whether two terms that are spelt alike are alike. Two calls, or two values with no name, need not be. */
function isIdentifiable(term: Term): boolean {
  return (
    !!term.label ||
    (term.kind !== 'unknown' && (term.kind !== 'call' || isTensorQuery(term)) && termsIn(term).every(isIdentifiable))
  );
}

/** Whether a test gives the same wherever it is made. A variable or a field may change in between. */
export function isSteady(test: Term): boolean {
  return allTerms([test]).every((term) =>
    term.kind === 'part' ? isFixedProperty(term.name) : term.kind !== 'unknown' && term.kind !== 'call',
  );
}

function comparisonIn(test: Term): {subject: string; operator: string; other: Term} | undefined {
  const [left, right] = test.kind === 'operation' && !test.label && isComparison(test.operator) ? test.operands : [];
  return test.kind === 'operation' && right && (isLiteral(right) || right.kind === 'record')
    ? {subject: spell(left!), operator: test.operator, other: right}
    : undefined;
}

export function partsOf(test: Term, operator: '&&' | '||'): Term[] {
  return test.kind === 'operation' && test.operator === operator && !test.label
    ? test.operands.flatMap((part) => partsOf(part, operator))
    : [test];
}

/** Whether `b` plainly holds wherever `a` does. */
export function implies(a: Term, b: Term): boolean {
  if (!isIdentifiable(a) || !isIdentifiable(b)) return a === b;
  const [all, any] = [partsOf(b, '&&'), partsOf(a, '||')];
  if (all.length > 1) return all.every((part) => implies(a, part));
  if (any.length > 1) return any.every((part) => implies(part, b));
  const [known, enough] = [partsOf(a, '&&'), partsOf(b, '||')];
  if (known.length + enough.length > 2) return known.some((one) => enough.some((other) => implies(one, other)));
  const [first, second] = [comparisonIn(a), comparisonIn(b)];
  if (!first || first.subject !== second?.subject) return spell(a) === spell(b);
  const holdsFor = (value: Term): boolean => !!compare(second.operator, value, second.other);
  if (first.operator === '==') return holdsFor(first.other);
  if (first.operator === 'in' && first.other.kind === 'record')
    return Object.values(first.other.fields).every(holdsFor);
  const [limit, other] = [numberOf(first.other), numberOf(second.other)];
  if (limit === undefined || other === undefined) return spell(a) === spell(b);
  // Both tests change their answers only at these two numbers.
  const samples = [limit, other, (limit + other) / 2].flatMap((at) => [at - 0.25, at, at + 0.25]);
  const holdsAt = (operator: string, at: number, bound: number): boolean =>
    operator === '==' ? at === bound : operator === '!=' ? at !== bound : !!calculate(operator, at, bound);
  return samples.every((at) => !holdsAt(first.operator, at, limit) || holdsAt(second.operator, at, other));
}

/** Tests that all hold, without those that follow from another. Of two that say the same, the first stays. */
export function withoutImplied(tests: Term[]): Term[] {
  return tests.filter(
    (test, i) => !tests.some((other, j) => j !== i && implies(other, test) && (j < i || !implies(test, other))),
  );
}

/** The tests that stand in each of these lists, but for those that say nothing. */
export function commonTests([first = [], ...others]: Term[][]): Term[] {
  const each = others.map((tests) => new Set(tests.map(spell)));
  return first.filter((test) => !isUnsaid(test) && each.every((tests) => tests.has(spell(test))));
}

/** `x == 1 or x == 2` is `x in (1, 2)`. */
function asMembership(tests: Term[], operator: '&&' | '||'): Term | undefined {
  const [sign, membership] = operator === '||' ? ['==', 'in'] : ['!=', 'not in'];
  const each = tests.map(comparisonIn);
  const [first] = tests;
  if (tests.length < 2 || first?.kind !== 'operation' || !isIdentifiable(first)) return undefined;
  const itemsOf = (one: (typeof each)[number]): Term[] | undefined =>
    one?.operator === sign ? [one.other] : undefined;
  if (!each.every(itemsOf) || !agreed(each.map((one) => one!.subject))) return undefined;
  const items = uniqueBy(
    each.flatMap((one) => itemsOf(one)!),
    spell,
  );
  const list: Term = {
    kind: 'record',
    isList: true,
    fields: Object.fromEntries(items.map((item, i) => [`[${i}]`, item])),
  };
  return {kind: 'operation', operator: membership, operands: [first.operands[0]!, list]};
}

/** Past so many parts, comparing each with each would take long. */
const MOST_COMPARED = 16;

export function connect(operator: '&&' | '||', tests: Term[]): Term {
  const decisive = operator === '||';
  const parts = tests.flatMap((test) => partsOf(test, operator));
  if (parts.some((part) => truthOf(part) === decisive)) return flag(decisive);
  let open = parts.filter((part) => truthOf(part) === undefined);
  // `n != 1 and n != 2 and … and n == 30` is its last test.
  if (!decisive && open.length > MOST_COMPARED) {
    const equalities = open.filter((test) => comparisonIn(test)?.operator === '==').slice(-MOST_COMPARED);
    open = open.filter((test) => equalities.includes(test) || !equalities.some((one) => implies(one, test)));
  }
  if (open.length > 1 && open.length <= MOST_COMPARED) {
    // `a or b` is the opposite of `not a and not b`.
    const all = decisive ? open.map(not) : open;
    const opposites = all.slice(1).map(not);
    if (all.some((one, i) => opposites.slice(i).some((opposite) => implies(one, opposite)))) return flag(decisive);
    const kept = withoutImplied(all);
    open = open.filter((_, i) => kept.includes(all[i]!));
  }
  return open.length < 2 ? (open[0] ?? flag(!decisive)) : {kind: 'operation', operator, operands: open};
}

/** All of these as a reader is told them. Undefined if there is none. */
export function spellCondition(tests: Term[]): string | undefined {
  const all = connect(
    '&&',
    uniqueBy(tests, (test) => (isUnsaid(test) ? test : spell(test))),
  );
  // A field may change between `!cache.ready` and `cache.ready`.
  if (
    truthOf(all) === false &&
    tests.length > 1 &&
    tests.every((test) => truthOf(test) === undefined) &&
    !tests.every(isSteady)
  )
    return spell({kind: 'operation', operator: '&&', operands: tests});
  const operator = all.kind === 'operation' && all.operator === '||' ? '||' : '&&';
  return truthOf(all) ? undefined : spell(asMembership(partsOf(all, operator), operator) ?? all);
}
