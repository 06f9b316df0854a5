const LINE_WIDTH = 76;
/** Past this many parameters, several share a line. */
const MAX_STACKED = 6;

/** `opening` and the items on one line if they fit, and otherwise one below the other. */
export function wrapList(opening: string, items: string[], closing: string): string {
  const flat = opening + items.join(', ') + closing;
  if (flat.length <= LINE_WIDTH || items.length < 2) return flat;
  const lines: string[] = [];
  for (const item of items) {
    if (items.length > MAX_STACKED && lines.length > 0 && lines.at(-1)!.length + item.length + 6 < LINE_WIDTH)
      lines[lines.length - 1] += `, ${item}`;
    else lines.push(item);
  }
  return `${opening}\n    ${lines.join(',\n    ')}${closing}`;
}
