import {numberedAxis, type Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';
import {mathIn} from './c-math.js';
import {opencl, VALUE_FUNCTIONS} from './opencl.js';

// Read against the working draft of the specification that follows SYCL 2020.

/** These names in SYCL's namespace, or with none after `using namespace sycl`. */
function inSycl({source}: RegExp): RegExp {
  return new RegExp(`^((cl::)?sycl::)?(${source})$`);
}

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
  viewCalls:
    /[.:](get_(multi_ptr|pointer|raw|decorated))$|accessor::c?(begin|end)$|\b(multi_ptr::get|make_ptr|address_space_cast)$/,
  defaultRole: 'host',
  indexParam: /\b(nd_item|h_item|item|id)\s*</,
  takesPlainLambdas: true,
  infersDeviceCode: true,
  hasExactBounds: true,
  features: {
    barrier: /^((cl::)?sycl::)?group_barrier$|^(\.|((cl::)?sycl::)?nd_item::)barrier$/,
    atomic: /^((cl::)?sycl::)?atomic_ref$|^dpct::atomic_\w+$|^(cl::)?sycl::atomic(_fetch_\w+)?$/,
    warp: /(\.|::)(get|this)_sub_group$|^((cl::)?sycl::)?(sub_group|shift_group_(left|right)|permute_group_by_xor|select_from_group)$/,
    'tensor-core': /\bjoint_matrix_mad$/,
    'async-copy': /[.:]async_work_group_copy$/,
    texture: /\b(un)?sampled_image_accessor$/,
    printf: /^(cl::)?sycl::.*::printf$/,
  },
  groupBarriers: {barriers: /\bgroup_barrier$/, warps: /(\b|_)sub_group$/},
  axisCalls: [
    [
      /^(\.|((cl::)?sycl::)?(nd_item|h_item|item|group)::)get_((global|local|group)_id|id|group)$/,
      // `item.get_global_id()`, with no argument, names no one axis.
      (index) => (index < 0 ? [] : numberedAxis(index)),
    ],
  ],
  gridSize: /[.:]get_(global|group)_range$/,
  effects: [
    [/^dpct::atomic_(fetch_\w+|exchange|compare_exchange_strong)$/, ['update', 'read']],
    // What is done with the element depends on how the reference is used afterwards: `atomic_ref(a[i]).load()`.
    [/^((cl::)?sycl::)?atomic_ref$|^dpct::atomic_\w+$/, ['unknown', 'inspect']],
    [/[.:]combine\/1$/, ['unknown', 'read']],
    [/[.:]fetch_(add|sub|and|or|xor|min|max)$|\batomic(_ref)?::(store|exchange)$/, ['unknown', 'read']],
    [/[.:]get_((local_)?range|count|size|offset)$|accessor::(size|byte_size|empty)$/, ['inspect']],
    [/accessor::read$/, ['read', 'read']],
    [/accessor::write$/, ['write', 'read']],
    [/\b(vec|(u?(char|short|int|long)|half|float|double)\d+)::load$/, ['unknown', 'read']],
    [/\b(vec|(u?(char|short|int|long)|half|float|double)\d+)::store$/, ['read', 'read', 'write']],
    [/[.:]async_work_group_copy$/, ['inspect', 'write', 'read']],
    [inSycl(/joint_(reduce|(all|any|none)_of)/), ['inspect', 'read']],
    [inSycl(/joint_(in|ex)clusive_scan/), ['inspect', 'read', 'read', 'write', 'read']],
    [inSycl(/(reduce|(in|ex)clusive_scan)_over_group|(all|any|none)_of_group|group_broadcast/), ['read']],
    [inSycl(/shift_group_(left|right)|permute_group_by_xor|select_from_group/), ['read']],
    [inSycl(/fract|frexp|lgamma_r|modf|sincos/), ['read', 'write']],
    [inSycl(/remquo/), ['read', 'read', 'write']],
    [inSycl(/(native|half_precision)::\w+|bit_cast|plus|multiplies|m(in|ax)imum|(bit|logical)_(and|or|xor)/), ['read']],
    [inSycl(/id|range|vec|(u?(char|short|int|long)|half|float|double)\d*/), ['read']],
    [inSycl(new RegExp(VALUE_FUNCTIONS)), ['read']],
    [mathIn('(cl::)?sycl|std'), ['read']],
  ],
};
