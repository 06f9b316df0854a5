import {expect, test} from 'vitest';
import {read} from './read';

test.each([
  [
    'Warp',
    `import warp as wp
@wp.kernel
def k(a: wp.array2d(dtype=wp.vec3), b: wp.array(dtype=float)):
    i, j = wp.tid()
    v = a[i, j]
    v[0] = 0.0
    wp.atomic_add(b, i, wp.length(v))
def run(): wp.launch(kernel=k, dim=(4, 4))`,
    {a: 'read', b: 'read-write'},
    {uses: ['atomic'], axes: ['x', 'y']},
  ],
  [
    'Taichi',
    `import taichi as ti
@ti.kernel
def k(a: ti.template(), b: ti.template()):
    for i, j in b: b[i, j] = ti.sqrt(a[i, j])
def run(): k(x, y)`,
    {a: 'read', b: 'write'},
    {uses: []},
  ],
  [
    'cuTile',
    `import cuda.tile as ct
@ct.kernel
def k(a, b):
    tile = ct.load(a, index=(ct.bid(1),), shape=(16,))
    ct.store(b, index=(0,), tile=ct.matmul(tile, tile))
def run(): ct.launch(stream, (4,), k, (x, y))`,
    {a: 'read', b: 'write'},
    {uses: ['tensor-core'], axes: ['y']},
  ],
  [
    'Gluon',
    `from triton.experimental import gluon
from triton.experimental.gluon import language as gl
@gluon.jit
def k(a, b):
    gl.store(b + gl.program_id(0), gl.load(a))
    gl.barrier()
def run(): k[(1,)](x, y, num_warps=4)`,
    {a: 'read', b: 'write'},
    {uses: ['barrier'], axes: ['x']},
  ],
  [
    'Helion',
    `import helion
import helion.language as hl
@helion.kernel()
def k(a, b):
    for tile in hl.tile(a.size(0)): b[tile] = a[tile] + 1
def run(): k(x, y)`,
    {a: 'read', b: 'write'},
    {uses: []},
  ],
  [
    'CuPy JIT',
    `from cupyx import jit
import cupy
@jit.rawkernel()
def k(a, b):
    row = jit.shared_memory(cupy.float32, 64)
    b[jit.threadIdx.x] = a[0]
def run(): k((1,), (64,), (x, y))`,
    {a: 'read', b: 'write'},
    {axes: ['x'], sharedBytes: 256},
  ],
  [
    'TileLang',
    `import tilelang.language as T
def make(n):
    @T.prim_func
    def k(a, b, block):
        with T.Kernel(T.ceildiv(n, block), 2) as (x, _):
            row = T.alloc_shared((block,), "float32")
            T.copy(a[x * block], row)
            T.copy(row, b[x * block])`,
    {a: 'read', b: 'write'},
    {axes: ['x']},
  ],
])('a kernel in %s has its launch and its facts', async (_, code, access, facts) => {
  const model = await read({'a.py': code});
  const kernel = model.symbols.find(({role}) => role === 'kernel');
  expect(model.launches.map((launch) => launch.kernel)).toEqual([kernel.id]);
  expect(model.accessOf(kernel.name)).toEqual(access);
  expect(kernel).toMatchObject(facts);
});

test('a kernel is launched through a dictionary, an alias makes a device function, and a branch is a condition', async () => {
  const model = await read({
    'a.py': `import triton
if FAST:
    @triton.jit
    def act(x): return x
else:
    @triton.jit
    def slow(x): return x
_act = act
@triton.jit
def k(x): _act(x)
KERNELS = {"k": k}
def run(name): KERNELS[name][(1,)]()`,
  });
  expect(model.symbol('act')).toMatchObject({role: 'device', condition: 'FAST'});
  expect(model.symbol('slow').condition).toBe('not FAST');
  expect(model.launched).toEqual(['k:10']);
});

test("a kernel language's own repository has kernels too", async () => {
  const {symbols, launches} = await read({
    'warp/__init__.py': 'from .context import kernel, launch',
    'warp/context.py': 'def kernel(fn): return fn\ndef launch(kernel, dim): pass',
    'warp/fem/sums.py': 'import warp as wp\n@wp.kernel\ndef add(x): pass\ndef run(): wp.launch(add, dim=8)',
  });
  expect([symbols.find(({name}) => name === 'add').role, launches.length]).toEqual(['kernel', 1]);
});
