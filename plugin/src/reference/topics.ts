import type {Unit} from '../link/program.js';
import {append, groupBy, unique} from '../model/collections.js';
import {mergeProse, type Prose} from '../model/doc.js';
import {toPagePaths} from '../model/ids.js';
import type {RefTopic, SymbolKey} from '../model/reference.js';
import type {ProseLinker} from './prose.js';

/** The URL of each group that the files define, by its id. */
export function toTopicUrls(units: Unit[], basePath: string): Map<string, string> {
  const ids = units.flatMap(({facts}) => facts.groups.map(({id}) => id));
  const paths = toPagePaths(ids.map(encodeURIComponent));
  return new Map(ids.map((id) => [id, `${basePath}/groups/${paths.get(encodeURIComponent(id))}`]));
}

/** Joins each group's parts, which `@addtogroup` may spread over many files. */
export function gatherTopics(
  units: Unit[],
  urls: ReadonlyMap<string, string>,
  linker: ProseLinker,
  membersOf: (id: string) => SymbolKey[],
): RefTopic[] {
  const groups = [
    ...groupBy(
      units.flatMap((unit) => unit.facts.groups.map((group) => ({...group, unit}))),
      ({id}) => id,
    ),
  ];
  const children = new Map<string, number[]>();
  groups.forEach(([, parts], i) =>
    unique(parts.flatMap(({doc}) => doc.groups ?? [])).forEach((parent) => append(children, parent, i)),
  );
  return groups.map(([id, parts]) => ({
    title: parts.find(({title}) => title)?.title ?? id,
    url: urls.get(id)!,
    body: parts.reduce(
      (sofar: Prose, {doc, unit, line}) => mergeProse(sofar, linker.complete(doc.body, {path: unit.path, line, unit})),
      [],
    ),
    members: membersOf(id),
    subtopics: children.get(id) ?? [],
  }));
}
