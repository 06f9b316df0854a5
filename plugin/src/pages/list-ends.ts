import type {LinkList, LinkTo, ListEnds} from './props.js';

/** These hold no list of links, and most of a page's bytes. */
const SKIPPED = new Set(['doc', 'signature', 'type', 'graph']);

/** Takes what "and 902 more" stands for out of a page's props, to be fetched from `address` by the reader who asks. */
export function takeListEnds(props: object, address: string): ListEnds | undefined {
  const ends: ListEnds = {links: [], lists: []};
  const positions = new Map<string, number>();
  const positionOf = (link: LinkTo): number => {
    const key = `${link.text} ${link.href} ${link.note}`;
    if (!positions.has(key)) positions.set(key, ends.links.push(link) - 1);
    return positions.get(key)!;
  };
  const visit = (value: object): void => {
    const list = value as LinkList;
    if (list.rest) {
      list.restAt = [address, ends.lists.push(list.rest.map(positionOf)) - 1];
      list.rest = undefined;
    }
    for (const [key, inner] of Object.entries(value))
      if (inner && typeof inner === 'object' && !SKIPPED.has(key)) visit(inner as object);
  };
  visit(props);
  return ends.lists.length > 0 ? ends : undefined;
}
