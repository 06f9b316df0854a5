import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, KERNELS, runsOf} from './explain';

describe('in C', () => {
  const LAYERS = `struct Layer { void (*forward)(); }; struct Net { Layer* layers; };
    void first() { a<<<1,1>>>(); } void idle() {}
    Layer make() { Layer layer; layer.forward = first; return layer; }`;

  test.each([
    ['void run(Layer layer) { layer.forward(); }', ['a when …']],
    ['void run(Net net) { net.layers[0].forward(); }', ['a when …']],
    ['void step(Layer l) { l.forward(); } void run() { Layer l; l.forward = idle; step(l); b<<<1,1>>>(); }', ['b']],
  ])('a call through a field: %s', async (code, runs) => expect(await runsOf(`${LAYERS}\n${code}`)).toEqual(runs));

  test('a function whose header lies outside the folder', async () => {
    const ask = await askerOf({
      'net.c': '#include "api.h"\nvoid run(int n) { fill(n); }',
      'fill.cu': `#include "api.h"\n${KERNELS}\nextern "C" void fill(int n) { a<<<1,1>>>(); }`,
    });
    expect(ask('run').runs).toEqual(['a']);
  });
});

describe("the project's own function is followed, though a library has one of its name", () => {
  const NAMES =
    'dispatch enqueueTask enqueueNDRangeKernel newFunction newComputePipelineState setComputePipelineState def_all';

  test.each(NAMES.split(' '))('%s', async (name) => {
    const code = `namespace own { template <class F> void ${name}(int n, F f) { f(); } }
      struct Pool { void ${name}(int n) { b<<<n, 1>>>(); } };
      struct Tools { static void ${name}(int n) { c<<<n, 1>>>(); } };
      void run(Pool& pool, int n) { own::${name}(n, [] { a<<<1, 1>>>(); }); pool.${name}(n); Tools::${name}(n); }`;
    expect(await runsOf(code)).toEqual(['a', 'b', 'c']);
  });

  test('max', async () => {
    const code = 'void max(float* p, int n) { a<<<n, 1>>>(); }\nvoid run(float* p, int n) { max(p, n); }';
    expect(await runsOf(code)).toEqual(['a']);
  });
});

describe('one trait may say different things of two types', () => {
  const OWN =
    'template <class T> struct own : std::false_type {}; template <class T> struct own<T*> : std::true_type {};';

  test.each(['own<X>::value', 'lib::fast<X>::value', 'lib::fast_v<X>'])('%s', async (trait) => {
    const of = (type) => trait.replace('X', type);
    const run = (body) =>
      runsOf(`${OWN}
        template <class T> void inner(T) { if constexpr (!${of('T')}) a<<<1,1>>>(); }
        template <class T, class U> void outer(T, U u) { ${body} }
        void run() { outer(lib::one(), lib::other()); }`);
    expect(await run(`if constexpr (${of('T')} && !${of('U')}) a<<<1,1>>>();`)).toEqual([
      `a when ${of('T')} and not ${of('U')}`,
    ]);
    expect(await run(`if constexpr (${of('T')}) inner(u);`)).toEqual([`a when ${of('T')} and not ${of('T')}′`]);
  });
});

test('a prototype stands for the definition of each back end, whether or not that includes it', async () => {
  const {json} = await explainRun({
    'f.h': 'void f();',
    'f.cu': `${KERNELS}\nvoid f() { a<<<1, 1>>>(); }`,
    'g.cpp': '#include <sycl/sycl.hpp>\n#include "f.h"\nvoid f() { sycl::queue q; q.single_task([=] {}); }',
    'run.cpp': '#include "f.h"\nvoid run() { f(); }',
  });
  expect(json.runs).toHaveLength(2);
});

test('a method is called even if none of its overloads seems to take the arguments', async () => {
  const code = `${KERNELS}\nstruct A {}; struct B {};
    struct Net { void back(A x, int n) { a<<<1, 1>>>(); } void back(A x) { b<<<1, 1>>>(); } };
    void run(Net net, B x) { net.back(x, 1); }`;
  expect((await explainRun(code)).runs).toEqual(['a']);
});

