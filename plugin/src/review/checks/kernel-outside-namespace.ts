import {findingAt, kernelsIn, type Rule} from './rule.js';

/** Two libraries that each have a global `scale` kernel cannot be linked into one program. */
export const kernelOutsideNamespace: Rule = {
  name: 'kernel-outside-namespace',
  severity: 'off',
  find: (index) =>
    kernelsIn(index)
      .filter(
        (kernel) =>
          index.dialectOf(kernel).exportsKernels && !kernel.scope && !kernel.hasOwnLinkage && !kernel.kernel!.through,
      )
      .map((kernel) => findingAt(index, kernel, `Kernel "${kernel.name}" is in the global namespace.`)),
};
