import {isText, numberOf} from '../../meaning/fold.js';
import {isArithmetic, openType} from '../../meaning/type.js';
import type {Value} from '../../meaning/values.js';
import {isLambda, madeBy, mathIn, together, typesIn} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const HEADERS = /(^|\/)Kokkos_\w+\.hpp$/;
const DISPATCH = /^(Kokkos::)?(parallel_(?:for|reduce|scan))$/;
const HOST_SPACE = /\b(DefaultHostExecutionSpace|Serial|OpenMP|Threads|HPX|HostSpace::execution_space)$/;
const SPACE = /\b(Cuda|HIP|SYCL|\w*ExecutionSpace|\w*exec\w*_space)$/;
const STRING = /^(char|(std::)?(basic_)?string(_view)?)$/;
const BOTH = '__host__ __device__';

/** Whether the first of several arguments is the optional label. */
function startsWithLabel({args}: LibraryCall, pattern: string): boolean {
  const lambda = args.findIndex(isLambda);
  if (lambda >= 0) return lambda > 1;
  if (pattern === 'parallel_for' || args.length < 3) return args.length > 2;
  const {value, text, type} = args[0]!;
  return isText(value) || STRING.test(type?.()?.name ?? '') || /label|name/i.test(text);
}

/** The object that a chain of setters starts from: `TeamPolicy<>(n, 32).set_scratch_size(0, bytes)`. */
function withoutSetters(policy: Value): Value {
  const object = madeBy(policy)?.object;
  return object ? withoutSetters(object) : policy;
}

function dispatch(call: LibraryCall): Outcome | undefined {
  const [, namespace, pattern = ''] = DISPATCH.exec(call.name)!;
  if (!namespace && !call.hasHeader(HEADERS)) return undefined;
  const through = `Kokkos::${pattern}`;
  const label = startsWithLabel(call, pattern) ? call.args[0] : undefined;
  const [range, callable] = call.args.slice(label ? 1 : 0);
  if (!range || !callable) return {};

  const made = madeBy(withoutSetters(range.value));
  const policy = made?.callee.kind === 'type' ? made.callee.type : range.type?.();
  const traits = typesIn(policy).map(({name}) => name);
  // A policy may be given an instance of its execution space first.
  const [first, ...rest] = made?.args ?? [];
  const space = madeBy(first?.value)?.name ?? first?.type?.()?.name ?? '';
  if ([...traits, space].some((name) => HOST_SPACE.test(name))) return {};
  // `TeamPolicy(league, team, lanes)` has a block of `lanes` by `team` threads for each member of the league.
  const isTeam = /\bTeamPolicy$/.test(made?.name ?? policy?.name ?? '');
  const sizes = SPACE.test(space) || rest.length > 2 ? rest : made?.args;
  // Three arguments may also start with an instance whose type is not known.
  const isEvident =
    sizes?.length !== 3 ||
    sizes === rest ||
    numberOf(first?.value) !== undefined ||
    isArithmetic(first?.type?.() ?? openType(''));
  const [grid, team, lanes] = (isTeam && isEvident && sizes) || [];
  const block = team && together([...(lanes ? [lanes] : []), team]);
  const takesIndex = isTeam ? false : /RangePolicy$/.test(policy?.name ?? '') || undefined;
  return {runs: [{callable, through, settings: {label, range, grid, block}, tags: policy && traits, takesIndex}]};
}

/** `Kokkos::parallel_for("scale", policy, KOKKOS_LAMBDA(int i) {...})`, with a lambda or a functor. */
export const kokkos: Recogniser = {
  id: 'kokkos',
  label: 'Kokkos',
  library: {
    about: 'Parallel loops and arrays that are portable across CPUs and GPUs',
    url: 'https://kokkos.org/kokkos-core-wiki/',
    includes: HEADERS,
    names: /^Kokkos::/,
  },
  macros: {
    KOKKOS_LAMBDA: `[=] ${BOTH}`,
    KOKKOS_CLASS_LAMBDA: `[=, *this] ${BOTH}`,
    KOKKOS_FUNCTION: BOTH,
    KOKKOS_RELOCATABLE_FUNCTION: BOTH,
    KOKKOS_INLINE_FUNCTION: `${BOTH} inline`,
    KOKKOS_FORCEINLINE_FUNCTION: `${BOTH} inline`,
    KOKKOS_DEFAULTED_FUNCTION: `${BOTH} inline`,
    KOKKOS_RESTRICT: '__restrict__',
  },
  calls: [[DISPATCH, dispatch]],
  harmless: /^Kokkos::/,
  features: {barrier: /[.:]team_barrier$/, atomic: /^Kokkos::(atomic_\w+|Atomic)$/, printf: /^Kokkos::printf$/},
  effects: [
    [/^Kokkos::atomic_load$/, ['read', 'read']],
    [/^Kokkos::atomic_(store|assign)$/, ['write', 'read']],
    [/^Kokkos::atomic_\w+$/, ['update', 'read']],
    [mathIn('Kokkos'), ['read']],
  ],
  arrayQueries: /^(extent(_int)?|size|stride(_\d)?|span|is_allocated)$/,
  arrayTypes: /^(Kokkos::(Experimental::)?)(Dyn(Rank|amic)|Offset)?View$/,
};
