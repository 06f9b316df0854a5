import type {Snippet} from '../../facts/expressions.js';
import {mathIn, partsOf} from './forms.js';
import type {CallView, Recogniser} from './recogniser.js';

const HEADERS = /(^|\/)Kokkos_\w+\.hpp$/;
const DISPATCH = /^(Kokkos::)?(parallel_(?:for|reduce|scan))$/;
const HOST_SPACE = /\b(DefaultHostExecutionSpace|Serial|OpenMP|Threads|HPX)$/;
const STRING = /^(char|(std::)?(basic_)?string(_view)?)$/;
const BOTH = '__host__ __device__';

/** Whether the first of several arguments is the optional label. */
function startsWithLabel<V extends Snippet>(call: CallView<V>, pattern: string): boolean {
  const {args} = call;
  const lambda = args.findIndex((arg) => call.isLambda(arg));
  if (lambda >= 0) return lambda > 1;
  if (pattern === 'parallel_for' || args.length < 3) return args.length > 2;
  const {text} = args[0]!;
  return STRING.test(call.typeOf(args[0]!)?.name ?? '') || /"|label|name/i.test(text);
}

/** The object that a chain of setters starts from: `TeamPolicy<>(n, 32).set_scratch_size(0, bytes)`. */
function withoutSetters<V extends Snippet>(policy: V, call: CallView<V>): V {
  const method = call.callBehind(policy)?.callee.expr;
  return method?.op === 'member' ? withoutSetters(call.valueOf(method.of), call) : policy;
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
  runs(call) {
    const [, namespace, pattern] = DISPATCH.exec(call.fullName) ?? [];
    if (!pattern || (!namespace && !call.hasHeader(HEADERS))) return undefined;
    const through = `Kokkos::${pattern}`;
    const label = startsWithLabel(call, pattern) ? call.args[0] : undefined;
    const [range, callable] = call.args.slice(label ? 1 : 0);
    // A wrapper may pass on all its arguments: `Kokkos::parallel_for(args...)`.
    if (!range || !callable) return call.args.map((pack) => ({callable: pack, through, settings: {}}));

    const made = withoutSetters(range, call);
    const policy = call.typeOf(made);
    const traits = partsOf(policy).map(({name}) => name);
    if (traits.some((name) => HOST_SPACE.test(name))) return [];
    // `TeamPolicy(league, team)` has a block for each member of the league.
    const sizes = /\bTeamPolicy$/.test(policy?.name ?? '') ? call.callBehind(made)?.args : undefined;
    const [grid, block] = sizes?.length === 2 ? sizes : [];
    return [{callable, through, settings: {label, range, grid, block}, tags: policy && traits}];
  },
  features: {barrier: /[.:]team_barrier$/, atomic: /^Kokkos::atomic_\w+$/, printf: /^Kokkos::printf$/},
  effects: [
    [/^Kokkos::atomic_load$/, ['read', 'read']],
    [/^Kokkos::atomic_(store|assign)$/, ['write', 'read']],
    [/^Kokkos::atomic_\w+$/, ['update', 'read']],
    [mathIn('Kokkos'), ['read']],
  ],
  arrayQueries: /^(extent(_int)?|size|stride(_\d)?|span|is_allocated)$/,
  arrayTypes: /^(Kokkos::(Experimental::)?)(Dyn(Rank|amic)|Offset)?View$/,
};
