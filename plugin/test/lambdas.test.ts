import {describe, expect, test} from 'vitest';
import {read} from './read';

const kernelsIn = ({symbols}) =>
  symbols.filter(({through}) => through).map(({name, through}) => `${name} by ${through}`);
const kokkos = (code) => read({'a.cpp': `#include <Kokkos_Core.hpp>\n${code}`});
const RUN = 'template <class F> __global__ void run(F f) { f(threadIdx.x); }\n';

describe('a project’s own wrappers', () => {
  test('a lambda is followed through forwarding, a variable and a lambda that wraps it', async () => {
    const model = await read(`${RUN}
template <class F> void inner(int n, F f) { run<<<n, 128>>>([=] __device__ (int i) { if (i < n) f(i); }); }
template <class F> void each(int n, F&& f) { inner(n, std::forward<F>(f)); }
void clear(float* a, int count) {
  auto zero = [=] __device__ (int i) { a[i] = 0; };
  // Clears the array.
  each(count, zero);
}`);
    const kernel = model.symbols.find(({id}) => id === 'a.cu#clear-kernel');
    expect(kernel).toMatchObject({role: 'kernel', through: 'run', doc: {text: 'Clears the array.'}});
    expect(model.launches.find((launch) => launch.kernel === kernel.id)).toMatchObject({
      grid: 'count',
      threadsPerBlock: 128,
    });
  });

  test('a lambda that a kernel’s lambda calls is a device function, and a host lambda is nothing', async () => {
    const {symbols} = await read(`${RUN}
void f(float* a) {
  auto twice = [] __device__ (float x) { return 2 * x; };
  auto log = [] (int i) { printf("%d", i); };
  unknown::each(4, log);
  run<<<1, 1>>>([=] __device__ (int i) { a[i] = twice(a[i]); });
}`);
    expect(symbols.map(({name, role}) => `${name} ${role}`)).toEqual([
      'run kernel',
      'f host',
      'twice device',
      'f kernel',
    ]);
  });

  test('a device lambda that goes into unknown code is a kernel whose launch is not traced', async () => {
    const model = await read('void f(float* a) { other::each(4, [=] __device__ (int i) { a[i] = 0; }); }');
    expect(kernelsIn(model)).toEqual(['f by other::each']);
    expect(model.launches).toMatchObject([{untraced: true}]);
  });

  test.each([
    ['in a cycle', 'template <class F> void w0(F f) { w1(f); }\ntemplate <class F> void w1(F f) { w0(f); }', /cycle/],
    [
      '1,000 deep',
      `${RUN}template <class F> void w1000(F f) { run<<<1, 1>>>(f); }\n` +
        Array.from({length: 1000}, (_, i) => `template <class F> void w${999 - i}(F f) { w${1000 - i}(f); }`).join(
          '\n',
        ),
      /nest more than 200 deep/,
    ],
  ])('wrappers %s get one diagnostic', async (_, wrappers, message) => {
    const {diagnostics} = await read(`${wrappers}\nvoid f(float* a) { w0([=] __device__ (int i) { a[i] = 0; }); }`);
    expect(diagnostics).toMatchObject([{rule: 'untraced-launch', message: expect.stringMatching(message)}]);
  });

  test('anchors survive moved lines, and a lambda takes no function’s anchor', async () => {
    const code = `${RUN}void f() { run<<<1, 1>>>([] __device__ (int) {}); }\nvoid f_kernel() {}`;
    const idsOf = async (text) => (await read(text)).symbols.map(({id}) => id);
    const ids = await idsOf(code);
    expect(await idsOf(`\n\n${code}`)).toEqual(ids);
    expect(ids.at(-1)).toBe((await idsOf('void f_kernel() {}'))[0]);
  });

  test('nested dispatch macros are read once', async () => {
    const {launches, diagnostics} = await read(`
#define PICK(flag, B, ...) [&] { if (flag) { constexpr bool B = true; return __VA_ARGS__(); } else { constexpr bool B = false; return __VA_ARGS__(); } }()
__global__ void k() {}
void f(bool x) { ${'PICK(x, B, [&] { '.repeat(24)} k<<<1, 1>>>(); ${'});'.repeat(24)} }`);
    expect([launches.length, diagnostics]).toEqual([1, []]);
  });
});

