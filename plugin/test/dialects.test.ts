import {describe, expect, test} from 'vitest';
import {projectOf, read} from './read';
import {siteOf} from './site';

const firstKernelOf = async (files) =>
  [...(await siteOf(await projectOf(files))).pages.values()].find((page) => page.source && page.kernels.length > 0)
    .kernels[0];

describe('Triton', () => {
  const triton = (code) => ({'a.py': `import triton\nimport triton.language as tl\n${code}`});

  test('a jit function is a device function only if others use it and nothing launches or tunes it', async () => {
    const {symbols} = await read(
      triton(`
@triton.jit
def helper(): pass
@triton.jit
def launched(): pass
@triton.autotune(configs=[], key=[])
@triton.jit
def tuned(): pass
@triton.jit
def outer(): helper(); launched(); tuned()
def run(): launched[(1,)]()`),
    );
    expect(symbols.map(({role}) => role)).toEqual(['device', 'kernel', 'kernel', 'kernel', 'host']);
  });

  test('a wrapper may launch from a nested function, and take its kernel by keyword', async () => {
    const {launched} = await read(
      triton(`
@triton.jit
def k(): pass
def in_chunks(grid, kernel):
    def step(): kernel[grid]()
    step()
def run(): in_chunks((4,), kernel=k)`),
    );
    expect(launched).toEqual(['k:5']);
  });

  test('loads and stores give access, and program_id the axes', async () => {
    const model = await read(
      triton(`
@triton.jit
def k(x, y, z, tile, total, idle, stride, N: tl.constexpr):
    offsets = tl.program_id(axis=1) * stride + tl.arange(0, N)
    y += stride
    v = tl.load(x + offsets, mask=offsets < stride, other=stride)
    tl.store(offsets + y, v + tl.load(y + offsets))
    tl.store((z + offsets)[:, None], v)
    block = tl.make_block_ptr(tile, (stride,), (1,), (0,), (N,), (0,))
    tl.store(tl.advance(block, (N,)), v)
    tl.atomic_add(total, tl.sum(v))`),
    );
    expect(model.accessOf('k')).toEqual({
      x: 'read',
      y: 'read-write',
      z: 'write',
      tile: 'write',
      total: 'read-write',
      idle: 'unused',
      stride: undefined,
      N: undefined,
    });
    expect(model.symbol('k')).toMatchObject({axes: ['y'], uses: ['atomic'], sharedBytes: undefined});
  });

  test('the page shows the configurations, the grid function and the warps', async () => {
    const files = triton(`
CONFIGS = [triton.Config({"B": b, "C": 1 << 4}, num_stages=2) for b in [64, 128]]
@triton.autotune(configs=CONFIGS, key=["n"])
@triton.jit
def k(n, B: tl.constexpr): pass
def run(n):
    def grid(meta): return (n // meta["B"],)
    k[grid](n, num_warps=8)`);
    const {tuning, launches} = (await firstKernelOf(files)).kernel;
    expect(tuning).toEqual({
      keys: ['n'],
      columns: ['B', 'C', 'num_stages'],
      rows: [['each of 64, 128', '1 << 4', '2']],
    });
    expect(launches).toMatchObject([
      {
        settings: [
          ['Grid', {text: 'lambda meta: (n // meta["B"],)'}],
          ['num_warps', {text: '8'}],
        ],
      },
    ]);
    expect((await read(files)).launches[0].threadsPerBlock).toBeUndefined();
  });
});

test('numba-dpex decorators work as calls, also through variables', async () => {
  const model = await read({
    'a.py': `import numba_dpex as dpex
def half(v): return v / 2
def cool(item, a): a[item.get_id(1)] = on_device(1)
on_device = dpex.device_func(debug=True)(half)
typed = dpex.kernel((item_type, array_type))
compiled = typed(cool)`,
    'b.py':
      'from numba_dpex import Range, call_kernel_async\nfrom a import compiled\ndef run(a): call_kernel_async(compiled, Range(8, 8), (), a)',
  });
  expect([model.symbol('half').role, model.symbol('cool').axes, model.callsOf('cool')]).toEqual([
    'device',
    ['y'],
    ['half:2'],
  ]);
  expect(model.launches).toMatchObject([{file: 'b.py', grid: 'Range(8, 8)'}]);
});

