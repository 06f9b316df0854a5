import {type Rule} from './rule.js';

/** These are found while sidecars are merged. */
export const staleSidecarEntry: Rule = {
  name: 'stale-sidecar-entry',
  severity: 'warning',
  find: ({program}) => program.diagnostics.filter(({rule}) => rule === 'stale-sidecar-entry'),
};
