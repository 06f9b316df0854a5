/** The ways from host code to a launch that are no edges of the call graph. */
import {allExpressionsOf, callsThrough} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import type {Value} from '../meaning/values.js';
import {groupBy} from '../model/collections.js';

/** One place where a function launches a kernel, or calls one that may. */
export interface Occurrence {
  from: Entity;
  runs: Entity;
  line: number;
  at?: number;
  via?: Entity;
}

/** After `runner = lambda x: scale[grid](x)` outside any function, each `runner(x)` is a launch too. */
export function launchesThroughVariables({launches, functions}: Program): Occurrence[] {
  return launches
    .filter(({from}) => from.kind !== 'function')
    .flatMap(({from: variable, kernel}) =>
      functions.flatMap((from) =>
        callsThrough(variable.name, from.body).map(({line, at}) => ({from, runs: kernel, line, at})),
      ),
    );
}

/** `ctx.save_for_backward(x)` and `ctx.block = 64` give the backward pass its arguments. */
export function savesForBackward({functions}: Program): Occurrence[] {
  return functions.flatMap((from) => {
    const runs =
      /^(forward|setup_context)$/.test(from.name) && from.owner?.members?.find(({name}) => name === 'backward');
    if (!runs || from.params?.[0]?.name !== 'ctx') return [];
    const isOfContext = (expr: Expr): boolean => expr.op === 'member' && expr.of.op === 'local' && expr.of.index === 0;
    const stores = [...allExpressionsOf(from.body!)].flatMap((expr) =>
      expr.op === 'assign' && isOfContext(expr.target) ? expr : [],
    );
    return [...from.body!.calls.filter(({callee}) => isOfContext(callee)), ...stores].map(({line}) => ({
      from,
      runs,
      line,
    }));
  });
}

const functionsIn = (value: Value): Entity[] => (value.kind === 'function' ? value.overloads : []);

/** The functions that tables start with, by their fields: `Steps steps = {prepare, finish};` */
function tabledByField({entities, flow, resolverOf}: Program): Map<string, {fn: Entity}[]> {
  const tables = entities.filter(({kind, init}) => kind === 'variable' && init?.expr.op === 'list');
  const entries = tables.flatMap((table) => {
    const {value} = flow.valueOf(table, resolverOf(table));
    return [...(value.kind === 'record' ? value.fields : [])].flatMap(([field, held]) =>
      functionsIn(held.value).map((fn) => ({field, fn})),
    );
  });
  return groupBy(entries, ({field}) => field);
}

/** `args->steps->prepare(args)` may call any function that is stored in that field. */
export function callsThroughFields(program: Program): Occurrence[] {
  const {host, flow, functions, scopeOf} = program;
  const stored = host.summaries.flatMap(({requests}) =>
    requests.flatMap(({callee: {value}, invocation: {via, origin}}) =>
      (value.kind === 'input' && !via ? flow.stored.anywhereAt(value) : [])
        .flatMap(functionsIn)
        .map((runs) => ({from: origin.scope.fn, runs, line: origin.call.line, at: origin.call.at})),
    ),
  );
  const tabled = tabledByField(program);
  const fromTables = functions.flatMap((from) =>
    (from.body?.calls ?? []).flatMap(({callee, line, at}, index) => {
      const held = callee.op === 'member' ? tabled.get(callee.name) : undefined;
      if (!held || callee.op !== 'member') return [];
      const type = scopeOf(from).typeOf(callee.of);
      const mayBeTable =
        !type || type.isOpen || type.classes?.some(({members}) => members?.some(({name}) => name === callee.name));
      const isOpen = mayBeTable && scopeOf(from).targetOf(index).callees.length === 0;
      return isOpen ? held.map(({fn}) => ({from, runs: fn, line, at})) : [];
    }),
  );
  return [...stored, ...fromTables];
}
