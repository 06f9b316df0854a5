import {expect, test} from 'vitest';
import {read} from './read';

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

test('a structural command reaches a symbol in another file', async () => {
  const {symbol} = await read({
    'a.cu': 'namespace n { struct Tile {}; __global__ void k(Tile t) {} }',
    'notes.h': '/** @fn void n::k(Tile t)\n * Runs. */',
    'more.dox': '/** @struct Tile\n * A square. */',
  });
  expect([symbol('n::k').doc.text, symbol('n::Tile').doc.text]).toEqual(['Runs.', 'A square.']);
});

test('the macros option is suggested only where a macro may be at fault', async () => {
  const {diagnostics} = await read('int int = ;\nint VENDOR_X(1) = = ;\n__global__ void k() {}');
  expect(diagnostics.map(({message}) => message.includes('"macros"'))).toEqual([false, true]);
});

test("a licence header's odd bytes are one line for the whole run", async () => {
  const file = Buffer.from('// Copyright \xa9 Acme\n__global__ void k() {}', 'latin1');
  expect((await read({'a.cu': file, 'b.cu': file})).diagnostics).toMatchObject([
    {message: expect.stringContaining('2 files')},
  ]);
});

test('an indented example is code, and reStructuredText has tables', async () => {
  const {symbol} = await read({
    'a.cu': '/** Runs.\n\nAs in:\n\n  a = *p * 2;\n  b = *q;\n*/\n__global__ void k() {}',
    'b.py':
      'import triton\n@triton.jit\ndef j():\n    """Runs.\n\n    Sizes\n    ^^^^^\n\n    === ====\n    n   time\n    === ====\n    1   slow\n    === ====\n    """',
  });
  expect(symbol('k').doc.text).toContain('a = *p * 2;\nb = *q;');
  expect(symbol('j').doc.text).toBe('Runs.\n\nSizes\n\nn\ntime\n1\nslow');
});

test("a nameless struct's field keeps the anchor of its class", async () => {
  const {symbol} = await read('struct Texel { struct { int row; } place; };');
  expect(symbol('Texel::place::row').id).toBe('a.cu#texel-row');
});

test.each([
  ['// contiguous kernels', undefined],
  ['// Launches kernels.', 'Launches kernels.'],
  ['/// One for each of #rows, under #pragma unroll.', 'One for each of #rows, under #pragma unroll.'],
])('%s describes %s', async (comment, text) => {
  const {symbol} = await read(`struct Grid { int rows; };\n${comment}\n__global__ void k() {}`);
  expect(symbol('k').doc?.text).toBe(text);
});
