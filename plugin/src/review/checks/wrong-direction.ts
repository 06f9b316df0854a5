import {isGpuFunction} from '../../link/program.js';
import {findingAt, shownIn, type Rule} from './rule.js';

/** Reading an `out` array is allowed: a kernel may read back what it wrote. */
export const wrongDirection: Rule = {
  name: 'wrong-direction',
  severity: 'warning',
  find: ({program, analysis}) =>
    shownIn(program)
      .filter((fn) => isGpuFunction(fn) && fn.body)
      .flatMap((fn) =>
        fn.params!.flatMap(({name}, i) => {
          const direction = fn.doc?.params?.find((param) => param.name === name)?.direction;
          const access = direction && analysis.accessOf(fn, i);
          const fault =
            direction === 'in'
              ? access?.includes('write') && 'writes to it'
              : access === 'read' && 'never writes to it';
          return fault ? findingAt(fn, `"${name}" is documented as [${direction}], but "${fn.name}" ${fault}.`) : [];
        }),
      ),
};
