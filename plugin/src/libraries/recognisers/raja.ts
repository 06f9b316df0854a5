import type {Dialect} from '../../meaning/dialect.js';
import type {Type} from '../../meaning/type.js';
import {fromType, operand, type Operand} from '../../meaning/values.js';
import {cuda} from '../cuda.js';
import {hip} from '../hip.js';
import {sycl} from '../sycl.js';
import {isLambda, madeBy, typesIn} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const HEADERS = /^RAJA\//;
const DISPATCH = /^(RAJA::(?:expt::)?)?(forall(?:_Icount)?|kernel(?:_param)?(?:_resource)?|launch)$/;
const BACK_ENDS: [policy: RegExp, dialect: Dialect][] = [
  [/\b(cuda_(exec|launch)|CudaKernel)\w*$/, cuda],
  [/\b(hip_(exec|launch)|HipKernel)\w*$/, hip],
  [/\b(sycl_(exec|launch)|SyclKernel)\w*$/, sycl],
];
const HOST_POLICY = /\b(seq|simd|loop|omp|tbb)_\w+$/;

/** The threads of a block: first in `cuda_exec<256>` and `CudaKernelFixed<256, ...>`, second in `cuda_launch_t<true, 256>` and `cuda_exec_base<true, 256>`. */
function blockSizeOf({name, args = []}: Type): Type | undefined {
  if (/_launch(_explicit)?_t$|_exec_base\w*$/.test(name)) return args[1];
  return /_exec\w*$|KernelFixed\w*$/.test(name) ? args[0] : undefined;
}

function dispatch(call: LibraryCall): Outcome | undefined {
  const [, namespace, pattern] = DISPATCH.exec(call.name)!;
  const [written] = call.templateArgs();
  if (!namespace && (!written || !call.hasHeader(HEADERS))) return undefined;
  const policies = typesIn(written?.type);
  const [policy, dialect] =
    policies.flatMap((part) =>
      BACK_ENDS.filter(([name]) => name.test(part.name)).map(([, backEnd]) => [part, backEnd] as const),
    )[0] ?? [];
  if (!policy && policies.some(({name}) => HOST_POLICY.test(name))) return {};
  // `launch` may be told first which of its two policies to take.
  const isPlace = ({value, type}: Operand): boolean =>
    /\bExecPlace\b/.test(`${value.kind === 'outside' ? value.name : type?.()?.name}`);
  const place = call.args.find(isPlace)?.value;
  if (place?.kind === 'outside' && place.name.endsWith('HOST')) return {};
  // A resource may come before the range, and reducers or a name after it.
  const range = call.args.find(
    (arg) =>
      !isLambda(arg) &&
      !isPlace(arg) &&
      !/\bresources::/.test(arg.type?.()?.name ?? '') &&
      !/^res|_res$/i.test(arg.text),
  );
  const label = call.args.map(({value}) => madeBy(value)).find((made) => /\b(Kernel)?Name$/.test(made?.name ?? ''))
    ?.args[0];
  const threads = policy && blockSizeOf(policy);
  const settings = {label, range, block: threads && operand(fromType(threads), threads.name)};
  return {
    runs: call.args
      .filter((arg) => arg !== range)
      .map((callable) => ({callable, through: `RAJA::${pattern}`, dialect, settings})),
  };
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
  calls: [[DISPATCH, dispatch]],
  harmless: /^RAJA::/,
  features: {barrier: /[.:]teamSync$/, atomic: /^RAJA::(atomic[A-Z]\w+|AtomicRef)$/},
  effects: [
    // The policy may be the first argument.
    [/^RAJA::atomicLoad\/2$/, ['inspect', 'read']],
    [/^RAJA::atomicStore\/3$/, ['inspect', 'write', 'read']],
    [/^RAJA::atomicCAS\/4$/, ['inspect', 'update', 'read']],
    [/^RAJA::atomic(?!CAS)[A-Z]\w+\/3$/, ['inspect', 'update', 'read']],
    [/^RAJA::atomic(Inc|Dec)\/2$/, ['update', 'update']],
    [/^RAJA::atomicLoad$/, ['read', 'read']],
    [/^RAJA::atomicStore$/, ['write', 'read']],
    [/^RAJA::atomic[A-Z]\w+$/, ['update', 'read']],
  ],
  arrayTypes: /^RAJA::(Typed|Multi)?View$/,
};
