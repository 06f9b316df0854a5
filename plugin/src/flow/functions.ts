/** Calls of the project's functions. */
import {isVerdict, LARGEST_TERM} from '../meaning/choices.js';
import {isConstructor, isGeneric, type Entity} from '../meaning/entity.js';
import {HAS, subscript} from '../meaning/inputs.js';
import type {Scope, Selection} from '../meaning/scope.js';
import {isConcrete, NO_BINDINGS} from '../meaning/type.js';
import {fromType, listOf, NOT_KNOWN, operand, recordOf, type Gap, type Operand, type Value} from '../meaning/values.js';
import {BUDGET} from './budget.js';
import {bindParameter} from './closures.js';
import {convertArgument} from './converting-constructors.js';
import {noteHandover} from './escapes.js';
import {isWorthFollowing, scopeFor} from './following.js';
import {consume, MORE_KEYWORDS, operandsIn} from './operands.js';
import {callOutside, callOwnLibrary, callUnread} from './outside-calls.js';
import {forkOnClass, methodsBehind} from './overrides.js';
import {packIn} from './parameters.js';
import {allocate, detach, peek} from './places.js';
import {halt} from './refusals.js';
import {callRivals, callRivalsBlindly, forkOnBuild} from './rivals.js';
import {copyOf} from './state.js';
import {shortNameOf} from '../model/ids.js';
import {applySummary, type Given} from './substitution.js';
import {emptySummary, rivalsIn, type Callee, type CallEvent, type Invocation, type Summary} from './summary.js';
import {newFrame, Walk} from './walk.js';

/** What a class method gets for `cls`: the `Exp` of `Exp.apply(x)`. */
function classNamedIn({origin: {call, scope}, object}: Invocation, {params}: Entity): Value {
  if (params?.[0]?.name !== 'cls') return NOT_KNOWN;
  if (object?.value.kind === 'type') return object.value;
  const name = call.callee.op === 'name' ? call.callee.name.replace(/\.\w+$/, '') : '';
  const meaning = name ? scope.meaningOf({op: 'name', name}) : undefined;
  return meaning?.kind === 'type' && !meaning.members?.length ? fromType(meaning.type) : NOT_KNOWN;
}

/** One operand for each parameter. The members of a pack follow after them all. */
function givenTo(walk: Walk, callee: Entity, fn: Callee, invocation: Invocation): Given {
  const {params = []} = callee;
  const {self, captured, bound} = fn;
  const written = invocation.origin.call.callee;
  const name = written.op === 'name' || written.op === 'member' ? shortNameOf(written.name) : '';
  const object = callee.dialect.language.takesObject(callee, !!self, name)
    ? [
        {
          value: self ? peek(walk, self) : classNamedIn(invocation, callee),
          text: invocation.object?.text ?? '',
          place: self,
        },
      ]
    : [];
  const positional = [...object, ...(bound?.args ?? []), ...invocation.args];
  const keywords = new Map([...(bound?.keywords ?? []), ...(invocation.keywords ?? [])]);
  const pack = packIn(callee);
  const args = params.map(({name, text, isCaptured, defaultValue, default: spelt = ''}, i): Operand => {
    if (isCaptured) return operand(captured?.get(name) ?? NOT_KNOWN);
    if (text?.startsWith('**'))
      return operand(
        recordOf(
          [...keywords]
            .filter(([key]) => !params.some((param) => param.name === key))
            .map(([key, arg]) => [subscript(key), arg]),
          {rest: keywords.has(MORE_KEYWORDS) ? NOT_KNOWN : undefined},
        ),
      );
    const own = (pack < 0 || i < pack ? positional[i] : undefined) ?? keywords.get(name);
    // A constructor takes its argument as it is, or the conversion would never end.
    if (own) return isConstructor(callee) && params.length === 1 ? own : convertArgument(walk, own, params[i]!, callee);
    if (!defaultValue || keywords.has(MORE_KEYWORDS) || invocation.isOpenEnded) return operand(NOT_KNOWN);
    return {...walk.context.evaluate(defaultValue!, walk.scope.resolver.scopeOf(callee), []), text: spelt};
  });
  return {args: pack < 0 ? args : [...args, ...positional.slice(pack)], self, captured};
}

/** A constant's callees are walked with their very arguments, so that a loop or a recursion in one comes to an end. */
function inline(walk: Walk, scope: Scope, {args, self}: Given): Value {
  const {params = [], body} = scope.fn;
  if (walk.context.nesting >= BUDGET.depth + BUDGET.depthForConstant || !walk.mayRepeat()) return NOT_KNOWN;
  const pack = packIn(scope.fn);
  const {state} = walk;
  const before = copyOf(state);
  walk.context.nesting++;
  const value = walk.within(newFrame(scope, {slots: new Map(), self}), () => {
    params.forEach((_, i) =>
      bindParameter(walk, i, i === pack ? operand(listOf(args.slice(params.length), 'pack')) : args[i]!),
    );
    walk.execute(body!.statements);
  });
  walk.context.nesting--;
  if (walk.state.isDead) walk.state = before;
  return value;
}

