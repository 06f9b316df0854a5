/** Calls of methods that other classes override. */
import type {Expr} from '../facts/expressions.js';
import {optionsOf} from '../meaning/choices.js';
import type {Entity} from '../meaning/entity.js';
import {binary} from '../meaning/fold.js';
import {lineageOf} from '../meaning/scope.js';
import {fromType, isUnknown, listOf, make, operand, outside, type Value} from '../meaning/values.js';
import {prefer} from '../model/collections.js';
import {peek} from './places.js';
import {type Callee, type Invocation, type Site} from './summary.js';
import type {Walk} from './walk.js';

/** In Python, only a method's own `self` is taken to be of any heir. Other objects go by what the project has made. */
function isSelf(object: Value): boolean {
  return object.kind === 'input' && object.isArgument && object.root.kind === 'argument' && object.root.name === 'self';
}

/** A function under `@singledispatch`, with those under its `@scale.register`. */
function withRegistered(fn: Entity): Entity[] {
  const isRegistered = ({decorators}: Entity): unknown =>
    decorators?.some(({text}) => text.startsWith(`${fn.name}.register`));
  return [fn, ...fn.unit.entities.filter(isRegistered)];
}

/** Whether a method calls `super().name(...)`. */
export function isOnSuper(callee: Expr, {body, params, dialect}: Entity): boolean {
  if (callee.op !== 'member' || callee.of.op !== 'call' || !dialect.language.isDynamic) return false;
  const maker = body?.calls[callee.of.index]?.callee;
  return maker?.op === 'name' && maker.name === 'super' && params?.[0]?.name === 'self';
}

/** Through a `Sparse*`, a call of `Solver::step` can't reach `Dense::step`. */
function fittingDeclared(overriders: Entity[], method: Entity, {call: {callee}, scope}: Site): Entity[] {
  const isWritten = callee.op === 'member' && callee.name === method.name && !scope.fn.dialect.language.isDynamic;
  const [declared, rival] = (isWritten && scope.classesOf(callee.of)) || [];
  const bases = lineageOf(declared && !rival ? [declared] : [], scope.resolver);
  // An heir may have the override from its other base.
  const kin = bases.size > 0 ? lineageOf([declared!, ...scope.resolver.heirsOf(declared!)], scope.resolver) : bases;
  const fits = ({owner}: Entity): boolean => kin.has(owner!);
  return bases.has(method.owner!) ? overriders.filter(fits) : overriders;
}

/** The methods that a virtual call may run: that of the object's own class, or where that is not known, any. */
export function methodsBehind(walk: Walk, method: Entity, {self}: Callee, {site}: Invocation): Entity[] {
  if (method.decorators?.some(({text}) => /\bsingledispatch(method)?$/.test(text))) return withRegistered(method);
  const {resolver} = walk.scope;
  const {callee} = site.call;
  const isQualified = (callee.op === 'name' && callee.name !== method.name) || isOnSuper(callee, site.scope.fn);
  const all = self && !isQualified && walk.side !== 'constant' ? resolver.overridersOf(method) : [];
  const overriders = all.length > 0 ? fittingDeclared(all, method, site) : all;
  if (overriders.length === 0) return [method];
  const object = peek(walk, self!);
  // After `self.step = self.once`, the method has outlived what was known of its object.
  const isStored = isUnknown(object) && 'name' in callee && callee.name !== method.name;
  if (walk.language.isDynamic && (walk.side !== 'host' || !(isSelf(object) || isStored))) return [method];
  const types = optionsOf(object).map((one) => (one.kind === 'record' ? one.type : undefined));
  const own = types.every((type) => type?.classes)
    ? types.flatMap((type) => resolver.membersOf(type!, method.name))
    : undefined;
  return prefer(
    prefer([method, ...overriders], (fn) => own?.includes(fn)),
    ({body}) => body,
  );
}

/** `type(self) in (Sparse, Grouped)`, for the classes that have this method. */
function testOfClass({scope: {resolver}}: Walk, object: Value, method: Entity): Value {
  const types = [method.owner!, ...resolver.heirsOf(method.owner!)]
    .map((own) => ({name: own.qualified, pointers: 0, classes: [own]}))
    .filter((type) => resolver.membersOf(type, method.name).includes(method))
    .map(fromType);
  const type = make({kind: 'made', name: 'type', callee: outside('type'), args: [operand(object)]});
  return types.length === 1
    ? binary('==', type, types[0]!)
    : binary('in', type, listOf(types.map((one) => operand(one))));
}

/** Which of these methods an object of a known class has. */
function methodOfObject({scope}: Walk, object: Value, methods: Entity[]): Entity | undefined {
  const own = object.kind === 'record' && object.type ? scope.resolver.membersOf(object.type, methods[0]!.name) : [];
  const [only, rival] = methods.filter((method) => own.includes(method));
  return rival ? undefined : only;
}

/** Calls one of these methods. A test says which, so that a caller who knows the class is shown only its own. */
export function forkOnClass(walk: Walk, methods: Entity[], {self}: Callee, call: (method: Entity) => Value): Value {
  const [inherited, ...overrides] = methods as [Entity, ...Entity[]];
  if (overrides.length === 0) return call(inherited);
  const object = self && peek(walk, self);
  // After `solver = makeSolver(kind)`, the tests that chose the object choose the method.
  const ownMethodOf = (one: Value): Entity | undefined => methodOfObject(walk, one, methods);
  if (walk.side === 'host' && object?.kind === 'choice' && optionsOf(object).every(ownMethodOf))
    return walk.forEachCase(object, (one) => call(ownMethodOf(one)!));
  const isNamed =
    object && walk.side === 'host' && (walk.language.isDynamic ? isSelf(object) : object.kind === 'input');
  if (!isNamed || overrides[0]!.owner === inherited.owner) return walk.forkAny(methods, call);
  const choose = ([first, ...rest]: Entity[]): Value =>
    first
      ? walk.branch(testOfClass(walk, object, first), (holds) => (holds ? call(first) : choose(rest)))
      : call(inherited);
  return overrides.length < MOST_TESTED ? choose(overrides) : walk.forkAny(methods, call);
}

/** A longer ladder of tests would be of no use to a reader. */
const MOST_TESTED = 8;