test("a long header of another library is not followed for names that it shares with the project's launchers", async () => {
  const files = {
    'json.hpp': `${'\n'.repeat(4000)}template <class F> void each(F f) { f(); }\ninline void parse() { throw "bad"; }`,
    'a.cu': `#include "json.hpp"\n${KERNELS}\nvoid run(int n) { if (n) parse(); each([] { a<<<1, 1>>>(); }); }`,
  };
  expect((await explainRun(files)).json).toMatchObject({runs: [{name: 'a'}], refusals: []});
});

test("a call of one of CUB's dispatch classes is a leaf", async () => {
  const ask = await askerOf(`__global__ void k() {}
void run(void* t, size_t n) { using Sort = cub::DispatchRadixSort<false, int, int, int>; k<<<1,1>>>(); Sort::Dispatch(t, n); }`);
  expect(ask('run').json.runs.map(({library}) => library)).toEqual([undefined, 'CUB']);
});

test('overloads that differ in a type from outside the project are told apart', async () => {
  const ask = await askerOf(`template <int N> __global__ void k(const c10::complex<at::Half>* x) {}
template <int N> __global__ void k(const c10::complex<at::BFloat16>* x) {}
void run(c10::complex<at::BFloat16>* x) { k<4><<<1,1>>>(x); }`);
  expect(ask('run').runs).toEqual(['k<4>']);
});

test('a virtual call with many overrides runs the kernel of any', async () => {
  const heirs = Array.from(
    {length: 12},
    (_, i) => `struct Heir${i} : Base { void go() override { k<${i}><<<1,1>>>(); } };`,
  );
  const ask = await askerOf(`template <int N> __global__ void k() {}
struct Base { virtual void go() = 0; }; ${heirs.join(' ')} void run(Base* any) { any->go(); }`);
  expect(ask('run').runs).toHaveLength(12);
});

test('a kernel that is stored deep in an object reaches its launch', async () => {
  const ask = await askerOf(`__global__ void k() {}
struct Inner { void (*kernel)(); }; struct Middle { Inner* inner; }; struct Outer { Middle* middle; };
void choose(Outer* outer) { outer->middle->inner->kernel = k; }
void run(Outer* outer) { choose(outer); outer->middle->inner->kernel<<<1,1>>>(); }`);
  expect(ask('run').runs).toEqual(['k']);
});

test("a specialization chooses a library's call, and a query of its size through a wrapper runs nothing", async () => {
  const ask = await askerOf(`struct Inclusive {};
template <class T> struct Sum { static void go(void* t, size_t& n) { cub::DeviceScan::ExclusiveSum(t, n); } };
template <> struct Sum<Inclusive> { static void go(void* t, size_t& n) { cub::DeviceScan::InclusiveSum(t, n); } };
template <class T> void scan() { size_t n; Sum<T>::go(nullptr, n); Sum<T>::go(malloc(n), n); }
void run() { scan<Inclusive>(); }`);
  expect(ask('run').json.runs.map(({name}) => name)).toEqual(['cub::DeviceScan::InclusiveSum']);
});

test.each(['step<float, 32>(x);', 'const auto call = [&](const auto& fn) { fn(x); }; call(step<float, 32>);'])(
  'a template that is only declared runs the specialization that a build script fills in: %s',
  async (call) => {
    const {runs} = await explainRun({
      'step.h': 'template <class T, int N> void step(T* x);',
      'steps.cu': `#include "step.h"\n${KERNELS}
        template <> void step<GEN_TYPE, GEN_SIZE>(GEN_TYPE* x) { a<<<1, GEN_SIZE>>>(); }
        template <> void step<double, 32>(double* x) { b<<<1, 32>>>(); }`,
      'run.cu': `#include "step.h"\nvoid run(float* x) { ${call} }`,
    });
    expect(runs).toEqual(['a']);
  },
);

test('a kernel that host code declares with no __global__ is launched by its address', async () => {
  const {runs} = await explainRun({
    'k.cu': '__global__ void scale(int n) {}',
    'run.cpp':
      'void scale(int n);\nvoid run(int n) { void* args[] = {&n}; cudaLaunchKernel((void*)scale, 1, 32, args, 0, 0); }',
  });
  expect(runs).toEqual(['scale']);
});

