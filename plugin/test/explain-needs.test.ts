import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {explainRun, KERNELS, runsOf, TRITON} from './explain';
import {modelOf} from './read';

describe('needs', () => {
  test.each([
    ['assert(n > 0 && "too few");', '`n > 0`: "too few"'],
    ['if (n % 4) throw std::invalid_argument("uneven");', '`not n % 4`: "uneven"'],
    ['if (n > 9) { fprintf(stderr, "%d is too many\\n", n); exit(1); }', '`n ≤ 9`: "{n} is too many"'],
    ['CHECK_LE(n, 8);', '`n ≤ 8`'],
    ['if (n > 8) LIB_ABORT("too many");', '`n ≤ 8`: "too many"'],
    ['checkAll(n + 1);', '`n + 1 ≠ 3`: "three"'],
  ])('%s', async (statement, expected) => {
    const explain = await askerOf(`${KERNELS}
      void checkAll(int m) { TORCH_CHECK(m != 3, "three"); f(); f(); f(); f(); f(); }
      void run(int n) { ${statement} a<<<1,1>>>(); }`);
    expect(explain('run').text).toContain(expected);
  });

  test.each(['abort()', 'LIB_ABORT("none")', 'fatalError("none")'])(
    'a case that ends in %s does not fall through',
    async (end) => {
      const code = `void fatalError(const char* why) { puts(why); exit(1); }
      void run(int n) { switch (n) { case 0: ${end}; case 1: a<<<1,1>>>(); } }`;
      expect(await runsOf(code)).toEqual(['a when n == 1']);
    },
  );

  test('a stub that throws does not hide what follows its call', async () => {
    const code =
      'struct Base { virtual void prepare() { throw 1; } }; void run(Base& b) { b.prepare(); a<<<1,1>>>(); }';
    expect((await modelOf({'a.cu': `${KERNELS}\n${code}`})).launches).toHaveLength(1);
  });

  test('a macro from outside that takes a condition is not taken to end the call', async () => {
    expect(await runsOf('void run(int n) { CHECK_FATAL(n > 0, "empty"); a<<<1,1>>>(); }')).toHaveLength(1);
  });

  test('neither an error of the runtime nor a throw that is caught is one', async () => {
    const explain = await askerOf(`${KERNELS}
      void run(int n) { try { if (n) throw 1; } catch (int) {} a<<<1,1>>>(); if (cudaGetLastError() != cudaSuccess) exit(1); }`);
    expect(explain('run').json.refusals).toEqual([]);
  });
});

describe('refusals', () => {
  test('a key that a table of kernels lacks', async () => {
    const files = {'a.py': `${TRITON}TABLE = {"up": up, "down": down}\ndef run(x, name): TABLE[name][(1,)](x)\n`};
    expect(await explainRun(files, {name: 'left'})).toMatchObject({runs: [], refused: ['KeyError']});
  });

  test("ATen's checks of tensors", async () => {
    const {text} = await explainRun(
      `${KERNELS}\nvoid run(T x, T y) { at::checkSameType("run", x, y); a<<<1, 1>>>(); }`,
    );
    expect(text).toContain('`checkSameType(x, y)`');
  });

  test('one in a backward pass is marked', async () => {
    const code = `${TRITON}class F(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x): up[(1,)](x)
    @staticmethod
    def backward(ctx, g):
        assert g.is_cuda
        down[(1,)](g)
def run(x): return F.apply(x)
`;
    expect((await explainRun({'a.py': code})).json.refusals).toMatchObject([{backward: true}]);
  });
});

test.each(['TORCH_CHECK(n <= 100, "too many");', 'if (n > 100) throw std::runtime_error("too many");'])(
  'a value that `%s` refuses does not blame the #if around its caller',
  async (check) => {
    const explain = await askerOf({
      'a.cu': `__global__ void k() {}\nvoid go(int n) { ${check} k<<<1, 1>>>(); }\nvoid run(int n) {\n#ifdef GPU\ngo(n);\n#endif\n}`,
    });
    const {text} = explain('run', {n: '200'});
    expect(text).toMatch(/too many.*when `defined\(GPU\)`/);
    expect(text).not.toContain('not defined');
  },
);

test('a helper that handles an error asks nothing of a caller', async () => {
  const ask = await askerOf(`${KERNELS}
      void fail() { exit(1); }
      void check(cudaError_t status) { if (status != cudaSuccess) fail(); }
      void run() { a<<<1,1>>>(); check(cudaGetLastError()); }`);
  expect(ask('run').json.refusals).toEqual([]);
});

