import {describe, expect, test} from 'vitest';
import {explainRun, KERNELS, runsOf, TRITON} from './explain';

const LAYER = `struct Layer { void go() const { a<<<1, 32>>>(); } };
struct Stack { Layer* begin(); Layer* end(); };
template <class T> struct Vector : public std::vector<T> {};
struct Named { int id; Layer layer; };
using Layers = std::vector<std::shared_ptr<Layer>>;`;

describe('a method is followed on', () => {
  test.each([
    ['Layers& v', 'for (auto& x : v) x->go();'],
    ['std::vector<Layer*> v', 'for (auto x : v) x->go();'],
    ['std::vector<std::vector<Layer>>& v', 'for (auto& row : v) for (const auto& x : row) x.go();'],
    ['std::map<int, Layer>& v', 'for (auto& [id, x] : v) x.go();'],
    ['std::map<int, Layer>& v', 'for (auto& pair : v) pair.second.go();'],
    ['Vector<Layer>& v', 'for (auto& x : v) x.go();'],
    ['Vector<Vector<Layer>>& v', 'v[0].back().go();'],
    ['Stack v', 'for (auto& x : v) x.go();'],
    ['', 'Layer v[3]; for (auto& x : v) x.go();'],
    ['Layers& v', 'v.front()->go();'],
    ['Layers& v', 'for (auto it = v.begin(); it != v.end(); ++it) (*it)->go();'],
    ['std::map<int, Layer>& v', 'v.find(1)->second.go();'],
    ['std::map<int, Layer>& v', 'v.at(1).go();'],
    ['std::queue<Layer>& v', 'v.front().go();'],
    ['std::shared_ptr<Layer> v', 'v.get()->go();'],
    ['std::weak_ptr<Layer> v', 'v.lock()->go();'],
    ['std::optional<Layer> v', 'v.value().go();'],
    ['std::optional<Layer> v', '(*v).go();'],
    ['std::reference_wrapper<Layer> v', 'v.get().go();'],
    ['std::tuple<int, Layer> v', 'std::get<1>(v).go();'],
    ['std::variant<int, Layer> v', 'std::get<Layer>(v).go();'],
    ['std::tuple<int, Layer> v', 'auto [id, x] = v; x.go();'],
    ['Named v', 'auto& [id, x] = v; x.go();'],
    ['std::shared_ptr<void> v', 'auto x = std::static_pointer_cast<Layer>(v); x->go();'],
  ])('`%s` in `%s`', async (param, code) => {
    expect(await runsOf(`${LAYER} void run(${param}) { ${code} }`)).toEqual(['a']);
  });
});

describe('a caller is told what may be missing', () => {
  const gapsOf = async (code) =>
    (await explainRun(`${KERNELS} ${LAYER} void step(Layers& v) { ${code} } void run(Layers& v) { step(v); }`)).json
      .incomplete;

  test.each([
    ['auto x = lib::current(); x->go();', 'may be `Layer::go`'],
    ['lib::SmallVector<Layer> own; own[0].go();', 'may be `Layer::go`'],
    ['std::for_each(v.begin(), v.end(), [](auto& x) { x->go(); });', 'may be `Layer::go`'],
    ['elsewhere<<<1, 1>>>();', '`elsewhere` is not in the project'],
    ['lib::start(a);', '`a` is passed to `lib::start`'],
    ['lib::Pool pool; pool.submit(&Layer::go);', '`go` is passed to `lib::Pool::submit`'],
    ['cudaGraphLaunch(graph, 0);', 'it replays a graph'],
  ])('after `%s`', async (code, reason) => {
    expect(await gapsOf(code)).toEqual([expect.stringContaining(reason)]);
  });

  test("but not for a method of a library's own object", async () => {
    expect(await gapsOf('lib::Timer timer; timer.go();')).toEqual([]);
  });
});

test('a static method is found through a local alias', async () => {
  expect(
    await runsOf('struct Blur { static void go() { a<<<1, 1>>>(); } }; void run() { using Op = Blur; Op::go(); }'),
  ).toEqual(['a']);
});

test.each(['Optional[Layer]', '"Layer | None"'])('a method is followed on a parameter of type %s', async (type) => {
  const code = `${TRITON}class Layer:\n    def go(self, x): up[(1,)](x)\ndef run(layer: ${type}, x): layer.go(x)`;
  expect((await explainRun({'a.py': code})).runs).toEqual(['up']);
});

test.each([
  'template <class T> struct Solver { T own; void step() { own.go(); } }; void run(Solver<Layer> s) { s.step(); }',
  'template <class T> struct Solver : T { void step() { this->go(); } }; void run(Solver<Layer> s) { s.step(); }',
  'template <class T> void step(T& own) { own.go(); } void run(Layer& layer) { step(layer); }',
])("a template runs its argument's method: %s", async (code) => {
  expect(await runsOf(`${LAYER} ${code}`)).toEqual(['a']);
});
