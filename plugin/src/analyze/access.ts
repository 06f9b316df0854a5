/** What a function does with the data behind its parameters, from the places that its summary touches. */
import type {Param} from '../facts/file.js';
import {isArray, isBasedOn, isReference} from '../facts/types.js';
import {holdsElements} from '../flow/fields.js';
import {operandsIn} from '../flow/operands.js';
import {eventsOf, TOUCH, type Summary} from '../flow/summary.js';
import type {Entity} from '../meaning/entity.js';
import {likenessToPointer} from '../meaning/fold.js';
import {HAS, isField, STEP, type Input, type Root} from '../meaning/inputs.js';
import type {LanguageTraits} from '../meaning/language-traits.js';
import type {DataShape, Scope} from '../meaning/scope.js';
import {partsOf, type Value} from '../meaning/values.js';
import {append, memoizeWeakly} from '../model/collections.js';
import type {Access} from '../model/types.js';

/** A touch of the place that these steps lead to. */
type Touch = [steps: Input[], bits: number];

const isSubscript = ({step}: Input): boolean =>
  step === STEP.element || step === STEP.application || step === STEP.slice;

/** The steps by which other touches go on from the place that these steps lead to. */
function stepsAfter(steps: Input[], all: Touch[]): Input[] {
  return all.flatMap(([longer]) => (longer[steps.length - 1] === steps.at(-1) && longer[steps.length]) || []);
}

/** Whether `a(i, j)` is an element of the parameter, and not the result of calling it. */
function actsAsView(scope: Scope, {type}: Param, {isView, isOpen, rank}: DataShape, touches: Touch[]): boolean {
  if (isView || rank || !type || scope.fn.dialect.language.isDynamic) return !!isView;
  const operators = scope.resolver.membersOf(scope.resolve(type), 'operator()');
  // A view's own subscript leads to its elements through a field.
  if (operators.length > 0)
    return (
      operators.some((fn) => isReference(fn.type)) &&
      touches.some(([steps]) =>
        steps.some((link, i) => i > 0 && isSubscript(link) && holdsElements(steps[i - 1]!) === false),
      )
    );
  // `a[box](i, j)` is an element of one of several views.
  const applied = touches.filter(
    ([[first, second]]) => (first?.step === STEP.element ? second : first)?.step === STEP.application,
  );
  // An `Op op` whose results are only read is more likely a function.
  return applied.length > 0 && (!isOpen || isBasedOn(type, 'auto') || applied.some(([, bits]) => bits & TOUCH.written));
}

/** For a touch that goes on into the fields of an element. What lies behind a pointer in it is no part of that element. */
function withinElement(steps: Input[], bits: number): number {
  for (const [i, link] of steps.entries()) {
    if (!isField(link.step)) continue;
    const isLast = i === steps.length - 1;
    const holds = isLast || isSubscript(steps[i + 1]!) ? holdsElements(link) : true;
    // To name an array is not to read it.
    if (isLast) return holds ? (bits & TOUCH.lost ? TOUCH.lent : bits & ~TOUCH.read) : bits & ~TOUCH.lost;
    if (!holds) return holds === false || !(bits & ~TOUCH.read) ? TOUCH.read : TOUCH.lent;
  }
  return bits & ~TOUCH.lost;
}

/** The same for a view whose proxies lead to the data through a field. Its other fields only hold its shape. */
function effectThroughProxies([steps, bits]: Touch, dataField: string, all: Touch[]): number {
  const lent = bits & (TOUCH.lost | TOUCH.lent) ? TOUCH.lent : 0;
  const field = steps.findIndex((link, i) => isField(link.step) && !(steps[i + 1] && isField(steps[i + 1]!.step)));
  if (field >= 0) {
    const holds = holdsElements(steps[field]!);
    if (field < steps.length - 1) return holds ? 0 : bits & (TOUCH.read | TOUCH.written | TOUCH.lent);
    return holds === false || steps[field]!.step === dataField ? lent : 0;
  }
  // `row = a[i]` reads nothing if `row` is subscripted in turn.
  const isRow = stepsAfter(steps, all).some(isSubscript);
  return steps.length === 0 || isRow ? lent : bits & (TOUCH.read | TOUCH.written | TOUCH.lent);
}

