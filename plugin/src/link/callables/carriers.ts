import {RECOGNISERS} from '../../libraries/recognisers/index.js';
import type {Expr} from '../../facts/expressions.js';
import type {Param} from '../../facts/file.js';
import {nameOfType, outlineOf} from '../../facts/types.js';
import {memoize, memoizeWeakly, reachable} from '../../model/collections.js';
import type {Entity} from '../../languages/program.js';

/** A lambda, or a parameter that may be given one, with what its function does with it. Calls go by their indexes. */
export interface Carrier {
  fn: Entity;
  lambda?: number;
  /** It is a parameter pack, so it stands for any number of arguments. */
  isPack?: boolean;
  /** The calls that are given it. */
  handovers: {call: number; position: number}[];
  /** The calls of it. */
  invocations: number[];
}

export interface Carriers {
  /** By position. A parameter whose type is fixed has none. */
  params: (Carrier | undefined)[];
  lambdas: Carrier[];
  /** Those that an expression may be. */
  behind(expr: Expr): Carrier[];
}

const INVOKE = /\bstd::(invoke|apply)$/;
const passesOn = memoize(
  (name: string): boolean =>
    /\bstd::(c?ref|forward|move)$/.test(name) || RECOGNISERS.some(({passesKernel}) => passesKernel?.test(name)),
);

/** Only `auto f` and the `F f` of a template can take a lambda as it is. */
function isGeneric({type}: Param, fn: Entity): boolean {
  const name = type && nameOfType(outlineOf(type).base).replace(/\W*\.\.\.$/, '');
  return name === 'auto' || [fn, fn.owner].some((owner) => owner?.templateParams?.some((param) => param.name === name));
}

/** The expressions whose value an expression takes over. */
function sourcesOf(expr: Expr, {body, targets}: Entity): Expr[] {
  switch (expr.op) {
    case 'local': {
      const {init, sets = []} = body!.locals[expr.index]!;
      return [...(init ? [init] : []), ...sets.filter(({field}) => !field)].map((value) => value.expr);
    }
    case 'cast':
    case 'unary':
      return [expr.of];
    case 'choice':
      return expr.options;
    case 'call':
      return passesOn(targets![expr.index]!.external ?? '') ? body!.calls[expr.index]!.args.slice(0, 1) : [];
    default:
      return [];
  }
}

export const carriersIn = memoizeWeakly((fn: Entity): Carriers => {
  const {calls = [], lambdas: written = []} = fn.body ?? {};
  const make = (own: Pick<Carrier, 'lambda' | 'isPack'>): Carrier => ({fn, ...own, handovers: [], invocations: []});
  const params = (fn.params ?? []).map((param) =>
    isGeneric(param, fn) ? make({isPack: param.isVariadic}) : undefined,
  );
  const lambdas = written.map((_, lambda) => make({lambda}));
  const isEmpty = lambdas.length === 0 && !params.some(Boolean);
  const behind = (expr: Expr): Carrier[] =>
    [...(isEmpty ? [] : reachable([expr], (inner) => sourcesOf(inner, fn)))].flatMap(
      (source) =>
        (source.op === 'lambda' ? lambdas[source.index] : source.op === 'local' && params[source.index]) || [],
    );
  for (const [call, {callee, args}] of (isEmpty ? [] : calls).entries()) {
    const external = fn.targets![call]!.external ?? '';
    if (passesOn(external)) continue;
    const isInvoke = INVOKE.test(external) && args.length > 0;
    const called = isInvoke ? args[0]! : callee.op === 'member' && callee.name === 'operator()' ? callee.of : callee;
    for (const carrier of behind(called)) carrier.invocations.push(call);
    for (const [position, arg] of isInvoke ? [] : args.entries())
      for (const carrier of behind(arg)) carrier.handovers.push({call, position});
  }
  return {params, lambdas, behind};
});

/** The parameters of a function that an argument may land in. A pack that is spread fills all the rest. */
export function receiversOf(callee: Entity, position: number, isPack: boolean | undefined): Carrier[] {
  const {params} = carriersIn(callee);
  const pack = callee.params!.findIndex(({isVariadic}) => isVariadic);
  const first = pack < 0 ? position : Math.min(position, pack);
  return params.slice(first, isPack ? undefined : first + 1).filter((carrier) => carrier !== undefined);
}

/** The parameters of the project's functions that one handover may land in. */
export function receiversAt({fn, isPack}: Carrier, {call, position}: Carrier['handovers'][number]): Carrier[] {
  const {callees, candidates = callees} = fn.targets![call]!;
  return candidates.flatMap((callee) => receiversOf(callee, position, isPack));
}

/** Whether it is called, by its own function or by one that it is passed on to. */
export const isInvoked = memoizeWeakly((start: Carrier): boolean => {
  const reached = reachable([start], (carrier) => carrier.handovers.flatMap((use) => receiversAt(carrier, use)));
  return [...reached].some(({invocations}) => invocations.length > 0);
});

/** The calls in its own function that lead to a call of it. */
export function callsThatInvoke(carrier: Carrier): number[] {
  const indirect = carrier.handovers.filter((use) => receiversAt(carrier, use).some(isInvoked));
  return [...carrier.invocations, ...indirect.map(({call}) => call)];
}

/** The lambdas that a call lies in, outermost first. */
export function lambdasAround({body}: Entity, call: number): number[] {
  return (body!.lambdas ?? []).flatMap(({calls: [from, to]}, lambda) => (from <= call && call < to ? lambda : []));
}

export function isInDeviceLambda(fn: Entity, call: number): boolean {
  return lambdasAround(fn, call).some((lambda) => fn.body!.lambdas![lambda]!.markedAs);
}
