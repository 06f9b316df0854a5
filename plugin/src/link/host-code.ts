/** Where the evaluator starts in host code, and which of its summaries count. */
import {SOURCE_FILE} from '../model/ids.js';
import type {Call} from '../facts/body.js';
import {findRelevantScripts} from '../flow/script-graph.js';
import {isStandalone} from '../flow/standalone.js';
import {eventsOf, reachedFrom, type FlowEvent, type Occurrence, type Summary} from '../flow/summary.js';
import {entitiesOf, isGeneric, markedRoleOf, toEntity, type Entity} from '../meaning/entity.js';
import type {Scope} from '../meaning/scope.js';
import {shortNameOf} from '../model/ids.js';
import type {Sources} from './program.js';

export interface HostCode {
  /** All that the project's functions may do, with a header's templates as they are written too. */
  all: Summary[];
  /** Those of them that the project itself instantiates, or that nothing does. */
  instantiated: Summary[];
}

function isHostCode(entity: Entity): boolean {
  const {kind, body, init, isConstant, mayBe, dialect, definitions} = entity;
  if (kind === 'function') return body !== undefined && (markedRoleOf(entity) === 'host' || mayBe === 'host');
  // A variable's first value may be a kernel, or a table of them. A module's variables are set by its top level.
  const isFilled =
    kind === 'field' ? !isConstant || dialect.language.isDynamic : kind === 'variable' && !dialect.language.isDynamic;
  return isFilled && !definitions && init !== undefined && init.expr.op !== 'literal' && !isGeneric(entity);
}

/** Whether it calls through a variable, or names a function without calling it. */
function handlesFunctions(fn: Entity, names: Set<string>, scopeOf: Sources['scopeOf']): boolean {
  const {body, mentions = [], init} = fn;
  const calls = body?.calls ?? [];
  const isIndirect = ({callee, isImplicit}: Call, index: number): boolean => {
    const {callees, external, isAmbiguous} = scopeOf(fn).targetOf(index);
    return (
      !isImplicit &&
      callees.length === 0 &&
      !external &&
      !isAmbiguous &&
      (callee.op !== 'member' || !!scopeOf(fn).typeOf(callee)) &&
      !isGeneric(fn)
    );
  };
  const named = [...mentions.map(({name}) => name), ...(init?.expr.op === 'name' ? [init.expr.name] : [])].filter(
    (name) => names.has(shortNameOf(name)),
  );
  return (
    calls.some(isIndirect) ||
    named.some(
      (name) =>
        !calls.some(({callee}) => callee.op === 'name' && callee.name === name) &&
        scopeOf(fn).resolver.lookup(name, fn)[0]?.kind === 'function',
    )
  );
}

/** `template class Tile<4>;` instantiates each of its methods. */
function methodsInstantiatedBy(scope: Scope): Scope[] {
  const [statement] = scope.fn.body!.statements;
  const meaning = statement?.op === 'do' && statement.expr.op === 'name' ? scope.meaningOf(statement.expr) : undefined;
  const outer = meaning?.kind === 'type' && meaning.type.classes?.length === 1 ? meaning.type : undefined;
  const methods = (outer?.classes![0]!.members ?? [])
    .flatMap((member) => member.definitions ?? member)
    .filter((fn) => fn.kind === 'function' && isHostCode(fn));
  return methods.map((fn) => scope.resolver.scopeOf(fn, scope.select({overloads: [fn], outer}).bindingsOf(fn)));
}

export function followHostCode({units, flow, scopeOf, resolverOf}: Sources): HostCode {
  const scripts = findRelevantScripts(units, flow.graph, resolverOf);
  const names = new Set(entitiesOf(units).flatMap(({kind, name}) => (kind === 'function' ? name : [])));
  const hosts = entitiesOf(units).filter(
    (fn) =>
      isHostCode(fn) &&
      !isStandalone(fn.unit) &&
      (fn.dialect.language.isDynamic ? scripts.has(fn) : flow.isRelevant(fn) || handlesFunctions(fn, names, scopeOf)),
  );
  const explicit = units.flatMap(
    (unit) => unit.facts.instantiations?.map((written) => scopeOf(toEntity(written, unit))) ?? [],
  );
  const plain = [
    ...hosts.filter((fn) => !isGeneric(fn)).map(scopeOf),
    ...explicit,
    ...explicit.flatMap(methodsInstantiatedBy),
  ];
  // A library's templates are instantiated by its users. Those that nothing here calls are followed with their parameters open.
  const templates = hosts
    .filter(isGeneric)
    .sort((a, b) => Number(flow.graph.usersOf(a).length > 0) - Number(flow.graph.usersOf(b).length > 0));
  let instantiated = new Set<Summary>();
  const roots = flow.followHostCode(() => {
    instantiated = new Set();
    const functions = new Set<Entity>();
    const start = (scope: Scope): void => {
      for (const summary of reachedFrom(
        [flow.summaryOf(scope, 'host')],
        (call) => !call.doubt && !instantiated.has(call.summary),
      )) {
        instantiated.add(summary);
        functions.add(summary.scope.fn);
      }
    };
    plain.forEach(start);
    for (const template of templates) if (!functions.has(template)) start(scopeOf(template));
    const offered = templates.filter(({unit}) => !SOURCE_FILE.test(unit.path));
    return [...instantiated, ...offered.map((template) => flow.summaryOf(scopeOf(template), 'host'))];
  });
  return {all: [...reachedFrom(roots)], instantiated: [...instantiated]};
}

/** The events of one kind. What a lambda does with its parameters open counts only where nothing is seen to call it. */
export function eventsIn<Kind extends 'launch' | 'run' | 'handover' | 'registration' | 'call' | 'outside' | 'request'>(
  summaries: Summary[],
  kind: Kind,
): (FlowEvent & {kind: Kind})[] {
  const events: (FlowEvent & Occurrence)[] = summaries.flatMap((summary) => eventsOf(summary, kind)) as (FlowEvent &
    Occurrence)[];
  const seen = new Set(events.flatMap(({site, isSupposed}) => (isSupposed ? [] : site.call)));
  return events.filter(({site, isSupposed}) => !isSupposed || !seen.has(site.call)) as (FlowEvent & {kind: Kind})[];
}