test('an OpenCL kernel is launched through a field and a wrapper, and its Metal namesake is not', async () => {
  const model = await read({
    'k.cl':
      'constant int N = 8;\nkernel void norm(global float* x, local float* sum) { local float t[N]; local float* p = t; x[get_global_id(1)] = 0; barrier(0); }\nkernel void other() {}',
    'k.metal': 'kernel void norm() {}',
    'host.cpp': `struct Context { cl_kernel norm_handle, other_handle;
  void enqueue(cl_kernel k, size_t* global, size_t* local) { clEnqueueNDRangeKernel(queue, k, 2, 0, global, local, 0, 0, 0); } };
void load(Context* c) { check((c->norm_handle = clCreateKernel(p, "norm", &e), e)); c->other_handle = clCreateKernel(p, "other", 0); }
void run(Context* c) { size_t all[] = {64, 64}, group[] = {8, 4}; cl_kernel k = c->norm_handle; c->enqueue(k, all, group); }`,
  });
  expect(model.launches).toMatchObject([{kernel: 'k.cl#norm', from: 'host.cpp#run', grid: 'all', threadsPerBlock: 32}]);
  expect(model.symbol('norm')).toMatchObject({
    axes: ['y'],
    uses: ['barrier'],
    sharedBytes: 32,
    params: [{type: 'global float*', access: 'write'}, {access: 'unused'}],
  });
});

describe('SYCL', () => {
  test('lambdas are kernels, named by the launch or the function around them, and what they reach is device code', async () => {
    const model = await read({
      'a.cpp': `#include <sycl/sycl.hpp>
float twice(float x) { return 2 * x; }
float both(float x) { return x; }
/// Fills a vector.
void fill(sycl::queue& q, float* out, const float* in, int n) {
  q.parallel_for(sycl::nd_range<1>(n, 64), [=](sycl::nd_item<1> it) { out[it.get_global_id(0)] = twice(both(in[0])); });
  q.single_task<class finish>([=] { out[0] = 0; });
}
void run(sycl::queue& q) { both(1); fill(q, 0, 0, 1); }`,
    });
    expect(model.symbols.map(({id, role}) => `${id} ${role}`)).toEqual([
      'a.cpp#twice device',
      'a.cpp#both host-device',
      'a.cpp#fill host',
      'a.cpp#fill-kernel kernel',
      'a.cpp#finish-kernel kernel',
      'a.cpp#run host',
    ]);
    expect(model.symbols[3]).toMatchObject({
      doc: {text: 'Fills a vector.'},
      axes: ['x'],
      params: [{name: 'it'}, {name: 'out', access: 'write'}, {name: 'in', access: 'read'}],
    });
    expect(model.launches).toMatchObject([
      {from: 'a.cpp#fill', grid: 'n', threadsPerBlock: 64},
      {kernel: 'a.cpp#finish-kernel'},
    ]);
    expect(model.calls.map(({from, to}) => `${from} ${to}`.replaceAll('a.cpp#', ''))).toEqual([
      'fill-kernel both',
      'fill-kernel twice',
      'run both',
      'run fill',
    ]);
  });

  test('so are a function object and a lambda in a variable', async () => {
    const {launched} = await read({
      'a.cpp': `struct Fill { void operator()(sycl::id<1> i) const {} };
void run(sycl::queue q) {
  auto body = [=](sycl::id<1> i) {};
  q.parallel_for(8, body);
  q.parallel_for(8, Fill{});
}`,
    });
    expect(launched).toEqual(['run:3', 'Fill::operator():1']);
  });
});

test('Metal kernels have their bindings, threadgroup memory and host names', async () => {
  const files = {
    'a.metal': `template <typename T> [[kernel]] void sum(device T* out [[buffer(3)]], threadgroup float* more [[threadgroup(0)]], uint2 at [[thread_position_in_grid]]) {
  threadgroup float tile[32];
  out[at.y] = simd_sum(tile[0]);
}
template [[host_name("sum_f32")]] kernel sum_t sum<float>;`,
  };
  expect((await read(files)).symbols).toMatchObject([
    {role: 'kernel', aliases: ['sum_f32'], axes: ['y'], uses: ['warp'], sharedBytes: 128},
  ]);
  const {signature, kernel} = await firstKernelOf(files);
  expect(signature.join('')).toContain('device T* out [[buffer(3)]]');
  expect(kernel.memory.map(({space, text}) => `${space} ${text}`)).toEqual([
    'dynamic threadgroup more',
    'threadgroup tile',
  ]);
  const {reference} = await projectOf(files);
  expect(reference.symbols[0].kernel.example).toMatch(/"sum_f32"[^]*setBuffer\(out, 0, 3\)/);
});

