import type {Recogniser} from './recogniser.js';

const HEADERS = /^(ATen|torch)\//;
const LOOP =
  /^(at::native::)?((?:opmath_(?:symmetric_)?)?gpu_kernel(?:_with_scalars|_multiple_outputs|_with_index|_nocast)?)$/;

/** PyTorch's elementwise loops, `gpu_kernel(iter, [] GPU_LAMBDA (float x) {...})`, and its wrapper for Triton kernels. */
export const pytorch: Recogniser = {
  id: 'pytorch',
  label: 'PyTorch',
  macros: {GPU_LAMBDA: '__host__ __device__', C10_HOST_DEVICE: '__host__ __device__', C10_DEVICE: '__device__'},
  runs(call) {
    const [, namespace, name] = LOOP.exec(call.fullName) ?? [];
    if (!name || (!namespace && !call.hasHeader(HEADERS))) return undefined;
    const [range, ...rest] = call.args;
    return rest.map((callable) => ({callable, through: `at::native::${name}`, settings: {range}}));
  },
  // `torch.library.wrap_triton(kernel)[grid](x)` launches `kernel`.
  passesKernel: /^torch\..*\.(wrap|capture)_triton$/,
};
