/** The arrays that a kernel reaches through the fields of its parameters, and through those of its own object. */
import {isArray} from '../facts/types.js';
import type {Summary} from '../flow/summary.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {lineageOf} from '../meaning/scope.js';
import {agreed, groupBy} from '../model/collections.js';
import type {Access} from '../model/types.js';
import {accessesIn, mergeAccess, type Accesses, type Part, type VariableUse} from './access.js';
import type {DeviceCode} from './device-code.js';

export interface FieldRow {
  /** `out`, or `epilogue.out` for a field of a field. */
  name: string;
  field?: Entity;
  /** For a shader's binding: its declarations under all `#if`s. */
  rivals?: Entity[];
  /** It is a pointer or a view, or holds one that the kernel uses. Such a field with no access is lost from sight. */
  isPointer: boolean;
  access?: Access;
}

/** The arrays of the kernel as it is written, and those that only its instances show. */
function partsOf(kernel: Entity, code: DeviceCode, ask: (accesses: Accesses) => Part[]): Part[] {
  const written = ask(accessesIn(code.of(kernel)));
  const instances = written.length > 0 && written.every(({access}) => access) ? [] : code.fewInstancesOf(kernel);
  if (instances.length === 0) return written;
  const each = instances.flatMap((instance) => ask(accessesIn(instance)));
  return Array.from(groupBy(each, ({path}) => `${path}`).values(), (same) => ({
    path: same[0]!.path,
    access: mergeAccess(same.map(({access}) => access)),
  }));
}

/** A field whose arrays are all used alike is one row. Otherwise each of its own fields is. */
function toRows(parts: Part[], depth: number = 1): FieldRow[] {
  return [...groupBy(parts, ({path}) => path.slice(0, depth).join('.'))].flatMap(([name, same]) =>
    same.every(({access}) => access === same[0]!.access) || same.some(({path}) => path.length === depth)
      ? {name, isPointer: true, access: mergeAccess(same.map(({access}) => access))}
      : toRows(same, depth + 1),
  );
}

function rowsWithin(field: Entity, rows: FieldRow[]): FieldRow[] {
  return rows.flatMap((row) =>
    row.name === field.name ? {...row, field} : row.name.startsWith(`${field.name}.`) ? row : [],
  );
}

/** The fields of a parameter that is a struct, if any of them leads to an array. */
export function findFields(kernel: Entity, param: number, code: DeviceCode, program: Program): FieldRow[] {
  const {type, isIndex} = kernel.params![param]!;
  const fieldsIn = ({scope}: Summary): Entity[] => (type && !isIndex ? scope.fieldsOf(type) : []);
  const instances = code.allInstancesOf(kernel);
  const isOneClass = agreed(instances.map((instance) => fieldsIn(instance).at(-1))) !== undefined;
  const fields = fieldsIn(isOneClass ? instances[0]! : code.of(kernel));
  const {isNumber, isOpen} = program.scopeOf(kernel).shapeOf(type);
  const ask = (accesses: Accesses): Part[] => accesses.partsOf(param);
  // Of a struct from outside the project, the instances know no more than the text does.
  const parts =
    !kernel.body || isNumber
      ? []
      : fields.length > 0 || isOpen
        ? partsOf(kernel, code, ask)
        : ask(accessesIn(code.of(kernel)));
  const nested = toRows(parts);
  const deeper = (parts.length > 0 ? accessesIn(code.of(kernel)).writtenBehind(param) : []).map(
    ({path, access}): FieldRow => ({name: path.join('.'), isPointer: true, access}),
  );
  const rows = fields.flatMap((field): FieldRow[] => {
    const {rank, isView} = program.scopeOf(field).shapeOf(field.type);
    // A region works on the struct itself, so an array inside that counts too.
    const own = {
      name: field.name,
      field,
      isPointer: !!isView || (!!rank && (!isArray(field.type) || !!kernel.dialect.directives)),
    };
    const behind = deeper.filter(({name}) => name.startsWith(`${field.name}.`));
    if (own.isPointer)
      return [{...own, access: code.settle(kernel, (accesses) => accesses.ofField(param, field))}, ...behind];
    const inner = rowsWithin(field, nested);
    return inner.length > 0 ? [...inner, ...behind] : [own];
  });
  return fields.length === 0
    ? [...nested.filter(({name}) => name), ...deeper]
    : rows.some(({isPointer}) => isPointer)
      ? rows
      : [];
}

/** A number that is only read is an input, as it is among a function's parameters. */
export function toVariableRow(field: Entity, uses: VariableUse[]): FieldRow & {field: Entity} {
  const isPointer = uses.some((use) => use.isArray || use.access !== 'read');
  return {
    name: field.name,
    field,
    isPointer,
    access: isPointer ? mergeAccess(uses.map(({access}) => access)) : undefined,
  };
}

/** The arrays among a function object's fields that its kernel touches. They are its parameters, as a lambda's captures are. */
export function findMembers(kernel: Entity, code: DeviceCode, program: Program): FieldRow[] {
  const {owner, body, enclosing, dialect} = kernel;
  if (!body || owner?.kind !== 'class' || dialect.language.isDynamic) return [];
  const accesses = accessesIn(code.of(kernel));
  const nested = toRows(accesses.ownParts);
  const lineage = lineageOf([owner], program.resolverOf(kernel));
  const fields = [...lineage].reverse().flatMap(({members = []}) => members.filter(({kind}) => kind === 'field'));
  // A lambda in a method may have its object's fields among its captures already.
  const isListed = ({name}: Entity): boolean => !!enclosing && kernel.params!.some((param) => param.name === name);
  return fields.flatMap((field) => {
    if (isListed(field)) return [];
    const found = accesses.ofMember(field);
    if (found) return {name: field.name, field, isPointer: true, ...found};
    const rows = rowsWithin(field, nested);
    // A functor is a copy, but a region works on the object itself.
    const inline = rows.length === 0 && dialect.directives ? accesses.ofInlineMember(field) : [];
    return inline.length > 0 ? toVariableRow(field, inline) : rows;
  });
}
