/** `PYBIND11_MODULE(TORCH_EXTENSION_NAME, m)` does not say what to import. The Python that calls its ops does. */
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {agreed, append, memoizeWeakly} from '../model/collections.js';

/** By the files that bind the ops: `_C` for `import _C as tk; tk.forward(x)`. */
const modulesIn = memoizeWeakly(({host, ops}: Program): Map<Unit, string[]> => {
  const modules = new Map<Unit, string[]>();
  for (const [{name, isOnResult}, [only, rival]] of host.targets) {
    const op = rival ? undefined : ops.get(only!);
    const ending = `.${op?.path.join('.')}`;
    // A module that `load` has built, or that is imported as `from . import _C`, has no name to be imported by.
    const isImported = /^\w/.test(name) && !isOnResult && name.endsWith(ending) && !/^(torch|importlib)\./.test(name);
    if (op && isImported) append(modules, only!.unit, name.slice(0, -ending.length));
  }
  return modules;
});

/** Undefined if the op's own name has its module, or if its callers do not agree. */
export function moduleOf(op: Entity, program: Program): string | undefined {
  return program.ops.get(op)!.home ? undefined : agreed(modulesIn(program).get(op.unit) ?? []);
}
