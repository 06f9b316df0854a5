import type {Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {mathIn} from './c-math.js';
import {writeMetalExample} from './examples/metal.js';
import {VALUE_FUNCTIONS} from './opencl.js';

export const metal: Dialect = {
  id: 'metal',
  label: 'Metal',
  language: CPP,
  extensions: ['.metal'],
  inStrings: /\bkernel\b[^{]*\[\[\s*(buffer|thread_position)/,
  namingHost: /metal|mtl/i,
  clues: [
    {words: [/^(kernel|device|thread)$/], include: /^metal_\w+$/},
    {words: [/^(thread(group)?_(position|index)_in_\w+|(thread|simd)group_barrier|METAL_FUNC)$/]},
  ],
  lendsDialect: true,
  terms: {dimensions: 'Grid and Threadgroups', thread: 'thread', shared: 'threadgroup', local: 'thread'},
  qualifiers: {
    kernel: 'kernel',
    vertex: 'none',
    fragment: 'none',
    device: 'type',
    constant: 'type',
    threadgroup: 'type',
    thread: 'type',
  },
  attributes: {max_total_threads_per_threadgroup: 'bounds', host_name: 'alias', coherent: 'none'},
  spaces: [
    [/^threadgroup$/, 'shared'],
    [/^constant$/, 'constant'],
  ],
  defaultRole: 'device',
  indexParam: /\[\[\s*thread(group)?_(position|index)_in_\w+/,
  example: writeMetalExample,
  features: {
    barrier: /^(metal::)?threadgroup_barrier$/,
    atomic: /^(metal::)?(texture\w+::)?atomic_(fetch|compare|exchange|min|max)\w*$/,
    warp: /^(metal::)?(simd|quad)_(sum|product|max|min|and|or|xor|all|any|ballot|broadcast\w*|shuffle\w*|prefix_\w+)$|^(metal::)?simdgroup_barrier$/,
    'tensor-core': /^(metal::)?simdgroup_multiply(_accumulate)?$/,
    texture: /^(metal::)?(texture|depth)([123]d|cube|_buffer)\w*$/,
  },
  arrayTypes: /^(metal::)?(texture|depth)([123]d|cube|_buffer)\w*$/,
  ownNames: {__half: 'half', __half2: 'half2'},
  effects: [
    [/\b(texture|depth)\w+::(read|sample\w*|gather\w*|atomic_load)$/, ['read', 'read']],
    [/\btexture\w+::(write|atomic_store)$/, ['write', 'read']],
    [/\btexture\w+::atomic_\w+$/, ['update', 'read']],
    [/\b(texture|depth)\w+::(get_\w+|fence)$/, ['inspect']],
    [/^(metal::)?atomic_load(_explicit)?$/, ['read', 'inspect']],
    [/^(metal::)?atomic_(store(_explicit)?|init)$/, ['write', 'read']],
    [/^(metal::)?atomic_compare_exchange\w+$/, ['update', 'update', 'read']],
    [/^(metal::)?atomic_(fetch|exchange|min|max)\w*$/, ['update', 'read']],
    [/^((metal|precise|fast)::)*(sincos|modf|frexp)$/, ['read', 'write']],
    [/^(metal::)?simdgroup_load$/, ['write', 'read']],
    [/^(metal::)?simdgroup_store$/, ['read', 'write', 'read']],
    [
      /^(metal::)?(as_type|(packed_)?(u?(char|short|int|long)|half|float|bfloat)([2-4](x[2-4])?)?|(precise|fast)::\w+)$/,
      ['read'],
    ],
    [/^(metal::)?(simd|quad)_\w+$/, ['read']],
    [new RegExp(`^(metal::)?(${VALUE_FUNCTIONS}|fract|saturate|f?(min|max|median)3|mulhi|absdiff)$`), ['read']],
    [
      /^(metal::)?((length|distance)_squared|reflect|refract|transpose|determinant|(extract|insert|reverse)_bits)$/,
      ['read'],
    ],
    [mathIn('metal|std'), ['read']],
  ],
};
