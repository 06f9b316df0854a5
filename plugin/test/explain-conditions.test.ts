import {expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, runsOf, TRITON} from './explain';

const TRITON = 'import torch, triton\n@triton.jit\ndef up(x): pass\n@triton.jit\ndef down(x): pass\n';

test('a check of a parameter that has been changed is no check of what the caller gave', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
def run(x, batches=None):
    if batches is None:
        batches = int(x.max()) + lib.offset(x, some_long_name=1)
    assert batches > 0
    up[(1,)](x)`,
  });
  expect(ask('run').json.refusals.map(({when}) => when)).toEqual(['batches′ ≤ 0']);
});

test('a dispatch keeps the condition that all of its variants share', async () => {
  const ask = await askerOf(`template <int N> __global__ void k() {}
void pick(int n) { if (n == 1) k<1><<<1,1>>>(); else k<2><<<1,1>>>(); }
void onGpu(bool gpu, int n) { if (gpu) pick(n); }
void run(bool gpu, bool a, int n) { if (a) onGpu(gpu, n); else onGpu(gpu, n + 1); }`);
  expect(ask('run').text).toContain('(one of 2 variants, 1 thread) when `gpu`');
});

test('a ladder over several derived values says what chooses each parameter', async () => {
  const ask = await askerOf(`template <int Rows, int Cols, int Depth> __global__ void k() {}
#define TRY(R, C, D) else if (rows == R && cols == C && depth == D) k<R, C, D><<<1,1>>>();
void run(int m, int n, int z) {
  if (n == -1 || z == -1) { if (m <= 16) { n = 128; z = 128; } else { n = 256; z = 64; } }
  int cols = n / 16, depth = z / 16;
  for (int i = 0; i < m; i += 4) {
    int rows = m - i;
    if (rows > 3) rows = 3;
    if (false) {} TRY(1, 8, 8) TRY(1, 16, 4) TRY(2, 16, 4) TRY(3, 16, 4)
  }
}`);
  expect(ask('run').text).toContain('Rows = rows (1, 2, 3)');
  expect(ask('run', {m: '8', n: '-1'}).runs).toEqual(['k<1, 8, 8> when rows == 1']);
});

test('what a forward pass leaves in ctx on each of its paths decides the backward pass', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
class Drop(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, training):
        ctx.active = True
        if not training:
            ctx.active = False
            return x
        up[(1,)](x)
    @staticmethod
    def backward(ctx, grad):
        if ctx.active:
            down[(1,)](grad)
def run(x, training):
    return Drop.apply(x, training)`,
  });
  expect(ask('run').runs).toEqual(['up when training', 'down (backward) when training']);
  expect(ask('run', {training: 'false'}).runs).toEqual([]);
});

test('a view is on its tensor’s device, and a check that its branch has made is no need', async () => {
  const ask = await askerOf(`__global__ void k() {}
void launch(at::Tensor x) { TORCH_CHECK(x.device().is_cuda(), "not on a GPU"); k<<<1,1>>>(); }
void run(at::Tensor x) { x = x.dim() == 1 ? x.view({-1, 1}) : x; if (x.is_cuda()) launch(x); }`);
  expect(ask('run').runs).toEqual(['k when x.is_cuda']);
  expect(ask('run').text).not.toContain('Needs');
});

test('checks under one condition say it once', async () => {
  const ask = await askerOf(`__global__ void k() {}
void run(bool strict, int n) { if (strict) { assert(n > 0); assert(n < 9); } k<<<1,1>>>(); }`);
  expect(ask('run').text).toMatch(/- when `strict`\n {2}- `n > 0` at .*\n {2}- `n < 9` at /);
});

test('a parameter is said to be chosen by a test only where that test is enough', async () => {
  const ask = await askerOf(`template <int Rows, int Cols> __global__ void k() {}
void run(int m, int n) { if (m == 2 && n % 8 == 0) k<2, 8><<<1,1>>>(); else if (n % 8 == 0) k<1, 8><<<1,1>>>(); else k<1, 1><<<1,1>>>(); }`);
  expect(ask('run').text).toContain('2 when m == 2 and n % 8 == 0');
});

