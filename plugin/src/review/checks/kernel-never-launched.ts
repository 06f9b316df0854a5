import {findingAt, kernelsIn, type Rule} from './rule.js';

export const kernelNeverLaunched: Rule = {
  name: 'kernel-never-launched',
  severity: 'off',
  find(index) {
    return kernelsIn(index)
      .filter((kernel) => index.launchesOf(kernel).length + index.callsTo(kernel).length === 0)
      .map((kernel) =>
        findingAt(index, kernel, `Nothing in this folder launches or names the kernel "${kernel.name}".`),
      );
  },
};
