/** The names under which Python calls into the project. */
import {readDocstring} from '../comments/docstring.js';
import type {Call} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import type {Declaration} from '../facts/file.js';
import {lambdaOf} from '../flow/escapes.js';
import type {FlowEvent, Summary} from '../flow/summary.js';
import {decoratorScopeOf} from '../languages/python/link/decorators.js';
import type {OpSearch} from '../libraries/recognisers/binding.js';
import {builtWith} from '../libraries/recognisers/extension-modules.js';
import {BINDINGS} from '../libraries/recognisers/index.js';
import {entitiesOf, markedRoleOf, toEntity, type Entity} from '../meaning/entity.js';
import {textOf} from '../meaning/fold.js';
import type {Type} from '../meaning/type.js';
import {partsOf, type Closure, type Value} from '../meaning/values.js';
import {groupBy, prefer, unique, uniqueBy} from '../model/collections.js';
import {fileNameOf} from '../model/ids.js';
import {eventsIn} from './host-code.js';
import {outsideCallsIn} from './op-calls.js';
import type {Op, Sources} from './program.js';

type Registered = FlowEvent & {kind: 'registration'};

export interface Ops {
  ops: Map<Entity, Op>;
  /** The op whose lambda makes a call. What that launches, the op launches. */
  owners: Map<Call, Entity>;
}

/** The functions among template arguments, at any depth: `dim` in `Wrapper<Checked<&dim>>`. */
function inTypes(types: Iterable<Type> = []): Entity[] {
  return [...types].flatMap((type) => type.functions ?? inTypes(type.args));
}

/** The functions inside any wrappers around their pointers: `as_op<&dim>`, `with_checks(&dim)`. */
function functionsIn(value: Value): Entity[] {
  if (value.kind === 'type') return inTypes([value.type]);
  if (value.kind === 'function') return inTypes(value.explicit).length > 0 ? inTypes(value.explicit) : value.overloads;
  return [
    ...(value.kind === 'closure' ? inTypes(value.scope.bindings.values()) : []),
    ...partsOf(value).flatMap(functionsIn),
  ];
}

/** The calls of the lambda that a registration has for its function, by their indexes. */
function ownCallsOf({registration, site}: Registered): number[] | undefined {
  const lambda = registration.implementation.find(
    (value) => value.kind === 'closure' && value.scope.fn === site.scope.fn,
  );
  const [from = 0, to = 0] = lambda ? lambdaOf(lambda as Closure).calls : [];
  return lambda && Array.from({length: to - from}, (_, i) => from + i);
}

function implementationsOf(event: Registered): Entity[] {
  const called = ownCallsOf(event)
    ?.map((call) => event.site.scope.targetOf(call))
    .flatMap(({callees, isAmbiguous}) => (isAmbiguous ? [] : callees));
  if (called) return unique(called.filter((fn) => markedRoleOf(fn) !== 'kernel'));
  // `as_op<&dim>` may be a variable template, whose value no longer shows what it wraps.
  const {scope, call} = event.site;
  const wrapped = inTypes(
    call.args.flatMap((arg) => (arg.op === 'name' && arg.args?.map((type) => scope.resolve(type))) || []),
  );
  return unique(wrapped.length > 0 ? wrapped : event.registration.implementation.flatMap(functionsIn));
}

function toOp(group: Registered[], callsOf: OpSearch['callsOf']): [Entity, Op] {
  const {
    registration: {binding, home, path},
    site: {scope, call},
  } = group.find(({registration}) => registration.schema) ?? group[0]!;
  const schemas = unique(group.flatMap(({registration}) => registration.schema?.replace(/\s+/g, ' ').trim() ?? []));
  const docstring = group.map(({registration}) => registration.docstring).find(Boolean);
  // Extensions that are built apart may each define a function of one name.
  const sources = builtWith(scope.fn.unit, callsOf);
  const functionsOf = (event: Registered): Entity[] =>
    [...groupBy(implementationsOf(event), ({qualified}) => qualified).values()].flatMap((namesakes) =>
      prefer(namesakes, ({unit}) => sources.includes(fileNameOf(unit.path))),
    );
  const hasRivals = (event: Registered): boolean =>
    functionsOf(event).some((fn, _, all) =>
      all.some((other) => other.qualified === fn.qualified && other.unit !== fn.unit && other.dialect === fn.dialect),
    );
  const implementations = group.flatMap((event) =>
    functionsOf(event).map((fn) => ({key: event.registration.key, overload: event.registration.overload, fn})),
  );
  const declaration: Declaration = {
    kind: 'function',
    name: path.at(-1)!,
    scope: [...(home ? [home] : []), ...path.slice(0, -1)].join('::'),
    line: call.line,
    lines: [call.line, call.endLine ?? call.line],
    markedAs: 'host',
    params: [],
    condition: call.condition,
    doc: docstring ? readDocstring(docstring, {}) : undefined,
  };
  const op = {
    binding,
    home,
    path,
    schema: schemas.join('\n') || undefined,
    implementations: uniqueBy(implementations, ({key, fn}) => `${key} ${fn.unit.index} ${fn.line} ${fn.at}`),
    isRegistration: true,
    isAmbiguous: group.some(hasRivals) || undefined,
  };
  return [toEntity(declaration, scope.fn.unit), op];
}

/** A decorator may make an op of a Python function. */
function decoratedOps({units, flow, resolverOf}: Sources): [Entity, Op][] {
  return entitiesOf(units).flatMap((fn) =>
    (fn.kind === 'function' ? (fn.outer?.calls ?? []) : []).flatMap(({callee, args}) =>
      BINDINGS.flatMap((binding): [Entity, Op][] => {
        // `@custom_op(f"{LIBRARY}::fill")`
        const spell = (arg: Expr): string =>
          (/^(literal|format|name|binary)$/.test(arg.op) &&
            textOf(flow.evaluate(arg, decoratorScopeOf(fn, resolverOf(fn))).value)) ||
          '';
        const name = callee.op === 'name' ? binding.decorates?.(callee.name, args.map(spell)) : undefined;
        return name ? [[fn, {...name, binding, implementations: []}]] : [];
      }),
    ),
  );
}

export function findOps(project: Sources, summaries: Summary[]): Ops {
  const events = eventsIn(summaries, 'registration');
  // Extensions that are built apart may all be called `_C`, so a module is told from others by its file.
  const keyOf = ({registration: {binding, home, path}, site}: Registered): string =>
    `${binding.isGlobal ? '' : site.scope.fn.unit.path} ${home} ${path}`;
  const callsOf = outsideCallsIn(events.length > 0 ? eventsIn(summaries, 'outside') : [], project.flow);
  const owners = new Map<Call, Entity>();
  const registered = Array.from(groupBy(events, keyOf).values(), (group) => {
    const [entity, op] = toOp(group, callsOf);
    for (const event of group.filter(({site}) => site.scope.fn.unit === entity.unit))
      for (const call of ownCallsOf(event) ?? []) owners.set(event.site.scope.fn.body!.calls[call]!, entity);
    return [entity, op] as const;
  });
  return {ops: new Map([...registered, ...decoratedOps(project)]), owners};
}
