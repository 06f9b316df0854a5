import type {Decorator, Dialect} from '../../parse/dialects/dialect.js';
import {DIALECTS} from '../../parse/dialects/index.js';
import type {Body, Call, Expr} from '../../parse/facts.js';
import {splitList} from '../cpp/type-text.js';
import type {Entity, Resolver, Unit} from '../program.js';

/** A use of a dialect's decorator, with the calls that led to it: none for `@jit`, one for `@jit(signature)`. */
interface Decoration {
  dialect: Dialect;
  decorator: Decorator;
  calls: Call[];
}

/** Reads `jit`, `jit(...)`, and the callee of `jit(...)(fn)`. */
export function decorationOf(expr: Expr, body: Body, from: Entity, resolver: Resolver): Decoration | undefined {
  if (expr.op === 'call') {
    const call = body.calls[expr.index]!;
    const inner = decorationOf(call.callee, body, from, resolver);
    return inner && {...inner, calls: [...inner.calls, call]};
  }
  if (expr.op !== 'name') return undefined;
  const name = resolver.externalName(expr.name, from);
  return DIALECTS.flatMap(
    (dialect) =>
      dialect.decorators
        ?.filter((decorator) => decorator.name.test(name))
        .map((decorator) => ({dialect, decorator, calls: []})) ?? [],
  )[0];
}

/** Takes types from `"void(float32[:, :], int32)"`, written with or without its quotes, or as a tuple. */
function applySignature(fn: Entity, written: string): void {
  const signatures = written.startsWith('[') ? splitList(written.slice(1, -1)) : [written];
  const [, returns, list] = /^["']?([^()]*)\((.*)\)["']?$/.exec(signatures.length === 1 ? signatures[0]! : '') ?? [];
  const types = splitList(list ?? '').filter(Boolean);
  if (list === undefined || types.length !== fn.params!.length) return;
  fn.params!.forEach((param, i) => (param.type = types[i]!.replace(/,(?=\S)/g, ', ')));
  fn.type = returns?.trim().replace(/,(?=\S)/g, ', ') || fn.type;
}

function decorate(fn: Entity, {dialect, decorator, calls}: Decoration): void {
  const flag = calls.flatMap(({keywords}) => keywords ?? []).find(([name]) => name === decorator.deviceKeyword)?.[1];
  fn.role = flag?.text === 'True' ? 'device' : decorator.role;
  fn.dialect = dialect;
  if (fn.unit.dialect.id === 'python') fn.unit.dialect = dialect;
  for (const {texts} of calls) if (texts?.[0]) applySignature(fn, texts[0]);
}

/** Finds the functions that a dialect compiles, by a decorator or by a call such as `cuda.jit(fn)`. */
export function assignRoles(units: Unit[], resolver: Resolver): void {
  for (const entity of units.flatMap(({entities}) => entities)) {
    for (const {expr} of entity.kind === 'function' ? (entity.decorators ?? []) : []) {
      const decoration = decorationOf(expr, entity.outer!, entity, resolver);
      if (decoration) decorate(entity, decoration);
    }
    entity.body?.calls.forEach(({args: [first]}, index) => {
      const decoration =
        first?.op === 'name' ? decorationOf({op: 'call', index}, entity.body!, entity, resolver) : undefined;
      for (const fn of decoration && first?.op === 'name' ? resolver.lookup(first.name, entity) : [])
        if (fn.role === 'host') decorate(fn, decoration!);
    });
  }
}
