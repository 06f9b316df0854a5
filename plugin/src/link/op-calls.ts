/** Which op a Python call means. */
import type {Expr} from '../facts/expressions.js';
import type {Summary} from '../flow/summary.js';
import {libraryOf} from '../libraries/libraries.js';
import type {OpSearch} from '../libraries/recognisers/binding.js';
import {BINDINGS} from '../libraries/recognisers/index.js';
import {entitiesOf, type Entity} from '../meaning/entity.js';
import type {Resolver} from '../meaning/scope.js';
import type {Arguments} from '../meaning/values.js';
import {groupBy, memoize, prefer, unique} from '../model/collections.js';
import {eventsIn} from './host-code.js';
import type {Op, Reach, Sources} from './program.js';

/** A callee as its words are written. A holder's name may tell what its value does not: `get_norm_module().rms(x)`. */
function spellingOf(expr: Expr, fn: Entity, resolver: Resolver, isHolder?: boolean): string[] {
  const {locals, calls} = fn.body!;
  if (expr.op === 'name') return resolver.externalName(expr.name, fn).split('.').filter(Boolean);
  if (expr.op === 'call') return isHolder ? spellingOf(calls[expr.index]!.callee, fn, resolver) : [];
  if (expr.op === 'member') return [...spellingOf(expr.of, fn, resolver, true), expr.name];
  const local = expr.op === 'local' && isHolder ? locals[expr.index]! : undefined;
  const maker = local?.init?.expr.op === 'call' ? calls[local.init.expr.index]!.callee : undefined;
  return local ? [...(maker?.op === 'name' ? spellingOf(maker, fn, resolver) : []), local.name] : [];
}

/** An op with no function behind it stands for itself: a Python one, or one whose lambda does the work. */
function functionsBehind(reached: Entity, ops: Map<Entity, Op>, path: string[]): Entity[] {
  // `torch.ops.photo.dim.out` names one overload.
  const implementations = prefer(ops.get(reached)?.implementations ?? [], ({overload}) => overload === path.at(-1)).map(
    ({fn}) => fn,
  );
  return implementations.length > 0 ? implementations : [reached];
}

/** The calls that go through an op, or to a function that a loaded library exports. */
export function findOpCalls({units, flow, resolverOf}: Sources, ops: Map<Entity, Op>, summaries: Summary[]): Reach[] {
  const isExported = ({markedAs, body, isExternC, isEmbedded}: Entity): boolean =>
    markedAs === 'host' && !!body && !!(isExternC ?? isEmbedded);
  const exported = groupBy(entitiesOf(units).filter(isExported), ({name}) => name);
  const byName = groupBy(
    Array.from(ops, ([entity, op]) => ({entity, op})),
    ({op}) => op.path.at(-1),
  );
  const calls = ops.size + exported.size > 0 ? eventsIn(summaries, 'outside') : [];
  const callsOf = memoize((pattern: RegExp): Arguments[] =>
    calls
      .filter(({name}) => pattern.test(name))
      .map(({site: {scope, call}}) => ({
        args: call.args.map((expr) => flow.evaluate(expr, scope)),
        keywords: call.keywords?.map(([name, {expr}]) => [name, flow.evaluate(expr, scope)]),
      })),
  );
  const find = (path: string[], from: Entity): Entity[] | undefined =>
    BINDINGS.reduce((found: Entity[] | undefined, binding) => {
      const opsNamed: OpSearch['opsNamed'] = (name) => byName.get(name)?.filter(({op}) => op.binding === binding) ?? [];
      const isLibrary = (dotted: string): boolean => libraryOf(dotted, from.dialect.language.id) !== undefined;
      return (
        found ??
        binding.find(path, {from, opsNamed, exportsNamed: (name) => exported.get(name) ?? [], callsOf, isLibrary})
      );
    }, undefined);
  return calls.flatMap(
    ({
      name,
      site: {
        scope: {fn: from},
        call,
      },
    }): Reach[] => {
      const path = name.split('.').filter(Boolean);
      const isOfLibrary = !name.startsWith('.') && libraryOf(name, from.dialect.language.id) !== undefined;
      const reached =
        find(path, from) ??
        (isOfLibrary || !from.body?.calls.includes(call)
          ? undefined
          : find(spellingOf(call.callee, from, resolverOf(from)), from)) ??
        [];
      const op = reached.length === 1 && ops.get(reached[0]!)?.isRegistration ? reached[0] : undefined;
      return reached.length === 0
        ? []
        : [
            {
              call,
              callees: unique(reached.flatMap((one) => functionsBehind(one, ops, path))),
              isAmbiguous: reached.length > 1 || undefined,
              op,
            },
          ];
    },
  );
}
