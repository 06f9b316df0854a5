import {expect, test} from 'vitest';
import {explainRun, KERNELS, runsOf} from './explain';

test.each([
  [
    "a base's constructor",
    `struct B { B(){ a<<<1, 1>>>(); } }; struct D : B { D(){ b<<<1, 1>>>(); } };
    void run(){ D d; }`,
    ['a', 'b'],
  ],
  [
    "a field's constructor",
    `struct B { B(){ a<<<1, 1>>>(); } }; struct D { B part; };
    void run(){ D d; }`,
    ['a'],
  ],
  [
    'an initializer',
    `struct B { B(int){ a<<<1, 1>>>(); } }; struct D { B part; D(int n): part(n) {} };
    void run(){ D d(1); }`,
    ['a'],
  ],
  [
    'an inherited constructor',
    `struct B { B(int){ a<<<1, 1>>>();} }; struct D : B { using B::B; };
    void run(){ D d(1); }`,
    ['a'],
  ],
  [
    'a delegating constructor',
    `struct B { B(int){ a<<<1, 1>>>();} B(): B(1) {} };
    void run(){ B part; }`,
    ['a'],
  ],
  [
    '`operator=`',
    `struct B { B& operator=(float){ a<<<1, 1>>>(); return *this; } };
    void run(){ B x; x = 1.f; }`,
    ['a'],
  ],
  [
    '`operator+=`',
    `struct B { B& operator+=(const B&){ a<<<1, 1>>>(); return *this; } };
    void run(){ B x, y; x += y; }`,
    ['a'],
  ],
  [
    '`operator->`',
    `struct B { void go(){ a<<<1, 1>>>();} }; struct P { B part; B* operator->(){ return &part; } };
    void run(){ P p; p->go(); }`,
    ['a'],
  ],
  [
    'a base that is given its heir',
    `template<class T> struct B { void go(){ static_cast<T*>(this)->impl(); } }; struct D : B<D> { void impl(){ a<<<1, 1>>>();} };
    void run(){ D().go(); }`,
    ['a'],
  ],
  [
    '`std::thread`',
    `struct B { void go(){ a<<<1, 1>>>();} };
    void run(){ B part; std::thread t(&B::go, &part); t.join(); }`,
    ['a'],
  ],
  [
    '`std::for_each`',
    `void f(int){ a<<<1, 1>>>(); }
    void run(){ std::vector<int> v{1}; std::for_each(v.begin(), v.end(), f); }`,
    ['a'],
  ],
  [
    '`std::bind`',
    `void f(int){ a<<<1, 1>>>(); }
    void run(){ auto g = std::bind(f, 1); g(); }`,
    ['a'],
  ],
  [
    'a base that an initializer names',
    'struct B { B(int n = 0) { a<<<1, 1>>>(); } }; struct D : B { D() : B(1) {} }; void run() { D d; }',
    ['a'],
  ],
  [
    'a field that is only a pointer',
    'struct B { B() { a<<<1, 1>>>(); } }; struct D { B* part; }; void run() { D d; }',
    [],
  ],
  [
    'fields, in the order of their declarations',
    'struct A { A() { a<<<1, 1>>>(); } }; struct N { N(int) { b<<<1, 1>>>(); } }; struct D { N n; A x; D() : n(1) {} }; void run() { D d; }',
    ['b', 'a'],
  ],
  [
    'a base beside one that is named',
    'struct A { A() { a<<<1, 1>>>(); } }; struct N { N(int) { b<<<1, 1>>>(); } }; struct D : A, N { D() : N(1) {} }; void run() { D d; }',
    ['a', 'b'],
  ],
  [
    'a defaulted constructor',
    'struct A { A() { a<<<1, 1>>>(); } }; struct D { A x; D() = default; }; void run() { D d; }',
    ['a'],
  ],
  [
    "a field's own initializer",
    'struct N { N(int) { b<<<1, 1>>>(); } }; struct D { N n{3}; }; void run() { D d; }',
    ['b'],
  ],
  [
    'the rest of an aggregate',
    'struct A { A() { a<<<1, 1>>>(); } }; struct D { int k; A x; }; void run() { D d{1}; }',
    ['a'],
  ],
  [
    'a field of an alias',
    'struct A { A() { a<<<1, 1>>>(); } }; using Alias = A; struct D { Alias x[2]; }; void run() { D d; }',
    ['a'],
  ],
  [
    "a field of a template's argument",
    'struct A { A() { a<<<1, 1>>>(); } }; template <class T> struct D { T x; }; void run() { D<A> d; }',
    ['a'],
  ],
  [
    'a class that derives from itself',
    'struct A { A() { a<<<1, 1>>>(); } }; template <int N> struct D : D<N - 1> { A x; }; template <> struct D<0> {}; void run() { D<2> d; }',
    ['a', 'a'],
  ],
  ['a union', 'struct A { A() { a<<<1, 1>>>(); } }; union U { int k; A x; U() {} }; void run() { U u; }', []],
  [
    "the compiler's `operator=`",
    'struct S { int n; S& operator=(float) { if (n > 0) a<<<1, 1>>>(); return *this; } }; void run(S& x, S& y) { x = y; }',
    [],
  ],
  [
    '`operator=` with its object',
    'struct S { int n; S& operator=(float) { if (n > 0) a<<<1, 1>>>(); return *this; } }; void run() { S x{0}; x = 1.f; }',
    [],
  ],
  [
    "a global variable's `operator=`",
    'struct S { S& operator=(float) { a<<<1, 1>>>(); return *this; } }; S all; void run() { all = 1.f; }',
    ['a'],
  ],
  [
    'a cast before a sign',
    'typedef int Index; void run() { int n = (Index)-1; if (n < 0) a<<<1, 1>>>(); else b<<<1, 1>>>(); }',
    ['a'],
  ],
])('%s runs what the compiled program does', async (_, code, expected) => {
  expect(await runsOf(code)).toEqual(expected);
});

