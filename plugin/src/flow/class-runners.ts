/** Kernels of a library that run a class of the project: `cutlass::Kernel<Gemm><<<grid, block>>>(params)`. */
import {RECOGNISERS} from '../libraries/recognisers/index.js';
import {isMarkedForGpu, type Entity} from '../meaning/entity.js';
import type {Invocation} from './summary.js';

const NAMES = new Set(RECOGNISERS.flatMap(({classRunners = []}) => classRunners.map(({name}) => name)));

/** The `operator()` that a launch of the outside kernel of this name runs, if it is one of those. */
export function entriesRunBy(name: string, {origin: {call, scope}}: Invocation): Entity[] {
  const [written] = (NAMES.has(name) && 'args' in call.callee && call.callee.args) || [];
  if (!written) return [];
  const type = scope.resolve(written);
  // Dozens of nested arguments may be too much to work out, where the template's name is known all the same.
  const isCutShort = type.isOpen && !type.dependsOn && type.name.includes('::');
  const classes = isCutShort ? scope.resolver.lookup(type.name, scope.fn).filter(({kind}) => kind === 'class') : [];
  const members = scope.resolver.membersOf(isCutShort ? {name: type.name, pointers: 0, classes} : type, 'operator()');
  return members.filter((fn) => fn.body && isMarkedForGpu(fn));
}
