/** What the declaration of a field says about an input that leads through it. */
import {isArray} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import type {Input} from '../meaning/inputs.js';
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
  const field = fieldBehind(link);
  if (!field || isArray(field.type)) return field && true;
  const {rank, isView} = link.site!.scope.resolver.scopeOf(field).shapeOf(field.type);
  return isView || rank ? false : undefined;
});
