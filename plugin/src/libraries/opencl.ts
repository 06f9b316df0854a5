import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './c-math.js';
import {writeOpenClExample} from './examples/opencl.js';

// Read against the OpenCL C 3.1 specification.

const TYPE_WORDS = ['global', 'local', 'constant', 'private', 'generic', 'read_only', 'write_only', 'read_write'];

/** The built-ins beyond C's that take and give only values. SYCL and Metal use this list too. */
export const VALUE_FUNCTIONS = [
  /a?(sin|cos|tan)pi|atan2pi|fdim|i?logb|mad|m(ax|in)mag|nan|nextafter|pow[nr]|remainder|rootn/,
  /abs_diff|(add|sub|mad)_sat|r?hadd|c[lt]z|(mad|mul)(24|_hi)|popcount|rotate|upsample/,
  /degrees|radians|mix|(smooth)?step|sign|cross|dot|(fast_)?(distance|length|normalize)/,
  /is((not)?equal|(greater|less)(equal)?|lessgreater|normal|(un)?ordered)|all|any|(bit)?select/,
]
  .map(({source}) => source)
  .join('|');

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
    pipe: 'type',
    ...Object.fromEntries(TYPE_WORDS.flatMap((word) => [word, `__${word}`]).map((word) => [word, 'type'])),
  },
  attributes: {reqd_work_group_size: 'bounds'},
  spaces: [
    [/^(__)?local$/, 'shared'],
    [/^(__)?constant$/, 'constant'],
  ],
  arrayTypes: /^image[123]d\w*_t$/,
  viewCalls: /^to_(global|local|private)$/,
  defaultRole: 'device',
  hasExactBounds: true,
  example: writeOpenClExample,
  features: {
    barrier: /^(work_group_)?barrier$/,
    atomic: /^atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor|(fetch|compare|exchange|flag_test)\w*)$/,
    warp: /^(intel_|qcom_)?sub_group_(barrier|reduce|scan|broadcast|shuffle|ballot|all|any|elect|non_uniform|clustered|rotate)\w*$/,
    'tensor-core': /^intel_sub_group_\w+_matrix_mad\w+$/,
    'async-copy': /^async_work_group_(strided_copy|copy(_[23]D[23]D)?)$/,
    texture: /^(read|write)_image(f|i|ui|h)$/,
    printf: /^printf$/,
  },
  axisCalls: [[/^get_(global|local|group)_id$/, numberedAxis]],
  gridSize: /^get_(global_size|num_groups)$/,
  effects: [
    [/^((read_|write_)?mem_fence|atomic_work_item_fence|prefetch|wait_group_events)$/, ['inspect']],
    [/^atomic_load(_explicit)?$/, ['read', 'inspect']],
    [/^atomic_(store(_explicit)?|init)$/, ['write', 'read']],
    [/^atomic_compare_exchange\w+$/, ['update', 'update', 'read']],
    [/^atomic_flag_clear(_explicit)?$/, ['write', 'inspect']],
    [/^atom(ic)?_\w+$/, ['update', 'read']],
    [/^vloada?(_half)?\d*$/, ['read', 'read']],
    [/^vstorea?(_half)?\d*(_rt\w)?$/, ['read', 'read', 'write']],
    [/^async_work_group_(strided_copy|copy(_[23]D[23]D)?)$/, ['write', 'read']],
    [/^(read_image(f|i|ui|h)|intel_sub_group_block_read\w*)$/, ['read', 'read']],
    [/^(write_image(f|i|ui|h)|intel_sub_group_block_write\w*)$/, ['write', 'read']],
    [/^get_image_\w+$/, ['inspect']],
    // A reservation and an index may come before the packet: `read_pipe(pipe, reservation, i, &packet)`.
    [/^read_pipe\/4$/, ['inspect', 'read', 'read', 'write']],
    [/^read_pipe$/, ['inspect', 'write']],
    [/^write_pipe$/, ['inspect', 'read']],
    [/^(fract|frexp|lgamma_r|modf|sincos)$/, ['read', 'write']],
    [/^remquo$/, ['read', 'read', 'write']],
    [/^get_((enqueued_)?local_size|(max_)?sub_group_size|num_sub_groups|global_offset|work_dim)$/, ['read']],
    [
      /^((intel_)?sub|work)_group_(all|any|(reduce|scan|broadcast|shuffle|ballot|non_uniform|clustered|rotate)\w*)$/,
      ['read'],
    ],
    [new RegExp(`^(${VALUE_FUNCTIONS}|(convert|as|native|half)_\\w+|shuffle2?|printf)$`), ['read']],
    [MATH, ['read']],
  ],
};
