/** Follows the instances of device code through their calls. */
import {append, reachable} from '../../model/collections.js';
import {isGeneric} from '../../languages/cpp/link/templates.js';
import {NO_BINDINGS} from '../../languages/cpp/link/type.js';
import {isMarkedForGpu, markedRoleOf, type Entity, type Instance} from '../../languages/program.js';
import {withoutDeadCode} from './frames.js';
import type {Instantiator} from './instantiator.js';

export const MAX_DEVICE_STEPS = 50_000;
const MAX_STEPS_FROM_ROOT = 10_000;

/** The functions whose facts may depend on template arguments: templates, and all that call one. */
function findDependent(functions: Entity[]): Set<Entity> {
  const callers = new Map<Entity, Entity[]>();
  for (const fn of functions)
    for (const {callees, candidates = callees} of fn.targets!)
      for (const callee of candidates) append(callers, callee, fn);
  return reachable(functions.filter(isGeneric), (fn) => callers.get(fn) ?? []);
}

class DeviceWalk {
  private readonly callees = new Map<Instance, Instance[]>();

  constructor(
    private readonly instantiator: Instantiator,
    private readonly dependent: Set<Entity>,
  ) {}

  follow(root: Instance): void {
    const reached = new Set([root]);
    for (const instance of reached) {
      if (instance.isFollowed) continue;
      if (!this.callees.has(instance)) {
        if (this.instantiator.stepsLeft <= 0) return;
        this.callees.set(instance, this.resolve(instance.fn));
      }
      for (const callee of this.callees.get(instance)!) reached.add(callee);
    }
    for (const instance of reached) instance.isFollowed = true;
  }

  private resolve(fn: Entity): Instance[] {
    const {instantiator} = this;
    const found: Instance[] = [];
    Object.assign(fn, withoutDeadCode(fn, instantiator.resolver.types));
    instantiator.spend();
    instantiator.enter(fn);
    const targets = fn.body!.calls.map(({isLeftOut, config}, index) => {
      if (isLeftOut) return {callees: []};
      const {target, callees} = instantiator.reachOf(index, fn);
      if (!target.external) instantiator.spend();
      if (config ?? !callees.some(([callee]) => this.dependent.has(callee))) return target;
      const copies = callees.map((callee) => {
        if (!this.dependent.has(callee[0])) return callee[0];
        found.push(instantiator.instanceOf(callee));
        return found.at(-1)!.fn;
      });
      return {callees: copies};
    });
    fn.targets = targets;
    return found;
  }
}

/** Takes each kernel's first instance, then each one's second, and so on, so that the budget is shared among them. */
export function followDeviceCode(instantiator: Instantiator, functions: Entity[]): void {
  const dependent = findDependent(functions);
  const walk = new DeviceWalk(instantiator, dependent);
  const {table} = instantiator;
  const plain = functions.filter((fn) => dependent.has(fn) && isMarkedForGpu(fn) && !isGeneric(fn) && !fn.specializes);
  for (const fn of plain) table.get(fn, NO_BINDINGS);
  const isKernel = (fn: Entity): boolean => markedRoleOf(fn) === 'kernel';
  const roots = [...functions.filter(isKernel), ...plain.filter((fn) => !isKernel(fn))]
    .flatMap((fn) => table.byFunction.get(fn)?.map((instance, turn) => ({instance, turn})) ?? [])
    .sort((a, b) => a.turn - b.turn);
  let left = MAX_DEVICE_STEPS;
  for (const {instance} of roots) {
    const allowed = Math.min(left, MAX_STEPS_FROM_ROOT);
    instantiator.allow(allowed);
    walk.follow(instance);
    left -= allowed - instantiator.stepsLeft;
  }
}
