import {compareText, uniqueBy} from '../model/collections.js';
import {plainText} from '../model/doc.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isGpuFunction, type Reference, type RefFile, type RefSymbol, type RefUnread} from '../model/reference.js';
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

/** A file or folder that may hold kernels which are not counted, and why. */
export type Uncounted = Pick<Diagnostic, 'file' | 'line' | 'message'>;

export function describeUnread({language, file, line}: RefUnread): Uncounted {
  return {file, line, message: `${language} code is not read.`};
}

/** A skipped sidecar holds no kernel. */
export function findUncounted({diagnostics, unread}: Reference): Uncounted[] {
  const lost = diagnostics.filter(
    ({rule, file}) => rule === 'unread-kernel' || (rule === 'skipped-file' && !/\.md$/i.test(file)),
  );
  const foreign = unread.map(describeUnread);
  return uniqueBy([...lost, ...foreign], ({file}) => file)
    .map(({file, line, message}) => ({file, line, message}))
    .sort((a, b) => compareText(a.file, b.file));
}
