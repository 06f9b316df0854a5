import {describe, expect, test} from 'vitest';
import {projectOf, read} from './read';
import {searchIn, siteOf} from './site';

describe('operations', () => {
  const kernels = (mark, names) => names.map((name) => `${mark} void ${name}() {}`).join('\n');
  const FILES = {
    'a.cu': kernels('__global__', [
      'norm_f32',
      'rms_norm_f32',
      'rope_norm',
      'rope_neox',
      'concat_cont',
      'concat_non_cont',
      'set_const',
    ]),
    'b.cl': kernels(
      '__kernel',
      ['norm', 'rms_norm_f16', 'rms_norm_back', 'rope_norm_f32_4', 'concat', 'fill'].map((name) => `tide_op_${name}`),
    ),
  };
  const operationsOf = ({symbols}) => symbols.map(({operation}) => operation).join(' ');

  test("gather variants, without a project's own prefix", async () => {
    expect(operationsOf(await read(FILES))).toBe(
      'norm rms_norm rope_norm rope_neox concat concat set_const norm rms_norm rms_norm_back rope_norm concat fill',
    );
  });

  test('can be paired by hand, and a gap offers its near misses', async () => {
    const {pages} = await siteOf(await projectOf(FILES, {operations: {fill: ['set_const']}}));
    const cellsOf = (row) => pages.get('/kernels/portability').rows.find(({name}) => name === row).cells;
    expect(cellsOf('fill').map(({match}) => match)).toEqual([undefined, undefined]);
    expect(cellsOf('rope_neox')[1]).toMatchObject({
      match: 'none',
      kernels: {links: [{text: 'tide_op_rope_norm_f32_4'}]},
    });
  });

  test('keep namesakes in two namespaces apart', async () => {
    const both = (backEnd) =>
      ['csr', 'ell'].map((format) => `namespace lib::${backEnd}::${format} { __global__ void spmv() {} }`).join('\n');
    expect(operationsOf(await read({'a.cu': both('cuda'), 'a.hip': both('hip')}))).toBe(
      'csr_spmv ell_spmv csr_spmv ell_spmv',
    );
  });

  test('take in their steps, and the kernels that their launchers name', async () => {
    const launch = (host, names) => `void ${host}() { ${names.map((name) => `${name}<<<1, 1>>>();`).join(' ')} }`;
    const files = {
      'a.cu': [
        kernels('__global__', ['argsort', 'init_indices', 'reduce_rows', 'zero']),
        launch('op_argsort', ['init_indices', 'argsort', 'zero']),
        launch('op_sum_rows', ['reduce_rows']),
        launch('op_top_k', ['argsort']),
        launch('reset', ['zero']),
      ].join('\n'),
      'b.cl': kernels('__kernel', ['argsort', 'sum_rows', 'top_k']),
    };
    expect(operationsOf(await read(files)).replace(/ +/g, ' ')).toBe(
      'argsort argsort sum_rows zero argsort sum_rows topk',
    );
    const {pages} = await siteOf(await projectOf(files));
    const {cells} = pages.get('/kernels/portability').rows.find(({name}) => name === 'topk');
    expect(cells[0]).toMatchObject({match: 'generic', kernels: {links: [{text: 'argsort'}]}});
  });

  test('a Metal kernel is launched where its name goes to code that is not read', async () => {
    const model = await read({
      'a.metal': 'kernel void scale_f32() {}\nkernel void scale_back_f32() {}',
      'metal.cpp':
        'void compile(char* name);\nvoid get(char* type) { char name[64]; snprintf(name, 64, "scale_%s", type); compile(name); }',
      'other.cpp': 'void log() { printf("scale_f32"); }',
    });
    expect([model.launched, model.launches[0].untraced]).toEqual([['scale_f32:1'], true]);
  });
});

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