test("an error of the project's own class has the message that it is made from", async () => {
  const {json} = await explainRun(`${KERNELS}
struct Failure { Failure(const std::string& what, int line); };
#define FAIL(...) do { std::string s; if (snprintf(nullptr, 0, __VA_ARGS__) > 0) snprintf(&s[0], 99, __VA_ARGS__); throw Failure(s, __LINE__); } while (0)
void run(int n) {
  if (n > 8) FAIL("%d is too many", n); if (n == 3) throw Failure("three", __LINE__);
  a<<<1, 1>>>();
}`);
  expect(json.refusals.map(({message}) => message)).toEqual(['{n} is too many', 'three']);
});

test.each([
  ['x.data_ptr<c10::BFloat16>()', 'bfloat16'],
  ['x.contiguous().data_ptr<float>()', 'float32'],
  ['x.const_data_ptr<int64_t>()', 'int64'],
  ['x.packed_accessor32<int, 2>()', 'int32'],
])('%s needs a tensor of %s', async (pointer, dtype) => {
  const explain = await askerOf(`template <class P> __global__ void k(P p, float* q) {}
    void run(torch::Tensor x) { auto out = torch::empty({1}); k<<<1, 1>>>(${pointer}, out.data_ptr<float>()); }`);
  expect(explain('run').json.refusals.map(({when}) => when)).toEqual([`x.dtype is not ${dtype}`]);
  expect(explain('run', {'x.dtype': 'float16'})).toMatchObject({runs: [], refused: [undefined]});
  expect(explain('run', {'x.dtype': dtype}).runs).toHaveLength(1);
});

test.each([
  ['before a statement', 'TORCH_CHECK(n > 0, "positive")\n'],
  ['at the end of a block', 'do { TORCH_CHECK(n > 0, "positive") } while (0);'],
])('a check needs no semicolon %s', async (_, check) => {
  const explain = await askerOf(`${KERNELS}\nvoid run(int n) { ${check} a<<<1, 1>>>(); }`);
  expect(explain('run', {n: '0'})).toMatchObject({runs: [], refused: ['positive'], json: {incomplete: []}});
});

test('a failed check with no message is told by its test, and a status is no need', async () => {
  const explain = await askerOf(`${KERNELS}
    void run(int n) { auto error = cudaMemset(0, 0, n); TORCH_CHECK(!error); TORCH_CHECK((n & 7) == 0); a<<<1, 1>>>(); }`);
  expect(explain('run').json.refusals.map(({when}) => when)).toEqual(['(n & 7) ≠ 0']);
  expect(explain('run', {n: '3'}).text).toContain('Refused: `(n & 7) == 0`');
});

test('a contiguous copy does not have the strides that were given', async () => {
  const code = `${TRITON}
def inner(x):
    assert x.stride(1) == 1, "unit stride"
    up[(1,)](x)
def run(x):
    if x.stride(1) != 1: x = x.contiguous()
    inner(x)
`;
  expect(await explainRun({'a.py': code}, {'x.stride(1)': '2'})).toMatchObject({runs: ['up'], refused: []});
});

test.each([
  [
    'after a search that may return',
    `def find(items):
    for item in items:
        if item.fits(): return item
    raise ValueError("none fits")
def run(x):
    find(x)`,
  ],
  [
    'for a member of an enum that is made from its value',
    `import enum
class Mode(enum.Enum):
    FAST = "fast"
def pick(mode):
    if mode != Mode.FAST: raise ValueError("unreachable")
def run(x):
    pick(Mode(x))`,
  ],
])('a raise %s does not refuse every call', async (_, code) => {
  expect(await explainRun({'a.py': `${TRITON}${code}\n    up[(1,)](x)\n`})).toMatchObject({runs: ['up'], refused: []});
});

test("a field that a callee fills before it checks it is not the caller's", async () => {
  const code = `struct Model { void* weights; };
    void fill(Model* m);
    void load(Model* m) { fill(m); assert(m->weights != NULL); a<<<1, 1>>>(); }
    void run() { Model m; m.weights = NULL; load(&m); }`;
  expect(await runsOf(code)).toEqual(['a']);
});

