import {unique} from '../model/collections.js';
import {plainText} from '../model/doc.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isGpuFunction, type RefFile, type RefSymbol} from '../model/reference.js';
import type {Diagnostic} from '../model/types.js';

export interface Coverage {
  documented: number;
  total: number;
}

/** A reminder alone is no description. */
export function isDocumented({doc}: RefSymbol): boolean {
  return !!doc?.body.some((node) => !/^(TODO|FIXME|To do)\b/.test(plainText([node])));
}

/** What coverage counts: the kernels and device functions that have an entry. */
export function countedIn(files: RefFile[], index: ReferenceIndex): RefSymbol[] {
  return files.flatMap(({symbols}) =>
    index.symbolsAt(symbols).filter((symbol) => symbol.url && !symbol.definitions && isGpuFunction(symbol)),
  );
}

export function coverageOf(symbols: RefSymbol[]): Coverage {
  return {documented: symbols.filter(isDocumented).length, total: symbols.length};
}

/** The files and folders that may hold kernels which coverage does not count. A skipped sidecar holds none. */
export function uncountedFiles(diagnostics: Diagnostic[]): string[] {
  const unread = diagnostics.filter(({rule}) => rule === 'skipped-file' || rule === 'unread-dialect');
  return unique(unread.map(({file}) => file).filter((file) => !/\.md$/i.test(file)));
}
