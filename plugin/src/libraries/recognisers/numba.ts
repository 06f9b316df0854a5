import {UNKNOWN, type Expr} from '../../facts/expressions.js';
import {PYTHON} from '../../meaning/syntax.js';
import type {Recogniser} from './recogniser.js';

/** The object of `kernel.forall`. */
function ownerOfForall(method: Expr): Expr | undefined {
  if (method.op === 'member') return method.name === 'forall' ? method.of : undefined;
  return method.op === 'name' && method.name.endsWith('.forall')
    ? {op: 'name', name: method.name.slice(0, -'.forall'.length)}
    : undefined;
}

/** The launches of Numba that have no brackets at the call itself. */
export const numbaDispatch: Recogniser = {
  id: 'numba',
  match(call) {
    if (call.dialect.language !== PYTHON) return undefined;
    // `kernel.forall(n)(x)` leaves the grid and the block to Numba.
    const sizing = call.callBehind(call.callee);
    const kernel = sizing && ownerOfForall(sizing.callee.expr);
    if (kernel) {
      const grid = call.valueOf(UNKNOWN, `forall(${sizing.args.map(({text}) => text).join(', ')})`);
      return {kernel: [call.valueOf(kernel)], settings: () => ({grid})};
    }
    // `run = kernel[grid, block]`, and later `run(x)`.
    const bound = call.initialValueOf(call.callee)?.expr;
    return bound?.op === 'index' ? {kernel: [call.valueOf(bound.of)], settings: () => ({})} : undefined;
  },
};
