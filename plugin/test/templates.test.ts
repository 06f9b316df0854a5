import {describe, expect, test} from 'vitest';
import {read} from './read';
import {entryOf} from './site';

const argumentsIn = ({instances}) => instances.map((instance) => instance.arguments).sort();

const PICK =
  '#define PICK(flag, B, ...) [&] { if (flag) { constexpr bool B = true; return __VA_ARGS__(); } else { constexpr bool B = false; return __VA_ARGS__(); } }()\n';

describe('the instances of a kernel', () => {
  test('come from written, defaulted and deduced arguments, ladders, pointers and explicit instantiations', async () => {
    const model = await read(`
using Index = unsigned;
constexpr int twice(int n) { if (n > 64) return n; return 2 * n; }
template <class T, int N = sizeof(T) * 8> __global__ void k(const T* a) {}
template __global__ void k<char, 1>(const char*);
template <class T> struct Runner { void run(T* a) { k<<<1, 1>>>(a); } };
template class Runner<short>;
void run(Index* a, float* b, int n) {
  switch (n) {
    case 0: { constexpr int N = 4; k<Index, twice(N)><<<1, 1>>>(a); break; }
    case 1: { constexpr int N = 128; k<Index, twice(N)><<<1, 1>>>(a); break; }
  }
  auto kernel = &k<float, (3 > 2 ? 5 : 6)>;
  kernel<<<1, 1>>>(b);
}`);
    expect(argumentsIn(model)).toEqual(['char, 1', 'float, 5', 'short, 16', 'unsigned int, 128', 'unsigned int, 8']);
  });

  test('of a dispatch macro keep its names together, and each has its own block size', async () => {
    const {instances, launches} = await read(`${PICK}
#define BY_WIDTH(n, ...) if (n == 1) { using T = float; constexpr int N = 32; __VA_ARGS__ } else { using T = double; constexpr int N = 64; __VA_ARGS__ }
template <class T, int N, bool B> __global__ void k() {}
void run(int n) {
  BY_WIDTH(n, { PICK(n, B, [&] { if constexpr (N == 32 || B) k<T, N, B><<<1, 2 * N>>>(); }); })
}`);
    expect(instances.map((instance) => `${instance.arguments}: ${instance.threadsPerBlock}`).sort()).toEqual([
      'double, 64, true: 128',
      'float, 32, false: 64',
      'float, 32, true: 64',
    ]);
    expect(launches.map(({threadsPerBlock}) => threadsPerBlock)).toEqual([undefined]);
  });

  test('have the types of PyTorch’s dispatch macros', async () => {
    const model = await read(`
template <class T> __global__ void k(T* a) {}
void run(at::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::ScalarType::BFloat16, x.scalar_type(), "k", ([&] {
    k<scalar_t><<<1, 1>>>(x.data_ptr<scalar_t>());
  }));
}`);
    expect(argumentsIn(model)).toEqual(['c10::BFloat16', 'c10::Half', 'double', 'float']);
  });

  test('are not invented where an argument or a condition is not known', async () => {
    const files = `
template <int N> __global__ void k() {}
template <int N> void open() { k<N><<<1, 1>>>(); }
void run() {
  [&]<int M>() { k<M><<<1, 1>>>(); }.template operator()<1>();
  if constexpr (other::Traits<float>::value) k<2><<<1, 1>>>();
  k<3><<<1, 1>>>();
}`;
    expect(argumentsIn(await read(files))).toEqual(['1', '3']);
    expect((await entryOf(files, 'k')).kernel.variants).toMatchObject({count: 2, isPartial: true});
  });

  test.each([
    ['a recursive template', 'template <int N> void run() { k<N><<<1, 1>>>(); run<N + 1>(); }\nvoid f() { run<0>(); }'],
    [
      'a dispatch tree with millions of leaves',
      `${PICK}void f(bool* x) { ${Array.from({length: 24}, (_, i) => `PICK(x[${i}], B${i}, [&] { `).join('')}
        k<B0 + 2 * B23><<<1, 1>>>(); ${'});'.repeat(24)} }`,
    ],
  ])('of %s stop, and the page says so', async (_, code) => {
    const {kernel, gaps} = await entryOf(`template <int N> __global__ void k() {}\n${code}`, 'k');
    expect(kernel.variants.isPartial).toBe(true);
    expect(gaps).toMatchObject([{lacks: 'It may have more variants', at: {href: expect.stringContaining('#L')}}]);
  });

  test('are a column for each argument that varies, also inside a traits class', async () => {
    const {kernel} = await entryOf(
      `template <int Rows, class T> struct Traits { static constexpr int kThreads = Rows * 2; using Cell = T; };
template <class Shape, bool Fast> __global__ void k() { __shared__ typename Shape::Cell row[Shape::kThreads]; }
template <class Shape> void run() { k<Shape, true><<<1, Shape::kThreads>>>(); }
void f() { run<Traits<64, float>>(); run<Traits<8, float>>(); }`,
      'k',
    );
    expect(kernel.variants.columns.map(({title, values}) => `${title}: ${values.map(({text}) => text)}`)).toEqual([
      'Shape: Traits<…>',
      'Rows: 8,64',
      'T: float',
      'Fast: true',
      'Threads: 16,128',
      'Shared bytes: 64,512',
      'Launcher: f',
    ]);
  });
});

describe('within an instance', () => {
  test('if constexpr, conditional, is_same and enable_if choose the code', async () => {
    const {instances} = await read(`
struct Loud { static __device__ void say() { printf("!"); } };
struct Quiet { static __device__ void say() {} };
template <class T, std::enable_if_t<sizeof(T) == 4, int> = 0> __device__ void add(T* to) { atomicAdd(to, 1); }
template <class T, std::enable_if_t<sizeof(T) != 4, int> = 0> __device__ void add(T* to) { *to += 1; }
template <class T> __global__ void k(T* a) {
  using Voice = typename std::conditional<std::is_same_v<T, float>, Loud, Quiet>::type;
  Voice::say();
  add(a);
  if constexpr (std::is_same<T, double>::value) __syncthreads();
}
void run(float* a, double* b) { k<<<1, 1>>>(a); k<<<1, 1>>>(b); }`);
    expect(instances).toMatchObject([
      {arguments: 'float', uses: ['atomic', 'printf']},
      {arguments: 'double', uses: ['barrier']},
    ]);
  });

  test('a plain kernel has the features of the instance that it calls, and of no other', async () => {
    const model = await read(`
__device__ void wait() { __syncthreads(); }
__device__ void rest() {}
template <void (*Step)()> __device__ void apply() { Step(); }
__global__ void waits() { apply<wait>(); }
__global__ void rests() { apply<rest>(); }`);
    expect(['waits', 'rests'].map((name) => model.symbol(name).uses)).toEqual([['barrier'], []]);
    expect(model.callsOf('apply')).toEqual(['wait:2', 'rest:3']);
  });

  test('a call that depends on a parameter says so, with what the project passes', async () => {
    const {openCalls} = await entryOf(
      `struct Fast { __device__ void operator()(float*) {} };
template <class Mma> __global__ void k(float* a) { Mma mma; mma(a); a[0] = 1; }
void run(float* a) { k<Fast><<<1, 1>>>(a); }`,
      'k',
    );
    expect(openCalls).toMatchObject([{param: 'Mma', names: ['Mma::operator()'], passed: {links: [{text: 'Fast'}]}}]);
  });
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

test('2,048 variants are all listed, or the kernel says that they are not', async () => {
  const flags = [...'ABCDEFGHIJK'];
  const {instances, symbol} =
    await read(`#define PICK(X, NAME, ...) [&] { if (X) { constexpr bool NAME = true; return __VA_ARGS__(); } else { constexpr bool NAME = false; return __VA_ARGS__(); } }()
template <${flags.map((flag) => `bool ${flag}`)}> __global__ void k() {}
void run(bool* on) { ${flags.map((flag) => `PICK(*on++, ${flag}, [&] {`).join('')} k<${flags}><<<1, 32>>>(); ${'});'.repeat(11)} }`);
  expect(instances.length === 2048 || symbol('k').incomplete?.instances !== undefined).toBe(true);
});

test("what a library's function gives is of no known type", async () => {
  const model = await read(`
      template <class S> __global__ void k(S s) {}
      void run(float* p) { k<<<1, 32>>>(lib::shrink(p)); }`);
  expect(model.instances).toEqual([]);
  expect(model.symbol('k').incomplete.instances).toContain('not known');
});

test('a class whose method is one step of a kernel is no kernel', async () => {
  const {symbols} = await read(`struct Norm { __device__ static void apply(float* row) { row[threadIdx.x] *= 2; } };
__device__ float* rows;
template <class T> __global__ void each() { T::apply(rows + blockIdx.x * 128); }
void run() { each<Norm><<<4, 32>>>(); }`);
  expect(symbols.filter(({role}) => role === 'kernel').map(({name}) => name)).toEqual(['each']);
});
