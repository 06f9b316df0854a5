import {cuda} from '../cuda.js';
import {cupyJit} from '../cupy-jit.js';
import {hip} from '../hip.js';
import {PYTHON} from '../../meaning/syntax.js';
import type {Recogniser} from './recogniser.js';

/** CuPy finds a kernel by its name, and calls it as `kernel(grid, block, args)`. PyCUDA's call is `kernel(x, block=b, grid=g)`. */
export const cupy: Recogniser = {
  id: 'cupy',
  match(call) {
    const isRaw =
      call.dialect.language === PYTHON &&
      (call.args.length >= 3 || call.keyword('block')) &&
      call.dialectsBehind(call.callee).some((dialect) => [cuda, hip, cupyJit].includes(dialect));
    if (!isRaw) return undefined;
    const [grid, block] = call.keyword('block') ? [call.keyword('grid'), call.keyword('block')] : call.args;
    const sharedMemory = call.keyword('shared_mem') ?? call.keyword('shared');
    return {kernel: [call.callee], settings: () => ({grid, block, sharedMemory})};
  },
  lookups: [
    {name: /^cupy\.RawKernel$/, kernelName: 1, dialects: [cuda, hip]},
    {name: /\.get_function$/, kernelName: 0, dialects: [cuda, hip]},
  ],
};
