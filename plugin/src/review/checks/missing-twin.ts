import {unique} from '../../model/collections.js';
import {findingAt, kernelsIn, type Rule} from './rule.js';

export const missingTwin: Rule = {
  name: 'missing-twin',
  severity: 'off',
  find(index) {
    const kernels = kernelsIn(index).filter(({kernel}) => kernel!.isOperation);
    const backEnds = unique(kernels.map(({dialect}) => dialect));
    return kernels.flatMap((kernel) => {
      const missing = backEnds.filter(
        (backEnd) => ![kernel, ...index.symbolsAt(kernel.kernel!.twins)].some(({dialect}) => dialect === backEnd),
      );
      return missing.length > 0
        ? findingAt(
            index,
            kernel,
            `Kernel "${kernel.name}" has no twin in ${missing.map((dialect) => index.dialectOf({dialect}).label).join(', ')}.`,
          )
        : [];
    });
  },
};
