import {findingAt, shownIn, type Rule} from './rule.js';

export const emptySkeleton: Rule = {
  name: 'empty-skeleton',
  severity: 'warning',
  find: ({program}) =>
    shownIn(program).flatMap((entity) => {
      // A declaration's comment may fill in what the definition's leaves empty.
      const isFilled = (field: string): boolean =>
        /^(@brief|summary)$/.test(field)
          ? entity.doc!.body.length > 0
          : !!entity.doc!.params?.some(({name, body}) => body.length > 0 && name === field.replace('@param ', ''));
      const blanks = entity.doc?.blanks?.filter((field) => !isFilled(field)) ?? [];
      return blanks.length > 0
        ? findingAt(entity, `The comment of "${entity.name}" leaves fields empty: ${blanks.join(', ')}.`, (doc) =>
            doc.blanks?.includes(blanks[0]!),
          )
        : [];
    }),
};
