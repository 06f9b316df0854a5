import {PYTHON} from '../../meaning/language-traits.js';
import {keywordIn} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against the signature of `triton_call` in jax-triton's source.

/** These are for JAX. Every other keyword is the kernel's, or an option of Triton's such as `num_warps`. */
const OWN_KEYWORDS =
  /^(kernel|grid|out_shape|(call_)?name|input_output_aliases|zeroed_outputs|debug|serialized_metadata)$/;

function launch(call: LibraryCall): Outcome | undefined {
  const [callee, grid] = [keywordIn(call, 'kernel'), keywordIn(call, 'grid')];
  const keywords = call.keywords?.filter(([name]) => !OWN_KEYWORDS.test(name));
  return callee && grid && {calls: {callee, args: call.args, keywords, config: [grid]}};
}

/** `triton_call(x, kernel=scale, grid=(n,), out_shape=shape)` is `scale[(n,)](x, out)`. */
export const jaxTriton: Recogniser = {
  id: 'jax-triton',
  language: PYTHON,
  calls: [[/^jax_triton\.(triton_lib\.)?triton_call$/, launch]],
};
