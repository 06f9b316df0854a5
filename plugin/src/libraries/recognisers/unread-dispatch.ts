import {HAS} from '../../meaning/inputs.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** One that is given a lambda, a block or a kernel runs that, which is followed. */
function dispatch({name, args, isInProject}: LibraryCall): Outcome | undefined {
  const isGivenCode = args.some(({value, text}) => value.has & HAS.callable || /^[{[]|<<</.test(text));
  return isInProject || isGivenCode || args.length < 2 || name.includes('CHECK')
    ? undefined
    : {runsUnknown: `the macro \`${name}\` is not defined in these sources`};
}

/** `DISPATCH_ATTENTION(dtype, q, k, v);` may come from a header that the build writes, and launch kernels. */
export const unreadDispatch: Recogniser = {id: 'unread-dispatch', calls: [[/^(DISPATCH|LAUNCH)_[A-Z_\d]+$/, dispatch]]};
