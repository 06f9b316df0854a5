/** The macros of the whole project, and those of them that every file sees. */
import {memoizeWeakly, unique} from '../../../model/collections.js';

/** What follows `#define`, with the index of its file. The `macros` option is file -1. A late one follows its file's last include. */
export type MacroDefinition = [file: number, definition: string, isLate?: true];

/** By the macro's name. */
export type MacroTable = Map<string, MacroDefinition[]>;

/** Whether the `macros` option defines it. */
export function isGivenByOption(table: MacroTable, name: string): boolean {
  return table.get(name)?.[0]?.[0] === -1;
}

/**
 * The files with a macro that marks a kernel, as in `#define KERNEL extern "C" __global__`. Host code may put such a file
 * in front of the sources that it compiles at run time, so their other macros count wherever that one does.
 */
export const preludesIn = memoizeWeakly((table: MacroTable): number[] =>
  unique(
    [...table.values()].flat().flatMap(([file, text]) => (/^[A-Z_\d]+\s.*\b__global__\s*$/.test(text) ? file : [])),
  ).sort((a, b) => a - b),
);

/**
 * The macros that count even in a file that does not include them, since a header that nothing includes still relies on
 * the project's `KERNEL` and `BEGIN_NAMESPACE`. The cache's key holds all of these, and no file can see any other
 * macro from outside its includes.
 */
export function projectWideMacros(table: MacroTable): MacroTable {
  const preludes = preludesIn(table);
  return new Map(
    [...table].filter(
      ([name, definitions]) =>
        /^[A-Z_\d]+$/.test(name) &&
        definitions.some(([file, text]) => preludes.includes(file) || /__|namespace/.test(text.slice(name.length))),
    ),
  );
}

export const projectWideIn = memoizeWeakly(projectWideMacros);
