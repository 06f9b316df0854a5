import {PYTHON} from '../../meaning/language-traits.js';
import {keywordIn, operand} from '../../meaning/values.js';
import {KERNEL_CALL, type LibraryCall, type Outcome, type Recogniser} from './recogniser.js';

/** `self.kernel(a, b).launch(grid=[n, 1, 1], block=[128, 1, 1])` */
function launchBound(call: LibraryCall): Outcome | undefined {
  const bound = call.object?.value;
  if (bound?.kind !== 'made' || bound.name !== KERNEL_CALL) return undefined;
  const [grid, block, sharedMemory, stream] = ['grid', 'block', 'smem', 'stream'].map((name) => keywordIn(call, name));
  return {launch: {kernel: operand(bound.callee), settings: {grid, block, sharedMemory, stream}}};
}

export const cuteLaunch: Recogniser = {id: 'cute-dsl', language: PYTHON, calls: [[/\.launch$/, launchBound]]};
