import {PYTHON} from '../../meaning/language-traits.js';
import {constant, keywordIn, operand, type Value} from '../../meaning/values.js';
import {opencl} from '../opencl.js';
import {handleOf} from './forms.js';
import {IS_KERNEL_CALL, type LibraryCall, type Outcome, type Recogniser} from './recogniser.js';

const DIALECTS = [opencl];

/** A built program has a method for each of its kernels. */
function toKernel(value: Value, call: LibraryCall): Value {
  const name = value.kind === 'outside' ? /^pyopencl\.Program\.build\.(\w+)$/.exec(value.name)?.[1] : undefined;
  return name ? handleOf(operand(constant(name)), DIALECTS, call) : value;
}

function launchKernel(call: LibraryCall): Outcome | undefined {
  const [kernel, [, grid, block]] = [toKernel(call.callee, call), call.args];
  return kernel.kind === 'handle' && kernel.dialects === DIALECTS
    ? {launch: {kernel: operand(kernel), settings: {grid, block}}}
    : undefined;
}

/** `program.scale(queue, (n,), None, buffer)`, also through `kernel = cl.Kernel(program, "scale")`. */
export const pyOpenCl: Recogniser = {
  id: 'pyopencl',
  language: PYTHON,
  calls: [
    [/^pyopencl\.Program\.build\.\w+$/, launchKernel],
    [IS_KERNEL_CALL, launchKernel],
    [/^pyopencl\.Kernel$/, (call) => ({returns: handleOf(call.args[1] ?? keywordIn(call, 'name'), DIALECTS, call)})],
    [
      /^pyopencl\.enqueue_nd_range_kernel$/,
      (call) =>
        call.args[1] && {
          launch: {
            kernel: operand(toKernel(call.args[1].value, call)),
            settings: {grid: call.args[2], block: call.args[3]},
          },
        },
    ],
  ],
};