test.each([
  [
    'an OpenCL array whose size is a product',
    {'a.cl': 'kernel void k() { local float t[8 * 8]; }'},
    {sharedBytes: 256},
  ],
  [
    'an OpenCL atomic load',
    {'a.cl': 'kernel void k(global int* f, global int* o) { o[0] = atomic_load(f); }'},
    {params: [{access: 'read'}, {access: 'write'}]},
  ],
  [
    'a SYCL index of any type',
    {'a.cpp': 'void f(sycl::queue q, int* o) { q.parallel_for<class k>(r, [=](auto i) { o[i[0] * 8 + i[1]] = 1; }); }'},
    {axes: ['x', 'y'], params: [{access: undefined}, {access: 'write'}]},
  ],
  [
    'a SYCL local accessor',
    {
      'a.cpp':
        'void f(sycl::handler h) { sycl::local_accessor<float> t(64, h); h.single_task<class k>([=] { t[0] = 1; }); }',
    },
    {sharedBytes: undefined},
  ],
  [
    'Triton numbers beside pointers',
    {
      'a.py':
        'import triton, triton.language as tl\n@triton.jit\ndef k(y, m, start):\n  r = m + tl.arange(0, 8)\n  offs = start + tl.arange(0, 8)\n  tl.store(y + r[:, None], 0)\n  tl.store(offs + y, 0)',
    },
    {params: [{access: 'write'}, {access: undefined}, {access: undefined}]},
  ],
])('the facts of %s', async (_, files, facts) => {
  expect((await read(files)).symbol('k')).toMatchObject(facts);
});

test('an OpenCL launch takes one kernel of an array, and as many extents as it has dimensions', async () => {
  const {launches} = await read({
    'a.cl': 'kernel void a() {}\nkernel void b() {}',
    'host.c':
      'void run() { cl_kernel k[2]; size_t l[] = {16, 16};\nk[0] = clCreateKernel(p, "a", 0); k[1] = clCreateKernel(p, "b", 0);\nclEnqueueNDRangeKernel(q, k[1], 1, 0, g, l, 0, 0, 0); }',
  });
  expect(launches).toMatchObject([{kernel: 'a.cl#b', threadsPerBlock: 16}]);
});

test('wrap_triton passes its kernel on', async () => {
  const {launched} = await read({
    'a.py':
      'import triton\nfrom torch.library import wrap_triton\n@triton.jit\ndef k(): pass\ndef run(): wrap_triton(k)[(2,)]()',
  });
  expect(launched).toEqual(['k:4']);
});

test('a SYCL function object is a kernel through a wrapper, and with no launch in sight', async () => {
  const model = await read({
    'a.cpp': `struct Fill { void operator()(sycl::nd_item<1> i) const {} };
struct Idle { void operator()(sycl::nd_item<1> i) const {} };
template <class K> void submit(sycl::nd_range<1> range, K kernel) { queue.parallel_for<K>(range, kernel); }
void run() { Fill fill; submit(sycl::nd_range<1>(256, 64), fill); }`,
  });
  expect(model.launches).toMatchObject([{kernel: 'a.cpp#fill-operator-call', from: 'a.cpp#run', threadsPerBlock: 64}]);
  expect(model.symbol('Idle::operator()').role).toBe('kernel');
});

test('HIP is told by its runtime, and a header by the files that include it', async () => {
  const {files} = await read({
    'a.cpp': '#include <hip/hip_runtime.h>\n#include "b.h"\n__global__ void k() {}',
    'b.h': '__device__ void f() {}',
    'c.cpp': 'int main() {}',
  });
  expect(files.map(({dialect, url}) => [dialect, url])).toEqual([
    ['hip', '/kernels/a-cpp'],
    ['hip', '/kernels/b-h'],
    ['cpp', undefined],
  ]);
});
