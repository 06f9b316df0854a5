import type {Dialect} from '../../../meaning/dialect.js';
import type {Layout} from '../../../meaning/scope.js';
import {VECTOR} from '../../../meaning/type.js';

const BYTES = new Map(
  Object.entries({
    bool: 1,
    char: 1,
    short: 2,
    int: 4,
    long: 8,
    longlong: 8,
    'long long': 8,
    float: 4,
    double: 8,
    __half: 2,
    __half2: 4,
    'c10::Half': 2,
    'c10::BFloat16': 2,
    __nv_bfloat16: 2,
    __nv_bfloat162: 4,
  }),
);
const MAX_ALIGNMENT = 16;

export function layoutOfBuiltIn(name: string, {packsVectors, sizes}: Dialect): Layout | undefined {
  const own = sizes?.find(([pattern]) => pattern.test(name))?.[1];
  if (own) return {bytes: own, alignment: own};
  const [, element = name, count = '1'] = VECTOR.exec(name) ?? [];
  const size = BYTES.get(element.replace(/^(unsigned |signed |u)/, ''));
  if (!size || (count === '3' && !packsVectors)) return undefined;
  const bytes = size * Number(count);
  return {bytes, alignment: count === '3' ? size : Math.min(bytes, MAX_ALIGNMENT)};
}
