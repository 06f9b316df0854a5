import type {ParseOptions} from '../model/options.js';
import type {MacroTable} from '../parse/cpp/macros.js';
import {parseFile} from '../parse/index.js';

/** What is the same for every file of a run. */
export interface ParseSetup {
  table: MacroTable;
  options: ParseOptions;
}

export interface ParseJob {
  path: string;
  text: string;
  /** The files whose macros it sees, nearest tier first. */
  visible: number[][];
}

/** The file's facts as JSON, which is what the cache stores and is quicker to pass between threads than objects. */
export async function runJob({path, text, visible}: ParseJob, {table, options}: ParseSetup): Promise<string> {
  return JSON.stringify(await parseFile(path, text, {table, visible: visible.map((files) => new Set(files))}, options));
}
