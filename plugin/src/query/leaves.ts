/** The kernels and library calls under a line of a tree, which stand for it while it is folded. */
import {unique} from '../model/collections.js';
import type {Book} from './book.js';
import type {RunLine} from './outline.js';

/** A folded line shows so many of its leaves, and counts the rest. */
export const MOST_LEAVES = 3;

/** The names of all that runs under a line. */
export function leavesUnder({kind, text, leaves, lines = []}: RunLine): string[] {
  return leaves ?? (kind === 'kernel' || kind === 'library' ? [text] : unique(lines.flatMap(leavesUnder)));
}

export function withMains(lines: RunLine[], book: Book): RunLine[] {
  return lines.map((line) => {
    const leaves = leavesUnder(line);
    const main = book.mainAmong(leaves);
    const inner = line.lines && {lines: withMains(line.lines, book)};
    return {...line, ...inner, ...(main === leaves[0] ? {} : {main})};
  });
}

/** What a folded line says of all that runs under it: `may run attention, quantize and 2 more`. */
export function spellLeaves(line: RunLine): string {
  const all = leavesUnder(line);
  const {main, leafCount = all.length} = line;
  const shown = all.filter((name) => name !== main).slice(0, MOST_LEAVES - (main ? 1 : 0));
  const more = leafCount - shown.length - (main ? 1 : 0);
  // They may lie on different branches, so it must not read as if all of them run.
  return `${leafCount > 1 ? 'may run ' : ''}${[...(main ? [main] : []), ...shown].join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}
