import {didYouMean} from '../../model/spelling.js';
import {findingAt, shownIn, type Rule} from './rule.js';

export const unknownParam: Rule = {
  name: 'unknown-param',
  severity: 'warning',
  find: (index) =>
    shownIn(index)
      .filter(({kind, params}) => kind === 'function' && !params!.some(({name, isVariadic}) => !name || isVariadic))
      .flatMap((fn) => {
        const names = [...fn.params!.map(({name}) => name), ...(fn.templateParams ?? [])];
        return (fn.doc?.params ?? [])
          .filter(({name}) => !names.includes(name))
          .map(({name}) =>
            findingAt(index, fn, `"${fn.name}" has no parameter "${name}".${didYouMean(name, names)}`, (doc) =>
              doc.params?.some((param) => param.name === name),
            ),
          );
      }),
};
