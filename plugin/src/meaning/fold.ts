/** Arithmetic, comparisons and strings on values. What is constant is folded, and the rest stays a term. */
import type {Test} from '../facts/conditions.js';
import {calculate, isConnective} from '../model/arithmetic.js';
import {agreed} from '../model/collections.js';
import {
  anyOf,
  blur,
  choose,
  drift,
  DRIFT,
  isTest,
  isVerdict,
  LARGEST_TERM,
  LARGEST_VERDICT,
  mapOptions,
  optionsOf,
  shownSizeOf,
} from './choices.js';
import {HAS, STEP} from './inputs.js';
import {partOf} from './parts.js';
import {basesIn} from './pointers.js';
import {isReal} from './reals.js';
import {isConcrete, unify} from './type.js';
import {
  constant,
  listOf,
  make,
  NOT_KNOWN,
  toType,
  withParts,
  type Operand,
  type RecordValue,
  type Term,
  type Value,
} from './values.js';

/** The operator of `getattr(object, name)`. */
export const ATTRIBUTE = '.';

/** An operator is applied to each option of a choice of up to so many constants. */
const WIDEST_CHOICE = 8;

/** `a == 1 && b == 8 && c == 8` may be larger than other terms, since a reader is shown each of its parts. */
const LARGEST_TEST = 3 * LARGEST_TERM;

export function term(operator: string, operands: Value[]): Value {
  const bases = basesIn(operator, operands);
  const [left, right] = operands as [Value, Value?];
  const size = 1 + left.size + (right?.size ?? 0);
  const largest = isConnective(operator) ? LARGEST_TEST : LARGEST_TERM;
  if (size <= largest || (size <= 2 * LARGEST_VERDICT && shownSizeOf(left) + shownSizeOf(right) < largest))
    return {kind: 'term', operator, operands, bases, has: left.has | (right?.has ?? 0), size};
  // `blocks == 4` is still a test of `blocks`, however long the way to that value.
  const named = bases ? operands : operands.map(byName);
  return named.some((one, i) => one !== operands[i]) ? term(operator, named) : drift(bases ?? []);
}

function byName(value: Value): Value {
  if (value.size === 1 || value.has & HAS.callable) return value;
  if (value.label) return {...NOT_KNOWN, label: value.label};
  if (value.kind !== 'term' || shownSizeOf(value) === value.size) return value;
  const named = value.operands.map(byName);
  return named.some((one, i) => one !== value.operands[i]) ? refold(value, named) : value;
}

/** Whether a value counts as true. A setting decides only where `trustsSettings`, as in `if constexpr`. */
export function truthOf(value: Value, trustsSettings?: boolean): boolean | undefined {
  if (value.kind === 'constant') return value.isSetting && !trustsSettings ? undefined : !!value.value;
  if (value.kind === 'choice') return agreed(value.options.map((option) => truthOf(option.value, trustsSettings)));
  return value.kind === 'function' || value.kind === 'closure' ? true : undefined;
}

export function negate(value: Value): Value {
  if (value.kind === 'constant') return constant(!value.value, value.isSetting);
  const truth = truthOf(value);
  if (truth !== undefined) return constant(!truth);
  if (isFewConstants(value)) return mapOptions(value, negate);
  return value.kind === 'term' && value.operator === '!' && isTest(value.operands[0]!)
    ? value.operands[0]!
    : term('!', [value]);
}

/** `a && b` and `a || b` as truth values. One operand may decide it, whatever the other is. */
export function connect(operator: '&&' | '||', left: Value, right: Value): Value {
  const decisive = operator === '||';
  const [a, b] = [truthOf(left), truthOf(right)];
  if (a === decisive || b === decisive) return constant(decisive);
  if (a !== undefined && b !== undefined) return constant(!decisive);
  const settings = [left, right].map((value) => truthOf(value, true));
  if (settings.includes(decisive) || !settings.includes(undefined))
    return constant(settings.includes(decisive) === decisive, true);
  const open = a === undefined ? left : right;
  return (a ?? b) !== undefined && isTest(open) ? open : term(operator, [left, right]);
}