test.each([
  ['LIB_THROW_IF_NOT_MSG(n > 0, "empty");', ['empty']],
  ['LIB_THROW_IF_MSG(n <= 0, "empty");', ['empty']],
  ['if (n == 0) LIB_THROW_MSG("empty");', ['empty']],
  ['CUDA_CHECK(n);', []],
])('%s from outside the folder refuses %j', async (check, refused) => {
  expect(await explainRun(`${KERNELS}\nvoid run(int n) { ${check} a<<<1, 1>>>(); }`, {n: '0'})).toMatchObject({
    refused,
  });
});

test('a size that is checked against itself is no need', async () => {
  const {json} = await explainRun(`${KERNELS}
    void run(at::Tensor q, at::Tensor k) { auto batch = q.size(0); TORCH_CHECK(q.size(0) == batch); TORCH_CHECK(k.size(0) == batch); a<<<1, 1>>>(); }`);
  expect(json.refusals.map(({when}) => when)).toEqual(['k.shape[0] ≠ batch']);
});

test("a check of a method's result names its object", async () => {
  const {json} = await explainRun(`${KERNELS}
    struct Matrix { int rows(int axis) const; };
    void run(const Matrix& left, int n) { assert(left.rows(1) == n); a<<<1, 1>>>(); }`);
  expect(json.refusals[0].when).toContain('left.rows(1)');
});

test('a refusal of two negated tests needs either of them', async () => {
  const {text} = await explainRun({
    'a.py': `${TRITON}def run(x, fast):\n    x = unknown(x)\n    if not fast and not isinstance(x, Config):\n        raise ValueError("no")\n    up[(1,)](x)\n`,
  });
  expect(text).toContain('`fast or isinstance(x′, Config)`');
});

test.each([
  ['a long constructor', 'Plan plan(n);'],
  ['a bare throw', 'if (n != 64) throw;'],
  ["OpenCV's assert", 'CV_Assert(n == 64);'],
])('%s refuses', async (_, statement) => {
  const {runs, refused} = await explainRun(
    `${KERNELS}
    struct Plan { Plan(int n) { if (n != 64) throw Error("no"); f(); f(); f(); f(); f(); } };
    void run(int n) { ${statement} a<<<1, 1>>>(); }`,
    {n: '100'},
  );
  expect([runs, refused.length]).toEqual([[], 1]);
});

test.each(['CHECK(bits == 10)', 'CHECK_EQ(bits, 10)', 'if (bits != 10) LOG(FATAL)'])(
  "glog's `%s` refuses with the message that is streamed to it",
  async (check) => {
    const code = `#include <glog/logging.h>\n${KERNELS} void run(int bits) { ${check} << "No table for " << 12; a<<<1, 1>>>(); }`;
    expect(await explainRun(code, {bits: '12'})).toMatchObject({runs: [], refused: ['No table for 12']});
  },
);

test.each(['throw std::runtime_error("too large");', 'TORCH_CHECK(false, "too large");'])(
  'a long helper refuses with `%s`',
  async (end) => {
    const code = `${KERNELS} void prepare(int n) { f(); f(); f(); f(); f(); if (n > 5) ${end} } void run(int n) { prepare(n); a<<<1, 1>>>(); }`;
    expect(await explainRun(code, {n: '9'})).toMatchObject({runs: [], refused: ['too large']});
  },
);

test("CPython's error is a refusal", async () => {
  const code = `${KERNELS} PyObject* run(int n) { if (n < 2) { PyErr_SetString(PyExc_ValueError, "too few"); return NULL; } a<<<1, 1>>>(); }`;
  expect((await explainRun(code, {n: '1'})).refused).toEqual(['too few']);
});

test('a call that is refused has no backward pass', async () => {
  const code = `${TRITON}class Op(torch.autograd.Function):\n    @staticmethod\n    def forward(ctx, x): up[(1,)](x)
    @staticmethod\n    def backward(ctx, g): down[(1,)](g)\ndef run(x, ok):\n    Op.apply(x)\n    assert ok`;
  expect((await explainRun({'a.py': code}, {ok: 'false'})).runs).toEqual(['up']);
});

test('an argument after *args is taken for no parameter', async () => {
  const code = `${TRITON}def start(a, b, g):\n    assert b == 1\n    up[(1,)](a)\ndef run(saved, grad): start(*saved, grad)`;
  expect(await explainRun({'a.py': code}, {grad: '2'})).toMatchObject({runs: ['up'], refused: []});
});

