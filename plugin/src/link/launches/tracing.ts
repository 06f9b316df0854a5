import {RECOGNISERS} from '../../libraries/recognisers/index.js';
import type {Call, Local} from '../../facts/body.js';
import {slotOf, type Expr, type TypeRef, type Snippet} from '../../facts/expressions.js';
import {agreed, unique} from '../../model/collections.js';
import type {Bound, Entity, Program} from '../../languages/program.js';
import {decorationOf} from '../../languages/python/link/decorators.js';
import type {KernelLookups} from './lookups.js';

/** Where a function value comes from. */
export type Origin =
  /** An overload set. `taker` is the type of the pointer that it was assigned or cast to. */
  | {functions: Entity[]; within: Entity; name?: Expr; taker?: TypeRef}
  /** The caller decides: a parameter by its position, or a template parameter by its name. */
  | {param: number | string; wrapper: Entity};

const MAX_DEPTH = 12;

function asOrigins(sets: Entity[][], within: Entity): Origin[] {
  return sets.filter(({length}) => length > 0).map((functions) => ({functions, within}));
}

function isSameCallee({callee: a}: Call, {callee: b}: Call): boolean {
  return 'name' in a && 'name' in b && a.name === b.name;
}

/**
 * The assignments that may be in force at a call. A variable that is set, used, set and used again holds only the
 * later values the second time.
 */
function valuesAt(local: Local, index: number, field: string | undefined, within: Entity, call: Call): Snippet[] {
  const mentions = (expr: Expr): boolean =>
    expr.op === 'local' ? expr.index === index : (expr.op === 'unary' || expr.op === 'cast') && mentions(expr.of);
  const isLaunch = (other: Call): boolean =>
    other.config ? mentions(other.callee) : isSameCallee(other, call) && other.args.some(mentions);

  const sets = (local.sets ?? []).filter((set) => (set.field === field || set.field === '[]') && set.line <= call.line);
  const last = sets.at(-1)?.line ?? -1;
  const previous =
    within.body!.calls.findLast((other) => other.line < (last || call.line) && isLaunch(other))?.line ?? -1;
  const recent = sets.filter(({line}) => line > previous || line === 0);
  const isReused = within.body!.calls.some((other) => other.line >= last && other.line < call.line && isLaunch(other));
  if (previous >= 0) return isReused && local.init && !field ? [local.init, ...recent] : recent;
  return local.init && !field ? [local.init, ...sets] : sets;
}

/** Follows values backwards through variables, fields and returns. */
export class Tracer {
  /** What the trace under way has found, by depth. Variables that are assigned to each other have endless paths between them. */
  private traced: Map<Expr, Origin[]>[] = [];

  constructor(
    private readonly program: Pick<Program, 'resolverOf'>,
    private readonly lookups: KernelLookups,
  ) {}

  originsOf(expr: Expr, within: Entity, at: Call, depth: number = 0): Origin[] {
    if (depth > MAX_DEPTH) return [];
    if (depth === 0) this.traced = [];
    const known = (this.traced[depth] ??= new Map<Expr, Origin[]>());
    if (!known.has(expr)) known.set(expr, unique(this.trace(expr, within, at, depth)));
    return known.get(expr)!;
  }

  private trace(expr: Expr, within: Entity, at: Call, depth: number): Origin[] {
    const follow = (inner: Expr): Origin[] => this.originsOf(inner, within, at, depth + 1);
    const taken = (origins: Origin[], taker: TypeRef | undefined): Origin[] =>
      origins.map((origin) => ('functions' in origin && !('taker' in origin) ? {...origin, taker} : origin));
    switch (expr.op) {
      case 'name': {
        if (within.templateParams?.some(({name}) => name === expr.name)) return [{param: expr.name, wrapper: within}];
        // A nested Python function sees the variables of the one around it.
        const outer =
          within.owner?.kind === 'function' ? within.owner.body!.locals.findIndex(({name}) => name === expr.name) : -1;
        if (outer >= 0)
          return this.originsOf({op: 'local', index: outer}, within.owner!, {...at, line: Infinity}, depth + 1);
        const entities = this.program.resolverOf(within).lookup(expr.name, within);
        const functions = entities.filter(({kind}) => kind === 'function');
        if (functions.length > 0) return [{functions, within, name: expr}];
        return [
          ...asOrigins([this.lookups.storedIn(expr.name, within)], within),
          ...entities.flatMap((variable) =>
            variable.init && variable !== within ? this.originsOf(variable.init.expr, variable, at, depth + 1) : [],
          ),
        ];
      }
      case 'local': {
        const local = within.body!.locals[expr.index]!;
        const assigned = valuesAt(local, expr.index, undefined, within, at).flatMap((value) =>
          taken(follow(value.expr), local.type),
        );
        return [
          ...(expr.index < (within.params?.length ?? 0) ? [{param: expr.index, wrapper: within}] : []),
          ...assigned,
          ...this.givenToCallback(expr.index, within, depth + 1),
          ...asOrigins(this.lookups.filling(expr.index, within, at.line), within),
        ];
      }
      case 'cast':
        return taken(follow(expr.of), expr.type);
      case 'unary':
        return follow(expr.of);
      case 'index': {
        const slot = slotOf(expr);
        const array = expr.of.op === 'local' ? within.body!.locals[expr.of.index]! : undefined;
        if (slot === undefined || !array || !(array.sets || array.init?.expr.op === 'list')) return follow(expr.of);
        const sets = (array.sets ?? []).filter((set) => (set.slot ?? slot) === slot).map((set) => set.expr);
        return taken(
          [...(array.init?.expr.op === 'list' ? array.init.expr.items.slice(slot, slot + 1) : []), ...sets].flatMap(
            follow,
          ),
          array.type,
        );
      }
      case 'choice':
        return expr.options.flatMap(follow);
      case 'list':
        return expr.items.flatMap(follow);
      case 'member': {
        const own = this.fieldValues({expr: expr.of, text: '', within}, expr.name, at);
        const {methods = [], values = []} =
          (own.length === 0 && this.program.resolverOf(within).attributeOf?.(expr, within)) || {};
        if (own.length + values.length === 0)
          return asOrigins([methods, this.lookups.storedIn(expr.name, within)], within);
        return [
          ...own.flatMap((value) => this.originsOf(value.expr, value.within, at, depth + 1)),
          ...values
            .flatMap((value) => this.originsOf(value.expr, value.within, {...at, line: Infinity}, depth + 1))
            .filter((origin) => 'functions' in origin),
        ];
      }
      case 'call':
        return this.returnedBy(expr, within, at, depth + 1);
      default:
        return [];
    }
  }

