import {isDeviceFunction} from '../../link/program.js';
import {isDocumented} from '../coverage.js';
import {findingAt, shownIn, type Rule} from './rule.js';

export const undocumentedMember: Rule = {
  name: 'undocumented-member',
  severity: 'off',
  find: ({program}) =>
    shownIn(program)
      .filter(
        (member) =>
          member.owner?.kind === 'class' && !member.visibility && !isDeviceFunction(member) && !isDocumented(member),
      )
      .map((member) => findingAt(member, `Member "${member.qualified}" has no description.`)),
};
