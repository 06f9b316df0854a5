import {describe, expect, test} from 'vitest';
import {modelOf, read} from './read';
import {TRITON_KERNEL} from './samples';

describe('overloads', () => {
  const overloads = `struct Cell { float2 v; __device__ int id() const { return 0; } };
    __device__ void f(int) {}
    __device__ void f(float) {}
    __device__ void f(float2) {}
    __device__ void f(int, int, int = 0) {}
    __device__ float2 operator+(float2 a, float2 b) { return a; }
    __device__ float fminf(float2 a, float2 b) { return 0; }\n`;
  test.each([
    ['f(1)', ['f:2']],
    ['f(1.0f)', ['f:3']],
    ['f(c->v)', ['f:4']],
    ['f(c[0].v.x)', ['f:3']],
    ['f(1, 2)', ['f:5']],
    ['f(c->id())', ['Cell::id:1', 'f:2']],
    ['f(c->v + c->v)', ['operator+:6', 'f:4']],
    ['f(t)', ['f:2?', 'f:3?', 'f:4?']],
    ['fminf(1.0f, t)', []],
  ])('%s', async (call, expected) => {
    expect(
      (await read(`${overloads}template <class T> __global__ void k(Cell* c, T t) { ${call}; }`)).callsOf('k'),
    ).toEqual(expected);
  });

  test('that differ by #if are a choice', async () => {
    const model = await read(`${overloads}__global__ void k() {\n#if A\nf(1);\n#else\nf(1.0f);\n#endif\n}`);
    expect(model.callsOf('k')).toEqual(['f:2?', 'f:3?']);
  });
});

test('nullptr takes the overload for std::nullptr_t, and a pointer does not', async () => {
  const {launched} = await read(`__global__ void k(const float* w) {}
    __global__ void k(std::nullptr_t) {}
    void run(float* w) { k<<<1, 1>>>(nullptr);
      k<<<1, 1>>>(w); }`);
  expect(launched).toEqual(['k:2', 'k:1']);
});

test('a function passed as a template argument is a reference', async () => {
  const {calls} = await read(
    '__device__ float add(float v) { return v; }\ntemplate <auto op> __device__ void fold() {}\n__global__ void k() { fold<add>(); }',
  );
  expect(calls).toEqual([
    {from: 'a.cu#k', to: 'a.cu#fold'},
    {from: 'a.cu#k', to: 'a.cu#add', reference: true},
  ]);
});

test('a pointer among template arguments does not make the object a pointer', async () => {
  const model = await read(
    'template <class T> struct Pool { Pool(int n) {} };\nvoid f() { Pool<float*> pool(4); }\n__global__ void k() {}',
  );
  expect(model.callsOf('f')).toEqual(['Pool::Pool:1']);
});

test.each([
  ['by name', 'V operator +(V a, V b);'],
  ['with a comment in its name', 'V operator/* sum */+(V a, V b);'],
  ['by a macro', '#define BINARY(OP) V operator OP(V a, V b);\nBINARY(+)'],
])('an operator is a call where it is declared %s in a file that is compiled alongside', async (_, declaration) => {
  const {calls} = await modelOf({
    'v.h': `struct V {};\n${declaration}\n`,
    'sum.cuh': '__device__ V sum(V a, V b) { return a + b; }',
    'a.cu': '#include "v.h"\n#include "sum.cuh"',
  });
  expect(calls).toEqual([{from: 'sum.cuh#sum', to: 'v.h#operator-plus'}]);
});

test('an assignment to a call is a call', async () => {
  const {calls} = await modelOf({'a.cu': '__device__ int& at(int i);\n__global__ void clear(int i) { at(i) = 0; }'});
  expect(calls).toEqual([{from: 'a.cu#clear', to: 'a.cu#at'}]);
});

test('a module in a field runs its own `forward`', async () => {
  const {callsOf} = await read({
    'a.py': `${TRITON_KERNEL}class Gate:
    def forward(self, x): k[(1,)](x)
class Layer:
    def __init__(self): self.gate = Gate()
    def forward(self, x): self.gate(x)`,
  });
  expect(callsOf('Layer.forward')).toEqual(['Gate.forward:5']);
});
