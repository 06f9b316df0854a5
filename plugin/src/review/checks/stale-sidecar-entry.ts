import {reportedAs, type Rule} from './rule.js';

/** These are found while sidecars are merged. */
export const staleSidecarEntry: Rule = reportedAs('stale-sidecar-entry');