test('a subscript of a shape outlasts a lambda', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
def run(q, v, flip):
    if flip:
        q, v = map(lambda x: lib.turn(x), (q, v))
    assert q.shape[2] == 8
    up[(1,)](q)`,
  });
  expect(ask('run', {flip: 'true'}).json.refusals[0].when).toContain('q′.shape[2] ');
});

test('an object of a class of the project is no tensor', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
class Sparse:
    def __init__(self): pass
def multiply(b):
    if isinstance(b, torch.Tensor): up[(1,)](b)
    if isinstance(b, Sparse): down[(1,)](b)
def run(): multiply(Sparse())`,
  });
  expect(ask('run').runs).toEqual(['down']);
});

test('an error that a handler passes on is no need, and one of its own is under that handler', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
def run(x):
    try: up[(1,)](x)
    except KeyError as error: raise error
    except ImportError: raise RuntimeError("no backend")`,
  });
  expect(ask('run').json.refusals.map(({message}) => message)).toEqual(['no backend']);
  expect(ask('run').text).toContain('- "no backend" when `an exception is caught`');
});

test('values that rule out every launch say so', async () => {
  const ask = await askerOf('__global__ void k() {} void run(bool go) { if (go) k<<<1,1>>>(); }');
  expect(ask('run', {go: 'false'}).text).toContain('With these values, nothing runs.');
});

test.each([
  'void run(float* given) { float* p = NULL; cudaMalloc((void**)&p, 4); if (!p) return; k<<<1,1>>>(); }',
  'void run(float* given) { float* p = given; if (!given) cudaMalloc(&p, 4); if (p != nullptr) k<<<1,1>>>(); }',
  `struct Image { float* p; void take(float* own) { p = own; if (own == NULL) cudaMalloc(&p, 4); } };
   void run(float* given) { Image image; image.take(given); if (image.p != NULL) k<<<1,1>>>(); }`,
])('a pointer that a call may have set is no longer null: %s', async (code) => {
  const ask = await askerOf(`__global__ void k() {}\n${code}`);
  expect(ask('run', {given: 'none'}).json.runs.map(({name}) => name)).toEqual(['k']);
});

test('a given number has a class, and a chain of comparisons is each of them', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
def run(shift):
    if isinstance(shift, int):
        assert 0 <= shift < 8, "too far"
    up[(1,)](shift)`,
  });
  expect(['-1', '3', '9.5'].map((shift) => ask('run', {shift}).refused)).toEqual([['too far'], [], []]);
});

test('a check that both ways of a branch meet is sure', async () => {
  const ask = await askerOf(`__global__ void k() {}
void go(int n) { TORCH_CHECK(n > 0, "empty"); k<<<1,1>>>(); }
void run(bool flat, int n) { if (flat) go(n); else go(n); }`);
  expect(ask('run', {n: '0'}).refused).toEqual(['empty']);
});

test('an object whose class has a base may be a tensor', async () => {
  const ask = await askerOf({
    'a.py': `${TRITON}
class Wrapped(torch.Tensor):
    def __init__(self): pass
def multiply(b):
    if isinstance(b, torch.Tensor): up[(1,)](b)
def run(): multiply(Wrapped())`,
  });
  expect(ask('run').json.runs.map(({name}) => name)).toEqual(['up']);
});

test.each(['m->data == NULL', 'm->width == 2'])(
  '%s is open after a call that may have changed the field',
  async (test) => {
    const code = `struct Model { void* data; int width; };
    void load(Model* m);
    void init(Model* m, int width) { m->data = NULL; m->width = width; }
    void step(Model* m) { if (${test}) exit(1); a<<<1, 1>>>(); }
    void run(int width) { Model m; init(&m, width); load(&m); step(&m); }`;
    expect(await runsOf(code, {width: '2'})).toEqual(['a']);
  },
);

test('a field that is worked out by a call keeps its name in a ladder', async () => {
  const code = `struct Params { int steps; };
    void launch(Params& p) { if (p.steps == 3) a<<<1, 1>>>(); else if (p.steps == 4) b<<<1, 1>>>(); }
    void run(int n) { Params p; p.steps = ceil(log2(n)); launch(p); }`;
  expect(await runsOf(code)).toEqual(['a when p.steps == 3', 'b when p.steps == 4']);
  expect(await runsOf(code, {'p.steps': '4'})).toEqual(['b']);
});

