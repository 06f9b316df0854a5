import {isDeviceFunction} from '../../link/program.js';
import {isDocumented} from '../coverage.js';
import {findingAt, shownIn, type Rule} from './rule.js';

export const undocumentedDeviceFunction: Rule = {
  name: 'undocumented-device-function',
  severity: 'off',
  find: ({program}) =>
    shownIn(program)
      .filter((fn) => isDeviceFunction(fn) && !isDocumented(fn))
      .map((fn) => findingAt(fn, `Device function "${fn.name}" has no description.`)),
};
