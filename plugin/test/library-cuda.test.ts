import {describe, expect, test} from 'vitest';
import {read} from './read';

const [R, W, RW] = ['read', 'write', 'read-write'];
const PRELUDE = `namespace cg = cooperative_groups; namespace ptx = cuda::ptx; namespace cde = cuda::device::experimental;
using namespace cute;\n`;
const kernel = (params, body, before = '') => read(`${PRELUDE}${before}\n__global__ void k(${params}) {\n${body}\n}`);
const accessOf = async (...parts) => (await kernel(...parts)).symbol('k').params.map(({access}) => access);

const ACCESSOR = 'torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits>';
const MDSPAN = 'cuda::std::mdspan<float, cuda::std::dextents<int, 2>>';
const SPAN = 'cuda::std::span<float>';
const MAP = 'const __grid_constant__ CUtensorMap';
const TILE = '__shared__ float s[64]; __shared__ uint64_t bar; int at[2] = {0, 0};';
const TENSORS = `Tensor a = make_tensor(make_gmem_ptr(x), make_shape(8, 8));
auto b = make_tensor(make_gmem_ptr(y + 64), make_shape(8, 8));`;
const XY = 'float* x, float* y';

describe('reads and writes', () => {
  test.each([
    ['accessors', `${ACCESSOR} a, ${ACCESSOR} b`, 'if (b.size(0) > a.stride(1)) b[0][1] = a[0][1];', [R, W]],
    [
      'an accessor’s pointer',
      `${ACCESSOR} a, const ${ACCESSOR} b`,
      'atomicAdd(&a[0][1], 1); b.data()[0] = 1;',
      [RW, W],
    ],
    ['a row that goes to unknown code', `${ACCESSOR} a`, 'float v = a[0][0]; other(a[1].data());', [undefined]],
    ['mdspan', `${MDSPAN} a, ${MDSPAN} b`, 'if (b.extent(0)) b(0, 1) = a.data_handle()[0];', [R, W]],
    ['std::mdspan', 'std::mdspan<int, E> a, std::mdspan<int, E> b', 'b[0, 1] += a[1, 0];', [R, RW]],
    ['submdspan', `${MDSPAN} a`, 'auto row = cuda::std::submdspan(a, 0, cuda::std::full_extent); row(1) = 0;', [W]],
    ['span', `${SPAN} a, ${SPAN} b`, 'auto part = b.subspan(4); if (!b.empty()) part[0] = a[b.size()];', [R, W]],
    ['a loop over a span', `${SPAN} a, ${SPAN} b`, 'for (float v : a) for (float& w : b) w = v;', [R, W]],
    ['a span that a kernel makes', 'float* x', `float v = x[0]; ${SPAN} s(x, 4); s[0] = v;`, [undefined]],
    [
      'device_ptr',
      'thrust::device_ptr<int> a, thrust::device_ptr<int> b',
      'thrust::raw_pointer_cast(b)[0] = a[0];',
      [R, W],
    ],

    ['cute::copy', XY, `${TENSORS} copy(a, b);`, [R, W]],
    ['elements of tensors', `${XY}, int* at`, `${TENSORS} b(at[0], 1) = a(1, 0) * size<0>(b) * b.size();`, [R, W, R]],
    ['subscripts of tensors', XY, `${TENSORS} b[0] += a[0];`, [R, RW]],
    [
      'slices and tiles',
      XY,
      `${TENSORS} Tensor c = b(_, 1); auto d = local_tile(c, Shape<_4>{}, 0); copy(a(_, 0), d);`,
      [R, W],
    ],
    [
      'a thread’s share',
      `${XY}, Tiled tiled`,
      `${TENSORS} auto own = tiled.get_slice(threadIdx.x);
      Tensor from = own.partition_S(a); Tensor to = own.partition_D(b); Tensor held = make_fragment_like(to);
      for (int i = 0; i < 4; i++) { copy(tiled, from(_, i), held); copy(tiled, held, to(_, i)); }`,
      [R, W, undefined],
    ],
    ['an element of a slice', XY, `${TENSORS} auto c = b(make_coord(_, _), 0); c(_, 1)(2) = a(0);`, [R, W]],
    ['clear and fill', XY, `${TENSORS} clear(a); cute::fill(b, 1.f);`, [W, W]],
    ['axpby', XY, `${TENSORS} axpby(2.f, a, 1.f, b);`, [R, RW]],
    ['gemm', XY, `${TENSORS} gemm(a, a, b);`, [R, RW]],
    [
      'a tensor over a tensor’s data',
      XY,
      `${TENSORS} auto c = make_tensor(b.data(), a.layout()); c(0) = a(0);`,
      [R, W],
    ],
    ['a tensor that goes to unknown code', XY, `${TENSORS} b(0) = a(0); other(a);`, [undefined, W]],
    ['an element and a slice', 'Tensor<E, L> a', 'if (a(0)) clear(a(_, 1));', [RW]],
    ['tensors as parameters', 'Tensor<E, L> a, Tensor<E, L> b', 'copy(a(_, 0), b(_, 0));', [R, W]],

    [
      'BlockLoad and BlockStore',
      XY,
      `using Load = cub::BlockLoad<float, 128, 4>; typedef cub::BlockStore<float, 128, 4> Store;
      __shared__ typename Load::TempStorage room; float items[4];
      Load(room).Load(x + 512, items, 9); Store().Store(y, items);`,
      [R, W],
    ],
    [
      'WarpLoad and WarpStore',
      XY,
      `float items[4]; cub::WarpLoad<float, 4> load; load.Load(x, items);
      cub::WarpStore<float, 4>().Store(y, items);`,
      [R, W],
    ],
    ['direct loads', XY, 'float v[4]; cub::LoadDirectStriped<128>(0, x, v); cub::StoreDirectBlocked(0, y, v);', [R, W]],
    ['a reduction', XY, 'y[0] = cub::BlockReduce<float, 128>().Sum(x[0]);', [R, W]],
    ['a scan in place', XY, 'float v = x[0]; cub::BlockScan<float, 128>().InclusiveSum(v, v); y[0] = v;', [R, W]],

    [
      'tensor maps',
      `${MAP} a, ${MAP} b`,
      `${TILE} cde::cp_async_bulk_tensor_2d_global_to_shared(s, &a, 0, 0, bar);
      cde::cp_async_bulk_tensor_2d_shared_to_global(&b, 0, 0, s);`,
      [R, W],
    ],
    [
      'tensor maps in cuda::ptx',
      `${MAP} a, const CUtensorMap* b, ${MAP} c`,
      `${TILE}
      ptx::cp_async_bulk_tensor(ptx::space_shared, ptx::space_global, ptx::cta_group_1, s, &a, at, &bar);
      ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, b, at, s);
      ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &c, at, s);`,
      [R, W, RW],
    ],
    [
      'bulk copies',
      XY,
      `${TILE} ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, s, x, 256, &bar);
      ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, y, s, 256);`,
      [R, W],
    ],
    [
      'cuda::memcpy_async',
      XY,
      `${TILE} cuda::memcpy_async(cg::this_thread_block(), s, x, 4, bar); cuda::memcpy_async(y, s, 4, bar);`,
      [R, W],
    ],
    [
      'a group’s memcpy_async',
      XY,
      `${TILE} auto all = cg::this_thread_block(); cg::memcpy_async(all, s, 4, x, 4); cg::memcpy_async(all, y, s, 4);`,
      [R, W],
    ],
    [
      'a tile’s shuffle',
      XY,
      'auto tile = cg::tiled_partition<32>(cg::this_thread_block()); y[0] = tile.shfl(x[0], 0);',
      [R, W],
    ],

    ['atomic loads and stores', XY, 'float v; __nv_atomic_load(x, &v, 0, 0); __nv_atomic_store(y, &v, 0, 0);', [R, W]],
    ['HIP’s atomic loads and stores', XY, '__hip_atomic_store(y, __hip_atomic_load(x, 0, 0), 0, 0);', [R, W]],
    ['rarer mathematics', `${XY}, int* q`, 'y[0] = erfinvf(x[0]) + normcdff(x[1]) + remquof(x[2], 2, q);', [R, W, W]],
  ])('%s', async (_, params, body, expected) => expect(await accessOf(params, body)).toEqual(expected));

  test('a tensor is followed into a helper', async () => {
    const helper = `template <class A, class B> __device__ void put(A const& from, B& to) { to(0) = from(0); }
template <class E, class L> __device__ void wipe(Tensor<E, L>& all) { clear(all(_, 0)); }`;
    expect(await accessOf(XY, `${TENSORS} put(a, b); wipe(b);`, helper)).toEqual([R, W]);
  });

  test('a tensor that owns its elements does not write its layout', async () => {
    const model = await read(
      'template <class L> __global__ void k(L shape) { auto t = cute::make_tensor<float>(shape); t(0) = 1; }',
    );
    expect(model.accessOf('k')).toEqual({shape: undefined});
  });

  test.each([
    [`${ACCESSOR} a`, 'auto row = a[0]; row[1] = 0;'],
    ['Tensor<E, L> a', 'Tensor column = a(_, 0); clear(column);'],
  ])('naming a row of %s does not read it', async (params, body) => expect(await accessOf(params, body)).toEqual([W]));
});

