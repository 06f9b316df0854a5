import {operand, type Operand} from '../../meaning/values.js';
import {opencl} from '../opencl.js';
import {handleOf, launching, madeBy, methodOf, passing} from './forms.js';
import {IS_KERNEL_CALL, type LibraryCall, type Outcome, type Recogniser} from './recogniser.js';

// Read against the OpenCL 3.1 API and the reference of its C++ bindings.

const DIALECTS = [opencl];
const NAMESPACE = /^cl::/;

function isRange({value, type, text}: Operand): boolean {
  return [madeBy(value)?.name, type?.()?.name, text].some((name) => /\b(ND|Null)Range$/.test(name ?? ''));
}

/** `scale(cl::EnqueueArgs(queue, cl::NDRange(n), cl::NDRange(64)), buffer)`, where `scale` is a `KernelFunctor`. */
function callFunctor({callee, args: [first, ...args]}: LibraryCall): Outcome | undefined {
  if (callee.kind !== 'handle' || callee.dialects !== DIALECTS) return undefined;
  const given = madeBy(first?.value)?.args ?? [];
  // A queue and events may come before the ranges.
  const ranges = given.some(isRange) ? given.slice(given.findIndex(isRange)) : [];
  // Of three ranges, the first is the offset.
  const [grid, block] = ranges.slice(-2);
  return {launch: {kernel: operand(callee), args, settings: {grid, block}}};
}

/** OpenCL's host API, in C and in C++: `clEnqueueTask(queue, clCreateKernel(program, "scale", 0), ...)`. */
export const openClHost: Recogniser = {
  id: 'opencl',
  calls: [
    [/^clEnqueueNDRangeKernel$/, launching({kernel: 1, grid: 4, block: 5, rank: 2})],
    [/^clEnqueueTask$/, launching({kernel: 1})],
    [/[.:]enqueueNDRangeKernel$/, methodOf(NAMESPACE, launching({kernel: 0, grid: 2, block: 3}))],
    [/[.:]enqueueTask$/, methodOf(NAMESPACE, launching({kernel: 0}))],
    [
      /^(clCreateKernel|cl::Kernel)$/,
      (call) =>
        call.args.length > 1 ? {returns: handleOf(call.args[1], DIALECTS, call)} : call.args[0] && passing()(call),
    ],
    [
      /^cl::(KernelFunctor|(compatibility::)?make_kernel)$/,
      (call) => (call.args.length > 1 ? {returns: handleOf(call.args[1], DIALECTS, call)} : passing()(call)),
    ],
    [IS_KERNEL_CALL, callFunctor],
    [/^clCloneKernel$/, passing()],
  ],
  harmless: /^cl[A-Z]|^cl::/,
};
