import {addressOf, make, outside} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against PyTorch's `Loops.cuh` at 006ad87 and `TensorAccessor.h` at 6f61797.

const HEADERS = /^(ATen|torch)\//;
const ACCESSOR =
  /^((at|torch|torch::headeronly)::(HeaderOnly)?TensorAccessor|((at|torch|torch::headeronly)::)?(HeaderOnly)?(Generic)?PackedTensorAccessor(32|64)?)/;
const LOOP =
  /^(at::native::)?((?:opmath_(?:symmetric_)?)?gpu_kernel(?:_with_scalars|_multiple_outputs|_with_index|_nocast|_opaque)?)$/;

function runLoop(call: LibraryCall): Outcome | undefined {
  const [, namespace, name] = LOOP.exec(call.name)!;
  const [range, ...rest] = call.args;
  return namespace || call.hasHeader(HEADERS)
    ? {runs: rest.map((callable) => ({callable, through: `at::native::${name}`, settings: {range}}))}
    : undefined;
}

/** `*x.expect_contiguous()` is `x.contiguous()`. */
function borrow({object}: LibraryCall): Outcome | undefined {
  const name = '.contiguous';
  return (
    object && {returns: addressOf(make({kind: 'made', name, callee: outside(name, object.value), args: []}), true)}
  );
}

/** PyTorch's accessors, and its elementwise loops: `gpu_kernel(iter, [] GPU_LAMBDA (float x) {...})`. */
export const pytorch: Recogniser = {
  id: 'pytorch',
  label: 'PyTorch',
  macros: {
    GPU_LAMBDA: '__host__ __device__',
    C10_UNUSED_DISPATCH_CUDA_WORKAROUND: '',
    C10_HOST_DEVICE: '__host__ __device__',
    C10_DEVICE: '__device__',
    C10_HOST: '__host__',
    'CUDA_KERNEL_LOOP(i, n)': 'CUDA_KERNEL_LOOP_TYPE(i, n, int)',
    'CUDA_KERNEL_LOOP_TYPE(i, n, type)':
      'for (type i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)',
  },
  calls: [
    [LOOP, runLoop],
    [/[.:]expect_contiguous$/, borrow],
  ],
  arrayTypes: new RegExp(`${ACCESSOR.source}$`),
  arrayQueries: /^(size|stride)$/,
  viewCalls: new RegExp(`${ACCESSOR.source}::data$`),
  harmless: /^(TORCH|C10|AT)_\w*(CHECK|ASSERT|WARN)/,
};
