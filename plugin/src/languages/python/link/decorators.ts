import type {Call} from '../../../facts/body.js';
import {type Expr, type TypeRef} from '../../../facts/expressions.js';
import {annotatedType} from '../../../facts/types.js';
import {decoratorsNamed} from '../../../libraries/index.js';
import {optionsOf} from '../../../meaning/choices.js';
import type {Decorator, Dialect} from '../../../meaning/dialect.js';
import {entitiesOf, type Draft, type Entity, type Unit} from '../../../meaning/entity.js';
import {truthOf} from '../../../meaning/fold.js';
import type {Resolver, Scope} from '../../../meaning/scope.js';
import {
  keywordIn,
  NOT_KNOWN,
  type Arguments,
  type Evaluate,
  type Made,
  type Operand,
  type Value,
} from '../../../meaning/values.js';
import {splitList} from '../../../model/lists.js';

/** A use of a dialect's decorator, with the calls that led to it: none for `@jit`, one for `@jit(signature)`. */
interface Decoration {
  dialect: Dialect;
  decorator: Decorator;
  calls: Arguments[];
}

/** Reads `jit`, `jit(...)` and `partial(jit, ...)`, however the value came about. */
function decorationOf(value: Value): Decoration | undefined {
  if (value.kind === 'choice') return optionsOf(value).map(decorationOf).find(Boolean);
  if (value.kind === 'outside') return decoratorsNamed(value.name).map((named) => ({...named, calls: []}))[0];
  const inner = value.kind === 'made' ? decorationOf(value.callee) : undefined;
  return inner && {...inner, calls: [...inner.calls, value as Made]};
}

/** The decorators of a function, as a function of their own that stands beside it. */
export function decoratorScopeOf(fn: Entity, resolver: Resolver): Scope {
  return resolver.scopeOf({
    ...fn,
    body: fn.outer,
    params: [],
    members: undefined,
    kind: fn.owner?.kind === 'class' ? 'field' : 'function',
  });
}

/** Takes types from `"void(float32[:, :], int32)"`, written with or without its quotes, or as a tuple. */
function applySignature(fn: Draft<Entity>, written: string): void {
  const signatures = written.startsWith('[') ? splitList(written.slice(1, -1)) : [written];
  const [, returns, list] = /^["']?([^()]*)\((.*)\)["']?$/.exec(signatures.length === 1 ? signatures[0]! : '') ?? [];
  const types = splitList(list ?? '').filter(Boolean);
  if (list === undefined || types.length !== fn.params!.length) return;
  const toType = (text: string): TypeRef => annotatedType(text.replace(/,(?=\S)/g, ', '));
  fn.params!.forEach((param, i) => (param.type = toType(types[i]!)));
  if (returns?.trim()) fn.type = toType(returns.trim());
}

function decorate(fn: Draft<Entity>, {dialect, decorator, calls}: Decoration, resolver: Resolver): void {
  const {opens, deviceKeyword = '', mayBeDevice, mayBeHost} = decorator;
  const isOpener =
    opens &&
    fn.body!.calls.some(({callee}) => callee.op === 'name' && opens.test(resolver.externalName(callee.name, fn)));
  const isDevice = calls.some((call) => truthOf(keywordIn(call, deviceKeyword)?.value ?? NOT_KNOWN, true));
  fn.markedAs = isOpener ? 'kernel' : isDevice ? 'device' : decorator.role;
  fn.mayBe = mayBeDevice ? 'device' : mayBeHost ? 'host' : undefined;
  fn.dialect = dialect;
  if (fn.unit.dialect.isHost && fn.markedAs !== 'host') Object.assign(fn.unit, {dialect});
  for (const {args} of calls) if (args[0]?.text) applySignature(fn, args[0].text);
}

/** The decoration that a call makes, with that call's keywords. */
function decorationBy({callee, keywords = []}: Call, scope: Scope, evaluate: Evaluate): Decoration | undefined {
  const decoration = decorationOf(evaluate(callee, scope).value);
  if (!decoration) return undefined;
  const own = {args: [], keywords: keywords.map(([name, {expr}]): [string, Operand] => [name, evaluate(expr, scope)])};
  return {...decoration, calls: [...decoration.calls, own]};
}

/** A project's own decorator may apply a dialect's: `def traced(fn): return wp.kernel(rename(fn))`, or the same in a nested `def`. */
function decorationBehind(wrappers: readonly Entity[], resolver: Resolver, evaluate: Evaluate): Decoration | undefined {
  const functions = wrappers.filter(({kind}) => kind === 'function').flatMap((fn) => [fn, ...(fn.members ?? [])]);
  for (const fn of functions.filter(({params, body}) => params?.length && body)) {
    const isGiven = (arg: Expr | undefined): boolean =>
      arg?.op === 'call' ? isGiven(fn.body!.calls[arg.index]!.args[0]) : arg?.op === 'local' && arg.index === 0;
    for (const call of fn.body!.calls.filter(({args}) => isGiven(args[0]))) {
      const decoration = decorationBy(call, resolver.scopeOf(fn), evaluate);
      if (decoration) return decoration;
    }
  }
  return undefined;
}

/** `@cuda.jit` above a function. */
function readWrittenDecorators(fn: Entity, resolver: Resolver, evaluate: Evaluate): void {
  if (fn.kind !== 'function' || !fn.decorators) return;
  const scope = decoratorScopeOf(fn, resolver);
  for (const {expr} of fn.decorators) {
    const written = expr.op === 'call' ? fn.outer!.calls[expr.index]!.callee : expr;
    const wrappers = written.op === 'name' ? resolver.lookup(written.name, scope.fn) : [];
    const decoration = decorationOf(evaluate(expr, scope).value) ?? decorationBehind(wrappers, resolver, evaluate);
    if (decoration) decorate(fn, decoration, resolver);
  }
}

/** `cuda.jit(scale, device=True)` among the calls of `caller`. */
function readCalledDecorators(caller: Entity, resolver: Resolver, evaluate: Evaluate): void {
  for (const call of caller.body?.calls ?? []) {
    const [first] = call.args;
    if (first?.op !== 'name') continue;
    const functions = resolver
      .lookup(first.name, caller)
      .filter(({kind, dialect}) => kind === 'function' && dialect.isHost);
    const decoration = functions.length > 0 && decorationBy(call, resolver.scopeOf(caller), evaluate);
    if (decoration) for (const fn of functions) decorate(fn, decoration, resolver);
  }
}

/** Finds the functions that a dialect compiles, by a decorator or by a call such as `cuda.jit(fn)`. */
export function readDecorators(units: readonly Unit[], resolver: Resolver, evaluate: Evaluate): void {
  for (const entity of entitiesOf(units)) {
    readWrittenDecorators(entity, resolver, evaluate);
    readCalledDecorators(entity, resolver, evaluate);
  }
}
