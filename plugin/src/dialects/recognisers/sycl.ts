import {sycl} from '../sycl.js';
import {splitRange} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `queue.parallel_for<class scale>(range, kernel)`, where the kernel is a lambda or a function object. */
export const syclQueue: Recogniser = {
  id: 'sycl',
  match(call) {
    const method = call.callee.expr;
    if (
      call.dialect !== sycl ||
      method.op !== 'member' ||
      !/^(parallel_for(_work_group)?|single_task)$/.test(method.name)
    )
      return undefined;
    const range = method.name === 'single_task' ? undefined : call.args[0];
    const [label] = call.templateArgs;
    return {
      kernel: call.args.slice(-1),
      settings: () => splitRange(range, call),
      refine: (settings) => (settings.block ? settings : splitRange(settings.grid, call)),
      callable: {
        dialect: sycl,
        name: label?.kind === 'name' ? label.path.at(-1)!.name : undefined,
        argumentCount: range ? 1 : 0,
      },
    };
  },
};
