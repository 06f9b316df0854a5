import {binary} from '../../meaning/fold.js';
import {partOf} from '../../meaning/parts.js';
import {outside, type Value} from '../../meaning/values.js';
import type {Recogniser, Rule} from './recogniser.js';

const SCALARS: [type: RegExp, scalar: string][] = [
  [/^float$/, 'Float'],
  [/^double$/, 'Double'],
  [/^bool$/, 'Bool'],
  [/^(std::)?int8_t$/, 'Char'],
  [/^(std::)?uint8_t$|^unsigned char$/, 'Byte'],
  [/^(std::)?int16_t$|^short$/, 'Short'],
  [/^(std::)?int32_t$|^int$/, 'Int'],
  [/^(std::)?int64_t$|^long$/, 'Long'],
  [/^(at|c10|torch)::Half$/, 'Half'],
  [/^(at|c10|torch)::BFloat16$/, 'BFloat16'],
];

/** The `x` of `x.contiguous()`. */
function withoutCopies(tensor: Value): Value {
  const isCopy = tensor.kind === 'made' && /\bcontiguous$/.test(tensor.name);
  return isCopy && tensor.callee.kind === 'outside' && tensor.callee.of ? withoutCopies(tensor.callee.of) : tensor;
}

/** Only a type that is spelt out counts. A dispatch's `scalar_t` would repeat each need for each of its types. */
const requireType: Rule = ({object, templateArgs, isInProject}) => {
  const tensor = object && withoutCopies(object.value);
  if (isInProject || tensor?.kind !== 'input' || !tensor.isArgument) return undefined;
  const written = templateArgs()[0]?.text.replace(/^const /, '') ?? '';
  const scalar = SCALARS.find(([type]) => type.test(written))?.[1];
  if (!scalar) return undefined;
  return {refuses: {test: {value: binary('==', partOf(tensor, 'dtype'), outside(`at::k${scalar}`)), text: ''}}};
};

/** PyTorch throws at `x.data_ptr<float>()` unless `x` holds floats. */
export const tensorTypes: Recogniser = {
  id: 'tensor-types',
  isGeneral: true,
  calls: [[/(^|[.:])(data|(const_|mutable_)?data_ptr|(generic_)?packed_accessor(32|64)?)$/, requireType]],
};
