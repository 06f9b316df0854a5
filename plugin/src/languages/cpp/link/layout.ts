import type {TypeRef} from '../../../facts/expressions.js';
import type {Entity} from '../../../meaning/entity.js';
import type {Layout, Scope} from '../../../meaning/scope.js';
import {layoutOfBuiltIn} from './built-in-layout.js';
import type {CppTypes} from './types.js';

const POINTER: Layout = {bytes: 8, alignment: 8};
const MAX_ALIASES = 16;

const outside = new WeakMap<TypeRef, boolean>();

/** `sizeof(typename Scan::TempStorage)` is known for no instance if `Scan` is a library's template, so its arguments need no working out. */
function isAlwaysOutside(type: TypeRef & {kind: 'name'}, {fn}: Scope, types: CppTypes): boolean {
  if (!outside.has(type)) {
    const written = type.path.length > 1 ? types.resolve(type, fn) : undefined;
    outside.set(type, !!written?.isVague && !written.isOpen && written.pointers === 0);
  }
  return outside.get(type)!;
}

/** Fields one after another. Where they would need padding, how much is the driver's choice. */
function packed(fields: (Layout | undefined)[]): Layout | undefined {
  let [bytes, alignment] = [0, 1];
  for (const field of fields) {
    if (!field || bytes % field.alignment) return undefined;
    [bytes, alignment] = [bytes + field.bytes, Math.max(alignment, field.alignment)];
  }
  return bytes > 0 && bytes % alignment === 0 ? {bytes, alignment} : undefined;
}

/** The size and alignment of a type, through aliases and arrays. Those of a C++ class are not known. */
export function layoutOf(
  type: TypeRef,
  from: Scope,
  types: CppTypes,
  numberOf: Parameters<Scope['layoutOf']>[1],
  depth: number = 0,
): Layout | undefined {
  const inner = (of: TypeRef, within: Scope = from): Layout | undefined =>
    depth < MAX_ALIASES ? layoutOf(of, within, types, numberOf, depth + 1) : undefined;
  switch (type.kind) {
    case 'pointer':
      return POINTER;
    case 'qualified':
    case 'reference':
      return inner(type.of);
    case 'array': {
      const [element, count] = [inner(type.of), type.size && numberOf(type.size, from)];
      return element && count ? {...element, bytes: element.bytes * count} : undefined;
    }
    case 'name': {
      if (from.bindings.size > 0 && isAlwaysOutside(type, from, types)) return undefined;
      const resolved = from.resolve(type);
      if (resolved.hasOwnLayout) return undefined;
      // Resolving an alias counts its dimensions and drops their sizes, so those are read from the alias itself.
      const alias = resolved.isArray ? types.plainAliasOf(type, from.fn) : undefined;
      if (resolved.isArray) return alias && inner(alias.type!, from.resolver.scopeOf(alias));
      // A shader's struct has no bases and no attributes.
      if (from.fn.dialect.isShading && resolved.classes?.length) {
        const [own, rival] = resolved.classes;
        const layoutOfField = (field: Entity): Layout | undefined =>
          field.condition?.text === own!.condition?.text ? inner(field.type!, from.resolver.scopeOf(field)) : undefined;
        return rival ? undefined : packed(from.fieldsOf(type).map(layoutOfField));
      }
      return resolved.pointers > 0
        ? POINTER
        : resolved.isOpen
          ? undefined
          : layoutOfBuiltIn(resolved.name, from.fn.dialect);
    }
    default:
      return undefined;
  }
}
