import {effectsNamed, isArrayQuery} from '../../libraries/device-names.js';
import type {Touch} from '../../facts/body.js';
import {externalOf, type Entity} from '../../languages/program.js';
import {agreed} from '../../model/collections.js';
import {Effects, EFFECTS_BY_NAME, isElement, isSubscripted, reachesData, type Subject} from './effects.js';
import {paramIndexOf} from './touches.js';

/** A touch that hands the data to a call. The object of a method is argument -1, and keyword arguments go by name. */
type Passed = Touch & {use: {call: number; arg: number | string}};

/** What is known of a callee's parameter. */
export interface Callees {
  subjectOf(fn: Entity, param: number): Subject;
  effectsOf(fn: Entity, param: number): number;
}

const OBJECT = -1;
/** The keywords under which libraries take the data that their first parameter takes: `tl.load(pointer=p)`. */
const FIRST_PARAMETERS = /^(pointer|ref|ary)$/;
/** Methods that only convert an element: `x[i].to(tl.float32)`. */
const CONVERSIONS = /^(astype|to|conjugate)$/;

/** For a function outside the project, whose effects the dialect's table may list. */
function effectsOfLibraryCall(subject: Subject, touch: Passed): number {
  const {fn} = subject;
  const {call: index, arg} = touch.use;
  const {callee, args} = fn.body!.calls[index]!;
  const name = externalOf(fn, index) ?? '';
  const listed = effectsNamed(fn.dialect)(name, args.length);
  if (!listed) {
    const isConverted = arg === OBJECT && touch.depth > 0 && 'name' in callee && CONVERSIONS.test(callee.name);
    return isConverted ? Effects.read : Effects.unknown;
  }
  // A method's object stands where a function has its first argument.
  const position =
    typeof arg === 'number' ? arg + Number(callee.op === 'member') : FIRST_PARAMETERS.test(arg) ? 0 : Infinity;
  const effect = listed[position] ?? listed.at(-1)!;
  // In `memset(p->data + 1, 0, n)`, the field may be an array in `*p`, or may point elsewhere.
  if (touch.viaField && touch.isComputed && effect !== 'read') return Effects.unknown;
  // `float(n)` takes the parameter itself, where `__ldg(p)` reads what it points to.
  const takesValue =
    effect === 'read' &&
    listed.length === 1 &&
    touch.depth === 0 &&
    !isElement(subject, touch) &&
    !/(\b|_)ld|load/.test(name);
  if (!takesValue) return EFFECTS_BY_NAME[effect];
  // A pointer that becomes a number can become a pointer again.
  return subject.rank && fn.dialect.language.hasReferences ? Effects.unknown : Effects.none;
}

/** For one function of the project that the call may reach. */
function effectsOfCallee(subject: Subject, touch: Passed, callee: Entity, callees: Callees): number {
  const {call: index, arg} = touch.use;
  const isOfElement = isElement(subject, touch);
  if (arg === OBJECT) return callee.isConstMethod && isOfElement ? Effects.read : Effects.unknown;
  const position = paramIndexOf(callee, arg);
  if (!callee.params?.[position] || callee.params[position].isCaptured) return Effects.unknown;
  const param = callees.subjectOf(callee, position);

  // `square(a[i])` copies an element. `log(a)` into an integer parameter loses track of the pointer.
  const isCopied =
    !param.isReference &&
    !param.isView &&
    (param.rank === 0 || (param.rank === undefined && isOfElement && !touch.viaField));
  if (isCopied) return reachesData(subject, touch) ? Effects.read : subject.rank ? Effects.unknown : Effects.none;

  const inner = callees.effectsOf(callee, position);
  // Whatever a callee does with a `const float*`, it only reads.
  let effects = inner & Effects.unknown && param.isConst ? Effects.read : inner & ~Effects.returned;
  // In `clear(rows[i].data)`, the field may be a pointer, and then what is written lies outside `rows`.
  if (touch.viaField && isOfElement && !param.isReference && effects & Effects.written) effects = Effects.unknown;
  // With no types on either side, a callee that only computes with `a[i]` reads it.
  if (isSubscripted(subject, touch) && subject.rank === undefined && param.rank === undefined && inner === Effects.used)
    effects |= Effects.read;
  // After `float* row = row_of(a, i)`, anything may be done through the result.
  if (inner & Effects.returned && !subject.fn.body!.calls[index]!.isDiscarded) effects |= Effects.unknown;
  return effects;
}

/** What a call does with the data that it is handed. */
export function effectsOfCall(subject: Subject, touch: Passed, callees: Callees): number {
  const {fn} = subject;
  const {callee} = fn.body!.calls[touch.use.call]!;
  // What becomes of `a(i, j)` is a touch of its own, and `a.extent(0)` touches no element.
  const isOfView = subject.isView && touch.use.arg === OBJECT && !touch.ofView;
  if (isOfView && (callee.op !== 'member' || isArrayQuery(callee.name))) return Effects.none;
  // `f(a[i] + 1)` passes a number, which no callee can write through.
  const isNumber = (touch.isComputed && !touch.viaField) || fn.dialect.language.hasNumericElements;
  if (isNumber && isElement(subject, touch)) return Effects.read;
  const target = fn.targets![touch.use.call]!;
  if (target.callees.length === 0) return effectsOfLibraryCall(subject, touch);
  const each = target.callees.map((callee) => effectsOfCallee(subject, touch, callee, callees));
  // Rival overloads must agree. The forms of one function under `#if` all count.
  return target.isAmbiguous ? (agreed(each) ?? Effects.unknown) : each.reduce((a, b) => a | b);
}