test('a tuple that derives from its own tail comes to an end', async () => {
  const runs = await runsOf(`struct A { A() { a<<<1, 1>>>(); } }; 
    template <class... T> struct Tuple {}; template <class H, class... T> struct Tuple<H, T...> : Tuple<T...> { A x; };
    void run() { Tuple<int, float> pair; }`);
  expect([...new Set(runs)]).toEqual(['a']);
});

test('an argument that a constructor converts is tested in its own terms', async () => {
  const code = `struct Buffer { int count; };
    struct Span { int size; Span(const Buffer& buffer) : size(buffer.count) {} };
    void launch(const Span& span) { if (span.size > 0) a<<<1, 1>>>(); }
    void run(const Buffer& buffer) { launch(buffer); }`;
  expect(await runsOf(code)).toEqual(['a when buffer.count > 0']);
});

test('an argument that no constructor takes is not converted', async () => {
  const code = `struct Mat { Mat() {} Mat(const Mat&) { b<<<1, 1>>>(); } };
    template <class Base> struct Logged : Base {};
    void use(const Mat&) { a<<<1, 1>>>(); }
    void run(Logged<Mat>& mat) { use(mat); }`;
  expect(await runsOf(code)).toEqual(['a']);
});

test('a method is called through a pointer to a member', async () => {
  const code = `struct S { void f() { a<<<1,1>>>(); } void g() { b<<<1,1>>>(); } void each(void (S::*step)()) { (this->*step)(); } };
    void run(S& s, bool isFast) { auto step = isFast ? &S::f : &S::g; (s.*step)(); s.each(&S::g); }`;
  expect(await runsOf(code)).toEqual(['a when isFast', 'b when not isFast', 'b']);
});

test.each([
  [
    'struct Batch { ~Batch() { a<<<1,1>>>(); } }; void run() { Batch batch; }',
    ["`~Batch` runs where its object's scope ends"],
  ],
  ['struct Buffer { void* p; ~Buffer() { cudaFree(p); } }; void run() { Buffer own; a<<<1,1>>>(); }', []],
  [
    'void run() { struct Step { void go() { a<<<1,1>>>(); } }; b<<<1,1>>>(); }',
    ['the code at `struct` could not be read'],
  ],
])('a launch that is not followed leaves a gap: %s', async (code, gaps) => {
  const {json} = await explainRun(`${KERNELS}\n${code}`);
  expect(json.incomplete.map((gap) => gap.replace(/ \(.*/, ''))).toEqual(gaps);
});
