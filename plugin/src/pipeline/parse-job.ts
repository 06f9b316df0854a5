import type {ParseOptions} from '../model/options.js';
import type {MacroTable} from '../languages/cpp/preprocess/macros.js';
import type {FileFacts} from '../facts/file.js';
import {parseFile} from '../languages/parse.js';

/** What is the same for every file of a run. */
export interface ParseSetup {
  table: MacroTable;
  options: ParseOptions;
}

export interface ParseJob {
  path: string;
  text: string;
  readAs?: string;
  /** The files whose macros it sees, nearest tier first. */
  visible: number[][];
  /** The operators that the files compiled with it may overload. */
  operators: string[];
}

export function runJob(
  {path, text, readAs, visible, operators}: ParseJob,
  {table, options}: ParseSetup,
): Promise<FileFacts> {
  return parseFile(readAs ?? path, text, {table, visible: visible.map((files) => new Set(files)), operators}, options);
}
