import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, runsOf, TRITON} from './explain';

describe('backward passes', () => {
  test.each([
    [
      'autograd.Function',
      `class Lift(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, on):
        if on: up[(1,)](x)
    @staticmethod
    def backward(ctx, g): down[(1,)](g)
def model(x): Lift.apply(x, True)`,
    ],
    [
      'register_autograd',
      `@torch.library.custom_op("demo::lift", mutates_args=())
def lift(x): up[(1,)](x)
def back(ctx, g): down[(1,)](g)
lift.register_autograd(back)
def model(x): torch.ops.demo.lift(x)`,
    ],
    [
      'a helper that registers a class of hooks',
      `@torch.library.custom_op("demo::lift", mutates_args=())
def lift(x): up[(1,)](x)
class Hooks:
    base = "lift"
    @classmethod
    def backward(cls, ctx, g): getattr(torch.ops.demo, f"{cls.base}_back")(g)
@torch.library.custom_op("demo::lift_back", mutates_args=())
def back(g): down[(1,)](g)
def register(hooks): torch.library.register_autograd(f"demo::{hooks.base}", hooks.backward)
register(Hooks)
def model(x): lift(x)`,
    ],
  ])('%s', async (_, code) => {
    expect((await askerOf({'ops.py': `${TRITON}${code}\n`}))('model').runs).toEqual(['up', 'down (backward)']);
  });

  test('in C++, through the dispatcher', async () => {
    const runs = await runsOf(`#include <torch/library.h>
      void lift_cuda(int n) { if (n == 1) a<<<1,1>>>(); else c<<<1,1>>>(); }
      void lift(int n) { static auto op = c10::Dispatcher::singleton().findSchemaOrThrow("demo::lift", "").typed<void(int)>(); op.call(n); }
      struct Lift : torch::autograd::Function<Lift> {
        static void forward(AutogradContext* ctx, int n) { lift(n); }
        static void backward(AutogradContext* ctx) { b<<<1,1>>>(); }
      };
      TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("lift", &lift_cuda); }
      void run() { Lift::apply(1); }`);
    expect(runs).toEqual(['a', 'b (backward)']);
  });
});

test('a backward pass has what its forward pass has saved', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}class Fn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, sparse):
        ctx.sparse = sparse
        up[(1,)](x)
    @staticmethod
    def backward(ctx, g):
        if ctx.sparse: down[(1,)](g)
def run(x, thin): return Fn.apply(x, thin)
`,
  });
  expect([ask('run').runs, ask('run', {thin: 'false'}).runs]).toEqual([['up', 'down (backward) when thin'], ['up']]);
});

test.each([
  ['def run(x):\n    with torch.no_grad():\n        Scale.apply(x)'],
  ['def scale(x): Scale.apply(x)\n@torch.inference_mode()\ndef run(x): scale(x)'],
])('with autograd off there is no backward pass: %s', async (code) => {
  const ask = await askerOf({
    'a.py': `${TRITON}
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
    @staticmethod
    def backward(ctx, x): down[(1,)](x)
${code}`,
  });
  expect(ask('run').runs).toEqual(['up']);
});

test('a saved tensor is the one that the forward pass was given', async () => {
  const code = `${TRITON}
class Fn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, mode):
        ctx.save_for_backward(x)
        ctx.mode = mode
        up[(1,)](x)
    @staticmethod
    def backward(ctx, grad):
        (kept,) = ctx.saved_tensors
        if kept.dtype == torch.float16 and "fast" in ctx.mode: down[(1,)](grad)
def run(x, mode): return Fn.apply(x, mode)
`;
  const runsWith = async (given) => (await explainRun({'a.py': code}, given)).runs;
  expect(await runsWith({'x.dtype': 'float32'})).toEqual(['up']);
  expect(await runsWith({'x.dtype': 'float16', mode: 'fastest'})).toEqual(['up', 'down (backward)']);
});

test('a checkpointed layer runs, and autograd can be switched on again', async () => {
  const code = `${TRITON}
from torch.utils.checkpoint import checkpoint
class Fn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
    @staticmethod
    def backward(ctx, grad): down[(1,)](grad)
def layer(x): return Fn.apply(x)
@torch.no_grad()
def run(x):
    with torch.enable_grad(): return checkpoint(layer, x)
`;
  expect((await explainRun({'a.py': code})).runs).toEqual(['up', 'down (backward)']);
});

test('passes that several classes share run only what the class that is named holds', async () => {
  const {runs} = await explainRun({
    'a.py': `${TRITON}def raise_(x): up[(1,)](x)
def lower(x): down[(1,)](x)
class Op(torch.autograd.Function):
    @classmethod
    def forward(cls, ctx, x): cls.there(x)
    @classmethod
    def backward(cls, ctx, x): cls.back(x)
class Raise(Op): there, back = raise_, lower
class Lower(Op): there, back = lower, raise_
def run(x): Raise.apply(x)`,
  });
  expect(runs).toEqual(['up', 'down (backward)']);
});

test('an op that a saved tensor picks from a table only may run, in every backward pass', async () => {
  const pass = (name) => `class ${name}(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): ctx.save_for_backward(x.sort())
    @staticmethod
    def backward(ctx, grad):
        x, = ctx.saved_tensors
        TABLE[x.device.type](grad)\n`;
  const ask = await askerOf({
    'a.cu': '__global__ void k() {}\nvoid back() { k<<<1, 1>>>(); }\nPYBIND11_MODULE(gpu, m) { m.def("back", &back); }',
    'a.py': `import torch, gpu, cpu\nTABLE = {"cpu": cpu.other, "cuda": gpu.back}\n${pass('Rank')}${pass('Sort')}`,
  });
  expect([ask('Rank.backward').runs, ask('Sort.backward').runs]).toEqual([['k when …'], ['k when …']]);
});

test('the backward pass of `apply` sees the given values, and has its needs', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, fast):
        ctx.fast = fast
        up[(1,)](x)
    @staticmethod
    def backward(ctx, grad):
        assert grad.is_cuda, "on the GPU only"
        if ctx.fast: down[(1,)](grad)`,
  });
  expect(ask('Scale.apply', {fast: 'true'}).runs).toEqual(['up', 'down (backward)']);
  expect(ask('Scale.apply', {fast: 'false'}).runs).toEqual(['up']);
  expect(ask('Scale.apply').json.refusals).toMatchObject([{message: 'on the GPU only', backward: true}]);
});
