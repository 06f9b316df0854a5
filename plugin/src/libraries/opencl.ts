import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './cuda.js';
import {writeOpenClExample} from './examples/opencl.js';

const TYPE_WORDS = ['global', 'local', 'constant', 'private', 'generic', 'read_only', 'write_only', 'read_write'];

export const opencl: Dialect = {
  id: 'opencl',
  label: 'OpenCL',
  language: CPP,
  extensions: ['.cl', '.ocl', '.clh', '.opencl'],
  inStrings: /\b__kernel\b|\bkernel\s+void\b[^{]*\b(__)?global\s/,
  terms: {
    dimensions: 'Ranges and Work-groups',
    grid: 'Global range',
    block: 'Work-group',
    thread: 'work-item',
    shared: 'local',
    local: 'private',
    axis: 'dimension',
  },
  qualifiers: {
    kernel: 'kernel',
    __kernel: 'kernel',
    ...Object.fromEntries(TYPE_WORDS.flatMap((word) => [word, `__${word}`]).map((word) => [word, 'type'])),
  },
  attributes: {reqd_work_group_size: 'bounds'},
  spaces: [
    [/^(__)?local$/, 'shared'],
    [/^(__)?constant$/, 'constant'],
  ],
  defaultRole: 'device',
  hasExactBounds: true,
  example: writeOpenClExample,
  features: {
    barrier: /^(work_group_)?barrier$/,
    atomic: /^atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor|(fetch|compare|exchange|flag_test)\w*)$/,
    warp: /^(intel_|qcom_)?sub_group_(barrier|reduce|scan|broadcast|shuffle|ballot|all|any|elect|non_uniform|clustered|rotate)\w*$/,
    'tensor-core': /^intel_sub_group_\w+_matrix_mad\w+$/,
    'async-copy': /^async_work_group_(strided_)?copy$/,
    texture: /^(read|write)_image(f|i|ui|h)$/,
    printf: /^printf$/,
  },
  axisCalls: [[/^get_(global|local|group)_id$/, numberedAxis]],
  gridSize: /^get_(global_size|num_groups)$/,
  effects: [
    [/^atomic_load(_explicit)?$/, ['read', 'inspect']],
    [/^atomic_(store(_explicit)?|init)$/, ['write', 'inspect']],
    [/^atomic_compare_exchange\w+$/, ['update', 'update', 'read']],
    [/^atomic_flag_clear(_explicit)?$/, ['write', 'inspect']],
    [/^atom(ic)?_\w+$/, ['update', 'read']],
    [/^vloada?(_half)?\d*$/, ['inspect', 'read']],
    [/^vstorea?(_half)?\d*(_rt\w)?$/, ['read', 'inspect', 'write']],
    [/^async_work_group_(strided_)?copy$/, ['write', 'read']],
    [
      /^(get_(local|sub_group|max_sub_group)_size|(convert|as|native|half)_\w+|dot|mad|mix|select|step|sign|length|printf)$/,
      ['read'],
    ],
    [MATH, ['read']],
  ],
};
