import {outlineOf} from '../../facts/types.js';
import {markedRoleOf} from '../../meaning/entity.js';
import {binary, format, isText, join, soften} from '../../meaning/fold.js';
import {HAS, STEP} from '../../meaning/inputs.js';
import {fieldOf, isObject, itemsOf, partOf, stepTo, withPart} from '../../meaning/parts.js';
import {settingFor} from '../../meaning/tables.js';
import {openType, type Type} from '../../meaning/type.js';
import {
  addressOf,
  constant,
  fromType,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  recordOf,
  type Arguments,
  type Operand,
  type Value,
} from '../../meaning/values.js';
import {passing, swapping} from './forms.js';
import type {LibraryCall, Outcome, Recogniser, Rule} from './recogniser.js';

const LIST = /^std::(vector|array|deque|list|initializer_list|span|(unordered_)?set)$/;
const MAP = /^std::(unordered_)?map$/;
/** These stand for what they are given. */
const HOLDER = /^std::((basic_)?string(_view)?|function|variant|(unique|shared)_ptr|reference_wrapper)$/;
const MEMBERS =
  /^(vector|array|deque|list|(unordered_)?(set|map)|string(_view)?|o?stringstream|function|optional|variant|pair|tuple|(unique|shared)_ptr|make_(shared|unique|pair|tuple)|to_string|(static|dynamic)_pointer_cast|invoke|visit|swap)$/;

const isContainer = ({value, type}: Operand): boolean =>
  (value.kind === 'record' && !isObject(value)) || [LIST, MAP].some((name) => name.test(type?.()?.name ?? ''));

function toPair(first: Operand, second: Operand): Value {
  return recordOf(
    [
      ['first', first],
      ['second', second],
    ],
    {type: {name: 'std::pair', pointers: 0}},
  );
}

function build(
  type: Type,
  {args}: Arguments,
  isBraced: boolean,
  convert: (item: Operand, to?: Type) => Operand,
): Value | undefined {
  const [first, second] = args;
  const [key, mapped] = type.args ?? [];
  // An `optional` that holds 0 is true.
  if (type.name === 'std::optional' && first && !second) return soften(first.value);
  if (HOLDER.test(type.name))
    return first && !second ? first.value : type.name.includes('string') && !first ? constant('') : undefined;
  if (/^std::o?stringstream$/.test(type.name)) return constant('');
  if (type.name === 'std::pair') return second && toPair(convert(first!, key), convert(second, mapped));
  if (type.name === 'std::tuple') return listOf(args.map((item) => convert(item)));
  // `{{a, b}}` has the braces of the container and those of its items.
  const inner = first && !second ? itemsOf(first.value) : undefined;
  if (MAP.test(type.name)) {
    const entries = (inner?.every(({value}) => itemsOf(value)) ? inner : args).map(({value}) => itemsOf(value) ?? []);
    return entries.reduce(
      (all: Value, [name, entry]) => (entry ? withPart(all, [stepTo(name!.value)], convert(entry, mapped)) : all),
      recordOf([]),
    );
  }
  if (!LIST.test(type.name)) return undefined;
  const items = inner && (!key?.classes || inner.every(({value}) => value.kind === 'record')) ? inner : args;
  // `vector<int> v(3)` has three items, which are not known.
  return isBraced || items.every(({value}) => value.has & HAS.callable || value.kind === 'record' || isText(value))
    ? listOf(items.map((item) => convert(item, key)))
    : undefined;
}

function add({object, args}: LibraryCall): Outcome | undefined {
  const last = args.at(-1);
  if (!object || !last || !isContainer(object)) return undefined;
  const isMap = MAP.test(object.type?.()?.name ?? '');
  const [key, entry] = isMap
    ? args.length > 1
      ? args
      : (itemsOf(last.value) ?? [fieldOf(last, 'first'), fieldOf(last, 'second')])
    : [undefined, last];
  return {fills: {place: object.place, step: key ? stepTo(key.value) : STEP.element, value: entry ?? last}};
}

