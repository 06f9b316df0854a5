/** `struct Group { #include "members.cuh" };` gives the class what that header declares at its top level. */
import type {Entity, Unit} from '../../../meaning/entity.js';
import {groupBy, reachable} from '../../../model/collections.js';

/** The headers that these includes lead to, and that the file has not included before. */
function headersBehind(includes: Unit['includes'], earlier: ReadonlySet<Unit> = new Set()): Set<Unit> {
  const targetsOf = (list: Unit['includes']): Unit[] =>
    list.flatMap(({unit}) => (unit && !earlier.has(unit) ? unit : []));
  return reachable(targetsOf(includes), (header) => targetsOf(header.includes));
}

/** For each class with an include in its body, the members that this adds. They keep their own names and pages. */
export function findIncludedMembers(units: readonly Unit[]): Map<Entity, Entity[]> {
  const found = new Map<Entity, Entity[]>();
  for (const {includes, entities} of units) {
    const classAt = ({line}: Unit['includes'][number]): Entity | undefined =>
      entities.findLast(({kind, lines}) => kind === 'class' && lines[0] < line && line < lines[1]);
    const byClass = groupBy(includes, classAt);
    for (const [type, inside] of byClass) {
      if (!type) continue;
      const headers = headersBehind(inside, headersBehind(byClass.get(undefined) ?? []));
      found.set(
        type,
        [...headers].flatMap((header) =>
          header.entities.filter(({owner, scope, kind}) => !owner && !scope && kind !== 'macro'),
        ),
      );
    }
  }
  return found;
}
