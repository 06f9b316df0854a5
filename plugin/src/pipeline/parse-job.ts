import {append} from '../model/collections.js';
import type {ParseOptions} from '../model/options.js';
import type {MacroTable} from '../languages/cpp/preprocess/macro-table.js';
import type {Directives} from '../languages/cpp/preprocess/scan.js';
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
  /** The files whose macros it sees: those that it includes, those that are included before it, those that include it, and all that are compiled with it. */
  visible: number[][];
  /** The operators that the files compiled with it may overload. */
  operators: string[];
  /** For a file as one shader sees it: all the macros that it has from other files. */
  defines?: Directives['defines'];
}

/** The macros of the options, and these as those of file 0. */
function tableOf(defines: Directives['defines'], project: MacroTable): MacroTable {
  const table: MacroTable = new Map();
  for (const [name, [first]] of project) if (first![0] < 0) table.set(name, [first!]);
  for (const [name, definition] of defines) append(table, name, [0, definition]);
  return table;
}

export function runJob(
  {path, text, readAs, visible, operators, defines}: ParseJob,
  {table, options}: ParseSetup,
): Promise<FileFacts> {
  const macros = defines
    ? {table: tableOf(defines, table), visible: [new Set([0])]}
    : {table, visible: visible.map((files) => new Set(files))};
  return parseFile(readAs ?? path, text, {...macros, operators}, options);
}
