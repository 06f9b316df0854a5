import {describe, expect, test} from 'vitest';
import {read} from './read';

describe('what a kernel does with a pointer', () => {
  test.each([
    ['float v = p[0];', 'read'],
    ['*p++ = 1;', 'write'],
    ['float* q = p + 4; q[0] = 1;', 'write'],
    ['float& r = p[0]; r += 1;', 'read-write'],
    ['((float4*)p)[0].x = 1;', 'write'],
    ['atomicMax(&p[1], 2);', 'read-write'],
    ['float v = __ldg(p) + sqrtf(p[1]);', 'read'],
    ['put(p[0]);', 'write'],
    ['at(p) = 1;', 'write'],
    ['unseen(p);', undefined],
    ['saved = p;', undefined],
    ['if (p == nullptr) return;', undefined],
    ['float v; v = p[0] = 1;', 'write'],
    ['float* q = other; float v = q[0]; q = p; q[0] = v;', 'write'],
    ['auto cell = [&](int i) -> float& { return p[i]; }; cell(0) = 1;', 'write'],
    ['atomicAdd(((Bins*)p)->counts + 1, 1);', undefined],
    ['BODY_FROM_ELSEWHERE;', undefined],
    ['(void) p;', 'unused'],
  ])('%s', async (code, access) => {
    const model = await read(`__device__ void put(float& to) { to = 1; }
      __device__ float& at(float* all) { return all[0]; }
      __global__ void k(float* p, float* other) { ${code} }`);
    expect(model.accessOf('k').p).toBe(access);
  });
});

test('a constant alias of a pointer does not make its data constant', async () => {
  const model = await read(
    'using P = float*;\n__global__ void k(const P p, const float* q) { outside(p); outside(q); }',
  );
  expect(model.accessOf('k')).toEqual({p: undefined, q: 'read'});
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

test('a change to a copy of a struct is no write to the original', async () => {
  const {accessOf} = await read(`struct Box { int low[3]; __device__ void shift(int axis) { low[axis] += 1; } };
__global__ void k(Box* boxes, int* out) { Box copy = boxes[0]; copy.shift(0); out[0] = copy.low[1]; }`);
  expect(accessOf('k')).toEqual({boxes: 'read', out: 'write'});
});

test('an element that `decltype(auto)` returns is written where it lies', async () => {
  const {symbol} =
    await read(`struct View { float* data; __device__ decltype(auto) operator()(int i) const { return data[i]; } };
__global__ void k(View out) { out(0) = 1; }`);
  expect(symbol('k').params[0].fields).toEqual([{name: 'data', access: 'write'}]);
});

test.each([
  [
    'a long test of bounds',
    `int x = blockIdx.x * blockDim.x + threadIdx.x - 1, y = blockIdx.y * blockDim.y + threadIdx.y - 1;
     out[0] = x >= 0 && x < w && y >= 0 && y < h ? in[y * w + x] : 0;`,
  ],
  [
    'an array that a cast fills',
    'int v[4] = {0, 0, 0, 0}; *reinterpret_cast<int4*>(v) = *(int4*) in; if (v[1]) out[0] = 1;',
  ],
  ['a flag that another thread sets', '__shared__ int ready; ready = 0; __syncthreads(); if (ready) out[0] = in[0];'],
  ['a variable called `final`', 'int final = in[0], sum = 0; sum += final; out[0] = sum;'],
])('%s hides no access', async (_, body) => {
  const {accessOf} = await read(`__global__ void k(int* in, int* out, int w, int h) { ${body} }`);
  expect(accessOf('k')).toMatchObject({in: 'read', out: 'write'});
});

test('a pointer that `tl.where` chooses is written', async () => {
  const {accessOf} = await read({
    'a.py':
      'import triton\nimport triton.language as tl\n@triton.jit\ndef k(a, b, first):\n    tl.store(tl.where(first, a, b), 1)\n',
  });
  expect(accessOf('k')).toMatchObject({a: 'write', b: 'write'});
});

test('a number that an atomic adds is no array', async () => {
  const model = await read({
    'a.py': 'from numba import cuda\n@cuda.jit\ndef k(out, m):\n    cuda.atomic.add(out, 0, m)\n',
  });
  expect(model.accessOf('k')).toEqual({out: 'read-write', m: undefined});
});

test('a pointer that is aligned by its low bits still leads into its array', async () => {
  const model = await read('__global__ void k(char* out) { *(int*)(out - ((size_t)out & 3)) = 1; }');
  expect(model.accessOf('k').out).toBe('write');
});

test.each([
  ['a parameter', 'put(p[0]);'],
  ['a local', 'Cell cell = p[0]; cell = 1;'],
  ['what a method returns', 'Row<float> row{p}; row.at(0) = 1;'],
  ['a member of a template argument', 'Row<float> row{p}; first(row) = 1;'],
])('an alias for a reference is one, as the type of %s', async (_, code) => {
  const model = await read(`using Cell = float&;
    template <class T> struct Row { using reference = T&; using item = reference; T* data; __device__ item at(int i) { return data[i]; } };
    template <class R> __device__ typename R::reference first(R& row) { return row.data[0]; }
    __device__ void put(Cell to) { to = 1; }
    __global__ void k(float* p) { ${code} }`);
  expect(model.accessOf('k').p).toBe('write');
});

test('an #include in a body may do anything', async () => {
  const model = await read({'a.cu': '__global__ void k(float* p) {\n#include "step.inc"\n}', 'step.inc': 'p[0] = 1;'});
  expect(model.accessOf('k').p).toBeUndefined();
  expect(model.symbols.find(({name}) => name === 'k').incomplete.uses).toContain('`#include`');
});

test.each(['(float*)(p) + 2 * n', '(p) + 2 * n', '(p) - n / 2', '(rows[0]) + 2 * n'])(
  'a name in parentheses before a sign is no cast: %s',
  async (sum) => {
    const model = await read(`__global__ void k(float* p, int n) { float* rows[] = {p}; float* q = ${sum}; *q = 1; }`);
    expect(model.accessOf('k').p).toBe('write');
  },
);

test('a pointer that is named and has no access leaves a gap', async () => {
  const model = await read(
    'struct Out { float* p; __device__ ~Out() { *p = 1; } };\n__global__ void k(float* p) { Out out{p}; }',
  );
  expect(model.symbol('k').incomplete.params).toContain('no read or write through `p` was found');
});

test('a base’s field is read where a method names it with its class', async () => {
  const model = await read(`template <class T> struct Data { T* data; };
    template <class T> struct Rows : Data<T> { int step; __device__ T* row(int y) { return Data<T>::data + y * step; } };
    __global__ void k(Rows<float> from, Rows<float> to) { to.row(0)[0] = from.row(1)[0]; }`);
  const dataOf = ({fields}) => fields.find(({name}) => name === 'data').access;
  expect(model.symbol('k').params.map(dataOf)).toEqual(['read', 'write']);
});