/** What one touch does to the data: `read`, `written`, or `lent` where that is not known. */
function effectOf([steps, bits]: Touch, shape: DataShape, {metadata}: LanguageTraits, all: Touch[]): number {
  const {rank, isReference: isByReference, isView, dataField} = shape;
  if (dataField) return effectThroughProxies([steps, bits], dataField, all);
  const asLent = (own: number): number => (own & TOUCH.lost ? (own & ~TOUCH.lost) | TOUCH.lent : own);
  if (steps.some(({step}) => metadata?.has(step))) return 0;
  if (!isView && steps.some(({step}) => step === STEP.application)) return 0;
  const field = steps.findIndex(({step}) => isField(step));
  const own = field < 0 ? steps : steps.slice(0, field);
  const depth = own.filter(({step}) => step !== STEP.slice).length;
  if (isByReference || (isView ? depth > 0 : rank !== undefined && depth >= rank && rank > 0))
    return withinElement(steps.slice(own.length), bits);
  if (field >= 0 && depth > 0) return withinElement(steps.slice(field), bits);
  if (!steps.some(isSubscript))
    return bits & (TOUCH.lost | TOUCH.lent) && (field < 0 || rank === undefined) ? TOUCH.lent : 0;
  if (isView) return bits & ~TOUCH.lost;
  // `row = a[i]` reads nothing if `row` is subscripted in turn.
  const isRow =
    bits & TOUCH.read && stepsAfter(steps, all).some((next) => isSubscript(next) || metadata?.has(next.step));
  return asLent(isRow ? bits & ~TOUCH.read : bits);
}

function toAccess(touches: Touch[], shape: DataShape, language: LanguageTraits, isLost?: boolean): Access | undefined {
  const effects = touches.reduce(
    (all, touch) => all | effectOf(touch, shape, language, touches),
    isLost ? TOUCH.lent : 0,
  );
  const [isRead, isWritten] = [effects & TOUCH.read, effects & TOUCH.written];
  if (isRead && isWritten) return 'read-write';
  // `a[i] = v` may also read, where the element has its own assignment operator.
  if (effects & TOUCH.lent || (isWritten && shape.hasAssignment && !shape.dataField))
    return shape.isConst && !isWritten ? 'read' : undefined;
  return isWritten ? 'write' : isRead ? 'read' : undefined;
}

/** One function's parameters, as far as their data goes. */
export class Accesses {
  private readonly touches = new Map<Root, Touch[]>();
  private readonly shapes: DataShape[];

  constructor(private readonly summary: Summary) {
    const {scope, inputs, touches, requests, stores} = summary;
    const {params = [], body} = scope.fn;
    for (const [input, bits] of touches) this.add(input, bits);
    this.shapes = params.map((param, i) => {
      const {root} = inputs[i]!;
      const shape = (root as Root & {kind: 'argument'}).shape();
      const isView = !shape.isView && actsAsView(scope, param, shape, this.touches.get(root) ?? []);
      return isView
        ? {...shape, isView, rank: undefined, isReference: false, isConst: false}
        : {...shape, isConst: shape.isConst && !body?.castsConstAway};
    });
    // What is left to its callers may do anything with its arguments, unless it is only a view's subscript.
    for (const {callee, invocation} of requests) {
      const {root} = callee.value.kind === 'input' ? callee.value : {root: undefined};
      const isView = root?.kind === 'argument' && this.shapes[root.position]?.isView;
      for (const {value, place} of operandsIn(invocation)) {
        if (!isView) this.lose(value);
        if (place?.kind === 'address' && place.at?.kind === 'input')
          this.add(place.at, isView || place.isFixed ? TOUCH.read : TOUCH.lent);
      }
    }
    for (const {value} of stores.values())
      if (value.kind === 'record' || likenessToPointer(value) === 3) this.lose(value);
  }

  private add(input: Input, bits: number): void {
    const {root, chain} = input;
    append(this.touches, root, [root.kind === 'argument' && root.isReference ? chain.slice(1) : chain, bits]);
  }

  private lose(value: Value): void {
    if (value.kind === 'input') this.add(value, TOUCH.lost);
    else if (value.kind === 'address' && value.at?.kind === 'input') this.add(value.at, TOUCH.lent);
    else
      for (const part of value.kind === 'term' ? (value.bases ?? []) : value.has & HAS.input ? partsOf(value) : [])
        this.lose(part);
  }

