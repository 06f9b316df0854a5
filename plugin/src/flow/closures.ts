/** Lambdas. A lambda's code is walked where it is called, as a part of the walk that calls it. */
import type {Expr, Meanings} from '../facts/expressions.js';
import type {Scope} from '../meaning/scope.js';
import {spread} from '../meaning/type.js';
import {
  fromType,
  isPack,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  type Closure,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {assume} from '../meaning/when.js';
import {BUDGET} from './budget.js';
import {convert} from './conversions.js';
import {escape, forget, lambdaOf, spoil} from './escapes.js';
import {locateLocal} from './names.js';
import {consume, typesOf} from './operands.js';
import {isAtHome, slotAt, temporary} from './places.js';
import {copyOf} from './state.js';
import type {Invocation} from './summary.js';
import {newFrame, type Walk} from './walk.js';

/** The scope inside one copy of what a dispatch macro repeats. */
export function withMeanings(scope: Scope, names: Meanings = []): Scope {
  return names.length === 0 ? scope : scope.with(names.map(([name, meaning]) => [name, scope.resolve(meaning)]));
}

export function toClosure(walk: Walk, {index, names}: Expr & {op: 'lambda'}): Closure {
  const {captures, inits} = walk.body.lambdas![index]!;
  walk.execute(inits.map((local) => ({op: 'declare', local})));
  const [captured, slots] = [new Map<number, Operand>(), new Map<number, number>()];
  for (const {local, isCopied} of captures) {
    locateLocal(walk, local);
    const slot = walk.slotOf(local);
    captured.set(local, walk.state.locals[slot] ?? operand(NOT_KNOWN));
    if (!isCopied) slots.set(local, slot);
  }
  const {frame} = walk;
  const closure = make({
    kind: 'closure',
    scope: withMeanings(frame.scope, names),
    lambda: index,
    captured,
    slots,
    home: frame,
    self: frame.self,
  });
  walk.closures.push(closure);
  return closure;
}

/** Gives a parameter its argument in a frame that is walked as a part of its caller. */
export function bindParameter(walk: Walk, index: number, arg: Operand): void {
  const {type} = walk.body.locals[index]!;
  const isTag = arg.value.kind === 'made' || (arg.value.kind === 'record' && arg.value.fields.size === 0);
  const tag = isTag ? walk.scope.tagOf(index) : undefined;
  const value = tag ? fromType(tag) : arg.value;
  if (!walk.scope.isReference(type)) consume(walk, arg);
  const held = walk.scope.isReference(type)
    ? (!tag && arg.place) || temporary(value)
    : isPack(value)
      ? value
      : convert(walk, {...arg, value}, type);
  walk.state.locals[walk.slotOf(index)] = {value: held, text: '', rests: arg.rests};
}

/** Lets go of a lambda whose code is not walked here. */
function skip(walk: Walk, closure: Closure, invocation: Invocation): Value {
  const {locals} = closure.scope.fn.body!;
  for (const [local, slot] of isAtHome(walk, closure) ? closure.slots : [])
    if (locals[local]!.isAssigned) forget(walk, slotAt(slot));
  for (const {value} of invocation.args)
    if (value.kind !== 'closure') escape(walk, value, {name: '', isHarmless: true});
  return NOT_KNOWN;
}

export function callClosure(walk: Walk, closure: Closure, invocation: Invocation): Value {
  const lambda = lambdaOf(closure);
  const depth = [walk.frame, ...walk.outerFrames].filter((frame) => frame.lambda === lambda).length;
  // Device code launches nothing, so host code has no need to walk it.
  if ((walk.side === 'host' && lambda.markedAs) || depth > 1 || (walk.entered.has(lambda) && !walk.mayRepeat()))
    return skip(walk, closure, invocation);
  if (walk.context.nesting >= BUDGET.depth + BUDGET.depthForConstant) {
    walk.cut(walk.gapAt(invocation.site.call.line, 'lambdas nest too deep'));
    return skip(walk, closure, invocation);
  }
  walk.entered.add(lambda);
  // A lambda that calls itself is walked once more, with any arguments.
  const args =
    depth > 0 ? invocation.args.map((arg) => ({...arg, value: spoil(arg.value), place: undefined})) : invocation.args;
  const explicit = spread(invocation.templateArgs?.flatMap(({type}) => type?.() ?? []) ?? []);
  const bound = closure.scope.bindLambda(lambda, explicit, () => typesOf(invocation));
  const slots = new Map(isAtHome(walk, closure) ? closure.slots : []);
  const frame = newFrame(bound.length > 0 ? closure.scope.with(bound) : closure.scope, {
    slots,
    self: closure.self,
    lambda,
  });
  return walk.within(frame, () => {
    for (const [local, held] of closure.captured) if (!slots.has(local)) walk.state.locals[walk.slotOf(local)] = held;
    lambda.params.forEach((local, i) => {
      const takesRest = i === lambda.params.length - 1 && (lambda.isVariadic ?? false);
      bindParameter(walk, local, takesRest ? operand(listOf(args.slice(i), 'pack')) : (args[i] ?? operand(NOT_KNOWN)));
    });
    walk.execute(lambda.body);
  });
}

/** A lambda that nothing was seen to call may be called from anywhere. */
export function supposeCalls(walk: Walk): void {
  walk.isSupposing = true;
  for (const closure of walk.closures) {
    if (walk.entered.has(lambdaOf(closure))) continue;
    walk.state = {...copyOf(walk.state, assume(undefined, NOT_KNOWN)), path: undefined, isDead: false};
    const isBound = (local: number): boolean => walk.state.locals[closure.slots.get(local)!] !== undefined;
    escape(
      walk,
      {...closure, slots: new Map([...closure.slots].filter(([local]) => isBound(local)))},
      {name: '', isHarmless: true},
    );
  }
}
