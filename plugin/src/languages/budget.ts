import {LimitError} from '../model/diagnostics.js';

/** A step is one word handed to the grammar, or one operation of tree-sitter. A slow core takes this many in a second. */
const STEPS_PER_SECOND = 1_000_000;

/** The work that one file may take. It is counted, not timed, so that a busy machine reads the same files as an idle one. */
export class Budget {
  spent = 0;

  constructor(private readonly seconds: number) {}

  /** Whether so many further steps would be too many. */
  lacks(steps: number): boolean {
    return this.spent + steps > this.seconds * STEPS_PER_SECOND;
  }

  spend(steps: number): void {
    if (this.lacks(steps))
      throw new LimitError(`reading it takes more steps than ${this.seconds} seconds allow (option "maxParseSeconds")`);
    this.spent += steps;
  }
}
