import {describe, expect, test} from 'vitest';
import {modelOf, read} from './read';

const VALID = [
  'template <class T> concept Num = requires(T a) { a + a; } && sizeof(T) > 1; void f();',
  'template <class T> requires requires(T a) { a + a; } void f(T a) { g(a); }',
  'template <class T> requires (sizeof(T) > 2) && Num<T> struct S {}; void f();',
  'template <Num T> void f(T a) requires Num<T> and (not Big<T>) { g(a); }',
  'template <class T> void f(T a) requires (sizeof(T) > 1) { g(a); }',
  'void f(Num auto a, std::same_as<int> auto... b) { Num auto c = a; }',
  'template <class T> void f(T a) { if constexpr (requires { a.x; }) g(a); constexpr bool b = requires(T t) { t.y; }; }',
  'template <class T> void f(T a) { static_assert(requires { a.x; }); auto l = []<class U>(U u) requires Num<U> { return u; }; }',
  'struct S { explicit(N > 1) S(int); explicit(false) operator bool() const; void f(); };',
  'struct S { auto operator<=>(const S&) const = default; friend bool operator==(S, S) = default; void f(); };',
  'struct S { int operator[](int i, int j) const; static int operator()(int); void f(this S self) {} };',
  'void f() { m[1, 2] = 3; auto [a, b] = p; for (auto v = g(); auto& x : v) h(x); }',
  'void f() { if consteval { g(); } else { h(); } if !consteval { g(); } }',
  'void f() { using enum Color; switch (int k = g(); k) { [[likely]] case 1: break; default: [[fallthrough]]; } }',
  'void f() { auto x = auto(y); auto z = 1uz; S s{.a = 1, .b{2}}; auto l = [] [[nodiscard]] () static { return 1; }; }',
  'void f() { auto l = [=, this] mutable { return 1; }; auto m = [...a = std::move(args)] {}; }',
  'template <class... T> void f(T... t) { (g(t), ...); int s = (0 + ... + t); bool b = (... && t); (std::cout << ... << t); x = (... >>= t); }',
  'void f() { int c = a bitand b; if (a not_eq b and not c) c xor_eq 1; c = compl a; }',
  'void f() { co_await g(); co_yield 1; co_return; }',
  'void f() { goto end; end: }',
  'void f() try { g(); } catch (...) { throw; }',
  'struct S { S() try : a(1) {} catch (...) {} void f(); };',
  'struct S { int a : 3 = 1; int b : 2 {0}; [[no_unique_address]] E e; void f() &&; void g() const& noexcept(true); };',
  'template <class... B> struct S : B... { using B::operator()...; void f(); }; template <class... B> S(B...) -> S<B...>;',
  'template <class T> explicit S(T) -> S<T>; void f();',
  'auto f() -> int (*)[3]; int (&g())[3]; int S::*pm; int (S::*pf)(int) const;',
  'void f(int (&a)[3], int S::*p, void (*)(int), int[], ...) { (s.*p)++; (q->*pf)(1); }',
  'decltype(auto) f(); template <auto N, template <class> class C> void g(); template <class T> inline constexpr T pi = T(3);',
  'extern "C" { void f(); } extern "C++" int g();',
  'long double operator""_km(long double); void f() { auto d = 1.0_km; auto s = u8"a" U"b"; auto c = U\'x\'; }',
  'export module a.b; import std; export void f(); export namespace n { void g(); }',
  'void f(int a) { switch (0) case 0: default: if (const int r = a) ; else g(r); }',
  'namespace [[deprecated]] n { void f(); } enum class [[nodiscard]] E : unsigned char { A [[deprecated]] = 1 }; enum class F : int;',
  'void f() { for (using T = int; T x : v) g(x); [[assume(a > 0)]]; }',
  'void f() { auto p = new (buf) T[n]{}; ::delete[] p; p->~T(); x = a ? throw 1 : 2; y = a ? 1 : throw 2; }',
  'void f() { bool b = a < b || c > d; g(a < b, c > d); x = y < z ? y : z; h<(a > b)>(); t.template k<int>(); }',
  'void f() { auto n = sizeof...(T) + alignof(int) + noexcept(g()); typename T::x y; int i = int{1} + unsigned{2}; }',
  'struct S final : virtual public A, private B<int> { virtual ~S() = 0; S& operator=(S&&) & = delete; void f() override final; };',
  'constinit thread_local int a = 1; consteval int f() { return 1; } static_assert(true);',
  'union U { struct { int a; }; int b; }; typedef struct { int a; } A, *PA; void f();',
  'void f() { struct L { int g() { return 1; } } l; enum { A, B } e; do x++; while (x < 3); }',
  'template <> template <class U> void S<int>::f(U) {} template <class T> S<T>::operator T*() const { return p; }',
  'void f() { int a[] = {1, 2}, *p = a, &r = a[0]; char8_t c; auto q = (int[]){1}; x = ({ 1; }); }',
  'struct S { MY_API void f(); MY_DECLARE(S) public: MY_API static int g(); MY_ALIGN(16) float v[4]; int h() MY_NOEXCEPT; };',
  'class MY_API S : public B { MY_OBJECT\nvoid f(); };',
  'MY_EXPORT void MY_CALL f(MY_IN int a, float* MY_RESTRICT b) MY_NOTHROW;',
  'template <int N> MY_GLOBAL void __launch_bounds__(N) f(int* p) { p[0] = 1; }',
  'void f() { Wrapper{id} = 1; ((a.bits() |= (v.bits() << n), n += v.size()), ...); }',
  'auto f() { return [](std::vector<int> v = {}, int n = 1) { return n; }; }',
  'void f() { union { int raw; half parts[2]; } u{1}; __typeof__(x) y = (*(volatile typeof(p->x)*)&(p->x)); }',
  'struct S { void f()\n#if A\n{ g(); }\n#else\n{ h(); }\n#endif\nvoid k(); };',
  'MY_BEGIN_NAMESPACE void f(); MY_END_NAMESPACE',
];

