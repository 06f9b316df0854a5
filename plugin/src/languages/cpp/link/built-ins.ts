import type {NameExpr, TypeRef} from '../../../facts/expressions.js';
import {namedType, pathType} from '../../../facts/types.js';
import {shortNameOf} from '../../../model/ids.js';

const SYNONYMS = new Map(
  Object.entries({
    uint: 'unsigned int',
    uchar: 'unsigned char',
    ushort: 'unsigned short',
    ulong: 'unsigned long',
    int8_t: 'signed char',
    int16_t: 'short',
    int32_t: 'int',
    int64_t: 'long',
    ptrdiff_t: 'long',
    intptr_t: 'long',
    uint8_t: 'unsigned char',
    uint16_t: 'unsigned short',
    uint32_t: 'unsigned int',
    uint64_t: 'unsigned long',
    size_t: 'unsigned long',
    uintptr_t: 'unsigned long',
    half: '__half',
    half2: '__half2',
    nv_half: '__half',
    nv_half2: '__half2',
    nv_bfloat16: '__nv_bfloat16',
    nv_bfloat162: '__nv_bfloat162',
    cuComplex: 'float2',
    cuFloatComplex: 'float2',
    cuDoubleComplex: 'double2',
    cufftComplex: 'float2',
    'at::Half': 'c10::Half',
    'at::BFloat16': 'c10::BFloat16',
  }),
);

/** The name of a type's base, with one spelling for each built-in type: `std::uint32_t` is `unsigned int`. */
export function canonicalName(base: TypeRef): string {
  if (base.kind !== 'name') return base.text;
  const isStandard = base.path.at(-2)?.name === 'std';
  return SYNONYMS.get(isStandard ? base.path.at(-1)!.name : base.name) ?? base.name;
}

/** What a name spells, read as a type: in a call that makes an object, or in a constant expression. */
export function typeNamedBy({name, args, type, scope}: NameExpr): TypeRef {
  if (type) return type;
  const short = shortNameOf(name);
  const text = `${scope?.text}::${namedType(short, args).text}`;
  const named: TypeRef = !scope
    ? namedType(name, args)
    : scope.kind === 'name'
      ? pathType([...scope.path, {name: short, args}], text)
      : {kind: 'decltype', text};
  return scope?.isLocal || args?.some(({isLocal}) => isLocal) ? {...named, isLocal: true} : named;
}
