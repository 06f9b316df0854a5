import type {Call} from '../facts/body.js';
import {excludes} from '../facts/conditions.js';
import type {Expr} from '../facts/expressions.js';
import type {Mention} from '../facts/file.js';
import {markedRoleOf, type Entity} from '../meaning/entity.js';
import {groupBy, numbering, uniqueBy} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {Edge, Launch, Program, Reach, Sources} from './program.js';

type Linked = Sources & Pick<Program, 'functions' | 'launches' | 'reachesOf'> & {mentionsOf(fn: Entity): Mention[]};

/** The calls whose name means another overload in a rival `#if` branch, so that only the build's flags can choose. */
function decidedByBuild(reaches: Reach[]): Reach[] {
  const conditional = reaches.filter(({call}) => call.condition);
  return [...groupBy(conditional, ({callees}) => callees[0]!.qualified).values()].flatMap((rivals) =>
    rivals.filter((one) =>
      rivals.some(({call, callees}) => callees[0] !== one.callees[0] && excludes(call.condition, one.call.condition)),
    ),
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
  program: Linked,
  isFunctionName: (name: string) => boolean,
): Edge[] {
  const edges = new Map<Entity, Edge>();
  const reaches = program
    .reachesOf(from)
    .filter(({call}) => !call.config || !launches.some((launch) => launch.call === call));
  const undecided = decidedByBuild(reaches);
  // In Python's `kernel(x).launch(grid)`, the call is a part of the launch.
  const isLaunched = (fn: Entity): boolean =>
    fn.dialect.language.isDynamic && markedRoleOf(fn) === 'kernel' && launches.some(({kernel}) => kernel === fn);
  for (const reach of reaches) {
    const {call, callees, op, isAmbiguous = undecided.includes(reach) || undefined} = reach;
    // One call that surely reaches a function outweighs any that only may.
    for (const to of callees.filter(
      (callee) => !isLaunched(callee) && !(call.config && markedRoleOf(callee) === 'kernel'),
    ))
      if (!edges.has(to) || (edges.get(to)!.isAmbiguous && !isAmbiguous))
        edges.set(to, {from, to, line: call.line, isAmbiguous, op});
  }
  const {calls, locals} = from.body!;
  // A module's `__getattr__` names functions only to import them late.
  for (const {name, line} of from.name === '__getattr__' && !from.owner ? [] : program.mentionsOf(from)) {
    if (!isFunctionName(name) || calls.some((call) => isCallOf(name, call))) continue;
    const functions = program
      .resolverOf(from)
      .lookup(name, from)
      .filter((fn) => fn.kind === 'function' && fn !== from && fn.name !== fn.owner?.name);
    if (functions.length === 0 || functions.some((fn) => launches.some(({kernel}) => kernel === fn))) continue;
    const scope = program.scopeOf(from);
    const taker = locals.find(({init}) => init && isNameOf(name, init.expr))?.type;
    const {callees, isAmbiguous} = scope.select({overloads: taker ? scope.narrow(functions, taker) : functions}).target;
    for (const to of callees) if (!edges.has(to)) edges.set(to, {from, to, line, isAmbiguous, isReference: true});
  }
  return [...edges.values()];
}

/** One edge for each function that a function calls, or names without calling or launching it. */
export function findEdges(program: Linked, callers: Entity[], more: Edge[]): Edge[] {
  const launchesFrom = groupBy(program.launches, ({from}) => from);
  const functionNames = new Set(program.functions.map(({name}) => name));
  const isFunctionName = (name: string): boolean => functionNames.has(/[:.]/.test(name) ? shortNameOf(name) : name);
  const numberOf = numbering<Entity>();
  const own = callers.flatMap((from) => edgesFrom(from, launchesFrom.get(from) ?? [], program, isFunctionName));
  // One number stands for the pair, since two of 26 bits fit in a safe integer.
  return uniqueBy([...own, ...more], ({from, to}) => numberOf(from) * 2 ** 26 + numberOf(to));
}
