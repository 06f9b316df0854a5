import {findingAt, shownIn, type Rule} from './rule.js';

export const emptySkeleton: Rule = {
  name: 'empty-skeleton',
  severity: 'warning',
  find: (index) =>
    shownIn(index).flatMap((symbol) => {
      // A declaration's comment may fill in what the definition's leaves empty.
      const isFilled = (field: string): boolean =>
        /^(@brief|summary)$/.test(field)
          ? symbol.doc!.body.length > 0
          : !!symbol.doc!.params?.some(({name, body}) => body.length > 0 && name === field.replace('@param ', ''));
      const blanks = symbol.doc?.blanks?.filter((field) => !isFilled(field)) ?? [];
      return blanks.length > 0
        ? findingAt(
            index,
            symbol,
            `The comment of "${symbol.name}" leaves fields empty: ${blanks.join(', ')}.`,
            (doc) => doc.blanks?.includes(blanks[0]!),
          )
        : [];
    }),
};
