import {expect, test} from 'vitest';
import {summaryOf} from '../src/model/doc.js';
import {projectOf, read} from './read';
import {siteOf} from './site';

test("a README's logo, badges and address are no summary", async () => {
  const readme =
    '# Tide\n\n<img alt="Tide logo" src="https://a.org/a.png">\n\n[![Tests](https://a.org/b.svg)](https://a.org)\n\n<https://a.org>\n\nIt solves tides.';
  const {reference} = await projectOf({'README.md': readme, 'a.cu': '__global__ void k() {}'});
  expect(summaryOf(reference.folders[0].intro)).toBe('It solves tides.');
});

test('nullptr takes the overload for std::nullptr_t, and a pointer does not', async () => {
  const {launched} = await read(`__global__ void k(const float* w) {}
    __global__ void k(std::nullptr_t) {}
    void run(float* w) { k<<<1, 1>>>(nullptr);
      k<<<1, 1>>>(w); }`);
  expect(launched).toEqual(['k:2', 'k:1']);
});

test("a launch macro's sizes are never the locals of its other form", async () => {
  const {launches} = await read(`
#ifndef OLD
#define SETUP(sms, threads) cudaLaunchConfig_t cfg = {(sms), (threads), 0, 0, nullptr, 0}; cfg.attrs = nullptr; cfg.numAttrs = 0
#define LAUNCH(config, kernel) cudaLaunchKernelEx(config, kernel)
#else
#define SETUP(sms, threads) int __sms = (sms); int __threads = (threads)
#define LAUNCH(config, kernel) kernel<<<__sms, __threads>>>()
#endif
__global__ void k() {}
void run(int n) { SETUP(n, 768); LAUNCH(&cfg, k); }`);
  expect(launches.map(({kernel, grid}) => [kernel, grid])).toEqual([['a.cu#k', undefined]]);
});

test('a class that converts to its launch configuration has its sizes', async () => {
  const {launches} = await read(`struct Config {
      cudaLaunchConfig_t config = {0};
      Config(dim3 grid, dim3 block) { config.gridDim = grid; config.blockDim = block; }
      operator cudaLaunchConfig_t*() { return &config; }
    };
    __global__ void k() {}
    void run(int n) { Config c(n, 128); cudaLaunchKernelEx(c, k); }`);
  expect(launches).toMatchObject([{threadsPerBlock: 128}]);
});

test('a template that a format string gives its arguments has an untraced launch, and one in a message has none', async () => {
  const {launches} = await read(`template <int N> __global__ void scale() {}
    template <int N> __global__ void shift() {}
    std::string generate(int n) { printf("no shift<%d> here", n); return fmt::format("scale<{}>", n); }`);
  expect(launches).toMatchObject([{kernel: 'a.cu#scale', from: 'a.cu#generate', untraced: true}]);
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

test('an instruction may start in a macro, and write through a constant pointer', async () => {
  const {accessOf} = await read(`#define STORE "st.global"
    __device__ void put(const int* p, int v) { asm volatile(STORE ".s32 [%0], %1;" :: "l"(p), "r"(v)); }
    __global__ void k(int* out) { put(out, 1); }`);
  expect(accessOf('k').out).toBe('write');
});
