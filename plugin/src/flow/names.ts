/** The places of variables, and what other names stand for. */
import {OWN_CLASS, type Expr, type NameExpr} from '../facts/expressions.js';
import {FORWARDS} from '../libraries/recognisers/ctypes.js';
import {anyOf, choose, isSame, mapOptions, optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {binary, isText} from '../meaning/fold.js';
import {HAS, STEP, type FieldSite, type Input} from '../meaning/inputs.js';
import type {Meaning} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {
  addressOf,
  fromType,
  lostAt,
  make,
  NOT_KNOWN,
  operand,
  outside,
  type Operand,
  type Value,
} from '../meaning/values.js';
import {groupBy, reachable, unique} from '../model/collections.js';
import {enter, noteAwaited, peek, pointeeOf, recall, slotAt, temporary} from './places.js';
import {hasProperty, readProperty, writeProperty} from './properties.js';
import {labelled, store} from './stores.js';
import type {Walk} from './walk.js';

function tagIn({scope}: Walk, local: number, member?: string): Value | undefined {
  const tag = scope.tagOf(local, member);
  return tag && fromType(tag);
}

/** `size.value`, where `size` is an `integral_constant`. */
export function tagBehind(walk: Walk, {of, name}: Expr & {op: 'member'}): Value | undefined {
  return of.op === 'local' && name === 'value' ? tagIn(walk, of.index, name) : undefined;
}

/** A constant is evaluated by itself, with no walk that leads up to it. So its variables get their values on demand. */
function declareLate(walk: Walk, index: number): void {
  const local = walk.body.locals[index]!;
  const {init, isConstant, isAssigned} = local;
  const known = walk.context.known.localsIn(walk.scope).get(local);
  walk.state.locals[walk.slotOf(index)] = known ?? operand((init ? undefined : tagIn(walk, index)) ?? NOT_KNOWN);
  if (known || !init || !(isConstant ?? (walk.language.sharesObjects && !isAssigned))) return;
  const {frame} = walk;
  walk.frame = {...frame, calls: undefined};
  walk.execute([{op: 'declare', local: index}]);
  walk.frame = frame;
}

export function locateLocal(walk: Walk, index: number): Value {
  const {name, type, isDispatched, isConstant} = walk.body.locals[index]!;
  if (isDispatched) {
    const meaning = walk.scope.bindings.get(name);
    return temporary(meaning && !meaning.isOpen ? fromType(meaning) : NOT_KNOWN);
  }
  const slot = walk.slotOf(index);
  if (slot < walk.summary.inputs.length) walk.summary.named.add(slot);
  if (walk.side === 'constant' && !walk.state.locals[slot]) declareLate(walk, index);
  if (!walk.scope.isReference(type)) return slotAt(slot, [], isConstant && !walk.language.isDynamic);
  const held = walk.state.locals[slot];
  if (held?.rests) walk.reads?.push(...held.rests);
  // One member of a pack, while a fold is expanded.
  if (held?.place && held.value.kind === 'input') return held.place;
  return mapOptions(held?.value ?? NOT_KNOWN, (place) =>
    place.kind === 'address' ? place : place.kind === 'term' ? pointeeOf(walk, place, STEP.element) : temporary(place),
  );
}

/** A named constant as an assignment. What it rests on in turn is worked out only if a launch shows it. */
function noteConstant({reads, context, scope}: Walk, within: Entity): void {
  const {name, init, line} = within;
  if (!reads || !init?.text) return;
  const {resolver} = scope;
  reads.push({
    name,
    text: init.text,
    line,
    within,
    isLiteral: init.expr.op === 'literal',
    get rests() {
      return context.valueOf(within, resolver).rests ?? [];
    },
  });
}

/** The variables of the functions around a nested one, as they are where it is named. */
function capturedBy(walk: Walk, fn: Entity): Map<string, Value> | undefined {
  if (fn.owner?.kind !== 'function') return undefined;
  const mentioned = [...reachable([fn], ({members = []}) => members)].flatMap(({mentions = []}) =>
    mentions.map(({name}) => name.split('.')[0]!),
  );
  return new Map(
    unique(mentioned).flatMap((name) => {
      const index = walk.body.locals.findIndex((local) => local.name === name);
      const meaning = index < 0 ? walk.scope.meaningOf({op: 'name', name}) : undefined;
      if (!meaning) return [[name, peek(walk, slotAt(walk.slotOf(index)))] as const];
      return meaning.kind === 'captured' ? [[name, recall(walk, walk.inputFor(meaning))] as const] : [];
    }),
  );
}

/** A class that a factory makes calls what that factory was given: `def make(run): class Op: ...; return Op`. */
function offerCaptures(walk: Walk, type: Entity | undefined): void {
  if (type?.owner !== walk.scope.fn || !walk.language.isDynamic || walk.side !== 'host') return;
  for (const [name, value] of capturedBy(walk, type) ?? [])
    if (value.has & HAS.callable || optionsOf(value).some(({kind}) => kind === 'input' || kind === 'made'))
      store(walk, addressOf(walk.inputFor({kind: 'captured', owner: type.owner, name})), operand(value));
}

/** A member of `class Mode(enum.Enum)` goes by its name. */
function asEnumerator({owner, qualified}: Entity, value: Value): Value {
  const isMember = owner?.bases?.some(({text}) => /^(enum\.)?(Int)?Enum$/.test(text));
  return isMember && value.kind === 'constant' && typeof value.value === 'number'
    ? make({...value, name: qualified})
    : value;
}

function placeFor(walk: Walk, meaning: Meaning, name: string): Value {
  const {scope, frame, context} = walk;
  switch (meaning.kind) {
    case 'type':
      if (meaning.constant) noteConstant(walk, meaning.constant);
      offerCaptures(walk, meaning.type.classes?.[0]);
      return temporary(fromType(meaning.type));
    case 'functions': {
      const {overloads, explicit, outer} = meaning;
      const [first] = overloads as [Entity];
      // `def grid(meta): return (n,)` is shown as the lambda that it stands for.
      if (first.isConstant) noteConstant(walk, first);
      const self = first.owner?.kind === 'class' && !walk.language.isDynamic ? frame.self : undefined;
      return temporary(make({kind: 'function', overloads, explicit, outer, self, captured: capturedBy(walk, first)}));
    }
    case 'field':
      return enter(walk, frame.self ?? temporary(NOT_KNOWN), meaning.field.name, {scope});
    case 'variable': {
      const {variable, bindings} = meaning;
      // A loader fills `PFN_vkCmdDispatch vkCmdDispatch;` with the library's function of that name.
      if (variable.type?.text === `PFN_${variable.name}`) return temporary(outside(variable.name));
      if (!variable.isConstant || variable.isFilled) return addressOf(walk.inputFor({kind: 'variable', variable}));
      noteConstant(walk, variable);
      const {value} = context.valueOf(variable, scope.resolver, bindings);
      // After `IS_ROCM = probe()`, a test speaks of `IS_ROCM`.
      return temporary(value.kind === 'made' ? labelled(walk, value, variable.name) : asEnumerator(variable, value));
    }
    case 'captured':
      return addressOf(walk.inputFor(meaning));
    case 'outside':
      return temporary(outside(meaning.name));
    default: {
      const line = scope.fn.mentions?.find((mention) => mention.name === name)?.line ?? scope.fn.line;
      return temporary(meaning.reason ? lostAt(walk.gapAt(line, meaning.reason)) : NOT_KNOWN);
    }
  }
}

/** Where a name leads, and the members that follow in a dotted name. */
export function locateName(walk: Walk, expr: NameExpr): {place: Value; members?: string[]} {
  if (expr.name === 'this' && walk.frame.self && !walk.language.isDynamic) return {place: temporary(walk.frame.self)};
  const meaning = walk.scope.meaningOf(expr);
  return {place: placeFor(walk, meaning, expr.name), members: meaning.members};
}

/** The classes that an object may be of. */
function classesOf(walk: Walk, object: Value, {object: written}: FieldSite): Type[] {
  const {scope, context} = walk;
  const isStored = object.kind === 'input' && walk.language.isDynamic;
  if (isStored) noteAwaited(walk, object);
  const held = isStored ? context.stored.at(object) : [object];
  const known = held.flatMap((one) =>
    (one.kind === 'record' || one.kind === 'type') && one.type?.classes ? one.type : [],
  );
  const declared = known.length === 0 && written && walk.language.isDynamic ? scope.typeOf(written) : undefined;
  return declared ? [declared] : known;
}

function membersIn(walk: Walk, object: Value, name: string, site: FieldSite): Entity[] {
  return unique(classesOf(walk, object, site).flatMap((type) => walk.scope.resolver.membersOf(type, name)));
}

/** After `class Exp(Op): run = exp`, the `cls.run` in a method of `Op` is `exp` where `cls` is `Exp`. */
function attributeOfHeirs(walk: Walk, cls: Input, name: string, site: FieldSite): Value | undefined {
  const {resolver, fn} = walk.scope;
  const heirs = fn.owner?.kind === 'class' ? resolver.heirsOf(fn.owner) : [];
  const options = (heirs.length > 0 ? [fn.owner!, ...heirs] : []).flatMap((own) => {
    const type = {name: own.qualified, pointers: 0, classes: [own]};
    const [member] = resolver.membersOf(type, name);
    const value =
      member?.kind === 'function'
        ? make({kind: 'function', overloads: [member]})
        : member?.init && walk.context.valueOf(member, resolver).value;
    return value ? {when: binary('==', cls, fromType(type)), value} : [];
  });
  if (!options.some(({value}) => value.has & HAS.callable || value.kind === 'outside')) return undefined;
  // After `cls.run = other` anywhere, the classes' own values are not all that it may be.
  const field = cls.child(name, site);
  noteAwaited(walk, field);
  const declared = options.flatMap(({value}) => optionsOf(value));
  const isReplaced = walk.context.stored.at(field).some((held) => !declared.some((one) => isSame(one, held)));
  return isReplaced ? undefined : choose(options);
}

/** A method with its object, or what a class holds for all its objects. Undefined for a field of the object's own. */
export function classMemberOf(
  walk: Walk,
  object: Value,
  place: Value,
  name: string,
  site: FieldSite,
): Value | undefined {
  if (object.kind === 'record' && object.fields.has(name)) return undefined;
  const classes = name === OWN_CLASS ? classesOf(walk, object, site) : [];
  if (classes.length > 0) return anyOf(classes.map(fromType));
  const members = membersIn(walk, object, name, site);
  const functions = members.filter(({kind}) => kind === 'function');
  const self = object.kind === 'type' ? undefined : place;
  // One name in one class is one function, or its overloads.
  const methods = [...groupBy(functions, ({owner}) => owner).values()].map((overloads) =>
    make({kind: 'function', overloads, self, outer: object.kind === 'record' ? object.type : undefined}),
  );
  if (methods.length > 0) return anyOf(methods);
  // `def __getattr__(self, name): return getattr(self._lib, name)` stands in for a loaded library.
  const mayBeForwarded = members.length === 0 && walk.language.isDynamic && walk.context.isExported(name);
  if (mayBeForwarded && membersIn(walk, object, FORWARDS, site).length > 0) return outside(`${FORWARDS}.${name}`);
  // A class method's `cls.name` is its own class's, unless a subclass has another.
  const isClass = object.kind === 'input' && object.isClass;
  const isOwnClass = isClass && !!members[0] && !walk.context.isOverridden(members[0], walk.scope.resolver);
  if (isClass && !isOwnClass) return attributeOfHeirs(walk, object, name, site);
  const [shared] = object.kind === 'input' && !isOwnClass ? [] : members;
  const value =
    shared?.kind === 'field' && shared.init ? walk.context.valueOf(shared, walk.scope.resolver).value : undefined;
  return value && (value.has & HAS.callable || ((object.kind === 'type' || isOwnClass) && isText(value)))
    ? value
    : undefined;
}

/** What the classes of a Python object have under this name, if each of them has something. */
export function sharedMemberOf(walk: Walk, object: Value, name: string, site: FieldSite): Value | undefined {
  const members = optionsOf(peek(walk, object)).map((option) => classMemberOf(walk, option, object, name, site));
  return members.every((member) => member !== undefined) ? anyOf(members) : undefined;
}

/** The place of `object.name`. `assigned` is what is about to be stored there, which a property's setter takes instead. */
export function locateMember(walk: Walk, object: Value, name: string, site: FieldSite, assigned?: Operand): Value {
  const member = walk.language.isDynamic && sharedMemberOf(walk, object, name, site);
  const field = (): Value => enter(walk, object, name, site);
  if (!member) return field();
  if (!hasProperty(member)) return assigned ? field() : temporary(member);
  if (assigned) return writeProperty(walk, member, assigned) ? temporary(NOT_KNOWN) : field();
  return temporary(readProperty(walk, member, () => peek(walk, field())));
}
