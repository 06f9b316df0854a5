import {dialectById} from '../libraries/index.js';
import {inheritedDialects} from '../libraries/inheritance.js';
import type {FileFacts} from '../facts/file.js';
import {addAll, compareText, groupBy} from '../model/collections.js';
import {warning} from '../model/diagnostics.js';
import {isSymbol} from '../model/reference.js';
import type {Source} from '../sources/read.js';
import {linkBindings} from './bindings/index.js';
import {CppResolver} from '../languages/cpp/link/resolver.js';
import {findEdges} from './edges.js';
import {IncludeGraph, type IncludeSearch} from '../languages/cpp/includes/graph.js';
import {findInstances} from './instances/index.js';
import {findLaunchesByName} from './launches/by-name.js';
import {findLaunches} from './launches/index.js';
import {entitiesOf, toEntity, type Entity, type Program, type Resolver, type Unit} from '../languages/program.js';
import {readDecorators} from '../languages/python/link/decorators.js';
import {PythonResolver} from '../languages/python/link/resolver.js';
import {decideRoles, reportUnmarked} from './roles.js';

export interface ParsedSource extends Source {
  facts: FileFacts;
}

function toUnit({path, text, facts}: ParsedSource, index: number): Unit {
  const unit: Unit = {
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

function toEntities({declarations, dialect}: FileFacts, unit: Unit): Entity[] {
  const entities = declarations.map((declaration) => toEntity(declaration, unit, dialectById(dialect)));
  for (const entity of entities) {
    entity.owner = entities[entity.parent ?? -1];
    if (entity.owner) (entity.owner.members ??= []).push(entity);
  }
  return entities;
}

/** Each source in a string is linked as a C++ file, whose entities belong to the file around it. */
function embeddedIn(unit: Unit): Unit[] {
  return (unit.facts.embedded ?? []).map((facts) => {
    const entities = toEntities(facts, unit).map((entity) => Object.assign(entity, {isEmbedded: true}));
    return {...unit, facts, entities, includes: []};
  });
}

/** Resolves the includes of C++ files, and gives each file the dialect that follows from them. */
function linkIncludes(units: Unit[], cpp: Unit[], search: IncludeSearch): IncludeGraph {
  const graph = new IncludeGraph(
    units.map(({path, includes, dialect}) => ({path, includes: dialect.language.hasMacros ? includes : []})),
    search,
  );
  for (const unit of cpp)
    unit.includes = unit.includes.map((include, i) => ({...include, unit: units[graph.targets[unit.index]![i] ?? -1]}));
  for (const [unit, dialect] of inheritedDialects(cpp, (file, header) => graph.closure(file.index).has(header.index)))
    for (const holder of [unit, ...unit.entities]) holder.dialect = dialect;
  return graph;
}

/**
 * Joins the files' facts, and uses them up: includes and imports, declarations, calls, launches and roles. `arrange` gives
 * the order in which bodies are resolved, which has no bearing on the result.
 */
export function link(
  sources: ParsedSource[],
  search: IncludeSearch,
  arrange: (bodies: Entity[]) => Entity[] = (bodies) => bodies,
): Program {
  const units = sources.toSorted((a, b) => compareText(a.path, b.path)).map(toUnit);
  const byLanguage = groupBy(units, ({dialect}) => dialect.language.id);
  const [cpp, python] = [byLanguage.get('cpp') ?? [], byLanguage.get('python') ?? []];
  const embedded = units.flatMap(embeddedIn);
  const resolvers = {
    cpp: new CppResolver([...cpp, ...embedded], linkIncludes(units, cpp, search)),
    python: new PythonResolver(python, search.root),
  };
  const resolverOf = ({dialect}: Entity): Resolver => resolvers[dialect.language.id];
  readDecorators(python, resolvers.python);
  for (const {index, entities} of embedded) addAll(units[index]!.entities, entities);

  const bodies = entitiesOf(units).filter(({body}) => body);
  // A function may ask for the type of a constant's value, so those come first.
  const [constants, withCode] = [
    bodies.filter(({kind}) => kind !== 'function'),
    bodies.filter(({kind}) => kind === 'function'),
  ];
  for (const entity of [...constants, ...arrange(withCode)]) entity.targets = resolverOf(entity).resolveCalls(entity);

  const {launches: written, diagnostics: untraced} = findLaunches({units, resolverOf}, withCode);
  const [instances, ofClasses] = findInstances(cpp, written, resolvers.cpp);
  const launches = [...written, ...ofClasses, ...findLaunchesByName(withCode)];
  const ofOps = linkBindings(units, launches, resolvers);
  const entities = entitiesOf(units).filter(isSymbol);
  const functions = entities.filter(({kind}) => kind === 'function');
  const callers = entitiesOf(units).filter(({kind, body}) => kind === 'function' && body);
  const edges = [...findEdges({resolverOf, functions, launches}, callers), ...ofOps];
  const diagnostics = units.flatMap(({path, facts}) =>
    facts.problems.map(({rule, line, message}) => warning(rule, path, line, message)),
  );
  const program = {
    units,
    entities,
    functions,
    launches,
    instances,
    edges,
    diagnostics: [...diagnostics, ...untraced],
    resolverOf,
  };
  decideRoles(program);
  for (const fn of functions) for (const instance of instances.of(fn)) instance.fn.role = fn.role;
  return {...program, diagnostics: [...program.diagnostics, ...reportUnmarked(program)]};
}
