import {binary} from '../../meaning/fold.js';
import {isObject} from '../../meaning/parts.js';
import {constant, NOT_KNOWN, operand, type Operand} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against CUB 3.0.

/** Where the number of items stands, counted from the operator: `DeviceSelect::If(..., count, select)`. */
const COUNTS: [algorithm: RegExp, offset: number][] = [
  [/::(If|Bulk|ForEach(Copy)?N)$|DeviceReduce::(Transform)?Reduce$|DeviceMergeSort::|DeviceTransform::/, -1],
  [/DeviceReduce::ReduceByKey$|DeviceScan::InclusiveScan$/, 1],
  [/DeviceScan::(ExclusiveScan|InclusiveScanInit)$/, 2],
];

const isOperator = ({value}: Operand): boolean => isObject(value) || value.kind === 'closure';

function countBeside(algorithm: string, args: Operand[], position: number): Operand | undefined {
  const offset = COUNTS.find(([name]) => name.test(algorithm))?.[1];
  // An iterator may carry an operator too, and stands elsewhere.
  if (!offset || !isOperator(args[position]!)) return undefined;
  const count = args[position + offset];
  return count && !isOperator(count) && position === args.findIndex(isOperator) ? count : undefined;
}

function runAlgorithm({name: through, args}: LibraryCall): Outcome {
  // With no temporary storage, it only writes how much it needs.
  const [storage, bytes] = args;
  const isQuery = storage?.value.kind === 'constant' && storage.value.value === null;
  const isGiven = storage?.value.kind === 'input' && storage.value.isArgument;
  return isQuery
    ? {stores: [[bytes?.place, operand(NOT_KNOWN)]]}
    : {
        isOnGpu: true,
        onlyIf: isGiven ? binary('!=', storage.value, constant(null)) : undefined,
        runs: args.map((callable, i) => ({callable, through, settings: {range: countBeside(through, args, i)}})),
      };
}

/** CUB and hipCUB: `cub::DeviceFor::Bulk(n, [=] __device__ (int i) {...})`, and the collectives of a block or a warp. */
export const cub: Recogniser = {
  id: 'cub',
  label: 'CUB',
  calls: [[/^(hip)?cub::(Device\w+::\w+|Dispatch\w+::Dispatch)$/, runAlgorithm]],
  namespace: [
    'cub',
    /^((Block|Warp)(Load|Store|Reduce|Scan|Exchange|MergeSort)|BlockRadix(Sort|Rank)|(BLOCK|WARP)_(LOAD|STORE)_\w+)$/,
  ],
  // A load or a store waits only if its algorithm transposes, so the class alone tells nothing.
  features: {
    barrier:
      /^(hip)?cub::(CTA_SYNC|BLOCK_(LOAD|STORE)_(TRANSPOSE|WARP_TRANSPOSE_TIMESLICED)|Block(Reduce|Scan|Radix(Sort|Rank)|MergeSort|Exchange|Histogram|Discontinuity|AdjacentDifference|Shuffle|RunLengthDecode)\b.*)$/,
    warp: /^(hip)?cub::(Warp(?!Load|Store)\w+.*|Shuffle(Up|Down|Index))$/,
  },
  // A method's object comes first. A scan's result goes to a reference, and `write` is for what a pointer leads to.
  effects: [
    [/^(hip)?cub::((Block|Warp)Load::Load|LoadDirect\w+)$/, ['inspect', 'read', 'write', 'read']],
    [/^(hip)?cub::((Block|Warp)Store::Store|StoreDirect\w+)$/, ['inspect', 'write', 'read']],
    [/^(hip)?cub::(Block|Warp)(Reduce|Scan)::\w*(Sum|Reduce|Scan|Broadcast)$/, ['inspect', 'read', 'unknown']],
    [/^(hip)?cub::ThreadLoad$/, ['read', 'read']],
    [/^(hip)?cub::ThreadStore$/, ['write', 'read']],
  ],
  carriedBy: ({name, args}) => (/^(hip)?cub::TransformInputIterator$/.test(name) ? args : []),
};
