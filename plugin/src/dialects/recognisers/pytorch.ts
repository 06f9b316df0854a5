import type {Recogniser} from './recogniser.js';

/** `torch.library.wrap_triton(kernel)[grid](x)` launches `kernel`. */
export const pytorch: Recogniser = {id: 'pytorch', passesKernel: /^torch\..*\.(wrap|capture)_triton$/};
