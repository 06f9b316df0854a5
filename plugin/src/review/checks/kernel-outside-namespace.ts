import {findingAt, kernelsIn, type Rule} from './rule.js';

/** Two libraries that each have a global `scale` kernel cannot be linked into one program. */
export const kernelOutsideNamespace: Rule = {
  name: 'kernel-outside-namespace',
  severity: 'off',
  find: ({program}) =>
    kernelsIn(program)
      .filter(
        ({dialect, scope, isInternal, isExternC}) =>
          dialect.qualifiers?.__global__ && !scope && !isInternal && !isExternC,
      )
      .map((kernel) => findingAt(kernel, `Kernel "${kernel.name}" is in the global namespace.`)),
};
