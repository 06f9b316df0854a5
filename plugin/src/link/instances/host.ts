/** Follows host code from its plain functions through its templates, to the instances of kernels. */
import type {Expr} from '../../facts/expressions.js';
import {append, groupBy, reachable} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {isGeneric} from '../../languages/cpp/link/templates.js';
import {NO_BINDINGS} from '../../languages/cpp/link/type.js';
import {markedRoleOf, type Entity, type Instance, type Launch} from '../../languages/program.js';
import {framesIn} from './frames.js';
import type {Instantiator, Reach} from './instantiator.js';

export const MAX_HOST_STEPS = 200_000;
/** One plain function may lead to this many steps, so that one endless template leaves some for the others. */
const MAX_STEPS_FROM_ROOT = 50_000;

function nameOf(callee: Expr): string {
  return 'name' in callee ? shortNameOf(callee.name) : 'operator()';
}

function namesUsedBy({body}: Entity): string[] {
  const calls = body!.calls.filter(({isImplicit, callee}) => !isImplicit || !nameOf(callee).startsWith('operator'));
  return [...calls.map(({callee}) => callee), ...(body!.named ?? []).map(({name}) => name)].map(nameOf);
}

/** Goes by names alone, since which function a name means is not known before its caller is instantiated. */
class NameGraph {
  private readonly users = new Map<string, Entity[]>();
  private readonly byName: Map<string, Entity[]>;
  /** The names of the kernel templates, and of the templates that may lead to one. */
  readonly leading: Set<string>;

  constructor(functions: Entity[]) {
    for (const fn of functions) for (const name of new Set(namesUsedBy(fn))) append(this.users, name, fn);
    const templates = functions.filter((fn) => isGeneric(fn) || fn.specializes);
    const kernels = templates.filter((fn) => markedRoleOf(fn) === 'kernel');
    const leaders = reachable(kernels, (fn) => this.usersOf(fn).filter(isGeneric));
    this.leading = new Set([...leaders].flatMap(({name, owner}) => [name, owner?.name ?? name]));
    this.byName = groupBy(leaders, ({name}) => name);
  }

  usersOf({name}: Entity): Entity[] {
    return this.users.get(name) ?? [];
  }

  /** The templates that these names may lead to. */
  behind(names: Iterable<string>): Set<Entity> {
    const named = (name: string): Entity[] => this.byName.get(name) ?? [];
    return reachable([...names].flatMap(named), (fn) => namesUsedBy(fn).flatMap(named));
  }
}

class HostWalk {
  private readonly seen = new Set<Instance>();
  private readonly launchesFrom: Map<Entity, Launch[]>;
  /** The names whose calls were not all followed. */
  readonly cut = new Set<string>();

  constructor(
    private readonly instantiator: Instantiator,
    private readonly graph: NameGraph,
    launches: Launch[],
  ) {
    this.launchesFrom = groupBy(launches, ({from}) => from);
  }

  /** Breadth first, so that the shallow instances of an endless template are the ones that are kept. */
  walk(root: Entity): void {
    const queue = [this.instantiator.instanceOf([root, NO_BINDINGS])];
    for (const instance of queue) {
      if (this.seen.size < this.seen.add(instance).size) queue.push(...this.visit(instance.fn));
    }
  }

  private visit(instance: Entity): Set<Instance> {
    const {instantiator} = this;
    const {calls = [], named = []} = instance.body ?? {};
    const framesUnder = framesIn(instance, instantiator.resolver.types, instantiator.spend);
    const found = new Set<Instance>();
    const follow = (
      name: string,
      guard: number | undefined,
      call: number,
      reach: (frame: Entity) => Reach['callees'],
    ): void => {
      if (!this.graph.leading.has(name)) return;
      const {frames, isPartial} = framesUnder(guard);
      const affordable = frames.filter(instantiator.spend);
      if (isPartial || affordable.length < frames.length) this.cut.add(name);
      for (const frame of affordable) {
        instantiator.enter(frame);
        const callees = reach(frame).filter(
          ([fn]) => this.graph.leading.has(fn.name) && (isGeneric(fn) || fn.specializes),
        );
        instantiator.leave(frame);
        for (const callee of callees.map((pair) => instantiator.instanceOf(pair))) {
          this.addSites(callee, frame, call);
          found.add(callee);
        }
      }
    };
    calls.forEach(({callee, guard}, index) =>
      follow(nameOf(callee), guard, index, (frame) => instantiator.reachOf(index, frame).callees),
    );
    for (const {name, guard} of named) follow(nameOf(name), guard, -1, (frame) => instantiator.namedBy(name, frame));
    return found;
  }

  /** A kernel that is named, and launched through a variable or a wrapper, may have any such launch of that function. */
  private addSites(callee: Instance, frame: Entity, index: number): void {
    const launches = this.launchesFrom.get(frame.origin!)?.filter(({kernel}) => kernel === callee.fn.origin) ?? [];
    const call = frame.body!.calls[index];
    for (const launch of launches)
      if (call ? launch.call === call : !launch.call.config || launch.call.callee.op !== 'name')
        callee.sites.push({launch, frame});
  }
}

/** Adds the instances of kernels to the table. Returns the functions that may have more. */
export function findKernelInstances(instantiator: Instantiator, withCode: Entity[], launches: Launch[]): Set<Entity> {
  const launchers = new Set(launches.map(({from}) => from));
  const functions = withCode.filter((fn) => !markedRoleOf(fn)?.endsWith('device') || launchers.has(fn));
  const graph = new NameGraph(functions);
  const walk = new HostWalk(instantiator, graph, launches);
  const leaders = functions.filter((fn) => namesUsedBy(fn).some((name) => graph.leading.has(name)));
  // A library's templates are instantiated by its users. Those that nothing here calls are followed with their parameters open.
  const templates = leaders.filter((fn) => isGeneric(fn) && markedRoleOf(fn) !== 'kernel');
  const outermost = templates.filter((fn) => graph.usersOf(fn).length === 0);
  let left = MAX_HOST_STEPS;
  for (const root of [...leaders.filter((fn) => !isGeneric(fn)), ...outermost, ...templates]) {
    if (isGeneric(root) && instantiator.table.byFunction.has(root)) continue;
    const allowed = Math.min(left, MAX_STEPS_FROM_ROOT);
    instantiator.allow(allowed);
    walk.walk(root);
    left -= allowed - Math.max(0, instantiator.stepsLeft);
  }
  return graph.behind(walk.cut);
}
