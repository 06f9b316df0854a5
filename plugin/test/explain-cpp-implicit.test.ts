import {expect, test} from 'vitest';
import {runsOf} from './explain';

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
])('%s runs what the compiled program does', async (_, code, expected) => {
  expect(await runsOf(code)).toEqual(expected);
});
