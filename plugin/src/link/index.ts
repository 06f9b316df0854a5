import {dialectById, dialectOfPath} from '../dialects/index.js';
import type {FileFacts} from '../facts/file.js';
import {warning} from '../model/diagnostics.js';
import type {Source} from '../sources/read.js';
import {CppResolver} from './cpp/resolver.js';
import {findEdges} from './edges.js';
import {IncludeGraph, type IncludeSearch} from './includes/graph.js';
import {findLaunches} from './launches/finder.js';
import {entitiesOf, isSymbol, type Entity, type Program, type Resolver, type Unit} from './program.js';
import {PythonResolver} from './python/resolver.js';
import {assignRoles} from './python/roles.js';
import {settleRoles} from './reached.js';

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
    doc: facts.doc,
    includes: facts.includes,
    entities: [],
  };
  const separator = unit.dialect.language === 'python' ? '.' : '::';
  // Each declaration becomes its entity, since holding both would double a large project's memory.
  unit.entities = facts.declarations.map((declaration) => {
    const {scope, name} = declaration;
    return Object.assign(declaration, {
      unit,
      dialect: unit.dialect,
      qualified: scope ? scope + separator + name : name,
      id: '',
      anchor: '',
    });
  });
  for (const entity of unit.entities) {
    entity.owner = entity.parent === undefined ? undefined : unit.entities[entity.parent];
    if (entity.owner && !entity.isInline) (entity.owner.members ??= []).push(entity);
  }
  return unit;
}

/** A header has no mark of its own that tells HIP from CUDA, so it follows the files that include it. */
function relabelHeaders(units: Unit[], graph: IncludeGraph): void {
  const sources = units.filter(({path, dialect}) => dialect.id === 'hip' || dialectOfPath(path)!.id === 'cuda');
  for (const unit of sources.some(({dialect}) => dialect.id === 'hip') ? units : []) {
    const includers =
      unit.dialect.id === 'cuda' && !sources.includes(unit)
        ? sources.filter(({index}) => graph.closure(index).has(unit.index))
        : [];
    if (includers.length === 0 || includers.some(({dialect}) => dialect.id !== 'hip')) continue;
    for (const holder of [unit, ...unit.entities]) holder.dialect = includers[0]!.dialect;
  }
}

/** Joins the files' facts: includes and imports, declarations, calls and launches. */
export function link(sources: ParsedSource[], search: IncludeSearch): Program {
  const units = sources.map(toUnit);
  const [cpp, python] = (['cpp', 'python'] as const).map((language) =>
    units.filter(({dialect}) => dialect.language === language),
  ) as [Unit[], Unit[]];
  const graph = new IncludeGraph(
    units.map(({path, includes, dialect}) => ({path, includes: dialect.language === 'cpp' ? includes : []})),
    search,
  );
  for (const unit of cpp)
    unit.includes = unit.includes.map((include, i) => ({...include, unit: units[graph.targets[unit.index]![i] ?? -1]}));
  relabelHeaders(cpp, graph);

  const resolvers = {cpp: new CppResolver(cpp, graph), python: new PythonResolver(python, search.root)};
  const resolverOf = ({dialect}: Entity): Resolver => resolvers[dialect.language];
  assignRoles(python, resolvers.python);

  const entities: Entity[] = [];
  const functions: Entity[] = [];
  const withBodies: Entity[] = [];
  for (const entity of entitiesOf(units)) {
    if (entity.kind === 'function' && entity.body) withBodies.push(entity);
    if (!isSymbol(entity)) continue;
    entities.push(entity);
    if (entity.kind === 'function') functions.push(entity);
  }
  for (const entity of entitiesOf(units)) if (entity.body) entity.targets = resolverOf(entity).resolveCalls(entity);
  const launches = findLaunches({resolverOf}, withBodies);
  const diagnostics = units.flatMap(({path, facts}) =>
    facts.problems.map(({rule, line, message}) => warning(rule, path, line, message)),
  );
  const program = {
    units,
    entities,
    functions,
    launches,
    edges: findEdges({resolverOf, functions, launches}, withBodies),
    diagnostics,
    resolverOf,
  };
  settleRoles(program);
  return program;
}
