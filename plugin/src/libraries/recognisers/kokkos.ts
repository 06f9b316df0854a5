import {basesOf} from '../../meaning/choices.js';
import {isText, numberOf} from '../../meaning/fold.js';
import {STEP} from '../../meaning/inputs.js';
import {isArithmetic, openType} from '../../meaning/type.js';
import {NOT_KNOWN, recordOf, type Value} from '../../meaning/values.js';
import {mathIn} from '../c-math.js';
import {isLambda, madeBy, swapping, together, typesIn} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against Kokkos 4.6.99, the development version before 4.7.

const HEADERS = /(^|\/)Kokkos_\w+\.hpp$/;
const DISPATCH = /^(Kokkos::)?(parallel_(?:for|reduce|scan))$/;
const HOST_SPACE = /\b(DefaultHostExecutionSpace|Serial|OpenMP|Threads|HPX|HostSpace::execution_space)$/;
const SPACE = /\b(Cuda|HIP|SYCL|\w*ExecutionSpace|\w*exec\w*_space)$/;
const STRING = /^(char|(std::)?(basic_)?string(_view)?)$/;
const VIEW = /^(Kokkos::(Experimental::)?)((Dyn(Rank|amic)|Offset)?View|Subview)$/;
const QUERIES = 'extent(_int)?|size|stride(_\\d)?|span(_is_contiguous)?|is_allocated';
const BOTH = '__host__ __device__';

/** Whether the first of several arguments is the optional label. */
function startsWithLabel({args}: LibraryCall, pattern: string): boolean {
  const lambda = args.findIndex(isLambda);
  if (lambda >= 0) return lambda > 1;
  if (pattern === 'parallel_for' || args.length < 3) return args.length > 2;
  const {value, text, type} = args[0]!;
  return isText(value) || STRING.test(type?.()?.name ?? '') || /label|name/i.test(text);
}

/** The policy inside `TeamPolicy<>(n, 32).set_scratch_size(0, bytes)` or `require(policy, hint)`. */
function withoutSetters(policy: Value): Value {
  const made = madeBy(policy);
  const inner = made?.object ?? (/\b(require|prefer)$/.test(made?.name ?? '') ? made!.args[0]?.value : undefined);
  return inner ? withoutSetters(inner) : policy;
}

/** `a.access(i, j)` is `a(i, j)`. */
function subscript({object, args}: LibraryCall): Outcome | undefined {
  return object && {calls: {callee: object, args}};
}

/** In a template, the type of `a` in `a.extent(0)` is seldom known. `a[i].size()` is another matter, as it reads `a`. */
function askShape({object, isOnDevice}: LibraryCall): Outcome | undefined {
  if (!object || !isOnDevice) return undefined;
  const isElement = (base: Value): boolean =>
    base.kind === 'input' && base.chain.some(({step}) => step === STEP.element || step === STEP.application);
  return object.value.kind === 'record' || basesOf(object.value).some(isElement) ? undefined : {returns: NOT_KNOWN};
}

/** A pair is most often two bounds, but `make_pair(a, b)` may hold views. */
function pairViews({args}: LibraryCall): Outcome | undefined {
  return args.some(({type}) => VIEW.test(type?.()?.name ?? ''))
    ? {returns: recordOf(args.map((arg, i) => [i === 0 ? 'first' : 'second', arg]))}
    : undefined;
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
    'KOKKOS_ASSERT(...)': 'assert(__VA_ARGS__)',
    'KOKKOS_EXPECTS(...)': 'assert(__VA_ARGS__)',
    'KOKKOS_ENSURES(...)': 'assert(__VA_ARGS__)',
    // The code is given in a second pair of parentheses.
    'KOKKOS_IF_ON_DEVICE(code)': '{ KOKKOS_UNWRAP code }',
    'KOKKOS_IF_ON_HOST(code)': '{}',
    'KOKKOS_UNWRAP(...)': '__VA_ARGS__',
  },
  calls: [[DISPATCH, dispatch]],
  anywhere: [
    [new RegExp(`^\\.(${QUERIES})$`), askShape],
    [/^Kokkos::(make_)?pair$/, pairViews],
    [/^Kokkos::\w*View::access$/, subscript],
    [/^Kokkos::kokkos_swap$/, swapping],
  ],
  harmless: /^Kokkos::/,
  namespace: [
    'Kokkos',
    /^((DynRank)?View|subview|ALL|atomic_(fetch_\w+|\w+_fetch|add|sub|inc|dec|min|max)|kokkos_swap|(Team|Thread)(Thread|Vector)(MD)?Range|Per(Team|Thread)|single|parallel_(for|reduce|scan))$/,
  ],
  features: {
    barrier: /[.:]team_(barrier|broadcast|reduce|scan)$|^Kokkos::Experimental::sort(_by_key)?_team$/,
    atomic: /^Kokkos::(atomic_\w+|Atomic)$/,
    printf: /^Kokkos::printf$/,
  },
  effects: [
    [/^Kokkos::atomic_load$/, ['read', 'read']],
    [/^Kokkos::atomic_(store|assign)$/, ['write', 'read']],
    [/^Kokkos::atomic_\w+$/, ['update', 'read']],
    [new RegExp(`^Kokkos::[\\w:]*[vV]iew::(${QUERIES}|rank)$`), ['inspect']],
    [/[.:]((league|team)_(rank|size)|team_(barrier|shmem|scratch)|thread_scratch|get_shmem(_aligned)?)$/, ['inspect']],
    [/[.:]team_(broadcast|reduce|scan)$/, ['inspect', 'unknown']],
    // Inside a kernel, these take a range, a lambda or a functor, and where the result goes.
    [/^Kokkos::(parallel_(for|reduce|scan)|single)$/, ['inspect', 'unknown']],
    [/^Kokkos::((Team|Thread)(Thread|Vector)(MD)?Range|Per(Team|Thread)|ALL|(make_)?pair|complex)$/, ['read']],
    [
      /^Kokkos::(Sum|Prod|(Min|Max|MinMax)(Loc)?|[LB](And|Or)|kokkos_swap|complex::(real|imag)|\w*View::access)$/,
      ['unknown'],
    ],
    [/^Kokkos::Experimental::sort_(team|thread)$/, ['inspect', 'update', 'unknown']],
    [/^Kokkos::Experimental::sort_by_key_(team|thread)$/, ['inspect', 'update', 'update', 'unknown']],
    [/^Kokkos::Random_XorShift\w+::\w+$/, ['unknown', 'read']],
    [/^Kokkos::(abort|printf|(memory|load|store)_fence|(ArithTraits|reduction_identity)::\w+)$/, ['read']],
    [/^Kokkos::(fdim|remainder|logb|nextafter|minmax|real|imag|conj|polar)$/, ['read']],
    [
      /^Kokkos::(Experimental::)?(bit_(cast|ceil|floor|width)|byteswap|count[lr]_(one|zero)|has_single_bit|popcount|rot[lr])(_builtin)?$/,
      ['read'],
    ],
    [mathIn('Kokkos'), ['read']],
  ],
  arrayQueries: new RegExp(`^(${QUERIES})$`),
  arrayTypes: VIEW,
  viewCalls: /^Kokkos::(subview|subdynrankview|View)$|^(\.|Kokkos::[\w:]*[vV]iew::)data$/,
};
