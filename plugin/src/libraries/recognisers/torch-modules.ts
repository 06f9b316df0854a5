import {PYTHON} from '../../meaning/language-traits.js';
import {listOf, make, NOT_KNOWN, operand, outside} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** `nn.Sequential(norm, gate)` makes an object, and calling that object calls each of its layers. */
function sequence({name, callee, args}: LibraryCall): Outcome {
  return callee.kind === 'made'
    ? {callsInTurn: callee.args.map((layer) => ({callee: layer, args: [operand(NOT_KNOWN)]})), returns: NOT_KNOWN}
    : {returns: make({kind: 'made', name, callee: outside(name), args: args.map(({value}) => operand(value))})};
}

/** `checkpoint(layer, x)` calls `layer(x)`, and so does Transformers' wrapper, which is given `layer.__call__`. */
function checkpoint({args: [fn, ...args]}: LibraryCall): Outcome | undefined {
  const value = fn?.value;
  const isBound = value?.kind === 'outside' && value.name.endsWith('__call__');
  const owner = isBound ? value.of : value?.kind === 'input' && value.step === '__call__' ? value.parent : undefined;
  return fn && {calls: {callee: owner ? operand(owner) : fn, args}};
}

/** The containers that a PyTorch model keeps its layers and weights in. */
export const torchModules: Recogniser = {
  id: 'torch-modules',
  language: PYTHON,
  isGeneral: true,
  calls: [
    [/^torch\.nn\.Module(List|Dict)$/, ({args: [layers]}) => ({returns: layers?.value ?? listOf([])})],
    [/^torch\.nn\.Sequential$/, sequence],
    [/^torch\.utils\.checkpoint\.checkpoint$|\._gradient_checkpointing_func$/, checkpoint],
    // A condition on a weight then speaks of the field that holds it: `self.weight.dtype`.
    [/^torch\.nn\.(parameter\.)?Parameter$/, () => ({returns: NOT_KNOWN})],
  ],
};