describe('libraries', () => {
  test('captures are parameters, with access through views', async () => {
    const model = await kokkos(`
void f(Kokkos::View<float**> a, Kokkos::View<float**> b, Kokkos::View<float*> sum, Kokkos::View<int**> mask) {
  Kokkos::parallel_for("step", 8, KOKKOS_LAMBDA(int i, int j) {
    a(i, j) = b(i, j) / b.extent(0);
    mask(i, j) = 0;
    Kokkos::atomic_add(&sum(i), 1.0f);
  });
}`);
    expect(model.accessOf('step')).toEqual({a: 'write', b: 'read', sum: 'read-write', mask: 'write'});
    expect(model.symbol('step').uses).toEqual(['atomic']);
  });

  test('a nested range is a part of its kernel, and a host space runs none', async () => {
    const model = await kokkos(`
void f() {
  Kokkos::parallel_for("teams", Kokkos::TeamPolicy<>(8, 64), KOKKOS_LAMBDA(const Member& team) {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 4), [&](int i) {});
    team.team_barrier();
  });
  Kokkos::parallel_for("host", Kokkos::RangePolicy<Kokkos::Serial>(0, 8), KOKKOS_LAMBDA(int i) {});
}`);
    expect(kernelsIn(model)).toEqual(['teams by Kokkos::parallel_for']);
    expect(model.launches).toMatchObject([{threadsPerBlock: 64}]);
    expect(model.symbol('teams').uses).toEqual(['barrier']);
  });

  test('a policy’s tag chooses among a functor’s operators', async () => {
    const {launched} = await kokkos(`
struct Half {}; struct Full {};
struct Force {
  KOKKOS_INLINE_FUNCTION void operator()(Half, int i) const {}
  KOKKOS_INLINE_FUNCTION void operator()(Full, int i) const {}
  void run() { Kokkos::parallel_for(Kokkos::RangePolicy<Full>(0, 8), *this); }
};`);
    expect(launched).toEqual(['Force::operator():6']);
  });

  test('a RAJA policy says whether and where a lambda runs', async () => {
    const model = await read({
      'a.cpp': `#include "RAJA/RAJA.hpp"
void on_gpu() { RAJA::forall<RAJA::hip_exec<256>>(RAJA::RangeSegment(0, 8), [=] RAJA_DEVICE (int i) {}); }
void on_cpu() { RAJA::forall<RAJA::seq_exec>(RAJA::RangeSegment(0, 8), [=] RAJA_HOST_DEVICE (int i) {}); }`,
    });
    expect(kernelsIn(model)).toEqual(['on_gpu by RAJA::forall']);
    expect(model.launches).toMatchObject([{threadsPerBlock: 256, range: 'RAJA::RangeSegment(0, 8)'}]);
  });

  test('an AMReX call may run several lambdas, each over its own box', async () => {
    const {launches} = await read({
      'a.cpp': `#include <AMReX_MultiFab.H>
using namespace amrex;
void f(Box x, Box y) {
  const auto& area(areas());
  ParallelFor(x, y, [=] AMREX_GPU_DEVICE (int i, int j, int k) {}, [=] AMREX_GPU_DEVICE (int i, int j, int k) {});
}`,
    });
    expect(launches.map(({range}) => range)).toEqual(['x', 'y']);
  });
});

test('a function object of a class template has the variants that are run', async () => {
  const {instances} =
    await read(`template <class T, int N> struct Fill { KOKKOS_FUNCTION void operator()(int i) const {} };
void run() { Kokkos::parallel_for(10, Fill<float, 1>{}); Kokkos::parallel_for(10, Fill<int, 2>{}); }`);
  expect(instances.map((instance) => instance.arguments)).toEqual(['float, 1', 'int, 2']);
});

test('a range that each build declares anew has both values', async () => {
  const {launches} = await read(`void run(int n) {
#if DIM == 2
  auto cells = n * n;
#else
  auto cells = n;
#endif
  Kokkos::parallel_for("fill", cells, KOKKOS_LAMBDA(int i) {});
}`);
  expect(launches[0].values.toSorted()).toEqual(['cells = n', 'cells = n * n']);
});
