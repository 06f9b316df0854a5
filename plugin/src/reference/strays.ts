/** Comments that stand apart from the file of the symbol which their `@fn`, `@class` or the like names. */
import {readDoxFile} from '../comments/pages.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {agreed, groupBy} from '../model/collections.js';
import type {Doc} from '../model/doc.js';
import {shortNameOf} from '../model/ids.js';
import type {Source} from '../sources/read.js';

/** Each such comment with its symbol. A name that fits several symbols, as `run` may, gives none. */
export function placeStrays(
  {units, entities}: Program,
  pages: Source[],
  aliases: Record<string, string>,
): [Entity, Doc][] {
  const strays = [
    ...units.flatMap(({facts}) => facts.strays ?? []),
    ...pages.flatMap(({path, text}) => (/\.dox$/i.test(path) ? readDoxFile(text, aliases) : [])),
  ].filter(({subject}) => subject);
  const byName = groupBy(strays.length > 0 ? entities : [], ({name}) => name);
  return strays.flatMap(({subject, doc}): [Entity, Doc][] => {
    const named = byName.get(shortNameOf(subject!))?.filter(({qualified}) => `::${qualified}`.endsWith(`::${subject}`));
    const entity = named && agreed(named);
    return entity ? [[entity, doc]] : [];
  });
}
