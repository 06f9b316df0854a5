import {reachable} from '../../model/collections.js';
import {warning} from '../../model/diagnostics.js';
import type {Diagnostic} from '../../model/types.js';
import type {LinkedCall} from '../launches/call-view.js';
import type {Entity} from '../../languages/program.js';
import {isInDeviceLambda, type Carrier} from './carriers.js';
import {MAX_WRAPPERS} from './routes.js';
import type {Step, Steps} from './steps.js';

/** The call that takes a device lambda whose way to the GPU was not found. */
export interface Untraced {
  at: LinkedCall;
  /** Set where the project's own wrappers are in the way. */
  diagnostic?: Diagnostic;
}

function report({unit, line, name}: Entity, fault: string): Diagnostic {
  return warning(
    'untraced-launch',
    unit.path,
    line,
    `A lambda that "${name}" is given can't be followed to a kernel: ${fault}.`,
  );
}

/**
 * A `__device__` lambda can run nowhere but on the GPU, so any call that takes it launches it. One that is `__host__`
 * too must be seen to leave the project.
 */
export function findUntraced(carrier: Carrier, steps: Steps): Untraced | undefined {
  const {fn, lambda, handovers} = carrier;
  const {markedAs} = fn.body!.lambdas![lambda!]!;
  const next = (from: Carrier): Carrier[] => steps.of(from).flatMap((step) => ('to' in step ? step.to : []));
  for (const {call, position} of markedAs ? handovers : []) {
    if (isInDeviceLambda(fn, call)) continue;
    const at = steps.callsOf(fn)[call]!;
    const first = steps.at(at, position);
    const wrappers = [
      ...reachable(
        first.flatMap((step) => ('to' in step ? step.to : [])),
        next,
      ),
    ];
    const reaches = (kind: Step['kind']): boolean =>
      [...first, ...wrappers.flatMap(steps.of)].some((step) => step.kind === kind);
    if (wrappers.length >= MAX_WRAPPERS && reaches('run'))
      return {at, diagnostic: report(wrappers[0]!.fn, `it passes through over ${MAX_WRAPPERS} wrappers`)};
    if (reaches('lose')) return {at};
    if (markedAs !== 'device') continue;
    const isEndless = wrappers.length > 0 && wrappers.every((wrapper) => next(wrapper).length > 0);
    return {at, diagnostic: isEndless ? report(wrappers[0]!.fn, 'its wrappers call each other in a cycle') : undefined};
  }
  return undefined;
}