  /** Code that is not read may use any parameter. */
  private get mayHideUses(): boolean {
    const {fn, resolver} = this.summary.scope;
    return (
      eventsOf(this.summary, 'gap').length > 0 ||
      fn.body!.calls.some(({callee}) => callee.op === 'name' && resolver.mayHideCode(callee.name, fn))
    );
  }

  private touchesOf(index: number): Touch[] {
    return this.touches.get(this.summary.inputs[index]!.root) ?? [];
  }

  of(index: number): Access | undefined {
    const {
      scope: {fn},
      named,
    } = this.summary;
    const {isIndex, isVariadic, name} = fn.params![index]!;
    const {language} = fn.dialect;
    if (isIndex || isVariadic || (index === 0 && name === 'self' && language.isDynamic)) return undefined;
    if (!named.has(index) && this.touchesOf(index).length === 0) return this.mayHideUses ? undefined : 'unused';
    const shape = this.shapes[index]!;
    return shape.rank === 0 && !shape.isReference ? undefined : toAccess(this.touchesOf(index), shape, language);
  }

  /** Whether the data behind the parameter goes where it is not followed, so that it has no access. */
  isLost(index: number): boolean {
    const [shape, touches] = [this.shapes[index]!, this.touchesOf(index)];
    const isData =
      !!shape.rank || shape.isView || (shape.rank === undefined && touches.some(([steps]) => steps.some(isSubscript)));
    return (
      !!isData &&
      !this.of(index) &&
      touches.some((touch) => effectOf(touch, shape, this.summary.scope.fn.dialect.language, touches) & TOUCH.lent)
    );
  }

  /** The same for a field of a struct that the parameter is, or points to. */
  ofField(index: number, field: Entity): Access | undefined {
    const {resolver, fn} = this.summary.scope;
    const firstField = (steps: Input[]): number => steps.findIndex(({step}) => isField(step));
    const all = this.touchesOf(index);
    const own = all.flatMap(([steps, bits]): Touch[] =>
      steps[firstField(steps)]?.step === field.name ? [[steps.slice(firstField(steps) + 1), bits]] : [],
    );
    const isLost =
      all.some(([steps, bits]) => firstField(steps) < 0 && bits & (TOUCH.lost | TOUCH.lent)) ||
      eventsOf(this.summary, 'gap').length > 0;
    if (own.length === 0) return isLost ? undefined : 'unused';
    return toAccess(own, resolver.scopeOf(field).shapeOf(field.type), fn.dialect.language, isLost);
  }

  /** What a method does with the data behind a field of its own object. Undefined if it does not touch that field. */
  ofMember(field: Entity): {access?: Access} | undefined {
    const {resolver, fn} = this.summary.scope;
    const all = [...this.touches].flatMap(([{kind}, touches]) => (kind === 'this' ? touches : []));
    const own = all.flatMap(([[first, ...rest], bits]): Touch[] => (first?.step === field.name ? [[rest, bits]] : []));
    const isLost = all.some(([steps, bits]) => steps.length === 0 && bits & (TOUCH.lost | TOUCH.lent));
    const scope = resolver.scopeOf(field);
    const shape = scope.shapeOf(field.type);
    // `View values;` is a view if it is used as one, though `View` is a template parameter.
    const isView = shape.isView || actsAsView(scope, {name: field.name, type: field.type}, shape, own);
    if (own.length === 0 || !(isView || (shape.rank && !isArray(field.type)))) return undefined;
    return {access: toAccess(own, isView ? {...shape, isView, rank: undefined} : shape, fn.dialect.language, isLost)};
  }

  /** The steps to each element that it computes with or assigns to, and whether anything else is done there. */
  subscriptsOf(index: number): {steps: string[]; isElement: boolean}[] {
    const all = this.touchesOf(index);
    return all.map(([steps, bits]) => ({
      steps: steps.map(({step}) => step),
      isElement: !(bits & TOUCH.lost) && stepsAfter(steps, all).length === 0,
    }));
  }
}

export const accessesIn = memoizeWeakly((summary: Summary): Accesses => new Accesses(summary));
