/** What a function does with the data behind its parameters, from the places that its summary touches. */
import {localBehind} from '../facts/expressions.js';
import type {Param} from '../facts/file.js';
import {isArray, isBasedOn} from '../facts/types.js';
import {holdsElements, leadsToArray, shapeOfField} from '../flow/fields.js';
import {operandsIn} from '../flow/operands.js';
import {eventsOf, TOUCH, type OutsideEvent, type Summary} from '../flow/summary.js';
import {isCalledLikeView} from '../flow/views.js';
import type {Entity} from '../meaning/entity.js';
import {HAS, isField, STEP, type Input, type Root} from '../meaning/inputs.js';
import type {LanguageTraits} from '../meaning/language-traits.js';
import {isSurelyPointer} from '../meaning/pointers.js';
import type {DataShape, Scope} from '../meaning/scope.js';
import {partsOf, type Value} from '../meaning/values.js';
import {agreed, append, groupBy, memoizeWeakly, unique} from '../model/collections.js';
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
function actsAsView(
  user: Scope,
  {name, type, isCaptured}: Param,
  {isView, isOpen, isNumber, rank}: DataShape,
  touches: Touch[],
  scope: Scope = user,
): boolean {
  if (isView || rank || !type || scope.fn.dialect.language.isDynamic) return !!isView;
  const resolved = scope.resolve(type);
  // A region shares a container with its function, also one whose class is not at hand: `values[i] = 0`.
  const isShared = isCaptured && scope.fn.dialect.directives && !isNumber && !resolved.classes;
  if (isShared && touches.some(([[first]]) => first?.step === STEP.element)) return true;
  const operators = scope.resolver.membersOf(resolved, 'operator()');
  // A view's own subscript leads to its elements through a field.
  if (operators.length > 0)
    return (
      operators.some((fn) => scope.resolver.scopeOf(fn).isReference(fn.type)) &&
      touches.some(([steps]) =>
        steps.some((link, i) => i > 0 && isSubscript(link) && holdsElements(steps[i - 1]!) === false),
      )
    );
  // `a[box](i, j)` is an element of one of several views.
  const applied = touches.filter(
    ([[first, second]]) => (first?.step === STEP.element ? second : first)?.step === STEP.application,
  );
  if (applied.length === 0) return false;
  return (
    !isOpen ||
    isBasedOn(type, 'auto') ||
    applied.some(([, bits]) => bits & TOUCH.written) ||
    isCalledLikeView(user, {name, type})
  );
}

/** For a touch that goes on into the fields of an element. What lies behind a pointer in it is no part of that element. */
function withinElement(steps: Input[], bits: number, isRow: boolean): number {
  for (const [i, link] of steps.entries()) {
    if (!isField(link.step)) continue;
    const isLast = i === steps.length - 1;
    const holds = isLast || isSubscript(steps[i + 1]!) ? holdsElements(link) : true;
    // To name an array is not to read it, except that a shader copies what it names and does not subscript.
    if (isLast)
      return holds && (isRow || !link.site?.scope.fn.dialect.isShading)
        ? bits & TOUCH.lost
          ? TOUCH.lent
          : bits & ~TOUCH.read
        : bits & ~TOUCH.lost;
    if (!holds) return holds === false || !(bits & ~TOUCH.read) ? TOUCH.read : TOUCH.lent;
  }
  return bits & ~TOUCH.lost;
}

