import type {Declaration} from '../facts/file.js';
import type {LanguageId} from '../model/types.js';

/** What the dialects of one programming language have in common. Its reader and its rules for names are in `languages/`. */
export interface LanguageTraits {
  id: LanguageId;
  /** What stands between a scope and a name in it. */
  separator: string;
  /** A variable holds a reference to its object, and no copy. No callee can change the variable itself. */
  sharesObjects: boolean;
  /** Any name or member may hold any function, so values decide what a call reaches, and types do not. */
  isDynamic: boolean;
  /** Whether a function's first parameter is filled for it, as `self` is. `written` is the name that the call uses. */
  takesObject(fn: Declaration, hasObject: boolean, written: string): boolean;
  /** The members that describe an array without reading it: `a.shape`. */
  metadata?: ReadonlySet<string>;
  /** Users import its functions and call them by their modules' names, so that is where their calls start. */
  isImported: boolean;
}

export const CPP: LanguageTraits = {
  id: 'cpp',
  separator: '::',
  sharesObjects: false,
  isDynamic: false,
  takesObject: () => false,
  isImported: false,
};

export const PYTHON: LanguageTraits = {
  id: 'python',
  separator: '.',
  sharesObjects: true,
  isDynamic: true,
  takesObject: ({name, params, decorators, parent}, hasObject, written) =>
    parent !== undefined &&
    (params?.[0]?.name === 'cls' ||
      // `Scan.apply(x)` fills in `ctx`, and `Scan.helper(ctx, x)` passes it.
      (params?.[0]?.name === 'ctx' && written !== name) ||
      (hasObject && !decorators?.some(({text}) => text === 'staticmethod'))),
  metadata: new Set(['shape', 'size', 'ndim', 'dtype', 'strides', 'itemsize', 'nbytes', 'type', 'element_type']),
  isImported: true,
};
