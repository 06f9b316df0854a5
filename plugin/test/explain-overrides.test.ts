import {expect, test} from 'vitest';
import {askerOf} from './ask';
import {KERNELS} from './explain';

const ask = await askerOf({
  'a.py': `import triton
@triton.jit
def dense(x): pass
@triton.jit
def sparse(x): pass
class Base:
    def __init__(self): self.later = self.once
    def forward(self, x): self.once(x)
    def replay(self, x): self.later(x)
    def once(self, x): dense[(1,)](x)
class Sparse(Base):
    def once(self, x): sparse[(1,)](x)
class Both(Base):
    def once(self, x):
        super().once(x)
        sparse[(1,)](x)
class Grouped(Sparse): pass
def plain(x): Base().forward(x)
def grouped(x): Grouped().forward(x)
def both(x): Both().forward(x)`,
});

test.each([
  ['plain', ['dense']],
  ['grouped', ['sparse']],
  ['both', ['dense', 'sparse']],
  ['Sparse.forward', ['sparse']],
])('%s runs the method of its own class', (name, runs) => {
  expect(ask(name).runs).toEqual(runs);
});

test("a base's method says which class runs what", () => {
  expect(ask('Base.forward', {'type(self)': 'Base'}).runs).toEqual(['dense']);
  expect(ask('Base.once').runs).toEqual(['dense']);
  expect(ask('Sparse.replay').json.runs.map(({name}) => name)).toContain('sparse');
});

test('a C++ object of a known class runs only its own method, in any callee', async () => {
  const ask = await askerOf(`${KERNELS}
    struct Base { virtual void go() { a<<<1,1>>>(); } void step() { go(); } };
    template <class T> struct Dense : Base { void go() override { b<<<1,1>>>(); } };
    struct Sparse : Base { void go() override { c<<<1,1>>>(); } };
    struct Blocked : Sparse {};
    void use(Base* solver) { solver->go(); }
    void run() { Dense<int> dense; use(&dense); Blocked blocked; blocked.step(); }`);
  expect(ask('run').runs).toEqual(['b', 'c']);
  expect(ask('use', {'type(solver)': 'Sparse'}).runs).toEqual(['c']);
});
