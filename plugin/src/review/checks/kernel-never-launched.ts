import {findingAt, kernelsIn, type Rule} from './rule.js';

export const kernelNeverLaunched: Rule = {
  name: 'kernel-never-launched',
  severity: 'off',
  find({program}) {
    const used = new Set([...program.launches.map(({kernel}) => kernel), ...program.edges.map(({to}) => to)]);
    return kernelsIn(program)
      .filter((kernel) => !used.has(kernel))
      .map((kernel) => findingAt(kernel, `Nothing in this folder launches or names the kernel "${kernel.name}".`));
  },
};
