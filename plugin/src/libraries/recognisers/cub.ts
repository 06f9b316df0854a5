import {binary} from '../../meaning/fold.js';
import {constant, NOT_KNOWN, operand} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against CUB 3.0.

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
        runs: args.map((callable) => ({callable, through, settings: {}})),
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
