import {groupBy} from '../model/collections.js';
import {mergeProse, type Prose} from '../model/doc.js';
import {toPagePaths} from '../model/ids.js';
import {entitiesOf, type Entity, type Unit} from './program.js';
import type {ProseLinker} from './prose.js';

/** A Doxygen group or page. */
export interface Topic {
  title: string;
  url: string;
  body: Prose;
  members: Entity[];
  subtopics: Topic[];
}

/** The URL of each group that the files define, by its id. */
export function toTopicUrls(units: Unit[], basePath: string): Map<string, string> {
  const ids = units.flatMap(({facts}) => facts.groups.map(({id}) => id));
  const paths = toPagePaths(ids.map(encodeURIComponent));
  return new Map(ids.map((id) => [id, `${basePath}/groups/${paths.get(encodeURIComponent(id))}`]));
}

/** Joins each group's parts, which `@addtogroup` may spread over many files. */
export function gatherTopics(units: Unit[], urls: ReadonlyMap<string, string>, linker: ProseLinker): Topic[] {
  const parts = groupBy(
    units.flatMap((unit) => unit.facts.groups.map((group) => ({...group, unit}))),
    ({id}) => id,
  );
  const topics = new Map<string, Topic>();
  for (const [id, group] of parts) {
    const body = group.reduce(
      (sofar: Prose, {doc, unit, line}) => mergeProse(sofar, linker.complete(doc.body, {path: unit.path, line, unit})),
      [],
    );
    topics.set(id, {
      title: group.find(({title}) => title)?.title ?? id,
      url: urls.get(id)!,
      body,
      members: [],
      subtopics: [],
    });
  }
  for (const [id, group] of parts)
    for (const parent of new Set(group.flatMap(({doc}) => doc.groups ?? [])))
      topics.get(parent)?.subtopics.push(topics.get(id)!);
  for (const entity of topics.size > 0 ? entitiesOf(units) : []) {
    if (entity.url && !entity.definitions)
      for (const id of entity.doc?.groups ?? []) topics.get(id)?.members.push(entity);
  }
  return [...topics.values()];
}
