import {OPENS_GRID} from '../tilelang.js';
import {together} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `with T.Kernel(rows, columns, threads=128):` launches the function that it stands in. */
export const tilelangGrid: Recogniser = {
  id: 'tilelang',
  match: (call) =>
    OPENS_GRID.test(call.name)
      ? {kernel: 'caller', settings: () => ({grid: together(call.args, call), block: call.keyword('threads')})}
      : undefined,
};