test.each(VALID)('is read, and costs nothing after it: %s', async (code) => {
  const {diagnostics, symbol} = await read(`${code}\n/// Last.\n__global__ void last() {}`);
  expect(diagnostics).toEqual([]);
  expect(symbol('last')).toMatchObject({role: 'kernel', doc: {text: 'Last.'}});
});

test("a function's try block is its body", async () => {
  const model = await read(`__global__ void k() {} void undo() {} int one() { return 1; }
void run() try { k<<<1, 1>>>(); } catch (int) {} catch (...) { undo(); }
struct S { int n; S() try : n(one()) { run(); } catch (...) {} };`);
  expect(model.launched).toEqual(['k:1']);
  expect(model.calls.map(({from, to}) => `${from} ${to}`.replaceAll('a.cu#', '')).sort()).toEqual([
    'run undo',
    's-s one',
    's-s run',
  ]);
});

describe('code that the grammar alone cannot read', () => {
  test.each([
    'auto v = typename T::U{};',
    'if (a < b || c >= d) p[0] = 1;',
    'using L = Layout<Shape <Shape < _4,_8>,_2>, Stride<_1>>;',
    'using P = Pick<N >= 4, A, B>;',
    'int q = i < n >> 1;',
    'unsigned bits = (unsigned(x) << 16);',
    'float** rows = new float*[n];',
    'this->operator++();',
    'asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));',
    'UNROLL\n for (int i = 0; i < 4; ++i) {}',
    'int n = (values + ...);',
    '{ int inner = 0; }',
  ])('%s', async (statement) => {
    const model = await read(`__device__ void after() {}\n__global__ void k(int* p) {\n${statement}\nafter();\n}`);
    expect(model.diagnostics).toEqual([]);
    expect(model.callsOf('k')).toEqual(['after:1']);
  });

  test('declarations', async () => {
    const model = await read(`namespace lib {
      template __global__ void made<float>(float*);
      struct API_EXPORT Box : public Base {
        DECLARE_MEMBERS(Box)
        Box(const Box&) = delete;
        __device__ void fill(Tile t = {});
        explicit operator bool() const { return true; };
        unsigned low : 14, : 2;
      };
      UNKNOWN_MACRO(x)
      __global__ void last() {};
    }`);
    expect(model.diagnostics).toEqual([]);
    expect(model.names).toEqual([
      'lib::Box',
      'lib::Box::Box',
      'lib::Box::fill',
      'lib::Box::operator bool',
      'lib::Box::low',
      'lib::last',
    ]);
    expect(model.symbol('lib::last').declarationOnly).toBeUndefined();
  });
});

