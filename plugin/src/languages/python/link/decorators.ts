import type {Decorator, Dialect} from '../../../meaning/dialect.js';
import {DIALECTS} from '../../../libraries/index.js';
import type {Body, Call} from '../../../facts/body.js';
import type {Expr, TypeRef} from '../../../facts/expressions.js';
import {annotatedType} from '../../../facts/types.js';
import {splitList} from '../../../model/lists.js';
import {entitiesOf, type Entity, type Resolver, type Unit} from '../../program.js';
import {findTuning} from './tuning.js';

/** A use of a dialect's decorator, with the calls that led to it: none for `@jit`, one for `@jit(signature)`. */
interface Decoration {
  dialect: Dialect;
  decorator: Decorator;
  calls: Call[];
}

const MAX_DEPTH = 6;

/** Reads `jit`, `jit(...)` and `jit(...)(fn)`, also through a variable that holds one. */
export function decorationOf(
  expr: Expr,
  body: Body,
  from: Entity,
  resolver: Resolver,
  depth: number = 0,
): Decoration | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (expr.op === 'call') {
    const call = body.calls[expr.index]!;
    const inner = decorationOf(call.callee, body, from, resolver, depth + 1);
    return inner && {...inner, calls: [...inner.calls, call]};
  }
  const init = expr.op === 'local' ? body.locals[expr.index]!.init : undefined;
  if (expr.op !== 'name') return init && decorationOf(init.expr, body, from, resolver, depth + 1);
  const [variable] = resolver.lookup(expr.name, from);
  if (variable?.kind === 'variable' && variable.init?.expr.op === 'call')
    return decorationOf(variable.init.expr, variable.body!, variable, resolver, depth + 1);
  const name = resolver.externalName(expr.name, from);
  return DIALECTS.flatMap(
    (dialect) =>
      dialect.decorators
        ?.filter((decorator) => decorator.name.test(name))
        .map((decorator) => ({dialect, decorator, calls: []})) ?? [],
  )[0];
}

/** The functions that `jit(fn)` compiles, if this is such a call. */
export function compiledBy(expr: Expr | undefined, within: Entity, resolver: Resolver): Entity[] {
  const first = expr?.op === 'call' ? within.body!.calls[expr.index]!.args[0] : undefined;
  return first?.op === 'name' && decorationOf(expr!, within.body!, within, resolver)
    ? resolver.lookup(first.name, within).filter(({kind}) => kind === 'function')
    : [];
}

/** Takes types from `"void(float32[:, :], int32)"`, written with or without its quotes, or as a tuple. */
function applySignature(fn: Entity, written: string): void {
  const signatures = written.startsWith('[') ? splitList(written.slice(1, -1)) : [written];
  const [, returns, list] = /^["']?([^()]*)\((.*)\)["']?$/.exec(signatures.length === 1 ? signatures[0]! : '') ?? [];
  const types = splitList(list ?? '').filter(Boolean);
  if (list === undefined || types.length !== fn.params!.length) return;
  const toType = (text: string): TypeRef => annotatedType(text.replace(/,(?=\S)/g, ', '));
  fn.params!.forEach((param, i) => (param.type = toType(types[i]!)));
  if (returns?.trim()) fn.type = toType(returns.trim());
}

function decorate(fn: Entity, {dialect, decorator, calls}: Decoration, resolver: Resolver): void {
  const {opens} = decorator;
  const isOpener =
    opens &&
    fn.body!.calls.some(({callee}) => callee.op === 'name' && opens.test(resolver.externalName(callee.name, fn)));
  const flag = calls.flatMap(({keywords}) => keywords ?? []).find(([name]) => name === decorator.deviceKeyword)?.[1];
  fn.decoratedAs = isOpener ? 'kernel' : flag?.text === 'True' ? 'device' : decorator.role;
  fn.mayBeHost = decorator.mayBeHost;
  fn.dialect = dialect;
  fn.mayBeDevice = decorator.mayBeDevice;
  if (fn.unit.dialect.isHost && fn.decoratedAs !== 'host') fn.unit.dialect = dialect;
  for (const {texts} of calls) if (texts?.[0]) applySignature(fn, texts[0]);
}

/** Finds the functions that a dialect compiles, by a decorator or by a call such as `cuda.jit(fn)`. */
export function readDecorators(units: Unit[], resolver: Resolver): void {
  for (const entity of entitiesOf(units)) {
    for (const {expr} of entity.kind === 'function' ? (entity.decorators ?? []) : []) {
      const decoration = decorationOf(expr, entity.outer!, entity, resolver);
      if (decoration) decorate(entity, decoration, resolver);
    }
    if (entity.decoratedAs === 'kernel') entity.tuning = findTuning(entity, resolver);
    for (const index of entity.body?.calls.keys() ?? []) {
      const call: Expr = {op: 'call', index};
      for (const fn of compiledBy(call, entity, resolver))
        if (!fn.decoratedAs) decorate(fn, decorationOf(call, entity.body!, entity, resolver)!, resolver);
    }
  }
}
