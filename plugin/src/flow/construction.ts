/** In C++ host code, to make an object is to make its bases and its fields first, whether or not an initializer names them. */
import type {Statement} from '../facts/body.js';
import type {Expr, TypeRef} from '../facts/expressions.js';
import {isReference} from '../facts/types.js';
import {fieldsOf, type Entity} from '../meaning/entity.js';
import {itemsOf} from '../meaning/parts.js';
import type {Scope} from '../meaning/scope.js';
import {isSettled, type Type} from '../meaning/type.js';
import {fromType, type Operand, type Value} from '../meaning/values.js';
import {BUDGET} from './budget.js';
import {callImplicitly} from './implicit-calls.js';
import type {Walk} from './walk.js';

/** A base, or a field with its declaration. */
interface Part {
  type?: Type;
  field?: Entity;
}

/** `Box<Buffer>` may hold a `Buffer`. */
function mayLaunchWhenMade(walk: Walk, {classes = [], args = []}: Type): boolean {
  return (
    classes.some((owner) => walk.context.mayLaunchWhenMade(owner)) ||
    (classes.length > 0 && args.some((arg) => mayLaunchWhenMade(walk, arg)))
  );
}

/** The class of a base, of a field or of its array's elements, if making one may lead to the GPU. */
function classOfPart(walk: Walk, written: TypeRef | undefined, scope: Scope): Type | undefined {
  if (walk.side !== 'host' || !written || isReference(written)) return undefined;
  const type = scope.resolve(written);
  const isObject = type.pointers === (type.isArray ? 1 : 0);
  return isObject && mayLaunchWhenMade(walk, type) ? {...type, pointers: 0, isArray: undefined} : undefined;
}

/** In the order in which they are made. A union makes none of its fields. */
function partsOf(walk: Walk, owner: Entity, scope: Scope): Part[] {
  const fields = /\bunion\b/.test(owner.head ?? '') ? [] : fieldsOf(owner);
  return [
    ...(owner.bases ?? []).map((base) => ({type: classOfPart(walk, base, scope)})),
    ...fields.map((field) => ({type: classOfPart(walk, field.type, scope), field})),
  ];
}

/** What `Buffer rows{64};` and `Buffer rows = Buffer(64);` give to the constructor. Undefined if a call returns the object. */
function defaultArgumentsOf({context}: Walk, field: Entity, {name}: Type, scope: Scope): Operand[] | undefined {
  const {init, body} = field;
  if (!init) return [];
  const own = scope.resolver.scopeOf(field, scope.bindings);
  const call = init.expr.op === 'call' ? body?.calls[init.expr.index] : undefined;
  const called = call?.callee.op === 'name' ? own.meaningOf(call.callee) : undefined;
  if (call && !(called?.kind === 'type' && called.type.name === name)) return undefined;
  const args = call?.args ?? (init.expr.op === 'list' ? init.expr.items.map(({expr}) => expr) : [init.expr]);
  return args.map((arg) => context.evaluate(arg, own));
}

function makeByDefault(walk: Walk, {type, field}: Part, scope: Scope, line: number): void {
  const args = type && (field ? defaultArgumentsOf(walk, field, type, scope) : []);
  if (type && args) callImplicitly(walk, fromType(type), args, line);
}

/** Whether the compiler writes each of these constructors, as in `Grid() = default;`. It does so too where there are none. */
export function areAllDefaulted(constructors: Entity[]): boolean {
  return constructors.every(({tail}) => /=\s*default\b/.test(tail ?? ''));
}

/** Makes the parts of a class that has no constructor with a body. `args` are the items of an aggregate, or follow `using Base::Base`. */
export function makeParts(walk: Walk, type: Type, args: Operand[], line: number): void {
  const [owner] = type.classes ?? [];
  if (!owner || walk.language.isDynamic || walk.side !== 'host' || !mayLaunchWhenMade(walk, type)) return;
  const {resolver} = walk.scope;
  // `template <int N> struct Levels : Levels<N - 1>` has no end while `N` is not known.
  const levels = walk.making.filter(({classes}) => classes![0] === owner);
  const isOpen = type.args?.some((arg) => !isSettled(arg));
  if (levels.some((other) => isOpen || resolver.spell(other) === resolver.spell(type))) return;
  if (levels.length >= BUDGET.levels || !walk.mayRepeat(line))
    return walk.cut(walk.gapAt(line, `\`${owner.name}\` has itself as a part too many times`));
  const bindings = resolver.argumentsOf(owner, type).flatMap(([name, arg]) => (arg ? [[name, arg] as const] : []));
  const scope = resolver.scopeOf(owner, new Map(bindings));
  const parts = partsOf(walk, owner, scope);
  walk.making.push(type);
  const inherits = args.length > 0 && !!owner.bases?.length && args[0]!.type?.()?.name !== parts[0]!.type?.name;
  if (inherits && parts[0]!.type) callImplicitly(walk, fromType(parts[0]!.type), args, line);
  for (const part of parts.slice(inherits ? 1 : args.length)) makeByDefault(walk, part, scope, line);
  walk.making.pop();
}

function initializerIn(statement: Statement): Expr | undefined {
  const expr = statement.op === 'do' ? statement.expr : undefined;
  return expr?.op === 'assign' && expr.isInitializer ? expr.target : undefined;
}

/** Makes the parts of a constructor's object in their order, and returns the statements that are left to run. */
export function initializeParts(walk: Walk, owner: Entity): Statement[] {
  const {scope, body} = walk;
  if (walk.language.isDynamic || walk.side !== 'host' || !walk.context.mayLaunchWhenMade(owner)) return body.statements;
  const left = new Set(body.statements);
  const initializers = body.statements.flatMap((statement) => {
    const target = initializerIn(statement);
    return target?.op === 'name' ? [{statement, name: target.name, meaning: scope.meaningOf(target)}] : [];
  });
  const findFor = (classes: Entity[] = []): Statement | undefined =>
    initializers.find(
      ({meaning}) => meaning.kind === 'type' && meaning.type.classes?.some((one) => classes.includes(one)),
    )?.statement;
  // `Grid() : Grid(64) {}` leaves them all to the other constructor.
  if (findFor([owner])) return body.statements;
  for (const part of partsOf(walk, owner, scope)) {
    const {field, type} = part;
    const own = field ? initializers.find(({name}) => name === field.name)?.statement : findFor(type?.classes);
    if (own && left.delete(own)) walk.execute([own]);
    else makeByDefault(walk, part, scope, scope.fn.line);
  }
  return [...left];
}

/** What `values(n)` makes among a constructor's initializers. Undefined if it is no such thing, or only a copy. */
export function initializeField(walk: Walk, assignment: Expr & {op: 'assign'}, given: Operand): Value | undefined {
  const {target, line, isInitializer} = assignment;
  if (!isInitializer || target.op !== 'name') return undefined;
  const meaning = walk.scope.meaningOf(target);
  const type = meaning.kind === 'field' ? classOfPart(walk, meaning.field.type, walk.scope) : undefined;
  const isMade = given.value.kind === 'record' && given.value.type?.name === type?.name;
  return type && !isMade ? callImplicitly(walk, fromType(type), itemsOf(given.value) ?? [given], line) : undefined;
}
