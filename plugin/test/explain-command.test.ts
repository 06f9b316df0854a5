import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {KERNELS} from './explain';
import {folderOf} from './folder';
import {warpdoc} from './read';

describe('the command', () => {
  const folder = folderOf({
    'a.cu': `${KERNELS}\nvoid run(int n) { int arch = lib::arch(); if (arch == 80) a<<<1,1>>>(); }`,
    'b.cu': '__global__ void a() {}',
  });

  test('prints places as file:line', () => {
    expect(warpdoc('explain', 'run', folder, '--given', 'arch=80').stdout).toContain('- `a` (1 thread) at `a.cu:4`');
  });

  test.each([
    [['rnu'], 'The nearest are: a.cu#run'],
    [['a'], 'Write one of: a.cu#a, b.cu#a'],
    [['run', '--given', 'arc=1'], 'Its conditions test: arch.'],
  ])('%s exits with 2 and the candidates', ([name, ...flags], message) => {
    const {status, stderr} = warpdoc('explain', name, folder, ...flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("a stub's name means the function that runs, and a class names the methods that do", async () => {
  const explain = await askerOf({
    'a.py': `import torch, triton\n@triton.jit\ndef k(x): pass\n@torch.jit._overload\ndef f(x): pass\ndef f(x): k[(1,)](x)
class Layer:\n    def forward(self, x): f(x)\n    def name(self): return 1`,
  });
  expect(explain('f').runs).toEqual(['k']);
  expect(explain('Layer').text).toContain('ask about: `Layer.forward`\n');
});

test('a function is found by the name of its op, and by the name that its package exports', async () => {
  const explain = await askerOf({
    'ops.cu': `__global__ void k() {}\nvoid tile() { k<<<1, 1>>>(); }
      TORCH_LIBRARY(photo, m) { m.def("tile() -> ()"); m.impl("tile", &tile); }`,
    'photo/__init__.py': 'from .api import cut',
    'photo/api.py': 'import torch\ndef cut(): torch.ops.photo.tile()',
  });
  expect([explain('torch.ops.photo.tile').runs, explain('photo.cut').runs]).toEqual([['k'], ['k']]);
});

test('a feature is explained with the GPUs that have it', async () => {
  const explain = await askerOf({
    'a.cu': '__global__ void k() {\n#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#endif\n}',
  });
  expect(explain('k').text).toContain('`barrier on sm_80 and later`');
});
