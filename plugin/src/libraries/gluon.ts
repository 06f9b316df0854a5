import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {triton} from './triton.js';

const named = (names: string): RegExp =>
  new RegExp(`^triton\\.experimental\\.gluon\\.language\\.(\\w+\\.)*(${names})$`);

/** Triton's lower level, with explicit layouts and shared memory. Its kernels are launched and tuned as Triton's are. */
export const gluon: Dialect = {
  ...triton,
  id: 'gluon',
  label: 'Gluon',
  example: undefined,
  decorators: [{name: /^triton\.experimental\.gluon\.jit$/, role: 'kernel', mayBeDevice: true}],
  features: {
    barrier: named('(thread_)?barrier|mbarrier\\.wait'),
    atomic: named('(async_|buffer_)?atomic_\\w+'),
    'tensor-core': named('mma_v2|warpgroup_mma|tcgen05_mma(_scaled)?|mfma\\w*|wmma\\w*'),
    'async-copy': named('async_(copy_\\w+|load\\w*|store|gather|scatter)'),
    'inline-asm': named('inline_asm_elementwise'),
    printf: named('device_print'),
  },
  axisCalls: [[named('program_id'), numberedAxis]],
  gridSize: named('num_programs'),
  effects: [
    [named('t(ma|dm)\\.async_(copy_global_to_shared|load\\w*|gather)'), ['read', 'inspect']],
    [named('t(ma|dm)\\.async_(copy_shared_to_global|store|scatter)'), ['write', 'inspect']],
    [named('async_(copy_global_to_shared|load)'), ['write', 'read', 'inspect']],
    [named('(buffer_)?load'), ['read', 'inspect']],
    [named('store'), ['write', 'inspect']],
    [named('atomic_\\w+'), ['update', 'inspect']],
    ...triton.effects!,
  ],
  allocators: [[named('allocate_shared_memory'), 'shared', 'type first']],
};
