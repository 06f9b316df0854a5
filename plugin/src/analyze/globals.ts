/** The global arrays that a kernel touches, where those are how it gets its data. */
import type {Summary} from '../flow/summary.js';
import type {Entity} from '../meaning/entity.js';
import {groupBy} from '../model/collections.js';
import {accessesIn, mergeAccess} from './access.js';
import type {FieldRow} from './structs.js';

/** `reached` is all the code that the kernel may run. */
export function findGlobals(kernel: Entity, reached: Set<Summary>): FieldRow[] {
  const uses = [...reached].flatMap((summary) => accessesIn(summary).ofVariables());
  return Array.from(
    groupBy(
      uses.filter(({isArray}) => isArray),
      ({variable}) => variable,
    ).values(),
    (same) => ({
      name: same[0]!.variable.name,
      field: same[0]!.variable,
      isPointer: true,
      access: mergeAccess(same.map(({access}) => access)),
    }),
  ).sort((a, b) => a.field.unit.index - b.field.unit.index || a.field.line - b.field.line);
}
