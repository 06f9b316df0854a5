import {PYTHON} from '../../meaning/language-traits.js';
import {passing} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** The wrappers around a Triton kernel, which launch it when they are launched. */
export const tritonWrappers: Recogniser = {
  id: 'triton',
  language: PYTHON,
  calls: [
    // `torch.library.wrap_triton(kernel)[grid](x)`
    [/^torch\..*\.(wrap|capture)_triton$/, passing()],
    // `triton.autotune(configs, key)(kernel)`
    [/^triton\.(autotune|heuristics)$/, (call) => (call.callee.kind === 'made' ? passing()(call) : {})],
  ],
};
