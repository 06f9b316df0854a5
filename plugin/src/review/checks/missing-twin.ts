import {operationsAmong} from '../../analyze/twins.js';
import {unique} from '../../model/collections.js';
import {findingAt, kernelsIn, type Rule} from './rule.js';

export const missingTwin: Rule = {
  name: 'missing-twin',
  severity: 'off',
  find({program, analysis}) {
    const kernels = operationsAmong(kernelsIn(program));
    const backEnds = unique(kernels.map(({dialect}) => dialect));
    return kernels.flatMap((kernel) => {
      const missing = backEnds.filter(
        (backEnd) => ![kernel, ...analysis.twinsOf(kernel)].some(({dialect}) => dialect === backEnd),
      );
      return missing.length > 0
        ? findingAt(kernel, `Kernel "${kernel.name}" has no twin in ${missing.map(({label}) => label).join(', ')}.`)
        : [];
    });
  },
};
