import {hasStatement, type Call} from '../facts/body.js';
import {isMutableReference, namesIn} from '../facts/types.js';
import {isConstructor, isGeneric, markedRoleOf, type Entity} from '../meaning/entity.js';
import {HAS} from '../meaning/inputs.js';
import type {Resolver, Scope, Selection} from '../meaning/scope.js';
import {isConcrete, isSettled, NO_BINDINGS} from '../meaning/type.js';
import type {Value} from '../meaning/values.js';
import {memoizeWeakly} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {operandsIn} from './operands.js';
import {peek} from './places.js';
import {isStandalone} from './standalone.js';
import type {Given} from './substitution.js';
import type {Invocation} from './summary.js';
import {Walk} from './walk.js';

/** Which callees are worth a walk, and with which template arguments. */

/** A function with no more calls than this may be a getter or a constructor. */
const FEW_CALLS = 4;

/** `struct Sparse : Solver<Sparse>` lets `Solver` call the methods of `Sparse`. */
function isGivenItsHeir(owner: Entity | undefined, resolver: Resolver): boolean {
  const namesItself = ({name, bases = []}: Entity): boolean => bases.some((base) => namesIn(base).includes(name));
  return owner?.kind === 'class' && resolver.heirsOf(owner).some(namesItself);
}

/** The calls that reach nothing in a template as it is written, and are of nothing outside the project. */
const dependentCalls = memoizeWeakly((resolver: Resolver) =>
  memoizeWeakly((fn: Entity): Call[] => {
    const scope = resolver.scopeOf(fn);
    return (fn.body?.calls ?? []).filter(
      (_, i) => scope.targetOf(i).callees.length === 0 && !scope.targetOf(i).external,
    );
  }),
);

/** `template <class Backend> void solve(Backend& own) { own.sweep(); }` launches whatever its argument's `sweep` does. */
function callsMethodOfArgument({context, scope}: Walk, fn: Entity): boolean {
  return dependentCalls(scope.resolver)(fn).some(
    ({callee, args}) =>
      'name' in callee && context.launchingMethodsNamed(shortNameOf(callee.name), args.length).length > 0,
  );
}

/** Whether it matters which instance of a template is called. Otherwise its summary as it is written will do. */
function needsInstance(walk: Walk, callee: Entity, invocation: Invocation): boolean {
  return (
    walk.side !== 'host' ||
    !!callee.isConstexpr ||
    callee.type?.text === 'dim3' ||
    walk.context.leadsToKernel(callee) ||
    (isGivenItsHeir(callee.owner, walk.scope.resolver) && walk.context.isRelevant(callee)) ||
    (walk.context.isRelevant(callee) && callsMethodOfArgument(walk, callee)) ||
    operandsIn(invocation).some(
      ({value}) =>
        value.has & HAS.callable || (value.kind === 'input' && value.isOpenArgument && walk.scope.bindings.size > 0),
    )
  );
}

/** The callee with the template arguments of this call, or as it is written where they would tell nothing. */
export function scopeFor(walk: Walk, callee: Entity, selection: Selection, invocation: Invocation): Scope {
  const {resolver, bindings: own} = walk.scope;
  const isGuess = selection.target.isAmbiguous && walk.side === 'device' && own.size === 0;
  const bindings =
    isGeneric(callee) && !isGuess && needsInstance(walk, callee, invocation)
      ? selection.bindingsOf(callee)
      : NO_BINDINGS;
  const types = [...bindings.values()];
  // A device template as it is written calls other templates as they are written.
  const isTelling =
    walk.side === 'device' && own.size === 0 && isGeneric(walk.scope.fn)
      ? types.every(isConcrete)
      : walk.side === 'host' && !walk.context.leadsToKernel(callee)
        ? types.every(isSettled)
        : types.some((type) => !type.isOpen || type.isByBuild);
  return resolver.scopeOf(callee, isTelling ? bindings : NO_BINDINGS);
}

/** A host function that leads to no launch is followed only if it is given something to call, or is short enough to be a getter or a constructor. */
export function isWorthFollowing(walk: Walk, callee: Entity, {args, self}: Given): boolean {
  const isCarrying = (value: Value): boolean =>
    !!(value.has & HAS.callable) || (value.kind === 'input' && value.isOpenArgument && markedRoleOf(callee) === 'host');
  if (walk.side === 'host' && callee.body && isStandalone(callee.unit))
    return [...args.map(({value}) => value), ...(self ? [peek(walk, self)] : [])].some(({has}) => has & HAS.callable);
  return (
    walk.side !== 'host' ||
    !callee.body ||
    walk.context.isRelevant(callee) ||
    isCheck(callee) ||
    // `Config() : Config(64) {}` does all its work in the other constructor.
    (isConstructor(callee) && isConstructor(walk.scope.fn) && callee.owner === walk.scope.fn.owner) ||
    ((isSetter(callee) || mayRefuse(callee) || makesLauncher(walk, callee)) &&
      walk.context.isRelevant(walk.scope.fn)) ||
    (callee.body.calls.length <= FEW_CALLS &&
      (markedRoleOf(callee) === 'host' || !isGeneric(callee.owner)) &&
      !(isGeneric(callee) && isGeneric(walk.scope.fn) && walk.scope.bindings.size === 0)) ||
    args.some(({value}) => isCarrying(value)) ||
    (!!self && isCarrying(peek(walk, self)))
  );
}

/** `void checkInputs(Tensor a) { TORCH_CHECK(a.is_cuda()); ... }` is called for what it refuses, and so is a constructor that throws. */
const isCheck = memoizeWeakly(
  (fn: Entity): boolean =>
    (/check|valid|verif|assert|require|ensure|expect/i.test(fn.name) ||
      (fn.name === fn.owner?.name && hasStatement(fn.body!, 'throw'))) &&
    markedRoleOf(fn) === 'host' &&
    !isGeneric(fn.owner),
);

/** A launcher's helper may throw, whatever it is called. */
const mayRefuse = memoizeWeakly(
  (fn: Entity): boolean =>
    markedRoleOf(fn) === 'host' &&
    !isGeneric(fn) &&
    (hasStatement(fn.body!, 'throw') ||
      fn.body!.calls.some(
        ({callee}) => callee.op === 'name' && /^(TORCH_CHECK|(std::)?(exit|abort)$)/.test(callee.name),
      )),
);

/** What `Pass pass(training)` stores decides what `pass.run()` launches. */
function makesLauncher({context}: Walk, fn: Entity): boolean {
  const methods = isConstructor(fn) && markedRoleOf(fn) === 'host' ? (fn.owner!.members ?? []) : [];
  return methods.some((member) =>
    (member.definitions ?? [member]).some((own) => own.kind === 'function' && context.isRelevant(own)),
  );
}

/** After `setParams(params, width)`, a test of `params.width` is one of `width`. */
function isSetter(fn: Entity): boolean {
  const [first, second] = fn.params ?? [];
  return (
    !!second &&
    isMutableReference(first!.type) &&
    !!fn.body!.locals[0]?.isAssigned &&
    markedRoleOf(fn) === 'host' &&
    !isGeneric(fn)
  );
}