test('a test that only one build has is told with its #if', async () => {
  const code = `bool pick(int n);\nvoid run(int n) {\n#if FAST\nif (pick(n) == 0 || pick(n + 1)) a<<<1, 1>>>(); else\n#endif\n{ b<<<1, 1>>>(); }\n}`;
  expect((await runsOf(code))[0]).toMatch(/^a when FAST (&&|and) \(/);
});

test('an #if around the last branch of a ladder is no condition of the others', async () => {
  const code = `void run(int n) { if (n == 1) { a<<<1, 1>>>(); } else if (n == 2) { b<<<1, 1>>>(); }
    #if LARGE\n else if (n == 3) { c<<<1, 1>>>(); }\n #endif\n }`;
  expect(await runsOf(code)).toEqual(['a when n == 1', 'b when n == 2', 'c when LARGE and n == 3']);
});

test.each([
  [
    'a callee’s own words take its caller’s names',
    'def step(x):\n    if x.size(0) > limit(x, deep=True): up[(1,)](x)\ndef run(x, y):\n    step(y)',
    'up when y.size(0) > limit(y, deep=True)',
  ],
  [
    'one test of a tensor is told once',
    'def step(x, y):\n    if x.numel() > 0 and y.numel() > 0: up[(1,)](x)\ndef run(x): step(x, x)',
    'up when x.numel() > 0',
  ],
  [
    'a default that a test replaces is told by that test',
    'def step(n, split="auto"):\n    if split == "auto": split = len(n) > 8\n    if split: up[(1,)](n)\ndef run(n): step(n)',
    'up when len(n) > 8',
  ],
])('%s', async (_, code, run) => expect((await explainRun({'a.py': `${TRITON}${code}`})).runs).toEqual([run]));

test('two ways to make one launch are one launch', async () => {
  const code = `template <class K> void start(K kernel, bool early) { if (early) { cudaLaunchKernel(kernel, 1, 1, 0); return; } kernel<<<1, 1>>>(); }
void run(bool early) { start(a, early); }`;
  expect(await runsOf(code)).toEqual(['a']);
});

test('one launch that is repeated in only one branch keeps its condition', async () => {
  const code =
    'template <class T> void go(T) { a<<<1, 1>>>(); } void run(bool once, int n) { if (once) go(n); else for (int i = 0; i < n; i++) go(n); }';
  expect(await runsOf(code)).toEqual(['a when once', 'a when not once']);
});

test.each(['if (on)', 'if (!on) {} else'])('both branches of an #if stand under a bare "%s"', async (head) => {
  const code = `void run(bool on) {\n${head}\n#ifdef A\na<<<1, 1>>>();\n#else\nb<<<1, 1>>>();\n#endif\nc<<<1, 1>>>(); }`;
  expect(await runsOf(code)).toEqual(['a when on and defined(A)', 'b when on and not defined(A)', 'c']);
});

test.each(['INPUT[0]', 'ONE'])('%s, whose macro has rival definitions, may go to either overload', async (argument) => {
  const code = `template <class T> struct Image { T* data; };
struct Frame { Image<short> depth[2]; Image<float> points[2]; };
void show(const Image<short>&) { a<<<1, 1>>>(); }
void show(const Image<float>&) { b<<<1, 1>>>(); }
#ifdef DEPTH
#define INPUT frame.depth
#define ONE shorts
#else
#define INPUT frame.points
#define ONE floats
#endif
void run(Frame frame, Image<short> shorts, Image<float> floats) { show(${argument}); }`;
  expect((await runsOf(code)).map((run) => run[0])).toEqual(['a', 'b']);
});

test.each([
  'AT_DISPATCH_SWITCH(x.scalar_type(), "a", AT_PRIVATE_CASE_TYPE_USING_HINT(at::kInt, T, [&] { a<<<1, 1>>>(); }));',
  'switch (x.dim()) { OUTSIDE_CASE(1, [&] { a<<<1, 1>>>(); }); }',
])('a macro may have the labels of a switch: %s', async (code) => {
  expect(await runsOf(`void run(at::Tensor x) { ${code} }`)).toEqual([expect.stringMatching(/^a\b/)]);
});
