import {describe, expect, test} from 'vitest';
import {projectOf, read} from './read';
import {siteOf} from './site';

const kernels = (mark, names) => names.map((name) => `${mark} void ${name}() {}`).join('\n');
const operationsOf = ({symbols}) => symbols.map(({operation}) => operation).join(' ');
const pageOf = async (files) => (await siteOf(await projectOf(files))).pages.get('/kernels/portability');
const tableOf = ({rows}) =>
  rows.map(
    ({name, cells}) =>
      `${name}: ${cells.map(({kernels, match}) => match ?? kernels.links.map(({text}) => text)).join(' | ')}`,
  );

describe('operations by what leads to them', () => {
  const backEnd = (prefix, cases) => `
    ${kernels('__global__', [...new Set(Object.values(cases).flat())])}
    ${Object.entries(cases)
      .map(
        ([op, names]) => `void ${prefix}_${op}(Node* n) { ${names.map((name) => `${name}<<<1, 1>>>();`).join(' ')} }`,
      )
      .join('\n')}
    void ${prefix}_compute(Node* n) {
      switch (n->op) { ${Object.keys(cases)
        .map((op) => `case TIDE_OP_${op}: ${prefix}_${op}(n); break;`)
        .join('\n')} }
    }`;
  const CUDA = backEnd('a', {
    ADD: ['binary'],
    SUB: ['binary'],
    SORT: ['fill_indices', 'bitonic_sort'],
    PAD: ['border'],
  });
  const HIP = backEnd('b', {ADD: ['plus'], SUB: ['minus'], SORT: ['radix']});

  test('a kernel that is launched for something else does not join a row by its name', async () => {
    const fused = '__global__ void sort_and_pad() {}\nvoid fuse() { sort_and_pad<<<1, 1>>>(); }';
    expect(tableOf(await pageOf({'a.cu': CUDA, 'b.hip': `${HIP}\n${fused}`}))).toContain(
      'sort: bitonic_sort,fill_indices | radix',
    );
  });

  test('a kernel with no launch does not join a traced row whose name only starts its own', async () => {
    const page = await pageOf({'a.cu': CUDA, 'b.hip': `${HIP}\n__global__ void add_rows() {}`});
    expect(tableOf(page)).toContain('add: binary | plus');
  });

  test('of the kernels that operations share, a cell has those nearest to its handler', async () => {
    const fused = '__global__ void fused() {}\nvoid tryToFuse() { fused<<<1, 1>>>(); }\n';
    const code = fused + CUDA.replaceAll('binary<<<', 'tryToFuse(); binary<<<');
    expect(tableOf(await pageOf({'a.cu': code, 'b.hip': HIP}))).toContain('sub: binary | minus');
  });

  test('an enumerator joins kernels whose names have nothing in common, and a helper is no row', async () => {
    const page = await pageOf({'a.cu': CUDA, 'b.hip': `${HIP}\n__global__ void pad() {}`});
    expect(tableOf(page)).toEqual([
      'add: binary | plus',
      'pad: border | none',
      'sort: bitonic_sort,fill_indices | radix',
      'sub: binary | minus',
    ]);
    expect(page.rows[0].cells[1].handler.text).toBe('b_ADD');
    expect(page.others).toMatchObject([{label: 'HIP', kernels: {links: [{text: 'pad'}]}}]);
  });

  test('a back end whose launches are not traced has the rows that its switch names', async () => {
    const shader = 'layout(local_size_x = 1) in;\nvoid main() {}';
    const page = await pageOf({
      'cuda/a.cu': CUDA,
      'hip/b.hip': HIP,
      'vulkan/add.comp': shader,
      'vulkan/pad.comp': shader,
      'vulkan/host.cpp':
        'void record(Node* n) {\nswitch (n->op) {\ncase TIDE_OP_ADD:\ncase TIDE_OP_SUB:\nsubmit(n);\n}\n}',
    });
    const column = page.backEnds.findIndex(({label}) => label === 'GLSL');
    const cells = page.rows.map(({name, cells}) => [
      name,
      cells[column].handler?.text,
      cells[column].kernels.links.length,
    ]);
    expect(cells).toEqual([
      ['add', 'record', 1],
      ['pad', undefined, 0],
      ['sort', undefined, 0],
      ['sub', 'record', 0],
    ]);
  });

  test('enumerators that each choose one back end are no rows', async () => {
    const page = await pageOf({
      'a.cu': backEnd('a', {CUDA: ['scale'], CUDA_TILED: ['shift']}),
      'b.hip': backEnd('b', {HIP: ['scale'], HIP_TILED: ['shift']}),
    });
    expect(tableOf(page)).toEqual(['scale: scale | scale', 'shift: shift | shift']);
  });

  test('an inner switch gives rows too, also where a callee only picks a number with it', async () => {
    const outer = (inner) =>
      `case OP_A: a<<<1, 1>>>(); break; case OP_B: b<<<1, 1>>>(); break; case OP_UNARY: ${inner} break;`;
    const page = await pageOf({
      'a.cu': `${kernels('__global__', ['a', 'b', 'k_abs', 'k_neg', 'k_exp'])}
        void cuda_run(Node* n) { switch (n->op) { ${outer(`switch (n->unary) {
          case UNARY_ABS: k_abs<<<1, 1>>>(); break; case UNARY_NEG: k_neg<<<1, 1>>>(); break; case UNARY_EXP: k_exp<<<1, 1>>>(); }`)} } }`,
      'b.hip': `${kernels('__global__', ['a', 'b', 'map'])}
        void unary(Node* n) { int mode; switch (n->unary) { case UNARY_ABS: mode = 0; break; case UNARY_NEG: mode = 1; } map<<<1, 1>>>(); }
        void hip_run(Node* n) { switch (n->op) { ${outer('unary(n);')} } }`,
    });
    expect(tableOf(page).filter((row) => /^(abs|neg|exp|unary)/.test(row))).toEqual([
      'abs: k_abs | map',
      'exp: k_exp | none',
      'neg: k_neg | map',
    ]);
  });

  test('a switch over element types is no list of operations', async () => {
    const types = {F16: ['scale', 'shift'], F32: ['scale', 'shift'], F64: ['scale', 'shift']};
    expect(tableOf(await pageOf({'a.cu': backEnd('a', types), 'b.hip': backEnd('b', types)}))).toEqual([
      'scale: scale | scale',
      'shift: shift | shift',
    ]);
  });

  test('an op joins the kernels of its dispatch keys', async () => {
    const side = (name, key) =>
      `__global__ void ${name}() {}\nvoid run_${name}() { ${name}<<<1, 1>>>(); }\nTORCH_LIBRARY_IMPL(tide, ${key}, m) { m.impl("blur", &run_${name}); }`;
    const files = {
      'a.cu': side('gauss', 'CUDA'),
      'b.hip': side('smooth', 'HIP'),
      'c.cpp': 'TORCH_LIBRARY(tide, m) { m.def("blur() -> ()"); }',
    };
    expect(tableOf(await pageOf(files))).toEqual(['blur: gauss | smooth']);
  });

  test('kernels are twins if launchers of one name launch nothing else', async () => {
    const side = (space, name) =>
      `namespace ${space} { __global__ void ${name}() {}\nvoid setArrayConst(int n) { ${name}<<<n, 1>>>(); } }`;
    const files = {'a.cu': side('cuda', 'set_const'), 'b.hip': side('hip', 'fill_array')};
    expect(tableOf(await pageOf(files))).toEqual(['set_const: set_const | fill_array']);
  });

  test('there is no page where hardly anything pairs', async () => {
    const own = [...'abcdefghijlm'].map((letter) => `only_${letter}`);
    expect(
      await pageOf({'a.cu': kernels('__global__', ['scale', ...own]), 'b.cl': kernels('__kernel', ['scale'])}),
    ).toBeUndefined();
  });
});

describe('operations by name', () => {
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

test('`fwd` is `forward`, and no pass stands in for the other', async () => {
  const page = await pageOf({
    'a.cu': kernels('__global__', ['norm_forward', 'norm_backward', 'mask_forward']),
    'a.cl': kernels('kernel', ['norm_fwd', 'sort_fwd']),
  });
  const row = (name) => page.rows.find((own) => own.name.startsWith(name)).cells;
  expect(row('norm_f').map(({kernels}) => kernels.links[0].text)).toEqual(['norm_forward', 'norm_fwd']);
  expect([row('norm_back')[1].kernels.links, row('mask')[1].kernels.links]).toEqual([[], []]);
});
