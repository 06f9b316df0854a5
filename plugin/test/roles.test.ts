import {expect, test} from 'vitest';
import {read} from './read';

test('the subscript of a view that a kernel reads is no kernel, and an operation is one', async () => {
  const model = await read(`
      struct Scaled { const float* p; __device__ float operator()(int y, int x) const { return p[y + x]; } };
      struct Negate { __device__ float operator()(float v) const { return -v; } };
      template <class S, class Op> __global__ void map(S src, float* out, Op op) { out[0] = op(src(0, 1)); }
      void run(Scaled s, float* out) { map<<<1, 1>>>(s, out, Negate()); }`);
  expect(model.launched.sort()).toEqual(['Negate::operator():3', 'map:4']);
});

test('a Triton function that returns a value is no kernel, though nothing calls it', async () => {
  const model = await read({'a.py': 'import triton\n@triton.jit\ndef half(x):\n    return x / 2\n'});
  expect(model.symbol('half').role).toBe('device');
});

test.each([
  ['x(i, 0) = 1;', ['fill']],
  ['out[i] = x(i);', ['fill']],
  ['x(i);', ['fill', 'Slice::operator()']],
])('a captured object is a kernel only if it is called for its effect: %s', async (code, kernels) => {
  const {symbols} = await read({
    'a.cpp': `#include <Kokkos_Core.hpp>
struct Slice { double* at; KOKKOS_INLINE_FUNCTION double& operator()(int i, int d = 0) const { return at[i + d]; } };
template <class P> void fill(P x, double* out) { Kokkos::parallel_for("fill", 9, KOKKOS_LAMBDA(int i) { ${code} }); }
void run(Slice s, double* out) { fill(s, out); }`,
  });
  const names = symbols.filter(({role}) => role === 'kernel').map(({name}) => name);
  expect(names.sort()).toEqual(kernels.toSorted());
});

test('a class that has all that a generic kernel uses is a kernel through it', async () => {
  const model = await read(`
template <class Op> __global__ void entry(typename Op::Params params) { Op op; op(params); }
/// Multiplies two matrices.
struct Gemm { struct Params {}; __device__ void operator()(const Params& params) {} };
struct Plus { __device__ void operator()(int n) {} };`);
  expect(model.symbol('Gemm::operator()')).toMatchObject({
    role: 'kernel',
    through: 'entry',
    doc: {text: 'Multiplies two matrices.'},
  });
  expect(model.symbol('Plus::operator()').role).toBe('device');
});

test('a kernel that picks its data by its index does not make a kernel of its class’s method', async () => {
  const {symbol} = await read(`struct L2 { __device__ static void scale(float* row) { row[0] = 1; } };
    __device__ float* rows[8];
    template <class T> __global__ void normalize() { float* row = rows[threadIdx.y]; T::scale(row); }
    void run() { normalize<L2><<<1, 32>>>(); }`);
  expect(symbol('L2::scale').role).toBe('device');
});