test.each(['if (n < 0) { std::cerr << "negative" << std::endl; exit(1); }', 'assert(("negative", n >= 0));'])(
  '`%s` has its message',
  async (check) => {
    expect((await explainRun(`${KERNELS} void run(int n) { ${check} a<<<1, 1>>>(); }`, {n: '-1'})).refused).toEqual([
      'negative',
    ]);
  },
);

test('a check of a tensor that the function has just made is no need of its caller', async () => {
  const ask = await askerOf({
    'a.py': `import torch, ext
def run(x, isWide):
    if isWide: out = torch.empty((4, 8), dtype=torch.float32, device=x.device)
    else: out = torch.empty((8, 4), dtype=torch.float32, device=x.device)
    ext.fill(out)`,
    'a.cu': `__global__ void k() {}
      void fill(at::Tensor t) {
        TORCH_CHECK(t.is_contiguous()); TORCH_CHECK(t.dim() == 2); TORCH_CHECK(t.scalar_type() == at::kFloat); TORCH_CHECK(t.is_cuda());
        k<<<1, 1>>>();
      }
      PYBIND11_MODULE(ext, m) { m.def("fill", &fill); }`,
  });
  expect(ask('run').json.refusals.map(({when}) => when)).toEqual(['not x.is_cuda']);
});

describe('under a dispatch of types', () => {
  const code = `${KERNELS}
    template <class T> void launch(int width) { assert(width % 4 == 0); assert(sizeof(T) == 4); a<<<1,1>>>(); }
    void run(at::Tensor x, int n) { AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "run", [&] { launch<scalar_t>(n); }); }`;

  test('a check in every case is made always', async () => {
    expect((await explainRun(code)).text).toContain('- `n % 4 == 0` at');
  });

  test('a check that one type fails refuses that type', async () => {
    expect((await explainRun(code, {'x.dtype': 'float64'})).runs).toEqual([]);
    expect((await explainRun(code, {'x.dtype': 'float32'})).runs).toEqual(['a']);
  });
});

test('a message is told without its own file and line', async () => {
  const code = `${KERNELS} void run(int n) {
    if (n > 2) { std::stringstream ss; ss << __FILE__ << ":" << __LINE__ << " too wide"; throw std::runtime_error(ss.str()); }
    a<<<1,1>>>(); }`;
  expect((await explainRun(code, {n: '3'})).refused).toEqual(['too wide']);
});

test('a check that calls a function to fail stands at that call', async () => {
  const {json} = await explainRun(`${KERNELS}
    void fatal(const char* why) { puts(why); abort(); }
    void run(int n) {
      if (n < 0) fatal("negative");
      a<<<1,1>>>(); }`);
  expect(json.refusals).toMatchObject([{when: 'n < 0', at: 'a.cu:6'}]);
});

test.each([
  ['if (k > 9) { fprintf(stderr, "up to %d only\\n", most(big)); exit(1); }', {}, '"up to {16384 or MOST} only"'],
  ['if (k > 9) { fprintf(stderr, "up to %d only\\n", most(big)); exit(1); }', {big: 'true'}, '"up to 16384 only"'],
  ['TORCH_CHECK(k > 0, big ? "at least 8 rows" : "at least 4 rows");', {}, '"at least {8 or 4} rows"'],
  ['TORCH_CHECK(k > 0, big ? "at least 8 rows" : "at least 4 rows");', {big: 'false'}, '"at least 4 rows"'],
  ['TORCH_CHECK(k > 0, "Too few.\\n  Add some.");', {}, '"Too few. Add some."'],
  [
    'std::ostringstream s; s << "Row "; put(s, k); s << " is bad"; TORCH_CHECK(k > 0, s.str());',
    {},
    '"Row {k} is bad"',
  ],
])('a message claims no value that it may not have: %s with %o', async (statement, given, expected) => {
  const explain = await askerOf(`${KERNELS}
    int most(bool big) { if (big) return 16384; return MOST; }
    void put(std::ostream& out, int n) { out << n; }
    void run(int k, bool big) { ${statement} a<<<1,1>>>(); }`);
  expect(explain('run', given).text).toContain(expected);
});

test("a helper that raises says its caller's words", async () => {
  const code = `${TRITON}def fail(text, kind=ValueError): raise kind(text)
def run(x):
    if x.ndim != 3: fail("needs three axes")
    up[(1,)](x)`;
  expect((await explainRun({'a.py': code})).text).toContain('"needs three axes"');
});
