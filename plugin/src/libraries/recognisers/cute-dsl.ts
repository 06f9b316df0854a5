import {PYTHON} from '../../meaning/syntax.js';
import type {Recogniser} from './recogniser.js';

/** `self.kernel(a, b).launch(grid=[n, 1, 1], block=[128, 1, 1])` */
export const cuteLaunch: Recogniser = {
  id: 'cute-dsl',
  match(call) {
    const {expr} = call.callee;
    const isLaunch = call.dialect.language === PYTHON && expr.op === 'member' && expr.name === 'launch';
    const bound = isLaunch ? call.callBehind(call.valueOf(expr.of)) : undefined;
    const [grid, block, sharedMemory, stream] = bound
      ? ['grid', 'block', 'smem', 'stream'].map((name) => call.keyword(name))
      : [];
    return bound && {kernel: [bound.callee], settings: () => ({grid, block, sharedMemory, stream})};
  },
};
