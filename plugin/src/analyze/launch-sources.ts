/** Where a launch's sizes come from outside its own function: fields, getters and callers' arguments. */
import {innerStatementsOf} from '../facts/body.js';
import type {Expr} from '../facts/expressions.js';
import {eventsIn} from '../link/host-code.js';
import type {Launch, Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {partOf} from '../meaning/parts.js';
import {lineageOf} from '../meaning/scope.js';
import {NOT_KNOWN, type Definition, type Value} from '../meaning/values.js';
import {groupBy, memoize, memoizeWeakly, prefer, reachable, unique, uniqueBy} from '../model/collections.js';
import {isTestPath, shortNameOf} from '../model/ids.js';
import {extentsOf} from './extents.js';
import {definitionsBehind} from './launch-values.js';

export type Source = Pick<Definition, 'name' | 'text' | 'line' | 'within'>;

/** The `blocks` of `blocks` and of `this->blocks`, and in Python `self.blocks`. */
function fieldNameOf(target: Expr, {dialect}: Entity): string | undefined {
  if (dialect.language.isDynamic)
    return target.op === 'member' && target.of.op === 'local' && target.of.index === 0
      ? `self.${target.name}`
      : undefined;
  const isOfThis = target.op === 'member' && target.of.op === 'name' && target.of.name === 'this';
  return target.op === 'name' || isOfThis ? target.name : undefined;
}

/** In Python, a base, an heir or any plain function may set `self.blocks` too. */
function countAssignments(field: string, type: Entity, program: Program): number {
  const lineOf = (own: Entity): Set<Entity> => lineageOf([own], program.resolverOf(own));
  const maySet = ({owner}: Entity): boolean =>
    owner?.kind !== 'class' || lineOf(type).has(owner) || lineOf(owner).has(type);
  return program.flow.settersOf(shortNameOf(field)).filter((fn) => fn.dialect.language.isDynamic && maySet(fn)).length;
}

/** More assignments to one field tell a reader nothing. */
const MOST_ASSIGNMENTS = 3;

/** For `k<<<blocks_, 32>>>()` in a method: what the methods of its class assign to `blocks_`, and to the fields in that. */
export function fieldsBehind({from, settings}: Launch, program: Program): Source[] {
  const {members = []} = from.owner?.kind === 'class' ? from.owner : {};
  const isField = (name: string): boolean =>
    members.some((one) => one.kind === 'field' && one.name === name) &&
    !from.body?.locals.some((one) => one.name === name);
  const assignedTo = (name: string): Source[] => {
    const all = members
      .flatMap((member) => member.definitions ?? member)
      .flatMap((within) =>
        [...reachable(within.body?.statements ?? [], innerStatementsOf)].flatMap((statement) => {
          const expr = statement.op === 'do' ? statement.expr : undefined;
          if (expr?.op !== 'assign') return [];
          const {target, operator, value, line} = expr;
          // `blocks_.x = n` sets a part of it.
          const isPart = target.op === 'member' && !target.arrow && fieldNameOf(target.of, within) === name;
          const text = operator === '=' ? value.text : '';
          if (isPart) return {name: `${name}.${target.name}`, text, line, within};
          return fieldNameOf(target, within) === name ? {name, text, line, within} : [];
        }),
      );
    const isWhole = !from.dialect.language.isDynamic || countAssignments(name, from.owner!, program) === all.length;
    const areFew = [...groupBy(all, (one) => one.name).values()].every(({length}) => length <= MOST_ASSIGNMENTS);
    return isWhole && areFew && all.every(({text}) => text) ? all : [];
  };
  const fieldsIn = (text: string = ''): string[] =>
    (from.dialect.language.isDynamic ? text.match(/\bself\.\w+/g) : text.match(/(?<![\w.>])\w+/g)?.filter(isField)) ??
    [];
  const named = [settings.grid, settings.block].flatMap((setting) => fieldsIn(setting?.text));
  return [...reachable(named, (name) => assignedTo(name).flatMap(({text}) => fieldsIn(text)))].flatMap(assignedTo);
}

/** For `k<<<params.grid(), 32>>>()`: what `grid()` returns, if that is all that it does. */
export function gettersBehind({from, settings}: Launch, {reachesOf}: Program): Source[] {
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

/** The one value of an argument that is a variable: `n / 128` after `int blocks = n / 128;`. */
function definitionOf(arg: Expr | undefined, {body, dialect}: Entity): Pick<Source, 'text' | 'line'> | undefined {
  const local = arg?.op === 'local' && !dialect.language.isDynamic ? body!.locals[arg.index] : undefined;
  return local?.init && !local.isAssigned ? {text: local.init.text, line: local.line} : undefined;
}

/** For `void start(dim3 grid) { k<<<grid, 32>>>(); }`: what its callers give, if each gives a number or a variable with one value. So for `plan.grid`. */
export function argumentsBehind({from, settings}: Launch, program: Program): Source[] {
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
    const given = settled.map(({given: own, site: {call, scope}}): Source => {
      const value = fields.reduce((whole, field) => partOf(whole, field), referentOf(own?.args[position] ?? NOT_KNOWN));
      const number = extentsOf(value)?.join(' × ');
      const written = !number && fields.length === 0 ? definitionOf(call.args[position], scope.fn) : undefined;
      return {
        name: setting!.text,
        text: number ?? written?.text ?? '',
        line: written?.line ?? call.line,
        within: scope.fn,
      };
    });
    const distinct = uniqueBy(given, ({text}) => text);
    return distinct.length <= MOST_ASSIGNMENTS && distinct.every(({text}) => text) ? distinct : [];
  });
}

