import {excludes, implies, type Condition, type Test} from '../facts/conditions.js';
import type {Summary} from '../flow/summary.js';
import type {Entity} from '../meaning/entity.js';
import type {Axis, Feature} from '../model/types.js';

/** Something that a function has if it, or anything it calls, has it. `opaque` is code that can't be seen. */
export type Trait = Feature | Axis | 'grid-stride' | 'opaque';

/** Why a function has a trait: a name on one of its own lines, or a call on that line. */
export interface Cause {
  line: number;
  name?: string;
  callee?: Summary;
  /** An `#if` on the way, beyond the function's own. */
  condition?: Condition;
}

export type Traits = Map<Trait, Cause>;

const DEBUG_FLAG = /(?<!N|NO_|DISABLE_)DEBUG|LOG(GING)?(\b|_)|TRACE|VERBOSE|PROFIL/;

/** It holds in all device code. */
const ON_DEVICE = /^defined\((__CUDA_ARCH__|__HIP_DEVICE_COMPILE__|__CUDACC__)\)$/;

function asksForDebugging(test: Test): boolean {
  if (test.kind === 'atom') return DEBUG_FLAG.test(test.text);
  if (test.kind === 'not') return false;
  return test.kind === 'and' ? test.of.some(asksForDebugging) : test.of.every(asksForDebugging);
}

/** Whether it holds only in a build that logs or debugs: `#ifdef ENABLE_SYNC_LOG`. */
export function isForDebugging({condition}: Pick<Cause, 'condition'>): boolean {
  return !!condition && asksForDebugging(condition.test);
}

/** The surest cause has the lowest rank. */
function rankOf(cause: Pick<Cause, 'condition'>): number {
  return isForDebugging(cause) ? 2 : cause.condition ? 1 : 0;
}

/** Of the conditions on the way to a trait, the one that most narrows where a function has it. */
export function narrowest(fn: Entity, ...conditions: (Condition | undefined)[]): Condition | undefined {
  const own = conditions.filter((condition) => !implies(fn.condition, condition) && !ON_DEVICE.test(condition!.text));
  return own.find((condition) => isForDebugging({condition})) ?? own[0];
}

/** Keeps the cause if it is the first or the surest, and says whether that changed anything. */
export function offer(traits: Traits, trait: Trait, cause: Cause): boolean {
  const known = traits.get(trait);
  // What both sides of an `#if` have does not depend on it.
  const isOnBothSides =
    known && rankOf(known) === 1 && rankOf(cause) === 1 && excludes(known.condition, cause.condition);
  if (known && !isOnBothSides && rankOf(cause) >= rankOf(known)) return false;
  traits.set(trait, isOnBothSides ? {...known, condition: undefined} : cause);
  return true;
}
