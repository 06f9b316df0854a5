import {sycl} from '../sycl.js';
import {splitRange} from './forms.js';
import type {Recogniser} from './recogniser.js';

/** `queue.parallel_for<class scale>(range, kernel)`, where the kernel is a lambda or a function object. */
export const syclQueue: Recogniser = {
  id: 'sycl',
  runs(call) {
    const method = call.callee.expr;
    if (
      call.dialect !== sycl ||
      method.op !== 'member' ||
      !/^(parallel_for(_work_group)?|single_task)$/.test(method.name)
    )
      return undefined;
    const range = method.name === 'single_task' ? undefined : call.args[0];
    const [name] = call.templateArgs;
    const label =
      name?.kind === 'name' ? call.valueOf({op: 'literal', type: 'string', value: name.path.at(-1)!.name}) : undefined;
    // Its first range counts work-groups, so it is no global range.
    const sizes =
      method.name === 'parallel_for_work_group'
        ? {block: call.args.length > 2 ? call.args[1] : undefined}
        : splitRange(range, call);
    return call.args
      .slice(-1)
      .map((callable) => ({
        callable,
        through: method.name,
        settings: {...sizes, label},
        refine: (settings) => (settings.block ? settings : {...settings, ...splitRange(settings.grid, call)}),
        dialect: sycl,
        argumentCount: range ? 1 : 0,
      }));
  },
};
