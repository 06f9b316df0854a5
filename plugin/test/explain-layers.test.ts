// What a PyTorch model runs through its containers, its weights and other packages.
import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, TRITON} from './explain';

const LAYERS = `import torch, triton
from torch import nn
@triton.jit
def up(x): pass
@triton.jit
def down(x): pass
class Up(nn.Module):
    def forward(self, x):
        assert x.dtype == torch.float16, "half only"
        up[(1,)](x)
class Down(nn.Module):
    def forward(self, x): down[(1,)](x)
`;

async function modelWith(setUp, call, given) {
  const model = `class Model(nn.Module):\n    def __init__(self, n):\n        ${setUp}\n    def forward(self, x):\n        ${call}`;
  return (await askerOf({'a.py': LAYERS + model}))('Model.forward', given);
}

test.each([
  ['self.all = nn.ModuleList([Up() for _ in range(n)])', 'for layer in self.all: x = layer(x)', ['up']],
  ['self.all = nn.ModuleList(); self.all.append(Up())', 'for i, layer in enumerate(self.all): layer(x)', ['up']],
  ['self.all = nn.ModuleList([Up(), Down()])', 'self.all[1](x)', ['down']],
  ['self.all = nn.ModuleDict({"a": Up(), "b": Down()})', 'self.all["a"](x)', ['up']],
  ['self.all = nn.Sequential(Down(), nn.ReLU(), Up())', 'return self.all(x)', ['down', 'up']],
])('%s', async (setUp, call, runs) => {
  expect((await modelWith(setUp, call)).runs).toEqual(runs);
});

test('a weight goes by its field', async () => {
  const {refused} = await modelWith('self.w = nn.Parameter(n)', 'Up()(self.w)', {'self.w.dtype': 'float32'});
  expect(refused).toEqual(['half only']);
});

test('a package of kernels is a leaf', async () => {
  const ask = await askerOf({
    'a.py': `${LAYERS}from flash_attn import flash_attn_func
def run(q, window):
    down[(1,)](q)
    if window > 0: flash_attn_func(q, q, q)`,
  });
  expect(ask('run').runs).toEqual(['down', 'flash_attn.flash_attn_func when window > 0']);
});

test('modules of its own that hold each other come to an end', async () => {
  const ask = await askerOf({
    'a.py': `${LAYERS}
class Module:
    def __call__(self, x):
        return self.forward(x)
    def forward(self, x): pass
class Tree(Module):
    def __init__(self): self.child = Tree()
    def forward(self, x):
        down[(1,)](x)
        return self.child(x)
def run(x): Tree()(x)`,
  });
  expect(ask('run').json.runs.map(({name}) => name)).toContain('down');
});

describe('a layer still runs', () => {
  const OWN = `${TRITON}import copy\nclass Own(torch.nn.Module):\n    def forward(self, x): up[(1,)](x)\n`;
  const namesIn = async (code) => (await explainRun({'a.py': OWN + code})).json.runs.map(({name}) => name);

  test.each([
    'Own().cuda().half()',
    'Own().to("cuda").eval()',
    'torch.compile(Own())',
    'torch.nn.DataParallel(Own())',
    'copy.deepcopy(Own())',
  ])('as `%s`', async (layer) => {
    expect(await namesIn(`def run(x): ${layer}(x)`)).toEqual(['up']);
  });

  test.each(['self.add_module("own", Own())', 'setattr(self, "own", Own())'])('after `%s`', async (code) => {
    expect(
      await namesIn(`class Net(torch.nn.Module):\n    def __init__(self): ${code}\n    def run(self, x): self.own(x)`),
    ).toEqual(['up']);
  });

  test('after it is returned in a list in a tuple', async () => {
    const code = `def make(counts):\n    layers = []\n    for n in counts:\n        for _ in range(n): layers.append(Own())
    return layers, 1\ndef run(x, counts):\n    layers, _ = make(counts)\n    for layer in layers: layer(x)`;
    expect(await namesIn(code)).toEqual(['up']);
  });

  test('under a name that is built', async () => {
    const code = `class Net(torch.nn.Module):\n    def __init__(self, n):\n        for i in range(n): setattr(self, f"b{i}", Own())
    def run(self, x, i): getattr(self, f"b{i}")(x)`;
    expect(await namesIn(code)).toEqual(['up']);
  });

  test('after it is appended to a sequence', async () => {
    expect(await namesIn('def run(x):\n    net = torch.nn.Sequential()\n    net.append(Own())\n    net(x)')).toEqual([
      'up',
    ]);
  });

  test('after a decorator has put it in a table', async () => {
    const code = `TABLE = {}\ndef register(name):\n    def add(fn):\n        TABLE[name] = fn\n        return fn\n    return add
@register("own")\ndef start(x): Own()(x)\ndef run(x, name): TABLE[name](x)`;
    expect(await namesIn(code)).toEqual(['up']);
  });
});
