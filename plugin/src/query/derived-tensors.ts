/** What a tensor has from the one that it was made of, or from the call that made it. */
import {KEYWORD, type Term} from '../model/plans.js';
import {numberOf} from './logic.js';
import {dtypeNamed, isInherited} from './tensors.js';

type Call = Term & {kind: 'call'};

const RESHAPES =
  /(^|[.:])(pad|view|contiguous|reshape|transpose|permute|(un)?squeeze|expand|flatten|narrow|t|\w+_like|new_\w+)$/;
/** These keep each size. */
const COPIES = /^(float|half|double|bfloat16|int|long|to|type_as|cuda|(torch|at)(\.|::)\w+_like)$/;
/** These are given their sizes. */
const SIZED = /^(view|reshape|new_(empty|zeros|ones)|(torch|at)(\.|::)(empty|zeros|ones|randn?))$/;
const VIEWS = /^(view|reshape)$/;
const CASTS = /^(float|half|double|bfloat16|int|long)$/;

const isKeyword = (term: Term): term is Term & {kind: 'operation'} =>
  term.kind === 'operation' && term.operator === KEYWORD;
const isDtype = (term: Term): boolean =>
  term.kind === 'symbol' ? !!dtypeNamed(term.name) : term.kind === 'part' && term.name === 'dtype';

function keywordOf({args}: Call, name: string): Term | undefined {
  return args.filter(isKeyword).find(({operands: [key]}) => key!.kind === 'symbol' && key!.name === name)?.operands[1];
}

export function makesTensor({name}: Call): boolean {
  return COPIES.test(name) || SIZED.test(name);
}

/** The `float32` of `x.float()`, `x.to(torch.float32)` and `torch.empty(n, dtype=torch.float32)`. */
function dtypeSetBy(tensor: Call): Term | undefined {
  const {of, name, args} = tensor;
  if (of && CASTS.test(name)) return {kind: 'symbol', name: `torch.${name}`};
  return keywordOf(tensor, 'dtype') ?? (of && /^(to|view)$/.test(name) ? args.find(isDtype) : undefined);
}

/** The sizes in `torch.empty((rows, width))` and `at::empty({rows, width}, options)`. */
function listedSizesOf({name, args: [first]}: Call): Term[] | undefined {
  return SIZED.test(name) && first?.kind === 'record' && first.isList ? Object.values(first.fields) : undefined;
}

/** A property that the call which makes a tensor spells out. */
export function propertySetBy(tensor: Term, property: string): Term | undefined {
  if (tensor.kind !== 'call' || !makesTensor(tensor)) return undefined;
  if (property === 'dtype') return dtypeSetBy(tensor);
  const count = property === 'ndim' ? listedSizesOf(tensor)?.length : undefined;
  return count === undefined ? undefined : {kind: 'constant', value: count};
}

/** Whether it is made anew from its sizes, and so is contiguous. */
export function isFresh(tensor: Term): boolean {
  if (tensor.kind === 'choice') return tensor.options.every(({value}) => isFresh(value));
  return tensor.kind === 'call' && SIZED.test(tensor.name) && !VIEWS.test(tensor.name);
}

/** The tensor whose sizes this one has: `x` for `empty_like(x)` and `x.float()`. */
function modelOf(tensor: Term): Term | undefined {
  return tensor.kind === 'call' && COPIES.test(tensor.name) ? (tensor.of ?? tensor.args[0]) : undefined;
}

/** The `width` of `x.view(-1, width).shape[-1]`. A size that may be -1 is worked out by PyTorch. */
export function sizeSetBy(tensor: Term, subscript: string): Term | undefined {
  if (tensor.kind !== 'call' || !SIZED.test(tensor.name)) return undefined;
  const given = tensor.args.filter((arg) => !isKeyword(arg));
  const isSize = (term: Term): boolean =>
    (numberOf(term) ?? -1) >= 0 || (term.kind === 'part' && term.of.kind === 'part' && term.of.name === 'shape');
  // One argument that is no number may be a whole shape, and C++ has its options after the shape.
  const isSpelt = !tensor.name.includes('::') && (given.length > 1 || given.some(isSize));
  const size = (listedSizesOf(tensor) ?? (isSpelt ? given : [])).at(Number(subscript.slice(1, -1)));
  return size && (isSize(size) || !VIEWS.test(tensor.name)) ? size : undefined;
}

/** The tensor that this one has a property from: `q` for the `dtype` of `pad(q, ...)`, and of a choice of that and `q`. */
export function sourceOf(tensor: Term, property: string): Term {
  // `torch.empty(x.shape)` has the sizes of `x`.
  const [sizes] = tensor.kind === 'call' && SIZED.test(tensor.name) ? tensor.args : [];
  if (/^(shape|ndim)$/.test(property) && sizes?.kind === 'part' && sizes.name === 'shape') return sizes.of;
  if (!isInherited(property)) return (/^(shape|ndim)$/.test(property) && modelOf(tensor)) || tensor;
  if (tensor.kind === 'choice') {
    const [first, ...others] = tensor.options.map(({value}) => sourceOf(value, property));
    return first?.kind === 'param' && others.every((other) => other.kind === 'param' && other.name === first.name)
      ? first
      : tensor;
  }
  // After `out = grad.colors.contiguous()`, `out` is `grad.colors`.
  if (tensor.label && (tensor.kind === 'part' ? tensor.of : tensor).kind === 'param')
    return {...tensor, label: undefined};
  if (tensor.kind !== 'call') return tensor;
  // `torch.empty(n, device=x.device)` lies where `x` does.
  const device = property !== 'dtype' && makesTensor(tensor) ? keywordOf(tensor, 'device') : undefined;
  if (device?.kind === 'part' && device.name === 'device') return sourceOf(device.of, property);
  // `x.view(torch.int8)` gives it another type, and `empty_like(x, device="cpu")` another device.
  const isChanged =
    tensor.args.some((arg) => arg.kind === 'symbol' || (property === 'dtype' && isDtype(arg))) ||
    keywordOf(tensor, property === 'dtype' ? 'dtype' : 'device') ||
    // In C++, its options may say anything.
    (tensor.name.includes('::') && tensor.name.endsWith('_like') && tensor.args.length > 1);
  const source = RESHAPES.test(tensor.name) && !isChanged && (tensor.of ?? tensor.args[0]);
  return source ? sourceOf(source, property) : tensor;
}
