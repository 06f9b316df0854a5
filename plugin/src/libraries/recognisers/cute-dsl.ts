import {PYTHON} from '../../meaning/language-traits.js';
import {keywordIn, listOf, NOT_KNOWN, operand} from '../../meaning/values.js';
import {cuteDsl, VIEW_CALLS} from '../cute-dsl.js';
import {KERNEL_CALL, type LibraryCall, type Outcome, type Recogniser} from './recogniser.js';

// Read against CUTLASS 4.7.

/** `self.kernel(a, b).launch(grid=[n, 1, 1], block=[128, 1, 1])` */
function launchBound(call: LibraryCall): Outcome | undefined {
  const bound = call.object?.value;
  if (bound?.kind !== 'made' || bound.name !== KERNEL_CALL) return undefined;
  const [grid, block, sharedMemory, stream] = ['grid', 'block', 'smem', 'stream'].map((name) => keywordIn(call, name));
  return {launch: {kernel: operand(bound.callee), settings: {grid, block, sharedMemory, stream}}};
}

/** Only a view of one known tensor is followed. In `[tile(t) for t in (a, b)]`, each would stand for both. */
function viewOf({args: [tensor], from}: LibraryCall): Outcome | undefined {
  return tensor?.value.kind === 'input' && from.dialect === cuteDsl ? {returns: tensor.value} : undefined;
}

/** `shared, global = tma_partition(atom, at, layout, shared_tile, global_tile)` */
function partitionForTma({args}: LibraryCall): Outcome | undefined {
  return args[4]?.value.kind === 'input' ? {returns: listOf([operand(NOT_KNOWN), operand(args[4].value)])} : undefined;
}

export const cuteLaunch: Recogniser = {
  id: 'cute-dsl',
  language: PYTHON,
  anywhere: [
    [VIEW_CALLS, viewOf],
    [/^cutlass\.cute\.[\w.]+\.tma_partition$/, partitionForTma],
  ],
  calls: [
    [/\.launch$/, launchBound],
    // `compiled = cute.compile(op, x)` runs nothing, and `compiled(x)` runs `op`.
    [/^cutlass\.(cute\.compile|const_expr)$/, ({args: [first]}) => first && {returns: first.value}],
  ],
};
