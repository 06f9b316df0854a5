import {memoize} from '../../model/collections.js';
import type {NameExpr} from '../../facts/file.js';

/** A type taken apart: `const ns::Tile<T, 4>::Row* __restrict__`. */
export interface TypeText {
  /** `ns::Tile::Row`. Built-in types have one spelling each. */
  name: string;
  /** The qualifier, where that has template arguments: `ns::Tile<T, 4>`. */
  scope?: string;
  args?: string[];
  /** Levels of `*` and `[]`. */
  pointers: number;
  /** Whether the data is constant, behind any pointers. */
  isConst: boolean;
  isReference: boolean;
  isVolatile?: boolean;
}

const SYNONYMS = new Map(
  Object.entries({
    unsigned: 'unsigned int',
    signed: 'int',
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
    nv_bfloat16: '__nv_bfloat16',
    nv_bfloat162: '__nv_bfloat162',
    cuComplex: 'float2',
    cuFloatComplex: 'float2',
    cuDoubleComplex: 'double2',
    cufftComplex: 'float2',
  }),
);

/** Splits at the commas that lie outside all brackets. */
export function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += '<([{'.includes(character) ? 1 : '>)]}'.includes(character) ? -1 : 0;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return text.trim() ? parts.map((part) => part.trim()) : [];
}

function readTypeText(text: string): TypeText {
  let [outside, depth, start] = ['', 0, 0];
  let args: string[] | undefined;
  let scope: string | undefined;
  for (let i = 0; i < text.length; i++) {
    const character = text[i]!;
    if (character === '<' && depth++ === 0) start = i;
    else if (character === '>' && depth > 0 && --depth === 0) args = splitList(text.slice(start + 1, i));
    else if (depth === 0) {
      if ((args || scope) && text.startsWith('::', i)) [scope, args] = [text.slice(0, i), undefined];
      outside += character;
    }
  }
  const base = /^[^*&[(]*/.exec(outside)![0];
  const words = base
    .replace(/\s*::\s*(template )?/g, '::')
    .replace('...', '')
    .split(' ')
    .filter(
      (word) =>
        word &&
        !/^(const|volatile|typename|struct|class|enum|union|__\w+__|__(global|local|constant|private)|global|local|constant|device|thread|threadgroup)$/.test(
          word,
        ),
    );
  const name = words.join(' ').replace(/(?<=short|long) int$|^signed (?!char)|^(cuda::)?std::(?=u?int|size_t)/g, '');
  return {
    name: outside.includes('(*') ? 'function' : (SYNONYMS.get(name) ?? name),
    scope,
    args,
    pointers: outside.replace(/\[[^\]]*\]/g, '*').split('*').length - 1,
    isConst: /\b(const|(__)?constant)\b/.test(base),
    isReference: outside.includes('&'),
    isVolatile: base.includes('volatile') || undefined,
  };
}

export const parseType = memoize(readTypeText);

/** The type that a name spells, where it is called to make an object. */
export function typeNamedBy({name, args, type}: NameExpr): string {
  return type ?? (args ? `${name}<${args.join()}>` : name);
}

export const ARITHMETIC = /^(bool|float|double|long double|(unsigned |signed )?(char|short|int|long|long long))$/;
export const VECTOR = /^(u?(?:char|short|int|long|longlong)|float|double)([1-4])$/;

/** Whether the name is one that no typedef outside the project could stand behind. */
export function isBuiltIn(name: string): boolean {
  return ARITHMETIC.test(name) || VECTOR.test(name) || /^(void|dim3|nullptr|__half2?|__nv_bfloat162?)$/.test(name);
}