export function isText(value: Value): boolean {
  if (value.kind === 'choice') return value.options.some((option) => isText(option.value));
  return value.kind === 'constant'
    ? typeof value.value === 'string'
    : value.kind === 'term' && value.operator === 'join';
}

/** A string that is built from parts. */
export function join(given: Value[]): Value {
  const parts: Value[] = [];
  // In `f"No such GPU: {arch}"`, `arch` keeps its name, though it is built from parts too.
  const isSpread = (one: Value, i: number): one is Term =>
    one.kind === 'term' && one.operator === 'join' && (i === 0 || !one.label);
  for (const part of given.flatMap((one, i) => (isSpread(one, i) ? one.operands : one))) {
    const last = parts.at(-1);
    if (last?.kind === 'constant' && part.kind === 'constant')
      parts[parts.length - 1] = constant(`${last.value}${part.value}`);
    else parts.push(part);
  }
  const [only] = parts;
  if (parts.length < 2 && (!only || only.kind === 'constant')) return constant(`${only?.value ?? ''}`);
  const made = make({kind: 'term', operator: 'join', operands: parts});
  // A string that doubles at each step keeps its start.
  return made.size <= 2 * LARGEST_TERM
    ? made
    : make({kind: 'term', operator: 'join', operands: only!.kind === 'constant' ? [only!, NOT_KNOWN] : [NOT_KNOWN]});
}

function areEqual(left: Value, right: Value): boolean | undefined {
  if (left.kind === 'constant' && right.kind === 'constant') {
    const [a, b] = [left.value, right.value];
    // A null pointer equals 0 in C++, and `None` does not in Python.
    if (a !== b && (a ?? 0) === (b ?? 0)) return undefined;
    return a === b || (typeof a === 'boolean' && Number(a) === b) || (typeof b === 'boolean' && Number(b) === a);
  }
  const isNull = (value: Value): boolean => value.kind === 'constant' && !value.value;
  const isThere = ({kind}: Value): boolean => kind === 'function' || kind === 'closure';
  if ((isNull(left) && isThere(right)) || (isNull(right) && isThere(left))) return false;
  const [a, b] = [toType(left), toType(right)];
  return a && b && isConcrete(a) && isConcrete(b) ? unify(a, b) : undefined;
}

const isSetting = (value: Value): boolean | undefined => (value.kind === 'constant' && value.isSetting) || undefined;

function isFewConstants(value: Value): boolean {
  const options = value.kind === 'choice' && value.size < LARGEST_TERM ? optionsOf(value) : [];
  return options.length > 0 && options.length <= WIDEST_CHOICE && options.every(({kind}) => kind === 'constant');
}

export function binary(operator: string, left: Value, right: Value): Value {
  if (operator === '&&' || operator === '||') return connect(operator, left, right);
  if (operator === ATTRIBUTE && isText(right) && right.kind !== 'term')
    return mapOptions(right, (name) => (name.kind === 'constant' ? partOf(left, `${name.value}`) : NOT_KNOWN));
  if (operator === '!=') return negate(binary('==', left, right));
  if (right.kind === 'constant' && left.size >= LARGEST_TERM && isVerdict(left)) {
    const each = mapOptions(left, (option) => binary(operator, option, right));
    return each.kind === 'choice' && optionsOf(each).every(isTest) ? term(operator, [left, right]) : each;
  }
  if (right.kind === 'constant' && isFewConstants(left))
    return mapOptions(left, (option) => binary(operator, option, right));
  if (left.kind === 'constant' && isFewConstants(right))
    return mapOptions(right, (option) => binary(operator, left, option));
  if (operator === '==') {
    const isEqual = areEqual(left, right);
    return isEqual === undefined
      ? term(operator, [left, right])
      : constant(isEqual, isSetting(left) ?? isSetting(right));
  }
  if (operator === '+' && (isText(left) || isText(right))) return join([left, right]);
  if (operator === '+' && left.kind === 'record' && right.kind === 'record') return concatenate(left, right);
  // A pointer into a table may lead to any of its entries.
  if (operator === '+' && left.kind === 'record' && left.form === 'list') return partOf(left, STEP.slice);
  if (left.kind !== 'constant' || right.kind !== 'constant') return term(operator, [left, right]);
  const isNumeric = [left, right].every(({value}) => typeof value === 'number' || typeof value === 'boolean');
  const result = isNumeric ? calculate(operator, Number(left.value), Number(right.value)) : undefined;
  return result === undefined ? NOT_KNOWN : constant(result, left.isSetting ?? right.isSetting);
}