function find({name, object, args: [key]}: LibraryCall): Outcome | undefined {
  if (!object || !isContainer(object)) return undefined;
  const entry =
    (key && settingFor(object.value, key.value)) ?? partOf(object.value, key ? stepTo(key.value) : STEP.element);
  const isPair = /(find|begin)$/.test(name) && MAP.test(object.type?.()?.name ?? '');
  return {
    returns: isPair
      ? toPair(operand(NOT_KNOWN), operand(entry))
      : /(find|begin)$/.test(name)
        ? addressOf(entry, true)
        : entry,
  };
}

function print(skipped: number): Rule {
  return ({args}) => {
    const [pattern, ...values] = args.slice(skipped).map(({value}) => value);
    if (!pattern) return undefined;
    const text = format(pattern, values);
    const buffer = args[0]!.value.kind === 'address' ? args[0]!.value : args[0]!.place;
    return {formats: text, stores: [[buffer, operand(text)]]};
  };
}

function makeObject(call: LibraryCall): Outcome | undefined {
  const [made] = call.templateArgs();
  return made && {calls: {callee: operand(fromType(made.type)), args: call.args}};
}

/** `std::visit(f, v)` calls `f` with each type that the variant may hold. */
function visit({args: [callee, ...variants]}: LibraryCall): Outcome | undefined {
  const alternatives = variants.map((variant) => {
    const type = variant.type?.();
    return type?.name === 'std::variant' && type.args
      ? type.args.map((one): Operand => ({value: NOT_KNOWN, text: '', type: () => one}))
      : [operand(variant.value)];
  });
  const cases = alternatives.reduce(
    (lists: Operand[][], options) => lists.flatMap((list) => options.map((option) => [...list, option])),
    [[]],
  );
  return callee && {callsOneOf: cases.map((args) => ({callee, args}))};
}

/** The position of the first callable argument, if that is a host function by its name. A lambda is followed wherever it is given. */
function namedFunctionIn(args: Operand[]): number {
  const at = args.findIndex(({value}) => value.kind === 'function' || value.kind === 'closure');
  const value = args[at]?.value;
  return value?.kind === 'function' && markedRoleOf(value.overloads[0]!) === 'host' ? at : -1;
}

/** `std::thread(run, n)` calls `run(n)`, and `std::thread(&Solver::run, this, n)` calls a method. */
function callNamed({name, args}: LibraryCall): Outcome | undefined {
  const at = namedFunctionIn(args);
  const callee = args[at];
  if (callee?.value.kind !== 'function') return undefined;
  const {params = []} = callee.value.overloads[0]!;
  const given = name.includes('for_each')
    ? [operand(NOT_KNOWN)]
    : args.slice(Math.max(at + 1, args.length - params.length));
  return {callsInTurn: [{callee, args: given}], returns: NOT_KNOWN};
}

/** What `std::bind(run, _1, 4)` makes calls `run`, with arguments that are not followed. */
function bind({args}: LibraryCall): Outcome | undefined {
  const {value} = args[0] ?? {};
  if (value?.kind !== 'function') return undefined;
  return {returns: make({...value, bound: {args: value.overloads[0]!.params!.map(() => operand(NOT_KNOWN))}})};
}

/** The project's `max(const float* data, int n)` is a reduction, and not the larger of two numbers. */
function takesPointer(callee: Value): boolean {
  return (
    callee.kind === 'function' &&
    callee.overloads.every(({params}) => params?.some(({type}) => type && outlineOf(type).pointers > 0))
  );
}

const extreme: Rule = ({name, callee, args: [a, b, more], isOnDevice}) =>
  b && !more && !takesPointer(callee) && (!isOnDevice || (a!.value.kind === 'constant' && b.value.kind === 'constant'))
    ? {returns: binary(name.slice(-3), a!.value, b.value)}
    : undefined;
