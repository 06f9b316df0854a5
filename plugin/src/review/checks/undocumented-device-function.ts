import {isDeviceFunction} from '../../model/reference.js';
import {isDocumented} from '../coverage.js';
import {findingAt, shownIn, type Rule} from './rule.js';

export const undocumentedDeviceFunction: Rule = {
  name: 'undocumented-device-function',
  severity: 'off',
  find: (index) =>
    shownIn(index)
      .filter((fn) => isDeviceFunction(fn) && !isDocumented(fn))
      .map((fn) => findingAt(index, fn, `Device function "${fn.name}" has no description.`)),
};
