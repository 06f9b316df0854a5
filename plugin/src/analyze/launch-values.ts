/** The assignments that a launch rests on. */
import {innerStatementsOf} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import {eventsIn} from '../link/host-code.js';
import type {Launch, Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {partOf} from '../meaning/parts.js';
import {NOT_KNOWN, type Definition, type Operand, type Value} from '../meaning/values.js';
import {groupBy, memoizeWeakly, prefer, reachable, unique, uniqueBy} from '../model/collections.js';
import {isTestPath, shortNameOf} from '../model/ids.js';
import {extentsOf} from './extents.js';

/** The arguments that choose what is compiled: template arguments, and in Python `constexpr` ones and options. */
function compiledArguments({kernel, call, given}: Launch): [name: string, value: Pick<Operand, 'text' | 'rests'>][] {
  const {callee} = call;
  const written = callee.op === 'name' && call.config ? callee.args : undefined;
  if (written) return [['template arguments', {text: written.map(({text}) => text).join(', ')}]];
  const {params = [], dialect} = kernel;
  const isCompiled = (name: string): boolean =>
    params.find((param) => param.name === name)?.type?.text.endsWith('constexpr') ??
    !params.some((param) => param.name === name);
  const positional = given?.args.map((arg, i): [string, Operand] => [params[i]?.name ?? '', arg]) ?? [];
  const isSetting = (name: string): boolean => Object.values(dialect.configKeywords ?? {}).includes(name);
  return dialect.configKeywords && call.config
    ? [...positional, ...(given?.keywords ?? [])].filter(([name]) => name && isCompiled(name) && !isSetting(name))
    : [];
}

/** These and all that they rest on, each before its own. `goesOn` says through which. */
function behind(definitions: Definition[], goesOn: (definition: Definition) => boolean): Definition[] {
  const found = new Map<string, Definition>();
  const seen = new Set<Definition>();
  const stack = definitions.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const key = `${next.name} = ${next.text}`;
    if (seen.has(next) || !goesOn(next)) continue;
    seen.add(next);
    if (next.text && !found.has(key)) found.set(key, next);
    stack.push(...next.rests.toReversed());
  }
  return [...found.values()];
}

/** The definitions that a setting rests on, nearest first. A variable that may have several has none. */
export function definitionsBehind(setting: Operand | undefined): Definition[] {
  return behind(setting?.rests ?? [], ({text, isRange}) => text !== '' && !isRange);
}

/** For a setting that is a variable with no one definition: all that set it, in the order of the code. `grid.y = m` is one. */
export function assignmentsTo(
  setting: Operand | undefined,
  variable: string | undefined = setting?.text,
): Definition[] {
  const isOwn = ({name, isRange}: Definition): boolean => !isRange && name.split('.')[0] === variable;
  return behind(setting?.rests ?? [], () => true)
    .filter(isOwn)
    .reverse()
    .sort((a, b) => a.line - b.line);
}

/** For `count / 64` after `count = n; count >>= 1;`: all that set the variables in it that have no one definition. */
export function assignmentsWithin(setting: Operand | undefined): Definition[] {
  const words = setting?.text.split(/\W+/) ?? [];
  const changed = setting?.rests?.filter(({name, text, isRange}) => !text && !isRange && words.includes(name)) ?? [];
  return unique(changed.map(({name}) => name)).flatMap((name) => assignmentsTo(setting, name));
}

/** All that a launch's settings rest on, each as `name = value`. A variable that may have either of two values has both. */
export function valuesOf(launch: Launch): string[] {
  const {range, grid, block, sharedMemory} = launch.settings;
  const spell = (rests: Definition[] = []): string[] =>
    behind(rests, () => true).map(({name, text, isRange}) => `${name} ${isRange ? 'in' : '='} ${text}`);
  return unique([
    ...[range, grid, block, sharedMemory].flatMap((setting) => spell(setting?.rests)),
    ...compiledArguments(launch).flatMap(([name, {text, rests}]) => [
      ...(text ? [`${name} = ${text}`] : []),
      ...spell(rests),
    ]),
  ]);
}

/** The `blocks` of `blocks` and of `this->blocks`, and in Python `self.blocks`. */
function fieldNameOf(target: Expr, {dialect}: Entity): string | undefined {
  if (dialect.language.isDynamic)
    return target.op === 'member' && target.of.op === 'local' && target.of.index === 0
      ? `self.${target.name}`
      : undefined;
  const isOfThis = target.op === 'member' && target.of.op === 'name' && target.of.name === 'this';
  return target.op === 'name' || isOfThis ? target.name : undefined;
}

const assignersIn = memoizeWeakly(({functions}: Program) =>
  groupBy(
    functions.flatMap((fn) =>
      fn.dialect.language.isDynamic ? (fn.body?.assignedNames ?? []).map((name) => ({fn, name})) : [],
    ),
    ({name}) => shortNameOf(name),
  ),
);

/** In Python, a base, an heir or any plain function may set `self.blocks` too. */
function countAssignments(field: string, type: Entity, program: Program): number {
  const lineOf = (own: Entity): Set<Entity> => reachable([own], (one) => program.resolverOf(one).basesOf(one));
  const maySet = ({owner}: Entity): boolean =>
    owner?.kind !== 'class' || lineOf(type).has(owner) || lineOf(owner).has(type);
  return (
    assignersIn(program)
      .get(shortNameOf(field))
      ?.filter(({fn}) => maySet(fn)).length ?? 0
  );
}

