import type {Call} from '../../facts/body.js';
import type {Entity} from '../../meaning/entity.js';
import {isText, textOf} from '../../meaning/fold.js';
import {HAS} from '../../meaning/inputs.js';
import {PYTHON} from '../../meaning/language-traits.js';
import {
  addressOf,
  keywordIn,
  listOf,
  make,
  NOT_KNOWN,
  operand,
  partsOf,
  type Operand,
  type Value,
} from '../../meaning/values.js';
import {reachable} from '../../model/collections.js';
import {madeBy} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** The input that only a caller can fill in. */
function inputIn(value: Value): Value | undefined {
  return value.has & HAS.input ? [...reachable([value], partsOf)].find(({kind}) => kind === 'input') : undefined;
}

/** `Scale::apply(x)`, where `Scale` derives from `torch::autograd::Function`. */
function apply({name, args, functionsNamed}: LibraryCall): Outcome | undefined {
  const [forward, backward] = ['forward', 'backward'].map((pass) => functionsNamed(name.replace(/apply$/, pass)));
  if (!forward![0]?.params?.[0]?.type?.text.includes('AutogradContext')) return undefined;
  return {
    calls: {callee: operand(make({kind: 'function', overloads: forward!})), args: [operand(NOT_KNOWN), ...args]},
    backward: backward![0] && {fn: make({kind: 'function', overloads: backward!})},
  };
}

function callOp(name: string, args: Operand[]): Outcome {
  return {callsOp: {name: `torch.ops.${name.replace('::', '.')}`, args}};
}

/** `Dispatcher::singleton().findSchemaOrThrow("photo::dim", "").typed<Signature>().call(image)` */
function callThroughDispatcher({object, callee, args, pack}: LibraryCall): Outcome | undefined {
  const handle = madeBy(object?.value ?? (callee.kind === 'outside' ? callee.of : undefined));
  const schema = madeBy(handle?.object);
  const name = schema?.name.endsWith('findSchemaOrThrow') ? schema.args[0]?.value : undefined;
  const text = textOf(name);
  if (text) return callOp(text, args);
  return name?.kind === 'input' && !pack() ? {waitsFor: name} : undefined;
}

/** A wrapper that takes an op's name and any arguments calls that op with them, however it goes about it. */
function lookUp({args: [name, , ...given], pack}: LibraryCall): Outcome | undefined {
  const text = textOf(name?.value);
  if (text) return given.length > 0 ? callOp(text, given) : undefined;
  return name?.value.kind === 'input' ? {waitsFor: name.value, alsoGiven: given.length > 0 ? [] : pack()} : undefined;
}

/** PyTorch's autograd and its dispatcher, as C++ uses them. */
export const autograd: Recogniser = {
  id: 'autograd',
  calls: [
    [/^(?!std::).+::apply$/, apply],
    [/[.:]findSchemaOrThrow$/, lookUp],
    [/[.:]call$/, callThroughDispatcher],
  ],
};

/** `torch.library.register_autograd("photo::dim", backward)`, and `dim.register_autograd(backward)`. */
function register(call: LibraryCall): Outcome | undefined {
  const [op, positional] = call.name.startsWith('torch.') ? call.args : [call.object, ...call.args];
  const fn = (positional ?? keywordIn(call, 'backward'))?.value;
  if (!op || !fn) return undefined;
  const waitsFor = inputIn(op.value) ?? (fn.kind === 'input' ? fn : undefined);
  if (waitsFor) return {waitsFor};
  return isText(op.value) || op.value.has & HAS.callable ? {backward: {fn, op: op.value}} : undefined;
}

/** The backward pass finds these in `ctx.saved_tensors`. */
function save({object, args}: LibraryCall): Outcome | undefined {
  const ctx = object?.value;
  return ctx?.kind === 'input' ? {stores: [[addressOf(ctx.child('saved_tensors')), operand(listOf(args))]]} : undefined;
}

/** Whether a call stands under `with torch.no_grad():`, or in a function that is decorated so. The innermost switch counts. */
export function isWithoutAutograd({managers = []}: Call, {decorators = []}: Entity): boolean {
  const switches = [...decorators.map(({text}) => text), ...managers];
  const last = switches.findLast((name) => /\b(no_grad|inference_mode|enable_grad|set_grad_enabled)\b/.test(name));
  return /\b(no_grad|inference_mode)(\(\))?$/.test(last ?? '');
}

export const pythonAutograd: Recogniser = {
  id: 'python-autograd',
  language: PYTHON,
  calls: [
    [/^(torch\.library)?\.register_autograd$/, register],
    [/^\.save_for_backward$/, save],
  ],
};
