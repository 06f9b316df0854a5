import {expect, test} from 'vitest';
import {read} from './read';
import {CUDA_YES_NO, TRITON_YES_NO} from './samples';

const OPENCL = 'kernel void scale() {}\nkernel void scale_half() {}';
const namesIn = ({launched}) => launched.map((label) => label.replace(/:.*/, ''));

test.each([
  ['a map', 'std::map<int, Kernel> all = {{1, yes}, {2, no}}; all.find(n)->second<<<1, 1>>>();', ['yes', 'no']],
  ['a map with a known key', 'std::map<int, Kernel> all = {{1, yes}, {2, no}}; all.at(1)<<<1, 1>>>();', ['yes']],
  [
    'a structured binding',
    'auto [k, size] = n ? std::make_pair(yes, 1) : std::make_pair(no, 2); k<<<1, size>>>();',
    ['yes', 'no'],
  ],
  ['an optional that holds 0', 'std::optional<int> device = 0; if (device) yes<<<1, 1>>>();', ['yes']],
  ['an unsigned number below 0', 'unsigned a = 0; if (a - 1 > 5) yes<<<1, 1>>>();', ['yes']],
  ['a byte past 255', 'uint8_t a = 255; a++; if (a == 0) yes<<<1, 1>>>();', ['yes']],
  [
    'a string that a library changes',
    'std::string s = "A"; s.replace(0, 1, "b"); if (s == "b") yes<<<1, 1>>>();',
    ['yes'],
  ],
])('C++ launches through %s', async (_, body, expected) => {
  expect(namesIn(await read(`${CUDA_YES_NO}void run(int n) { ${body} }`))).toEqual(expected);
});

test.each([
  ['an alias of a dictionary', "a = {'k': no}; b = a; b['k'] = yes; a['k'][(1,)]()"],
  ['an alias of a list', 'a = []; b = a; b.append(yes); a[0][(1,)]()'],
  ['a queue that it empties', 'if q:\n        q.pop()\n        if not q: yes[(1,)]()'],
  ['an error that it suppresses', 'with contextlib.suppress(Exception):\n        return q.fast()\n    yes[(1,)]()'],
  ['`run`', 'yes.run(grid=(1,), warmup=False)'],
  ['`warmup`', 'compiled = yes.warmup(grid=(1,)); compiled[(1, 1, 1)]()'],
])('Python launches through %s', async (_, body) => {
  expect(namesIn(await read({'a.py': `${TRITON_YES_NO}def run(q):\n    ${body}\n`}))).toEqual(['yes']);
});

test.each([
  'KERNELS["a"] = yes',
  'def fill():\n    KERNELS["a"] = yes',
  'def register(name, kernel):\n    KERNELS[name] = kernel\nregister("a", yes)',
])("a module's table is followed after %j", async (fill) => {
  const model = await read({
    'a.py': `${TRITON_YES_NO}KERNELS = {}\n${fill}\ndef run(name):\n    KERNELS[name][(1,)]()\n`,
  });
  expect(namesIn(model)).toEqual(['yes']);
});

test.each(['KERNELS[name][(1,)]()', 'globals()[name][grid]()'])('%s is a gap', async (body) => {
  const {symbol} = await read({'a.py': `${TRITON_YES_NO}KERNELS = {}\ndef run(name, grid):\n    ${body}\n`});
  expect(symbol('run').incomplete.runs).toContain('a.py:8');
});

test.each([
  ['strcat', 'char n[32]; strcpy(n, "scale"); strcat(n, "_half"); clEnqueueTask(q, clCreateKernel(p, n, 0), 0, 0, 0);'],
  ['a KernelFunctor', 'cl::KernelFunctor<> f(p, "scale_half"); f(cl::EnqueueArgs(q, cl::NDRange(64)));'],
])('OpenCL launches by name through %s', async (_, body) => {
  const model = await read({'k.cl': OPENCL, 'a.cpp': `void run(cl_program p, cl_command_queue q) { ${body} }`});
  expect(namesIn(model)).toEqual(['scale_half']);
});

test('each function that one macro line defines has its launch', async () => {
  const {launches} = await read(
    `${CUDA_YES_NO}#define RUN(N) void run##N() { yes<<<1, 1>>>(); }\n#define ALL RUN(1) RUN(2)\nALL`,
  );
  expect(launches.map(({from}) => from)).toEqual(['a.cu#run1', 'a.cu#run2']);
});

test('the error code of a call that takes a kernel does not carry that kernel off', async () => {
  const {symbol} = await read(`${CUDA_YES_NO}void fail(int error);
void run() { fail(cudaLaunchCooperativeKernel((void*) yes, 1, 1, 0, 0, 0)); fail(cudaFuncSetAttribute(no, 0, 0)); }`);
  expect(symbol('run').incomplete).toBeUndefined();
});
