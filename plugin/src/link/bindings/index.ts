/** Joins Python calls to the C++ functions that implement them. */
import {unique} from '../../model/collections.js';
import {entitiesOf, type Edge, type Entity, type Launch, type Resolver, type Unit} from '../../languages/program.js';
import type {PythonResolver} from '../../languages/python/link/resolver.js';
import {markPythonOps, toOps} from './ops.js';
import {OpFinder} from './python-calls.js';
import {findRegistrations} from './registrations.js';

/** An op with no function behind it stands for itself: a Python one, or one whose lambda does the work. */
function functionsBehind(reached: Entity): Entity[] {
  const implementations = reached.op?.implementations.map(({fn}) => fn) ?? [];
  return implementations.length > 0 ? implementations : [reached];
}

/** Adds the ops to their files, and their implementations to the targets of Python calls. Returns an edge from each op to those. */
export function linkBindings(
  units: Unit[],
  launches: Launch[],
  resolvers: {cpp: Resolver; python: PythonResolver},
): Edge[] {
  const entities = entitiesOf(units);
  const scripted = entities.filter(({dialect, targets}) => dialect.language.hasScripts && targets);
  const registered = toOps(findRegistrations(entities, resolvers.cpp), launches);
  const exported = entities.filter(
    ({markedAs, body, isExternC, isEmbedded}) => markedAs === 'host' && body && (isExternC ?? isEmbedded),
  );
  const ops = [...registered, ...markPythonOps(scripted)];
  const finder = new OpFinder(ops, exported, scripted, resolvers.python);
  for (const from of ops.length + exported.length > 0 ? scripted : []) {
    from.targets = from.targets!.map((target, index) => {
      const reached = finder.reachedBy(from.body!.calls[index]!, target.callees, from);
      if (reached.length === 0) return target;
      const op = reached.length === 1 && reached[0]!.op?.isRegistration ? reached[0] : undefined;
      return {callees: unique(reached.flatMap(functionsBehind)), isAmbiguous: reached.length > 1 || undefined, op};
    });
  }
  return registered.flatMap((from) =>
    unique(from.op!.implementations.map(({fn}) => fn)).map((to) => ({from, to, line: from.line})),
  );
}
