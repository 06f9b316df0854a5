import {countUpTo, memoizeWeakly} from '../model/collections.js';

/** Turns offsets in a text into line numbers, which count from 1. */
export class Lines {
  private readonly starts: number[] = [0];
  private last = 1;

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  lineAt(offset: number): number {
    // Readers ask about the same line many times in a row.
    if (offset < this.starts[this.last - 1]! || offset >= this.startOf(this.last + 1))
      this.last = Math.max(1, countUpTo(this.starts, offset));
    return this.last;
  }

  startOf(line: number): number {
    return this.starts[line - 1] ?? Infinity;
  }
}

/** The lines of a file, found once. */
export const linesOf = memoizeWeakly(({text}: {text: string}) => new Lines(text));
