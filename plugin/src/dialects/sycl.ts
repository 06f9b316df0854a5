import {MATH} from './cuda.js';
import {numberedAxis, type Dialect} from './dialect.js';
import {CPP} from './languages.js';
import {opencl} from './opencl.js';

export const sycl: Dialect = {
  id: 'sycl',
  label: 'SYCL',
  language: CPP,
  extensions: [],
  clues: [{words: [/^(nd_item|SYCL_EXTERNAL)$/]}, {words: [/^sycl$/, /^(parallel_for|single_task)$/]}],
  terms: opencl.terms,
  qualifiers: {SYCL_EXTERNAL: 'device'},
  attributes: {reqd_work_group_size: 'bounds'},
  spaces: [[/\blocal_accessor\b|\btarget::local\b/, 'shared']],
  arrayTypes: /accessor\b/,
  defaultRole: 'host',
  indexParam: /\b(nd_item|item|id)\s*</,
  takesPlainLambdas: true,
  infersDeviceCode: true,
  hasExactBounds: true,
  features: {
    barrier: /^(sycl::)?group_barrier$|^(\.|(sycl::)?nd_item::)barrier$/,
    atomic: /^(sycl::)?atomic_ref$|^dpct::atomic_\w+$/,
    warp: /(\.|::)(get|this)_sub_group$|^(sycl::)?sub_group$/,
    'tensor-core': /\bjoint_matrix_mad$/,
    'async-copy': /[.:]async_work_group_copy$/,
    printf: /^sycl::.*::printf$/,
  },
  axisCalls: [
    [
      /^(\.|(sycl::)?(nd_item|item|group)::)get_((global|local|group)_id|id|group)$/,
      (index) => (index < 0 ? [] : numberedAxis(index)),
    ],
  ],
  gridSize: /[.:]get_(global|group)_range$/,
  effects: [
    [/^(sycl::)?atomic_ref$|^dpct::atomic_\w+$/, ['unknown', 'inspect']],
    [/[.:]get_(local_)?range$/, ['inspect']],
    [new RegExp(MATH.source.replace('std|', 'sycl|sycl::native|std|')), ['read']],
  ],
};
