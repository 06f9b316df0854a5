/** Declarations and assignments. */
import type {Local} from '../facts/body.js';
import {isPure, localBehind, type Expr, type Snippet, type TypeRef} from '../facts/expressions.js';
import {isArray} from '../facts/types.js';
import {mapOptions} from '../meaning/choices.js';
import {isConstructor} from '../meaning/entity.js';
import {binary} from '../meaning/fold.js';
import {STEP, subscript} from '../meaning/inputs.js';
import {isObject, itemsOf, partOf} from '../meaning/parts.js';
import type {Type} from '../meaning/type.js';
import {
  isUnknown,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  partsOf,
  type Definition,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {unique} from '../model/collections.js';
import {callAssignmentOperator} from './assignment-operators.js';
import {areAllDefaulted, initializeField, makeParts} from './construction.js';
import {convert, convertTo} from './conversions.js';
import {noteDestructor} from './destruction.js';
import {escape, spoil} from './escapes.js';
import {callImplicitly} from './implicit-calls.js';
import {copyOfSnippet, operandOf} from './operands.js';
import {FIRST, load, recall, slotAt} from './places.js';
import {callOperator} from './special-methods.js';
import {define, essenceOf} from './stores.js';
import type {Walk} from './walk.js';

/** A pointer to a local array leads to that array, and is no copy of it. */
function decay(walk: Walk, {expr}: Snippet, given: Operand): Value | undefined {
  return expr.op === 'local' &&
    isArray(walk.body.locals[expr.index]!.type) &&
    expr.index >= (walk.scope.fn.params?.length ?? 0) &&
    given.value.kind !== 'input'
    ? slotAt(walk.slotOf(expr.index), [FIRST])
    : undefined;
}

function valueFor(walk: Walk, snippet: Snippet, type: TypeRef | undefined): Operand {
  const own = copyOfSnippet(walk, snippet);
  // An element of a typed array is copied, where a row of one is shared.
  if (walk.side === 'device' && walk.language.sharesObjects && own.value.kind === 'input' && own.value.depth > 0)
    return {...own, value: essenceOf(own.value)};
  return {...own, value: decay(walk, snippet, own) ?? convert(walk, own, type)};
}

function declareEmpty(walk: Walk, slot: number, {space}: Local): void {
  walk.declaredEmpty.add(slot);
  walk.state.locals[slot] = space ? operand(NOT_KNOWN) : undefined;
}

/** `cl_kernel next;` reads as a call of a constructor. It is none if the variable is only set later. */
function isLeftEmpty({body}: Walk, {init, isAssigned, isStatic}: Local): boolean {
  const call = init?.expr.op === 'call' && isAssigned && !isStatic ? body.calls[init.expr.index] : undefined;
  return !!call?.isImplicit && call.args.length === 0;
}

export function declare(walk: Walk, index: number): void {
  const local = walk.body.locals[index]!;
  const {name, init, type, line, space, isStatic, isAssigned} = local;
  const slot = walk.slotOf(index);
  if (space === 'shared') walk.emit({kind: 'allocation', local, scope: walk.scope});
  // Other threads change a shared variable too.
  if (space ?? /\bvolatile\b/.test(type?.text ?? '')) walk.lent.add(slot);
  else walk.lent.delete(slot);
  if (!init) return declareEmpty(walk, slot, local);
  const own = walk.scope.isReference(type) ? operandOf(walk, init.expr, init.text) : valueFor(walk, init, type);
  if ((own.value.kind === 'made' || isUnknown(own.value)) && isLeftEmpty(walk, local))
    return declareEmpty(walk, slot, local);
  noteDestructor(walk, local);
  // A static variable may have any value that an earlier call left in it.
  const value = walk.scope.isReference(type) ? own.place! : isStatic && isAssigned ? spoil(own.value) : own.value;
  define(walk, slotAt(slot), name, {...own, value}, line, {isLiteral: init.expr.op === 'literal'});
  // Each template argument that names it would otherwise work it out again.
  const isSettled = local.isConstexpr
    ? value.kind === 'constant' || (walk.side === 'constant' && !value.has)
    : local.isConstant && value.kind === 'constant' && walk.outerFrames.length === 0 && !walk.state.when;
  if (isSettled && !walk.state.isDead) walk.context.known.localsIn(walk.scope).set(local, walk.state.locals[slot]!);
}

function nameOf(walk: Walk, target: Expr): string {
  return walk.body.locals[localBehind(target) ?? -1]?.name ?? '';
}

/** Assigns to a variable or a part of one, or unpacks the value into several. */
export function assignTo(walk: Walk, target: Expr, given: Operand, line: number, more?: Partial<Definition>): void {
  if (target.op === 'spread') return assignTo(walk, target.of, operand(listOf([], 'list', given.value)), line);
  if (target.op !== 'list') return define(walk, walk.locate(target, given), nameOf(walk, target), given, line, more);
  const {value} = given;
  const isShifted = target.items.some(({expr}) => expr.op === 'spread');
  const own =
    value.kind === 'record' && !value.rest && !isShifted && value.fields.size === target.items.length
      ? [...value.fields.values()]
      : undefined;
  target.items.forEach(({expr}, i) => {
    const step = isShifted || walk.side === 'device' ? STEP.element : subscript(i);
    // `auto [kernel, threads] = choose();` takes the fields of each struct that it may be.
    const partIn = (one: Value): Value =>
      isObject(one) && !walk.language.isDynamic ? (partsOf(one)[i] ?? NOT_KNOWN) : partOf(one, step);
    const part = recall(walk, mapOptions(value, partIn));
    assignTo(walk, expr, own?.[i] ?? {value: part, text: '', rests: given.rests}, line);
  });
}

/** A constructor's `Base(n)` reads as an assignment to `Base`. */
function initialiseBase(walk: Walk, target: Expr, {value, text}: Operand, line: number): boolean {
  const {fn} = walk.scope;
  const meaning = target.op === 'name' && isConstructor(fn) ? walk.scope.meaningOf(target) : undefined;
  if (meaning?.kind !== 'type' || !meaning.type.classes || !walk.frame.self) return false;
  const overloads = walk.scope.resolver.constructorsOf(meaning.type);
  const args = itemsOf(value) ?? [{value, text}];
  const callee = make({kind: 'function', overloads, self: walk.frame.self, outer: meaning.type});
  if (overloads.length > 0) callImplicitly(walk, callee, args, line, target);
  else escape(walk, value, {name: ''});
  if (areAllDefaulted(overloads)) makeParts(walk, meaning.type, args, line);
  return true;
}

function typeOfTarget(walk: Walk, target: Expr, value: Value): Type | undefined {
  return value.kind === 'record' && !value.type && !walk.language.isDynamic && target.op !== 'list'
    ? walk.scope.typeOf(target)
    : undefined;
}

/** In `rows, width, groups = *x.shape, n`, the targets say how many items `x.shape` has. */
function withSpreadCounted(written: Snippet, target: Expr): Snippet {
  const {expr} = written;
  if (expr.op !== 'list' || target.op !== 'list') return written;
  const [spread, second] = [...expr.items, ...target.items].filter((item) => item.expr.op === 'spread');
  const at = expr.items.indexOf(spread!);
  if (second || at < 0 || spread!.expr.op !== 'spread' || !isPure(spread!.expr)) return written;
  const {of} = spread!.expr;
  const items = Array.from({length: target.items.length - expr.items.length + 1}, (_, value): Snippet => ({
    expr: {op: 'index', of, by: [{op: 'literal', type: 'int', value}]},
    text: '',
  }));
  return {...written, expr: {...expr, items: expr.items.toSpliced(at, 1, ...items)}};
}

export function assign(walk: Walk, assignment: Expr & {op: 'assign'}): Value {
  const {operator, target, value: written, line, isPostfix} = assignment;
  const declared = target.op === 'local' ? walk.body.locals[target.index]!.type : undefined;
  if (operator === '=') {
    const own = valueFor(walk, withSpreadCounted(written, target), declared);
    if (initialiseBase(walk, target, own, line)) return NOT_KNOWN;
    if (callAssignmentOperator(walk, assignment, own)) return own.value;
    const type = typeOfTarget(walk, target, own.value);
    const value = initializeField(walk, assignment, own) ?? (type && convertTo(walk, own, type));
    assignTo(walk, target, value ? {...own, value} : own, line, {isLiteral: written.expr.op === 'literal'});
    return own.value;
  }
  const [own, place] = [copyOfSnippet(walk, written), walk.locate(target)];
  const [start, name, sign] = [walk.reads?.length, nameOf(walk, target), operator.slice(0, -1)];
  const before = load(walk, place);
  const result =
    callOperator(walk, sign, {value: before, place, expr: target}, own, true) ?? binary(sign, before, own.value);
  const value = convert(walk, operand(result), declared);
  // `n *= 2` is no definition that could stand by itself.
  const step: Definition = {
    name,
    text: own.text && `${name} ${sign} ${own.text}`,
    line,
    within: walk.scope.fn,
    rests: unique([...(walk.reads?.slice(start) ?? []), ...(own.rests ?? [])]),
  };
  const changed = {value, text: '', rests: [step]};
  // In Python, `table[i] += 1` calls `__setitem__` too, and `layer.size += 1` calls a property's setter.
  const isByMethod = walk.language.isDynamic && walk.side === 'host' && target.op !== 'local' && isPure(target);
  define(
    walk,
    isByMethod && place.kind === 'address' && place.isFixed ? walk.locate(target, changed) : place,
    name,
    changed,
    line,
  );
  return isPostfix ? before : value;
}
