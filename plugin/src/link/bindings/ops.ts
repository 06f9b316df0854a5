import {readDocstring} from '../../comments/docstring.js';
import {groupBy, uniqueBy} from '../../model/collections.js';
import {toEntity, type Entity, type Launch, type Op} from '../../languages/program.js';
import type {Registration} from './registrations.js';

/** A namespace is one for the whole process. A module with no name is told from others by its file. */
function keyOf({kind, home, path, from}: Registration): string {
  return `${kind} ${home ?? (kind === 'module' ? from.unit.path : '')} ${path}`;
}

/** Adds an entity for each op to the file that defines it. What its lambda launches, the op launches. */
export function toOps(registrations: Registration[], launches: Launch[]): Entity[] {
  const launchesAt = groupBy(launches, ({call}) => call);
  return [...groupBy(registrations, keyOf).values()].map((group) => {
    const {kind, home, path, from, call} = group.find(({schema}) => schema) ?? group[0]!;
    const schemas = new Set(group.flatMap(({schema}) => schema ?? []));
    const docstring = group.find((registration) => registration.docstring)?.docstring;
    const implementations = group.flatMap(({key, implementations: all}) => all.map((fn) => ({key, fn})));
    const op: Op = {
      kind,
      home,
      path,
      schema: [...schemas].join('\n') || undefined,
      implementations: uniqueBy(implementations, ({key, fn}) => `${key} ${fn.unit.index} ${fn.line}`),
      isRegistration: true,
    };
    const entity = toEntity(
      {
        kind: 'function',
        name: path.at(-1)!,
        scope: [...(home ? [home] : []), ...path.slice(0, -1)].join('::'),
        line: call.line,
        lines: [call.line, call.endLine ?? call.line],
        markedAs: 'host',
        params: [],
        condition: call.condition,
        doc: docstring ? readDocstring(docstring, {}) : undefined,
      },
      from.unit,
    );
    for (const launch of group.flatMap(({ownCalls}) => ownCalls).flatMap((own) => launchesAt.get(own) ?? []))
      if (launch.from.unit === from.unit) launch.from = entity;
    from.unit.entities.push(entity);
    return Object.assign(entity, {op});
  });
}

/** `@torch.library.custom_op("photo::dim")`, or a project's own decorator around it, makes a Python function an op. */
export function markPythonOps(entities: Entity[]): Entity[] {
  return entities.filter((fn) => {
    for (const {callee, args} of fn.kind === 'function' ? (fn.outer?.calls ?? []) : []) {
      const [, home, name] = /^(\w+)::(\w+)$/.exec(args[0]?.op === 'literal' ? String(args[0].value) : '') ?? [];
      // `register_fake` and its kin only describe an op.
      if (name && callee.op === 'name' && /(op|impl|kernel)$/.test(callee.name) && !/fake|abstract/.test(callee.name))
        fn.op = {kind: 'library', home, path: [name], implementations: []};
    }
    return fn.op;
  });
}
