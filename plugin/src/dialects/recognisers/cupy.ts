import {cuda} from '../cuda.js';
import {hip} from '../hip.js';
import {CPP, PYTHON} from '../languages.js';
import type {Recogniser} from './recogniser.js';

/** CuPy finds a CUDA kernel by its name, and calls it as `kernel(grid, block, args)`. */
export const cupy: Recogniser = {
  id: 'cupy',
  match(call) {
    const isRaw =
      call.dialect.language === PYTHON &&
      call.args.length >= 3 &&
      call.dialectsBehind(call.callee).some(({language}) => language === CPP);
    return isRaw ? {kernel: [call.callee], settings: () => ({grid: call.args[0], block: call.args[1]})} : undefined;
  },
  lookups: [
    {name: /^cupy\.RawKernel$/, kernelName: 1, dialects: [cuda, hip]},
    {name: /\.get_function$/, kernelName: 0, dialects: [cuda, hip]},
  ],
};
