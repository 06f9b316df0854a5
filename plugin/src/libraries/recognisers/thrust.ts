import {optionsOf} from '../../meaning/choices.js';
import type {Operand, Value} from '../../meaning/values.js';
import {together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const ALGORITHM = /^thrust::(async::)?(?!make_|\w+_(iterator|vector|ptr|cast)$)[a-z_]+$/;
const HOST_POLICY = /^thrust::(host|seq|(system::)?(cpp|omp|tbb)::par)\b/;
const DEVICE_POLICY = /^thrust::(device|(system::)?(cuda|hip)(_cub)?::par(_nosync)?)\b|policy/i;
const HOST_CONTAINER = /^(thrust::host_vector|std::(vector|array))(::|$)/;
/** These keep their arguments, and call them when they are used. */
const CARRIER = /^thrust::(make_\w+|\w+_iterator|zip_function)$/;

/** What a policy or an iterator stems from: `thrust::cuda::par` for `par.on(stream)`, and the vector for `v.begin()`. */
function originsOf({value, type, text}: Operand): string[] {
  const names = (one: Value | undefined): string[] =>
    one?.kind === 'outside'
      ? [one.name, ...names(one.of)]
      : one?.kind === 'made'
        ? [one.name, ...names(one.callee)]
        : [];
  return [...optionsOf(value).flatMap(names), type?.()?.name ?? '', text];
}

function runAlgorithm({name: through, args}: LibraryCall): Outcome | undefined {
  if (args.length < 2) return undefined;
  const origins = originsOf(args[0]!);
  // With no policy, the iterators decide.
  if (origins.some((name) => HOST_POLICY.test(name) || HOST_CONTAINER.test(name))) return {};
  const start = origins.some((name) => DEVICE_POLICY.test(name)) ? 1 : 0;
  const range = together(args.slice(start, start + 2));
  return {runs: args.slice(start).map((callable) => ({callable, through, settings: {range}}))};
}

/** `thrust::transform(first, last, out, [] __device__ (float x) {...})` */
export const thrust: Recogniser = {
  id: 'thrust',
  label: 'Thrust',
  calls: [
    [ALGORITHM, runAlgorithm],
    [CARRIER, () => ({})],
  ],
  carriedBy: ({name, args}) => (CARRIER.test(name) ? args : []),
};
