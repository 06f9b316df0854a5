import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('kernels in strings', () => {
  test.each([
    ['an f-string', 'f"""\n{preamble}\nextern "C" __global__ void k({dtype}* a) {{\n  a[0] = {value};\n}}"""', 4],
    ['a percent format', '"""\n__global__ void k(%(T)s* a) {\n  a[0] = %(value)s;\n}""" % names', 3],
    ['adjacent parts', '("extern \\"C\\" __global__ void k(float* a) {\\n"\n  "  a[0] = 1;\\n}")', 2],
  ])('survive %s', async (_, literal, line) => {
    const model = await read({'a.py': `import cupy\nsource = ${literal}`});
    expect(model.symbol('k')).toMatchObject({id: 'a.py#k-kernel', line, params: [{name: 'a', access: 'write'}]});
    expect(model.diagnostics).toEqual([]);
  });

  test('are launched by PyCUDA, PyOpenCL and the driver API', async () => {
    const {launches} = await read({
      'a.py': `
import pyopencl as cl
from pycuda.compiler import SourceModule
module = SourceModule("__global__ void one(float* a) { a[0] = 1; }")
program = cl.Program(context, "__kernel void two(__global float* a) { a[0] = 2; }").build()
def run(a):
    module.get_function("one")(a, block=(32, 1, 1), grid=(1, 1))
    program.two(queue, (64,), (16,), a)
    raise ValueError("Mark it __global__ void three(float* a) { like this }")`,
      'b.cpp': `const char* source = R"(extern "C" __global__ void four() {})";
void run() { CUfunction f; cuModuleGetFunction(&f, module, "four"); cuLaunchKernel(f, 1, 1, 1, 8, 1, 1, 0, 0, 0, 0); }`,
    });
    expect(launches.map(({kernel, threadsPerBlock}) => `${kernel} ${threadsPerBlock}`).sort()).toEqual([
      'a.py#one-kernel 32',
      'a.py#two-kernel 16',
      'b.cpp#four-kernel 8',
    ]);
  });
});

test('a source that a macro turns into a string is read, without the macros of its host', async () => {
  const model = await read({
    'a.cpp': `#include <CL/opencl.hpp>
#define TEXT(...) std::string(" " #__VA_ARGS__)
#define global
std::string code() { return TEXT(
  float twice(float x) { return 2 * x; }
)+TEXT(kernel void scale)+"("+TEXT(global float* a)+")"+TEXT({ a[0] = twice(a[0]); }); }`,
  });
  expect(model.symbol('scale')).toMatchObject({role: 'kernel', line: 6, params: [{name: 'a', access: 'read-write'}]});
  expect(model.diagnostics).toEqual([]);
});

test('a macro that adds a few words to a plain string makes no second source', async () => {
  const model = await read({
    'a.cpp': `#define TEXT(x) #x
const char* code = TEXT(typedef float real;) "\\n" "__kernel void scale(__global float* a) { a[0] = 1; }";`,
  });
  expect([model.symbols.filter(({role}) => role === 'kernel').length, model.diagnostics]).toEqual([1, []]);
});