/** Python's `[a] + [b]`. */
function concatenate(left: RecordValue, right: RecordValue): Value {
  const rests = [left.rest, right.rest].filter((rest) => rest !== undefined);
  return listOf(
    [...left.fields.values(), ...right.fields.values()],
    'list',
    rests.length > 0 ? anyOf(rests) : undefined,
  );
}

export function unary(operator: string, of: Value): Value {
  if (operator === '!') return negate(of);
  if (operator === '+') return of;
  return of.kind === 'constant' && operator === '-' ? binary('-', constant(0), of) : term(operator, [of]);
}

/** A term once more, with other operands. */
function refold({operator, text}: Term, operands: Value[]): Value {
  if (operator === 'join') return join(operands);
  if (operator === DRIFT) return blur(anyOf(operands), ({has}) => !!(has & HAS.callable));
  if (text !== undefined) return make({kind: 'term', operator, operands, text});
  return operands.length === 2 ? binary(operator, operands[0]!, operands[1]!) : unary(operator, operands[0]!);
}

/** An `#if` as a value. Only the build decides it. */
export function buildTest(test: Test): Value {
  if (test.kind === 'atom') return make({kind: 'term', operator: '#if', operands: [], text: test.text});
  if (test.kind === 'not') return negate(buildTest(test.of));
  return test.of.map(buildTest).reduce((a, b) => connect(test.kind === 'and' ? '&&' : '||', a, b));
}

/** The whole number that a value surely is. */
export function numberOf(value: Value | undefined): number | undefined {
  if (value?.kind === 'choice') return agreed(value.options.map((option) => numberOf(option.value)));
  return value?.kind === 'constant' && value.value !== null && typeof value.value !== 'string'
    ? Number(value.value)
    : undefined;
}

export function textOf(value: Value | undefined): string | undefined {
  return value?.kind === 'constant' && typeof value.value === 'string' ? value.value : undefined;
}

/** The same value, with constants that rule out no branch. It is for what may change in ways that are not followed. */
export function soften(value: Value): Value {
  return mapOptions(value, (option) => {
    if (!option.has && isReal(option)) return NOT_KNOWN;
    return option.kind === 'constant' && !option.isSetting ? constant(option.value, true, option.name) : option;
  });
}

/** A term, a choice or any other value once more, with changed parts. */
export function rebuild(
  value: Value,
  change: (part: Value) => Value,
  changeOperand?: (part: Operand) => Operand,
): Value {
  if (value.kind === 'term') return refold(value, value.operands.map(change));
  if (value.kind !== 'choice')
    return withParts(
      value,
      change,
      changeOperand ?? ((part) => ({...part, value: change(part.value), place: undefined})),
    );
  return choose(
    value.options.flatMap((option) => {
      const when = option.when && change(option.when);
      return when && truthOf(when) === false ? [] : {when, value: change(option.value)};
    }),
  );
}

/** `"scale_%s"` or `"scale_{}"` with its arguments. */
export function format(pattern: Value, args: Value[]): Value {
  return mapOptions(pattern, (option) => {
    const pieces = textOf(option)?.split(/%[-+ #\d.*]*(?:hh?|ll?|z)?[a-zA-Z]|\{[^{}]*\}/);
    // Only a plain placeholder writes its argument as it is.
    const isPlain = !/%[-+ #\d.*]|%[^sdiulz]|\{[^}]/.test(textOf(option) ?? '');
    return pieces
      ? join(
          pieces.flatMap((piece, i) =>
            i === 0 ? [constant(piece)] : [(isPlain && args[i - 1]) || NOT_KNOWN, constant(piece)],
          ),
        )
      : NOT_KNOWN;
  });
}
