import {nameOfType} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import {prefer} from '../model/collections.js';
import type {Program} from './program.js';

/** The class behind each of a class's bases, if the project has it. They are looked up from outside it, since a base often has the same name. */
export function basesOf(type: Entity, {resolverOf}: Program): (Entity | undefined)[] {
  const outside = {...type, kind: 'function' as const, members: undefined, bases: undefined};
  return (type.bases ?? []).map((base) => {
    const classes = resolverOf(type)
      .lookup(nameOfType(base), outside)
      .filter((other) => other.kind === 'class' && other !== type);
    return prefer(classes, ({specializes}) => !specializes)[0];
  });
}
