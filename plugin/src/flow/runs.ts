/** Lambdas and function objects that a kernel or a library runs on the GPU. */
import {carriedBy} from '../libraries/host-names.js';
import type {Route} from '../libraries/recognisers/recogniser.js';
import {isMarkedForGpu, markedRoleOf, type Entity} from '../meaning/entity.js';
import {Input} from '../meaning/inputs.js';
import {itemsOf} from '../meaning/parts.js';
import {NO_TARGET} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {NOT_KNOWN, operand, type Closure, type Operand, type Value} from '../meaning/values.js';
import {callBlindly, escape, lambdaOf} from './escapes.js';
import {settingsHere} from './launches.js';
import {peek} from './places.js';
import {defer} from './requests.js';
import {forkOnBuild} from './rivals.js';
import {emptySummary, type Invocation} from './summary.js';
import {Walk} from './walk.js';

/** Whether an input may be a lambda or a function object whose type only a caller knows. */
function isLeftToCaller({value, type}: Operand): boolean {
  if (value.kind !== 'input') return false;
  const isParameter = value.root.kind === 'argument' && value.root.takesAnyType && !value.passesField;
  const own = type?.();
  const isLambda = own?.classes?.length === 0 && own.isVague === true;
  return (
    isLambda ||
    (isParameter &&
      (!own ||
        own.isOpen ||
        own.isPack ||
        own.name === 'function' ||
        !!own.classes?.some(({members, bases}) => bases?.length || members?.some(({name}) => name === 'operator()'))))
  );
}

/** What a wrapper's own lambda has captured from its caller, and calls: `[=] __device__ (int i) { body(i); }`. */
function calledCaptures(walk: Walk, closure: Closure): [callee: Operand, isForValue: boolean][] {
  const {locals} = closure.scope.fn.body!;
  const captures = [...closure.captured].map(([local, held]): [number, Operand] => {
    const value = closure.scope.isReference(locals[local]!.type) ? peek(walk, held.value) : held.value;
    return [local, {value, text: locals[local]!.name, type: () => closure.scope.typeOf({op: 'local', index: local})}];
  });
  const foreign = captures.filter(
    ([, held]) =>
      isLeftToCaller(held) ||
      (held.value.kind === 'closure' && held.value.scope.fn !== closure.scope.fn) ||
      itemsOf(held.value)?.some(isLeftToCaller),
  );
  if (foreign.length === 0) return [];
  // Its code is walked as it is written, with an input in the place of each of them.
  const scope = closure.scope.resolver.scopeOf(closure.scope.fn);
  const probe = new Walk(walk.context, emptySummary(scope, 'device'));
  const inputs = foreign.map(
    ([local], position) =>
      new Input({
        kind: 'argument',
        position,
        name: '',
        isReference: false,
        takesAnyType: true,
        shape: () => scope.shapeOf(locals[local]!.type),
      }),
  );
  const captured = new Map(foreign.map(([local], i) => [local, operand(inputs[i]!)]));
  callBlindly(probe, {...closure, scope, captured, slots: new Map(), self: undefined});
  const calls = probe.summary.requests.flatMap(({callee: {value}, invocation}) =>
    value.kind === 'input' && !value.passesField
      ? {callee: value.start, isStatement: invocation.site.call.isStatement}
      : [],
  );
  return foreign.flatMap(([, held], i) => {
    const own = calls.filter(({callee}) => callee === inputs[i]);
    const isForValue = !own.some(({isStatement}) => isStatement);
    return own.length > 0 ? (itemsOf(held.value) ?? [held]).map((one): [Operand, boolean] => [one, isForValue]) : [];
  });
}

/** A lambda with no qualifier runs on the GPU only under some compilers. */
function runLambda(walk: Walk, closure: Closure, invocation: Invocation, route: Route): void {
  const lambda = lambdaOf(closure);
  const {fn} = closure.scope;
  if (walk.language.isDynamic || !fn.lambdaFunctions) return;
  if (!lambda.markedAs && !(route.dialect ?? fn.dialect).takesPlainLambdas)
    return escape(walk, closure, {name: '', isHarmless: true});
  walk.entered.add(lambda);
  walk.emit({kind: 'run', ...walk.occurrenceAt(invocation.site), callable: closure, route, via: invocation.via});
  for (const [captured, isForValue] of calledCaptures(walk, closure))
    walk.apply(captured, {...invocation, route: {...route, isForValue}});
}

export function run(walk: Walk, callable: Operand, invocation: Invocation, given: Route): Value {
  const {value} = callable;
  if (walk.side !== 'host' || markedRoleOf(invocation.site.scope.fn) === 'host-device') return NOT_KNOWN;
  if (isLeftToCaller(callable)) return defer(walk, callable, invocation);
  const route = {...given, settings: settingsHere(walk, given.refine?.(given.settings) ?? given.settings)};
  const emit = (fn: Entity, isAmbiguous?: boolean, type?: Type): void =>
    walk.emit({
      kind: 'run',
      ...walk.occurrenceAt(invocation.site),
      callable: fn,
      type,
      route,
      via: invocation.via,
      isAmbiguous,
    });
  if (value.kind === 'closure') runLambda(walk, value, invocation, route);
  else if (value.kind === 'function')
    value.overloads.forEach((fn) => emit(fn, value.overloads.length > 1 || undefined));
  else if (value.kind === 'address' && value.at?.kind !== 'input')
    walk.apply({...callable, value: peek(walk, value)}, invocation);
  else if (carriedBy(value).length > 0) for (const carried of carriedBy(value)) walk.apply(carried, invocation);
  else {
    const type = (value.kind === 'record' && value.type) || callable.type?.();
    const {callees, isAmbiguous} = type?.classes ? walk.scope.resolver.callOperatorsOf(type, route) : NO_TARGET;
    const operators = callees.filter(
      (fn) =>
        (!route.isForValue || fn.type?.text === 'void') && (isMarkedForGpu(fn) || route.dialect?.infersDeviceCode),
    );
    const runOne = (fn: Entity): Value => (emit(fn, isAmbiguous, type), NOT_KNOWN);
    if (operators.length > 1 && !isAmbiguous) forkOnBuild(walk, operators, runOne);
    else operators.forEach(runOne);
  }
  return NOT_KNOWN;
}
