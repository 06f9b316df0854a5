import {describe, expect, test} from 'vitest';
import {projectOf, read} from './read';
import {POINTER_KERNELS} from './samples';
import {siteOf} from './site';

const calledBy = (model, name) => model.callsOf(name).map((call) => call.replace(/:\d+/, ''));

describe('PyTorch ops', () => {
  const files = {
    'ops.cu': `
__global__ void blur_cells() {}
void blur_gpu() { blur_cells<<<1, 1>>>(); }
void blur_cpu() {}
void other_blur() {}
void add_impls(torch::Library& m) { m.impl(TORCH_SELECTIVE_NAME("photo::blur"), checked<&blur_gpu>); }
TORCH_LIBRARY_FRAGMENT(photo, m) { m.def("blur(Tensor t) "
  "-> Tensor"); m.impl("blur", torch::kCPU, TORCH_FN(blur_cpu)); }
TORCH_LIBRARY_IMPL(photo, CUDA, m) { add_impls(m); }
TORCH_LIBRARY(video, m) { m.def("blur", &other_blur); }`,
    'api.py': `
import torch
ops = torch.ops.photo
def lazy(name):
    def call(*args): return getattr(torch.ops.photo, name)(*args)
    return call
def by_alias(t): ops.blur.default(t)
def by_name(t): lazy("blur")(t)
def elsewhere(t): torch.ops.video.blur(t)
class Blur(torch.autograd.Function):
    def forward(ctx, t): by_alias(t)
    def backward(ctx, t): pass
def blur(t): Blur.apply(t)`,
  };

  test('have a schema and an implementation for each key, and stay apart by namespace', async () => {
    const model = await read(files);
    expect(model.symbol('photo::blur').op).toEqual({
      name: 'torch.ops.photo.blur',
      schema: 'blur(Tensor t) -> Tensor',
      implementations: [
        {key: 'CPU', symbol: 'ops.cu#blur_cpu'},
        {key: 'CUDA', symbol: 'ops.cu#blur_gpu'},
      ],
    });
    expect(calledBy(model, 'by_alias')).toEqual(['blur_cpu', 'blur_gpu']);
    expect(calledBy(model, 'by_name')).toContain('blur_gpu');
    expect(calledBy(model, 'elsewhere')).toEqual(['other_blur']);
    expect(calledBy(model, 'blur')).toEqual(['Blur.forward', 'Blur.backward']);
    expect(model.names.filter((name) => name.includes('TORCH'))).toEqual([]);
  });

  test('lead from a Python function to a kernel and back, and have a page', async () => {
    const {pages} = await siteOf(await projectOf(files));
    const spell = ({text, through}) => [...through, {text}].map((step) => step.text).join(' ');
    const blur = pages.get('/kernels/api-py').other.find(({name}) => name === 'blur');
    expect(blur.runs.lines.map(spell)).toContain('Blur.forward by_alias blur_gpu blur_cells');
    expect(pages.get('/kernels/ops-cu').kernels[0].paths.rows.map(([start]) => start.text)).toContain('blur');
    expect(pages.get('/kernels/python--ops').rows).toMatchObject([
      {text: 'torch.ops.photo.blur', kernels: {links: [{text: 'blur_cells'}]}},
      {text: 'torch.ops.video.blur', kernels: {links: []}},
    ]);
  });
});

test('a module’s submodules, classes and lambdas are bound, and a tensor’s method is not', async () => {
  const model = await read({
    'ext.cu': `
__global__ void k() {}
void sum() {} void inner() {}
struct Grid { void fill() {} };
NB_MODULE(native, m) {
  m.def("sum", &sum, R"(Adds up.)");
  auto fast = m.def_submodule("fast");
  fast.def("run", [] { inner(); k<<<1, 1>>>(); });
  nb::class_<Grid>(m, "Grid").def(nb::init<>()).def("fill", &Grid::fill);
}
TVM_FFI_DLL_EXPORT_TYPED_FUNC(go, inner);
extern "C" void plain() {}`,
    'a.py': `
import ctypes
from pkg import native as n
lib = ctypes.CDLL("x.so")
def f(t):
    n.fast.run()
    n.Grid().fill()
    t.sum()
def g(): get_module().go()
def h(): lib.plain()`,
  });
  expect(['f', 'g', 'h'].map((name) => calledBy(model, name))).toEqual([['inner', 'Grid::fill'], ['inner'], ['plain']]);
  expect(model.symbol('native::sum').doc.text).toBe('Adds up.');
  expect(model.launches).toMatchObject([{from: 'ext.cu#native-fast-run-op'}]);
});

test('an op that a variable template wraps leads to the function inside', async () => {
  const {symbols} = await read(`${POINTER_KERNELS}void dim(float* p) { a<<<1, 1>>>(p); }
template <auto F> struct Wrapper { static void call(float* p) { F(p); } };
template <auto F> constexpr auto wrapped = &Wrapper<F>::call;
PYBIND11_MODULE(photo, m) { m.def("dim", wrapped<&dim>); }`);
  expect(symbols.find(({op}) => op).op.implementations).toEqual([{symbol: 'a.cu#dim'}]);
});

test('an op leads to the function that a generic kernel is given', async () => {
  const {pages} = await siteOf(
    await projectOf(`template <auto Body> __global__ void carry(float* p) { Body(p); }
      __device__ void blur(float* p) { p[0] = 1; }
      __device__ void sharpen(float* p) { p[0] = 2; }
      void run_blur(float* p) { carry<blur><<<1, 1>>>(p); }
      void run_sharpen(float* p) { carry<sharpen><<<1, 1>>>(p); }
      PYBIND11_MODULE(ext, m) { m.def("a", &run_blur); m.def("b", &run_sharpen); }`),
  );
  const {rows} = pages.get('/kernels/python--ops');
  expect(rows.map(({kernels}) => kernels.links.map(({text}) => text))).toEqual([['blur'], ['sharpen']]);
});
