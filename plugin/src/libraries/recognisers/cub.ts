import type {Recogniser} from './recogniser.js';

/** The device-wide algorithms of CUB and hipCUB: `cub::DeviceFor::Bulk(n, [=] __device__ (int i) {...})`. */
export const cub: Recogniser = {
  id: 'cub',
  label: 'CUB',
  calls: [
    [
      /^(hip)?cub::Device\w+::\w+$/,
      ({name: through, args}) => ({runs: args.map((callable) => ({callable, through, settings: {}}))}),
    ],
  ],
  carriedBy: ({name, args}) => (/^(hip)?cub::TransformInputIterator$/.test(name) ? args : []),
};
