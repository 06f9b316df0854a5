import {isDocumented} from '../coverage.js';
import {findingAt, kernelsIn, type Rule} from './rule.js';

export const undocumentedKernel: Rule = {
  name: 'undocumented-kernel',
  severity: 'warning',
  find: (index) =>
    kernelsIn(index)
      .filter((kernel) => !isDocumented(kernel))
      .map((kernel) => findingAt(index, kernel, `Kernel "${kernel.name}" has no description.`)),
};
