import {optionsOf} from '../../meaning/choices.js';
import type {Operand, Value} from '../../meaning/values.js';
import {passing, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against Thrust 3.0.

/** These run where they are called: `thrust::max(a, b, ByWeight())`. */
const PLAIN = /^thrust::(min|max|distance|next|prev|get|complex|polar|pow|(device_)?(malloc|free|new|delete))$/;
const ALGORITHM = new RegExp(
  `(?!${PLAIN.source})^thrust::(async::)?(?!make_|(swap|advance|tie|pair|tuple|\\w+_(iterator|vector|ptr|cast))$)[a-z_]+$`,
);
const HOST_POLICY = /^thrust::(host|seq|(system::)?(cpp|omp|tbb)::par)\b/;
const DEVICE_POLICY = /^thrust::(device|(system::)?(cuda|hip)(_cub)?::par(_nosync)?)\b|policy/i;
const HOST_CONTAINER =
  /^(thrust::host_vector|std::(vector|array|deque|list|(basic_)?string|(unordered_)?(set|map)))(::|$)/;
/** These keep their arguments, and call them when they are used. */
const CARRIER = /^thrust::(make_\w+|\w+_iterator|zip_function|pair|tuple)$/;

/** What a policy or an iterator stems from: `thrust::cuda::par` for `par.on(stream)`, and the vector for `v.begin()`. */
function originsOf({value, type, text}: Operand): string[] {
  const names = (one: Value | undefined): string[] => {
    if (one?.kind === 'outside') return [one.name, ...names(one.of)];
    if (one?.kind === 'term') return names(one.operands[0]);
    if (one?.kind !== 'made') return [];
    // `std::begin(values)`
    return /^std::c?(begin|end)$/.test(one.name) ? one.args.flatMap(originsOf) : [one.name, ...names(one.callee)];
  };
  return [...optionsOf(value).flatMap(names), type?.()?.name ?? '', text];
}

function runAlgorithm({name: through, args}: LibraryCall): Outcome | undefined {
  if (args.length < 2) return undefined;
  const origins = originsOf(args[0]!);
  if (origins.some((name) => HOST_POLICY.test(name))) return {};
  const start = origins.some((name) => DEVICE_POLICY.test(name)) ? 1 : 0;
  // With no policy, the iterators decide, and a plain pointer is the host's.
  const isOnHost = (iterator: Operand): boolean => originsOf(iterator).some((name) => HOST_CONTAINER.test(name));
  const isHostRange = (first: Operand, last: Operand): boolean =>
    !!first.type?.()?.pointers || isOnHost(first) || (/\bc?end\(/.test(last.text) && isOnHost(last));
  if (start === 0 && isHostRange(args[0]!, args[1]!)) return {};
  const range = together(args.slice(start, start + 2));
  // The end of a range carries what its start does.
  const given = args.filter((_, i) => i >= start && i !== start + 1);
  return {isOnGpu: true, runs: given.map((callable) => ({callable, through, settings: {range}}))};
}

/** `thrust::transform(first, last, out, [] __device__ (float x) {...})` */
export const thrust: Recogniser = {
  id: 'thrust',
  label: 'Thrust',
  calls: [
    [ALGORITHM, runAlgorithm],
    [CARRIER, () => ({})],
    [/^cuda::proclaim_\w+$/, passing()],
  ],
  harmless: PLAIN,
  effects: [
    [/^thrust::swap$/, ['update']],
    [/^thrust::(distance|min|max|get|tie|make_(pair|tuple))$/, ['value']],
    [/^thrust::(lower_bound|upper_bound|binary_search)$/, ['inspect', 'read', 'inspect', 'value', 'unknown']],
  ],
  arrayTypes: /^thrust::device_ptr$/,
  viewCalls: /^thrust::(raw_pointer_cast|device_pointer_cast|device_ptr::get)$/,
  carriedBy: ({name, args}) => (CARRIER.test(name) ? args : []),
};