/** What a touch does to a view whose proxies lead to the data through a field. Its other fields only hold its shape. */
function effectThroughProxies([steps, bits]: Touch, dataField: string, all: Touch[]): number {
  const lent = bits & (TOUCH.lost | TOUCH.lent) ? TOUCH.lent : 0;
  const field = steps.findIndex((link, i) => isField(link.step) && !(steps[i + 1] && isField(steps[i + 1]!.step)));
  if (field >= 0) {
    // The view has one pointer, so `size[0]` is none of its data, even where the declaration of `size` is not at hand.
    const holds = holdsElements(steps[field]!) ?? (field === 0 && steps[0]!.step !== dataField ? true : undefined);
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
  // `view.isAllocated(i)` reads no element.
  if (isView && field === 0 && steps[1]?.step === STEP.application && !(bits & TOUCH.written)) return bits & TOUCH.lent;
  const own = field < 0 ? steps : steps.slice(0, field);
  const depth = own.filter(({step}) => step !== STEP.slice).length;
  // `row = a[i]` reads nothing if `row` is subscripted in turn.
  const isRow =
    !!(bits & TOUCH.read) && stepsAfter(steps, all).some((next) => isSubscript(next) || metadata?.has(next.step));
  if (isView && isRow && field < 0 && depth > 0) return asLent(bits & ~TOUCH.read);
  if (isByReference || (isView ? depth > 0 : rank !== undefined && depth >= rank && rank > 0))
    return withinElement(steps.slice(own.length), bits, isRow);
  if (field >= 0 && depth > 0) return withinElement(steps.slice(field), bits, isRow);
  if (!steps.some(isSubscript))
    return bits & (TOUCH.lost | TOUCH.lent) && (field < 0 || rank === undefined) ? TOUCH.lent : 0;
  if (isView) return bits & ~TOUCH.lost;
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

/** An array that a struct leads to, by the names of the fields on the way. With no access, its data is lost from sight. */
export interface Part {
  path: string[];
  access?: Access;
}

const OPEN_SHAPE: DataShape = {isReference: false, isConst: false, isNumber: false, isOpen: true};

/** The position of the field through which a touch leaves its struct, or -1: `data` in `params.tiles[2].data[i]`. */
function exitOf([steps, bits]: Touch): number {
  return steps.findIndex((link, i) => {
    if (!isField(link.step)) return false;
    const next = steps[i + 1];
    return next
      ? isSubscript(next) && holdsElements(link) !== true
      : !!(bits & (TOUCH.lost | TOUCH.lent)) && leadsToArray(link);
  });
}

const fieldsAmong = (steps: Input[]): string[] => steps.flatMap(({step}) => (isField(step) ? step : []));

/** The arrays that these touches of a struct lead to. */
function partsIn(touches: Touch[], language: LanguageTraits): Part[] {
  const leaving = touches.flatMap((touch) => {
    const exit = exitOf(touch);
    return exit < 0 ? [] : {touch, exit, path: fieldsAmong(touch[0].slice(0, exit + 1))};
  });
  const lost = touches.filter(([steps, bits]) => bits & (TOUCH.lost | TOUCH.lent) && !steps.some(isSubscript));
  return Array.from(groupBy(leaving, ({path}) => `${path}`).values(), (same): Part | undefined => {
    const [{path, exit, touch}] = same as [(typeof same)[number]];
    const own = same.map(({touch: [steps, bits], exit: at}): Touch => [steps.slice(at + 1), bits]);
    const declared = shapeOfField(touch[0][exit]!);
    const isApplied = own.some(([[first]]) => first?.step === STEP.application);
    const shape = declared?.rank || declared?.isView ? declared : {...OPEN_SHAPE, isView: isApplied};
    // What `tma.get_slice(0).partition(tile)(i)` leads to is no element of `get_slice`.
    if (!declared && isApplied && own.some(([steps]) => steps.slice(1).some(isSubscript)))
      return {path: path.slice(0, -1)};
    // What is assigned to is an element, and was no call after all.
    if (!declared && isApplied && own.some(([, bits]) => bits & TOUCH.written))
      return {path, access: own.some(([, bits]) => bits & TOUCH.read) ? 'read-write' : 'write'};
    if (!declared && isApplied && own.some(([, bits]) => bits & TOUCH.lent)) return {path: path.slice(0, -1)};
    const isAround = ([steps]: Touch): boolean =>
      steps.length < path.length && steps.every(({step}, i) => step === path[i]);
    const access = toAccess(own, shape, language, lost.some(isAround));
    return access || own.some((one) => effectOf(one, shape, language, own)) ? {path, access} : undefined;
  }).filter((part) => part !== undefined);
}

/** Past so many pointers in a row, as in a list's `next.next.next`, the arrays are not told apart. */
const DEEPEST_CHAIN = 3;

/** The arrays that are written behind another: `counts` in `model->tally->counts[i]++`, which only reads `tally`. */
function writtenBehind(touches: Touch[], language: LanguageTraits, depth: number = 1): Part[] {
  const leaving = touches.filter(
    (touch) => touch[1] & TOUCH.written && exitOf(touch) >= 0 && !touch[0].some(({step}) => step === STEP.application),
  );
  const pathOf = (touch: Touch): string[] => fieldsAmong(touch[0].slice(0, exitOf(touch) + 1));
  return unique(leaving.map((touch) => pathOf(touch).join('.'))).flatMap((name) => {
    const own = touches.flatMap((touch): Touch[] =>
      pathOf(touch).join('.') === name ? [[touch[0].slice(exitOf(touch) + 1), touch[1]]] : [],
    );
    const further = depth < DEEPEST_CHAIN ? writtenBehind(own, language, depth + 1) : [];
    return [...partsIn(own, language).filter(({access}) => access?.includes('write')), ...further].map(
      ({path, access}) => ({path: [name, ...path], access}),
    );
  });
}

export interface VariableUse {
  variable: Entity;
  isArray: boolean;
  access?: Access;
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
    for (const {value} of stores.values()) if (value.kind === 'record' || isSurelyPointer(value)) this.lose(value);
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
    if (this.partsOf(index).some(({path}) => path.length === 0)) return true;
    // In `Stencil::apply(i, field);`, neither the callee nor the argument's type is known.
    const isOpenCall = ({name, site}: OutsideEvent): boolean =>
      !name && !!site.call.isStatement && site.call.args.some((arg) => localBehind(arg) === index);
    if (shape.isOpen && !this.of(index) && eventsOf(this.summary, 'outside').some(isOpenCall)) return true;
    const isData =
      !!shape.rank || shape.isView || (shape.rank === undefined && touches.some(([steps]) => steps.some(isSubscript)));
    return (
      !!isData &&
      !this.of(index) &&
      touches.some((touch) => effectOf(touch, shape, this.summary.scope.fn.dialect.language, touches) & TOUCH.lent)
    );
  }

  /** The arrays that a parameter leads to through its fields, unless it is a view, whose fields are its own business. */
  partsOf(index: number): Part[] {
    const {isIndex, isVariadic} = this.summary.scope.fn.params![index]!;
    const {language} = this.summary.scope.fn.dialect;
    const isPlain = isIndex || isVariadic || language.isDynamic || this.shapes[index]!.isView;
    return isPlain ? [] : partsIn(this.touchesOf(index), language);
  }

  writtenBehind(index: number): Part[] {
    return writtenBehind(this.touchesOf(index), this.summary.scope.fn.dialect.language);
  }

  /** The arrays that a method's own object leads to through its fields. */
  get ownParts(): Part[] {
    return partsIn(this.ownTouches, this.summary.scope.fn.dialect.language);
  }

  private get ownTouches(): Touch[] {
    return [...this.touches].flatMap(([{kind}, touches]) => (kind === 'this' ? touches : []));
  }

  /** The access to a field of a struct that the parameter is, or points to. */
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
    const all = this.ownTouches;
    const own = this.touchesOfMember(field);
    const isLost = all.some(([steps, bits]) => steps.length === 0 && bits & (TOUCH.lost | TOUCH.lent));
    const scope = resolver.scopeOf(field);
    const shape = scope.shapeOf(field.type);
    // `View values;` is a view if it is used as one, though `View` is a template parameter.
    const isView =
      shape.isView || actsAsView(this.summary.scope, {name: field.name, type: field.type}, shape, own, scope);
    if (own.length === 0 || !(isView || (shape.rank && !isArray(field.type)))) return undefined;
    return {access: toAccess(own, isView ? {...shape, isView, rank: undefined} : shape, fn.dialect.language, isLost)};
  }

  /** What these touches do with a variable or a field itself, or with the data behind it. */
  private useOf(variable: Entity, touches: Touch[]): VariableUse[] {
    const {resolver, fn} = this.summary.scope;
    const {language, isShading} = fn.dialect;
    const shape = resolver.scopeOf(variable).shapeOf(variable.type);
    const isData = !!shape.rank || !!shape.isView;
    const own = isData ? shape : {...shape, isReference: true};
    if (!touches.some((touch) => effectOf(touch, own, language, touches))) return [];
    // A container's data lies behind its fields.
    const parts = isData || isShading ? [] : partsIn(touches, language);
    const direct = toAccess(touches, own, language);
    const access =
      parts.length > 0
        ? mergeAccess([...parts.map((part) => part.access), ...(direct === 'read' ? [] : [direct])])
        : direct;
    return [{variable, isArray: isData || touches.some(([steps]) => steps.some(isSubscript)), access}];
  }

  /** What it does with each global variable that it touches. */
  ofVariables(): VariableUse[] {
    return [...this.touches].flatMap(([root, touches]) =>
      root.kind === 'variable' ? this.useOf(root.variable, touches) : [],
    );
  }

  /** What a method does with a field that is a number or a small array, and so lies inside its own object. */
  ofInlineMember(field: Entity): VariableUse[] {
    return this.useOf(field, this.touchesOfMember(field));
  }

  private touchesOfMember({name}: Entity): Touch[] {
    return this.ownTouches.flatMap(([[first, ...rest], bits]): Touch[] => (first?.step === name ? [[rest, bits]] : []));
  }

  /** The steps to each place that it touches in a parameter. `isElement` if nothing goes on from there. */
  subscriptsOf(index: number): {steps: string[]; isElement: boolean}[] {
    const all = this.touchesOf(index);
    return all.map(([steps, bits]) => ({
      steps: steps.map(({step}) => step),
      isElement: !(bits & TOUCH.lost) && stepsAfter(steps, all).length === 0,
    }));
  }
}

export const accessesIn = memoizeWeakly((summary: Summary): Accesses => new Accesses(summary));

/** What a function's instances do with one array, taken together. */
export function mergeAccess(each: (Access | undefined)[]): Access | undefined {
  const used = unique(each).filter((access) => access !== 'unused');
  if (used.includes('read-write') || (used.includes('read') && used.includes('write'))) return 'read-write';
  // Another instance may use what all of these leave unused.
  return agreed(used);
}