describe('features', () => {
  test.each([
    ['cub::BlockLoad<int, 128, 4> load;', []],
    ['cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_TRANSPOSE> load;', ['barrier']],
    ['cub::WarpLoad<int, 4> load;', []],
    ['cub::BlockShuffle<int, 128> shuffle;', ['barrier']],
    ['MMA_Atom<SM100_2x1x1_F32F32F32F32> atom;', []],
    ['MMA_Atom<SM80_16x8x16_F32F16F16F32_TN> atom;', ['tensor-core']],
    ['MMA_Atom<SM103_MXF4_ULTRA_SS_VS> atom;', ['tensor-core']],
    ['Copy_Atom<SM100_TMA_2SM_LOAD, float> atom;', ['async-copy']],
    ['cluster_sync();', ['barrier']],
    ['cutlass::arch::NamedBarrier::sync(128, 1);', ['barrier']],
    ['ptx::mbarrier_try_wait_parity(p, 0);', ['barrier']],
    ['__mbarrier_arrive(p);', ['barrier']],
    ['ptx::tcgen05_mma(kind, group, 0, 0, 0, 0, true);', ['tensor-core']],
    ['cuda::device::memcpy_async_tx(p, p, 16, bar);', ['async-copy']],
    ['cuda::std::atomic_fetch_add(p, 1);', ['atomic']],
    ['__builtin_amdgcn_ds_bpermute(0, 1);', ['warp']],
    ['NV_DISPATCH_TARGET(NV_PROVIDES_SM_90, (__syncwarp();), NV_IS_DEVICE, (__syncthreads();))', ['barrier', 'warp']],
  ])('%s', async (body, uses) => expect((await kernel('int* p', body)).symbol('k').uses ?? []).toEqual(uses));
});

