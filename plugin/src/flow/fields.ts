/** What the declaration of a field says about an input that leads through it. */
import {isArray} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import type {Input} from '../meaning/inputs.js';
import type {DataShape} from '../meaning/scope.js';
import {memoizeWeakly} from '../model/collections.js';

function fieldBehind({step, site}: Input): Entity | undefined {
  const {scope, object} = site ?? {};
  const classes = object ? scope!.classesOf(object) : scope?.fn.owner && [scope.fn.owner];
  return (
    classes && scope!.resolver.membersOf({name: '', pointers: 0, classes}, step).find(({kind}) => kind === 'field')
  );
}

/** Whether a field holds its elements, as an array does, or points to them. Undefined if its type does not say. */
export const holdsElements = memoizeWeakly((link: Input): boolean | undefined => {
  // A shader has no pointers.
  if (link.site?.scope.fn.dialect.isShading) return true;
  const field = fieldBehind(link);
  if (!field || isArray(field.type)) return field && true;
  const {rank, isView} = link.site!.scope.resolver.scopeOf(field).shapeOf(field.type);
  return isView || rank ? false : undefined;
});

/** What a field's type says about the data behind it. Undefined if the field is not known. */
export function shapeOfField(link: Input): DataShape | undefined {
  const field = fieldBehind(link);
  return field && link.site!.scope.resolver.scopeOf(field).shapeOf(field.type);
}

/** Whether a field is a pointer or a view, or a struct with one among its own fields. */
export function leadsToArray(link: Input): boolean {
  const field = fieldBehind(link);
  const {resolver} = link.site?.scope ?? {};
  const isPointer = (one: Entity): boolean => {
    const {rank, isView} = resolver!.scopeOf(one).shapeOf(one.type);
    return !!isView || (!!rank && !isArray(one.type));
  };
  return !!field?.type && (isPointer(field) || resolver!.scopeOf(field).fieldsOf(field.type).some(isPointer));
}
