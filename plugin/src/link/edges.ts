import type {Call} from '../facts/body.js';
import {excludes} from '../facts/conditions.js';
import type {Expr} from '../facts/expressions.js';
import {groupBy} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {reachesOf, type Edge, type Entity, type Launch, type Program} from '../languages/program.js';

/** The calls whose name means another overload in a rival `#if` branch, so that only the build's flags can choose. */
function decidedByBuild(from: Entity): number[] {
  const conditional = reachesOf(from)
    .filter(({index}) => from.body!.calls[index]!.condition)
    .map(({index, callees}) => ({condition: from.body!.calls[index]!.condition, index, callee: callees[0]!}));
  if (conditional.length < 2) return [];
  const rivals = [...groupBy(conditional, ({callee}) => callee.qualified).values()];
  return rivals.flatMap((calls) =>
    calls
      .filter((call) =>
        calls.some(({condition, callee}) => callee !== call.callee && excludes(condition, call.condition)),
      )
      .map(({index}) => index),
  );
}

function isCallOf(name: string, {callee}: Call): boolean {
  return (
    callee.op === 'name' && (callee.name === name || (callee.name.startsWith('::') && callee.name.slice(2) === name))
  );
}

/** `scale`, `&scale` or `scale<float>` */
function isNameOf(name: string, expr: Expr): boolean {
  return expr.op === 'unary' ? isNameOf(name, expr.of) : expr.op === 'name' && expr.name === name;
}

function edgesFrom(
  from: Entity,
  launches: Launch[],
  program: Pick<Program, 'resolverOf'>,
  isFunctionName: (name: string) => boolean,
): Edge[] {
  const edges = new Map<Entity, Edge>();
  const undecided = decidedByBuild(from);
  const {calls} = from.body!;
  const {instanceCalls} = from;
  // In `kernel(x).launch(grid)`, the call is a part of the launch.
  const isLaunched = (fn: Entity): boolean => fn.decoratedAs === 'kernel' && launches.some(({kernel}) => kernel === fn);
  // Where every instance settles a call, what they reach replaces what the template alone suggests.
  const written = reachesOf(from).filter(({index}) => !instanceCalls?.get(index)?.isSettled);
  const instantiated = [...(instanceCalls ?? [])].map(([index, {callees}]) => ({
    callees: [...callees],
    index,
    line: calls[index]!.line,
    isLaunch: !!calls[index]!.config,
    isAmbiguous: undefined,
  }));
  const reaches = [...written, ...instantiated].sort((a, b) => a.index - b.index);
  for (const {callees, index, line, isLaunch, isAmbiguous = undecided.includes(index) || undefined} of reaches) {
    // One call that surely reaches a function outweighs any that only may.
    for (const to of isLaunch ? [] : callees.filter((callee) => !isLaunched(callee)))
      if (!edges.has(to) || (edges.get(to)!.isAmbiguous && !isAmbiguous))
        edges.set(to, {from, to, line, isAmbiguous, op: from.targets![index]!.op});
  }
  const resolver = program.resolverOf(from);
  from.mentions?.forEach(({name, line}) => {
    if (!isFunctionName(name) || calls.some((call) => isCallOf(name, call))) return;
    const functions = resolver
      .lookup(name, from)
      .filter((fn) => fn.kind === 'function' && fn !== from && fn.name !== fn.owner?.name);
    if (functions.length === 0 || functions.some((fn) => launches.some(({kernel}) => kernel === fn))) return;
    const taker = from.body!.locals.find(({init}) => init && isNameOf(name, init.expr))?.type;
    const {callees, isAmbiguous} = resolver.choose(functions, taker, from);
    for (const to of callees) if (!edges.has(to)) edges.set(to, {from, to, line, isAmbiguous, isReference: true});
  });
  return [...edges.values()];
}

/** One edge for each function that a function calls, or names without calling or launching it. */
export function findEdges(program: Pick<Program, 'resolverOf' | 'functions' | 'launches'>, callers: Entity[]): Edge[] {
  const launchesFrom = groupBy(program.launches, ({from}) => from);
  const functionNames = new Set(program.functions.map(({name}) => name));
  const isFunctionName = (name: string): boolean => functionNames.has(/[:.]/.test(name) ? shortNameOf(name) : name);
  return callers.flatMap((from) => edgesFrom(from, launchesFrom.get(from) ?? [], program, isFunctionName));
}