const ofObject: Rule = ({object}) =>
  object && (isText(object.value) || object.value.kind !== 'made') ? {returns: object.value} : undefined;

/** The parts of C++'s standard library that kernels and their names pass through. */
export const standardCpp: Recogniser = {
  id: 'standard-cpp',
  isGeneral: true,
  anywhere: [
    [/^(cuda::)?std::invoke$/, ({args: [callee, ...args]}) => callee && {calls: {callee, args}}],
    [
      /^(cuda::)?std::apply$/,
      ({args: [callee, tuple]}) => tuple && {calls: {callee: callee!, args: itemsOf(tuple.value) ?? []}},
    ],
    [/^(cuda::)?std::(c?ref|as_const)$/, passing()],
    [/^(cuda::)?std::swap$/, swapping],
    [/^((cuda::)?std::)?(min|max)$/, extreme],
  ],
  calls: [
    [
      /^std::(to_string|(static|dynamic|reinterpret)_pointer_cast)$/,
      ({name, args: [only]}) => only && {returns: name.endsWith('string') ? join([only.value]) : only.value},
    ],
    [/^std::make_(shared|unique)$/, makeObject],
    [/^std::make_pair$/, ({args: [a, b]}) => b && {returns: toPair(a!, b)}],
    [/^std::(make_tuple|forward_as_tuple)$/, ({args}) => ({returns: listOf(args)})],
    [
      /^std::get$/,
      (call) =>
        call.args[0] && {
          returns: partOf(call.args[0].value, stepTo(fromType(call.templateArgs()[0]?.type ?? openType('')))),
        },
    ],
    [/^std::visit$/, visit],
    [/^std::(j?thread|async|call_once|for_each(_n)?)$/, callNamed],
    [/^std::bind$/, bind],
    [/^(std::)?sprintf$/, print(1)],
    [/^(std::)?(snprintf|sprintf_s)$/, print(2)],
    [
      /^(std::)?strn?cat$/,
      ({args: [to, from]}) => from && {stores: [[to!.place, operand(join([to!.value, from.value]))]]},
    ],
    [
      /^(std::)?(mem(cpy|move|set)|strtok)$/,
      ({args: [to]}) => (to && isText(to.value) ? {stores: [[to.place, operand(NOT_KNOWN)]]} : undefined),
    ],
    [/^(std::)?strn?cpy$/, ({args: [to, from]}) => from && {stores: [[to!.place, from]]}],
    [
      /^(std|fmt)::format$/,
      ({args: [pattern, ...args]}) =>
        pattern && {
          returns: format(
            pattern.value,
            args.map(({value}) => value),
          ),
        },
    ],
    [/^(\.|std::\w+::)(c_str|str|data|get|release|value)$/, ofObject],
    [
      /^(\.|std::\w+::)append$/,
      ({object, args: [part]}) =>
        object && part && isText(object.value)
          ? {stores: [[object.place, operand(join([object.value, part.value]))]]}
          : undefined,
    ],
    [/^std::(unique|shared)_ptr::reset$/, ({object, args: [held]}) => held && {stores: [[object?.place, held]]}],
    [/^(\.|std::\w+::)(push_back|emplace(_back)?|try_emplace|insert(_or_assign)?)$/, add],
    [/^(\.|std::\w+::)(at|find|front|back|begin)$/, find],
    [/^(\.|std::\w+::)(size|length|empty|count|contains|reserve)$/, () => ({returns: NOT_KNOWN})],
    [/^(\.|std::\w+::)c?end$/, () => ({})],
  ],
  namespace: ['std', MEMBERS],
  harmless:
    /printf$|^(assert|exit|abort|mem(cpy|set|cmp)|str\w+|free|[mc]alloc)$|(^|::)(div_?up|ceil_?div|div_?ceil|round_?up)$/i,
  build,
};
