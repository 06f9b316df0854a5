import {describe, expect, test} from 'vitest';
import {fieldsOf, read} from './read';

describe('inline assembly', () => {
  test.each([
    ['"ld.global.f32 %0, [%1];" : "=f"(x) : "l"(p + 1)', 'read'],
    ['"st.global.f32 [%0+4], %1;" :: "l"(p), "f"(x)', 'write'],
    ['"red.global.add.f32 [%0], %1;" :: "l"(p), "f"(x)', 'read-write'],
    ['"cp.async.cg.shared.global" " [%0], [%1], 16;\\n" :: "r"(0), "l"(&p[2])', 'read'],
    ['"{ .reg .pred q; @q st.global.f32 [%0], %1; }" :: "l"(p), "f"(x)', 'write'],
    ['"{ add.u64 a, %0, 4; st.global.f32 [a], %1; }" :: "l"(p), "f"(x)', undefined],
  ])('asm(%s)', async (operands, access) => {
    const model = await read(`__global__ void k(float* p) { float x; asm volatile(${operands}); }`);
    expect(model.accessOf('k').p).toBe(access);
    expect(!!model.symbol('k').incomplete).toBe(!access);
  });

  test('a bulk copy reads and writes the arrays behind tensor maps', async () => {
    const model = await read(`
      struct Array { float* data; CUtensorMap map; };
      struct Globals { Array in, out; };
      __device__ void load(unsigned tile, uint64_t map) {
        asm("cp.async.bulk.tensor.2d.shared::cluster.global.tile [%0], [%1, {%2, %2}], [%0];" :: "r"(tile), "l"(map), "r"(0));
      }
      __global__ void k(const __grid_constant__ Globals g) {
        load(0, reinterpret_cast<uint64_t>(&g.in.map));
        asm("cp.async.bulk.tensor.2d.global.shared::cta.tile [%0, {%1, %1}], [%1];" :: "l"(&g.out.map), "r"(0));
      }`);
    expect(fieldsOf(model.symbol('k'), 'g')).toEqual({in: 'read', out: 'write'});
  });
});

test('an instruction may start in a macro, and write through a constant pointer', async () => {
  const {accessOf} = await read(`#define STORE "st.global"
    __device__ void put(const int* p, int v) { asm volatile(STORE ".s32 [%0], %1;" :: "l"(p), "r"(v)); }
    __global__ void k(int* out) { put(out, 1); }`);
  expect(accessOf('k').out).toBe('write');
});
