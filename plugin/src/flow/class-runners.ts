/** Kernels of a library that run a class of the project: `cutlass::Kernel<Gemm><<<grid, block>>>(params)`. */
import {RECOGNISERS} from '../libraries/recognisers/index.js';
import {isMarkedForGpu, type Entity} from '../meaning/entity.js';
import type {Invocation} from './summary.js';

const NAMES = new Set(RECOGNISERS.flatMap(({classRunners = []}) => classRunners.map(({name}) => name)));

/** The `operator()` that a launch of the outside kernel of this name runs, if it is one of those. */
export function entriesRunBy(name: string, {origin: {call, scope}}: Invocation): Entity[] {
  const [written] = (NAMES.has(name) && 'args' in call.callee && call.callee.args) || [];
  const members = written ? scope.resolver.membersOf(scope.resolve(written), 'operator()') : [];
  return members.filter((fn) => fn.body && isMarkedForGpu(fn));
}
