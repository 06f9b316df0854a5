import {readdirSync, readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {pack} from '../src/docusaurus/data-folder.js';
import {upgradeModel} from '../src/model/migrations.js';
import {openSearch} from '../src/pages/client.js';
import {compareModels, diffModels} from '../src/review/diff/index.js';
import {toMarkdown} from '../src/review/diff/summary.js';
import {readSavedModel} from '../src/sources/saved-model.js';
import {describeChanges} from './diff';
import {modelOf, projectOf, warpdoc} from './read';
import {siteOf} from './site';

// Each folder holds what a user could have stored with that format version: sources, their options and sidecar, and a model.
describe.each(readdirSync('plugin/test/releases'))('format version %s', (version) => {
  const [sources, saved] = ['sources', 'model.json'].map((name) => `plugin/test/releases/${version}/${name}`);
  const model = JSON.parse(readFileSync(saved, 'utf8'));

  test('its model opens whole', () => {
    expect(readSavedModel(saved)).toMatchObject(model);
  });

  test('its options and sidecar give the same fields, addresses and anchors, and so no diff', () => {
    expect(JSON.parse(warpdoc('json', sources).stdout)).toMatchObject(model);
    expect(warpdoc('diff', saved, sources, '--format', 'json').stdout).toBe('{"changes":[]}\n');
  });
});

test('openSearch needs no more than a function that fetches JSON', async () => {
  const {data} = await siteOf(await projectOf('__global__ void blend() {}'));
  const engine = await openSearch(
    async (address) => JSON.parse(pack(data.get(address))),
    '/kernels/warpdoc-data/search',
  );
  expect((await engine.search('blend', 5)).hits).toMatchObject([{name: 'blend'}]);
});

test("a library's macro in a body is hashed as a call of unknown code would be", async () => {
  const hashOf = async (head, body) =>
    (await modelOf(`${head}\n__global__ void k(int n) { ${body} }`)).symbols.find(({name}) => name === 'k').bodyHash;
  const macros = '#define HALF (n / 2)\n#define UNROLL(count) RAJA_UNROLL_COUNT(count)';
  expect(await hashOf(macros, 'UNROLL(4) while (n) n = RAJA_MIN(n, HALF);')).toBe(
    await hashOf('', 'RAJA_UNROLL_COUNT(4) while (n) n = RAJA_MIN(n, (n / 2));'),
  );
});

test("a macro with a definition for each runtime is hashed as its first, whichever is the file's", async () => {
  const hashOf = async (head, body) =>
    (await modelOf(`${head}\n__global__ void k() {}\nint run(int e) { k<<<1, 1>>>(); ${body} }`)).symbols.find(
      ({name}) => name === 'run',
    ).bodyHash;
  const macros = `#ifdef __HIPCC__\n#define gpuSuccess hipSuccess\n#define gpuFree(p) hipFree(p)
    #else\n#define gpuSuccess cudaSuccess\n#define gpuFree(p) cudaFree(p)\n#endif`;
  expect(await hashOf(macros, 'return gpuFree(0) == gpuSuccess;')).toBe(
    await hashOf('', 'return hipFree(0) == hipSuccess;'),
  );
});

test('a constant that starts an asm is hashed by its name', async () => {
  const hashOf = async (text) =>
    (await modelOf(`#define LOAD "${text}"\n__global__ void k(int* p) { asm(LOAD " [%0];" :: "l"(p)); }`)).symbols.find(
      ({name}) => name === 'k',
    ).bodyHash;
  expect(await hashOf('prefetch.global.L1')).toBe(await hashOf('prefetch.global.L2'));
});

test('a kind of file that an earlier release did not read is no change', async () => {
  const files = {'a.cu': '__global__ void k() {}'};
  const saved = upgradeModel({...(await modelOf(files)), pieces: undefined});
  const more = {
    ...files,
    'main.impl': '#include "a.cu"\n__device__ int one() { return 1; }\nint main() { k<<<1, 1>>>(); }',
  };
  expect(diffModels(saved, await modelOf(more))).toEqual([]);
});

test('a variable that an earlier release did not read is no change', async () => {
  const model = await modelOf({'a.py': 'import triton\nwidth, height = 64, 32\n@triton.jit\ndef k(x): x[width] = 0'});
  const saved = {...model, pieces: undefined, symbols: model.symbols.filter(({kind}) => kind !== 'variable')};
  expect(saved.symbols.length).toBeLessThan(model.symbols.length);
  expect(diffModels(upgradeModel(saved), model)).toEqual([]);
});

test.each([
  ['a block of bindings', {name: 'PYBIND11_MODULE_TORCH_EXTENSION_NAME_m'}],
  ["a constructor's second initializer", {name: 'Tile::cols'}],
])('%s, which an earlier release took for a function, is not removed', async (_, misread) => {
  const model = await modelOf({
    'a.cu': 'struct Tile { int rows, cols; LIB_API Tile(int n) : rows(n), cols(n) {} };\n__global__ void k(Tile t) {}',
  });
  expect(model.symbols.filter(({kind}) => kind === 'function').map(({name}) => name)).toEqual(['Tile::Tile', 'k']);
  const extra = {
    id: 'a.cu#x',
    kind: 'function',
    role: 'host',
    file: 'a.cu',
    line: 1,
    url: '/a#x',
    params: [],
    ...misread,
  };
  const saved = {...model, pieces: undefined, instances: undefined, symbols: [...model.symbols, extra]};
  expect(diffModels(upgradeModel(saved), model)).toEqual([]);
});

test('a variable that is assigned twice, whose last value an earlier release kept, is no change', async () => {
  const model = await modelOf({'a.py': 'import triton\nW = 8\nW = W // 2\nH = 4\n@triton.jit\ndef k(x): x[W] = H'});
  const symbols = model.symbols.map((one) => (one.kind === 'variable' ? {...one, value: 'W // 2'} : one));
  const changes = diffModels(upgradeModel({...model, pieces: undefined, symbols}), model);
  expect(changes.map(({after}) => after.name)).toEqual(['H']);
});

test('a symbol with no page, on which no kernel rests, is not compared with an earlier release', async () => {
  const model = await modelOf({'a.cu': '__global__ void k() {}', 'tool.py': 'W = 8'});
  const symbols = model.symbols.map((one) => (one.kind === 'variable' ? {...one, value: '4'} : one));
  expect(symbols).toHaveLength(2);
  expect(diffModels(upgradeModel({...model, pieces: undefined, symbols}), model)).toEqual([]);
});

describe('against a model of an earlier release', () => {
  const K = '\n__global__ void k() {}';
  const rehash = (one) => (one.name === 'f' ? {...one, bodyHash: 'old'} : one);
  const without = (line) => (one) => (one.line === line ? [] : one);
  /** `alter` makes a symbol what that release made of it. */
  async function changesFrom(before, after, alter, more = {}) {
    const model = await modelOf(before);
    const saved = {...model, pieces: undefined, symbols: model.symbols.flatMap(alter), ...more};
    return describeChanges(diffModels(upgradeModel(saved), await modelOf(after)));
  }

  test.each([
    'int f(int n) try { return n; /**/ } catch (...) { return 0; }',
    'void f(int n) { /**/\n#if A\nif (n) { g(); } else\n#else\nif (!n) { h(); } else\n#endif\n{ i(); } }',
    'void f(int n) { /**/\n#if A\n_asm int 3\n#else\nabort();\n#endif\n}',
    '#define E0(...) __VA_ARGS__\n#define EVAL(...) E0(E0(E0(__VA_ARGS__)))\nvoid f(int n) { EVAL(g(n);) /**/ }',
  ])('a body that it hashed otherwise has changed only if it has grown: %s', async (code) => {
    expect(await changesFrom(code + K, code + K, rehash)).toEqual([]);
    expect(await changesFrom(code + K, code.replace('/**/', '\nmore();\n') + K, rehash)).toEqual(['f: body']);
  });

  test('a body that it could not read whole is no change, and any other is', async () => {
    const code = `void f(int n) {\n g(n);\n}${K}`;
    const faultAt = (line) => ({diagnostics: [{rule: 'syntax', severity: 'warning', file: 'a.cu', line, message: ''}]});
    expect(await changesFrom({'a.cu': code}, {'a.cu': code}, rehash, faultAt(2))).toEqual([]);
    expect(await changesFrom({'a.cu': code}, {'a.cu': code}, rehash, faultAt(4))).toEqual(['f: body']);
  });

  test('an overload that it lacks is new only if the lines below have moved', async () => {
    const [one, other] = [1, 2].map((n) => `template <class T, Size<T, ${n}> = 0> T f(T x) { return x + ${n}; }\n`);
    expect(await changesFrom(one + other + K, one + other + K, without(1))).toEqual([]);
    expect(await changesFrom(other + K, one + other + K, (same) => same)).toEqual(['f: added']);
  });

  test('a backslash among the parameters of a Python function is no parameter', async () => {
    const files = {'a.py': 'import triton\n@triton.jit\ndef k(x, \\\n y): pass'};
    expect(await changesFrom(files, files, (k) => ({...k, params: [...k.params, {name: '\\'}]}))).toEqual([]);
  });

  test("a named union's members have not moved", async () => {
    const code = `struct Node { union { int leaf; float split; } value; };${K}`;
    expect(await changesFrom(code, code, (one) => ({...one, name: one.name.replace('value::', '')}))).toEqual([]);
  });

  test("a type of CUDA's driver keeps its name where a port defines it, and that is no change", async () => {
    const code = `#ifdef HIP\n#define CUresult hipError_t\n#endif\nvoid f(CUresult result) {}${K}`;
    const port = (one) => (one.name === 'f' ? {...one, params: [{name: 'result', type: 'hipError_t'}]} : one);
    expect((await modelOf(code)).symbols.find(({name}) => name === 'f').params[0].type).toBe('CUresult');
    expect(await changesFrom(code, code, port)).toEqual([]);
  });
});

test('the users of a macro that an earlier release read otherwise are named apart, and one edited user is a change', async () => {
  const users = ['a', 'b', 'c'].map((name) => `__global__ void ${name}(int* p) { STEP(p); }`).join('\n');
  const model = await modelOf(`#define STEP(p) p[0]++\n${users}`);
  const compare = (names) => {
    const symbols = model.symbols.map((one) => (names.includes(one.name) ? {...one, bodyHash: 'old'} : one));
    const {changes, doubtful} = compareModels(upgradeModel({...model, pieces: undefined, symbols}), model);
    return {changes: describeChanges(changes), summary: toMarkdown(changes, {}, {isPartial: true, doubtful})};
  };
  expect(compare(['a']).changes).toEqual(['a: body']);
  expect(compare(['a', 'b', 'c'])).toEqual({
    changes: [],
    summary: expect.stringContaining('otherwise: `a`, `b`, `c`.'),
  });
});

test('a changed signature is a change, though an earlier release hashed that body otherwise', async () => {
  const codeOf = (type) =>
    `__global__ void k() {}\nvoid run(${type} n) { AT_DISPATCH_FLOATING_TYPES(n, "k", [&] { k<<<1, 1>>>(); }); }`;
  const model = await modelOf(codeOf('int'));
  const symbols = model.symbols.map((one) => (one.name === 'run' ? {...one, bodyHash: 'old'} : one));
  const saved = upgradeModel({...model, pieces: undefined, symbols});
  expect(diffModels(saved, model)).toEqual([]);
  expect(diffModels(saved, await modelOf(codeOf('long')))[0].what).toContain('signature');
});

test("a function that returns a starred list may differ from an earlier release's model with no edit", async () => {
  const model = await modelOf({
    'a.py': 'import triton\n@triton.jit\ndef k(x): pass\ndef f(x):\n    return x, *[None] * 3',
  });
  const symbols = model.symbols.map((one) => (one.name === 'f' ? {...one, bodyHash: 'old'} : one));
  const {changes, doubtful} = compareModels(upgradeModel({...model, pieces: undefined, symbols}), model);
  expect([changes, doubtful.map(({name}) => name)]).toEqual([[], ['f']]);
});
