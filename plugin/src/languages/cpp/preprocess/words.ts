function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const TYPE_KEYWORDS =
  words(`void bool char short int long float double signed unsigned size_t ptrdiff_t intptr_t uintptr_t
  int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`);

/** The words that the grammar must see. To it, all other names are alike. */
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...TYPE_KEYWORDS,
  ...words(`auto const struct class union enum typedef using namespace if else for while do switch case default break continue
    public private protected return goto try catch throw new delete this true false nullptr and or not xor co_return co_await co_yield`),
]);

/** Words that say nothing about a type, and that the grammar can do without. */
export const PLAIN_SPECIFIERS =
  words(`static inline extern constexpr consteval constinit virtual explicit friend register mutable thread_local
  __inline__ __inline __forceinline __extension__ __cdecl __stdcall _Noreturn`);

/** Words that belong to a type, and that the grammar can do without. */
export const TYPE_QUALIFIERS = words('volatile __volatile__ __restrict__ __restrict restrict typename _Complex');

export const PLAIN_ATTRIBUTES = words(
  '__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma noexcept',
);

export const ASSEMBLY = words('asm __asm__ __asm');

/** Words whose arguments are not read as expressions. */
export const UNEVALUATED: ReadonlySet<string> = new Set([
  ...ASSEMBLY,
  ...words('sizeof alignof __alignof__ typeid static_assert _Static_assert offsetof va_arg'),
]);

/** `MY_API`, `EXPORT`, `__host` or `_In_`, but not `T` or `T1`. */
export function looksLikeMacro(name: string): boolean {
  return /^(_*[A-Z][A-Z\d]*(_[A-Z\d]*)+|[A-Z][A-Z\d]{2,}|__\w+|_[A-Z]\w*_)$/.test(name);
}

/** Each gives the type of the expression in its parentheses. */
export const TYPE_OPERATORS = words('decltype __decltype typeof __typeof __typeof__ typeof_unqual');
