/** A plan's terms in those of the outermost caller, with the given values put in. */
import {isConnective} from '../model/arithmetic.js';
import {allTerms, UNKNOWN_TERM, type Term} from '../model/plans.js';
import {askClass, isClassTest, isOfKnownClass} from './classes.js';
import {isFresh, makesTensor, propertySetBy, sizeSetBy, sourceOf} from './derived-tensors.js';
import type {Given} from './given.js';
import {flag, isLiteral} from './logic.js';
import {callMath} from './math.js';
import {choose, isHardToSpell, isPlain, isTest, mapOptions, operate, toTest, type Choice} from './operators.js';
import {spell, spellAlternatives, spellText} from './spelling.js';
import {isInherited, isSurelyTrue, normalise, normaliseText} from './tensors.js';
import {callOnText} from './texts.js';

/** One call of a plan. */
export interface Activation {
  given: Given;
  /** Absent for the outermost, whose parameters stand for themselves. */
  args?: (Term | null)[];
  self?: Term;
  params?: string[];
  isPython?: boolean;
  /** The names that mean something else to a caller: one of its parameters, or the whole of `encode(config.inner)`. */
  hidden?: string[];
  /** What a reader calls one of its own names. A caller or a parameter that has the same name keeps it, and this one gets a prime. */
  nameOf(own: string, isParam?: boolean): string;
}

/** A term that grows through many calls is of no use to a reader. */
const LARGEST = 200;
const LONGEST_SPELLING = 60;

function partOf(of: Term, name: string, given: Given): Term {
  const source = sourceOf(of, name);
  if (source !== of) return partOf(source, name, given);
  // `x.size()[1]` and `x.sizes()[1]` are `x.shape[1]`.
  if (of.kind === 'call' && of.of && /^sizes?$/.test(of.name) && of.args.length === 0 && name.startsWith('['))
    return partOf(partOf(of.of, 'shape', given), name, given);
  const isSize = of.kind === 'part' && of.name === 'shape';
  const set = isSize ? sizeSetBy(of.of, name) : propertySetBy(of, name);
  if (set) return set;
  // Tensors that are made in two branches may well agree.
  const agreed = of.kind === 'choice' && of.label && isFresh(of) && partOf({...of, label: undefined}, name, given);
  if (agreed && agreed.kind !== 'choice') return agreed;
  return mapOptions(of, (whole) => {
    if (whole.kind === 'record') {
      const [own, named] = [whole.fields[name], whole.base && partOf(whole.base, name, given)];
      // A field that says too little goes by its name, as `ctx.mode` does.
      const isVague = !own || (!isPlain(own) && named && !isHardToSpell(named));
      return isVague || (named?.kind === 'constant' && named.isGiven && !isLiteral(own))
        ? (named ?? UNKNOWN_TERM)
        : own;
    }
    return whole.kind === 'constant' ? UNKNOWN_TERM : orGiven({kind: 'part', of: whole, name}, given);
  });
}

function orGiven(term: Term, given: Given): Term {
  return (!given.isEmpty && term.kind !== 'constant' && !isHardToSpell(term) && given.valueOf(spell(term))) || term;
}

function callOf(call: Term & {kind: 'call'}, at: Activation): Term {
  const known = askClass(call) ?? callMath(call) ?? callOnText(call);
  if (known) return known;
  if (call.name === 'is_contiguous' && call.args.length === 0 && call.of && isFresh(call.of)) return flag(true);
  const plain = normalise(call);
  if (plain?.kind === 'call' && isSurelyTrue(plain)) return flag(true);
  if (call.of?.kind === 'constant' && typeof call.of.value !== 'string' && !plain) return UNKNOWN_TERM;
  if (plain?.kind === 'operation') return operate(plain.operator, plain.operands);
  // The parts that it has made are new, and a reader may have given them.
  const remake = (term: Term): Term =>
    term.kind === 'part' && term !== call.of && !term.isPacked ? partOf(remake(term.of), term.name, at.given) : term;
  return plain ? remake(plain) : orGiven(makesTensor(call) ? {...call, isPresent: true} : call, at.given);
}

