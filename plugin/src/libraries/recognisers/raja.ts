import {cuda} from '../cuda.js';
import type {Dialect} from '../../meaning/dialect.js';
import {hip} from '../hip.js';
import {sycl} from '../sycl.js';
import {partsOf, settingOf} from './forms.js';
import type {NamedType, Recogniser} from './recogniser.js';

const HEADERS = /^RAJA\//;
const DISPATCH = /^(RAJA::(?:expt::)?)?(forall(?:_Icount)?|kernel(?:_param)?(?:_resource)?|launch)$/;
const BACK_ENDS: [policy: RegExp, dialect: Dialect][] = [
  [/\b(cuda_(exec|launch)|CudaKernel)\w*$/, cuda],
  [/\b(hip_(exec|launch)|HipKernel)\w*$/, hip],
  [/\b(sycl_(exec|launch)|SyclKernel)\w*$/, sycl],
];
const HOST_POLICY = /\b(seq|simd|loop|omp|tbb)_\w+$/;

/** The threads of a block: first in `cuda_exec<256>` and `CudaKernelFixed<256, ...>`, second in `cuda_launch_t<true, 256>`. */
function blockSizeOf({name, args = []}: NamedType): NamedType | undefined {
  return /_exec\w*$|KernelFixed\w*$/.test(name) ? args[0] : name.endsWith('_launch_t') ? args[1] : undefined;
}

/** `RAJA::forall<RAJA::cuda_exec<256>>(range, [=] RAJA_DEVICE (int i) {...})`. The policy says where it runs. */
export const raja: Recogniser = {
  id: 'raja',
  label: 'RAJA',
  library: {
    about: 'Loops whose execution policy chooses a CPU or a GPU',
    url: 'https://raja.readthedocs.io/',
    includes: HEADERS,
    names: /^RAJA::/,
  },
  macros: {
    RAJA_HOST_DEVICE: '__host__ __device__',
    RAJA_DEVICE: '__device__',
    RAJA_HOST: '__host__',
    RAJA_INLINE: 'inline',
    RAJA_RESTRICT: '__restrict__',
    RAJA_TEAM_SHARED: '__shared__',
    RAJA_UNROLL: '',
    'RAJA_UNUSED_ARG(name)': '',
  },
  runs(call) {
    const [, namespace, pattern] = DISPATCH.exec(call.fullName) ?? [];
    if (!pattern || (!namespace && (call.templateArgs.length === 0 || !call.hasHeader(HEADERS)))) return undefined;
    const policies = call.templateArgs.slice(0, 1).flatMap((type) => partsOf(call.resolve(type)));
    const [policy, dialect] =
      policies.flatMap((part) =>
        BACK_ENDS.filter(([name]) => name.test(part.name)).map(([, backEnd]) => [part, backEnd] as const),
      )[0] ?? [];
    if (!policy && policies.some(({name}) => HOST_POLICY.test(name))) return [];
    // A resource may come before the range, and reducers or a name after it.
    const range = call.args.find(
      (arg) =>
        !call.isLambda(arg) && !/\bresources::/.test(call.typeOf(arg)?.name ?? '') && !/^res|_res$/i.test(arg.text),
    );
    const label = call.args
      .map((arg) => call.callBehind(arg))
      .find((made) => /\b(Kernel)?Name$/.test(made?.fullName ?? ''))?.args[0];
    const settings = {label, range, block: policy && settingOf(blockSizeOf(policy), call)};
    return call.args
      .filter((arg) => arg.expr !== range?.expr)
      .map((callable) => ({callable, through: `RAJA::${pattern}`, dialect, settings}));
  },
  features: {barrier: /[.:]teamSync$/, atomic: /^RAJA::(atomic[A-Z]\w+|AtomicRef)$/},
  effects: [
    [/^RAJA::atomicLoad$/, ['read', 'read']],
    [/^RAJA::atomicStore$/, ['write', 'read']],
    [/^RAJA::atomic[A-Z]\w+$/, ['update', 'read']],
  ],
  arrayTypes: /^RAJA::(Typed|Multi)?View$/,
};
