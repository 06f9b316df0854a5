import {PYTHON} from '../../meaning/language-traits.js';
import {keywordIn} from '../../meaning/values.js';
import {cuda} from '../cuda.js';
import {handleOf, madeBy} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against the manual of cuda.core, in the form that takes the stream first.

const DIALECTS = [cuda];

/** `launch(stream, LaunchConfig(grid=n, block=128), kernel, x)` */
function launch({args: [stream, given, kernel]}: LibraryCall): Outcome | undefined {
  const config = madeBy(given?.value);
  const [grid, block, sharedMemory] = ['grid', 'block', 'shmem_size'].map((name) => config && keywordIn(config, name));
  return kernel && {launch: {kernel, settings: {grid, block, sharedMemory, stream}}};
}

/** NVIDIA's `cuda.core` finds a kernel by its name: `Program(source, "c++").compile("cubin").get_kernel("scale")`. */
export const cudaCore: Recogniser = {
  id: 'cuda-core',
  language: PYTHON,
  calls: [
    [/^cuda\.core\.[\w.]+\.get_kernel$/, (call) => ({returns: handleOf(call.args[0], DIALECTS, call)})],
    [/^cuda\.core\.(experimental\.)?launch$/, launch],
  ],
};
