/** How much of a tree is shown before a reader unfolds anything. */
import {leavesUnder, MOST_LEAVES} from './leaves.js';
import type {RunLine} from './outline.js';

const MOST_ROWS = 20;

/** A line that is longer than this wraps, even on a desktop. */
const ROW_LENGTH = 90;

function rowsOf({through, text, code, arguments: args, note, when}: RunLine): number {
  return Math.ceil([through?.[0]?.text, text, code, args, note, when].join(' ').length / ROW_LENGTH);
}

function countRows(lines: RunLine[], depth: number): number {
  return lines.reduce(
    (count, line) =>
      count + rowsOf(line) + (depth > 0 ? countRows(line.lines ?? [], depth - 1) + (line.variants?.length ?? 0) : 0),
    0,
  );
}

function heightOf(lines: RunLine[]): number {
  return Math.max(0, ...lines.map((line) => 1 + (line.lines ? heightOf(line.lines) : Number(!!line.variants))));
}

/** How many levels are open at first: as many as fit in a screen, and at least the one under a lone line. */
export function openDepthOf(lines: RunLine[]): number {
  let depth = lines.length === 1 ? 1 : 0;
  for (const height = heightOf(lines); depth < height && countRows(lines, depth + 1) <= MOST_ROWS;) depth++;
  return depth;
}

/** The tree without what lies under its folded lines, which is fetched when one is opened. */
export function withoutFolded(lines: RunLine[], depth: number): RunLine[] {
  return lines.map((line) => {
    if (line.lines && depth > 0) return {...line, leaves: undefined, lines: withoutFolded(line.lines, depth - 1)};
    const leaves = (line.lines ?? line.leaves) && leavesUnder(line);
    return {...line, lines: undefined, leaves: leaves?.slice(0, MOST_LEAVES), leafCount: leaves?.length};
  });
}
