import {describe, expect, test} from 'vitest';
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
