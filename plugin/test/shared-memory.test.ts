import {expect, test} from 'vitest';
import {read} from './read';

test.each([
  ['__shared__ char c[3]; __shared__ float f[2];', 12],
  ['float v = T(1);', 0],
  ['functor(1);', undefined],
  ['if constexpr (sizeof(T) > 4) { __shared__ float s[8]; }', undefined],
  ['__shared__ char c[1]; __shared__ __align__(128) char d[128];', undefined],
])('%s has %s bytes of shared memory', async (code, bytes) => {
  expect((await read(`template <class T> __global__ void k(T functor) { ${code} }`)).symbol('k').sharedBytes).toBe(
    bytes,
  );
});

test.each([
  [
    'an alias of an array, in a function',
    '',
    'constexpr int N = 3; using Row = double[2 * N]; __shared__ Row a[2];',
    96,
  ],
  [
    'aliases of aliases, with a constant',
    'const int N = 4; typedef float2 Pair[2]; using Rows = Pair[N];',
    '__shared__ Rows a;',
    64,
  ],
  ['the size of an alias', 'using Row = float[16];', '__shared__ char a[sizeof(Row)];', 64],
  ['an array of pointers', 'using Row = float[16];', '__shared__ Row* a[3];', 24],
  [
    'a vector attribute on an alias',
    'typedef float V __attribute__((vector_size(16)));',
    '__shared__ V a[4];',
    undefined,
  ],
  [
    'a vector attribute in a function',
    '',
    'using V = float __attribute__((ext_vector_type(4))); __shared__ V a[4];',
    undefined,
  ],
  [
    'an aligned alias',
    'typedef float __attribute__((aligned(64))) F;',
    '__shared__ char c[4]; __shared__ F a;',
    undefined,
  ],
  [
    'an array in a template',
    'template <int N> using Row = float[N]; const int N = 2;',
    '__shared__ Row<16> a;',
    undefined,
  ],
])('shared bytes with %s', async (_, before, body, bytes) => {
  expect((await read(`${before}\n__global__ void k() { ${body} }`)).symbol('k').sharedBytes).toBe(bytes);
});
