/** Python and C++ have different words for one property of a tensor. A condition goes by Python's, so that one value settles both. */
import {shortNameOf} from '../model/ids.js';
import {DEVICE_TESTS, type Term} from '../model/plans.js';

const SYNONYMS = new Map(
  Object.entries({
    half: 'float16',
    float: 'float32',
    double: 'float64',
    byte: 'uint8',
    char: 'int8',
    short: 'int16',
    int: 'int32',
    long: 'int64',
  }),
);

/** A name without its qualifier, its `k` and its case: `at::kHalf` and `torch.float16` are both `float16`. */
export function plainNameOf(name: string): string {
  const short = shortNameOf(name)
    .replace(/^k(?=[A-Z])/, '')
    .toLowerCase();
  return SYNONYMS.get(short) ?? short;
}

export function dtypeNamed(name: string): string | undefined {
  const plain = /^(torch|at|c10|ScalarType)\b/.test(name) ? plainNameOf(name) : '';
  return /^(b?float\d|u?int\d|bool$|complex)/.test(plain) ? plain : undefined;
}

const PROPERTIES = new Map(
  Object.entries({
    dtype: 'dtype',
    scalar_type: 'dtype',
    scalarType: 'dtype',
    dim: 'ndim',
    ndimension: 'ndim',
    device: 'device',
    ...Object.fromEntries(DEVICE_TESTS.map((name) => [name, name])),
  }),
);

/** A call as the plainer term that it stands for, if there is one. */
export function normalise({of, name, args}: Term & {kind: 'call'}): Term | undefined {
  const [first] = args;
  if (!of) return /^(bool|int|(::)?detail::scalar_type)$/.test(name) ? first : undefined;
  if (of.isPacked && /^(strides?|is_contiguous|storage_offset|data_ptr)$/.test(name))
    return {
      kind: 'call',
      name,
      args,
      of: {kind: 'call', name: 'contiguous', args: [], of: {...of, isPacked: undefined}},
    };
  if (name === 'size' && first?.kind === 'constant')
    return {kind: 'part', of: {kind: 'part', of, name: 'shape'}, name: `[${first.value}]`};
  if (first) return undefined;
  // `x.type().scalarType()` is the older form of `x.scalar_type()`.
  if (PROPERTIES.has(name) && of.kind === 'call' && of.name === 'type' && of.of)
    return {kind: 'part', of: of.of, name: PROPERTIES.get(name)!};
  // `x.device().is_cuda()` is `x.is_cuda`.
  if (DEVICE_TESTS.includes(name) && of.kind === 'part' && of.name === 'device') return {kind: 'part', of: of.of, name};
  if (PROPERTIES.has(name)) return {kind: 'part', of, name: PROPERTIES.get(name)!};
  if (name === 'has_value') return {kind: 'operation', operator: '!=', operands: [of, {kind: 'constant', value: null}]};
  if (name === 'contiguous') return {...of, isPacked: true};
  return /^(detach|clone|value)$/.test(name) ? of : undefined;
}

/** The same for a term that a reader has typed. */
export function normaliseText(text: string): string {
  return text
    .replace(/\s/g, '')
    .replaceAll('->', '.')
    .replace(/(?<=\w)'/g, '′')
    .replace(/\.device(\(\))?(?=\.is_)/g, '')
    .replace(/\.size\((-?\d+)\)/g, '.shape[$1]')
    .replace(/\.(\w+)\(\)/g, (call, name: string) => (PROPERTIES.has(name) ? `.${PROPERTIES.get(name)}` : call));
}

/** What else a reader has said of a tensor with `x.shape=4,8` or `x.dtype=float16`. */
export function impliedBy(term: string, text: string): [term: string, value: number | boolean][] {
  const [, tensor, property] = /^(.+)\.(shape|dtype)$/.exec(term) ?? [];
  const [, kind, bits] = (property === 'dtype' && /^(b?float|u?int)(\d+)/.exec(plainNameOf(text))) || [];
  if (kind)
    return [
      [`${tensor}.element_size()`, Number(bits) / 8],
      [`${tensor}.is_floating_point()`, kind.endsWith('float')],
    ];
  const sizes = (property === 'shape' && text.match(/\d+/g)?.map(Number)) || [];
  if (sizes.length === 0) return [];
  return [
    ...sizes.flatMap((size, i) => [i, i - sizes.length].map((at): [string, number] => [`${term}[${at}]`, size])),
    [`${tensor}.ndim`, sizes.length],
    [`len(${term})`, sizes.length],
    [`len(${tensor})`, sizes[0]!],
    [`${tensor}.numel()`, sizes.reduce((a, b) => a * b)],
  ];
}

/** `x.contiguous().is_contiguous()` */
export function isSurelyTrue({of, name, args}: Term & {kind: 'call'}): boolean {
  return (
    name === 'is_contiguous' && of?.kind === 'call' && of.name === 'contiguous' && args.length + of.args.length === 0
  );
}

/** Whether a part of a parameter is the same each time that it is asked for. */
export function isFixedProperty(name: string): boolean {
  return isInherited(name) || /^(ndim|shape|\[-?\d+\])$/.test(name);
}

/** Whether a view or a padded copy of a tensor has this property from it. */
export function isInherited(name: string): boolean {
  return name === 'dtype' || name === 'device' || DEVICE_TESTS.includes(name);
}

/** `x.numel()` gives the same each time that one condition asks for it. */
export function isTensorQuery({of, name}: Term & {kind: 'call'}): boolean {
  return !!of && /^(numel|stride|is_contiguous|element_size)$/.test(name);
}
