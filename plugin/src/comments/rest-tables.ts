import type {Table} from 'mdast';
import type {Composer} from './markdown.js';

/** Rows between rules such as `=== ===`, or such as `+---+---+`. */
const SIMPLE = /^( *=+(?: +=+)+) *\n(?:.+\n)+?(?:\1 *\n(?:.+\n)+?)?\1 *$(?!\n.)/gm;
const GRID = /^( *\+(?:-+\+)+) *\n(?: *[|+].*\n)*\1 *$/gm;

function toTable(rows: string[][], composer: Composer): Table {
  return {
    type: 'table',
    children: rows.map((cells) => ({
      type: 'tableRow',
      children: cells.map((cell) => ({type: 'tableCell', children: cell.trim() ? composer.inline(cell.trim()) : []})),
    })),
  };
}

/** Holds back reStructuredText's tables, whose columns are known by where their rules have gaps. */
export function holdRestTables(source: string, composer: Composer): string {
  const cut = (line: string, starts: number[]): string[] => starts.map((start, i) => line.slice(start, starts[i + 1]));
  return source
    .replace(SIMPLE, (all, rule: string) => {
      const starts = [...rule.matchAll(/=+/g)].map(({index}) => index);
      const lines = all.split('\n').filter((line) => /[^-= ]/.test(line));
      return composer.hold(
        toTable(
          lines.map((line) => cut(line, starts)),
          composer,
        ),
        all,
      );
    })
    .replace(GRID, (all, rule: string) => {
      const starts = [...rule.matchAll(/-+/g)].map(({index}) => index);
      const rows = all
        .split(/^ *\+.*\n?/m)
        .filter(Boolean)
        .map((row) =>
          row
            .trimEnd()
            .split('\n')
            .map((line) => cut(line, starts)),
        );
      const joined = rows.map((lines) =>
        starts.map((_, i) => lines.map((cells) => cells[i]!.replace(/\| *$/, '')).join(' ')),
      );
      return composer.hold(toTable(joined, composer), all);
    });
}
