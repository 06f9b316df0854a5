import type {Recogniser} from './recogniser.js';

/** libcu++'s `NV_IF_TARGET(NV_IS_DEVICE, (return on_device;), (return on_host;))` is read as a branch. */
export const nvTarget: Recogniser = {
  id: 'nv-target',
  macros: {
    'NV_IF_TARGET(target, ...)': 'NV_IF_ELSE_TARGET(target, __VA_ARGS__, (), )',
    'NV_IF_ELSE_TARGET(target, yes, no, ...)': 'if (target) { _NV_STATEMENTS yes } else { _NV_STATEMENTS no }',
    '_NV_STATEMENTS(...)': '__VA_ARGS__',
  },
};
