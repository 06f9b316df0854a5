import type {Recogniser} from './recogniser.js';

/** The device-wide algorithms of CUB and hipCUB: `cub::DeviceFor::Bulk(n, [=] __device__ (int i) {...})`. */
export const cub: Recogniser = {
  id: 'cub',
  label: 'CUB',
  runs: ({fullName: through, args}) =>
    /^(hip)?cub::Device\w+::\w+$/.test(through)
      ? args.map((callable) => ({callable, through, settings: {}}))
      : undefined,
};
