import {findingAt, shownIn, type Rule} from './rule.js';

/** Only where a comment lists some of the parameters. */
export const missingParam: Rule = {
  name: 'missing-param',
  severity: 'warning',
  find: (index) =>
    shownIn(index).flatMap((fn) => {
      const listed = fn.doc?.params?.filter(({isBeside}) => !isBeside) ?? [];
      const missing = (fn.params ?? []).filter(
        ({name, isVariadic, isIndex, isCaptured}) =>
          name &&
          !isVariadic &&
          !isIndex &&
          !isCaptured &&
          !/^(self|cls)$/.test(name) &&
          !fn.doc?.params?.some((param) => param.name === name),
      );
      return listed.length > 0 && missing.length > 0
        ? findingAt(
            index,
            fn,
            `The comment of "${fn.name}" leaves out ${missing.map(({name}) => `"${name}"`).join(', ')}.`,
          )
        : [];
    }),
};
