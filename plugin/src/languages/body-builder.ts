import type {Body, Call, Guard, Local, Touch, Use} from '../facts/body.js';
import {rootsOf, slotOf, UNKNOWN, type Expr, type Snippet} from '../facts/expressions.js';
import {hasPointer, isNamed, isReference, outlineOf} from '../facts/types.js';
import {append, reachable, uniqueBy} from '../model/collections.js';

/** How an expression leads from a local to the value that is used. */
type Route = Pick<Touch, 'depth' | 'slices' | 'viaField' | 'isComputed' | 'ofView' | 'field'>;

const NUMBER_NAME = /^(?!.*ptr)(\w+_)?(offs?|offsets?|start|stride|idx|index|pid)(_\w+)?$/i;
const DIRECT: Route = {depth: 0};

function keyOfUse({use, depth, viaField, isComputed}: Omit<Touch, 'local'>): string {
  const how = typeof use === 'string' ? use : 'alias' in use ? use.alias : `${use.call}(${use.arg}`;
  return `${how} ${depth} ${+!viaField}${+!isComputed}`;
}

function keyOf(touch: Touch): string {
  const {local, slices = 0, ofView, guard, field} = touch;
  return `${local} ${keyOfUse(touch)} ${slices} ${ofView} ${guard} ${field ? field.name + keyOfUse(field) : ''}`;
}

/** Collects one function's locals and calls, and what it does with each local. Both languages' readers fill it. */
export class BodyBuilder {
  readonly body: Body = {locals: [], calls: []};
  /** The innermost guard around the code that is being read. */
  guard: number | undefined;
  private readonly touches: Touch[] = [];
  /** A scope has no map until it has a name. */
  private readonly scopes: (Map<string, number> | undefined)[] = [undefined];

  /** Touches are of use for device code only. `metadata` are the members that describe an array without reading it: `a.shape`. */
  constructor(
    private readonly keepsTouches: boolean,
    private readonly metadata?: ReadonlySet<string>,
  ) {}

  scoped(read: () => void): void {
    this.scopes.push(undefined);
    read();
    this.scopes.pop();
  }

  guarded(guard: Guard, read: () => void): void {
    const outer = this.guard;
    this.guard = (this.body.guards ??= []).push(guard) - 1;
    read();
    this.guard = outer;
  }

  declare(local: Local): number {
    if (this.guard !== undefined) local.guard = this.guard;
    const index = this.body.locals.push(local) - 1;
    const scope = (this.scopes[this.scopes.length - 1] ??= new Map<string, number>());
    if (local.name) local.rival = scope.get(local.name);
    scope.set(local.name, index);
    return index;
  }

  find(name: string): number | undefined {
    for (let depth = this.scopes.length - 1; depth >= 0; depth--) {
      const index = this.scopes[depth]?.get(name);
      if (index !== undefined) return index;
    }
    return undefined;
  }

  initialize(index: number, value: Snippet): void {
    const local = this.body.locals[index]!;
    local.init = value;
    if (isReference(local.type) && !outlineOf(local.type!).isConst) this.markChanged(value.expr);
    this.use(value.expr, {alias: index});
  }

  markChanged(expr: Expr): void {
    for (const index of rootsOf(expr)) this.body.locals[index]!.isChanged = true;
  }

  get isInInnerBlock(): boolean {
    return this.scopes.length > 2;
  }

  call(call: Call): Expr {
    if (this.guard !== undefined) call.guard = this.guard;
    const index = this.body.calls.push(call) - 1;
    if (call.callee.op !== 'name') this.useCallee(call, index);
    call.args.forEach((arg, i) => this.use(arg, {call: index, arg: i}));
    call.keywords?.forEach(([name, {expr}]) => this.use(expr, {call: index, arg: name}));
    call.config?.forEach(({expr}) => this.use(expr, 'read'));
    return {op: 'call', index};
  }

  private useCallee({callee, args}: Call, index: number): void {
    if (callee.op === 'member') this.use(callee.of, {call: index, arg: -1}, {depth: callee.arrow ? 1 : 0});
    else this.use(callee, {call: index, arg: -1});
    // `auto launch = [&](auto kernel) {...}; launch(scale);` assigns to the lambda's parameters.
    const lambda = callee.op === 'local' ? this.body.locals[callee.index]!.init?.expr : undefined;
    if (lambda?.op === 'lambda')
      this.body.lambdas![lambda.index]!.params.forEach((param, i) =>
        (this.body.locals[param]!.sets ??= []).push({expr: args[i] ?? UNKNOWN, text: '', line: 0}),
      );
  }

  /** A statement that is just this expression. */
  evaluate(expr: Expr): void {
    if (expr.op === 'call') this.body.calls[expr.index]!.isDiscarded = true;
    else this.use(expr, 'discard');
  }

  assign(target: Expr, operator: string, value: Snippet, line: number): void {
    if (value.expr.op === 'call' && 'name' in target) this.body.calls[value.expr.index]!.storedIn = target.name;
    const holder = target.op === 'member' || target.op === 'index' ? target.of : target;
    if (holder.op === 'local') {
      const local = this.body.locals[holder.index]!;
      const field = target.op === 'member' ? target.name : target.op === 'index' ? '[]' : undefined;
      if (operator === '=')
        (local.sets ??= []).push({
          expr: value.expr,
          text: value.text,
          isUnsure: value.isUnsure,
          field,
          line,
          slot: target.op === 'index' ? slotOf(target) : undefined,
        });
      else local.isChanged = true;
    } else if (holder.op === 'member' && holder.of.op === 'local') {
      // After `config.blockDim.y = 2`, the field has a value that no one assignment shows.
      (this.body.locals[holder.of.index]!.sets ??= []).push({expr: UNKNOWN, text: '', field: holder.name, line});
    } else if (target.op === 'choice') this.markChanged(target);
    const isRebound = target.op === 'local' && !isReference(this.body.locals[target.index]!.type);
    this.use(target, operator === '=' ? 'write' : 'update');
    this.use(value.expr, operator !== '=' ? 'read' : isRebound ? {alias: target.index} : 'store');
  }

