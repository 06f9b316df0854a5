import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const HEADERS = /^(ATen|torch)\//;
const LOOP =
  /^(at::native::)?((?:opmath_(?:symmetric_)?)?gpu_kernel(?:_with_scalars|_multiple_outputs|_with_index|_nocast)?)$/;

function runLoop(call: LibraryCall): Outcome | undefined {
  const [, namespace, name] = LOOP.exec(call.name)!;
  const [range, ...rest] = call.args;
  return namespace || call.hasHeader(HEADERS)
    ? {runs: rest.map((callable) => ({callable, through: `at::native::${name}`, settings: {range}}))}
    : undefined;
}

/** PyTorch's elementwise loops: `gpu_kernel(iter, [] GPU_LAMBDA (float x) {...})`. */
export const pytorch: Recogniser = {
  id: 'pytorch',
  label: 'PyTorch',
  macros: {GPU_LAMBDA: '__host__ __device__', C10_HOST_DEVICE: '__host__ __device__', C10_DEVICE: '__device__'},
  calls: [[LOOP, runLoop]],
  harmless: /^(TORCH|C10|AT)_\w*(CHECK|ASSERT|WARN)/,
};
