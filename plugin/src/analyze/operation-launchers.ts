/** What the names of host functions say about the kernels that they launch. */
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {append, groupBy, highest, reachable, unique} from '../model/collections.js';
import {MEANINGFUL, plainWordsOf} from './operation-words.js';

/** The operation that a name spells out, if the project has kernels for it. */
type OperationOf = (name: string) => string | undefined;

/** A launcher of more operations than this does not say which of them does its work. */
const MAX_SERVING = 2;

class Launchers {
  private readonly above: Map<Entity, {from: Entity}[]>;
  private readonly below: Map<Entity, {to: Entity}[]>;

  constructor(
    private readonly program: Program,
    private readonly operationOf: OperationOf,
  ) {
    const {edges, launches, roleOf} = program;
    const links = [
      ...edges.filter(({from, isAmbiguous}) => roleOf(from) === 'host' && !isAmbiguous),
      ...launches.map(({from, kernel}) => ({from, to: kernel})),
    ];
    this.above = groupBy(links, ({to}) => to);
    this.below = groupBy(links, ({from}) => from);
  }

  /** `op_norm_fused` does more than `norm`. */
  private namedBy(fn: Entity): string | undefined {
    const {name} = fn;
    return this.program.roleOf(fn) === 'kernel' || /fused/i.test(name) ? undefined : this.operationOf(name);
  }

  /**
   * The other operations for which these kernels are launched, if they are launched for nothing else:
   * `argsort` for an `init_indices` that only `op_argsort` leads to.
   */
  operationsAbove(kernels: Entity[], own: string): string[] {
    const otherOf = (fn: Entity): string | undefined => (this.namedBy(fn) === own ? undefined : this.namedBy(fn));
    const callersOf = (fn: Entity): Entity[] => (otherOf(fn) ? [] : (this.above.get(fn) ?? []).map(({from}) => from));
    const ends = [...reachable(kernels, callersOf)].filter(
      (fn) => this.program.roleOf(fn) !== 'kernel' && callersOf(fn).length === 0,
    );
    return ends.every(otherOf) ? unique(ends.map((fn) => otherOf(fn)!)) : [];
  }

  isLaunched(kernel: Entity): boolean {
    return this.above.has(kernel);
  }

  /** For each of these operations, the kernels that a host function of its name leads to: `op_top_k` launches `argsort`. */
  kernelsBelow(operations: Set<string>): Map<string, Entity[]> {
    const named = groupBy(this.below.keys(), (fn) => this.namedBy(fn));
    const calleesOf = (fn: Entity): Entity[] => (this.below.get(fn) ?? []).map(({to}) => to);
    return new Map(
      [...operations].map((operation) => [
        operation,
        [...reachable(named.get(operation) ?? [], calleesOf)].filter((fn) => this.program.roleOf(fn) === 'kernel'),
      ]),
    );
  }
}

/** `flash_attn` for `flash_attn_pad`, and nothing for `rms_norm_back`. */
function beginningsOf(name: string): string[] {
  const words = name.split('_');
  if (words.some((word) => MEANINGFUL.test(word))) return [];
  return words.slice(2).map((_, i) => words.slice(0, i + 2).join('_'));
}

const backEndsOf = (kernels: Entity[]): string[] => unique(kernels.map(({dialect}) => dialect.id));

/** Moves the kernels that are only steps of another back end's operation into its row. `kept` rows stay as they are. */
function gatherSteps(names: Map<Entity, string>, kept: string[], launchers: Launchers, operationOf: OperationOf): void {
  const rows = groupBy(names.keys(), (kernel) => names.get(kernel)!);
  const parents = new Map<string, string>();
  for (const [row, kernels] of rows) {
    const own = backEndsOf(kernels);
    // Where no launch is known, only the name is left: `flash_attn_pad`.
    const candidates = kernels.some((kernel) => launchers.isLaunched(kernel))
      ? launchers.operationsAbove(kernels, row)
      : beginningsOf(row).flatMap((name) => operationOf(name) ?? []);
    const fitting = candidates.filter((parent) => {
      const theirs = backEndsOf(rows.get(parent) ?? []);
      const others = theirs.filter((backEnd) => !own.includes(backEnd));
      // What several back ends have beside the larger operation is an operation itself: `upscale_bicubic`.
      return others.length > 0 && (own.length === 1 || others.length === theirs.length);
    });
    const [parent] = highest(fitting, (other) => backEndsOf(rows.get(other)!).length);
    if (parent && !kept.includes(row)) parents.set(row, parent);
  }
  for (const [row, kernels] of rows) {
    // Two rows may each be launched under the other's name, and then both take the first name.
    const chain = [...reachable([row], (step) => (parents.has(step) ? [parents.get(step)!] : []))];
    const top = chain.at(-1)!;
    const name = parents.has(top) ? chain.slice(chain.indexOf(parents.get(top)!)).sort()[0]! : top;
    for (const kernel of kernels) names.set(kernel, name);
  }
}

function findServed(names: Map<Entity, string>, launchers: Launchers): Map<Entity, string[]> {
  const count = backEndsOf([...names.keys()]).length;
  const rows = groupBy(names.keys(), (kernel) => names.get(kernel)!);
  const incomplete = new Set([...rows.keys()].filter((row) => backEndsOf(rows.get(row)!).length < count));
  const served = new Map<Entity, string[]>();
  for (const [row, kernels] of launchers.kernelsBelow(incomplete)) {
    const own = backEndsOf(rows.get(row)!);
    const words = plainWordsOf(row);
    const likeness = (kernel: Entity): number => {
      const theirs = plainWordsOf(names.get(kernel)!);
      return theirs.filter((word) => words.includes(word)).length / Math.max(1, theirs.length, words.length);
    };
    const others = kernels.filter((kernel) => names.has(kernel) && !own.includes(kernel.dialect.id));
    for (const launched of groupBy(others, ({dialect}) => dialect.id).values()) {
      // `mul_mat_id` launches `mul_mat`, and beside it copies and conversions.
      const likest = highest(launched, likeness);
      if (unique(likest.map((kernel) => names.get(kernel))).length > MAX_SERVING) continue;
      for (const kernel of likest) append(served, kernel, row);
    }
  }
  return served;
}

/** Renames the steps in `names`, and returns the operations that each kernel serves beside its own. */
export function followLaunchers(
  names: Map<Entity, string>,
  kept: string[],
  program: Program,
  operationOf: OperationOf,
): Map<Entity, string[]> {
  if (backEndsOf([...names.keys()]).length < 2) return new Map();
  const launchers = new Launchers(program, operationOf);
  gatherSteps(names, kept, launchers, operationOf);
  return findServed(names, launchers);
}
