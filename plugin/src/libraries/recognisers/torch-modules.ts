import {PYTHON} from '../../meaning/language-traits.js';
import {listOf, make, NOT_KNOWN, operand, outside} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** `nn.Sequential(norm, gate)` makes an object, and calling that object calls each of its layers. */
function sequence({name, callee, args}: LibraryCall): Outcome {
  return callee.kind === 'made'
    ? {callsInTurn: callee.args.map((layer) => ({callee: layer, args: [operand(NOT_KNOWN)]})), returns: NOT_KNOWN}
    : {returns: make({kind: 'made', name, callee: outside(name), args: args.map(({value}) => operand(value))})};
}

/** The containers that a PyTorch model keeps its layers and weights in. */
export const torchModules: Recogniser = {
  id: 'torch-modules',
  language: PYTHON,
  isGeneral: true,
  calls: [
    [/^torch\.nn\.Module(List|Dict)$/, ({args: [layers]}) => ({returns: layers?.value ?? listOf([])})],
    [/^torch\.nn\.Sequential$/, sequence],
    // A condition on a weight then speaks of the field that holds it: `self.weight.dtype`.
    [/^torch\.nn\.(parameter\.)?Parameter$/, () => ({returns: NOT_KNOWN})],
  ],
};
