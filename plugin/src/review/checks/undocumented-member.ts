import {isDeviceFunction} from '../../model/reference.js';
import {isDocumented} from '../coverage.js';
import {findingAt, shownIn, type Rule} from './rule.js';

export const undocumentedMember: Rule = {
  name: 'undocumented-member',
  severity: 'off',
  find: (index) =>
    shownIn(index)
      .filter(
        (member) =>
          index.ownerOf(member)?.kind === 'class' &&
          !member.visibility &&
          !isDeviceFunction(member) &&
          !isDocumented(member),
      )
      .map((member) => findingAt(index, member, `Member "${member.qualified}" has no description.`)),
};