  /** What a lambda's parameter is, where the lambda goes to a function that calls it: `with_kernel([&](auto* kernel) {...})`. */
  private givenToCallback(local: number, within: Entity, depth: number): Origin[] {
    const {calls, locals, lambdas = []} = within.body!;
    const lambda = lambdas.findIndex(({params}) => params.includes(local));
    if (lambda < 0) return [];
    const isCallback = (arg: Expr): boolean => {
      const held = arg.op === 'local' ? locals[arg.index]!.init?.expr : arg;
      return held?.op === 'lambda' && held.index === lambda;
    };
    const position = lambdas[lambda]!.params.indexOf(local);
    return calls.flatMap(({args}, index) => {
      const param = args.findIndex(isCallback);
      return (param < 0 ? [] : within.targets![index]!.callees).flatMap((taker) =>
        (taker.body?.calls ?? [])
          .filter((call) => call.callee.op === 'local' && call.callee.index === param && call.args[position])
          .flatMap((call) => this.originsOf(call.args[position]!, taker, call, depth))
          .filter((origin) => 'functions' in origin),
      );
    });
  }

  private returnedBy(expr: Expr & {op: 'call'}, within: Entity, at: Call, depth: number): Origin[] {
    const call = within.body!.calls[expr.index]!;
    const found = this.lookups.foundBy(expr.index, within);
    if (found) return asOrigins([found], within);
    const isCompiled = decorationOf(expr, within.body!, within, this.program.resolverOf(within));
    const isWrapped = RECOGNISERS.some(({passesKernel}) =>
      passesKernel?.test(within.targets?.[expr.index]?.external ?? ''),
    );
    if (isCompiled || isWrapped) return call.args.slice(0, 1).flatMap((arg) => this.originsOf(arg, within, at, depth));
    return (within.targets?.[expr.index]?.callees ?? []).flatMap((callee) =>
      (callee.body?.returns ?? [])
        .flatMap((result) => this.originsOf(result, callee, {...at, line: Infinity}, depth))
        .filter((origin) => 'functions' in origin),
    );
  }

  /** What a field of a local struct holds: by assignment, or from its constructor's argument. */
  fieldValues({expr, within}: Bound, field: string, at: Call): Bound[] {
    const object = expr.op === 'unary' ? expr.of : expr;
    const local = object.op === 'local' ? within.body!.locals[object.index]! : undefined;
    const assigned = object.op === 'local' ? valuesAt(local!, object.index, field, within, at) : [];
    // Another function that is given its address may set any field.
    const isLent = (other: Call): boolean =>
      other.line < at.line &&
      !isSameCallee(other, at) &&
      !('name' in other.callee && other.callee.name === 'memset') &&
      other.args.some(
        (arg) => arg.op === 'unary' && arg.of.op === 'local' && within.body!.locals[arg.of.index] === local,
      );
    if (assigned.length > 0)
      return assigned.map((value) => ({...value, within, isUnsure: value.isUnsure ?? within.body!.calls.some(isLent)}));
    const made = local ? (local.sets ? undefined : local.init?.expr) : object;
    if (made?.op !== 'call') return [];
    const {args, texts} = within.body!.calls[made.index]!;
    const arg =
      agreed(
        (within.targets?.[made.index]?.callees ?? []).map(
          ({body}) => body?.fieldInits?.find(([name]) => name === field)?.[1],
        ),
      ) ?? -1;
    return args[arg] && texts?.[arg] ? [{expr: args[arg], text: texts[arg], within}] : [];
  }
}
