import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {MATH} from './cuda.js';
import {opencl} from './opencl.js';

export const sycl: Dialect = {
  id: 'sycl',
  label: 'SYCL',
  language: CPP,
  extensions: [],
  clues: [{words: [/^(nd_item|SYCL_EXTERNAL)$/]}, {words: [/^sycl$/, /^(parallel_for(_work_group)?|single_task)$/]}],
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
    barrier: /^((cl::)?sycl::)?group_barrier$|^(\.|((cl::)?sycl::)?nd_item::)barrier$/,
    atomic: /^((cl::)?sycl::)?atomic_ref$|^dpct::atomic_\w+$/,
    warp: /(\.|::)(get|this)_sub_group$|^((cl::)?sycl::)?sub_group$/,
    'tensor-core': /\bjoint_matrix_mad$/,
    'async-copy': /[.:]async_work_group_copy$/,
    printf: /^(cl::)?sycl::.*::printf$/,
  },
  groupBarriers: {barriers: /\bgroup_barrier$/, warps: /(\b|_)sub_group$/},
  axisCalls: [
    [
      /^(\.|((cl::)?sycl::)?(nd_item|h_item|item|group)::)get_((global|local|group)_id|id|group)$/,
      (index) => (index < 0 ? [] : numberedAxis(index)),
    ],
  ],
  gridSize: /[.:]get_(global|group)_range$/,
  effects: [
    [/^((cl::)?sycl::)?atomic_ref$|^dpct::atomic_\w+$/, ['unknown', 'inspect']],
    [/[.:]get_(local_)?range$/, ['inspect']],
    [new RegExp(MATH.source.replace('std|', '(cl::)?sycl(::native)?|std|')), ['read']],
  ],
};