test('a field that a long setter fills goes by what the setter was given', async () => {
  const code = `struct Params { int width; long rows, cols, depth; };
    void fill(Params& p, int width, at::Tensor x) {
      memset(&p, 0, sizeof(p)); p.width = width; p.rows = x.stride(0); p.cols = x.stride(1); p.depth = x.stride(2);
    }
    void launch(Params& p) { if (p.width == 2) a<<<1, 1>>>(); else b<<<1, 1>>>(); }
    void run(int width, at::Tensor x) { Params p; fill(p, width, x); launch(p); }`;
  expect(await runsOf(code, {width: '2'})).toEqual(['a']);
});

describe('a global table that is no constant', () => {
  const TABLE = `void goA() { a<<<1, 1>>>(); } void goB() { b<<<1, 1>>>(); } void goC() { c<<<1, 1>>>(); }
    using Launcher = void (*)(); static Launcher table[4] = {goA, goB};`;

  test('gives the entry at its index', async () => {
    expect(await runsOf(`${TABLE} void run() { table[1](); }`)).toEqual(['b']);
    expect(await runsOf(`${TABLE} void run(int kind) { table[1 + kind](); }`, {kind: '-1'})).toEqual(['a']);
  });

  test('may give what is stored at any index', async () => {
    const runs = await runsOf(`${TABLE} void run() { table[3](); } void add(int i) { table[i] = goC; }`);
    expect(runs.map((run) => run[0])).toContain('c');
  });
});

test("a functor's operators under rival #ifs are not run one after the other", async () => {
  const code = `struct Fill {
#if DIM == 2
  KOKKOS_FUNCTION void operator()(int i) const {}
#else
  KOKKOS_FUNCTION void operator()(int j) const {}
#endif
};
void run() { Kokkos::parallel_for("fill", 10, Fill{}); }`;
  expect(await runsOf(code, {DIM: '2'})).toHaveLength(1);
});

test("a solver's size queries and CPU routines are no work on the GPU", async () => {
  const code = 'void run() { cusolverSpXcsrmetisndHost(); cusolverSpDcsrcholBufferInfo(); cusolverSpDcsrcholSolve(); }';
  expect(await runsOf(code)).toEqual(['cusolverSpDcsrcholSolve']);
});

test("a dispatch on a tensor's `type()` tests its dtype", async () => {
  const code = `template <class T> __global__ void k() {}
    void run(at::Tensor x) { AT_DISPATCH_FLOATING_TYPES(x.type(), "k", [&] { k<scalar_t><<<1, 1>>>(); }); }`;
  expect(await runsOf(code, {'x.dtype': 'float32'})).toEqual(['k<float>']);
});

describe('a virtual method', () => {
  const CLASSES =
    'struct Base { virtual void go() = 0; }; struct Impl : Base { void go() override { a<<<1, 1>>>(); } };';

  test("is reached through a library's smart pointer", async () => {
    expect(await runsOf(`${CLASSES} void run(cv::Ptr<Base> p) { p->go(); }`)).toEqual(['a']);
  });

  test('that is pure names its overrides', async () => {
    const {text} = (await askerOf(`${KERNELS}\n${CLASSES}`))('Base::go');
    expect(text).toContain('ask about: `Impl::go`');
  });
});

test('two tests that differ in a template argument are told apart', async () => {
  const code = `void run(Value v) { if (std::holds_alternative<int>(v)) a<<<1, 1>>>(); if (std::holds_alternative<float>(v)) b<<<1, 1>>>(); }`;
  expect(await runsOf(code)).toEqual([
    'a when std::holds_alternative<int>(v)',
    'b when std::holds_alternative<float>(v)',
  ]);
});

test.each(['gemm.run(stream);', 'gemm(stream);'])("CUTLASS's `%s` is a library call", async (call) => {
  const code = `using Gemm = cutlass::gemm::device::Gemm<float>; void run(cudaStream_t stream) { Gemm gemm; ${call} }`;
  expect((await explainRun(`${KERNELS} ${code}`)).json.runs).toMatchObject([{library: 'CUTLASS'}]);
});

