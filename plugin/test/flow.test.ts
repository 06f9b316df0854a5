import {describe, expect, test} from 'vitest';
import {read} from './read';

const KERNELS = '__global__ void a(float* p) {}\n__global__ void b(float* p) {}\n';
const TRITON = 'import triton\n@triton.jit\ndef k(p): pass\n';
const times = (count, write) => Array.from({length: count}, (_, i) => write(i));

describe('a kernel is followed', () => {
  test('through a field of an object that is not known', async () => {
    const {launched} = await read(`${KERNELS}struct Context { void (*scale)(float*); };
Context* contextOf(int device);
void load(Context* context) { context->scale = b; }
void run(float* p) { auto kernel = contextOf(0)->scale; kernel<<<1, 1>>>(p); }`);
    expect(launched).toEqual(['b:2']);
  });

  test('through the standard library under `using namespace std`', async () => {
    const {launched} = await read(`${KERNELS}using namespace std;
struct Step { CUfunction f; Step(CUfunction f) : f(f) {} void run() { cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0); } };
shared_ptr<Step> find(CUmodule m, const string& name) {
  CUfunction f;
  cuModuleGetFunction(&f, m, name.c_str());
  return shared_ptr<Step>(new Step(f));
}
void run(CUmodule m) { find(m, "a")->run(); }`);
    expect(launched).toEqual(['a:1']);
  });

  test('into a function that was walked before the kernel was stored', async () => {
    const {launched} = await read(`${KERNELS}void (*chosen)(float*);
auto current() { return chosen; }
void run(float* p) { current()<<<1, 1>>>(p); }
void setUp() { chosen = a; }`);
    expect(launched).toEqual(['a:1']);
  });

  test('through a table of 300, with each variant', async () => {
    const {launches, instances} = await read(`template <int N> __global__ void k(float* p) {}
static void (*const table[])(float*) = {${times(300, (i) => `k<${i}>`)}};
void run(float* p, int n) { table[n]<<<1, 32>>>(p); }`);
    expect([launches.length, instances.length]).toEqual([1, 300]);
  });

  test('through 300 modules that are imported with a star', async () => {
    const {launches} = await read({
      ...Object.fromEntries(times(300, (i) => [`models/m${i}.py`, TRITON.replace('def k', `def k${i}`)])),
      'models/__init__.py': times(300, (i) => `from .m${i} import *`).join('\n'),
      'run.py': 'from models import k0, k299\ndef run(p):\n    k0[(1,)](p)\n    k299[(1,)](p)\n',
    });
    expect(launches).toHaveLength(2);
  });

  test('through a call with many large arguments', async () => {
    const args = times(12, (i) => `(n * ${i + 2} + n // 3) * (n - ${i + 1})`);
    const {launches} = await read({
      'a.py': `import cutlass.cute as cute\n@cute.kernel\ndef k(*args): pass\n@cute.jit\ndef run(n):\n    k(${args}).launch(grid=[n, 1, 1])\n`,
    });
    expect(launches).toMatchObject([{grid: '[n, 1, 1]'}]);
  });
});

