import {kernelsIn, type Rule} from './rule.js';

export const launchCannotFit: Rule = {
  name: 'launch-cannot-fit',
  severity: 'warning',
  find: (index) =>
    kernelsIn(index).flatMap(({title, kernel}) =>
      kernel!.resources.flatMap(({arch, occupancy}) =>
        occupancy
          .filter(({blocks}) => blocks === 0)
          .map((launch) => ({
            file: index.fileOf(launch).path,
            line: launch.line,
            message: `A block of ${launch.threads} threads of "${title}" needs more ${launch.limit} than ${arch} allows.`,
          })),
      ),
    ),
};