function paramOf(param: Term & {kind: 'param'}, at: Activation): Term {
  const value = argumentOf(param, at);
  return value.kind === 'constant' && value.numbers !== param.numbers && (value.numbers ?? 'unsigned') === 'unsigned'
    ? {...value, numbers: param.numbers}
    : value;
}

function argumentOf(param: Term & {kind: 'param'}, {args, self, given, nameOf}: Activation): Term {
  if (!args) return given.valueOf(param.name) ?? (given.describes(param.name) ? {...param, isPresent: true} : param);
  const passed = param.position < 0 ? self : args[param.position];
  if (passed && isLiteral(passed)) return passed;
  const name = nameOf(param.name, true);
  if (passed && isPlain(passed)) return given.valueOf(name) ?? passed;
  return given.valueOf(name) ?? {...(passed?.kind === 'choice' ? passed : UNKNOWN_TERM), label: name};
}

function compute(term: Term, at: Activation): Term {
  const inner = (part: Term): Term => evaluate(part, at);
  switch (term.kind) {
    case 'param':
      return paramOf(term, at);
    case 'part': {
      const of = inner(term.of);
      const part = partOf(of, term.name, at.given);
      // After `params.steps = ceil(log2(n))`, a test is still told of `params.steps`.
      const isComputed =
        of.kind === 'record' && !part.label && allTerms([part]).some((one) => one.kind === 'call' && !one.of);
      const label = isComputed && inCallersWords(spell(term), at);
      return label ? (at.given.valueOf(label) ?? {...part, label}) : part;
    }
    case 'call': {
      if (isSurelyTrue(term)) return flag(true);
      const args = term.args.map(inner);
      const call = {kind: 'call' as const, name: term.name, args};
      if (term.of) return mapOptions(inner(term.of), (of) => callOf({...call, of}, at));
      // The class of a choice of objects is a choice of classes.
      const [first, ...rest] = args;
      return first?.kind === 'choice' && isClassTest(call) && isOfKnownClass(first)
        ? mapOptions({...first, label: undefined}, (one) => callOf({...call, args: [one, ...rest]}, at))
        : callOf(call, at);
    }
    case 'operation':
      return operate(term.operator, term.operands.map(inner));
    case 'choice':
      return choose(term.options.map(({when, value}) => ({when: when && evaluateTest(when, at), value: inner(value)})));
    case 'record': {
      const fields = Object.fromEntries(Object.entries(term.fields).map(([name, field]) => [name, inner(field)]));
      return {...term, fields, base: term.base && inner(term.base), label: undefined, isWritten: undefined};
    }
    case 'constant':
      return term.value === null && at.isPython ? {...term, isNone: true} : term;
    case 'symbol':
      return term.value === undefined ? orGiven(term, at.given) : term;
    default:
      return term.kind === 'unknown' ? UNKNOWN_TERM : term;
  }
}

/** After `if (n < 0) n = 8;`, a test of `n` is best told by what the caller gave. */
function isWorthTakingApart({options}: Choice): boolean {
  const isShort = (term: Term | undefined): boolean =>
    !!term && !isHardToSpell(term) && spell(term).length < LONGEST_SPELLING / 2;
  return (
    options.every(({value}) => isLiteral(value)) ||
    (options.length === 2 &&
      options.every(({when, value}) => isShort(when) && (isLiteral(value) || value.kind === 'param')))
  );
}

/** Whether a term says less to a reader than the name of its variable, or than the words that it is written in. */
function isPlainerAsLabel(result: Term, {kind, label, isWritten}: Term): boolean {
  if (result.kind === 'part' && isInherited(result.name) && !isHardToSpell(result)) return false;
  if (!isWritten && kind !== 'operation' && kind !== 'choice') return true;
  if (result.kind === 'choice' && !isWritten && isWorthTakingApart(result)) return false;
  const isOpaque = !isWritten && allTerms([result]).some((part) => part.kind === 'unknown' || part.kind === 'call');
  // `a and b` is longer than `a && b`, and can be taken apart.
  const longest = Math.max(LONGEST_SPELLING, label!.length * (isWritten ? 1.5 : 1));
  return isOpaque || isHardToSpell(result) || spell(result).length > longest;
}

