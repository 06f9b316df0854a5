import {isGpuFunction} from '../../model/reference.js';
import {findingAt, shownIn, type Rule} from './rule.js';

/** Reading an `out` array is allowed: a kernel may read back what it wrote. */
export const wrongDirection: Rule = {
  name: 'wrong-direction',
  severity: 'warning',
  find: (index) =>
    shownIn(index)
      .filter((fn) => isGpuFunction(fn) && fn.hasBody)
      .flatMap((fn) =>
        fn.params!.flatMap(({name, access}) => {
          const direction = fn.doc?.params?.find((param) => param.name === name)?.direction;
          if (!direction) return [];
          const fault =
            direction === 'in'
              ? access?.includes('write') && 'writes to it'
              : access === 'read' && 'never writes to it';
          return fault
            ? findingAt(index, fn, `"${name}" is documented as [${direction}], but "${fn.name}" ${fault}.`)
            : [];
        }),
      ),
};
