import type {Dialect} from '../../meaning/dialect.js';
import type {Type} from '../../meaning/type.js';
import {fromType, operand, type Operand} from '../../meaning/values.js';
import {cuda} from '../cuda.js';
import {hip} from '../hip.js';
import {openmp} from '../openmp.js';
import {sycl} from '../sycl.js';
import {isLambda, madeBy, together, typesIn} from './forms.js';
import type {LibraryCall, Outcome, Recogniser, Settings} from './recogniser.js';

// Read against RAJA 2025.09.1.

const HEADERS = /^RAJA\//;
const DISPATCH = /^(RAJA::(?:expt::)?)?(forall(?:_Icount)?|kernel(?:_param)?(?:_resource)?|launch)$/;
const BACK_ENDS: [policy: RegExp, dialect: Dialect][] = [
  [/\b(cuda_(exec|launch)|CudaKernel)\w*$/, cuda],
  [/\b(hip_(exec|launch)|HipKernel)\w*$/, hip],
  [/\b(sycl_(exec|launch)|SyclKernel)\w*$/, sycl],
  [/\bomp_target_\w+_exec\w*$/, openmp],
];
const HOST_POLICY = /\b(seq|simd|loop|omp|tbb)_\w+$/;

/** The threads of a block: first in `cuda_exec<256>` and `CudaKernelFixed<256, ...>`, second in `cuda_launch_t<true, 256>`, `cuda_exec_base<true, 256>` and `CudaKernelExp<4, 256, ...>`. */
function blockSizeOf({name, args = []}: Type): Type | undefined {
  if (/_launch(_explicit)?_t$|_exec_base\w*$|KernelExp(Async)?$/.test(name)) return args[1];
  return /_exec\w*$|KernelFixed\w*$/.test(name) ? args[0] : undefined;
}

function nameOf({value, type}: Operand): string {
  return (value.kind === 'outside' ? value.name : (madeBy(value)?.name ?? type?.()?.name)) ?? '';
}

const isPlace = (arg: Operand): boolean => /\bExecPlace\b/.test(nameOf(arg));

/** Where its type is not known, as in `auto res = getResource()`, it goes by its name. */
function isResource(arg: Operand): boolean {
  return /\bresources::/.test(nameOf(arg)) || /^[rR]es(ource)?(?![a-z])|_res(ource)?$/.test(arg.text);
}

/** `LaunchParams(Teams(n), Threads(16, 16), bytes)`. */
function gridOf(params: Operand | undefined, dialect: Dialect | undefined): Settings {
  const made = madeBy(params?.value);
  if (!made?.name.endsWith('LaunchParams')) return {};
  const [teams, threads, sharedMemory] = made.args;
  const extentsOf = (arg: Operand | undefined): Operand | undefined => {
    const sizes = madeBy(arg?.value);
    return sizes && /\b(Teams|Threads)$/.test(sizes.name) ? together(sizes.args) : arg;
  };
  // SYCL's global range counts work-items, and not teams.
  return {grid: dialect === sycl ? undefined : extentsOf(teams), block: extentsOf(threads), sharedMemory};
}

function dispatch(call: LibraryCall): Outcome | undefined {
  const [, namespace, pattern = ''] = DISPATCH.exec(call.name)!;
  const [written] = call.templateArgs();
  if (!namespace && (!written || !call.hasHeader(HEADERS))) return undefined;
  // `forall(seq_exec{}, range, body)` takes its policy as a value.
  const args = written ? call.args : call.args.slice(1);
  const given = written ? written.type : call.args[0]?.type?.();
  // With nothing to choose by, `launch` takes the first policy of `LaunchPolicy<host, device>`.
  const takesFirst = given?.name.endsWith('LaunchPolicy') && !!args[0] && nameOf(args[0]).endsWith('LaunchParams');
  const policies = typesIn(takesFirst ? given!.args?.[0] : given);
  const [policy, dialect] =
    policies.flatMap((part) =>
      BACK_ENDS.filter(([name]) => name.test(part.name)).map(([, backEnd]) => [part, backEnd] as const),
    )[0] ?? [];
  if (!policy && policies.some(({name}) => HOST_POLICY.test(name))) return {};
  // `launch` may be told first which of its two policies to take.
  const place = args.find(isPlace)?.value;
  if (place?.kind === 'outside' && place.name.endsWith('HOST')) return {};
  // A resource may come before the range, and reducers or a name after it.
  const range = args.find((arg) => !isLambda(arg) && !isPlace(arg) && !isResource(arg));
  const label = args.map(({value}) => madeBy(value)).find((made) => /\b(Kernel)?Name$/.test(made?.name ?? ''))?.args[0];
  const threads = policy && blockSizeOf(policy);
  const settings = {
    label,
    range,
    block: threads && operand(fromType(threads), threads.name),
    ...gridOf(range, dialect),
  };
  return {
    runs: args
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
    'RAJA_UNROLL_COUNT(count)': '_Pragma("unroll")',
    'RAJA_MIN(a, b)': '((a) < (b) ? (a) : (b))',
    'RAJA_MAX(a, b)': '((a) < (b) ? (b) : (a))',
    'RAJA_DIVIDE_CEILING_INT(a, b)': '(((a) + (b) - 1) / (b))',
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
    [/^RAJA::atomic(Inc|Dec)\/2$/, ['update', 'unknown']],
    [/^RAJA::atomicLoad$/, ['read', 'read']],
    [/^RAJA::atomicStore$/, ['write', 'read']],
    [/^RAJA::atomic[A-Z]\w+$/, ['update', 'read']],
    // These take a context, segments, and a lambda or a functor.
    [/^RAJA::(expt::)?(loop(_icount)?|tile(_tcount)?)$/, ['inspect', 'unknown']],
    [/[.:](teamSync|(get|release)SharedMemory)$|^RAJA::\w*View::(size|get_(layout|dim_size))$/, ['inspect']],
    [/^RAJA::(expt::)?((Multi)?Reduce\w+|ValOp|ValLoc)::(m(in|ax)(loc)?|combine)$/, ['unknown', 'read']],
    [/^RAJA::((Typed)?Range(Stride)?Segment|Index_type|Real_type|(Offset)?Layout|stripIndexType)$/, ['read']],
    [/^RAJA::(min|max|log2|(next|prev)_pow2|power_of_2_mod)$/, ['read']],
  ],
  arrayTypes: /^RAJA::(Typed|Multi)?View$/,
  viewCalls: /^RAJA::((Typed)?View(::(get_data|shift))?|make_(permuted_)?view)$/,
};