test('a statement that does not parse is reported on its line, and the rest is kept', async () => {
  const model = await read('__device__ void f() {}\n__global__ void k() {\n  int = = 3;\n  f();\n}');
  expect(model.diagnostics).toMatchObject([{rule: 'syntax', line: 3}]);
  expect(model.callsOf('k')).toEqual(['f:1']);
});

test('enums, constants, macros and aliases are symbols, and an include guard is not', async () => {
  const model = await read(
    '#ifndef A_H\n#define A_H\n#define TILE 16\nenum class Side {left, right = 4};\n__constant__ float taps[3];\ntypedef struct { int n; } Size;\nusing Real = double;\n#endif',
  );
  expect(
    model.symbols.map(({kind, name, value, condition}) => [kind, name, value, condition].join(' ').trim()),
  ).toEqual([
    'enum Side',
    'enumerator Side::left',
    'enumerator Side::right 4',
    'variable taps',
    'class Size',
    'field Size::n',
    'alias Real',
    'macro TILE 16',
  ]);
});

test.each([
  ['a literal with a suffix', 'void f() { format("{n}", "n"_a = 4, "s"s); }'],
  ['a template that is compared', 'bool f() { return bits_v<T> > 8 && bits_v<U> >= 4; }'],
  ['a cast to a template with a condition', 'int f(int* p) { return *(Vec<T, A ? 4 : 8>*)&p[0]; }'],
  ['a body or none, by #if', 'struct S { virtual void f()\n#if A\n{ g(); }\n#else\n= 0;\n#endif\n};'],
  ['a defaulted override', 'struct S { ~S() override = default; void f() const override = 0; };'],
  ['unnamed bit fields and pointers', 'struct S { uint8_t : 1, a : 3, : 4; void f(T* = nullptr); };'],
  [
    'a stand-in for static_assert',
    '#define static_assert(e, m) typedef int a[(e) ? 1 : -1]\nvoid f() { static_assert(N >= 2); }',
  ],
])('%s is read', async (_, source) => {
  expect((await read(source)).diagnostics).toEqual([]);
});

test('a fold over an assignment is read', async () => {
  const model = await read(
    'template <class... T> __device__ void add(float& sum, T... terms) { (sum += ... += terms); }',
  );
  expect([model.diagnostics, model.accessOf('add').sum]).toEqual([[], 'read-write']);
});

test('an assignment in parentheses after an operator is read', async () => {
  const model = await read('__global__ void k(int z, int w) { z = ((z << 16) + (w = 18 * (w & 65) + (w >> 16))); }');
  expect(model.diagnostics).toEqual([]);
});

test('a reference that is initialised in parentheses and a cast to rows are read', async () => {
  const model = await read(`
__device__ float* rows();
__global__ void k(float* a, float* b) {
  const auto& first(rows());
  float (*tile)[4] = (float (*)[4]) a;
  tile[0][1] = b[0];
}`);
  expect(model.diagnostics).toEqual([]);
  expect(model.callsOf('k')).toEqual(['rows:2']);
});

test('code after a long table of numbers is read, on its own line', async () => {
  const {symbols, diagnostics} = await modelOf({
    'a.cu': `int table[][2] = {\n${'{1, -0x2},\n'.repeat(4000)}};\n__global__ void after() {}`,
  });
  expect(symbols.map(({name, line}) => [name, line])).toEqual([
    ['table', 1],
    ['after', 4003],
  ]);
  expect(diagnostics).toEqual([]);
});

test('template arguments may be spaced like a comparison, where an empty call follows', async () => {
  const {diagnostics} = await read(
    'template <class F, int N> __device__ F get();\ntemplate <class F> __global__ void k(F* x) { auto u = get < F, 2>(); }',
  );
  expect(diagnostics.filter(({rule}) => rule === 'syntax')).toEqual([]);
});
