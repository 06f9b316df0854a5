import {PYTHON} from '../../meaning/language-traits.js';
import type {Recogniser} from './recogniser.js';

/** The bindings that are not followed, so that a call through one leaves a gap: `tf.load_op_library(path).blur(x)`. */
export const unreadBindings: Recogniser = {
  id: 'unread-bindings',
  language: PYTHON,
  calls: [
    [
      /^tensorflow\.load_op_library\.\w+$/,
      () => ({runsUnknown: "it calls an op of TensorFlow's, which is not followed"}),
    ],
    [
      /^jax(\.extend)?\.ffi\.ffi_call$/,
      () => ({runsUnknown: "it makes a foreign call of JAX's, which is not followed"}),
    ],
  ],
};