/** A function with no object gives the same for the same constants, so it is walked once for them, with a budget of its own. */
function fold(walk: Walk, scope: Scope, given: Given): Value {
  const {context} = walk;
  const isOpen = isGeneric(scope.fn) && (scope.bindings.size === 0 || ![...scope.bindings.values()].every(isConcrete));
  const isKnown = ({value}: Operand): boolean =>
    value.kind !== 'unknown' && value.kind !== 'made' && value.kind !== 'term' && value.kind !== 'outside';
  if (
    !walk.language.isDynamic &&
    (isOpen || (given.args.length > 0 && !given.args.some(isKnown) && !isGeneric(scope.fn)))
  )
    return NOT_KNOWN;
  const isPure =
    !walk.language.isDynamic &&
    (!given.self || !scope.fn.owner) &&
    given.args.every(({value}) => value.kind === 'constant');
  if (!isPure) return walk.side === 'constant' ? inline(walk, scope, given) : NOT_KNOWN;
  if (!walk.mayRepeat()) return NOT_KNOWN;
  return context.known.resultOf(scope, given.args, () => {
    const own = new Walk(context, emptySummary(scope, 'constant'));
    return detach(own, inline(own, scope, {args: given.args.map(({value}) => operand(value))}));
  });
}

/** `void fatalError(const char* why)` is meant never to return. Any other such function may be a stub, which a build or a subclass replaces. */
function isFailure({name}: Entity): boolean {
  return /abort|fatal|fail|error|throw|raise|panic|unreachable|^die$/i.test(name);
}

/** Notes the function that autograd will call later, with arguments of its own. */
export function callBackward(walk: Walk, backward: Entity, {site, origin, object}: Invocation): void {
  const selection = {target: {callees: [backward]}, bindingsOf: () => NO_BINDINGS};
  callOne(walk, backward, selection, {}, {site, origin, object, args: [], isOpenEnded: true}, 'backward');
}

function toCallEvent(
  walk: Walk,
  summary: Summary,
  {args, self}: Given,
  {site, via}: Invocation,
  {target}: Selection,
  way: CallEvent['way'],
): CallEvent {
  const hasSteps = walk.side === 'host' && (summary.hasSteps ?? !summary.isDone);
  return {
    kind: 'call',
    ...walk.occurrenceAt(site),
    summary,
    way: via && way !== 'backward' ? 'passed' : way,
    isAmbiguous: target.isAmbiguous,
    args: walk.side === 'device' && walk.language.isDynamic ? args.map(({value}) => value) : undefined,
    given: hasSteps
      ? {args: args.map(({value}) => detach(walk, value)), self: self && detach(walk, peek(walk, self))}
      : undefined,
  };
}

function withObject(walk: Walk, invocation: Invocation, {self}: Callee): Invocation {
  return {...invocation, object: self && {...invocation.object, value: peek(walk, self), text: '', place: self}};
}

function handsOnCallables({requests, returns, stores}: Summary): boolean {
  return (
    requests.length > 0 ||
    [returns, ...Array.from(stores.values(), ({value}) => value)].some(({has}) => has & HAS.callable)
  );
}

/** `index->search(...)` may run any of dozens of methods. Past so many, what each returns and stores is not told apart. */
const MANY_OVERRIDES = 8;