  /** Records what happens to the locals that an expression is built on. */
  use(expr: Expr, use: Use, route: Route = DIRECT): void {
    if (expr.op === 'local') this.touch(expr.index, use, route);
    else this.useParts(expr, use, route);
  }

  private touch(local: number, use: Use, {depth, slices, viaField, isComputed, ofView, field}: Route): void {
    if (!ofView && (depth < 0 || (depth === 0 && (use === 'update' || use === 'unknown'))))
      this.body.locals[local]!.isChanged = true;
    if (this.keepsTouches)
      this.touches.push({local, use, depth, slices, viaField, isComputed, ofView, field, guard: this.guard});
  }

  private useParts(expr: Expr, use: Use, route: Route): void {
    switch (expr.op) {
      case 'index':
        for (const subscript of expr.by) this.use(subscript, 'read');
        return this.use(expr.of, use, {
          depth: route.depth + expr.by.length,
          slices: (route.slices ?? 0) + (expr.slices ?? 0) || undefined,
          viaField: route.viaField,
          isComputed: route.isComputed,
          ofView: route.ofView,
        });
      case 'call': {
        // `a(i, j)` and `arrays[box](i, j)` are elements, if the variable turns out to be a view.
        const {callee} = this.body.calls[expr.index]!;
        if (!this.keepsTouches || (callee.op === 'index' ? callee.of : callee).op !== 'local') return;
        return this.use(callee, use, {
          ...route,
          depth: route.depth + 1,
          ofView: route.depth < 0 ? 'address' : 'element',
        });
      }
      case 'member': {
        if (this.metadata?.has(expr.name)) return this.use(expr.of, 'inspect');
        // `p->data[i] = 0` writes to `*p` if `data` is an array, and elsewhere if it is a pointer.
        const isBeyond = route.depth > 0 && use !== 'read' && !route.isComputed;
        const depth = Math.min(route.depth, 0) + (expr.arrow ? 1 : 0);
        return this.use(expr.of, isBeyond ? (use === 'store' || use === 'return' ? 'read' : 'unknown') : use, {
          depth,
          slices: route.slices,
          viaField: route.viaField ?? (!/^([xyzw]|real|imag)$/.test(expr.name) || undefined),
          isComputed: route.isComputed,
          ofView: route.ofView,
          field:
            expr.of.op === 'local'
              ? {name: expr.name, use, depth: route.depth, viaField: route.viaField, isComputed: route.isComputed}
              : undefined,
        });
      }
      case 'unary':
        if (expr.operator === '*') return this.use(expr.of, use, {...route, depth: route.depth + 1});
        if (expr.operator === '&') return this.use(expr.of, use, {...route, depth: route.depth - 1});
        return this.use(expr.of, 'read');
      case 'binary': {
        const isOffset = expr.operator === '+' || expr.operator === '-';
        const base = isOffset && this.isPointer(expr.right) && !this.isPointer(expr.left) ? expr.right : expr.left;
        this.use(base === expr.left ? expr.right : expr.left, 'read');
        return isOffset ? this.use(base, use, {...route, isComputed: route.depth === 0}) : this.use(base, 'read');
      }
      case 'cast':
        return this.use(
          expr.of,
          isNamed(expr.type, 'void') ? 'discard' : use,
          hasPointer(expr.type) || isReference(expr.type) ? route : {...route, isComputed: true},
        );
      case 'choice':
        for (const option of expr.options) this.use(option, use, route);
        return;
      case 'list':
        for (const item of expr.items)
          this.use(item, use === 'write' || use === 'read' || use === 'return' ? use : 'store');
        return;
      default:
    }
  }

  private isPointer(expr: Expr, depth: number = 0): boolean {
    if (depth > 20) return false;
    if (expr.op === 'binary')
      return expr.operator === '+' && (this.isPointer(expr.left, depth + 1) || this.isPointer(expr.right, depth + 1));
    if (expr.op !== 'local') return false;
    const {name, type, init} = this.body.locals[expr.index]!;
    // With no types to go by, the pointer in `offsets + x` is the one that comes from a parameter and is not named like a number.
    return type
      ? outlineOf(type).pointers > 0
      : !NUMBER_NAME.test(name) && (!init || this.isPointer(init.expr, depth + 1));
  }

  isTouched(local: number): boolean {
    return this.touches.some((touch) => touch.local === local);
  }

  /** The body, with the touches of the first `paramCount` locals and of their aliases. */
  finish(paramCount: number): Body {
    if (paramCount === 0 || !this.keepsTouches) return this.body;
    const flows = new Map<number, number[]>();
    for (const touch of this.touches) {
      const {use} = touch.field ?? touch;
      if (typeof use === 'object' && 'alias' in use) append(flows, touch.local, use.alias);
    }
    const followed = reachable(Array(paramCount).keys(), (local) => flows.get(local) ?? []);
    const touches = this.touches.filter(({local}) => followed.has(local));
    this.body.touches = uniqueBy(touches, keyOf);
    return this.body;
  }
}
