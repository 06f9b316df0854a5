import {mapOptions} from '../../meaning/choices.js';
import {partOf} from '../../meaning/parts.js';
import type {Value} from '../../meaning/values.js';
import {madeBy} from './forms.js';
import type {Recogniser} from './recogniser.js';

// Read against PyTorch's `Dispatch_v2.h` at 1506036.

const TRAIT = 'c10::impl::ScalarTypeToCPPTypeT';
const INTEGRAL = ['Byte', 'Char', 'Int', 'Long', 'Short'];
const FLOATING = ['Double', 'Float'];
const FLOAT8 = ['e5m2', 'e5m2fnuz', 'e4m3fn', 'e4m3fnuz', 'e8m0fnu'].map((format) => `Float8_${format}`);
const COMPLEX = ['ComplexDouble', 'ComplexFloat'];

/** The scalar types behind each family of macros, as in ATen's `Dispatch.h`. */
const FAMILIES = {
  FLOATING_TYPES: FLOATING,
  REDUCED_FLOATING_TYPES: ['Half', 'BFloat16'],
  COMPLEX_TYPES: COMPLEX,
  FLOATING_AND_COMPLEX_TYPES: [...FLOATING, ...COMPLEX],
  INTEGRAL_TYPES: INTEGRAL,
  ALL_TYPES: [...INTEGRAL, ...FLOATING],
  ALL_TYPES_AND_COMPLEX: [...INTEGRAL, ...FLOATING, ...COMPLEX],
  FLOATING_TYPES_AND_HALF: [...FLOATING, 'Half'],
  QINT_TYPES: ['QInt8', 'QUInt8', 'QInt32'],
  QINT_BYTE_TYPES: ['QInt8', 'QUInt8'],
  QINT_AND_SUB_BYTE_TYPES: ['QInt8', 'QUInt8', 'QInt32', 'QUInt4x2', 'QUInt2x4'],
  BIT_TYPES: ['Bits1x8', 'Bits2x4', 'Bits4x2', 'Bits8', 'Bits16'],
};

const CPP_TYPES = new Map(
  Object.entries({
    Bool: 'bool',
    Byte: 'unsigned char',
    Char: 'signed char',
    Short: 'short',
    Int: 'int',
    Long: 'long',
    Float: 'float',
    Double: 'double',
    ComplexHalf: 'c10::complex<c10::Half>',
    ComplexFloat: 'c10::complex<float>',
    ComplexDouble: 'c10::complex<double>',
    // `torch::kFloat32` is `at::kFloat`.
    Float16: 'c10::Half',
    Float32: 'float',
    Float64: 'double',
    Int8: 'signed char',
    Int16: 'short',
    Int32: 'int',
    Int64: 'long',
    UInt8: 'unsigned char',
    UInt16: 'unsigned short',
    UInt32: 'unsigned int',
    UInt64: 'unsigned long',
  }),
);

/** How many more types each form takes before its other arguments: `AT_DISPATCH_ALL_TYPES_AND2(kHalf, kBool, ...)`. */
const SUFFIXES: [suffix: string, count: number][] = [
  ['', 0],
  ['_AND', 1],
  ...[1, 2, 3, 4, 5, 6, 7, 8].map((count): [string, number] => [`_AND${count}`, count]),
];

function macrosOf(family: string, scalars: string[]): [string, string][] {
  return SUFFIXES.flatMap(([suffix, count]) => {
    const extras = Array.from({length: count}, (_, i) => `extra${i}`);
    const types = [...scalars.map((scalar) => `at::ScalarType::${scalar}`), ...extras];
    const cases = types.map((type) => `AT_DISPATCH_CASE(${type}, __VA_ARGS__)`).join(' ');
    const params = (...own: string[]): string => [...extras, ...own, '...'].join(', ');
    return [
      [`AT_DISPATCH_CASE_${family}${suffix}(${params()})`, cases],
      [`AT_DISPATCH_${family}${suffix}(${params('type', 'name')})`, `AT_DISPATCH_SWITCH(type, name, ${cases})`],
    ];
  });
}

const MOST_LISTED = 24;

