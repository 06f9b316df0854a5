import {type Rule} from './rule.js';

/** These are found while prose is linked. */
export const brokenReference: Rule = {
  name: 'broken-reference',
  severity: 'warning',
  find: ({brokenReferences}) => brokenReferences,
};
