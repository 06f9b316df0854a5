import {expect, test} from 'vitest';
import {read} from './read';

const accessIn = async (files) =>
  (await read(files))
    .symbol('k')
    .params.map(({access}) => access ?? '-')
    .join(' ');

test.each([
  ['*a = __fmul_rn(*b, __half2float(*c));', 'write read read'],
  ['__iAtomicAdd(a, *b); __nv_atomic_fetch_add(c, 1, 0, 0);', 'read-write read read-write'],
  ['__match_all_sync(~0u, 1, a); __vibmax_s32(1, 2, b); __vendor_fill(c);', '- - -'],
  ['tex2D(a, image, 0, 0); surf2Dread(b, image, 0, 0); *c = tex2D<int>(image, 0, 0);', '- - write'],
  ['__nv_atomic_exchange(a, b, c, 0, 0);', '- - -'],
])('CUDA: %s', async (body, access) => {
  expect(await accessIn(`__global__ void k(int* a, int* b, int* c) { ${body} }`)).toBe(access);
});

test.each([
  ['a.cl', 'kernel void k(global atomic_int* a, global int* b) { atomic_compare_exchange_weak(a, b, 1); }'],
  ['a.metal', 'kernel void k(device atomic_int* a, device int* b) { atomic_compare_exchange_weak_explicit(a, b, 1); }'],
])('a failed compare-and-swap writes what it found: %s', async (file, code) => {
  expect(await accessIn({[file]: code})).toBe('read-write read-write');
});

test("Metal's coherent qualifier is read", async () => {
  const code = 'namespace n {}\n[[kernel]] void k(volatile coherent(device) device int* a [[buffer(0)]]) { *a = 1; }';
  expect(await accessIn({'a.metal': code})).toBe('write');
});

test('a placement `new` writes where it is told', async () =>
  expect(await accessIn('__global__ void k(int* a, int* b) { new (&a[0]) int{*b}; }')).toBe('write read'));
