// GPU code that is not read is never passed over in silence.
import {expect, test} from 'vitest';
import {holdsUnreadCode} from '../src/libraries/unread.js';
import {folderOf} from './folder';
import {read, warpdoc} from './read';

const GOOD = {'good.cu': '/// Clears p.\n__global__ void clear(float* p) { p[0] = 0; }'};
const findingsOf = async (files) =>
  (await read({...GOOD, ...files})).diagnostics
    .filter(({rule}) => rule.startsWith('unread'))
    .map(({file, line, message}) => `${file}:${line} ${/not read (.*?),/.exec(message)?.[1] ?? 'lost'}`);

test.each([
  ['HLSL', 'a.hlsl', 1, '[numthreads(64, 1, 1)] void blur() {}'],
  ['HLSL', 'a.cpp', 2, 'auto source = R"(\n[numthreads(64, 1, 1)] void blur() {})";'],
  ['Slang', 'a.slang', 1, '[shader("compute")] void blur() {}'],
  ['GLSL in strings and .csh files', 'a.py', 1, 'source = "layout(local_size_x = 64) in;"'],
  ['WGSL', 'a.wgsl', 1, '@vertex fn v() {}\n@compute @workgroup_size(64) fn blur() {}'],
  ['CUDA Fortran', 'a.F90', 2, 'module m\r\n  ATTRIBUTES(GLOBAL) SUBROUTINE blur(a)'],
  ['CUDA Fortran', 'a.f90', 1, '!$cuf kernel do <<<*, *>>>'],
  ['OpenMP in Fortran', 'a.f', 1, 'C$OMP TARGET TEAMS'],
  ["OpenMP's attributes", 'a.cpp', 1, '[[omp::directive(target teams)]] void f();'],
  ['WGSL', 'a.rs', 1, 'const S: &str = "@compute @workgroup_size(64) fn blur() {}";'],
  ['build templates', 'a.cu.in', 1, '__global__ void @NAME@() {}'],
  ['OpenACC in Fortran', 'a.f90', 1, '  !$acc parallel loop'],
  ['Julia', 'a.jl', 2, 'using KernelAbstractions\n@kernel function blur!(a) end'],
  ['Rust', 'a.rs', 1, '#[kernel]\npub unsafe fn blur() {}'],
  ['JAX Pallas', 'a.py', 1, 'out = pl.pallas_call(blur)(x)'],
])('%s in %s is named', async (language, file, line, text) => {
  expect(await findingsOf({[file]: text})).toEqual([`${file}:${line} ${language}`]);
});

test('host code in those languages, data directives and shaders that only draw are not', async () => {
  expect(
    await findingsOf({
      'a.f90': '!$omp parallel do\n! attributes(global) subroutine old()\nattributes(device) :: a',
      'b.cpp': '#pragma omp parallel for\n#pragma omp target enter data map(to: a)\n// #pragma acc kernels',
      'b.cu': '// From HLSL [numthreads(8,8,1)].\n/*\n#pragma omp target\n*/\n#if 0\n#pragma acc kernels\n#endif',
      'b.py': '# layout(local_size_x = 64)\nsizes = [numthreads(i) for i in a]',
      'b.glsl': 'out highp vec3 colour;',
      'c.jl': '# @cuda was slower\nf(x) = x',
      'd.rs': 'fn main() {}',
      'e.glsl': 'void main() { gl_Position = vec4(0); }',
      'f.hlsl': 'float4 main() : SV_Target { return 0; }',
    }),
  ).toEqual([]);
});

test('each language has one warning, which names its files and the way out', async () => {
  const many = Object.fromEntries(Array.from({length: 30}, (_, i) => [`shaders/s${i}.hlsl`, '']));
  const files = {...many, 'top.hlsl': '', 'a.wgsl': '', 'b.wgsl': ''};
  expect((await read(files)).diagnostics.map(({message}) => message)).toEqual([
    expect.stringMatching(/WGSL.* 2 files .*: a.wgsl, b.wgsl\. .*"exclude"/),
    expect.stringMatching(/HLSL.* 31 files .*: top.hlsl, 30 in shaders\/\. /),
  ]);
  expect(warpdoc('json', folderOf(files)).stderr).toContain('is in WGSL and HLSL');
});

test.each([
  ['an unclosed brace', 'a.cu', 1, '__global__ void a(int* p) { if (p) { p[0] = 1; }\n__global__ void b() {}'],
  ['an unclosed brace in a namespace', 'a.cu', 1, 'namespace n {\nvoid a() {\n__global__ void b() {}\n}'],
  ['an unclosed brace in a header', 'a.h', 1, 'void a() {\nKOKKOS_FUNCTION void b() {}'],
  ['an unclosed comment', 'a.h', 2, 'int a;\n/* Old.\n__global__ void b() {}'],
  ['a head that does not parse', 'a.cu', 1, '__device__ int int a(, ) b() {}'],
  ['an unknown macro', 'a.cuh', 1, 'VENDOR_ENTRY void a(int* p) { p[threadIdx.x] = 0; }'],
  ['a macro that writes its head', 'a.cu', 1, 'DEFINE_KERNEL(a, int* p) { p[threadIdx.x] = 0; }'],
  ['a fault in Python', 'a.py', 3, 'from numba import cuda\nx = (1,\n@cuda.jit\ndef b(p):\n  pass\n'],
])('a kernel that %s hides is reported, and fails a coverage gate', async (_, file, line, text) => {
  expect(await findingsOf({[file]: text})).toEqual([`${file}:${line} lost`]);
  const {status, stdout} = warpdoc('check', folderOf({...GOOD, [file]: text}), '--min-coverage', '1');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/error: Coverage is not known.*"exclude"/)]);
});

test('a fault of syntax that hides no kernel is no such finding', async () => {
  const code = 'int a = = 1;\ntemplate <class T> __global__ void k() {}\ntemplate __global__ void k<int>();';
  expect(await findingsOf({'a.cu': code, 'b.cpp': 'void f() {'})).toEqual([]);
});

test('whatever is launched with <<<>>> is a kernel, also from another file, and what it calls is device code', async () => {
  const {symbol, launched, accessOf} = await read({
    'k.cuh': 'VENDOR_INLINE int next(int v) { return v + 1; }\nVENDOR_ENTRY void fill(int* p) { p[0] = next(1); }',
    'run.cu': '#include "k.cuh"\nvoid run(int* p) { fill<<<1, 32>>>(p); }',
  });
  expect([symbol('fill').role, symbol('next').role, launched]).toEqual(['kernel', 'device', ['fill:2']]);
  expect(accessOf('fill')).toEqual({p: 'write'});
});

test("a docstring's underline and an `app.exec()` are no kernel in a string", () => {
  const text = '"""\nScale\n=====\n"""\nimport triton\n@triton.jit\ndef k(x): pass\napp.exec()';
  expect(holdsUnreadCode('a.py', text)).toBe(false);
  expect(holdsUnreadCode('a.py', 'exec("""@triton.jit\ndef k(x): pass""")')).toBe(true);
});
