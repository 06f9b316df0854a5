/** The way from a function that users call down to a kernel, with what must hold at each step. */
import type {RefSymbol} from '../model/reference.js';
import type {Questions} from './questions.js';
import {commonConditionOf} from './ways.js';

/** A function on the way. `when` is the condition, in its own terms, under which it goes on. */
export interface Stop {
  fn: RefSymbol;
  when?: string;
}

/** A template has no conditions of its own: they are among those of its caller. The last symbol is the kernel. */
export function toStops(way: RefSymbol[], questions: Questions): Stop[] {
  return way.slice(0, -1).map((fn, i) => {
    const onward = way.slice(i + 1).map((next) => questions.waysTo(next).filter(({from}) => from === fn));
    return {fn, when: commonConditionOf(onward.find((ways) => ways.length > 0) ?? [])};
  });
}