test("CUTLASS's class is followed into a template", async () => {
  const code = `template <class Gemm> void start() { Gemm gemm; gemm.run(); }
    using Own = cutlass::gemm::device::Gemm<float>; void run() { start<Own>(); }`;
  expect(await runsOf(code)).toEqual(['cutlass::gemm::device::Gemm::run']);
});

test("an iterator's function object runs once for both ends of its range", async () => {
  const code = `struct Twice { __device__ int operator()(int i) const { return 2 * i; } };
    void run(thrust::device_vector<int>& v) {
      thrust::reduce(thrust::make_transform_iterator(v.begin(), Twice()), thrust::make_transform_iterator(v.end(), Twice())); }`;
  expect(await runsOf(code)).toEqual(['Twice::operator()']);
});

test('a configuration is followed through a constructor that delegates', async () => {
  const {json} = await explainRun(`${KERNELS} template <bool C> struct Launch { cudaLaunchConfig_t config = {0};
    Launch(dim3 grid, dim3 block, int) { config.gridDim = grid; config.blockDim = block; }
    Launch(dim3 grid, dim3 block) : Launch(grid, block, 0) {}
    operator cudaLaunchConfig_t*() { return &config; } };
    void run() { Launch<true> launch(1, 64); cudaLaunchKernelEx(launch, a); }`);
  expect(json.runs).toMatchObject([{threadsPerBlock: 64}]);
});

test('a macro that calls another function under each #if may run either', async () => {
  const code = `void direct() { a<<<1, 1>>>(); } void iterate() { b<<<1, 1>>>(); }
    #ifdef DIRECT\n#define SOLVE() direct()\n#else\n#define SOLVE() iterate()\n#endif\nvoid run() { SOLVE(); }`;
  expect(await runsOf(code)).toEqual(['a when …', 'b when …']);
});

test("what a long constructor stores chooses its object's kernel", async () => {
  const code = `struct Pass { bool training; Pass(bool t) { training = t; f(); f(); f(); f(); f(); }
    void go() { if (training) a<<<1, 1>>>(); else b<<<1, 1>>>(); } }; void run(bool t) { Pass(t).go(); }`;
  expect(await runsOf(code, {t: 'false'})).toEqual(['b']);
});

test('a test of what a pointer points to is no test of the pointer', async () => {
  expect(await runsOf('void run(const int* n) { if (*n > 4) a<<<1, 1>>>(); }')).toEqual(['a when n[0] > 4']);
});

test.each([
  ['overloads', 'void gemm(const float* p) { a<<<1,1>>>(); } void gemm(const double* p) { b<<<1,1>>>(); }', 'gemm(p)'],
  [
    'specializations',
    `template <class T> void gemm(const T* p);
     template <> void gemm<float>(const float* p) { a<<<1,1>>>(); } template <> void gemm<double>(const double* p) { b<<<1,1>>>(); }`,
    'gemm<T>(p)',
  ],
])('a template’s argument chooses among %s', async (_, functions, call) => {
  const code = `${functions}
    template <class T> void inner(const T* p) { ${call}; }
    template <class T> void outer(const T* p) { inner(p); }
    void run(const double* p) { outer(p); }`;
  expect(await runsOf(code)).toEqual(['b']);
});

test('a tensor that is borrowed as a contiguous one keeps its sizes', async () => {
  const code = `void sum(const at::Tensor& t) { if (t.size(1) < 256) a<<<1,1>>>(); else b<<<1,1>>>(); }
    void run(const at::Tensor& x) { sum(*x.expect_contiguous()); }`;
  expect(await runsOf(code, {'x.shape[1]': '8'})).toEqual(['a']);
});

test.each(['Kernel<K>', 'device_kernel<K>', 'Kernel<Tile<2>>'])(
  'cutlass::%s runs a class of the project, though the project does not hold CUTLASS',
  async (kernel) => {
    const code = `template <int N> struct Tile { struct Params {}; struct SharedStorage {};
        __device__ void operator()(Params const& p, SharedStorage& s) { __syncthreads(); } };
      template <int N> struct Gemm { using K = Tile<N>; typename K::Params p; void go() { cutlass::${kernel}<<<4, 128>>>(p); } };
      void run() { Gemm<4> gemm; gemm.go(); }`;
    expect(await runsOf(code)).toEqual(['Tile::operator()']);
  },
);

