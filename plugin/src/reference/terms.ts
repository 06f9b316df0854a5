/** The evaluator's values and conditions as plain terms. */
import {UNREAD_TEST} from '../facts/expressions.js';
import {turnsSince, type Path} from '../flow/paths.js';
import {templateArgumentsOf} from '../link/instances.js';
import {DRIFT, isVerdict, shownSizeOf} from '../meaning/choices.js';
import {isField, STEP, type Input} from '../meaning/inputs.js';
import type {Scope} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {NOT_KNOWN, TRUE, type Made, type Value} from '../meaning/values.js';
import {since} from '../meaning/when.js';
import {isConnective} from '../model/arithmetic.js';
import {shortNameOf} from '../model/ids.js';
import {KEYWORD, UNKNOWN_TERM, type Term} from '../model/plans.js';

/** A reader has no use for a longer term, so it goes by its label. */
const LARGEST = 120;

function fromInput({root, parent, step}: Input): Term {
  if (!parent) {
    if (root.kind === 'argument')
      return {kind: 'param', position: root.position, name: root.name, numbers: root.shape().isUnsigned && 'unsigned'};
    if (root.kind === 'this') return {kind: 'param', position: -1, name: 'this'};
    return {kind: 'unknown', label: root.kind === 'variable' ? root.variable.name : root.name};
  }
  const of = fromInput(parent);
  if (step === STEP.referent) return of;
  return isField(step) || /^\[[^:\]]/.test(step) ? {kind: 'part', of, name: step} : UNKNOWN_TERM;
}

function fromCall({name, callee, args, keywords, call}: Made): Term {
  const of = callee.kind === 'outside' && callee.of ? toTerm(callee.of) : undefined;
  // `Tensor::size(1)` would not say whose size it is, so the test keeps its author's words.
  if (!of && call?.callee.op === 'member' && name.includes('::')) return UNKNOWN_TERM;
  const named = keywords?.map(([key, {value}]) => operation(KEYWORD, [{kind: 'symbol', name: key}, toTerm(value)]));
  const given = [...args.map(({value}) => toTerm(value)), ...(named ?? [])];
  // `holds_alternative<int>(v)` and `holds_alternative<float>(v)` are two tests.
  const written = call?.callee.op === 'name' && !name.includes('<') ? call.callee.args : undefined;
  const whole = written?.length ? `${name}<${written.map(({text}) => text).join(', ')}>` : name;
  // Any other keyword would make a long call of a test.
  const isPlain = !keywords?.some(([key]) => !/^(dtype|device)$/.test(key));
  return name && isPlain ? {kind: 'call', of, name: of ? shortNameOf(name) : whole, args: given} : UNKNOWN_TERM;
}

/** Python asks for an object's class with `isinstance` and `type`, and a virtual call goes by it. */
function classOf(type: Type | undefined): {className?: string; hasBases?: boolean} {
  const [own, rival] = type?.classes ?? [];
  if (!own || rival) return {};
  return {className: own.qualified, hasBases: own.bases?.some(({text}) => text !== 'object') || undefined};
}

/** After `options.exact = false` in C++, a callee that is given `options` sees that flag. */
function fromField(value: Value, owner: Type | undefined): Term {
  const isFlag = value.kind === 'constant' && typeof value.value === 'boolean' && !value.name;
  return isFlag && owner?.classes?.[0]?.dialect.language.isDynamic === false
    ? {kind: 'constant', value: value.value}
    : toTerm(value);
}

/** `*count > 0` tests the number, and not the pointer to it. */
function toOperand(value: Value): Term {
  const isPointee =
    value.kind === 'input' &&
    value.step === STEP.referent &&
    !!value.parent?.isArgument &&
    value.root.kind === 'argument' &&
    !value.root.isReference;
  return isPointee && !value.label ? {kind: 'part', of: fromInput(value), name: '[0]'} : toTerm(value);
}

