/** From a call as it is written to what it calls. */
import {CONVERSION, type Call} from '../facts/body.js';
import {UNKNOWN, type Expr} from '../facts/expressions.js';
import {isSlicing} from '../libraries/device-names.js';
import {KERNEL_CALL} from '../libraries/recognisers/recogniser.js';
import {DRIFT, mapOptions, optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {ATTRIBUTE} from '../meaning/fold.js';
import {HAS, STEP, type FieldSite, type Input} from '../meaning/inputs.js';
import {isObject, partOf} from '../meaning/parts.js';
import {isSurelyPointer} from '../meaning/pointers.js';
import {NO_TARGET, type Scope, type Selection, type Target} from '../meaning/scope.js';
import {isArithmetic, type Type} from '../meaning/type.js';
import {make, NOT_KNOWN, operand, outside, recordOf, type Operand, type Value} from '../meaning/values.js';
import {unique} from '../model/collections.js';
import {callClosure} from './closures.js';
import {areAllDefaulted, makeParts} from './construction.js';
import {build, convertTo, toAggregate} from './conversions.js';
import {assignThroughProxy, elementOfView, isViewAccess} from './device-effects.js';
import {escape} from './escapes.js';
import {callFunctions} from './functions.js';
import {callImplicitly} from './implicit-calls.js';
import {attributePatternOf} from './kernel-names.js';
import {launch} from './launches.js';
import {classMemberOf, locateMember, locateName} from './names.js';
import {argumentsOf, consume, copyOfSnippet, operandOf, operandsIn, typesOf} from './operands.js';
import {callOutside} from './outside-calls.js';
import {isOnSuper} from './overrides.js';
import {callPassed, leaveToCallers} from './passed-objects.js';
import {allocate, enter, locateElement, noteAwaited, noteRead, peek, recall, recallField, temporary} from './places.js';
import {hasProperty, readProperty} from './properties.js';
import {defer} from './requests.js';
import {run} from './runs.js';
import {callSpecial} from './special-methods.js';
import type {Invocation} from './summary.js';
import type {Walk} from './walk.js';

const OWN_OBJECT: Expr = {op: 'local', index: 0};

/** The place of the object in `object.name` or `pointer->name`. A `field` is all that is read of it. */
export function locateObject(walk: Walk, {of, arrow}: Expr & {op: 'member'}, field?: string): Value {
  // A cast whose result is used on the spot is meant to succeed.
  const place = walk.locate(of.op === 'cast' && of.mayFail ? {...of, mayFail: undefined} : of);
  noteRead(walk, place, arrow ? undefined : field);
  return arrow ? enter(walk, place, STEP.referent) : place;
}

function objectAt(walk: Walk, place: Value, expr?: Expr): Operand {
  const {scope, body, frame} = walk;
  const text = expr?.op === 'local' ? body.locals[expr.index]!.name : expr?.op === 'name' ? expr.name : '';
  return {value: peek(walk, place), place, text, type: expr && !frame.calls ? () => scope.typeOf(expr) : undefined};
}

/** What `object.name` calls. A method that the project does not have goes by its name: `.push_back`. */
function methodOf(walk: Walk, object: Operand, name: string, site: FieldSite): Value {
  if (name === 'operator()') return object.value;
  const isOwnField =
    !walk.language.isDynamic &&
    site.object &&
    site.object !== UNKNOWN &&
    site.scope
      .classesOf(site.object)
      ?.some((owner) => site.scope.resolver.membersOf({name: '', pointers: 0, classes: [owner]}, name).length > 0);
  return mapOptions(object.value, (option) => {
    const member = classMemberOf(walk, option, object.place!, name, site);
    if (member) return hasProperty(member) ? readProperty(walk, member, () => partOf(option, name, site)) : member;
    const field = recall(walk, partOf(option, name, site));
    if (field.has & HAS.callable && field.kind !== 'outside') return field;
    if (isOwnField) return recallField(walk, field, name, site);
    // After `class Exp(Op): run = backend.exp`, `cls.run(x)` may call that op, or another heir's.
    if (walk.language.isDynamic && optionsOf(field).every(({kind}) => kind === 'outside')) return field;
    // `self.net(x)`, where a library's object holds the project's: `nn.Sequential(Gate())`.
    if (
      field.kind === 'made' &&
      walk.language.isDynamic &&
      field.args.some(({value}) => optionsOf(value).some(isObject))
    )
      return field;
    if (field.kind === 'input' && walk.side === 'host') noteAwaited(walk, field);
    // `self.gate(x)` calls the object that some method has put in that field.
    const objects = optionsOf(field).flatMap((one) =>
      one.kind === 'input' && walk.language.isDynamic ? walk.context.stored.at(one) : one,
    );
    if (objects.some((held) => isObject(held))) return field;
    return field.kind === 'unknown' && field.gap ? field : outside(`.${name}`, option);
  });
}

/** `super().step(x)` runs a base's method on the caller's own `self`. */
function inheritedMethodOf(
  walk: Walk,
  base: Operand,
  {name, of}: Expr & {op: 'member'},
): {callee: Operand; object: Operand} {
  const self = walk.locate(OWN_OBJECT);
  const methods = methodOf(walk, base, name, {scope: walk.scope, object: of});
  const value = mapOptions(methods, (one) => (one.kind === 'function' && one.self ? make({...one, self}) : one));
  return {
    callee: operand(value),
    object: value === methods && value.kind !== 'function' ? base : objectAt(walk, self, OWN_OBJECT),
  };
}

function calleeOf(walk: Walk, callee: Expr): {callee: Operand; object?: Operand} {
  const {scope} = walk;
  if (callee.op === 'member') {
    const object = objectAt(walk, locateObject(walk, callee), callee.of);
    if (!walk.frame.calls && isOnSuper(callee, scope.fn)) return inheritedMethodOf(walk, object, callee);
    return {
      object,
      callee: {
        ...object,
        place: undefined,
        type: callee.name === 'operator()' ? object.type : undefined,
        value: methodOf(walk, object, callee.name, {scope, object: walk.frame.calls ? UNKNOWN : callee.of}),
      },
    };
  }
  if (callee.op !== 'name') return {callee: operandOf(walk, callee)};
  const {place, members = []} = locateName(walk, callee);
  if (members.length === 0) return {callee: objectAt(walk, place, callee)};
  const site = {scope, object: UNKNOWN};
  const object = objectAt(
    walk,
    members.slice(0, -1).reduce((holder, name) => locateMember(walk, holder, name, site), place),
  );
  return {object, callee: operand(methodOf(walk, object, members.at(-1)!, site))};
}

function invocationAt(walk: Walk, call: Call, target: Target, object?: Operand, skipped: number = 0): Invocation {
  const {scope} = walk;
  const {callee, args, texts, keywords, config} = call;
  const site = {scope, call};
  const written = 'args' in callee && target.callees.length === 0 ? callee.args : undefined;
  return {
    site,
    origin: site,
    name: target.external,
    object,
    config: config?.map((setting) => copyOfSnippet(walk, setting)),
    templateArgs: written?.map((type) => ({value: NOT_KNOWN, text: type.text, type: () => scope.resolve(type)})),
    ...argumentsOf(walk, skipped ? args.slice(skipped) : args, (i) => texts?.[i + skipped], keywords),
  };
}

/** A data class may work out more of its fields in `__post_init__`. */
function afterPostInit(walk: Walk, object: Value): Value {
  if (!walk.language.isDynamic || !walk.context.hasFunction('__post_init__')) return object;
  const place = allocate(walk, object);
  callSpecial(walk, {value: object, place}, 'post_init');
  return peek(walk, place);
}

/** Makes an object: as a copy, by a constructor, or from its fields in order. */
function construct(walk: Walk, type: Type, invocation: Invocation, chosen?: Selection): Value {
  const {scope, language} = walk;
  const [first, second] = invocation.args;
  const isCopy =
    first &&
    !second &&
    !language.isDynamic &&
    typesOf(invocation).every((own) => own?.name === type.name && own.pointers === 0);
  const overloads = isCopy || chosen ? [] : scope.resolver.constructorsOf(type);
  if (!chosen && overloads.length === 0) {
    for (const arg of operandsIn(invocation)) consume(walk, arg);
    if (!isCopy) makeParts(walk, type, invocation.args, invocation.site.call.line);
    return isCopy ? first.value : afterPostInit(walk, toAggregate(walk, type, invocation));
  }
  if (isCopy) return first.value;
  const self = allocate(walk, recordOf([], {type}));
  const selection = chosen ?? scope.select({overloads, outer: type}, () => typesOf(invocation));
  const {callees} = selection.target;
  if (!first && callees.length > 0 && areAllDefaulted(callees)) makeParts(walk, type, [], invocation.site.call.line);
  const result = callFunctions(walk, selection, {self}, invocation, 'name');
  const value = peek(walk, self);
  if (!(value.has & HAS.local) && walk.top === self.slot! + 1)
    walk.state.locals.length = Math.min(walk.state.locals.length, --walk.top);
  // A library whose copy the project holds says itself what its objects are.
  return result.kind === 'handle' || (result.kind === 'made' && result.name === type.name) ? result : value;
}

/** A call whose callee the types have settled. */
function callDeclared(walk: Walk, index: number, target: Target): Value {
  const {scope, frame} = walk;
  const call = walk.body.calls[index]!;
  const {callee, args, isImplicit} = call;
  const [fn] = target.callees.length > 0 ? target.callees : (target.candidates ?? []);
  const selection: Selection = {target, bindingsOf: (one) => scope.bindingsAt(index, one)};
  if (
    walk.side === 'host' &&
    target.callees.length === 0 &&
    target.candidates?.some((one) => walk.context.isRelevant(one))
  )
    walk.emit({
      kind: 'gap',
      gap: walk.gapAt(call.line, `a call of \`${fn!.name}\` may reach too many functions to follow`),
      isRun: true,
    });
  const isMethod = fn?.owner?.kind === 'class';
  if (isMethod && callee.op === 'name' && fn.name === fn.owner!.name) {
    const meaning = scope.meaningOf(callee);
    const type =
      meaning.kind === 'type' && meaning.type.classes
        ? meaning.type
        : {name: fn.owner!.qualified, pointers: 0, classes: [fn.owner!]};
    return construct(walk, type, invocationAt(walk, call, target), selection);
  }
  const isOperator = isMethod && isImplicit && callee.op === 'name' && callee.name.startsWith('operator');
  const isNamed = 'name' in callee && (callee.name.endsWith(fn?.name ?? '') || callee.name === CONVERSION);
  const written = isOperator ? args[0] : isMethod && !isNamed ? callee : undefined;
  const self = written
    ? walk.locate(written)
    : callee.op === 'member'
      ? locateObject(walk, callee)
      : isMethod
        ? frame.self
        : undefined;
  const object = self && objectAt(walk, self, written ?? (callee.op === 'member' ? callee.of : undefined));
  const invocation = invocationAt(walk, call, target, object, Number(!!isOperator));
  if (walk.side === 'device' && object && isViewAccess(walk, object, fn, invocation))
    return elementOfView(walk, object, invocation);
  const assigned = walk.side === 'device' && object && fn && assignThroughProxy(walk, object, fn, invocation);
  return assigned || callFunctions(walk, selection, {self}, invocation, 'name');
}

function isAsWritten({resolver, fn}: Scope, index: number, {callees}: Target): boolean {
  const written = resolver.scopeOf(fn).targetOf(index);
  return callees.length > 0
    ? !written.isAmbiguous && written.callees[0] === callees[0]
    : !resolver.dependenceOf(index, fn);
}

/** `#if A  #define SOLVE() direct()  #else  #define SOLVE() iterate()  #endif` may call either. */
export function callAt(walk: Walk, index: number): Value {
  const call = walk.side === 'host' && !walk.frame.calls ? walk.body.calls[index] : undefined;
  const {resolver, fn} = walk.scope;
  const rivals = call?.rivalCallees
    ?.filter((name) => 'name' in call.callee && name !== call.callee.name)
    .flatMap((name) => resolver.lookup(name, fn))
    .filter((rival) => rival.kind === 'function' && walk.context.isRelevant(rival));
  if (!rivals?.length) return callAsWritten(walk, index);
  const callRival = (rival: Entity): Value =>
    callImplicitly(
      walk,
      make({kind: 'function', overloads: [rival]}),
      rival.params!.map(() => operand(NOT_KNOWN)),
      call!.line,
    );
  return walk.forkAny([undefined, ...rivals], (rival) => (rival ? callRival(rival) : callAsWritten(walk, index)));
}

function callAsWritten(walk: Walk, index: number): Value {
  const {calls, scope} = walk.frame;
  const call = (calls ?? walk.body.calls)[index];
  if (!call) return NOT_KNOWN;
  walk.count();
  if (walk.scope.fn === walk.summary.scope.fn) walk.line = call.line;
  const target = calls ? NO_TARGET : scope.targetOf(index);
  if (walk.isObserved && !isAsWritten(scope, index, target)) walk.instanceChoices++;
  const isSettled = (target.callees.length > 0 || target.isAmbiguous) && !call.config && !walk.language.isDynamic;
  if (isSettled) return callDeclared(walk, index, target);
  const {callee, object} = calleeOf(walk, call.callee);
  const invocation = invocationAt(
    walk,
    call,
    call.config ? NO_TARGET : {...NO_TARGET, external: target.external},
    object,
  );
  // The project's functions of that name do not take these arguments, so it is a library's.
  const isOfOthers =
    !calls &&
    !call.config &&
    !walk.language.isDynamic &&
    call.callee.op === 'name' &&
    callee.value.kind === 'function' &&
    call.callee.name.endsWith(callee.value.overloads[0]!.name);
  return isOfOthers
    ? callOutside(walk, operand(NOT_KNOWN), invocation, target.external ?? '')
    : apply(walk, callee, invocation);
}

/** Calling an object runs its `operator()` or its `__call__`. */
function callObject(
  walk: Walk,
  callee: Operand,
  types: (Type | undefined)[],
  invocation: Invocation,
): Value | undefined {
  const overloads = unique(
    types.flatMap((type) => (type?.classes ? walk.scope.resolver.callOperatorsOf(type).callees : [])),
  );
  if (overloads.length === 0) return undefined;
  const selection = walk.scope.select({overloads, outer: types[0]}, () => typesOf(invocation));
  return callFunctions(walk, selection, {self: callee.place ?? temporary(callee.value)}, invocation, 'value');
}

function callType(walk: Walk, callee: Operand, type: Type, invocation: Invocation): Value {
  if (type.classes) return construct(walk, type, invocation);
  const [only, other] = invocation.args;
  if (only && !other && (isArithmetic(type) || type.pointers > 0 || (type.isOpen && !type.name.includes('::')))) {
    consume(walk, only);
    if (type.isOpen) walk.emit({kind: 'outside', ...walk.occurrenceAt(invocation.site), name: ''});
    // With `T` open, `T(p)` may be an object that keeps the pointer.
    if (type.isOpen && walk.side === 'device' && isSurelyPointer(only.value)) escape(walk, only.value, {name: ''});
    return type.isOpen ? NOT_KNOWN : convertTo(walk, only, type);
  }
  return (
    (walk.side === 'device' ? undefined : build(walk, type, invocation, false)) ??
    callOutside(walk, callee, invocation, invocation.name ?? (type.isOpen ? '' : type.name))
  );
}

function callInput(walk: Walk, callee: Operand, input: Input, invocation: Invocation): Value {
  const objects = walk.language.isDynamic ? walk.context.stored.at(input) : [];
  const declared = walk.language.isDynamic || invocation.via ? [callee.type?.()] : [];
  // A class method's `cls(rows)` makes an object, and does not call one.
  if (walk.language.isDynamic && input.isClass && declared[0]) return construct(walk, declared[0], invocation);
  const called = callObject(
    walk,
    callee,
    objects.length > 0 ? objects.map((one) => (one.kind === 'record' ? one.type : undefined)) : declared,
    invocation,
  );
  if (objects.length > 0) noteAwaited(walk, input);
  if (called) return called;
  if (walk.side === 'device' && isSlicing(invocation.args)) return elementOfView(walk, callee, invocation);
  if (walk.side === 'device' && !invocation.via)
    walk.emit({kind: 'outside', ...walk.occurrenceAt(invocation.site), name: invocation.name ?? ''});
  return walk.side === 'device' && isViewAccess(walk, callee, undefined, invocation)
    ? elementOfView(walk, callee, invocation)
    : defer(walk, callee, invocation);
}

/** In Python, `table[key](x)` is written as a launch is. */
function entryFor(walk: Walk, {value, place}: Operand, {config = [], site, via}: Invocation): Value | undefined {
  if (!walk.language.isDynamic || (value.kind !== 'record' && value.kind !== 'input')) return undefined;
  const key = config.length === 1 ? config[0]!.value : NOT_KNOWN;
  const own = callSpecial(walk, {value, place, expr: via ? undefined : site.call.callee}, 'getitem', [operand(key)]);
  if (own) return own;
  const entry = peek(walk, locateElement(walk, temporary(value), key));
  return value.kind === 'record' ||
    entry.kind !== 'input' ||
    (walk.side === 'host' && walk.context.stored.at(entry).length > 0)
    ? entry
    : undefined;
}

function applyOne(walk: Walk, callee: Operand, invocation: Invocation): Value {
  const {value} = callee;
  if (invocation.method) return callPassed(walk, callee, invocation);
  if (walk.language.isDynamic && invocation.object && value.kind === 'outside' && value.of && !invocation.via)
    leaveToCallers(walk, {...invocation.object, value: value.of}, value.name.replace(/^.*\./, ''), invocation);
  if (invocation.route) return run(walk, callee, invocation, invocation.route);
  const entry = invocation.config && entryFor(walk, callee, invocation);
  if (entry) return apply(walk, operand(entry), {...invocation, config: undefined, name: undefined});
  if (invocation.launch ?? invocation.config) return launch(walk, callee, invocation);
  switch (value.kind) {
    case 'function': {
      const {callee: written} = invocation.site.call;
      const isNamed = 'name' in written && written.name.endsWith(value.overloads[0]!.name);
      return callFunctions(
        walk,
        walk.scope.select(value, () => typesOf(invocation)),
        value,
        invocation,
        isNamed ? 'name' : 'value',
      );
    }
    case 'closure':
      return callClosure(walk, value, invocation);
    case 'type':
      return callType(walk, callee, value.type, invocation);
    case 'input':
      return callInput(walk, callee, value, invocation);
    case 'address':
      return apply(walk, {...callee, value: peek(walk, value), place: value}, invocation);
    case 'constant':
      // `size()` of an `integral_constant` is its value.
      return value.value === null ? NOT_KNOWN : value;
    case 'term': {
      // A choice of very many would be blurred into this same value again.
      if (value.operator === DRIFT)
        return walk.forkAny(value.operands, (one) => apply(walk, {...callee, value: one}, invocation));
      if (value.operator === ATTRIBUTE && value.has & HAS.input) return defer(walk, callee, invocation);
      const pattern = attributePatternOf(value);
      if (pattern) return callOutside(walk, callee, invocation, pattern);
      break;
    }
    case 'unknown':
      if (value.gap) walk.emit({kind: 'gap', gap: value.gap});
  }
  const type =
    value.kind === 'record' ? value.type : walk.language.isDynamic || invocation.via ? callee.type?.() : undefined;
  const isNamed = value.kind === 'outside' || value.kind === 'made';
  const isExact = isNamed && walk.language.isDynamic && walk.side !== 'device' && !value.name.startsWith('.');
  const name =
    value.kind === 'handle' ? KERNEL_CALL : isExact ? value.name : (invocation.name ?? (isNamed ? value.name : ''));
  return (
    callObject(walk, callee, [type], invocation) ??
    (value.kind === 'outside' && !value.of && walk.side !== 'device'
      ? build(walk, {name, pointers: 0}, invocation, false)
      : undefined) ??
    callOutside(walk, callee, invocation, name)
  );
}

/** Calls, launches or runs each thing that the callee may be. */
export function apply(walk: Walk, callee: Operand, invocation: Invocation): Value {
  return walk.forEachCase(callee.value, (value) =>
    applyOne(walk, value === callee.value ? callee : {...callee, value}, invocation),
  );
}
