import {PYTHON} from '../../meaning/language-traits.js';
import {keywordIn, operand} from '../../meaning/values.js';
import {cuda} from '../cuda.js';
import {cupyJit} from '../cupy-jit.js';
import {hip} from '../hip.js';
import {handleOf} from './forms.js';
import {IS_KERNEL_CALL, type LibraryCall, type Outcome, type Recogniser} from './recogniser.js';

const DIALECTS = [cuda, hip];

/** CuPy calls a kernel as `kernel(grid, block, args, shared_mem, stream)`. PyCUDA's call is `kernel(x, block=b, grid=g)`. */
function launchRaw(call: LibraryCall): Outcome | undefined {
  const {callee, args} = call;
  const isRaw =
    callee.kind === 'handle'
      ? callee.dialects === DIALECTS
      : callee.kind === 'function' && callee.overloads[0]!.dialect === cupyJit;
  const [grid, block] = keywordIn(call, 'block') ? [keywordIn(call, 'grid'), keywordIn(call, 'block')] : args;
  const byPosition = keywordIn(call, 'block') ? [] : args.slice(3);
  const sharedMemory = keywordIn(call, 'shared_mem') ?? keywordIn(call, 'shared') ?? byPosition[0];
  const stream = keywordIn(call, 'stream') ?? byPosition[1];
  return isRaw && block
    ? {launch: {kernel: operand(callee), settings: {grid, block, sharedMemory, stream}}}
    : undefined;
}

/** CuPy and PyCUDA find a kernel by its name. */
export const cupy: Recogniser = {
  id: 'cupy',
  language: PYTHON,
  calls: [
    [/^cupy\.RawKernel$/, (call) => ({returns: handleOf(call.args[1] ?? keywordIn(call, 'name'), DIALECTS, call)})],
    [
      /\.get_function$/,
      (call) =>
        call.isInProject ? undefined : {returns: handleOf(call.args[0] ?? keywordIn(call, 'name'), DIALECTS, call)},
    ],
    [IS_KERNEL_CALL, launchRaw],
  ],
};
