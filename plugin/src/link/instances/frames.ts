import type {Body, Call} from '../../facts/body.js';
import {UNKNOWN} from '../../facts/expressions.js';
import {memoize} from '../../model/collections.js';
import {bindingsIn, toInstance} from '../../languages/cpp/link/type.js';
import type {CppTypes} from '../../languages/cpp/link/types.js';
import type {Entity} from '../../languages/program.js';

/** The most ways in which dispatch macros may lead to one call. */
export const MAX_COPIES = 1024;

/** The ways in which an instance has the code under one guard. */
export interface Frames {
  /** The instance, once for each meaning that dispatch macros give their names there. */
  frames: Entity[];
  /** It may have more: a condition could not be worked out, or there are too many. */
  isPartial?: boolean;
}

/** `spend` counts a step, and says whether there was one left. */
export function framesIn(
  instance: Entity,
  types: CppTypes,
  spend: () => boolean,
): (guard: number | undefined) => Frames {
  const under = memoize((index: number | undefined): Frames => {
    const guard = instance.body!.guards?.[index ?? -1];
    if (!guard) return {frames: [instance]};
    if ('test' in guard) {
      const {frames, isPartial} = under(guard.parent);
      const verdicts = frames.map((from) =>
        types.constants.holds(guard.test, guard.holds, {from, bindings: bindingsIn(from)}),
      );
      return {frames: frames.filter((_, i) => verdicts[i]), isPartial: isPartial || verdicts.includes(undefined)};
    }
    const found: Frames = {frames: []};
    for (const copy of guard.copies) {
      const {frames, isPartial} = under(copy.guard);
      found.isPartial ||= isPartial;
      for (const frame of frames) {
        if (found.frames.length >= MAX_COPIES || !spend()) return {...found, isPartial: true};
        const meanings = copy.names.map(([name, meaning]) => [name, types.resolve(meaning, frame)] as const);
        found.frames.push(toInstance(frame, new Map([...bindingsIn(frame), ...meanings])));
      }
    }
    return found;
  });
  return under;
}

/** A body without the branches that an instance surely lacks. Calls and locals keep their indexes. */
export function withoutDeadCode(instance: Entity, types: CppTypes): Pick<Entity, 'body' | 'mentions'> {
  const {body, mentions} = instance as Entity & {body: Body};
  const place = {from: instance, bindings: bindingsIn(instance)};
  const dead = body.guards?.map((_, index) => types.constants.isReached(index, place) === false);
  if (!dead?.includes(true)) return {body, mentions};
  const isLive = ({guard}: {guard?: number}): boolean => !dead[guard ?? -1];
  const spans = body.guards!.flatMap((guard, i) => (dead[i] && 'lines' in guard ? [guard.lines] : []));
  const emptied = ({line}: Call): Call => ({callee: UNKNOWN, args: [], line, isImplicit: true, isLeftOut: true});
  return {
    body: {
      ...body,
      calls: body.calls.map((call) => (isLive(call) ? call : emptied(call))),
      locals: body.locals.map((local) => (local.space && !isLive(local) ? {...local, space: undefined} : local)),
      touches: body.touches?.filter(isLive),
      assembly: body.assembly?.filter(isLive),
    },
    mentions: mentions?.filter(({line}) => !spans.some(([first, last]) => first < line && line < last)),
  };
}
