import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('views', () => {
  const lambda = (body, before = '') =>
    read({
      'a.cpp': `#include <Kokkos_Core.hpp>
        struct Other { bool isAllocated(int) const; };
        template <class T, class Stencil> void run(Kokkos::View<int*> a, Kokkos::View<int*> rows, T* data) {
          ${before}
          Kokkos::parallel_for("k", 8, KOKKOS_LAMBDA(int i) { ${body} });
        }`,
    });

  test.each([
    'a(rows(i)) = 1;',
    'a(rows[i]) = 1;',
    'if (i) a(rows(i)) = 1;',
    'if (i) ; else a(rows(i)) = 1;',
    'for (;;) a(rows(rows(i))) = 1;',
    'a(i) = rows(i);',
  ])('%s is no declaration', async (body) => {
    expect((await lambda(body)).accessOf('k')).toMatchObject({a: 'write', rows: 'read'});
  });

  test('a question about a view reads none of it', async () => {
    const model = await lambda('if (pack.isAllocated(i)) pack(i) = 1;', 'auto pack = data->pack();');
    expect(model.accessOf('k').pack).toBe('write');
    expect(model.symbol('k').incomplete).toBeUndefined();
  });

  test('one that goes to a call that a template parameter decides is named', async () => {
    const model = await lambda('Stencil::apply(i, &pack);', 'auto pack = data->pack();');
    expect(model.symbol('k').incomplete.params).toContain('`pack` goes to code');
  });
});

describe('unknown views, images and captures', () => {
  test('a method of a class that no table knows is said not to be followed', async () => {
    const model = await read('__global__ void k(lib::Image out) { out.line(blockIdx.x)[threadIdx.x] = 0; }');
    expect(model.symbol('k').incomplete.params).toContain('`out` goes to code');
  });

  test("OpenCV's images", async () => {
    const model = await read(
      '__global__ void k(cv::cuda::PtrStepf in, cv::cuda::PtrStepSz<float> out) { out.ptr(1)[out.cols - 1] = in(1, 2); }',
    );
    expect(model.accessOf('k')).toEqual({in: 'read', out: 'write'});
  });

  test('a lambda has what it declares among its captures, and not what its own variables hide', async () => {
    const model = await read({
      'a.cpp': `#include <Kokkos_Core.hpp>
        void fill(Kokkos::View<int*> all, int total) {
          Kokkos::parallel_for("k", 8, [part = all] __device__ (int i) { const int total = i; part(i) = total; });
        }`,
    });
    expect(model.accessOf('k')).toEqual({i: undefined, part: 'write'});
  });
});

test('a view whose subscripts give proxies is read and written through them', async () => {
  const {accessOf} = await read(`template <class T, int Rank> struct Slice {
  T* at;
  __device__ Slice<T, Rank - 1> operator[](int i) const { return {at + i}; }
  __device__ T* data() const { return at; }
};
template <class T> struct Slice<T, 0> {
  T* at;
  __device__ void operator=(T value) { *at = value; }
  __device__ operator T&() const { return *at; }
};
template <class T, int Rank> struct Grid {
  T* cells;
  int sizes[Rank];
  __device__ int size(int axis) const { return sizes[axis]; }
  __device__ Slice<T, Rank - 1> operator[](int i) const;
};
__global__ void k(Grid<float, 2> in, Grid<float, 2> out, Grid<float, 2> sums) {
  auto row = out[blockIdx.x];
  for (int i = 0; i < out.size(1); i++) row[i] = in[blockIdx.x][i];
  sums[0].data()[1] += 1;
}
__global__ void guarded(Grid<float, 1> out) {
  for (int i = 0; i < 8; ++i) if (i < out.size(0)) out[i] = 1;
}`);
  expect(accessOf('guarded')).toEqual({out: 'write'});
  expect(accessOf('k')).toEqual({in: 'read', out: 'write', sums: 'read-write'});
});

test.each([
  ['set(a...);', 'write'],
  ['set(std::forward<A>(a)...);', 'write'],
  ['((a = 0), ...);', 'write'],
  ['printf("%f", (a + ...));', 'read'],
])('an element is reached through a pack of references: %s', async (code, access) => {
  const {accessOf} = await read(`__device__ void set(float& x, float& y) { x = y = 0; }
template <class... A> __device__ void pass(A&&... a) { ${code} }
__global__ void k(float* p, float* q) { pass(p[0], q[0]); }`);
  expect(accessOf('k')).toEqual({p: access, q: access});
});

test.each([
  ['a.cu', '#ifdef __CUDA_ARCH__\nreturn device[i];\n#else\nreturn host[i];\n#endif', ['device']],
  ['a.cu', '#ifndef __CUDA_ARCH__\nreturn host[i];\n#else\nreturn device[i];\n#endif', ['device']],
  ['a.hip', '#ifdef __CUDA_ARCH__\nreturn device[i];\n#else\nreturn host[i];\n#endif', ['host', 'device']],
])('what only the host compiles is no access of a CUDA kernel: %s %j', async (file, body, written) => {
  const {symbol} = await read({
    [file]: `struct Memory { float *host, *device; __host__ __device__ float& operator[](int i) {\n${body}\n} };
__global__ void k(Memory m) { m[0] = 1; }`,
  });
  expect(symbol('k').params[0].fields.flatMap(({name, access}) => (access === 'write' ? name : []))).toEqual(written);
});
