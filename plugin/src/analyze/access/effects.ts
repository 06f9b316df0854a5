import type {Effect} from '../../meaning/dialect.js';
import type {Touch} from '../../facts/body.js';
import type {Entity, DataShape} from '../../languages/program.js';

/** What happens to the data behind a parameter, as bits. */
export const Effects = {
  none: 0,
  /** The parameter occurs in the body, if only for its shape. */
  used: 1,
  read: 2,
  written: 4,
  unknown: 8,
  /** It is handed back to the caller, who decides what becomes of it. */
  returned: 16,
} as const;

export const EFFECTS_BY_NAME: Record<Effect, number> = {
  read: Effects.read,
  write: Effects.written,
  update: Effects.read | Effects.written,
  inspect: Effects.used,
  unknown: Effects.unknown,
};

/** A parameter that is being followed. */
export interface Subject extends DataShape {
  fn: Entity;
}

/** Whether the touch is surely of an element, as `a[i]` is for `float* a`, and not of a pointer to one or a view of them. */
export function isElement({rank, isReference}: Subject, {depth, slices = 0, ofView}: Touch): boolean {
  if (ofView) return ofView === 'element' ? depth > 0 : depth > 1;
  return isReference ? depth >= 0 : rank !== undefined && depth - slices >= rank;
}

/** Whether a subscript goes into the data. Where arrays are plain pointers, it only reshapes them: `offsets[:, None]`. */
export function isSubscripted({fn}: Subject, {depth}: Touch): boolean {
  return depth > 0 && !fn.dialect.pointerCalls;
}

export function reachesData(subject: Subject, touch: Touch): boolean {
  return isElement(subject, touch) || isSubscripted(subject, touch);
}
