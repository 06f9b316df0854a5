import type {TypeRef} from '../../../facts/expressions.js';
import {nameOfType, templateArgsIn} from '../../../facts/types.js';
import type {Draft, Entity} from '../../../meaning/entity.js';
import {append, groupBy, highest, prefer} from '../../../model/collections.js';
import {sharedFolders} from '../../../model/ids.js';
import type {IncludeGraph} from '../includes/graph.js';
import type {CppNames} from './names.js';
import {passingOf, signatureOf, spellBlindly} from './signatures.js';
import type {CppTypes} from './types.js';

/** Gives `void Mesh<dim>::clear() {...}` its class, and a name that starts where the class's does. */
function adopt(member: Entity, names: CppNames, types: CppTypes): void {
  const written = nameOfType(member.qualifier!).replace(/^::/, '');
  const context = {
    ...member,
    kind: 'function' as const,
    scope: member.scope.slice(0, Math.max(0, member.scope.length - written.length - 2)),
  };
  const classes =
    types.resolve(member.qualifier!, context).classes ??
    names.lookup(written, context).filter(({kind}) => kind === 'class');
  const keyOf = (args: TypeRef[] = []): string => args.map((arg) => spellBlindly(arg)).join();
  const [owner] = prefer(
    prefer(
      classes,
      ({specializes}) => !!specializes && keyOf(specializes) === keyOf(templateArgsIn(member.qualifier!)),
    ),
    ({specializes}) => !specializes,
  );
  if (!owner) return;
  Object.assign(member, {owner, scope: owner.qualified, qualified: `${owner.qualified}::${member.name}`});
  ((owner as Draft<Entity>).members ??= []).push(member);
}

function definitionsOf(declaration: Entity, names: CppNames, graph: IncludeGraph): Entity[] {
  const {unit, owner, kind, params} = declaration;
  const isRelated = (other: Entity): boolean =>
    graph.closure(other.unit.index).has(unit.index) || graph.closure(unit.index).has(other.unit.index);
  const named = owner
    ? owner.members!.filter(({name}) => name === declaration.name)
    : names.named(declaration.qualified);
  // Host code that launches by address may declare a kernel as `void scale(float*);`, since its compiler has no `__global__`.
  const isHostStub =
    declaration.markedAs === 'host' &&
    named.every(
      (other) =>
        other.isDeclaration ||
        other.dialect.language !== unit.dialect.language ||
        (other.dialect.hasHostStubs && other.markedAs === 'kernel'),
    );
  const namesakes = named.filter(
    (other) =>
      other.kind === kind &&
      !other.isDeclaration &&
      other.params?.length === params?.length &&
      (owner ? other.qualifier : !other.owner) &&
      (isRelated(other) || !(other.isInternal || declaration.isInternal)) &&
      ((other.markedAs === 'kernel') === (declaration.markedAs === 'kernel') || isHostStub) &&
      (other.template === 'template <>') === (declaration.template === 'template <>' && !owner),
  );
  if (namesakes.length === 0) return namesakes;
  let matches =
    kind === 'function' ? namesakes.filter((other) => signatureOf(other) === signatureOf(declaration)) : namesakes;
  // Typedefs can spell one signature in two ways. With no overload in sight, the number of parameters is enough.
  const rivals = named.filter(
    (other) =>
      other.name === declaration.name &&
      other.unit === unit &&
      other.params?.length === params?.length &&
      !other.qualifier,
  );
  if (matches.length === 0 && rivals.length === 1) {
    const related = namesakes.filter(isRelated);
    matches = new Set(related.map(signatureOf)).size === 1 ? related : [];
  }
  matches = prefer(matches, (other) => passingOf(other) === passingOf(declaration));
  const local = matches.filter((other) => other.unit === unit);
  if (local.length > 0) return local;
  // Many programs in one tree define the same names, so the nearest wins, for each back end.
  const backEndOf = ({dialect}: Entity): unknown =>
    matches.some((one) => one.dialect.isHost) ? dialect.toolchain : dialect;
  return [...groupBy(matches, backEndOf).values()].flatMap((group) =>
    highest(prefer(group, isRelated), (other) => sharedFolders(other.unit.path, unit.path)),
  );
}

const INHERITED = ['visibility', 'memberGroup', 'isHidden', 'isExternC', 'launchBounds', 'silenced', 'init'] as const;

function merge(declaration: Draft<Entity>, definition: Draft<Entity>): void {
  (declaration.definitions ??= []).push(definition);
  (definition.declarations ??= []).push(declaration);
  // A first value's calls are in its variable's body.
  if (declaration.init && !definition.init) definition.body = declaration.body;
  for (const key of INHERITED)
    if (declaration[key] !== undefined) Object.assign(definition, {[key]: definition[key] ?? declaration[key]});
  definition.params?.forEach((param, i) => {
    param.default ??= declaration.params?.[i]?.default;
    param.defaultValue ??= declaration.params?.[i]?.defaultValue;
  });
  definition.templateParams?.forEach(
    (param, i) => (param.default ??= declaration.owner ? undefined : declaration.templateParams?.[i]?.default),
  );
}

function isRepeatOf(one: Entity, other: Entity): boolean {
  return (
    one.unit === other.unit &&
    one.parent === other.parent &&
    one.template === other.template &&
    signatureOf(one) === signatureOf(other) &&
    passingOf(one) === passingOf(other)
  );
}

/** Joins each declaration to its definitions, which take over its qualifiers and its defaults. */
export function joinDeclarations(entities: Entity[], names: CppNames, types: CppTypes, graph: IncludeGraph): void {
  for (const entity of entities) if (entity.qualifier && !entity.owner) adopt(entity, names, types);
  const undefinedSoFar = new Map<string, Entity[]>();
  for (const entity of entities) {
    // `int Mesh::count = 0;` only gives a field its storage.
    const field =
      entity.kind === 'variable'
        ? entity.owner?.members?.find(({kind, name}) => kind === 'field' && name === entity.name)
        : undefined;
    if (field) merge(entity, field);
    if (!entity.isDeclaration) continue;
    const definitions = definitionsOf(entity, names, graph);
    const earlier = undefinedSoFar.get(entity.qualified)?.find((other) => isRepeatOf(entity, other));
    if (definitions.length === 0 && !earlier) append(undefinedSoFar, entity.qualified, entity);
    for (const definition of earlier ? [earlier] : definitions) merge(entity, definition);
  }
}
