import {unique} from '../../model/collections.js';
import {spillOf} from '../../model/figures.js';
import {findingAt, kernelsIn, type Rule} from './rule.js';

/** The message has no byte count, so that a kernel that already spilled is not a new finding. */
export const spills: Rule = {
  name: 'spills',
  severity: 'warning',
  find: (index) =>
    kernelsIn(index).flatMap((kernel) =>
      unique(kernel.kernel!.resources.filter(spillOf).map(({arch}) => arch)).map((arch) =>
        findingAt(index, kernel, `The kernel "${kernel.title}" spills registers to memory on ${arch}.`),
      ),
    ),
};
