import type {NameExpr} from '../../facts/expressions.js';
import {typeNamedBy} from '../../languages/cpp/link/built-ins.js';
import type {Arguments} from '../../languages/cpp/link/overloads.js';
import type {CppResolver} from '../../languages/cpp/link/resolver.js';
import {isGeneric} from '../../languages/cpp/link/templates.js';
import {NO_BINDINGS, type Bindings} from '../../languages/cpp/link/type.js';
import type {Entity, Instance, Target} from '../../languages/program.js';
import {InstanceTable} from './table.js';

/** What one call or name reaches in one instance. */
export interface Reach {
  target: Target;
  /** The template arguments of each callee. Empty where the call is ambiguous. */
  callees: [fn: Entity, bindings: Bindings][];
}

/** Resolves calls within instances, and counts each as a step. */
export class Instantiator {
  readonly table: InstanceTable;
  private steps = 0;

  constructor(readonly resolver: CppResolver) {
    const {names, types} = resolver;
    this.table = new InstanceTable(types, ({name, scope, owner, unit}) =>
      owner ? names.membersOf(owner, name) : names.fromNamespace(name, scope, unit),
    );
  }

  allow(steps: number): void {
    this.steps = steps;
  }

  get stepsLeft(): number {
    return this.steps;
  }

  readonly spend = (): boolean => this.steps-- > 0;

  /** Starts on one instance, whose calls are then resolved anew. */
  enter(frame: Entity): void {
    this.resolver.startFunction();
    frame.targets = undefined;
  }

  /** Until it is followed, an instance reaches what its function does. */
  leave(frame: Entity): void {
    frame.targets = frame.origin!.targets;
  }

  reachOf(index: number, frame: Entity): Reach {
    const call = frame.body!.calls[index]!;
    const target = this.resolver.targetOf(index, frame);
    const callees = (target.isAmbiguous ? [] : target.callees).map((fn): [Entity, Bindings] => [
      fn,
      (isGeneric(fn) ? this.resolver.expressions.bindingsAt(call, fn, frame) : undefined) ?? NO_BINDINGS,
    ]);
    if (isGeneric(frame)) this.note(frame.origin!, index, target);
    return {target, callees};
  }

  private note(fn: Entity, index: number, {callees, isAmbiguous}: Target): void {
    const isSure = callees.length > 0 && !isAmbiguous;
    if (!isSure && fn.targets![index]!.callees.length === 0) return;
    const calls = (fn.instanceCalls ??= new Map());
    const known = calls.get(index) ?? calls.set(index, {callees: new Set(), isSettled: true}).get(index)!;
    for (const callee of isSure ? callees : []) known.callees.add(callee);
    known.isSettled &&= isSure;
  }

  /** What `&scale<float>` names, or the methods of the class in `template class Tile<4>;`. */
  namedBy(name: NameExpr, frame: Entity): Reach['callees'] {
    const {types} = this.resolver;
    const type = types.resolve(typeNamedBy(name), frame);
    if (type.classes?.length === 1 && frame.name === '') {
      const [owner] = type.classes as [Entity];
      const methods = owner.members?.filter(({body, kind}) => body && kind === 'function') ?? [];
      return methods.flatMap((fn) => this.bound(fn, {types: [], receiver: type}));
    }
    const functions = this.resolver.narrow(type.functions ?? [], name, frame);
    const special = functions.filter((fn) => fn.specializes && types.fits(fn, type.args ?? []));
    const chosen = special.length > 0 ? special : functions.filter(({specializes}) => !specializes);
    return chosen.length === 1 ? this.bound(chosen[0]!, {types: [], explicit: type.args}) : [];
  }

  private bound(fn: Entity, args: Arguments): Reach['callees'] {
    const bindings = this.resolver.overloads.bindingsOf(fn, args);
    return bindings ? [[fn, bindings]] : [];
  }

  instanceOf([fn, bindings]: Reach['callees'][number]): Instance {
    return this.table.get(fn, bindings);
  }
}
