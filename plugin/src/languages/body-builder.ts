import type {Body, Call, Local, Loop, Statement} from '../facts/body.js';
import {localBehind, UNKNOWN, type Expr, type Snippet} from '../facts/expressions.js';
import {hasPointer, isArray} from '../facts/types.js';
import {unique} from '../model/collections.js';

/** Collects one function's locals, calls and statements. Both languages' readers fill it. */
export class BodyBuilder {
  readonly body: Body = {locals: [], calls: [], statements: []};
  /** The locals that were named and those that were assigned to, in the order of the code. */
  readonly named: number[] = [];
  private readonly assigned: number[] = [];
  /** Where statements go now. */
  private open: Statement[] = this.body.statements;
  /** A scope has no map until it has a name. */
  private readonly scopes: (Map<string, number> | undefined)[] = [undefined];

  scoped<T>(read: () => T): T {
    this.scopes.push(undefined);
    const result = read();
    this.scopes.pop();
    return result;
  }

  get isInInnerBlock(): boolean {
    return this.scopes.length > 2;
  }

  /** The latest statement of the block that is being read. */
  get last(): Statement | undefined {
    return this.open.at(-1);
  }

  emit(statement: Statement): void {
    this.open.push(statement);
  }

  /** A statement that is just this expression. */
  evaluate(expr: Expr): void {
    if (expr.op === 'call') this.body.calls[expr.index]!.isStatement = true;
    if (expr !== UNKNOWN && expr.op !== 'literal') this.emit({op: 'do', expr});
  }

  /** The statements that `read` emits. */
  collect(read: () => void): Statement[] {
    const outer = this.open;
    const own: Statement[] = (this.open = []);
    read();
    this.open = outer;
    return own;
  }

  /** Keeps statements among the body's blocks, and returns their index there. */
  addBlock(read: () => void): number {
    const blocks = (this.body.blocks ??= []);
    const index = blocks.push([]) - 1;
    blocks[index] = this.collect(read);
    return index;
  }

  loop(read: () => Omit<Loop, 'assigned'>): void {
    const start = this.assigned.length;
    const loop = read();
    this.emit({op: 'loop', ...loop, assigned: unique(this.assigned.slice(start))});
  }

  declare(local: Local): number {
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

  local(index: number): Expr {
    this.named.push(index);
    return {op: 'local', index};
  }

  call(call: Call): Expr & {op: 'call'} {
    return {op: 'call', index: this.body.calls.push(call) - 1};
  }

  /** Notes that the expression is assigned to, or that its address is taken. */
  noteChange(target: Expr): void {
    if (target.op === 'list') return target.items.forEach(({expr}) => this.noteChange(expr));
    if (target.op === 'choice') return target.options.forEach((option) => this.noteChange(option));
    const holder = target.op === 'index' ? target.of : target;
    if ('name' in holder) (this.body.assignedNames ??= []).push(holder.name);
    const local = localBehind(target);
    if (local === undefined) return;
    // `p[i] = 0` leaves a pointer as it is.
    if (target.op !== 'local' && hasPointer(this.body.locals[local]!.type) && !isArray(this.body.locals[local]!.type))
      return;
    this.body.locals[local]!.isAssigned = true;
    this.assigned.push(local);
  }

  assign(target: Expr, operator: string, value: Snippet, line: number): Expr & {op: 'assign'} {
    this.noteChange(target);
    return {op: 'assign', operator, target, value, line};
  }
}
