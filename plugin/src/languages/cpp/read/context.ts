import type {Token} from '../preprocess/tokens.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Annotator} from './annotator.js';

/** What the readers of one file share. */
export interface FileContext {
  reader: StatementParser;
  annotator: Annotator;
  /** The tokens of `#if` branches that had to be left out. */
  dropped: Token[];
  /** Where its `#include` lines start. */
  includes: number[];
}