const WRITTEN_COMPARISON = /^([A-Za-z_](?:[\w.′[\]]|->|\(-?\d*\))*) ?([<>=!]=|[<>]) ?([\w:.]+|"\w*"|'\w*')$/;

/** `params.size == 8` stays a comparison, of whatever its author calls `params.size`, where no more is known of that. */
function toWrittenComparison(term: Term, at: Activation): Term | undefined {
  const [, subject, operator, written] = WRITTEN_COMPARISON.exec(term.label!) ?? [];
  if (!subject) return undefined;
  const label = normaliseText(subject);
  const right: Term | undefined = /^(0|[1-9]\d*)$/.test(written!)
    ? {kind: 'constant', value: Number(written)}
    : term.kind === 'operation' && term.operator === operator
      ? evaluate(term.operands[1]!, at)
      : undefined;
  if (!right || !isLiteral(right)) return undefined;
  return operate(operator!, [at.given.valueOf(label) ?? {kind: 'unknown', label, isWritten: true}, right]);
}

/** A callee's own words, with the caller's names for its parameters, and a prime on any other name that means something else there. */
function inCallersWords(words: string, {hidden = [], params = [], args}: Activation): string {
  if (!args && hidden.length === 0) return words;
  return words.replace(/(?<![\w."'>])\w+(?![\w′]|=[^=])/g, (word) => {
    const passed = args?.[params.indexOf(word)];
    const name = passed && !isLiteral(passed) && passed.kind !== 'record' && !isHardToSpell(passed) && spell(passed);
    if (name && /^[\w.′]+$/.test(name)) return name;
    return hidden.includes(word) ? `${word}′` : word;
  });
}

export function evaluate(written: Term, at: Activation): Term {
  const words = written.isWritten && inCallersWords(written.label!, at);
  const term = words && words !== written.label ? {...written, label: words} : written;
  const {isWritten} = term;
  const label = isWritten ? term.label : term.label && at.nameOf(term.label);
  const givenForLabel = (): Term | undefined => {
    const given = label ? at.given.valueOf(label) : undefined;
    return given?.kind === 'constant' && term.kind === 'unknown' ? {...given, numbers: given.numbers ?? 'any'} : given;
  };
  // A callee's words may be the caller's too, and mean something else there. So they count only where a reader is shown them.
  const isBorrowed = isWritten && !!at.args;
  const given = !isBorrowed && givenForLabel();
  if (given) return given;
  const computed = isWritten ? toTest(compute(term, at)) : compute(term, at);
  const largest = term.kind === 'operation' && isConnective(term.operator) ? 3 * LARGEST : LARGEST;
  const result = term.kind === 'operation' && allTerms([computed]).length > largest ? UNKNOWN_TERM : computed;
  // After `x = x.contiguous()`, it is still `x` to a reader.
  if (result.kind === 'param' && result.name === term.label) return result;
  if (!label || isLiteral(result) || (isWritten && result.label)) return result;
  const comparison = isWritten && isHardToSpell(result) && toWrittenComparison(term, at);
  if (comparison) return comparison;
  // After `if (mode == AUTO) mode = n > 8;`, that test says more than `mode′`.
  if (
    !isWritten &&
    label !== term.label &&
    isTest(result) &&
    !isHardToSpell(result) &&
    spell(result).length <= LONGEST_SPELLING
  )
    return result;
  return isPlainerAsLabel(result, term) ? (givenForLabel() ?? {...result, label, isWritten}) : result;
}

export function evaluateTest(term: Term, at: Activation): Term {
  const value = evaluate(term, at);
  return value.label ? value : toTest(value);
}

/** A message with the values that are known. The others keep the names that the author has for them. */
export function evaluateMessage(message: Term, at: Activation): string {
  const spellPart = (part: Term): string => {
    const value = evaluate(part, at);
    return spellText(
      value.kind === 'constant' || part.kind === 'param' || (value.kind === 'part' && !isHardToSpell(value))
        ? value
        : part,
    );
  };
  if (message.kind === 'choice' && message.options.length > 0 && evaluate(message, at).kind !== 'constant')
    return spellAlternatives(message.options.map(({value}) => evaluateMessage(value, at)));
  return (message.kind === 'operation' && message.operator === 'join' ? message.operands : [message])
    .map(spellPart)
    .join('');
}