/** Whether others get to see what a function stores in this object: it is given the object, or returns or passes it. */
function isHandedOn(object: Expr, {params = [], body}: Entity): boolean {
  if (object.op !== 'local' || object.index < params.length) return true;
  const isObject = (expr: Expr | undefined): boolean =>
    expr?.op === 'unary' ? isObject(expr.of) : expr?.op === 'local' && expr.index === object.index;
  return (
    body!.calls.some(({args}) => args.some(isObject)) ||
    [...reachable(body!.statements, innerStatementsOf)].some((one) => one.op === 'return' && isObject(one.value?.expr))
  );
}

/** The assignments such as `config.blocks = n` by their field's name, and then by the class that has that field. */
const assignmentsIn = memoizeWeakly(({functions, scopeOf}: Program) => {
  const all = functions.flatMap((within) =>
    [...reachable(within.body?.assignedNames ? within.body.statements : [], innerStatementsOf)].flatMap((statement) => {
      const expr = statement.op === 'do' && !isTestPath(within.unit.path) ? statement.expr : undefined;
      return expr?.op === 'assign' && expr.target.op === 'member' ? {within, expr, target: expr.target} : [];
    }),
  );
  const byField = groupBy(all, ({target}) => target.name);
  return memoize((field: string) =>
    groupBy(
      (byField.get(field) ?? []).filter(({within, target}) => isHandedOn(target.of, within)),
      ({within, target}) => scopeOf(within).classesOf(target.of)?.[0],
    ),
  );
});

/** For `k<<<config.blocks, 32>>>()`, where `config` is a parameter or what a call has returned: what other functions assign to that field. */
export function settersBehind({from, settings}: Launch, program: Program): Source[] {
  const {params = [], body} = from;
  return [settings.grid, settings.block].flatMap((setting) => {
    const [, holder, field = ''] = /^(\w+)(?:\.|->)(\w+)$/.exec(setting?.text ?? '') ?? [];
    const index = body?.locals.findLastIndex(({name}) => name === holder) ?? -1;
    if (index < 0 || extentsOf(setting!.value)) return [];
    const [type] = program.scopeOf(from).classesOf({op: 'local', index}) ?? [];
    const made = body!.locals[index]!.init?.expr;
    const maker = made?.op === 'call' ? body!.calls[made.index]!.callee : undefined;
    const isGiven = index < params.length || (!!maker && 'name' in maker && shortNameOf(maker.name) !== type?.name);
    const all = (type && isGiven && assignmentsIn(program)(field).get(type)) || [];
    const isTold =
      all.length <= MOST_ASSIGNMENTS && all.every(({within, expr}) => within !== from && expr.operator === '=');
    return isTold
      ? all.map(({within, expr}) => ({name: setting!.text, text: expr.value.text, line: expr.line, within}))
      : [];
  });
}