describe('macros and attributes', () => {
  test.each([
    '__global__ void __block_size__((128, 1, 1)) k(int* a, int n) { a[threadIdx.x] = 0; }',
    '__global__ void k(int* a, int n) { CUDA_KERNEL_LOOP(i, 8) { a[i] = 0; } }',
    '__global__ void k(int* a, int n) { CUTE_STATIC_ASSERT_V(rank(n) == 1); CUTE_UNROLL for (int i = 0; i < 4; i++) a[threadIdx.x] = 0; }',
    '__global__ void k(int* a, int n) { HIP_DYNAMIC_SHARED(int, s) a[threadIdx.x] = s[0]; }',
  ])('%s', async (source) => {
    const model = await read(source);
    expect([model.accessOf('k'), model.symbol('k').axes]).toEqual([{a: W, n: 'unused'}, ['x']]);
  });

  test.each([
    ['THO_DISPATCH_V2(t, "k", AT_WRAP([&] { RUN }), AT_EXPAND(AT_FLOAT8_TYPES))', 'c10::Float8_e4m3fn'],
    ['AT_DISPATCH_QINT_TYPES(t, "k", [&] { RUN })', 'c10::quint8'],
    ['AT_DISPATCH_SWITCH(t, "k", AT_DISPATCH_CASE(torch::kFloat32, [&] { RUN }))', 'float'],
    [
      'AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND6(kHalf, kBool, kUInt16, kUInt32, kUInt64, kBFloat16, t, "k", [&] { RUN })',
      'c10::BFloat16',
    ],
  ])('%s', async (dispatch, type) => {
    const model = await read(`template <class T> __global__ void k() {}
void f(int t) { ${dispatch.replace('RUN', 'k<scalar_t><<<1, 1>>>();')}; }`);
    expect(JSON.stringify(model.instances)).toContain(type);
  });
});

