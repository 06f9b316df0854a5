/** The value of each kind of expression, and the place of each that has one. */
import {ENTER, EXIT, UNKNOWN, type Expr, type NameExpr} from '../facts/expressions.js';
import {anyOf, drift, isTest, isVerdict, mapOptions} from '../meaning/choices.js';
import {binary, connect, format, isText, join, negate, numberOf, soften, textOf, unary} from '../meaning/fold.js';
import {HAS, STEP, subscript} from '../meaning/inputs.js';
import {itemsOf, partOf, stepTo, withEntriesOf, withPart} from '../meaning/parts.js';
import {toReal} from '../meaning/reals.js';
import {isArithmetic} from '../meaning/type.js';
import {
  constant,
  isPack,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  outside,
  recordOf,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {unique} from '../model/collections.js';
import {assign} from './assignments.js';
import {callAt, locateObject} from './calls.js';
import {toClosure} from './closures.js';
import {convert, convertTo} from './conversions.js';
import {escape, forget, spoil} from './escapes.js';
import {withoutChangeable} from './heap.js';
import {noteInstance} from './launches.js';
import {takeItem} from './loops.js';
import {locateLocal, locateMember, locateName, tagBehind} from './names.js';
import {argumentsOf, consume, operandOf} from './operands.js';
import {enter, load, locateElement, noteRead, peek, recallField, temporary} from './places.js';
import {noteStreamed, requireKey} from './refusals.js';
import {callOperator, callSpecial, callUnaryOperator} from './special-methods.js';
import {isNumberOnDevice, labelled, store} from './stores.js';
import type {Walk} from './walk.js';

function fromLiteral({side}: Walk, {type, value, real, isUnsure}: Expr & {op: 'literal'}): Value {
  if (side !== 'device' && Number.isFinite(real) && !isUnsure) return toReal(constant(real!));
  if (type === 'nullptr') return constant(null);
  return value === undefined ? NOT_KNOWN : constant(type === 'bool' ? value !== 0 : value, isUnsure);
}

function sizeOf(walk: Walk, {type, isCount}: Expr & {op: 'sizeof'}): Value {
  const {scope, context} = walk;
  const packed = isCount && type.kind === 'local' ? itemsOf(peek(walk, locateLocal(walk, type.index))) : undefined;
  const size = isCount
    ? (packed ?? scope.resolve(type).args)?.length
    : scope.layoutOf(type, ({expr, isUnsure}, within) =>
        isUnsure ? undefined : numberOf(context.evaluate(expr, within).value),
      )?.bytes;
  return size === undefined ? NOT_KNOWN : constant(size);
}

function listFrom(walk: Walk, {items, keys}: Expr & {op: 'list'}): Value {
  const copy = (item: Operand, isUnsure?: boolean): Operand => {
    consume(walk, item);
    const value = item.value.kind === 'term' && isNumberOnDevice(walk, item.value) ? NOT_KNOWN : item.value;
    // Device code fills its arrays through casts: `*reinterpret_cast<int4*>(values) = in[i];`
    return {...item, value: isUnsure ? spoil(value) : walk.side === 'device' ? soften(value) : value, place: undefined};
  };
  if (!keys) {
    const {args} = argumentsOf(
      walk,
      items.map(({expr}) => expr),
      (i) => items[i]!.text,
    );
    const list = listOf(args.map((item, i) => copy(item, items[i]?.isUnsure)));
    // `[*others, last]` has as many items as `others` makes it.
    return items.some(({expr}) => expr.op === 'spread') ? partOf(list, STEP.slice) : list;
  }
  return items.reduce((record: Value, {expr, text}, i) => {
    const key = keys[i] && walk.evaluate(keys[i]);
    const item = copy(operandOf(walk, expr.op === 'spread' ? expr.of : expr, text));
    if (expr.op === 'spread') return withEntriesOf(record, item.value);
    return withPart(record, [!key ? subscript(i) : walk.language.isDynamic ? stepTo(key) : `${textOf(key)}`], item);
  }, recordOf([]));
}

/** The right operand is evaluated only if the left one leaves the result open. */
function shortCircuit(
  walk: Walk,
  operator: '&&' | '||',
  left: Value,
  evaluateRight: () => Value,
  isTested?: boolean,
): Value {
  let right: Value = NOT_KNOWN;
  const either = walk.branch(left, (holds) => (holds === (operator === '&&') ? (right = evaluateRight()) : left));
  // Python's `size or 256` is one of the two, and no truth value.
  return walk.language.isDynamic && !isTested && !(isTest(left) && isTest(right))
    ? either
    : connect(operator, left, right);
}

/** An expression of which only the truth counts. There, Python's `a and b` is a test whatever its operands are. */
export function evaluateTest(walk: Walk, expr: Expr): Value {
  if (!walk.language.isDynamic) return evaluate(walk, expr);
  if (expr.op === 'unary' && expr.operator === '!') return negate(evaluateTest(walk, expr.of));
  if (expr.op !== 'binary' || (expr.operator !== '&&' && expr.operator !== '||')) return evaluate(walk, expr);
  return shortCircuit(walk, expr.operator, evaluateTest(walk, expr.left), () => evaluateTest(walk, expr.right), true);
}

const isNumberType = (value: Value): value is Value & {kind: 'type'} =>
  value.kind === 'type' && (isArithmetic(value.type) || !!value.type.enumeration);

function operate(walk: Walk, operator: string, left: Value, evaluateRight: () => Value, written?: Expr): Value {
  if (operator === '&&' || operator === '||') return shortCircuit(walk, operator, left, evaluateRight);
  const right = evaluateRight();
  if (operator === ',') return right;
  // The parser can't tell `(Index) -1` from `(count) - 1`.
  if (/^[-+]$/.test(operator) && !walk.language.isDynamic) {
    if (isNumberType(left)) return convertTo(walk, operand(unary(operator, right)), left.type);
    if (isNumberType(right)) return NOT_KNOWN;
  }
  const own = callOperator(walk, operator, {value: left, expr: written}, {value: right});
  if (own) return own;
  if (operator === '%' && isText(left)) return format(left, itemsOf(right)?.map(({value}) => value) ?? [right]);
  const result = binary(operator, left, right);
  // `0u - 1` is a large number, and values do not know their types.
  const mayWrap =
    operator === '-' && walk.side !== 'constant' && !walk.language.isDynamic && (numberOf(result) ?? 0) < 0;
  return mayWrap ? soften(result) : result;
}

function operateOnOne(walk: Walk, {operator, of}: Expr & {op: 'unary'}): Value {
  const value = evaluate(walk, of);
  return callUnaryOperator(walk, operator, {value, expr: of}) ?? unary(operator, value);
}

/** `name << "_f32"` adds to a string stream, and `std::cin >> n` sets its operand. */
function shift(walk: Walk, {operator, left, right}: Expr & {op: 'binary'}): Value {
  const [stream, other] = [operandOf(walk, left), operandOf(walk, right)];
  const isConsole = stream.value.kind === 'outside' && /^(std::)?c(err|out)$/.test(stream.value.name);
  const isGiven = stream.value.kind === 'input' && /^std::o(string)?stream$/.test(stream.type?.()?.name ?? '');
  if (operator === '<<' && (isConsole || isGiven || isText(stream.value))) {
    const isFlush = other.value.kind === 'outside' && /\b(endl|flush)$/.test(other.value.name);
    const value = join([isConsole ? constant('') : stream.value, isFlush ? constant('') : other.value]);
    const holder = (expr: Expr): Expr => (expr.op === 'binary' ? holder(expr.left) : expr);
    const start = holder(left);
    // `std::cerr << "No such size"; exit(1);`
    if (start.op === 'name') walk.printed = {message: value, path: walk.state.path};
    if (start.op === 'call') noteStreamed(walk, start.index, value);
    if (start.op === 'local')
      store(walk, locate(walk, start), {value, text: '', rests: walk.reads && unique(walk.reads)});
    return value;
  }
  const type = operator === '>>' && stream.value.kind !== 'constant' ? stream.type?.() : undefined;
  if (operator === '>>' && stream.value.kind !== 'constant' && !(type && isArithmetic(type)))
    forget(walk, other.place!);
  return binary(operator, stream.value, other.value);
}

/** `solver.*step` is that method with this object. A field that is reached so is not known. */
function bindMember(walk: Walk, {operator, left, right}: Expr & {op: 'binary'}): Value {
  const self = locateObject(walk, {op: 'member', of: left, name: '', arrow: operator === '->*'});
  const member = evaluate(walk, right);
  if (!(member.has & HAS.callable)) escape(walk, self, {name: ''});
  return mapOptions(member, (one) =>
    one.kind === 'function' ? make({...one, self}) : one.kind === 'input' ? one : NOT_KNOWN,
  );
}

/** `(run<Sizes>(), ...)` is evaluated once for each member of its packs. */
function fold(walk: Walk, {operator, of, words}: Expr & {op: 'fold'}): Value {
  const {frame, body} = walk;
  const {scope} = frame;
  const typePacks = words.flatMap((word) =>
    scope.bindings.get(word)?.isPack ? [[word, scope.bindings.get(word)!.args ?? []] as const] : [],
  );
  const slots = words
    .map((word) => body.locals.findLastIndex(({name}) => name === word))
    .flatMap((local) => (local < 0 ? [] : walk.slotOf(local)));
  const packs = slots.map((slot) => [slot, walk.state.locals[slot]] as const).filter(([, held]) => isPack(held?.value));
  const count = typePacks[0]?.[1].length ?? itemsOf(packs[0]?.[1]?.value)?.length;
  if (count === undefined) return drift([walk.evaluate(of)]);
  let result: Value = operator === '&&' || operator === '||' ? constant(operator === '&&') : NOT_KNOWN;
  for (let i = 0; i < count && walk.mayRepeat(); i++) {
    const member = (): Value => {
      frame.scope = scope.with(typePacks.flatMap(([word, types]) => (types[i] ? [[word, types[i]!] as const] : [])));
      for (const [slot, held] of packs) walk.state.locals[slot] = itemsOf(held!.value)?.[i] ?? operand(NOT_KNOWN);
      const value = walk.evaluate(of);
      for (const [slot, held] of packs) walk.state.locals[slot] = held;
      frame.scope = scope;
      return value;
    };
    result = i === 0 ? member() : operate(walk, operator, result, member);
  }
  return result;
}

function comprehend(walk: Walk, {generators, tests, item}: Expr & {op: 'comprehension'}): Value {
  for (const generator of generators) takeItem(walk, generator, operandOf(walk, generator.of.expr, generator.of.text));
  for (const test of tests) walk.evaluate(test);
  return listOf([], 'list', walk.evaluate(item.expr));
}

/** The project's own operator that an expression calls, if any. */
function overloadIn(walk: Walk, expr: Expr): number | undefined {
  const index = 'call' in expr && !walk.frame.calls ? expr.call : undefined;
  const target = index === undefined ? undefined : walk.scope.targetOf(index);
  return target && (target.callees.length > 0 || target.isAmbiguous) ? index : undefined;
}

function choice(walk: Walk, {test, options}: Expr & {op: 'choice'}, take: (option: Expr) => Value): Value {
  if (test) return walk.branch(evaluateTest(walk, test), (holds) => take(options[holds ? 0 : 1]!));
  return anyOf(options.map(take));
}

/** The two ends of Python's `with`. A generator under `@contextmanager` gives what it yields. */
function manage(walk: Walk, {operator, of}: Expr & {op: 'unary'}): Value {
  const value = evaluate(walk, of);
  const isGenerator = value.kind === 'record' && value.form === 'list';
  return callSpecial(walk, {value}, operator) ?? (isGenerator ? partOf(value, STEP.element) : value);
}

export function evaluate(walk: Walk, expr: Expr): Value {
  if (overloadIn(walk, expr) !== undefined) return load(walk, locate(walk, expr));
  switch (expr.op) {
    case 'literal':
      return fromLiteral(walk, expr);
    case 'sizeof':
      return sizeOf(walk, expr);
    case 'unary':
      return expr.operator === '*'
        ? load(walk, locate(walk, expr))
        : expr.operator === '&'
          ? addressIn(walk, expr.of)
          : expr.operator === ENTER || expr.operator === EXIT
            ? manage(walk, expr)
            : operateOnOne(walk, expr);
    case 'binary':
      if (expr.operator === '.*' || expr.operator === '->*') return bindMember(walk, expr);
      if (!walk.language.isDynamic && walk.side === 'host' && (expr.operator === '<<' || expr.operator === '>>'))
        return shift(walk, expr);
      return operate(walk, expr.operator, evaluate(walk, expr.left), () => evaluate(walk, expr.right), expr.left);
    case 'assign':
      return assign(walk, expr);
    case 'choice':
      return choice(walk, expr, (option) => evaluate(walk, option));
    case 'cast': {
      const value = evaluate(walk, expr.of);
      // Whether `dynamic_cast<Flat*>(index)` is null says nothing of `index`, nor of another cast.
      if (expr.mayFail && value.kind === 'input') return anyOf([value, constant(null)]);
      return convert(walk, operand(expr.isNew ? withoutChangeable(walk, value) : value), expr.type);
    }
    case 'list':
      return listFrom(walk, expr);
    case 'lambda':
      return toClosure(walk, expr);
    case 'sequence':
      return expr.parts.map((part) => evaluate(walk, part)).at(-1)!;
    case 'fold':
      return fold(walk, expr);
    case 'format':
      return join(expr.parts.map((part) => evaluate(walk, part)));
    case 'comprehension':
      return comprehend(walk, expr);
    case 'spread':
      return evaluate(walk, expr.of);
    case 'block':
      walk.execute(walk.body.blocks![expr.index]!);
      return NOT_KNOWN;
    case 'slice':
    case 'unknown':
      for (const value of expr.parts?.map((part) => evaluate(walk, part)) ?? [])
        if (value.has & HAS.callable || !walk.language.sharesObjects) escape(walk, value, {name: '', isHarmless: true});
      return NOT_KNOWN;
    case 'member':
      return recallField(walk, load(walk, locate(walk, expr)), expr.name, {
        scope: walk.scope,
        object: walk.frame.calls ? UNKNOWN : expr.of,
      });
    case 'local': {
      const value = load(walk, locate(walk, expr));
      // Where branches meet, a variable holds a choice that no assignment has named.
      const isNameless = value === NOT_KNOWN || (value.kind === 'choice' && !value.label);
      return isNameless ? labelled(walk, value, walk.body.locals[expr.index]!.name) : value;
    }
    default:
      return load(walk, locate(walk, expr));
  }
}

/** `&kernel` is the kernel. */
function addressIn(walk: Walk, of: Expr): Value {
  const place = locate(walk, of);
  noteRead(walk, place);
  return mapOptions(place, (option) =>
    option.kind === 'address' && option.isFixed && option.at?.kind === 'function' ? option.at : option,
  );
}

/** `assigned` is what is about to be stored there. */
function locateIndex(walk: Walk, {of, by}: Expr & {op: 'index'}, assigned?: Operand): Value {
  const start = locate(walk, of);
  const keys = by.map((key) => evaluate(walk, key));
  noteRead(walk, start);
  const key = operand(keys.length === 1 ? keys[0]! : listOf(keys.map((one) => operand(one))));
  const own = callSpecial(
    walk,
    {value: NOT_KNOWN, place: start, expr: of},
    assigned ? 'setitem' : 'getitem',
    assigned ? [key, assigned] : [key],
  );
  if (own) return temporary(own);
  const held = walk.language.isDynamic ? peek(walk, start) : NOT_KNOWN;
  if (of.op === 'name' && keys[0]) requireKey(walk, held, keys[0]);
  // `run = kernel[grid, block]`
  if (held.kind === 'function' || held.kind === 'handle')
    return temporary(
      make({
        kind: 'made',
        name: STEP.element,
        callee: outside(STEP.element, held),
        args: keys.map((key) => operand(key)),
      }),
    );
  // Where arrays are plain pointers, a subscript only reshapes them: `offsets[:, None]`.
  if (walk.side === 'device' && walk.scope.fn.dialect.pointerCalls && held.kind !== 'record') return temporary(held);
  return keys.reduce(
    (place, key, i) =>
      by[i]!.op === 'slice' ? enter(walk, place, STEP.slice) : locateElement(walk, place, key, !!assigned),
    start,
  );
}

function locateNamed(walk: Walk, expr: NameExpr): Value {
  const {place, members = []} = locateName(walk, expr);
  if (expr.args) walk.instanceChoices++;
  if (expr.args && place.kind === 'address' && place.at?.kind === 'function') noteInstance(walk, place.at);
  return members.reduce(
    (object, name) => locateMember(walk, object, name, {scope: walk.scope, object: UNKNOWN}),
    place,
  );
}

/** A reference that a call returns is a place itself. A verdict stays in one piece, and so keeps its name and its conditions. */
function placeOfResult(result: Value): Value {
  if (isVerdict(result)) return temporary(result);
  return mapOptions(result, (one) =>
    one.kind === 'address' && one.isReference ? {...one, isReference: undefined} : temporary(one),
  );
}

export function locate(walk: Walk, expr: Expr, assigned?: Operand): Value {
  const call = expr.op === 'call' ? expr.index : overloadIn(walk, expr);
  if (call !== undefined) return placeOfResult(callAt(walk, call));
  switch (expr.op) {
    case 'local':
      return locateLocal(walk, expr.index);
    case 'name':
      return locateNamed(walk, expr);
    case 'member': {
      const tag = tagBehind(walk, expr);
      const site = {scope: walk.scope, object: walk.frame.calls ? UNKNOWN : expr.of};
      // A property of Python may read any field.
      const field = walk.language.isDynamic ? undefined : expr.name;
      return tag ? temporary(tag) : locateMember(walk, locateObject(walk, expr, field), expr.name, site, assigned);
    }
    case 'index':
      return locateIndex(walk, expr, assigned);
    case 'unary':
      return expr.operator === '*'
        ? enter(walk, locate(walk, expr.of), STEP.referent)
        : temporary(evaluate(walk, expr));
    case 'choice':
      return choice(walk, expr, (option) => locate(walk, option));
    case 'cast':
      return walk.scope.isReference(expr.type) ? locate(walk, expr.of) : temporary(evaluate(walk, expr));
    default:
      return temporary(evaluate(walk, expr));
  }
}
