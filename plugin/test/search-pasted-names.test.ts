import {expect, test} from 'vitest';
import {SearchEngine} from '../src/search/engine.js';
import {projectOf} from './read';
import {searchIn, siteOf} from './site';

const search = await searchIn(
  await projectOf({
    'src/scale.cu': `namespace gpu {
      template <class T, int N> __global__ void scale(T* a) {}
      __global__ void scale_rows_in_place(float* a) {}
      void run(float* a) { scale<float, 4><<<1, 32>>>(a); scale<float, 8><<<1, 32>>>(a); }
    }`,
    'tests/scale.cu': '__global__ void scale(int* a) {}',
    'src/comm.cpp': `#include <Kokkos_Core.hpp>
      struct Pack {};
      struct Unpack {};
      struct Exchange {
        KOKKOS_INLINE_FUNCTION void operator()(Pack, int i) const {}
        KOKKOS_INLINE_FUNCTION void operator()(Unpack, int i) const {}
        void swap(int n) {
          Kokkos::parallel_for(Kokkos::RangePolicy<Pack>(0, n), *this);
          Kokkos::parallel_for(Kokkos::RangePolicy<Unpack>(0, n), *this);
        }
      };
      void integrate(int n) { Kokkos::parallel_for("Verlet::initial", n, KOKKOS_LAMBDA(int i) {}); }`,
    'src/heat.cpp': `#include <sycl/sycl.hpp>
      void advance(sycl::queue& q) {
        q.submit([&](sycl::handler& h) { h.parallel_for(sycl::range<1>(8), [=](sycl::id<1> i) {}); });
      }`,
    'src/mm.metal': `template <class T> kernel void mul_mm(device T* a) {}
      template [[host_name("mul_mm_q4_f32")]] kernel void mul_mm<float>(device float*);`,
    'src/mm.cl': '__kernel void mul_mm_q4_f32_flat(__global float* a) {}',
  }),
);
const first = async (query) => (await search(query, 1)).hits[0];
const kokkos = (tag) =>
  `void Kokkos::Impl::cuda_parallel_launch_local_memory<Kokkos::Impl::ParallelFor<Exchange, Kokkos::RangePolicy<Kokkos::Cuda, ${tag}>, Kokkos::Cuda> >(T1)`;

test.each([
  ['scale', 'src/scale.cu', 'scale'],
  ['_ZN3gpu5scaleIfLi4EEEvPT_.kd', 'src/scale.cu', 'scale'],
  ['void gpu::scale<float, 4>(float*) [clone .kd]', 'src/scale.cu', 'scale'],
  [
    'void gpu::scale<float, 4>(T1 *) (128, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0',
    'src/scale.cu',
    'scale',
  ],
  ['void gpu::scale<float, (int)...', 'src/scale.cu', 'scale'],
  ['gpu::scale_rows_in_p...', 'src/scale.cu', 'scale_rows_in_place'],
  ['_ZN3gpu5scaleIfLi4...', 'src/scale.cu', 'scale'],
  [kokkos('Pack'), 'src/comm.cpp', 'Exchange (Pack)'],
  [kokkos('Unpack'), 'src/comm.cpp', 'Exchange (Unpack)'],
  ['Verlet::initial', 'src/comm.cpp', 'Verlet::initial'],
  [
    'typeinfo name for advance(sycl::_V1::queue&)::{lambda(sycl::_V1::handler&)#1}::operator()(sycl::_V1::handler&) const::{lambda(sycl::_V1::id<1>)#1}',
    'src/heat.cpp',
    'advance',
  ],
  ['mul_mm_q4_f32', 'src/mm.metal', 'mul_mm'],
])('%s', async (query, path, name) => {
  expect(await first(query)).toMatchObject({kind: 'kernel', path, name});
});

test('template arguments select the variant', async () => {
  expect((await first('void gpu::scale<float, (int)8>(float *)')).href).toContain('?variant=float%3B8#');
});

test('search takes a name as a profiler shows it, and fetches the demangler only for a mangled one', async () => {
  const {data} = await siteOf(
    await projectOf('namespace image { template <class T, int N> __global__ void smooth(T* a) {} }'),
  );
  const fetched = [];
  const engine = await SearchEngine.open(
    async (address) => fetched.push(address) && JSON.parse(data.get(address)),
    '/kernels/warpdoc-data/search',
  );
  const first = async (query) => (await engine.search(query, 1)).hits[0].name;
  expect(await first('void image::smooth<float, (int)4>(float *)')).toBe('smooth');
  expect(fetched.join()).not.toContain('demangler');
  expect(await first('_ZN5image6smoothIfLi4EEEvPT_')).toBe('smooth');
});