test('a class that cutlass::Kernel runs is found behind more template arguments than are worked out', async () => {
  const names = Array.from({length: 40}, (_, i) => `T${i}`);
  const params = names.map((name) => `class ${name}`).join();
  const code = `namespace kernel {
      template <class Mma> struct Tile { struct Params {}; struct SharedStorage {};
        __device__ void operator()(Params const& p, SharedStorage& s) {} };
      template <${params}> struct Default { using K = kernel::Tile<T0>; };
    }
    template <class A> struct Gemm {
      using K = typename kernel::Default<${names.map((_, i) => `lib::Of<A, ${i}>`)}>::K;
      void go() { cutlass::Kernel<K><<<4, 128>>>(typename K::Params()); } };
    template <class A> void run() { Gemm<A> gemm; gemm.go(); }`;
  expect(await runsOf(code)).toEqual(['kernel::Tile::operator()']);
});

test('a conversion operator chooses among the overloads of a kernel', async () => {
  const explain = await askerOf(`
    template <int N> struct View { View(float* p); };
    template <int N> struct Rows { using ViewT = View<N>; operator ViewT() const; };
    __global__ void solve(View<3> rows) {}
    __global__ void solve(View<6> rows) {}
    void run(const Rows<6>& rows) { solve<<<1, 32>>>(rows); }
    void small(const Rows<3>& rows) { solve<<<1, 64>>>(rows); }`);
  expect(['run', 'small'].map((name) => explain(name).text.match(/^- .*`solve.*/gm).length)).toEqual([1, 1]);
  expect(explain('run').text).not.toMatch(/either|namesake/);
});

describe("a constructor's value is not trusted after", () => {
  const TYPES = `struct In { int n; In() { n = 0; } void parse(int c) { if (c) n = c; }
  void load(int c) { u(); v(); w(); x(); y(); if (c) n = c; } };
struct App { In* in; App() { in = new In(); } void parse(int c) { in->parse(c); } void load(int c) { in->load(c); } };
void repeat(int n) { for (int s = 0; s < n; s++) a<<<1, 1>>>(); }`;

  test.each([
    ['a store behind a pointer in a field', 'app.parse(c);'],
    ['a call that is not followed', 'app.load(c);'],
    ['a store through another pointer', 'In* in = app.in; in->n = c;'],
  ])('%s', async (_, change) =>
    expect(await runsOf(`${TYPES}\nvoid run(int c) { App app; ${change} repeat(app.in->n); }`)).toEqual(['a']),
  );
});

test('a method that only a specialization defines is surely called', async () =>
  expect(
    await runsOf(`template <class T> struct Sum { void start(T* p); };
template <> void Sum<int>::start(int* p) { a<<<1, 1>>>(); }
void run(Sum<int>* sum, int* p) { sum->start(p); }`),
  ).toEqual(['a']));

test('a header before an `else` may hold the branch that is taken', async () => {
  const code = `${KERNELS}\nvoid run() {\n  if (false) {}\n#include "kinds.h"\n  else exit(1);\n  a<<<1, 1>>>();\n}`;
  expect(await explainRun(code)).toMatchObject({runs: ['a'], refused: []});
});

test('a function that reports any status asks nothing of its callers', async () => {
  const code = `${KERNELS}
template <class T> void check(T result) { if (result) { fprintf(stderr, "CUDA error %d", result); exit(1); } }
void run(int* p) { a<<<1, 1>>>(); check(multiply(p)); }`;
  expect((await explainRun(code)).json.refusals).toEqual([]);
});

describe('a template in a source file', () => {
  const FILES = {
    'lib.cu': `template <class T> __global__ void big(T* a) {}\n__global__ void small() {}
template <class T> void run(typename std::make_unsigned<T>::type* a, int n) { small<<<1, 1>>>(); if (n > 9) big<<<1, 1>>>(a); }
template void run<int>(unsigned*, int);\ntemplate void run<long>(unsigned long*, int);`,
    'examples/demo.cu':
      'template <class T> void run(unsigned* a, int n);\nint SIZE;\nint main() { run<int>(0, SIZE); }',
  };

  test('has its conditions in its own terms, and not in those of an example', async () => {
    const {text} = (await askerOf(FILES))('big');
    expect(text).toContain('n > 9');
    expect(text).toContain('unsigned long');
    expect(text).not.toContain('SIZE');
  });

  test('shows once what all its instances run', async () =>
    expect((await askerOf({'lib.cu': FILES['lib.cu']}))('run').text.match(/small/g)).toHaveLength(1));
});

test("a project's copy of OpenCL's bindings still makes handles", async () => {
  const files = {
    'k.cl': 'kernel void step(global float* x) {}',
    'opencl.hpp':
      'namespace cl { struct Kernel { Kernel() {} Kernel(int program, const char* name) { make(name); } }; }',
    'host.cpp': `#include "opencl.hpp"
void run(cl::CommandQueue queue) { cl::Kernel own = cl::Kernel(0, "step"); queue.enqueueNDRangeKernel(own, 0, 1, 1); }`,
  };
  expect((await explainRun(files)).runs).toEqual(['step']);
});

test("a library's name needs no qualifier inside its namespace", async () =>
  expect(
    await runsOf('namespace cutlass::fmha { void run() { ClusterLauncher::launch(1, 1, 32, 0, 0, (void*)a, 0); } }'),
  ).toEqual(['a']));

test.each([
  ['DISPATCH_ATTENTION(kind, p);', true],
  ['DISPATCH_TYPES(kind, [&] { b<<<1, 1>>>(); });', false],
  ['LAUNCH_CHECK(kind, p);', false],
])('a macro that no source defines may launch: %s', async (call, isUnsure) => {
  const {text} = await explainRun(`${KERNELS}\nvoid run(int kind, int* p) { a<<<1, 1>>>(); ${call} }`);
  expect(text.includes('It may run more')).toBe(isUnsure);
});

test('one `dynamic_cast` that fails says nothing of another', async () => {
  const runs = await runsOf(`struct Base {}; struct Gpu : Base {}; struct Cpu : Base {};
void run(Base* q) { if (dynamic_cast<Gpu*>(q)) return; auto cpu = dynamic_cast<Cpu*>(q); if (cpu) a<<<1, 1>>>(); }`);
  expect(runs).toEqual([expect.stringMatching(/^a when .*cpu/)]);
});

test.each(['Sparse* own', 'std::shared_ptr<Sparse> own'])(
  "a virtual call reaches no sibling's override: %s",
  async (param) =>
    expect(
      await runsOf(`struct Solver { virtual void step() { a<<<1, 1>>>(); } };
struct Sparse : Solver {}; struct Dense : Solver { void step() override { b<<<1, 1>>>(); } };
void run(${param}) { own->step(); }`),
    ).toEqual(['a']),
);

test.each([
  [
    'an heir may have the override from its other base',
    `struct Base { virtual void step() {} }; struct Left : virtual Base {};
struct Right : virtual Base { void step() override { a<<<1, 1>>>(); } }; struct Both : Left, Right {};
void run(Left* own) { own->step(); }`,
  ],
  [
    'a `dynamic_cast` that is used on the spot keeps its object',
    `struct Base { virtual void step() {} }; struct One : Base { void step() override { a<<<1, 1>>>(); } };
struct Two : One { void step() override { b<<<1, 1>>>(); } };
void use(Base* own) { dynamic_cast<One*>(own)->step(); }\nvoid run() { One one; use(&one); }`,
  ],
  [
    "another class's field of the same name changes no object on the heap",
    `struct Other { bool fast; void set() { fast = false; } };
struct One { int fast; One(int fast) : fast(fast) {} void step() { if (fast == 1) a<<<1, 1>>>(); else b<<<1, 1>>>(); } };
void run() { One* one = new One(1); one->step(); }`,
  ],
])('%s', async (_, code) => expect((await runsOf(code)).map((run) => run[0])).toEqual(['a']));

test('launches in two cases of a switch keep both in their condition', async () => {
  const ask = await askerOf(`${KERNELS}\nenum Mode {LOW, MID, HIGH};
void run(Mode mode) { switch (mode) {\ncase LOW: a<<<1, 1>>>(); break;\ncase MID: break;\ncase HIGH: a<<<1, 1>>>(); } }`);
  expect(ask('a').text).toMatch(/Run by .*LOW.*HIGH/);
});
