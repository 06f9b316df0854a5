import type {Snippet} from '../../facts/expressions.js';
import {together} from './forms.js';
import type {CallView, Recogniser} from './recogniser.js';

const ALGORITHM = /^thrust::(async::)?(?!make_|\w+_(iterator|vector|ptr|cast)$)[a-z_]+$/;
const HOST_POLICY = /\b(host|seq|(cpp|omp|tbb)::par)$/;
const HOST_CONTAINER = /^(thrust::host_vector|std::(vector|array))$/;

/** With no policy, the iterators decide: `v.begin()` of a `host_vector` runs on the host. */
function isOnHost<V extends Snippet>(first: V, call: CallView<V>): boolean {
  const method = call.callBehind(first)?.callee.expr;
  const container = method?.op === 'member' ? call.typeOf(call.valueOf(method.of)) : undefined;
  return (first.expr.op === 'name' && HOST_POLICY.test(first.expr.name)) || HOST_CONTAINER.test(container?.name ?? '');
}

/** `thrust::transform(first, last, out, [] __device__ (float x) {...})` */
export const thrust: Recogniser = {
  id: 'thrust',
  label: 'Thrust',
  runs(call) {
    const {fullName: through, args} = call;
    if (!ALGORITHM.test(through) || args.length < 3) return undefined;
    if (isOnHost(args[0]!, call)) return [];
    const start = /\b(device|par(_nosync)?)\b|policy/i.test(args[0]!.text) ? 1 : 0;
    const range = together(args.slice(start, start + 2), call);
    return args.slice(start + 2).map((callable) => ({callable, through, settings: {range}}));
  },
  passesKernel: /^thrust::make_zip_function$/,
};
