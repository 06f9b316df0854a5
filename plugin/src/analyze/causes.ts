import {bothOf, eitherOf, implies, type Condition} from '../facts/conditions.js';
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

/** It holds in all device code. */
const ON_DEVICE = /^defined\((__CUDA_ARCH__|__HIP_DEVICE_COMPILE__|__CUDACC__)\)$/;

/** The conditions on the way to a trait, as far as they narrow where a function has it. */
export function narrowest(fn: Entity, ...conditions: (Condition | undefined)[]): Condition | undefined {
  const [first, second] = conditions.filter(
    (condition) => !implies(fn.condition, condition) && !ON_DEVICE.test(condition!.text),
  );
  return second ? bothOf(first!, second) : first;
}

/** `mma.sync` for `mma.sync.m16n8k16` under one condition and `mma.sync.m16n8k8` under another. */
function sharedStart({name, callee}: Cause, other: Cause): string | undefined {
  if (callee || !other.name) return name;
  const [ours, theirs] = [name?.split('.') ?? [], other.name.split('.')];
  const differing = ours.findIndex((part, i) => part !== theirs[i]);
  return differing < 0 ? name : ours.slice(0, differing).join('.') || undefined;
}

const andOthers = ({name}: Cause): string | undefined => name?.replace(/( and others)?$/, ' and others');

/** Keeps the cause if it is the first or the surest, and says whether that changed anything. */
export function offer(traits: Traits, trait: Trait, cause: Cause): boolean {
  const known = traits.get(trait);
  if (known && implies(cause.condition, known.condition)) return false;
  const either = known?.condition && cause.condition && eitherOf(known.condition, cause.condition);
  traits.set(
    trait,
    known && cause.condition
      ? {...known, name: sharedStart(known, cause) ?? andOthers(known), condition: either}
      : cause,
  );
  return true;
}