test('2,048 variants are all listed, or the kernel says that they are not', async () => {
  const flags = [...'ABCDEFGHIJK'];
  const {instances, symbol} =
    await read(`#define PICK(X, NAME, ...) [&] { if (X) { constexpr bool NAME = true; return __VA_ARGS__(); } else { constexpr bool NAME = false; return __VA_ARGS__(); } }()
template <${flags.map((flag) => `bool ${flag}`)}> __global__ void k() {}
void run(bool* on) { ${flags.map((flag) => `PICK(*on++, ${flag}, [&] {`).join('')} k<${flags}><<<1, 32>>>(); ${'});'.repeat(11)} }`);
  expect(instances.length === 2048 || symbol('k').incomplete?.instances !== undefined).toBe(true);
});

test('settings that are made under one `#if` reach the launch under it', async () => {
  const {launches} = await read(`${KERNELS}void run(float* p) {
#if NEW_API
  cudaLaunchConfig_t config;
  config.gridDim = 4;
  config.blockDim = 64;
  cudaLaunchKernelEx(&config, a, p);
#endif
}`);
  expect(launches).toMatchObject([{grid: '4', threadsPerBlock: 64}]);
});

test('a module in a field runs its own `forward`', async () => {
  const {callsOf} = await read({
    'a.py': `${TRITON}class Gate:
    def forward(self, x): k[(1,)](x)
class Layer:
    def __init__(self): self.gate = Gate()
    def forward(self, x): self.gate(x)`,
  });
  expect(callsOf('Layer.forward')).toEqual(['Gate.forward:5']);
});

test('an op that a variable template wraps leads to the function inside', async () => {
  const {symbols} = await read(`${KERNELS}void dim(float* p) { a<<<1, 1>>>(p); }
template <auto F> struct Wrapper { static void call(float* p) { F(p); } };
template <auto F> constexpr auto wrapped = &Wrapper<F>::call;
PYBIND11_MODULE(photo, m) { m.def("dim", wrapped<&dim>); }`);
  expect(symbols.find(({op}) => op).op.implementations).toEqual([{symbol: 'a.cu#dim'}]);
});

test.each([
  [
    'an object that converts to shared memory',
    'template <class T> struct Shared { __device__ operator T*() { extern __shared__ int s[]; return (T*) s; } };',
    'T* tile = Shared<T>(); tile[0] = in[0]; tile[1] += 1;',
  ],
  [
    'a local array in a loop',
    '',
    'T tile[4][4]; for (int i = 0; i < 4; i++) { tile[i][0] = in[i]; tile[i][1] += in[0]; }',
  ],
  [
    'assembly that takes it as a pointer to const',
    'template <class T> __device__ void fetch(const T* from) { asm("prefetch.global.L1 [%0];" :: "l"(from)); }',
    'fetch(in + 4);',
  ],
])('an array that goes to %s is only read', async (_, helper, body) => {
  const {accessOf} = await read(`${helper}\ntemplate <class T> __global__ void k(T* in) { ${body} }`);
  expect(accessOf('k')).toEqual({in: 'read'});
});

test('a Python variable that only a loop sets holds its kernel after the loop', async () => {
  const {launched} = await read({
    'a.py': `${TRITON}def run(p, sizes):\n    for size in sizes:\n        last = k\n    last[(1,)](p)\n`,
  });
  expect(launched).toEqual(['k:3']);
});

test('a change to a copy of a struct is no write to the original', async () => {
  const {accessOf} = await read(`struct Box { int low[3]; __device__ void shift(int axis) { low[axis] += 1; } };
__global__ void k(Box* boxes, int* out) { Box copy = boxes[0]; copy.shift(0); out[0] = copy.low[1]; }`);
  expect(accessOf('k')).toEqual({boxes: 'read', out: 'write'});
});

test('both branches of NV_IF_TARGET are read', async () => {
  const {symbol} = await read(
    '__global__ void k(int* p) { NV_IF_TARGET(NV_PROVIDES_SM_70, (atomicAdd(p, 1);), (__syncthreads();)) }',
  );
  expect(symbol('k')).toMatchObject({uses: ['barrier', 'atomic']});
  expect(symbol('k').incomplete).toBeUndefined();
});

test('an `else` that runs on into another branch of an `#if` hides no launch', async () => {
  const {launched} = await read(`${KERNELS}void run(float* p, bool round) {
#if DIM == 1
  if (round) { a<<<1, 1>>>(p); } else
#elif DIM == 2
  if (round) { b<<<1, 1>>>(p); } else
#endif
  {}
}`);
  expect(launched).toEqual(['a:1', 'b:2']);
});

test('a block size keeps its value in a type from outside the project', async () => {
  const {launches} = await read(`${KERNELS}void run(float* p) { index_type threads = 256; a<<<1, threads>>>(p); }`);
  expect(launches).toMatchObject([{threadsPerBlock: 256}]);
});

describe('variants', () => {
  const argumentsIn = ({instances}) => instances.map((instance) => instance.arguments);

  test('come through a dispatcher that passes a pack of types to a generic lambda', async () => {
    const model = await read(`template <int N> __global__ void k() {}
template <int... Sizes> struct OneOf { int value; };
template <class... Types, class F> void invoke(F&& f) { f.template operator()<Types...>(); }
template <int... Sizes, class... Rest> void choose(OneOf<Sizes...> size, Rest&&... rest) {
  ((size.value == Sizes ? invoke<std::integral_constant<int, Sizes>>(rest...) : void()), ...);
}
template <class... Args> void dispatch(Args&&... args) { choose(std::forward<Args>(args)...); }
void run(int n) { dispatch(OneOf<2, 4>{n}, [&]<class Size>() { k<Size::value><<<1, 1>>>(); }); }`);
    expect(argumentsIn(model)).toEqual(['2', '4']);
  });

  test('come from the methods that an instantiated class defines outside itself', async () => {
    const model = await read(`template <class T> __global__ void k() {}
template <class T = void> struct Camera;
template <> struct Camera<> {};
template <class T> struct Camera : Camera<> { void run(); };
template <class T> void Camera<T>::run() { k<T><<<1, 1>>>(); }
template struct Camera<float>;`);
    expect(argumentsIn(model)).toEqual(['float']);
  });

  test('that the model leaves out, since an argument is open, are a gap', async () => {
    const model = await read(
      'template <class T, int N> __global__ void k() {}\ntemplate <class T> void run() { k<T, 4><<<1, 1>>>(); }',
    );
    expect(model.instances).toEqual([]);
    expect(model.symbol('k').incomplete.instances).toContain('a.cu:2');
  });
});

test('an element that `decltype(auto)` returns is written where it lies', async () => {
  const {symbol} =
    await read(`struct View { float* data; __device__ decltype(auto) operator()(int i) const { return data[i]; } };
__global__ void k(View out) { out(0) = 1; }`);
  expect(symbol('k').params[0].fields).toEqual([{name: 'data', access: 'write'}]);
});