/** More assignments to one field tell a reader nothing. */
const MOST_ASSIGNMENTS = 3;

/** For `k<<<blocks_, 32>>>()` in a method: what the methods of its class assign to `blocks_`, and to the fields in that. */
export function fieldsBehind(
  {from, settings}: Launch,
  program: Program,
): Pick<Definition, 'name' | 'text' | 'line' | 'within'>[] {
  const {members = []} = from.owner?.kind === 'class' ? from.owner : {};
  const isField = (name: string): boolean =>
    members.some((one) => one.kind === 'field' && one.name === name) &&
    !from.body?.locals.some((one) => one.name === name);
  const assignedTo = (name: string): ReturnType<typeof fieldsBehind> => {
    const all = members
      .flatMap((member) => member.definitions ?? member)
      .flatMap((within) =>
        [...reachable(within.body?.statements ?? [], innerStatementsOf)].flatMap((statement) => {
          const expr = statement.op === 'do' ? statement.expr : undefined;
          const isOwn = expr?.op === 'assign' && fieldNameOf(expr.target, within) === name;
          return isOwn ? {name, text: expr.operator === '=' ? expr.value.text : '', line: expr.line, within} : [];
        }),
      );
    const isWhole = !from.dialect.language.isDynamic || countAssignments(name, from.owner!, program) === all.length;
    return isWhole && all.length <= MOST_ASSIGNMENTS && all.every(({text}) => text) ? all : [];
  };
  const fieldsIn = (text: string = ''): string[] =>
    (from.dialect.language.isDynamic ? text.match(/\bself\.\w+/g) : text.match(/(?<![\w.>])\w+/g)?.filter(isField)) ??
    [];
  const named = [settings.grid, settings.block].flatMap((setting) => fieldsIn(setting?.text));
  return [...reachable(named, (name) => assignedTo(name).flatMap(({text}) => fieldsIn(text)))].flatMap(assignedTo);
}

/** For `k<<<params.grid(), 32>>>()`: what `grid()` returns, if that is all that it does. */
export function gettersBehind({from, settings}: Launch, {reachesOf}: Program): ReturnType<typeof fieldsBehind> {
  const texts = [settings.grid, settings.block, settings.sharedMemory].flatMap((setting) => [
    setting?.text ?? '',
    ...definitionsBehind(setting).map(({text}) => text),
  ]);
  const names = unique(texts.flatMap((text) => text.match(/\w+(?=\(\))/g) ?? []));
  return names.flatMap((name) => {
    const [within, rival] = unique(reachesOf(from).flatMap(({callees}) => callees.filter((fn) => fn.name === name)));
    const [only, other] = within?.body?.statements ?? [];
    const text = only?.op === 'return' && !other && !rival ? only.value?.text : undefined;
    return text ? {name: `${name}()`, text, line: within!.line, within: within!} : [];
  });
}

const callsTo = memoizeWeakly(({host}: Program) =>
  groupBy(eventsIn(host.summaries, 'call'), ({summary}) => summary.scope.fn),
);

/** The names of the functions that may be called through a pointer. */
const passedOn = memoizeWeakly(
  ({edges, entities}: Program) =>
    new Set([
      ...edges.flatMap(({to, isReference}) => (isReference ? to.name : [])),
      ...entities.flatMap(({kind, init}) => (kind === 'variable' && init?.text.match(/\w+/g)) || []),
    ]),
);

const referentOf = (value: Value): Value => (value.kind === 'address' && value.at) || value;

/** For `void start(dim3 grid) { k<<<grid, 32>>>(); }`: the numbers that its callers give, if each gives one. So for `plan.grid`. */
export function argumentsBehind({from, settings}: Launch, program: Program): ReturnType<typeof fieldsBehind> {
  const calls =
    callsTo(program)
      .get(from)
      ?.filter(({site}) => !isTestPath(site.scope.fn.unit.path)) ?? [];
  // What a template gives is known only in its instances.
  const settled = [...groupBy(calls, ({site}) => site.call).values()].flatMap((same) =>
    prefer(same, ({site}) => site.scope.bindings.size > 0),
  );
  return [settings.grid, settings.block].flatMap((setting) => {
    const [param, ...fields] = setting?.text.split('.') ?? [];
    const position = from.params?.findIndex(({name}) => name === param) ?? -1;
    if (position < 0 || from.body?.locals[position]?.isAssigned || passedOn(program).has(from.name)) return [];
    const given = settled.map(({given: own, site}) => ({
      name: setting!.text,
      text:
        extentsOf(
          fields.reduce((whole, field) => partOf(whole, field), referentOf(own?.args[position] ?? NOT_KNOWN)),
        )?.join(' × ') ?? '',
      line: site.call.line,
      within: site.scope.fn,
    }));
    const distinct = uniqueBy(given, ({text}) => text);
    return distinct.length <= MOST_ASSIGNMENTS && distinct.every(({text}) => text) ? distinct : [];
  });
}
