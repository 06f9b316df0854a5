import {PYTHON} from '../../meaning/language-traits.js';
import {NOT_KNOWN, operand} from '../../meaning/values.js';
import {madeBy} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** `kernel.forall(n)(x)` leaves the grid and the block to Numba. */
function launchForAll({callee, args}: LibraryCall): Outcome | undefined {
  const sizing = madeBy(callee);
  const grid = operand(NOT_KNOWN, `forall(${sizing?.args.map(({text}) => text).join(', ')})`);
  return sizing?.object && {launch: {kernel: operand(sizing.object), args, settings: {grid}}};
}

/** `run = kernel[grid, block]`, and later `run(x)`. */
function launchConfigured({callee, args, keywords}: LibraryCall): Outcome | undefined {
  const configured = madeBy(callee);
  return configured?.object && {calls: {callee: operand(configured.object), config: configured.args, args, keywords}};
}

/** The launches of Numba that have no brackets at the call itself. */
export const numbaDispatch: Recogniser = {
  id: 'numba',
  language: PYTHON,
  calls: [
    [/\.forall$/, launchForAll],
    [/^\[\]$/, launchConfigured],
  ],
};
