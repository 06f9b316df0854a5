/** Which op a Python call means. */
import type {Expr} from '../facts/expressions.js';
import type {Flow} from '../flow/index.js';
import {attributePatternOf, toRegExp} from '../flow/kernel-names.js';
import {eventsOf, type OutsideEvent, type Request, type Summary} from '../flow/summary.js';
import {libraryOf} from '../libraries/libraries.js';
import type {OpSearch} from '../libraries/recognisers/binding.js';
import {BINDINGS} from '../libraries/recognisers/index.js';
import {optionsOf} from '../meaning/choices.js';
import {entitiesOf, type Entity} from '../meaning/entity.js';
import {textOf} from '../meaning/fold.js';
import type {Resolver} from '../meaning/scope.js';
import type {Arguments, Value} from '../meaning/values.js';
import {groupBy, memoize, prefer, unique} from '../model/collections.js';
import {eventsIn} from './host-code.js';
import type {HostTables, Op, Reach, Sources} from './program.js';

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

/** The arguments of the calls of a name from outside the project, as far as they are constant. */
export function outsideCallsIn(calls: OutsideEvent[], flow: Flow): OpSearch['callsOf'] {
  return memoize((pattern: RegExp): Arguments[] =>
    calls
      .filter(({name}) => pattern.test(name))
      .map(({site: {scope, call}}) => ({
        args: call.args.map((expr) => flow.evaluate(expr, scope)),
        keywords: call.keywords?.map(([name, {expr}]) => [name, flow.evaluate(expr, scope)]),
      })),
  );
}

type OpCalls = Pick<HostTables, 'targets' | 'guessedOps' | 'backwards'> & {reaches: Reach[]};

/** The calls that go through an op, or to a function that a loaded library exports. */
export function findOpCalls({units, flow, resolverOf}: Sources, ops: Map<Entity, Op>, summaries: Summary[]): OpCalls {
  const isExported = ({markedAs, body, owner, dialect}: Entity): boolean =>
    markedAs === 'host' && !!body && !owner && !dialect.language.isDynamic;
  const exported = groupBy(entitiesOf(units).filter(isExported), ({name}) => name);
  const byName = groupBy(
    Array.from(ops, ([entity, op]) => ({entity, op})),
    ({op}) => op.path.at(-1),
  );
  const calls = ops.size + exported.size > 0 ? eventsIn(summaries, 'outside') : [];
  const requests = ops.size > 0 ? eventsIn(summaries, 'request') : [];
  const callsOf = outsideCallsIn(calls, flow);
  const find = (path: string[], from: Entity, isOnResult?: boolean): Entity[] | undefined =>
    BINDINGS.reduce((found: Entity[] | undefined, binding) => {
      const opsNamed: OpSearch['opsNamed'] = (name) => byName.get(name)?.filter(({op}) => op.binding === binding) ?? [];
      const isLibrary = (dotted: string): boolean => libraryOf(dotted, from.dialect.language.id) !== undefined;
      return (
        found ??
        binding.find(path, {
          from,
          isOnResult,
          opsNamed,
          exportsNamed: (name) => exported.get(name) ?? [],
          callsOf,
          isLibrary,
        })
      );
    }, undefined);
  const findAll = (pattern: string[], from: Entity): Entity[] => {
    const fits = toRegExp(pattern.at(-1)!);
    return [...byName.keys()].flatMap((name) => (fits.test(name!) && find(pattern.with(-1, name!), from)) || []);
  };
  const targets = new Map<OutsideEvent, Entity[]>();
  const reaches: Reach[] = [];
  for (const event of calls) {
    const {name, site} = event;
    const [from, {call}] = [site.scope.fn, site];
    const {language} = from.dialect;
    const path = name.split('.').filter(Boolean);
    const isOfLibrary = !name.startsWith('.') && libraryOf(name, language.id) !== undefined;
    const isSpelt = language.isDynamic && !isOfLibrary && from.body?.calls.includes(call);
    const reached =
      (name.includes('*') ? findAll(path, from) : find(path, from, event.isOnResult)) ??
      (isSpelt ? find(spellingOf(call.callee, from, resolverOf(from)), from) : undefined) ??
      [];
    if (reached.length === 0) continue;
    targets.set(event, reached);
    reaches.push({
      call,
      callees: unique(reached.flatMap((one) => functionsBehind(one, ops, path))),
      isAmbiguous: reached.length > 1 || ops.get(reached[0]!)?.isAmbiguous,
      op: reached.length === 1 && ops.get(reached[0]!)?.isRegistration ? reached[0] : undefined,
    });
  }
  const guessedOps = new Map<Request, Entity[]>();
  for (const {request, site} of requests) {
    const pattern = attributePatternOf(request.callee.value);
    const reached = pattern ? findAll(pattern.split('.'), site.scope.fn) : [];
    if (reached.length === 0) continue;
    guessedOps.set(request, reached);
    reaches.push({
      call: site.call,
      callees: unique(reached.flatMap((one) => functionsBehind(one, ops, []))),
      isAmbiguous: true,
    });
  }
  const backwards = new Map<Entity, Entity[]>();
  const functionsIn = (value: Value): Entity[] =>
    optionsOf(value).flatMap((one) => (one.kind === 'function' ? one.overloads : []));
  for (const {op, backward, within} of summaries.flatMap((summary) => eventsOf(summary, 'backward'))) {
    const name = textOf(op);
    for (const forward of name ? (find(['torch', 'ops', ...name.split('::')], within) ?? []) : functionsIn(op))
      backwards.set(forward, unique([...(backwards.get(forward) ?? []), ...functionsIn(backward)]));
  }
  return {targets, guessedOps, reaches, backwards};
}