/** `AT_DISPATCH_V2(type, name, AT_WRAP(lambda), AT_EXPAND(AT_FLOATING_TYPES), kHalf)` lists its types last, as in `Dispatch_v2.h`. */
function listedForm(): Record<string, string> {
  const counts = Array.from({length: MOST_LISTED}, (_, i) => i + 1);
  const listOf = (scalars: string[]): string => scalars.map((scalar) => `at::k${scalar}`).join(', ');
  const namesUpTo = (count: number): string[] => counts.slice(0, count).map((i) => `t${i}`);
  const unsigned = ['UInt16', 'UInt32', 'UInt64'];
  return {
    'AT_WRAP(...)': '(__VA_ARGS__)',
    'AT_EXPAND(...)': '__VA_ARGS__',
    'AT_DISPATCH_V2(type, name, body, ...)': `AT_DISPATCH_SWITCH(type, name, _AT_PICK(__VA_ARGS__, ${counts.toReversed().map((count) => `_AT_CASES${count}`)}, )(body, __VA_ARGS__))`,
    [`_AT_PICK(${namesUpTo(MOST_LISTED)}, picked, ...)`]: 'picked',
    ...Object.fromEntries(
      counts.map((count) => [
        `_AT_CASES${count}(body, ${namesUpTo(count)})`,
        namesUpTo(count)
          .map((type) => `AT_DISPATCH_CASE(${type}, body)`)
          .join(' '),
      ]),
    ),
    ...Object.fromEntries(Object.entries(FAMILIES).map(([family, scalars]) => [`AT_${family}`, listOf(scalars)])),
    'THO_DISPATCH_V2(...)': 'AT_DISPATCH_V2(__VA_ARGS__)',
    AT_FLOAT8_TYPES: listOf(FLOAT8),
    AT_BAREBONES_UNSIGNED_TYPES: listOf(unsigned),
    AT_INTEGRAL_TYPES_V2: listOf([...INTEGRAL, ...unsigned]),
  };
}

/** Older code dispatches on `x.type()`, which stands for its element type. */
function scalarTypeOf(type: Value): Value {
  const tensor = /[.:]type$/.test(madeBy(type)?.name ?? '') ? madeBy(type)!.object : undefined;
  return tensor ? partOf(tensor, 'dtype') : type;
}

/** `AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "scale", [&] { ... })` repeats its lambda for each `scalar_t`. */
export const atenDispatch: Recogniser = {
  id: 'aten-dispatch',
  macros: {
    'AT_DISPATCH_SWITCH(type, name, ...)':
      '[&] { switch (::detail::scalar_type(type)) { __VA_ARGS__ default: AT_ERROR(name, " is not implemented for this type"); } }()',
    'AT_DISPATCH_CASE(scalar, ...)': `case scalar: { using scalar_t = ${TRAIT}<scalar>; __VA_ARGS__(); break; }`,
    'AT_PRIVATE_CASE_TYPE_USING_HINT(scalar, alias, ...)': `case scalar: { using alias = ${TRAIT}<scalar>; __VA_ARGS__(); break; }`,
    'THO_DISPATCH_SWITCH(...)': 'AT_DISPATCH_SWITCH(__VA_ARGS__)',
    'THO_DISPATCH_CASE(...)': 'AT_DISPATCH_CASE(__VA_ARGS__)',
    'AT_DISPATCH_INDEX_TYPES(type, name, ...)':
      'AT_DISPATCH_SWITCH(type, name, case at::kInt: { using index_t = int; __VA_ARGS__(); break; } case at::kLong: { using index_t = long; __VA_ARGS__(); break; })',
    ...listedForm(),
    ...Object.fromEntries(Object.entries(FAMILIES).flatMap(([family, scalars]) => macrosOf(family, scalars))),
  },
  calls: [[/^(::)?detail::scalar_type$/, ({args: [type]}) => type && {returns: mapOptions(type.value, scalarTypeOf)}]],
  typeOf(trait, argument) {
    const scalar = trait === TRAIT ? /(?:^|::)k?([A-Z]\w+)$/.exec(argument)?.[1] : undefined;
    return scalar && (CPP_TYPES.get(scalar) ?? `c10::${/^(QU?Int|Bits)/.test(scalar) ? scalar.toLowerCase() : scalar}`);
  },
};
