import {expect, test} from 'vitest';
import {describeModel, modelAt, read} from './read';

test('twins need one best match on each side', async () => {
  const kernel = (name) => `__global__ void ${name}(int n, float* v) { v[0] = n; }\n`;
  const {symbols} = await read({
    'x/ops.cu': kernel('addOne'),
    'y/ops.cu': kernel('addOne'),
    'x/ops.hip': kernel('add_one_kernel') + kernel('other'),
  });
  expect(symbols.filter(({twins}) => twins.length > 0).map(({id, twins}) => [id, ...twins])).toEqual([
    ['x/ops.cu#addone', 'x/ops.hip#add_one_kernel'],
    ['x/ops.hip#add_one_kernel', 'x/ops.cu#addone'],
  ]);
});

test("the sample library's reduction is paired across six back ends, each with its atomic addition", async () => {
  const {symbols} = describeModel(await modelAt('src/kernels'));
  const sums = symbols.filter(({name, role}) => role === 'kernel' && name.endsWith('reduce_sum'));
  expect(sums.map(({twins, uses, axes}) => [twins.length, uses.includes('atomic'), axes])).toEqual(
    Array(6).fill([5, true, ['x']]),
  );
});
