import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {projectOf} from './read';
import {searchIn} from './site';

describe('search', async () => {
  const search = await searchIn(
    await projectOf(`// A stray remark on tides.

#include <cuda.h>
__device__ int lane() { return __shfl_xor_sync(0, 1, 1); }
/// Goes back.
__global__ void gelu_backward_kernel() {
  // each warp holds one
  // *whole* row of it
  lane();
}
__global__ void tally(int* p) { atomicAdd(p, 1); }
void gelu_backward() { gelu_backward_kernel<<<1, 1>>>(); }`),
  );

  test.each([
    ['gelu_bakward kind:kernel', 'gelu_backward_kernel'],
    ['"holds one whole row"', 'gelu_backward_kernel'],
    ['"stray remark on"', 'a.cu'],
    ['reaches:__shfl_xor_sync', 'gelu_backward_kernel'],
    ['kind:kernel -has:docs', 'tally'],
    ['has:launch', 'gelu_backward_kernel'],
    ['kind:kernel uses:atomic uses:warp', 'gelu_backward_kernel tally'],
    ['gelu -lane', 'gelu_backward'],
  ])('%s finds %s', async (query, names) => {
    expect((await search(query, 8)).hits.map(({name}) => name).join(' ')).toBe(names);
  });

  test.each([
    ['uses:atomics', 'uses:atomic'],
    ['calls:atomicAdd()', 'calls:atomicadd'],
    ['kind:kernel calls:__shfl_xor_sync', 'kind:kernel reaches:__shfl_xor_sync'],
    ['gelu rea', 'gelu reaches:'],
    ['has:d', 'has:docs'],
  ])('%s offers %s', async (query, other) => {
    expect((await search(query, 8)).advice.queries).toEqual([other]);
  });
});

test('a function is found by the name of its op, and by the name that its package exports', async () => {
  const explain = await askerOf({
    'ops.cu': `__global__ void k() {}\nvoid tile() { k<<<1, 1>>>(); }
      TORCH_LIBRARY(photo, m) { m.def("tile() -> ()"); m.impl("tile", &tile); }`,
    'photo/__init__.py': 'from .api import cut',
    'photo/api.py': 'import torch\ndef cut(): torch.ops.photo.tile()',
  });
  expect([explain('torch.ops.photo.tile').runs, explain('photo.cut').runs]).toEqual([['k'], ['k']]);
});
