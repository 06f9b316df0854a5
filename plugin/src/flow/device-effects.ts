/** What library functions and views do with the data that device code gives them. */
import {effectsNamed, isArrayQuery, isArrayType, isSlicing, isViewCall} from '../libraries/device-names.js';
import {anyOf, basesOf, drift} from '../meaning/choices.js';
import type {Effect} from '../meaning/dialect.js';
import type {Entity} from '../meaning/entity.js';
import {HAS, STEP, type Input} from '../meaning/inputs.js';
import {partOf} from '../meaning/parts.js';
import {isSurelyPointer} from '../meaning/pointers.js';
import {addressOf, NOT_KNOWN, type Operand, type Value} from '../meaning/values.js';
import {shortNameOf} from '../model/ids.js';
import {escape, forget} from './escapes.js';
import {consume} from './operands.js';
import {enter, pointeeOf, touch} from './places.js';
import {TOUCH, type Invocation} from './summary.js';
import type {Walk} from './walk.js';

/** The keywords under which libraries take the data that their first parameter takes: `tl.load(pointer=p)`. */
const FIRST_PARAMETERS = /^(pointer|ref|ary|base)$/;
/** Methods that only convert an element: `x[i].astype(float32)`. */
const CONVERSIONS = /[.:](astype|to|conjugate)$/;

/** Methods that only ask about their object: `pack.isAllocated(i)`. */
const QUESTION = /^([iI]s|[hH]as|[nN]um)[A-Z_]|^[gG]et\w*(Size|Dim|Bound|Count|Extent|_size|_dim|_count)s?$/;

function isView({type}: Operand, {dialect}: Entity): boolean {
  const name = type?.()?.name;
  return name !== undefined && isArrayType(dialect)(name);
}

/** Whether it is a view of the project's own, or a proxy that subscripts of one have given. */
function isInOwnView(value: Value): boolean {
  const isIn = (base: Value): boolean =>
    base.kind === 'input' && base.root.kind === 'argument' && !!base.root.shape().dataField && !base.passesField;
  const bases = basesOf(value);
  return bases.length > 0 && bases.every(isIn);
}

/** Whether a call is `a(i, j)` or `a[i]` on a known kind of view. */
export function isViewAccess(walk: Walk, object: Operand, operator: Entity | undefined, {via}: Invocation): boolean {
  return (
    !via &&
    (!operator || /^operator(\(\)|\[\])$/.test(operator.name)) &&
    ((object.value.kind === 'input' && isView(object, walk.scope.fn)) || isInOwnView(object.value))
  );
}

export function elementOfView(walk: Walk, {value}: Operand, {args}: Invocation): Value {
  for (const arg of args) consume(walk, arg);
  return isSlicing(args) ? value : {...addressOf(partOf(value, STEP.element)), isReference: true};
}

function affect(walk: Walk, arg: Operand, effect: Effect, takesValue: boolean): void {
  const {value, place} = arg;
  if (effect === 'inspect') return;
  if (effect !== 'write') consume(walk, arg);
  if (effect === 'unknown' || value.kind === 'closure') {
    escape(walk, value, {name: ''});
    // The callee may take its argument by reference.
    const isLent = !walk.language.sharesObjects && place && (value.kind !== 'input' || value.depth > 0);
    return isLent ? forget(walk, place) : undefined;
  }
  // `float(n)` takes the parameter itself, where `__ldg(p)` reads what it points to.
  if (takesValue || effect === 'value')
    return isSurelyPointer(value) && !walk.language.sharesObjects ? escape(walk, value, {name: ''}) : undefined;
  const target =
    value.kind === 'constant' || value.kind === 'unknown' || value.kind === 'record'
      ? place
      : pointeeOf(walk, value, STEP.element);
  if (effect !== 'write' && target) touch(walk, target, TOUCH.read);
  if (effect !== 'read' && target) forget(walk, target, TOUCH.written);
}

/** A part of a view stands for the whole of it. That of a local array points into that array. */
function viewOf(walk: Walk, {value, place}: Operand): Value {
  if (value.kind === 'record' && !value.has) return place ? enter(walk, place, STEP.element) : NOT_KNOWN;
  return value.kind === 'input' || value.kind === 'address' ? value : drift([value]);
}

/** With the type of `set` open, `set.values(i)` is an element of a view, unless the project has a method of that name. */
function applyOpenMethod(walk: Walk, object: Input, name: string, {args, site}: Invocation): Value {
  const isMethod = site.call.isStatement ?? (walk.context.hasFunction(name) && !QUESTION.test(name));
  const mayChange = isMethod || args.some(({value}) => isSurelyPointer(value) || value.has & HAS.callable);
  for (const arg of args) affect(walk, arg, mayChange ? 'unknown' : 'read', true);
  const element = addressOf(object.child(name).child(STEP.application));
  if (!mayChange && QUESTION.test(name)) return NOT_KNOWN;
  if (mayChange) touch(walk, element, TOUCH.lent);
  return {...element, isReference: true};
}

/** Applies the dialect's table of effects. Returns a pointer, for a call that makes one from another. */
export function applyEffects(walk: Walk, name: string, invocation: Invocation): Value | undefined {
  const {object, args, keywords = []} = invocation;
  const {fn} = walk.scope;
  const positional = object ? [object, ...args] : args;
  const first = positional[0] ?? keywords.find(([keyword]) => FIRST_PARAMETERS.test(keyword))?.[1];
  if (fn.dialect.pointerCalls?.test(name)) return first && drift([first.value]);
  if (first && isViewCall(fn.dialect)(name)) {
    for (const arg of positional.slice(1)) consume(walk, arg);
    return viewOf(walk, first);
  }
  const isOpenMethod =
    object?.value.kind === 'input' && name.startsWith('.') && args.length > 0 && !fn.dialect.language.isDynamic;
  if (isOpenMethod && !effectsNamed(fn.dialect)(name) && !isArrayQuery(name.slice(1)))
    return applyOpenMethod(walk, object.value as Input, name.slice(1), invocation);
  const isQuery = object && isArrayQuery(shortNameOf(name)) && isView(object, fn);
  const isConversion = object?.value.kind === 'input' && object.value.depth > 0 && CONVERSIONS.test(name);
  const listed: Effect[] =
    (isQuery ? ['inspect'] : undefined) ??
    effectsNamed(fn.dialect)(name, args.length) ??
    (isConversion ? ['read'] : ['unknown']);
  // `sqrt(x)` takes its argument as it is, where `__ldg(p)` and `tl.load(p)` read what theirs points to.
  const takesValues = listed.length === 1 && listed[0] === 'read' && !/(\b|_)ld|load/.test(name);
  positional.forEach((arg, i) => affect(walk, arg, listed[i] ?? listed.at(-1)!, takesValues));
  for (const [keyword, arg] of keywords)
    affect(walk, arg, FIRST_PARAMETERS.test(keyword) ? listed[0]! : listed.at(-1)!, takesValues);
  return undefined;
}

/** A proxy's `operator=` and `operator+=` change the element that it stands for. Undefined for any other call. */
export function assignThroughProxy(
  walk: Walk,
  {value}: Operand,
  {name}: Entity,
  {args}: Invocation,
): Value | undefined {
  if (!/^operator[-+*/|&^]?=$/.test(name) || (value.kind === 'input' && value.isArgument) || !isInOwnView(value))
    return undefined;
  for (const arg of args) consume(walk, arg);
  touch(walk, addressOf(anyOf(basesOf(value))), name === 'operator=' ? TOUCH.written : TOUCH.read | TOUCH.written);
  return NOT_KNOWN;
}
