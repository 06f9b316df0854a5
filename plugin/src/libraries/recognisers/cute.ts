import {basesOf} from '../../meaning/choices.js';
import {STEP} from '../../meaning/inputs.js';
import {partOf} from '../../meaning/parts.js';
import {addressOf, make, NOT_KNOWN, operand, type Operand, type Term, type Value} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser, Rule} from './recogniser.js';

// Read against CUTLASS 4.7.

const VIEWS =
  /make_(tensor|[gsr]mem_ptr)|recast(_ptr)?|raw_pointer_cast|local_(tile|partition)|(inner|outer)_partition|(logical|zipped|tiled|flat)_divide|group_modes|domain_offset|coalesce|flatten|filter(_zeros)?|composition|as_position_independent_swizzle_tensor/;
const QUERIES = /size|cosize|shape|stride|layout|rank|depth|make_(tensor|fragment)_like/;
const VALUES = /make_(shape|stride|coord|layout|tile|identity_tensor)|ceil_div|cp_async_(fence|wait)/;
const OTHERS =
  /Tensor|copy(_if|_aligned)?|cooperative_(copy|gemm)|gemm|clear|fill|axpby|cluster_(sync|arrive|wait)|elect_one_sync/;

const inCute = ({source}: RegExp): RegExp => new RegExp(`^cute::(${source})$`);

/** A tensor is known as its pointer plus some offset. Nothing else of that form is called or has methods. */
function tensorOver(pointer: Value): Value | undefined {
  const bases = basesOf(pointer);
  return bases.length > 0 ? make({kind: 'term', operator: '+', operands: [pointer, NOT_KNOWN], bases}) : undefined;
}

function isTensor(value: Value | undefined): value is Term {
  return value?.kind === 'term' && value.operator === '+' && !!value.bases;
}

/** A store with no place has the arguments read, and changes nothing: `tile(rows[i])`. */
const READS_ARGUMENTS: Outcome = {stores: [[undefined, operand(NOT_KNOWN)]]};

/** `_`, or what is made of it: `repeat<3>(_)`. */
function isBlank({value}: Operand): boolean {
  return value.kind === 'made' ? value.args.some(isBlank) : value.kind === 'outside' && /^(cute::)?_$/.test(value.name);
}

const viewOfFirst: Rule = ({name, args: [first], isOnDevice, templateArgs}) => {
  // `make_tensor<float>(layout)` owns its elements.
  if (!first || !isOnDevice || (name === 'cute::make_tensor' && templateArgs().length > 0)) return undefined;
  const returns = isTensor(first.value) ? first.value : tensorOver(first.value);
  return returns && {returns};
};

/** `make_coord(_, j)` slices as `_` does. */
const makeCoordinate: Rule = ({args, isOnDevice}) => {
  const blank = isOnDevice ? args.find(isBlank) : undefined;
  return blank && {...READS_ARGUMENTS, returns: blank.value};
};

/** `tile(i, j)` is an element, and `tile(_, j)` a slice. */
function subscript({callee, args, isOnDevice}: LibraryCall): Outcome | undefined {
  if (!isOnDevice || !isTensor(callee)) return undefined;
  const element = {...addressOf(partOf(callee, STEP.element)), isReference: true};
  return {...READS_ARGUMENTS, returns: args.some(isBlank) ? callee : element};
}

function callMethod({name, object, isOnDevice}: LibraryCall): Outcome | undefined {
  if (!isOnDevice || !isTensor(object?.value)) return undefined;
  return {returns: /(data|get|compose)$/.test(name) ? object!.value : NOT_KNOWN};
}

/** CuTe's tensors in device code: `copy(local_tile(make_tensor(make_gmem_ptr(a), layout), tiler, coord), tile)`. */
export const cute: Recogniser = {
  id: 'cute',
  macros: {
    CUTE_DEVICE: '__device__ inline',
    CUTE_HOST_DEVICE: '__host__ __device__ inline',
    CUTE_HOST: '__host__ inline',
    CUTE_GRID_CONSTANT: '__grid_constant__',
    CUTE_UNROLL: '_Pragma("unroll")',
    CUTE_NO_UNROLL: '_Pragma("unroll 1")',
    'CUTE_STATIC_ASSERT_V(...)': 'static_assert(true)',
  },
  namespace: ['cute', new RegExp(`^(${[VIEWS, QUERIES, VALUES, OTHERS].map(({source}) => source).join('|')})$`)],
  anywhere: [
    [inCute(VIEWS), viewOfFirst],
    // A thread's share of a copy or a product: `thread.partition_S(tile)`.
    [/[.:](partition_[SDABC]|retile_[SD])$/, viewOfFirst],
    [/^cute::make_coord$/, makeCoordinate],
    [/^$|::operator\(\)$/, subscript],
    [/[.:](data|get|compose|size|shape|stride|layout)$/, callMethod],
  ],
  arrayTypes: /^cute::Tensor$/,
  arrayQueries: /^(size|shape|stride|layout)$/,
  keepsAxis: isBlank,
  viewCalls: /^cute::Tensor::data$/,
  features: {
    barrier: /^cute::cluster_(sync|arrive(_relaxed)?|wait)$/,
    warp: /^cute::elect_one(_leader)?_sync$/,
    // `SM100_2x1x1_F32F32F32F32` is a pair of plain multiply-adds.
    'tensor-core':
      /^(cute::)?(SM(7[05]|8[09]|90|1\d\d)(::[\w:]+::MMA|_SPARSE)?_(?!2x1x1_|1x2x1_)(\d+x\d+x\d+|MMA|MXF4)_\w+|(SM90::)?GMMA::[rs]s_op_selector\w*)$/,
    'async-copy': /^(cute::)?SM\d+_(CP_ASYNC|BULK_COPY|TMA_(2SM_)?(LOAD|STORE|REDUCE))\w*(::copy)?$/,
  },
  effects: [
    [inCute(VIEWS), ['unknown']],
    [inCute(QUERIES), ['inspect']],
    [/[.:](make|partition)_fragment_[ABC]$/, ['inspect']],
    [inCute(VALUES), ['read']],
    [/^cute::(clear|fill)$/, ['write', 'read']],
    [/^cute::axpby$/, ['unknown', 'read', 'unknown', 'update', 'read']],
    // An atom decides what a copy or a product uses. With only rows for a count, they stay among the calls that are not followed.
    [/^cute::copy(_aligned)?\/2$/, ['read', 'write']],
    [/^cute::copy\/3$/, ['unknown', 'read', 'write']],
    [/^cute::(copy_if|cooperative_copy)\/3$/, ['read', 'read', 'write']],
    [/^cute::copy_if\/4$/, ['unknown', 'read', 'read', 'write']],
    [/^cute::cooperative_copy\/4$/, ['read', 'read', 'write', 'unknown']],
    [/^cute::gemm\/3$/, ['read', 'read', 'update']],
    // It is `gemm(mma, A, B, C)` or `gemm(D, A, B, C)`.
    [/^cute::gemm\/4$/, ['unknown', 'read', 'read', 'unknown']],
    [/^cute::gemm\/5$/, ['unknown', 'write', 'read']],
  ],
};
