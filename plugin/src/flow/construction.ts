/** The calls that C++ makes unasked in host code: of the constructors of an object's parts, and of its `operator=`. */
import {UNKNOWN, type Expr, type TypeRef} from '../facts/expressions.js';
import {hasPointer, isReference} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import {itemsOf} from '../meaning/parts.js';
import type {Scope} from '../meaning/scope.js';
import type {Type} from '../meaning/type.js';
import {fromType, make, operand, type Operand, type Value} from '../meaning/values.js';
import {shortNameOf} from '../model/ids.js';
import type {Walk} from './walk.js';

function callUnasked(walk: Walk, callee: Value, args: Operand[], line: number): Value {
  const site = {scope: walk.scope, call: {callee: UNKNOWN, args: [], line, isImplicit: true}};
  return walk.apply(operand(callee), {site, origin: site, args});
}

/** The class of a base or a field, if making one may lead to the GPU. */
function classOfPart({context, side}: Walk, written: TypeRef | undefined, scope: Scope): Type | undefined {
  if (side !== 'host' || !written || hasPointer(written) || isReference(written)) return undefined;
  const type = scope.resolve(written);
  return type.pointers === 0 && type.classes?.some((one) => context.isCostlyToMake(one)) ? type : undefined;
}

/** The assignments that stand for the initializers of the constructor that is walked. */
function initializersOf({body: {statements, initializers = 0}}: Walk): (Expr & {op: 'assign'})[] {
  return statements
    .slice(0, initializers)
    .flatMap((statement) => (statement.op === 'do' && statement.expr.op === 'assign' ? statement.expr : []));
}

/** Makes each base and field that no initializer names. `args` go to a base, as they do after `using Base::Base`. */
export function makeParts(walk: Walk, owner: Entity, scope: Scope, line: number, args: Operand[] = []): void {
  if (walk.language.isDynamic || walk.side !== 'host' || !walk.context.isCostlyToMake(owner)) return;
  const initializers = scope === walk.scope ? initializersOf(walk) : [];
  const named = initializers.map(({target}) => (target.op === 'name' ? shortNameOf(target.name) : ''));
  // `Grid() : Grid(64) {}` leaves them all to the other constructor.
  if (named.includes(owner.name)) return;
  const fields = (owner.members ?? []).filter(
    ({kind, head, init}) => kind === 'field' && !init && !/\bstatic\b/.test(head ?? ''),
  );
  for (const base of owner.bases ?? []) {
    const type = classOfPart(walk, base, scope);
    // An initializer may name a base by an alias, which is no field.
    const isNamed = named.some(
      (name) => !owner.members?.some((member) => member.kind === 'field' && member.name === name),
    );
    if (type && !isNamed) callUnasked(walk, fromType(type), args, line);
  }
  for (const field of args.length > 0 ? [] : fields) {
    const type = named.includes(field.name) ? undefined : classOfPart(walk, field.type, scope);
    if (type) callUnasked(walk, fromType(type), [], line);
  }
}

/** What `values(n)` makes among a constructor's initializers. Undefined if it is no such thing, or only a copy. */
export function initializeField(walk: Walk, assignment: Expr & {op: 'assign'}, given: Operand): Value | undefined {
  const {target, line} = assignment;
  if (!walk.body.initializers || target.op !== 'name' || !initializersOf(walk).includes(assignment)) return undefined;
  const meaning = walk.scope.meaningOf(target);
  const type = meaning.kind === 'field' ? classOfPart(walk, meaning.field.type, walk.scope) : undefined;
  const isMade = given.value.kind === 'record' && given.value.type?.name === type?.name;
  return type && !isMade ? callUnasked(walk, fromType(type), itemsOf(given.value) ?? [given], line) : undefined;
}

/** `values = 0.0f` may fill an array on the GPU. */
export function callAssignment(walk: Walk, {target, line}: Expr & {op: 'assign'}, given: Operand): void {
  const {scope, context} = walk;
  if (walk.language.isDynamic || walk.side !== 'host' || !context.hasCostlyAssignment || walk.frame.calls) return;
  if (walk.body.initializers && initializersOf(walk).some((one) => one.target === target)) return;
  const outer = scope.typeOf(target);
  const overloads = outer?.pointers === 0 ? scope.resolver.membersOf(outer, 'operator=') : [];
  if (overloads.some((fn) => context.isRelevant(fn)))
    callUnasked(walk, make({kind: 'function', overloads, outer}), [given], line);
}
