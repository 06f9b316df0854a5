/** A project's own view whose `operator[]` gives a proxy, so that `t[i][j] = x` runs through several classes. */
import {hasPointer, isArray, isReference, outlineOf, templateArgsIn} from '../../../facts/types.js';
import type {Entity} from '../../../meaning/entity.js';
import type {Type} from '../../../meaning/type.js';
import type {CppTypes} from './types.js';

/** The name of the one field of such a class that points to its data. Undefined for any other type. */
export function dataFieldOf(type: Type, types: CppTypes): string | undefined {
  const [owner, rival] = type.pointers === 0 && type.args ? (type.classes ?? []) : [];
  if (!owner || rival) return undefined;
  const subscripts = types.membersOf(type, 'operator[]');
  const givesProxy = ({type: returned}: Entity): boolean =>
    !!returned &&
    !isReference(returned) &&
    !hasPointer(returned) &&
    templateArgsIn(outlineOf(returned).base).length > 0;
  if (subscripts.length === 0 || !subscripts.every(givesProxy)) return undefined;
  const bindings = types.bindingsOf(type, owner);
  const [pointer, other] = owner.members!.filter(
    (field) =>
      field.kind === 'field' &&
      !isArray(field.type) &&
      !!types.step(() => types.resolve(field.type!, field, bindings))?.pointers,
  );
  return other ? undefined : pointer?.name;
}
