import type {Doc} from '../../model/doc.js';
import type {ReferenceIndex} from '../../model/reference-index.js';
import type {RefSymbol} from '../../model/reference.js';
import type {Diagnostic, Severity} from '../../model/types.js';

export interface Finding extends Pick<Diagnostic, 'file' | 'line' | 'message'> {
  /** The symbol whose comment may silence it. */
  symbol?: RefSymbol;
}

export interface Rule {
  name: string;
  severity: Severity | 'off';
  find(index: ReferenceIndex): Finding[];
}

/** `isAbout` tells which of the symbol's comments is at fault, where its declarations have some too. */
export function findingAt(
  index: ReferenceIndex,
  symbol: RefSymbol,
  message: string,
  isAbout?: (doc: Doc) => unknown,
): Finding {
  const place = index.symbolsAt(symbol.declarations).find(({doc}) => doc && isAbout?.(doc)) ?? symbol;
  return {file: index.fileOf(place).path, line: place.line, message, symbol};
}

/** The symbols that have an entry on a page. */
export function shownIn({symbols}: ReferenceIndex): RefSymbol[] {
  return symbols.filter(({url}) => url);
}

export function kernelsIn(index: ReferenceIndex): RefSymbol[] {
  return shownIn(index).filter(({role, isDeclaration}) => role === 'kernel' && !isDeclaration);
}

/** A rule whose findings were made while the project was read. */
export function reportedAs(name: string): Rule {
  return {name, severity: 'warning', find: ({reference}) => reference.diagnostics.filter(({rule}) => rule === name)};
}
