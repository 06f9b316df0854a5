import type {Analysis} from '../../analyze/index.js';
import type {Entity, Program} from '../../link/program.js';
import type {Unresolved} from '../../link/prose.js';
import type {SymbolIndex} from '../../link/symbol-index.js';
import type {Doc} from '../../model/doc.js';
import type {Diagnostic, Severity} from '../../model/types.js';

/** What the rules look at. */
export interface Reviewed {
  program: Program;
  analysis: Analysis;
  symbols: SymbolIndex;
  unresolved: Unresolved[];
}

export interface Finding extends Pick<Diagnostic, 'file' | 'line' | 'message'> {
  /** The symbol whose comment may silence it. */
  entity?: Entity;
}

export interface Rule {
  name: string;
  severity: Severity | 'off';
  find(project: Reviewed): Finding[];
}

/** `isAbout` tells which of the symbol's comments is at fault, where its declarations have some too. */
export function findingAt(entity: Entity, message: string, isAbout?: (doc: Doc) => unknown): Finding {
  const {unit, line} = entity.declarations?.find(({doc}) => doc && isAbout?.(doc)) ?? entity;
  return {file: unit.path, line, message, entity};
}

/** The symbols that have an entry on a page. */
export function shownIn({entities}: Program): Entity[] {
  return entities.filter(({url}) => url);
}

export function kernelsIn(program: Program): Entity[] {
  return shownIn(program).filter(({role, isDeclaration}) => role === 'kernel' && !isDeclaration);
}

/** A rule whose findings were made while the project was read. */
export function reportedAs(name: string): Rule {
  return {name, severity: 'warning', find: ({program}) => program.diagnostics.filter(({rule}) => rule === name)};
}
