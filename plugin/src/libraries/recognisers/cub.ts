import {NOT_KNOWN, operand} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

function runAlgorithm({name: through, args}: LibraryCall): Outcome {
  // With no temporary storage, it only writes how much it needs.
  const [storage, bytes] = args;
  const isQuery = storage?.value.kind === 'constant' && storage.value.value === null;
  return isQuery
    ? {stores: [[bytes?.place, operand(NOT_KNOWN)]]}
    : {runs: args.map((callable) => ({callable, through, settings: {}}))};
}

/** The device-wide algorithms of CUB and hipCUB: `cub::DeviceFor::Bulk(n, [=] __device__ (int i) {...})`. */
export const cub: Recogniser = {
  id: 'cub',
  label: 'CUB',
  calls: [[/^(hip)?cub::Device\w+::\w+$/, runAlgorithm]],
  carriedBy: ({name, args}) => (/^(hip)?cub::TransformInputIterator$/.test(name) ? args : []),
};