function callOne(
  walk: Walk,
  callee: Entity,
  selection: Selection,
  fn: Callee,
  invocation: Invocation,
  way: CallEvent['way'],
  isOneOfMany?: boolean,
): Value {
  const {site} = invocation;
  const given = givenTo(walk, callee, fn, invocation);
  if (!isWorthFollowing(walk, callee, given)) {
    if (isOneOfMany) return NOT_KNOWN;
    const folded =
      callee.isConstexpr && given.args.every(({value}) => value.kind === 'constant')
        ? fold(walk, scopeFor(walk, callee, selection, invocation), {args: given.args})
        : NOT_KNOWN;
    return folded.kind === 'constant' ? folded : callUnread(walk, callee, invocation);
  }
  const scope = scopeFor(walk, callee, selection, invocation);
  if (walk.side === 'constant')
    return callee.body && (callee.isConstexpr ?? walk.language.isDynamic) ? fold(walk, scope, given) : NOT_KNOWN;
  const summary = walk.context.summaryAt(
    scope,
    walk.side,
    packIn(callee) < 0 ? undefined : given.args.length - callee.params!.length,
  );
  const event = 'reason' in summary ? undefined : toCallEvent(walk, summary, given, invocation, selection, way);
  if (event) walk.emit(event);
  else walk.cut({...(summary as Gap), within: site.scope.fn, line: site.call.line});
  if ('reason' in summary || !summary.isDone || !callee.body) {
    const gap =
      'reason' in summary
        ? summary
        : callee.body && walk.gapAt(callee.line, 'its wrappers call each other in a cycle', callee);
    if (gap) walk.summary.loss ??= gap;
    return isOneOfMany ? NOT_KNOWN : callUnread(walk, callee, withObject(walk, invocation, fn), gap);
  }
  if (isOneOfMany && !handsOnCallables(summary)) return NOT_KNOWN;
  given.args.forEach((arg, i) => {
    const {root} = summary.inputs[i] ?? {};
    if (root?.kind !== 'argument' || !root.isReference) consume(walk, arg);
    if (arg.value.kind === 'closure') noteHandover(walk, arg.value, {site, name: callee.qualified}, false);
  });
  // A temporary object needs a place of its own for what its methods do to it: `Launch().grid(n).block(256)`.
  const {self} = given;
  const isChanged = self?.kind === 'address' && self.at?.kind === 'record' && summary.stores.size > 0;
  const result = applySummary(
    walk,
    summary,
    isChanged ? {...given, self: allocate(walk, self.at!)} : given,
    site,
    event!,
  );
  if (summary.neverReturns && isFailure(callee)) halt(walk);
  const folded =
    callee.isConstexpr && result.kind !== 'constant' && given.args.length > 0 && callee.name !== callee.owner?.name
      ? fold(walk, scope, {...given, self: undefined})
      : result;
  return folded.kind === 'constant' ? folded : byCall(walk, result, callee, invocation);
}

/** A long verdict that is put in no variable goes by its call: `pickAlgorithm(m, k)`. */
function byCall({side}: Walk, result: Value, callee: Entity, {args}: Invocation): Value {
  if (side !== 'host' || result.kind !== 'choice' || result.size < LARGEST_TERM || !isVerdict(result)) return result;
  return {...result, label: {name: `${callee.name}(${args.map(({text}) => text || '…').join(', ')})`, within: callee}};
}

export function callFunctions(
  walk: Walk,
  selection: Selection,
  fn: Callee,
  invocation: Invocation,
  way: CallEvent['way'],
): Value {
  const {callees: sure, candidates = [], isAmbiguous} = selection.target;
  const isCarrying = (): boolean =>
    walk.side === 'host' &&
    operandsIn(invocation).some(
      ({value}) =>
        value.has & HAS.callable ||
        (value.kind === 'input' && value.root.kind === 'argument' && value.root.takesAnyType),
    );
  const callees =
    walk.side === 'device'
      ? rivalsIn(selection.target, walk.scope.fn)
      : sure.length === 0 && isCarrying()
        ? candidates
        : sure;
  const [first] = sure.length > 0 ? sure : candidates;
  const known = first && callOwnLibrary(walk, first, selection, fn, invocation);
  if (known) return known;
  if (callees.length === 0) return callOutside(walk, operand(NOT_KNOWN), invocation, '', true);
  if (walk.side === 'constant' && isAmbiguous) return NOT_KNOWN;
  const call = (callee: Entity): Value => {
    const methods = methodsBehind(walk, callee, fn, invocation);
    const areMany = walk.side === 'host' && methods.length > MANY_OVERRIDES && !isCarrying();
    const callMethod = (method: Entity): Value =>
      callOne(
        walk,
        method,
        method === callee ? selection : {target: {callees: [method]}, bindingsOf: () => NO_BINDINGS},
        fn,
        invocation,
        method === callee ? way : 'virtual',
        areMany,
      );
    const result = forkOnClass(walk, methods, fn, callMethod);
    if (areMany) callUnread(walk, methods[0]!, withObject(walk, invocation, fn));
    return result;
  };
  if (callees.length === 1) return call(callees[0]!);
  if (selection.target.hasBackward) {
    const result = call(callees[0]!);
    callBackward(walk, callees[1]!, invocation);
    return result;
  }
  if (isAmbiguous && walk.side === 'device') return callRivals(walk, callees, invocation, call);
  if (isAmbiguous && !isCarrying() && !callees.some((callee) => walk.context.isRelevant(callee)))
    return callRivalsBlindly(walk, callees, invocation);
  return isAmbiguous ? walk.forkAny(callees, call) : forkOnBuild(walk, callees, call);
}
