import type {FileFacts} from '../facts/file.js';
import {Flow} from '../flow/index.js';
import type {IncludeSearch} from '../languages/cpp/includes/graph.js';
import {languageOf} from '../languages/index.js';
import {dialectById} from '../libraries/index.js';
import {toEntity, type Draft, type Entity, type Unit} from '../meaning/entity.js';
import type {Resolver} from '../meaning/scope.js';
import {compareText, groupBy} from '../model/collections.js';
import type {Source} from '../sources/read.js';
import type {Sources} from './program.js';

export interface ParsedSource extends Source {
  facts: FileFacts;
  /** For a shader: it and its includes, as read with its own macros. */
  program?: () => ParsedSource[];
}

function toEntities({declarations, dialect}: FileFacts, unit: Unit): Draft<Entity>[] {
  const entities = declarations.map((declaration) => toEntity(declaration, unit, dialectById(dialect)));
  for (const entity of entities) {
    const owner = entities[entity.parent ?? -1];
    entity.owner = owner;
    if (owner) (owner.members ??= []).push(entity);
  }
  return entities;
}

function toUnit({path, text, facts}: ParsedSource, index: number): Draft<Unit> {
  const unit: Draft<Unit> = {
    index,
    path,
    text,
    facts,
    dialect: dialectById(facts.dialect),
    includes: facts.includes,
    entities: [],
  };
  unit.entities = toEntities(facts, unit);
  return unit;
}

/** Each source in a string is linked as a file of its own, whose entities belong to the file around it. */
function embeddedIn(unit: Unit): Draft<Unit>[] {
  return (unit.facts.embedded ?? []).map((facts) => {
    const entities = toEntities(facts, unit).map((entity) => Object.assign(entity, {isEmbedded: true}));
    return {...unit, dialect: dialectById(facts.dialect), facts, entities, includes: []};
  });
}

/** Gives each file to its language, which joins its declarations and includes. */
export function linkLanguages(sources: ParsedSource[], search: IncludeSearch): Sources {
  const units = sources.toSorted((a, b) => compareText(a.path, b.path)).map(toUnit);
  const embedded = units.flatMap(embeddedIn);
  const flow = new Flow(units);
  const byLanguage = groupBy([...units, ...embedded], ({dialect}) => languageOf(dialect));
  const resolvers = new Map(
    Array.from(byLanguage, ([language, own]) => [
      language,
      language.link({units, own, search, evaluate: flow.evaluate}),
    ]),
  );
  for (const {index, entities} of embedded) units[index]!.entities = [...units[index]!.entities, ...entities];
  const resolverOf = ({dialect}: Entity): Resolver => resolvers.get(languageOf(dialect))!;
  return {units, flow, resolverOf, scopeOf: (entity) => resolverOf(entity).scopeOf(entity)};
}

/** Lists the lambdas and ops that have been found in their files: a lambda after its function, and an op at the end. */
export function addEntities(units: readonly Unit[], gpuLambdas: ReadonlyMap<Entity, Entity[]>, ops: Entity[]): void {
  const opsIn = groupBy(ops, ({unit}) => unit);
  for (const unit of units as Draft<Unit>[])
    unit.entities = [
      ...unit.entities.flatMap((entity) => [entity, ...(gpuLambdas.get(entity) ?? [])]),
      ...(opsIn.get(unit) ?? []),
    ];
}
