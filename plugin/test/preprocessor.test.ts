import {describe, expect, test} from 'vitest';
import {read} from './read';

test('every #if branch has its condition, and #if 0 is left out', async () => {
  const model = await read(
    '#if FAST\n__global__ void a() {}\n#elif defined(SAFE)\n__global__ void b() {}\n#else\n__global__ void c() {}\n#endif\n#if 0\n__global__ void d() {}\n#endif',
  );
  expect(model.symbols.map(({name, condition}) => [name, condition])).toEqual([
    ['a', 'FAST'],
    ['b', '!FAST && defined(SAFE)'],
    ['c', '!FAST && !defined(SAFE)'],
  ]);
});

test('rival first lines of one body do not cost what follows', async () => {
  const model = await read(
    '#if A\n__global__ void k(int a) {\n#else\n__global__ void k(long a) {\n#endif\n}\n__global__ void next() {}',
  );
  expect(model.names).toEqual(['k', 'next']);
  expect(model.diagnostics).toEqual([]);
});

describe('macros', () => {
  test('stand for qualifiers, and the definition for the GPU wins', async () => {
    const model = await read({
      'q.h': '#ifndef __CUDACC__\n#define HD inline\n#else\n#define HD __host__ __device__\n#endif',
      'a.hpp': '#include "q.h"\nHD int one() { return 1; }',
    });
    expect(model.symbol('one')).toMatchObject({role: 'host-device', returns: {type: 'int'}});
    expect(model.files[0].dialect).toBe('cuda');
  });

  test('define whole kernels', async () => {
    const model = await read(
      '#define KERNEL(name, T) __global__ void name##_##T(T* p)\n/// Fills.\nKERNEL(fill, float) { p[0] = 0; }\nvoid run() { fill_float<<<1, 1>>>(0); }',
    );
    expect(model.symbol('fill_float')).toMatchObject({
      role: 'kernel',
      line: 3,
      doc: {text: 'Fills.'},
      params: [{type: 'float*'}],
    });
    expect(model.launched).toEqual(['fill_float:3']);
  });

  test('keep their spelling in a launch', async () => {
    const {launches} = await read(
      '#define CEIL(a, b) (((a) + (b) - 1) / (b))\n__global__ void k() {}\nvoid run(int n) { k<<<CEIL(n, 64), CEIL(100, 8)>>>(); }',
    );
    expect(launches).toMatchObject([{grid: 'CEIL(n, 64)', threadsPerBlock: 13}]);
  });

  test('that repeat their argument give one launch', async () => {
    const model = await read(
      '#define SWITCH(c, ...) if (c) { __VA_ARGS__(); } else { __VA_ARGS__(); }\n__global__ void k() {}\nvoid run() { SWITCH(a, [&] { SWITCH(b, [&] { k<<<1, 1>>>(); }); }); }',
    );
    expect(model.launched).toEqual(['k:2']);
  });

  test('from outside the folder come from the option', async () => {
    const model = await read(
      {'a.h': 'OPEN(lib)\nENTRY k(int n) {}\n}'},
      {macros: {ENTRY: '__global__ void', 'OPEN(n)': 'namespace n {'}},
    );
    expect(model.symbol('lib::k').role).toBe('kernel');
  });

  test('that port the platform are not followed', async () => {
    const model = await read(
      '#define __global__\n#define cudaLaunchKernel launchOnCpu\n__global__ void k() {}\nvoid run() { cudaLaunchKernel((void*)k, 1, 1, 0, 0, 0); }',
    );
    expect(model.launched).toEqual(['k:3']);
  });
});

test('a namespace that a build may rename keeps its plain name', async () => {
  const {names} = await read(
    '#ifdef TAG\n#define CAT(a, b) a##b\n#define lib CAT(lib_, TAG)\n#endif\nnamespace lib { __global__ void k() {} }',
  );
  expect(names).toContain('lib::k');
});

test('the macros option is suggested only where a macro may be at fault', async () => {
  const {diagnostics} = await read('int int = ;\nint VENDOR_X(1) = = ;\n__global__ void k() {}');
  expect(diagnostics.map(({message}) => message.includes('"macros"'))).toEqual([false, true]);
});

test('a macro that recurses through deferred calls reaches all its items, within the budget', async () => {
  const {instances} = await read(
    `template <int N> __global__ void k() {}
#define EVAL0(...) __VA_ARGS__
${[1, 2, 3, 4, 5, 6, 7].map((n) => `#define EVAL${n}(...) EVAL${n - 1}(EVAL${n - 1}(EVAL${n - 1}(__VA_ARGS__)))`).join('\n')}
#define EACH(f, ...) __VA_OPT__(EVAL7(STEP(f, __VA_ARGS__)))
#define EMPTY
#define STEP(f, x, ...) f(x) __VA_OPT__(AGAIN EMPTY ()(f, __VA_ARGS__))
#define AGAIN() STEP
#define CASE(n) case n: k<n><<<1, 1>>>(); break;
void run(int d) { switch (d) { EACH(CASE, 1, 2, 3, 4, 5) } }`,
    {maxMacroTokens: 5000},
  );
  expect(instances.map((instance) => `${instance.arguments}`)).toEqual(['1', '2', '3', '4', '5']);
});

test("a macro that a source file defines after its includes is not its headers'", async () => {
  const model = await read({
    'a.cu': '#include "grid.h"\n#define cell(x, y) cells[(x) + (y)]',
    'grid.h': '__device__ float& cell(int x, int y) { return all[x]; }',
  });
  expect(model.symbols.filter(({kind}) => kind === 'function').map(({name}) => name)).toEqual(['cell']);
});

test('a header sees the macros of those before it, and not of those after it', async () => {
  const model = await read({
    'a.cu': '#include "types.h"\n#include "sum.h"\n#include "deck.h"',
    'types.h': '#define on_gpu __device__',
    'sum.h': 'on_gpu void sum(float* global) { *global = 0; }',
    'deck.h': '#define global ((State*)state)',
  });
  expect(model.symbol('sum')).toMatchObject({role: 'device', params: [{name: 'global'}]});
});
