import {PYTHON} from '../../meaning/syntax.js';
import type {Recogniser} from './recogniser.js';

/** In Taichi and Helion, `step(a, b)` launches the kernel `step`. */
export const plainCall: Recogniser = {
  id: 'plain-call',
  match: (call) =>
    call.dialect.language === PYTHON && call.dialectsBehind(call.callee).some(({isLaunchedByCall}) => isLaunchedByCall)
      ? {kernel: [call.callee], settings: () => ({})}
      : undefined,
};