describe('launches', () => {
  const SIZES = ['gridDimX = 4', 'gridDimY = 1', 'gridDimZ = 1', 'blockDimX = 32', 'blockDimY = 2', 'blockDimZ = 1']
    .map((field) => `c.${field};`)
    .join(' ');

  test.each([
    `CUlaunchConfig c = {}; ${SIZES} cuLaunchKernelEx(&c, fn, 0, 0);`,
    'HIP_LAUNCH_CONFIG c = {4, 1, 1, 32, 2, 1}; hipDrvLaunchKernelEx(&c, fn, 0, 0);',
    `CUDA_KERNEL_NODE_PARAMS c = {0}; c.func = fn; ${SIZES} cuGraphAddKernelNode(&node, graph, 0, 0, &c);`,
    'cudaKernelNodeParams c = {(void*) k, dim3(4), dim3(32, 2)}; cudaGraphKernelNodeSetParams(node, &c);',
    'hipFunction_t own; hipGetFuncBySymbol(&own, k); hipModuleLaunchKernel(own, 4, 1, 1, 32, 2, 1, 0, 0, 0, 0);',
    'cutlass::ClusterLaunchParams c = {dim3(4), dim3(32, 2), dim3(2)}; cutlass::launch_kernel_on_cluster(c, (void*) k);',
    'cutlass::launch_kernel_on_cluster({dim3(4), dim3(32, 2), dim3(2), 0}, (void*) k);',
    'cutlass::ClusterLauncher::launch(dim3(4), dim3(2), dim3(32, 2), 0, 0, (void*) k, nullptr);',
  ])('%s', async (code) => {
    const {launches} = await read(`extern "C" __global__ void k() {}
void f(CUmodule m) { CUfunction fn; cuModuleGetFunction(&fn, m, "k"); ${code} }`);
    expect(launches).toMatchObject([{kernel: 'a.cu#k', threadsPerBlock: 64}]);
  });

  test('Thrust’s plain functions, and algorithms over a list, run nothing on the GPU', async () => {
    const {symbols} = await read(`struct Less { __host__ __device__ bool operator()(int a, int b) { return a < b; } };
void f(int a, int b, std::list<int> all) { thrust::max(a, b, Less()); thrust::reduce(all.begin(), all.end(), 0, Less()); }`);
    expect(symbols.filter(({role}) => role === 'kernel')).toEqual([]);
  });
});

test.each([
  ['surf2Dwrite(tex2D<float>(image, 0, 0), out, 0, 0);', [R, W]],
  ['float v; surf2Dread(&v, out, 0, 0); surf2Dwrite(v + tex1Dfetch<float>(image, 0), out, 0, 0);', [R, RW]],
  ['tex3D<float>(image, 0, 0, 0); surf2Dread<float>(out, 0, 0);', [R, R]],
])('textures and surfaces have their access: %s', async (body, access) => {
  expect(await accessOf('cudaTextureObject_t image, cudaSurfaceObject_t out', body)).toEqual(access);
});

test.each([
  'DeviceSelect::If(storage, bytes, in, out, selected, count, Odd())',
  'DeviceScan::InclusiveScan(storage, bytes, in, out, Odd(), count)',
  'DeviceScan::ExclusiveScan(storage, bytes, in, out, Odd(), 0, count)',
])("a CUB algorithm's range is its number of items: %s", async (call) => {
  const {launches} = await read(`struct Odd { __device__ int operator()(int a) const { return a % 2; } };
void run(void* storage, size_t bytes, int* in, int* out, int* selected, int count) { cub::${call}; }`);
  expect(launches.map(({range}) => range)).toEqual(['count']);
});
