import type {LanguageId} from '../model/types.js';

/** What the dialects of one programming language have in common. Its rules for names are in `link/`, in a folder of its own. */
export interface Language {
  id: LanguageId;
  /** What stands between a scope and a name in it. */
  separator: string;
  /** An unknown name in capitals may be a macro, and so any code at all. */
  hasMacros: boolean;
  /** A call may change a variable that it is given, by taking a reference to it. */
  hasReferences: boolean;
  /** An array's element is always a number. It is never a struct or a pointer, and cannot be lent to a callee. */
  hasNumericElements: boolean;
  /** `/` on two integers gives an integer. */
  dividesIntegers: boolean;
  /** `shape[0]` may pick a constant out of a tuple. */
  hasTuples: boolean;
  /** A class's constant cannot be assigned to from elsewhere. */
  hasConstantFields: boolean;
  /** Parameters need no types, so those of arrays are inferred from their use. */
  isUntyped: boolean;
  /** A method lists its object as its first parameter. */
  listsSelf: boolean;
  /** Device code may launch a kernel. */
  launchesOnDevice: boolean;
  /** Files have working variables at their top level, which get no entry. */
  hasScripts: boolean;
}

export const CPP: Language = {
  id: 'cpp',
  separator: '::',
  hasMacros: true,
  hasReferences: true,
  hasNumericElements: false,
  dividesIntegers: true,
  hasTuples: false,
  hasConstantFields: true,
  isUntyped: false,
  listsSelf: false,
  launchesOnDevice: true,
  hasScripts: false,
};

export const PYTHON: Language = {
  id: 'python',
  separator: '.',
  hasMacros: false,
  hasReferences: false,
  hasNumericElements: true,
  dividesIntegers: false,
  hasTuples: true,
  hasConstantFields: false,
  isUntyped: true,
  listsSelf: true,
  launchesOnDevice: false,
  hasScripts: true,
};
