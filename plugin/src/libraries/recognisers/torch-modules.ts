import {optionsOf} from '../../meaning/choices.js';
import {PYTHON} from '../../meaning/language-traits.js';
import {isObject} from '../../meaning/parts.js';
import {listOf, make, NOT_KNOWN, operand, outside, type Operand, type Value} from '../../meaning/values.js';
import {attributeNamedBy} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

const SEQUENTIAL = 'torch.nn.Sequential';

/** `nn.Sequential(norm, gate)` makes an object, and calling that object calls each of its layers. */
function sequence({name, callee, args}: LibraryCall): Outcome {
  return callee.kind === 'made'
    ? {callsInTurn: callee.args.map((layer) => ({callee: layer, args: [operand(NOT_KNOWN)]})), returns: NOT_KNOWN}
    : {returns: make({kind: 'made', name, callee: outside(name), args: args.map(({value}) => operand(value))})};
}

const isSequence = (value: Value): boolean => value.kind === 'made' && value.name === SEQUENTIAL;
const isLayer = (given: Operand | undefined): given is Operand =>
  !!given && optionsOf(given.value).some((one) => isObject(one) || isSequence(one));

/** `Net().cuda()` is still that net, and `DataParallel(net)` runs it. */
const sameLayer = (layer: Operand | undefined): Outcome | undefined =>
  isLayer(layer) ? {returns: layer.value} : undefined;

/** `layers.append(gate)` lengthens a sequence, and `self.add_module("gate", gate)` sets a field. */
function addLayer({object, args}: LibraryCall): Outcome | undefined {
  const layer = args.at(-1);
  if (!object || !layer) return undefined;
  const held = object.value;
  if (held.kind === 'made' && isSequence(held)) {
    // What a loop adds counts once.
    const isRepeat = held.args.some(({text}) => text === layer.text);
    const longer = make({...held, args: [...held.args, operand(layer.value, layer.text)]});
    return {stores: isRepeat ? [] : [[object.place, operand(longer)]]};
  }
  const name = args.length > 1 ? attributeNamedBy(args[0]!.value) : undefined;
  return name ? {fills: {place: object.place, step: name, value: layer}} : undefined;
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
    [/^(\.|torch\.nn\.Sequential\.)(append|add_module|register_module)$/, addLayer],
    [/\.(to|cuda|half|float|double|bfloat16|eval|train|requires_grad_)$/, ({object}) => sameLayer(object)],
    [
      /^torch\.(compile|jit\.script|nn\.(parallel\.)?(Distributed)?DataParallel)$|^copy\.(deep)?copy$/,
      ({args}) => sameLayer(args[0]),
    ],
    [/^torch\.utils\.checkpoint\.checkpoint$|\._gradient_checkpointing_func$/, checkpoint],
    // A condition on a weight then speaks of the field that holds it: `self.weight.dtype`.
    [/^torch\.nn\.(parameter\.)?Parameter$/, () => ({returns: NOT_KNOWN})],
  ],
};