function convert(value: Value): Term {
  switch (value.kind) {
    case 'constant':
      // Another build, or whoever imports the module, may set it otherwise.
      if (value.isStale || (value.isSetting && typeof value.value === 'boolean')) return UNKNOWN_TERM;
      return value.name
        ? {kind: 'symbol', name: value.name, value: Number(value.value)}
        : {kind: 'constant', value: value.value};
    case 'input':
      return fromInput(value);
    case 'type':
      return value.type.isOpen
        ? {kind: 'unknown', label: value.type.text ?? value.type.name}
        : {
            kind: 'symbol',
            name: value.type.name,
            isClass: (!value.type.args && !!classOf(value.type).className) || undefined,
          };
    case 'outside':
      if (/^(NULL|(std|c10|at)::nullopt)$/.test(value.name)) return {kind: 'constant', value: null};
      return value.of
        ? {kind: 'part', of: toTerm(value.of), name: shortNameOf(value.name)}
        : {kind: 'symbol', name: value.name};
    case 'made':
      return fromCall(value);
    case 'address':
      return value.at ? toTerm(value.at) : UNKNOWN_TERM;
    case 'term':
      if (value.operator === DRIFT) return UNKNOWN_TERM;
      if (value.text !== undefined) return {kind: 'unknown', label: value.text, isWritten: true};
      return {kind: 'operation', operator: value.operator, operands: value.operands.map(toOperand)};
    case 'choice':
      return {
        kind: 'choice',
        options: value.options.map(({when, value: option}) => ({when: when && toTerm(when), value: toTerm(option)})),
      };
    case 'record':
      return value.rest
        ? UNKNOWN_TERM
        : {
            kind: 'record',
            fields: Object.fromEntries(
              Array.from(value.fields, ([step, field]) => [step, fromField(field.value, value.type)]),
            ),
            base: value.base && toTerm(value.base),
            isList: value.form && true,
            ...classOf(value.type),
          };
    default:
      return UNKNOWN_TERM;
  }
}

export function toTerm(value: Value): Term {
  // A struct is passed on whole, and its fields are small. So are the parts of `a && b`.
  const isWhole = value.kind === 'record' || (value.kind === 'term' && isConnective(value.operator));
  const fits = value.size <= (isWhole ? 10 * LARGEST : LARGEST) || isVerdict(value) || shownSizeOf(value) <= LARGEST;
  const term = fits ? convert(value) : UNKNOWN_TERM;
  return value.label ? {...term, label: value.label.name} : term;
}

const SIGNS: Record<string, string> = {'&&': 'and', '||': 'or', '<=': '≤', '>=': '≥', '!=': '≠'};

/** A reader is told `a and b ≤ 8`, whether a test keeps its words or not. */
function withSigns(text: string): string {
  return text
    .replace(/ ([=!])= (NULL|nullptr)\b/g, (_, sign: string) => (sign === '=' ? ' is none' : ' is not none'))
    .replace(
      /"[^"]*"|'[^']*'| ?(&&|\|\|) ?| ([<>!]=) |(?<=\bis (?:not )?)None\b/g,
      (all, connective?: string, sign?: string) =>
        all === 'None' ? 'none' : (connective ?? sign) ? ` ${SIGNS[connective ?? sign!]} ` : all,
    );
}

/** A test keeps the words that it is written in, for where its terms say too little or too much. */
export function toTest(value: Value, text: string | undefined): Term {
  if (text === UNREAD_TEST) return UNKNOWN_TERM;
  const term = toTerm(value);
  return text && !term.label ? {...term, label: withSigns(text), isWritten: true} : term;
}

const operation = (operator: string, operands: Term[]): Term =>
  operands.length === 1 && operator !== '!' ? operands[0]! : {kind: 'operation', operator, operands};

/** `T == float && Width == 64` */
export function toInstanceTest(scope: Scope): Term | undefined {
  const names = scope.resolver.argumentsOf(scope.fn, scope.bindings).map(([name]) => name);
  const tests = templateArgumentsOf(scope).flatMap(({text, value, isOpen}, i) => {
    const own: Term = `${value}` === text ? {kind: 'constant', value: value!} : {kind: 'symbol', name: text, value};
    return isOpen || !names[i] ? [] : operation('==', [{kind: 'unknown', label: names[i]}, own]);
  });
  return tests.length > 0 ? operation('&&', tests) : undefined;
}

/** When a turn of a path is taken. Undefined if that is not known. */
export function conditionOf(turn: NonNullable<Path>): Term | undefined {
  if (turn.kind === 'loop' || turn.kind === 'try') return undefined;
  if (turn.kind === 'any') {
    const each = turn.paths.map((path) => turnsSince(path, turn.outer).map((own) => conditionOf(own) ?? UNKNOWN_TERM));
    return operation(
      '||',
      each.map((tests) => operation('&&', tests)),
    );
  }
  const {test, holds = true, text} = turn;
  const value = test ?? since(turn.when, turn.start);
  const term = toTest(value === TRUE ? NOT_KNOWN : value, text);
  if (term.kind === 'unknown' && !term.label) return undefined;
  return test && !holds ? operation('!', [term]) : term;
}
